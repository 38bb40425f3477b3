/* Whether each pass of a loop writes the elements of an array before it reads them. */
#include "compiler/gpu/dependence.h"
#include "compiler/memory/memory.h"

enum { MOST_ELEMENTS = 8192, PATIENCE = 1 << 19 };

static bool writes_first(const loop_facts *facts, const instruction *loop, const object *array)
{
    if (array->declaration && fitcl_is_within(array->declaration, loop))
        return true;
    fitcl_type type = TYPE_NONE;
    FOR_EACH_WITHIN (at, loop) {
        if (at->object != array || !fitcl_is_access(at))
            continue;
        if (type && type != fitcl_accessed_type(at))
            return false;
        type = fitcl_accessed_type(at);
    }
    size_t length = type ? array->bytes / fitcl_width(type) : 0;
    if (!type || length > MOST_ELEMENTS)
        return !type;
    const uint64_t *early = fitcl_find_early_reads(
        facts->code->space,
        &(read_question){array, type, loop->body->first, loop->end, facts->bounds, PATIENCE});
    for (size_t word = 0; early && word <= length / 64; word++)
        if (early[word])
            return false;
    return early;
}

bool fitcl_is_scratch_of(const loop_facts *facts, const instruction *loop, const object *array)
{
    if (!writes_first(facts, loop, array))
        return false;
    /* A read that may come later must lie in another loop of this kind. */
    const instruction *outermost = fitcl_loop_since(loop, 0);
    for (const instruction *at = outermost ? outermost : loop; at;) {
        const instruction *other = at == loop ? loop : NULL;
        if (at->op == OP_LOAD && at->object == array) {
            for (other = at->list->owner;
                 other && !fitcl_is_within(loop, other) &&
                 (other->op != OP_LOOP || !writes_first(facts, other, array));)
                other = other->list->owner;
            if (!other || fitcl_is_within(loop, other))
                return false;
        }
        at = other ? fitcl_past(other) : fitcl_following(at);
    }
    return true;
}
