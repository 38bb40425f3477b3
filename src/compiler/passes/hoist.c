/*
 * Moves values out of the loops that do not change them. The device's compiler cannot do that for
 * the inline maths, which has branches, nor for anything that a mask has been applied to.
 */
#include "compiler/passes/passes.h"

/* The position behind which the variable stays as it is for as long as `read` may be repeated. */
static unsigned steady_since(const instruction *read)
{
    variable *held = read->variable;
    while (held->cursor && held->cursor->position < read->position) {
        held->known_by = held->cursor;
        held->cursor = held->cursor->next_set;
    }
    unsigned since = held->known_by ? held->known_by->position : 0;
    for (const instruction *outer = read->list->owner; outer && held->cursor;
         outer = outer->list->owner)
        if (outer->op == OP_LOOP && outer->end >= held->cursor->position)
            return outer->position > since ? outer->position : since;
    return since;
}

void fitcl_hoist_invariants(program *code)
{
    for (instruction *at = code->body.first, *next; at; at = next) {
        next = fitcl_following(at);
        if (!at->list->loops || (at->op != OP_GET && !fitcl_is_harmless(code, at)))
            continue;
        unsigned since = at->op == OP_GET ? steady_since(at) : 0;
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
