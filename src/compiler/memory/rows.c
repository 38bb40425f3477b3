/*
 * Turns a table of rows into arithmetic, so that `rows[i][j]` is as plain to the later passes as an
 * array with two dimensions. The table's addresses or indices go in even steps, whether a setup has
 * left them or a loop fills them in.
 */
#include "base/checked.h"
#include "compiler/memory/memory.h"

#include <string.h>

/* What a value is in a loop's first pass, and what each pass adds. Both wrap round. */
typedef struct stepping {
    uint32_t first, step;
} stepping;

static bool holds_ints(const instruction *access)
{
    return fitcl_accessed_type(access) == FITCL_I32 && access->access.kind < ACCESS_OVERLAID;
}

/* For a variable that starts as a constant, and takes one step in each pass. */
static bool find_induction(const instruction *read, const instruction *loop, stepping *found)
{
    const instruction *start = read->op == OP_GET ? read->variable->sets : NULL;
    const instruction *next = start ? start->set.next : NULL;
    if (!next || next->set.next || next->list != loop->body || read->position > next->position ||
        read->position < loop->position || start->position > loop->position ||
        start->position != read->variable->life.begin || !fitcl_is_constant(start->operands[0]) ||
        fitcl_width(read->type) < sizeof(int32_t))
        return false;
    const linear_sum stepped = fitcl_value_as_sum(next->operands[0]);
    *found = (stepping){(uint32_t)start->operands[0]->integer, (uint32_t)stepped.constant};
    return stepped.count == 1 && stepped.terms->value == read && stepped.terms->factor == 1;
}

static bool find_stepping(instruction *value, const instruction *loop, stepping *found)
{
    const linear_sum sum = fitcl_value_as_sum(value);
    *found = (stepping){(uint32_t)sum.constant, 0};
    for (size_t i = 0; i < sum.count; i++) {
        stepping term;
        if (!find_induction(sum.terms[i].value, loop, &term))
            return false;
        found->first += (uint32_t)sum.terms[i].factor * term.first;
        found->step += (uint32_t)sum.terms[i].factor * term.step;
    }
    return true;
}

/* Makes the store in `image`, which may be NULL. False if only a run can tell what it does. */
static bool play_store(const instruction *store, unsigned first_load, int32_t *image)
{
    const instruction *loop = store->list->owner;
    if (!holds_ints(store) || store->list->loops != 1 || loop->op != OP_LOOP ||
        loop->end > first_load || loop->list != store->object->declaration->list ||
        !fitcl_runs_to_its_count(loop))
        return false;
    const counted_loop count = fitcl_count_loop(loop);
    size_t length = store->object->bytes / sizeof *image;
    stepping index, value;
    if ((size_t)count.passes > length || !find_stepping(store->operands[INDEX], loop, &index) ||
        !find_stepping(store->operands[STORED], loop, &value))
        return false;
    for (uint32_t pass = 0; image && pass < count.passes; pass++)
        if (index.first + pass * index.step < length)
            image[index.first + pass * index.step] = (int32_t)(value.first + pass * value.step);
    return true;
}

/* The two halves of a pointer are stored in turn, and no other pass writes the same elements. */
static bool lie_apart(const instruction *store, const instruction *other)
{
    stepping own, others;
    return other->list == store->list &&
           find_stepping(store->operands[INDEX], store->list->owner, &own) &&
           find_stepping(other->operands[INDEX], other->list->owner, &others) && own.step == 2 &&
           others.step == 2 && (own.first ^ others.first) & 1;
}

static bool may_jump_past(const instruction *declaration, const instruction *loop)
{
    for (const instruction *at = declaration; at != loop; at = fitcl_following(at))
        if (at->op == OP_EXIT && at->target->position < declaration->position)
            return true;
    return false;
}

/* An array that one loop fills before all reads gets an image, and so becomes a table. */
static bool fill_at_once(program *code, object *array, const instruction *first_load)
{
    instruction *store = array->stores, *other = store ? store->access.earlier_store : NULL;
    if (!first_load || !store || !array->declaration ||
        !play_store(store, first_load->position, NULL) ||
        store->position < array->declaration->position ||
        may_jump_past(array->declaration, store->list->owner) ||
        (other && (other->access.earlier_store || !play_store(other, first_load->position, NULL) ||
                   !lie_apart(store, other))))
        return false;
    int32_t *image = fitcl_take(code->space, array->bytes + 1, 1);
    if (array->image_bytes)
        memcpy(image, array->image, fitcl_min(array->image_bytes, array->bytes));
    for (; store; store = store->access.earlier_store) {
        play_store(store, first_load->position, image);
        fitcl_unlink(store);
    }
    array->image = (const unsigned char *)image;
    array->image_bytes = array->bytes;
    array->starts_filled = true;
    return true;
}

bool fitcl_fill_row_tables(program *code)
{
    const link_table first_loads = NEW_TABLE(code);
    const mark_table holds_others = NEW_TABLE(code);
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op != OP_LOAD)
            continue;
        if (!NOTE(first_loads, at->object))
            NOTE(first_loads, at->object) = at;
        NOTE(holds_others, at->object) |= !holds_ints(at);
    }
    bool changed = false;
    for (object *each = code->objects; each; each = each->next)
        changed |= each->home == HOME_PRIVATE && !NOTE(holds_others, each) &&
                   fill_at_once(code, each, NOTE(first_loads, each));
    return changed;
}

static uint32_t element_of(const object *table, int64_t index)
{
    uint32_t element = 0;
    if ((size_t)(index + 1) * sizeof element <= table->image_bytes)
        memcpy(&element, table->image + (size_t)index * sizeof element, sizeof element);
    return element;
}

/* NULL unless the elements that it may read go in even steps. */
static instruction *compute_load(program *code, instruction *load, const bounds_at *known)
{
    linear_sum sum = fitcl_index_as_sum(load, known);
    int64_t stride = 0;
    for (size_t i = 0; i < sum.count; i++) {
        if (!fitcl_is_modest(&sum.terms[i]))
            return NULL;
        stride = fitcl_common_divisor(sum.terms[i].factor, stride);
    }
    const object *table = load->object;
    const bounds index = known[load->position].operands[INDEX];
    int64_t first = index.low > 0 ? index.low : 0, last = (int64_t)fitcl_length_of(code, load) - 1;
    last = index.high < last ? index.high : last;
    if (!stride || table->image_bytes % sizeof(int32_t) ||
        (first += ((sum.constant - first) % stride + stride) % stride) + stride > last)
        return NULL;
    uint32_t start = element_of(table, first), step = element_of(table, first + stride) - start;
    for (int64_t at = first + stride; at + stride <= last; at += stride)
        if (element_of(table, at + stride) - element_of(table, at) != step)
            return NULL;
    sum.constant = start + (uint32_t)((sum.constant - first) / stride) * step;
    for (size_t i = 0; i < sum.count; i++)
        sum.terms[i].factor = (uint32_t)(sum.terms[i].factor / stride) * step;
    fitcl_insert_before(code, load);
    return fitcl_compute_sum(code, &sum);
}

bool fitcl_compute_rows(program *code)
{
    const link_table computed = NEW_TABLE(code);
    const bounds_at *known = NULL;
    bool changed = false;
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op != OP_LOAD || at->type != FITCL_I32 || at->object->home != HOME_CONSTANT)
            continue;
        known = known ? known : fitcl_find_bounds(code);
        changed |= (NOTE(computed, at) = compute_load(code, at, known)) != NULL;
    }
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_LOAD && NOTE(computed, at))
            fitcl_replace(at, NOTE(computed, at));
    return changed;
}
