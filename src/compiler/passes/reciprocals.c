/*
 * Marks the divisions that are better done by a reciprocal: those whose divisor is the same in each
 * pass or in each lane, in a loop that would otherwise wait for the divider. The quotient keeps
 * every bit: see fit_steady_divide in cl/function/function_lanes.cl.
 */
#include "compiler/passes/passes.h"

static bool is_division(const instruction *at)
{
    return at->op == OP_DIVIDE && at->varies && fitcl_type_is_real(at->type);
}

/* The divider takes about twice as long as the weight of a division says, while other units are
 * free. */
static bool waits_for_divider(const instruction *loop)
{
    size_t dividing = 0, other = 0;
    FOR_EACH_WITHIN (at, loop)
        if (fitcl_is_individual(at) && at->list->loops == loop->body->loops)
            *(is_division(at) ? &dividing : &other) += fitcl_weight(at);
    return 2 * dividing > other;
}

void fitcl_mark_reciprocals(program *code)
{
    const mark_table waits = NEW_TABLE(code);
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op == OP_LOOP)
            NOTE(waits, at) = waits_for_divider(at);
        if (!is_division(at) || !at->list->loops)
            continue;
        const instruction *loop = fitcl_loop_around(at), *divisor = at->operands[1];
        bool is_steady = fitcl_is_constant(divisor)
                             ? divisor->real > 0
                             : !divisor->varies || divisor->position < loop->position;
        at->arithmetic.is_steady = NOTE(waits, loop) && is_steady;
    }
}
