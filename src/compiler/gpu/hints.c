/*
 * Tells a GPU's compiler which loops to write out, which it does less readily for OpenCL than for
 * CUDA. Indices then become constants, so that small arrays stay in registers, and loads run ahead.
 */
#include "compiler/gpu/gpu.h"
#include "compiler/ir/builtins.h"

enum { MOST_PASSES = 32, HEAVIEST_WHOLE = 256, HEAVIEST_PASS = 60, PASSES_TOGETHER = 4 };

static bool holds(const instruction *loop, operation op, unsigned least_weight)
{
    FOR_EACH_WITHIN (at, loop)
        if (at->op == op && fitcl_weight(at) >= least_weight)
            return true;
    return false;
}

void fitcl_hint_unrolling(program *code)
{
    for (instruction *at = code->body.first; at; at = fitcl_following_usual(at)) {
        if (at->op != OP_LOOP || at->loop.unrolling)
            continue;
        const counted_loop count = fitcl_count_loop(at);
        unsigned weight = fitcl_weight_from(at->body->first, HEAVIEST_WHOLE);
        /* With its inner loops written out, a whole nest would be too, and run out of registers. */
        if (holds(at, OP_LOOP, 0) || holds(at, OP_MEET, 0))
            at->loop.unrolling = UNROLL_NEVER;
        else if (count.passes >= 0 && count.passes <= MOST_PASSES &&
                 count.passes * weight < HEAVIEST_WHOLE)
            at->loop.unrolling = UNROLL_WHOLE;
        else if (count.counter && weight <= HEAVIEST_PASS && fitcl_has_one_exit(at) &&
                 !holds(at, OP_BUILTIN, WEIGHT_HEAVY))
            at->loop.unrolling = PASSES_TOGETHER;
    }
}
