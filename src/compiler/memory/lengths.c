/*
 * An array needs its size when the function is built. So an integer in a small data set that a size
 * follows from becomes a constant, and a guard fails if the set is replaced by one with another.
 */
#include "base/element.h"
#include "compiler/memory/memory.h"

#include <stdio.h>

/* What the load gives with the first values of its data set; NULL if that is not known. */
static instruction *first_value(program *code, const instruction *load, const fitcl_data_set *set,
                                const data_parameter *taker)
{
    fitcl_type element = taker->element, given = set->type ? set->type : taker->assumed;
    size_t index = (size_t)load->operands[INDEX]->integer, width = fitcl_width(load->type);
    if (set->rows * set->columns > MOST_KNOWN_VALUES || !set->values ||
        index >= fitcl_length_of(code, load))
        return NULL;
    if (given == element)
        return fitcl_from_bytes(code, load->type,
                                (const unsigned char *)set->values + index * width);
    unsigned char bytes[sizeof(int64_t)];
    return fitcl_width(element) == width &&
                   fitcl_element_store(element, bytes, 0,
                                       fitcl_element_value(given, set->values, index))
               ? fitcl_from_bytes(code, load->type, bytes)
               : NULL;
}

static void fix_value(program *code, const instruction load, instruction *value, const char *name)
{
    enum { LONGEST_CAUSE = 250 };
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_LOAD && at->object == load.object && at->type == load.type &&
            fitcl_same(at->operands[INDEX], load.operands[INDEX]))
            fitcl_replace(at, value);
    char *cause = fitcl_take(code->space, LONGEST_CAUSE, 1);
    snprintf(cause, LONGEST_CAUSE,
             "the size of an array follows from the %lld in data set %.100s, which has been "
             "replaced; create another evaluator for that",
             (long long)value->integer, name);
    fitcl_insert_before(code, code->body.first);
    code->place = load.place;
    instruction *now = fitcl_load(code, load.object, load.type, load.operands[INDEX]);
    fitcl_guard(code, (fault_site){.kind = FAULT_REFUSAL, .name = cause},
                fitcl_binary(code, OP_UNEQUAL, now, value), NULL);
}

/* Adds the open sizes that no test bounds, and the tests that count how often they are met. */
static bool add_open_sizes(program *code, worklist *sizes)
{
    const bounds_at *known = NULL;
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op != OP_DECLARE || fitcl_is_constant(at->operands[0]))
            continue;
        known = known ? known : fitcl_find_bounds(code);
        if (fitcl_has_small_bound(at, known))
            continue;
        fitcl_add_work(sizes, at);
        for (instruction *outer = at->list->owner; outer; outer = outer->list->owner) {
            const counted_loop count = fitcl_count_loop(outer);
            if (count.counter && at->object->is_allocated)
                fitcl_add_work(sizes, count.test->operands[0]);
        }
    }
    return known;
}

bool fitcl_fix_lengths(program *code, const compile_request *request,
                       const function_interface *interface)
{
    worklist sources = {.below = NEW_TABLE(code)};
    if (!request->data_count || !add_open_sizes(code, &sources))
        return false;
    fitcl_add_sources(code, &sources);
    bool changed = false;
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op != OP_LOAD || !fitcl_has_had(&sources, at) || !at->object ||
            at->object->home != HOME_DATA || !fitcl_is_whole(at->type) ||
            !fitcl_is_constant(at->operands[INDEX]))
            continue;
        const fitcl_data_set *set = &request->data[at->object->data_set];
        instruction *value = first_value(code, at, set, &interface->data[at->object->data_set]);
        if (value)
            fix_value(code, *at, value, set->name);
        changed |= value != NULL;
    }
    return changed;
}
