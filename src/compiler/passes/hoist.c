/*
 * Moves values out of the loops that do not change them. The device's compiler cannot do that for
 * the inline maths, which has branches, nor for anything that a mask has been applied to.
 */
#include "compiler/passes/passes.h"

/* The position behind which the variable stays as it is for as long as `read` may be repeated. */
static unsigned steady_since(link_table passed, const instruction *read)
{
    const instruction *next = fitcl_next_set(passed, read), *last = NOTE(passed, read->variable);
    unsigned since = last ? last->position : 0;
    for (const instruction *outer = read->list->owner; outer && next; outer = outer->list->owner)
        if (outer->op == OP_LOOP && outer->end >= next->position)
            return outer->position > since ? outer->position : since;
    return since;
}

void fitcl_hoist_invariants(program *code)
{
    const link_table passed = NEW_TABLE(code);
    for (instruction *at = code->body.first, *next; at; at = next) {
        next = fitcl_following(at);
        if (!at->list->loops || (at->op != OP_GET && !fitcl_is_harmless(code, at)))
            continue;
        unsigned since = at->op == OP_GET ? steady_since(passed, at) : 0;
        for (size_t i = 0; i < OPERANDS; i++)
            if (at->operands[i] && at->operands[i]->position > since)
                since = at->operands[i]->position;
        instruction *loop = fitcl_loop_since(at, since);
        if (!loop)
            continue;
        fitcl_unlink(at);
        fitcl_link(at, loop->list, loop);
        at->position = loop->position - 1;
    }
}
