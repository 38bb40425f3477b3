/*
 * Puts the objects that one access may reach side by side in one arena, so that the pointer only
 * chooses an offset. A branch for each would multiply the code by their number.
 */
#include "compiler/memory/arenas.h"
#include "base/checked.h"

#include <stdlib.h>
#include <string.h>

/* So few objects that are reached at a fixed place may yet become variables. */
enum { MOST_CHOSEN_AMONG = 4 };

typedef struct tenant {
    struct tenant *joined; /* leads towards the one that stands for the arena */
    object *holder;        /* NULL for an object that stays alone */
    unsigned address;
    object *arena;
    size_t start;
} tenant;

typedef SIDE_TABLE(tenant) tenant_table;

static tenant *tenant_of(tenant_table tenants, const destination *place)
{
    tenant *own = &NOTE(tenants, place->holder);
    if (!own->holder)
        *own = (tenant){.holder = place->holder, .address = place->named->address};
    return own;
}

static tenant *leader_of(tenant *each)
{
    for (; each->joined; each = each->joined)
        each->joined = each->joined->joined ? each->joined->joined : each->joined;
    return each;
}

/* An arena gets its first content once for all, so its objects have to be made equally often. */
static bool can_share(const object *first, const object *second)
{
    return first->home == second->home &&
           (first->home == HOME_CONSTANT ||
            (first->home == HOME_PRIVATE && first->declaration && second->declaration &&
             first->leaf_types == second->leaf_types &&
             fitcl_loop_around(first->declaration) == fitcl_loop_around(second->declaration)));
}

static void join_destinations(tenant_table tenants, const instruction *access,
                              const destinations *all)
{
    const destination *end = all->items + all->count;
    size_t fewest =
        fitcl_is_constant(access->operands[INDEX]) ? MOST_CHOSEN_AMONG + 1 : FEWEST_MERGED;
    for (const destination *each = all->items; each < end; each++) {
        const destination *first = NULL;
        size_t count = 0;
        for (const destination *other = all->items; other < end && count < fewest; other++)
            if (can_share(each->holder, other->holder) && !count++)
                first = other;
        if (count < fewest)
            continue;
        tenant *own = leader_of(tenant_of(tenants, each)),
               *leader = leader_of(tenant_of(tenants, first));
        own->joined = own == leader ? NULL : leader;
    }
}

/* In front of the first of their declarations, where it is in sight of them all. */
static void declare_arena(program *code, object *arena, tenant *const *tenants, size_t count)
{
    instruction *place = tenants[0]->holder->declaration;
    for (size_t i = 1; i < count; i++) {
        instruction *other = tenants[i]->holder->declaration;
        while (!fitcl_contains(place->list, other))
            place = place->list->owner;
        while (other->list != place->list)
            other = other->list->owner;
        place = other->position < place->position ? other : place;
    }
    fitcl_insert_before(code, place);
    fitcl_declare(code, arena);
}

static void admit(object *arena, tenant *added)
{
    const object *own = added->holder;
    arena->is_mixed |= own->is_mixed || own->layout != arena->layout;
    arena->is_punned |= own->is_punned;
    arena->is_allocated |= own->is_allocated;
    arena->starts_filled |= own->starts_filled;
    /* views.c tells the members of a struct by their offsets in the object. */
    size_t step = arena->layout && !arena->is_mixed ? fitcl_max(arena->layout->bytes, 1) : 1;
    step *= sizeof(int64_t) / (size_t)fitcl_common_divisor((int64_t)step, sizeof(int64_t));
    added->arena = arena;
    added->start = fitcl_round_up(arena->bytes, step);
    arena->bytes = added->start + own->bytes;
    if (own->image_bytes)
        arena->image_bytes = added->start + fitcl_min(own->image_bytes, own->bytes);
}

static void build_arena(program *code, tenant *const *tenants, size_t count)
{
    const object *first = tenants[0]->holder;
    code->place = first->place;
    object *arena = fitcl_new_object(code, first->name, first->home);
    arena->is_sized = true;
    arena->leaf_types = first->leaf_types;
    arena->layout = first->layout;
    for (size_t i = 0; i < count; i++)
        admit(arena, tenants[i]);
    if (arena->bytes > INT32_MAX)
        fitcl_stop(code->space, FITCL_ERROR_LIMIT, first->place,
                   "`%s` and the others that one pointer may reach are larger than 2 GiB in all",
                   first->name);
    unsigned char *image = fitcl_take(code->space, arena->image_bytes + 1, 1);
    for (size_t i = 0; i < count; i++) {
        const object *own = tenants[i]->holder;
        if (own->image_bytes)
            memcpy(image + tenants[i]->start, own->image, fitcl_min(own->image_bytes, own->bytes));
    }
    arena->image = image;
    if (arena->home == HOME_PRIVATE)
        declare_arena(code, arena, tenants, count);
}

static int by_arena_and_address(const void *first, const void *second)
{
    tenant *a = *(tenant *const *)first, *b = *(tenant *const *)second;
    unsigned left = leader_of(a)->holder->address, right = leader_of(b)->holder->address;
    if (left != right)
        return left < right ? -1 : 1;
    return (a->address > b->address) - (a->address < b->address);
}

static void build_arenas(program *code, tenant_table tenants)
{
    tenant **all = fitcl_borrow(code->space, code->last_object_id, sizeof(tenant *));
    size_t count = 0;
    for (const object *each = code->objects; each; each = each->next)
        if (NOTE(tenants, each).holder)
            all[count++] = &NOTE(tenants, each);
    qsort(all, count, sizeof(tenant *), by_arena_and_address);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && leader_of(all[end]) == leader_of(all[first]))
            end++;
        build_arena(code, all + first, end - first);
    }
}

static void redirect(program *code, tenant_table tenants, instruction *access,
                     const destinations *all)
{
    const tenant *moved = access->object ? &NOTE(tenants, access->object) : NULL;
    if (moved && moved->arena) {
        fitcl_insert_before(code, access);
        access->object = moved->arena;
        access->operands[INDEX] =
            fitcl_with(code, OP_ADD, access->operands[INDEX],
                       (int64_t)(moved->start / fitcl_width(fitcl_accessed_type(access))));
    }
    for (size_t i = 0; i < all->count; i++) {
        moved = &NOTE(tenants, all->items[i].holder);
        if (moved->arena)
            all->items[i] = (destination){all->items[i].named, moved->arena, moved->start};
    }
}

void fitcl_form_arenas(program *code, destination_table reached)
{
    const tenant_table tenants = NEW_TABLE(code);
    FOR_EACH_INSTRUCTION (at, code)
        if ((at->op == OP_LOAD || at->op == OP_STORE) && fitcl_has_open_address(at))
            join_destinations(tenants, at, &NOTE(reached, at));
    build_arenas(code, tenants);
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_LOAD || at->op == OP_STORE)
            redirect(code, tenants, at, &NOTE(reached, at));
}
