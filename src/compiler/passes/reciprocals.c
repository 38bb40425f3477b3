/*
 * Marks the divisions that are better done by a reciprocal: those whose divisor is the same in each
 * pass or in each lane, in a loop that would otherwise wait for the divider. The quotient keeps
 * every bit: see fit_steady_divide in cl/function/function_lanes.cl.
 */
#include "compiler/passes/passes.h"

static bool is_division(const instruction *at)
{
    return at->op == OP_DIVIDE && at->lanes.varies && fitcl_type_is_real(at->type);
}

/* The divider takes about twice as long as the weight of a division says, while other units are
 * free. */
static bool waits_for_divider(const instruction *loop)
{
    size_t dividing = 0, other = 0;
    for (const instruction *at = loop; at && at->position <= loop->end; at = fitcl_following(at))
        if (at->lanes.varies && at->list->loops == loop->body->loops)
            *(is_division(at) ? &dividing : &other) += fitcl_weight(at);
    return 2 * dividing > other;
}

void fitcl_mark_reciprocals(program *code)
{
    FOR_EACH_INSTRUCTION (at, code) {
        at->is_marked = at->op == OP_LOOP && waits_for_divider(at);
        if (!is_division(at) || !at->list->loops)
            continue;
        const instruction *loop = at->list->owner, *divisor = at->operands[1];
        while (loop->op != OP_LOOP)
            loop = loop->list->owner;
        bool is_steady = fitcl_is_constant(divisor)
                             ? divisor->real > 0
                             : !divisor->lanes.varies || divisor->position < loop->position;
        at->is_steady = loop->is_marked && is_steady;
    }
}
