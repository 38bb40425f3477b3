/*
 * Applies what the trace is sure of, so that sizes, flags and the members of structs fold even
 * where they are reached through pointers. It runs before loops are unrolled and sizes are due.
 */
#include "compiler/memory/trace.h"

/* An object that is made in a loop may yet be copied, or become several. */
static bool is_unique(const object *each)
{
    return !each->instances && (!each->declaration || !each->declaration->list->loops);
}

/* Returns whether the access now names its object. */
static bool settle_access(const tracer *trace, instruction *at)
{
    program *code = trace->code;
    instruction *address = at->operands[ADDRESS];
    const knowledge known = fitcl_knowledge_of(trace, address);
    object *reached = known.targets && !known.targets->next ? known.targets->reached : NULL;
    if (!reached || !is_unique(reached) || !fitcl_is_reached(trace, at))
        return false;
    fitcl_insert_before(code, at);
    if (at->op == OP_BOUND && known.may_stray && !known.constant)
        fitcl_guard(code, (fault_site){.kind = FAULT_NULL, .name = at->bound.pointer},
                    fitcl_with(code, OP_UNEQUAL, address, reached->address), NULL);
    at->object = reached;
    at->operands[ADDRESS] = NULL;
    return true;
}

/* The address of an object that no open access reaches is only a number, which keeps it nowhere. */
static bool release_objects(const tracer *trace)
{
    program *code = trace->code;
    const mark_table is_pointed_to = NEW_TABLE(code);
    bool changed = false;
    FOR_EACH_INSTRUCTION (at, code)
        if (fitcl_has_open_address(at))
            for (const target *each = fitcl_knowledge_of(trace, at->operands[ADDRESS]).targets;
                 each; each = each->next)
                NOTE(is_pointed_to, each->reached) = true;
    for (object *each = code->objects; each; each = each->next) {
        changed |= each->is_linked && !NOTE(is_pointed_to, each);
        each->is_linked &= NOTE(is_pointed_to, each);
    }
    FOR_EACH_INSTRUCTION (at, code) {
        for (size_t i = 0; i < OPERANDS; i++) {
            const instruction *operand = at->operands[i];
            const object *named = operand && fitcl_is_constant(operand) ? operand->object : NULL;
            if (!named || NOTE(is_pointed_to, named) || (!is_unique(named) && !named->instances))
                continue;
            at->operands[i] = fitcl_int(code, operand->integer);
            changed = true;
        }
    }
    return changed;
}

static bool is_needed(const tracer *trace, const instruction *store)
{
    target direct;
    for (const target *each = fitcl_targets_of(trace, store, &direct); each; each = each->next)
        if (each->reached->home == HOME_DATA || fitcl_may_be_read(trace, store, each->reached))
            return true;
    return false;
}

/* Such as those to a header whose members have all been folded. */
static bool drop_unread_stores(const tracer *trace)
{
    target direct;
    FOR_EACH_INSTRUCTION (at, trace->code)
        if (at->op == OP_LOAD && fitcl_is_reached(trace, at) && !NOTE(trace->values, at).constant)
            for (const target *each = fitcl_targets_of(trace, at, &direct); each; each = each->next)
                fitcl_note_read(trace, at, each->reached);
    bool changed = false;
    FOR_EACH_INSTRUCTION (at, trace->code) {
        if (at->op != OP_STORE || !fitcl_is_reached(trace, at) || is_needed(trace, at))
            continue;
        fitcl_unlink(at);
        changed = true;
    }
    return changed;
}

bool fitcl_settle(program *code)
{
    if (!fitcl_needs_trace(code))
        return false;
    const tracer trace = fitcl_trace(code);
    bool changed = drop_unread_stores(&trace);
    FOR_EACH_INSTRUCTION (at, code) {
        instruction *constant = NOTE(trace.values, at).constant;
        if (constant)
            fitcl_replace(at, constant);
        changed |= constant || (fitcl_has_open_address(at) && settle_access(&trace, at));
    }
    return release_objects(&trace) || changed;
}
