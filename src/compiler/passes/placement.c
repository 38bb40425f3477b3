/* Which arrays each object needs, and whether they fit on the stack. */
#include "compiler/passes/passes.h"

static size_t stack_bytes(const object *each)
{
    return each->home == HOME_PRIVATE ? each->bytes * (size_t)__builtin_popcount(each->used_types)
                                      : 0;
}

size_t fitcl_place_objects(program *code, size_t limit)
{
    for (object *each = code->objects; each; each = each->next)
        each->used_types = 0;
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_LOAD || at->op == OP_STORE)
            at->object->used_types |= 1U << fitcl_accessed_type(at);
    size_t total = 0, scratch = 0;
    for (const object *each = code->objects; each; each = each->next)
        total += stack_bytes(each);
    /* The largest go first. */
    for (size_t least = (size_t)1 << 32; total > limit; least /= 2) {
        for (object *each = code->objects; each && total > limit; each = each->next) {
            if (!stack_bytes(each) || stack_bytes(each) < least)
                continue;
            total -= stack_bytes(each);
            each->home = HOME_SCRATCH;
            each->slot = scratch;
            scratch += fitcl_scratch_bytes(each) * (size_t)__builtin_popcount(each->used_types);
        }
    }
    return scratch;
}
