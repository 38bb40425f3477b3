/* The rules that every pass must keep. A broken one would otherwise show as a wrong score. */
#include "compiler/ir/ir.h"

static bool is_visible(const instruction *value, const instruction *user)
{
    if (fitcl_is_constant(value))
        return true;
    const instruction *linked = value->previous ? value->previous->next : value->list->first;
    return linked == value && value->position < user->position && fitcl_contains(value->list, user);
}

static size_t operands_needed(operation op)
{
    if (op == OP_FUSED || op == OP_SELECT)
        return 3;
    if ((op >= OP_ADD && op <= OP_AT_MOST) || op == OP_STORE || op == OP_GUARD || op == OP_RESULT)
        return 2;
    return op <= OP_BUILTIN || op == OP_IF || op == OP_SET || op == OP_LOAD || op == OP_GENE;
}

static const char *complaint_about(const instruction *at)
{
    instruction *const *operands = at->operands;
    for (size_t i = 0; i < OPERANDS; i++)
        if (operands[i] && (!operands[i]->type || !is_visible(operands[i], at)))
            return "an operand is not in sight";
    for (size_t i = 0; i < operands_needed(at->op); i++)
        if (!operands[i])
            return "an operand is missing";
    /* NOLINTBEGIN(clang-analyzer-core.NullDereference): they were just counted */
    if (at->op >= OP_ADD && at->op <= OP_AT_MOST &&
        (operands[0]->type != operands[1]->type ||
         at->type != (fitcl_is_comparison(at) ? TYPE_TRUTH : operands[0]->type)))
        return "the types of an operation differ";
    if ((at->op == OP_IF || at->op == OP_SELECT) && operands[0]->type != TYPE_TRUTH)
        return "a condition is a number";
    if (at->op == OP_SELECT && (operands[1]->type != at->type || operands[2]->type != at->type))
        return "the types of a choice differ";
    if (at->op == OP_SET && operands[0]->type != at->variable->type)
        return "a variable is given another type";
    if ((at->op == OP_LOAD || at->op == OP_STORE) && operands[INDEX]->type != FITCL_I32)
        return "an index is not an int";
    /* NOLINTEND(clang-analyzer-core.NullDereference) */
    if (at->op == OP_DECLARE && at->object->declaration != at)
        return "an object is declared twice";
    if (at->op == OP_EXIT && !fitcl_contains(at->target->body, at))
        return "an exit is outside its target";
    return NULL;
}

void fitcl_verify(const program *code, const char *pass)
{
    FOR_EACH_INSTRUCTION (at, code) {
        const char *complaint = complaint_about(at);
        if (complaint)
            fitcl_stop(
                code->space, FITCL_ERROR_UNSUPPORTED, at->place,
                "a fault in fitcl's compiler, after its pass \"%s\": %s (operation %d). Please "
                "report it",
                pass, complaint, (int)at->op);
    }
}
