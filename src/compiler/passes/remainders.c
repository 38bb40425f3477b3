/*
 * Marks the remainders that serve as an index, as in `counts[x[j] % 15]`. A negative dividend
 * nearly always fails the guard, so scalars can take the far shorter unsigned remainder first.
 */
#include "compiler/passes/passes.h"

void fitcl_mark_index_remainders(program *code)
{
    FOR_EACH_INSTRUCTION (at, code) {
        instruction *index = at->op == OP_GUARD ? at->operands[INDEX] : NULL;
        if (index && index->op == OP_REMAINDER && index->type == FITCL_I32 &&
            fitcl_is_constant(index->operands[1]) && index->operands[1]->integer > 0)
            index->arithmetic.is_index = true;
    }
}
