/*
 * Lets a failed guard end only its own individual, in every form. The program becomes
 *
 *     has_failed = true
 *     block { the function, whose guards leave the block; has_failed = false }
 *     has_failed is the result of one more column
 *
 * and cl/function/function_kernel.cl replaces the scores where that column is set. This comes late,
 * so that the passes for a GPU see guards, which hinder them less than exits do.
 */
#include "compiler/passes/passes.h"

/* The others are met by sound C that fitcl cannot run, so they say nothing about the genome. */
static bool rejects_individual(const instruction *at)
{
    return at->op == OP_GUARD && at->site->kind != FAULT_REFUSAL &&
           at->site->kind != FAULT_DATA_WRITE && at->site->kind != FAULT_ALIGNMENT;
}

bool fitcl_may_fail_batch(const program *code)
{
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_GUARD && !rejects_individual(at))
            return true;
    return false;
}

bool fitcl_has_guard(const program *code, fault_kind kind)
{
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_GUARD && at->site->kind == kind)
            return true;
    return false;
}

instruction *fitcl_first_rejection(const program *code)
{
    FOR_EACH_INSTRUCTION (at, code)
        if (rejects_individual(at))
            return at;
    return NULL;
}

/* Each row that does not end takes seconds. */
bool fitcl_skip_rows_behind_fault(program *code, const function_interface *interface)
{
    if (!interface->by_rows || !fitcl_has_guard(code, FAULT_ENDLESS))
        return false;
    fitcl_insert_before(code, code->body.first);
    instruction *so_far = fitcl_append(code, OP_FAILED, interface->score_type, NULL, NULL, NULL);
    fitcl_guard(code, (fault_site){.kind = FAULT_ENDLESS}, fitcl_with(code, OP_UNEQUAL, so_far, 0),
                NULL);
    return true;
}

void fitcl_leave_at_guards(program *code, const function_interface *interface)
{
    /* What comes before the first such guard is run by all, and so stays interleaved. */
    instruction *first = fitcl_first_rejection(code);
    while (first && first->list->owner)
        first = first->list->owner;
    if (!first)
        return;
    fitcl_insert_before(code, first);
    variable *has_failed = fitcl_variable_from(code, fitcl_integer(code, TYPE_TRUTH, 1));
    instruction *whole = fitcl_open(code, OP_BLOCK, NULL);
    fitcl_move(first, NULL, whole->body, NULL);
    FOR_EACH_INSTRUCTION (at, code) {
        if (!rejects_individual(at))
            continue;
        fitcl_insert_before(code, at);
        fitcl_open(code, OP_IF, at->operands[FAILS]);
        fitcl_exit(code, whole);
        fitcl_unlink(at);
    }
    fitcl_insert_into(code, whole->body);
    fitcl_set(code, has_failed, fitcl_integer(code, TYPE_TRUTH, 0));
    fitcl_insert_after(code, whole);
    const fitcl_type type = interface->score_type;
    fitcl_append(code, OP_RESULT, TYPE_NONE, fitcl_int(code, (int64_t)interface->columns),
                 fitcl_select(code, fitcl_get(code, has_failed), fitcl_integer(code, type, 1),
                              fitcl_integer(code, type, 0)),
                 NULL);
}
