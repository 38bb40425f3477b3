/*
 * Gives every object its size. A malloc in a loop whose result outlives the pass makes one instance
 * in each pass. The instances lie in one object, and have addresses in a row.
 */
#include "base/checked.h"
#include "compiler/memory/arenas.h"

#include <stdio.h>

/* Notes that pointers to these objects may be kept from position `since` on. */
static void hold(mark_table outlives, const target *set, unsigned since)
{
    for (; set; set = set->next) {
        const instruction *made = set->reached->declaration;
        const instruction *loop =
            made && set->reached->is_allocated ? fitcl_loop_since(made, since) : NULL;
        if (loop)
            NOTE(outlives, set->reached) = true;
    }
}

/* The object becomes an empty one, which goes with the rest of what follows the refusal. */
static void refuse(program *code, instruction *declaration, const char *cause)
{
    fitcl_insert_before(code, declaration);
    fitcl_append_refusal(code, cause);
    declaration->operands[0] = fitcl_integer(code, FITCL_U64, 0);
    declaration->object->bytes = 0;
    declaration->object->is_sized = true;
}

/* Returns whether it has one. */
static bool check_size(program *code, instruction *declaration)
{
    enum { LONGEST_CAUSE = 300 };
    const object *made = declaration->object;
    if (made->is_sized)
        return true;
    if (fitcl_is_constant(declaration->operands[0]))
        fitcl_stop(code->space, FITCL_ERROR_LIMIT, declaration->place,
                   "the size of `%s` is %lld bytes; it must be from 0 to 2 GiB", made->name,
                   (long long)declaration->operands[0]->integer);
    char *cause = fitcl_take(code->space, LONGEST_CAUSE, 1);
    snprintf(cause, LONGEST_CAUSE,
             "the size of `%.100s` is not known when the function is built; give it the largest "
             "size that it can need, from constants, n and the shapes of the data",
             made->name);
    refuse(code, declaration, cause);
    return false;
}

static void make_pool(program *code, instruction *declaration)
{
    object *made = declaration->object;
    size_t count = 1;
    for (const instruction *outer = declaration; (outer = fitcl_loop_around(outer));) {
        int64_t passes = fitcl_count_loop(outer).passes;
        if (passes < 0) {
            refuse(code, declaration,
                   "it is not known how often this allocates; use a `for` with constant bounds, or "
                   "allocate one array in front of the loop");
            return;
        }
        count = fitcl_saturating_multiply(count, (size_t)passes);
    }
    instance_list *own = NEW(code->space, instance_list);
    *own = (instance_list){.count = fitcl_max(count, 1),
                           .first_address = code->last_address + 1,
                           .least_bytes = made->bytes,
                           .most_bytes = made->bytes,
                           .pitch = fitcl_round_up(fitcl_max(made->bytes, 1), sizeof(int64_t))};
    made->instances = own;
    made->bytes = fitcl_saturating_multiply(own->count, own->pitch);
    if (made->bytes > INT32_MAX || code->last_address + own->count > FIRST_STATE_ADDRESS / 2)
        fitcl_stop(code->space, FITCL_ERROR_LIMIT, declaration->place,
                   "this allocates more than 2 GiB in all");
    code->last_address += (unsigned)own->count;

    fitcl_insert_before(code, code->body.first);
    fitcl_declare(code, made)->position = 0;
    variable *next = fitcl_variable_from(code, fitcl_int(code, own->first_address));
    fitcl_insert_before(code, declaration);
    instruction *address = fitcl_get(code, next);
    fitcl_set(code, next, fitcl_with(code, OP_ADD, address, 1));
    fitcl_replace(declaration, address);
}

/* The constant that a short computation has come to, or else the value itself. */
static instruction *settled(program *code, instruction *value, unsigned depth)
{
    if (fitcl_is_constant(value) || value->op > OP_SELECT || !depth)
        return value;
    instruction again = *value;
    for (size_t i = 0; i < OPERANDS && again.operands[i]; i++)
        if (!fitcl_is_constant(again.operands[i] = settled(code, again.operands[i], depth - 1)))
            return value;
    instruction *constant = fitcl_simpler(code, &again);
    return constant ? constant : value;
}

/* A size may be that of the largest object that a pointer reaches. */
static void measure_extent(const tracer *trace, instruction *at)
{
    size_t largest = 0;
    for (const target *each = fitcl_knowledge_of(trace, at->operands[ADDRESS]).targets; each;
         each = each->next)
        largest = fitcl_max(largest, each->reached->instances ? each->reached->instances->most_bytes
                                                              : each->reached->bytes);
    fitcl_replace(at, fitcl_integer(trace->code, at->type, (int64_t)largest));
}

static bool may_reach(const tracer *trace, const instruction *access, const object *made)
{
    target direct;
    const target *each = fitcl_targets_of(trace, access, &direct);
    while (each && each->reached != made)
        each = each->next;
    return each != NULL;
}

/* An object whose size varies gets room for the largest, and guards for the one that it has. */
static void size_by_bounds(const tracer *trace, instruction *declaration, size_t largest)
{
    program *code = trace->code;
    object *made = declaration->object;
    fitcl_insert_before(code, declaration);
    variable *bytes =
        fitcl_variable_from(code, fitcl_convert(code, declaration->operands[0], FITCL_U32));
    declaration->operands[0] = fitcl_integer(code, FITCL_U64, (int64_t)largest);
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op != OP_BOUND || !may_reach(trace, at, made))
            continue;
        fitcl_insert_before(code, at);
        instruction *fails = fitcl_binary(
            code, OP_AT_MOST,
            fitcl_with(code, OP_DIVIDE, fitcl_get(code, bytes), (int64_t)at->bound.step_bytes),
            fitcl_convert(code, at->operands[INDEX], FITCL_U32));
        if (!at->object)
            fails = fitcl_binary(code, OP_AND, fails,
                                 fitcl_with(code, OP_EQUAL, at->operands[ADDRESS], made->address));
        fitcl_guard(code,
                    (fault_site){.kind = FAULT_POINTER,
                                 .name = made->name,
                                 .steps = fitcl_max(made->element_bytes / at->bound.step_bytes, 1)},
                    fails, at->operands[INDEX]);
    }
}

static void find_size(const tracer *trace, instruction *declaration, bool outlives)
{
    object *made = declaration->object;
    declaration->operands[0] = settled(trace->code, declaration->operands[0], 8);
    if (!fitcl_is_constant(declaration->operands[0]) && !outlives &&
        fitcl_has_small_bound(declaration, trace->bounds))
        size_by_bounds(trace, declaration,
                       (size_t)trace->bounds[declaration->position].operands[0].high);
    const instruction *bytes = declaration->operands[0];
    made->is_sized = fitcl_is_constant(bytes) && (uint64_t)bytes->integer <= INT32_MAX;
    made->bytes = made->is_sized ? (size_t)bytes->integer : 0;
}

void fitcl_size_objects(const tracer *trace)
{
    program *code = trace->code;
    const mark_table outlives = NEW_TABLE(code); /* the pass of the loop that allocates it */
    for (const variable *each = code->variables; each; each = each->next)
        hold(outlives, NOTE(trace->variables, each).targets, each->life.begin);
    for (const object *each = code->objects; each; each = each->next)
        hold(outlives, fitcl_stored_targets(trace, each),
             each->declaration && !each->is_allocated ? each->declaration->position : 0);
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op == OP_EXTENT && fitcl_has_open_address(at))
            measure_extent(trace, at);
        if (at->op != OP_DECLARE)
            continue;
        if (!at->object->is_sized)
            find_size(trace, at, NOTE(outlives, at->object));
        if (check_size(code, at) && NOTE(outlives, at->object))
            make_pool(code, at);
    }
}
