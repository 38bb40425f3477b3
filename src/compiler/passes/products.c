/*
 * Takes a product of two constants out of its fused sum, as gcc does. Settling that before the
 * forms part keeps their bits alike, whatever else each of them finds to be constant.
 */
#include "compiler/passes/passes.h"

void fitcl_round_constant_products(program *code)
{
    FOR_EACH_INSTRUCTION (at, code) {
        instruction **operands = at->operands;
        if (at->op != OP_FUSED || !fitcl_is_constant(operands[0]) ||
            !fitcl_is_constant(operands[1]))
            continue;
        fitcl_turn_into(at, OP_ADD);
        operands[0] = fitcl_binary(code, OP_MULTIPLY, operands[0], operands[1]);
        operands[1] = operands[2];
        operands[2] = NULL;
    }
}
