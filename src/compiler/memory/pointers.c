/*
 * Turns each access through a pointer into one that names its object. Where the pointer may reach
 * several, its address chooses an offset in their arena, and a length for the guard. Only objects
 * that cannot share an arena get a branch each.
 */
#include "base/checked.h"
#include "compiler/memory/arenas.h"

#include <stdlib.h>

/* Objects or instances whose addresses are in a row, and that lie evenly spaced in their holder. */
typedef struct run {
    instance_list shape;
    size_t start;
} run;

static run run_of(const destination *place)
{
    const object *named = place->named;
    return (run){named->instances ? *named->instances
                                  : (instance_list){.count = 1,
                                                    .first_address = named->address,
                                                    .least_bytes = named->bytes,
                                                    .most_bytes = named->bytes},
                 place->start};
}

static bool extend(run *self, const destination *next)
{
    instance_list *shape = &self->shape;
    size_t pitch = shape->count > 1 ? shape->pitch : next->start - self->start;
    if (shape->places || next->named->instances || next->named->bytes != shape->most_bytes ||
        next->named->address != shape->first_address + shape->count || next->start < self->start ||
        next->start != self->start + shape->count * pitch)
        return false;
    shape->pitch = pitch;
    shape->count++;
    return true;
}

/* What an address says, for those of the destinations that it may name. */
typedef struct location {
    instruction *is_here;
    instruction *start, *length; /* in numbers of the width that was asked for */
} location;

static instruction *listed(program *code, const run *within, instruction *instance, int column,
                           size_t width)
{
    instruction *row = fitcl_with(code, OP_MULTIPLY, instance, 2);
    instruction *bytes =
        fitcl_load(code, within->shape.table, FITCL_I32, fitcl_with(code, OP_ADD, row, column));
    return fitcl_with(code, OP_SHIFT_RIGHT, bytes, __builtin_ctzl(width));
}

static location locate_in_run(program *code, const run *within, instruction *address, size_t width)
{
    const instance_list *shape = &within->shape;
    location found = {fitcl_with(code, OP_EQUAL, address, shape->first_address),
                      fitcl_int(code, (int64_t)(within->start / width)),
                      fitcl_int(code, (int64_t)(shape->most_bytes / width))};
    if (shape->count == 1)
        return found;
    instruction *instance = fitcl_with(code, OP_SUBTRACT, address, shape->first_address);
    found.is_here =
        fitcl_with(code, OP_LESS, fitcl_convert(code, instance, FITCL_U32), (int64_t)shape->count);
    if (shape->places) {
        instance = fitcl_select(code, found.is_here, instance, fitcl_int(code, 0));
        found.length = listed(code, within, instance, 1, width);
    }
    found.start = fitcl_binary(
        code, OP_ADD,
        shape->places ? listed(code, within, instance, 0, width)
                      : fitcl_with(code, OP_MULTIPLY, instance, (int64_t)(shape->pitch / width)),
        found.start);
    return found;
}

/* Among the destinations in `holder`, or with NULL among all. Dead code removes what is not used.
 */
static location locate(program *code, const instruction *at, const destinations *all,
                       const object *holder, size_t width)
{
    location found = {fitcl_integer(code, TYPE_TRUTH, 0), NULL, NULL};
    for (const destination *each = all->items, *end = each + all->count; each < end; each++) {
        if (holder && each->holder != holder)
            continue;
        run row = run_of(each);
        while (each + 1 < end && (!holder || each[1].holder == holder) && extend(&row, each + 1))
            each++;
        const location own = locate_in_run(code, &row, at->operands[ADDRESS], width);
        found = !found.start
                    ? own
                    : (location){fitcl_binary(code, OP_OR, found.is_here, own.is_here),
                                 fitcl_select(code, own.is_here, own.start, found.start),
                                 fitcl_select(code, own.is_here, own.length, found.length)};
    }
    return found;
}

/* One guard for all the destinations, which names the pointer. */
static void guard_length(program *code, const instruction *bound, const destinations *all,
                         instruction *length)
{
    object alike = *all->items->named;
    size_t least = SIZE_MAX, most = 0;
    for (size_t i = 0; i < all->count; i++) {
        const run each = run_of(&all->items[i]);
        least = fitcl_min(least, each.shape.least_bytes);
        most = fitcl_max(most, each.shape.most_bytes);
    }
    alike.name = all->count > 1 && bound->bound.pointer ? bound->bound.pointer : alike.name;
    if (least == most) {
        fitcl_guard_bound(code, bound, &alike, most);
        return;
    }
    /* The first test lets the ranges remove the guard where the shortest object would do. */
    instruction *index = fitcl_convert(code, bound->operands[INDEX], FITCL_U32);
    size_t width = bound->bound.step_bytes;
    instruction *shortest = fitcl_integer(code, FITCL_U32, (int64_t)(least / width));
    fitcl_guard(
        code,
        (fault_site){.kind = FAULT_POINTER,
                     .name = alike.name,
                     .steps = fitcl_max(alike.element_bytes / width, 1)},
        fitcl_binary(code, OP_AND, fitcl_binary(code, OP_AT_MOST, shortest, index),
                     fitcl_binary(code, OP_AT_MOST, fitcl_convert(code, length, FITCL_U32), index)),
        bound->operands[INDEX]);
}

static void expand_bound(program *code, instruction *bound, const destinations *all)
{
    const location found = locate(code, bound, all, NULL, bound->bound.step_bytes);
    if (all->may_stray || !all->count)
        fitcl_guard(code, (fault_site){.kind = FAULT_NULL, .name = bound->bound.pointer},
                    fitcl_unary(code, OP_NOT, found.is_here), NULL);
    if (all->count == 1 || all->count >= FEWEST_MERGED) {
        guard_length(code, bound, all, found.length);
        return;
    }
    for (size_t i = 0; i < all->count; i++) {
        destinations one = {all->items + i, 1, false};
        const location part = locate(code, bound, &one, NULL, bound->bound.step_bytes);
        fitcl_open(code, OP_IF, part.is_here);
        guard_length(code, bound, &one, part.length);
        fitcl_insert_before(code, bound);
    }
}

static bool is_first_in_holder(const destinations *all, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (all->items[i].holder == all->items[index].holder)
            return false;
    return true;
}

static void expand_access(program *code, instruction *at, const destinations *all)
{
    bool may_be_writable = false, has_one_holder = true;
    for (size_t i = 0; i < all->count; i++) {
        may_be_writable |= all->items[i].holder->home != HOME_DATA;
        has_one_holder &= all->items[i].holder == all->items->holder;
    }
    variable *result =
        at->op == OP_LOAD ? fitcl_variable_from(code, fitcl_integer(code, at->type, 0)) : NULL;
    instruction *choice = NULL;
    for (size_t i = 0; i < all->count; i++) {
        object *holder = all->items[i].holder;
        if (!is_first_in_holder(all, i))
            continue;
        /* Of the two arms of one branch, the device's compiler makes a choice of the address. */
        const bool is_other_arm = choice && all->count == 2 && !all->may_stray;
        if (is_other_arm)
            fitcl_insert_into(code, choice->otherwise);
        const location found = locate(code, at, all, holder, fitcl_width(fitcl_accessed_type(at)));
        /* The pointers in one array share their targets, so this may never happen. */
        if (!result && may_be_writable && holder->home == HOME_DATA) {
            fitcl_guard(code, (fault_site){.kind = FAULT_DATA_WRITE, .name = holder->name},
                        found.is_here, NULL);
            continue;
        }
        if (!is_other_arm)
            choice = fitcl_open(
                code, OP_IF, has_one_holder ? fitcl_integer(code, TYPE_TRUTH, 1) : found.is_here);
        instruction *index = fitcl_binary(code, OP_ADD, at->operands[INDEX], found.start);
        instruction *access = result ? fitcl_load(code, holder, at->type, index)
                                     : fitcl_store(code, holder, index, at->operands[STORED]);
        access->access = at->access;
        if (result)
            fitcl_set(code, result, access);
        fitcl_insert_before(code, at);
    }
    if (result)
        fitcl_replace(at, fitcl_get(code, result));
}

static int by_address(const void *first, const void *second)
{
    unsigned a = ((const destination *)first)->named->address,
             b = ((const destination *)second)->named->address;
    return (a > b) - (a < b);
}

static object *holder_for(const tracer *trace, const instruction *at, object *named)
{
    return at->op == OP_LOAD && fitcl_is_reached(trace, at) && fitcl_reads_image(trace, at, named)
               ? fitcl_image_table(trace, named)
               : named;
}

static void list_destinations(const tracer *trace, const instruction *at, destinations *all)
{
    const knowledge address = fitcl_knowledge_of(trace, at->operands[ADDRESS]);
    for (const target *each = address.targets; each; each = each->next)
        all->count++;
    destination *next = all->items = fitcl_borrow(trace->code->space, all->count + 1, sizeof *next);
    for (const target *each = address.targets; each; each = each->next)
        *next++ = (destination){each->reached, holder_for(trace, at, each->reached), 0};
    qsort(all->items, all->count, sizeof *next, by_address);
    all->may_stray = address.may_stray;
}

void fitcl_resolve_pointers(program *code)
{
    const tracer trace = fitcl_needs_trace(code) ? fitcl_trace(code) : fitcl_new_tracer(code);
    fitcl_size_objects(&trace);
    const destination_table reached = NEW_TABLE(code);
    FOR_EACH_INSTRUCTION (at, code) {
        if (fitcl_has_open_address(at))
            list_destinations(&trace, at, &NOTE(reached, at));
        else if (at->op == OP_LOAD)
            at->object = holder_for(&trace, at, at->object);
    }
    fitcl_form_arenas(code, reached);
    FOR_EACH_INSTRUCTION (at, code) {
        if (!fitcl_has_open_address(at))
            continue;
        fitcl_insert_before(code, at);
        if (at->op == OP_BOUND)
            expand_bound(code, at, &NOTE(reached, at));
        else if (at->op != OP_VIEW)
            expand_access(code, at, &NOTE(reached, at));
        if (at->op != OP_COPY)
            fitcl_unlink(at);
    }
    /* From here on an address is only a number, also in what has just been added. */
    for (object *each = code->objects; each; each = each->next)
        each->is_linked = each->holds_addresses = false;
    FOR_EACH_INSTRUCTION (at, code) {
        for (size_t i = 0; i < OPERANDS; i++) {
            if (at->operands[i] && at->operands[i]->op == OP_DECLARE)
                at->operands[i] = fitcl_address(code, at->operands[i]->object);
            if (at->operands[i] && fitcl_is_constant(at->operands[i]))
                at->operands[i]->object = NULL;
        }
    }
}
