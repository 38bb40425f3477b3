/*
 * Turns the guards of a GPU's thread into a flag, since each branch in a chain of lookups holds up
 * the loads behind it. The function goes on after a fault, so every access is clamped, and every
 * loop that might not end tests the flag. The ranges then remove the clamps that needed no guard.
 *
 * An individual whose flag is set runs once more, with the guards as they were, to name its fault.
 * Where nobody asks which it was, one guard at the end stands for all.
 */
#include "compiler/gpu/gpu.h"

instruction *fitcl_is_outside(program *code, const instruction *access, instruction *index)
{
    return fitcl_binary(code, OP_AT_MOST,
                        fitcl_integer(code, FITCL_U32, (int64_t)fitcl_length_of(code, access)),
                        fitcl_convert(code, index, FITCL_U32));
}

static instruction *harmless_divisor(program *code, instruction *dividend, instruction *divisor)
{
    instruction *traps = fitcl_with(code, OP_EQUAL, divisor, 0);
    if (fitcl_is_signed(divisor->type)) {
        instruction *is_least = fitcl_with(code, OP_EQUAL, dividend,
                                           dividend->type == FITCL_I32 ? INT32_MIN : INT64_MIN);
        traps = fitcl_binary(
            code, OP_OR, traps,
            fitcl_binary(code, OP_AND, fitcl_with(code, OP_EQUAL, divisor, -1), is_least));
    }
    return fitcl_select(code, traps, fitcl_integer(code, divisor->type, 1), divisor);
}

void fitcl_defuse(program *code, instruction *at)
{
    fitcl_insert_before(code, at);
    if (fitcl_may_trap(at))
        at->operands[1] = harmless_divisor(code, at->operands[0], at->operands[1]);
    if (!fitcl_is_access(at))
        return;
    /* An array without elements has room for one. */
    int64_t length = (int64_t)fitcl_length_of(code, at);
    instruction *last = fitcl_integer(code, FITCL_U32, length ? length - 1 : 0),
                *index = fitcl_convert(code, at->operands[INDEX], FITCL_U32);
    at->operands[INDEX] = fitcl_convert(
        code, fitcl_select(code, fitcl_binary(code, OP_LESS, last, index), last, index), FITCL_I32);
}

void fitcl_clamp_guards(program *code, bool names_fault)
{
    const mark_table may_not_end = NEW_TABLE(code);
    FOR_EACH_INSTRUCTION (at, code) {
        /* One that does takes no longer after a fault than it does otherwise. */
        NOTE(may_not_end, at) = at->op == OP_LOOP && !fitcl_runs_to_its_count(at);
        /* The second run uses the same arrays. */
        if (at->op == OP_DECLARE)
            fitcl_unlink(at);
    }
    const instruction_list original = code->body;
    fitcl_insert_before(code, code->body.first);
    variable *has_failed = fitcl_variable_from(code, fitcl_integer(code, TYPE_TRUTH, 0));
    instruction_list again = {0};
    fitcl_insert_into(code, &again);
    const copier copying = fitcl_new_copier(code);
    if (names_fault)
        fitcl_copy_list(&copying, &original);
    else
        fitcl_guard(code, (fault_site){0}, fitcl_integer(code, TYPE_TRUTH, 1), NULL);

    for (instruction *at = original.first; at; at = fitcl_following(at)) {
        fitcl_defuse(code, at);
        if (at->op == OP_GUARD) {
            fitcl_set(code, has_failed,
                      fitcl_binary(code, OP_OR, fitcl_get(code, has_failed), at->operands[FAILS]));
            fitcl_unlink(at);
        } else if (NOTE(may_not_end, at)) {
            fitcl_insert_into(code, at->body);
            fitcl_exit_if(code, fitcl_get(code, has_failed), at);
        }
    }
    fitcl_insert_into(code, &code->body);
    instruction *rerun = fitcl_open(code, OP_IF, fitcl_get(code, has_failed));
    rerun->branch.is_rare = true;
    fitcl_move(again.first, NULL, rerun->body, NULL);
}
