/*
 * Checks the accesses of memcpy and its kin. They move whole numbers of the type that they were
 * pointed to, which is right for arrays that are kept apart by type only where the object does hold
 * such numbers. Any other access makes its object one array of plain words.
 */
#include "compiler/memory/memory.h"

#include <stdlib.h>

/* The offsets within one element that an access may have: `count` of them, `step` apart. */
typedef struct offsets {
    int64_t first, step, count;
} offsets;

static offsets offsets_of(const instruction *access, const bounds_at *known, int64_t size)
{
    const linear_sum sum = fitcl_index_as_sum(access, known);
    int64_t width = (int64_t)fitcl_width(fitcl_accessed_type(access)), step = 0;
    int64_t first = sum.constant * width % size;
    double span = 0;
    for (const linear_term *term = sum.terms; term < sum.terms + sum.count; term++) {
        int64_t stride = term->factor * width % size;
        int64_t least = stride > 0 ? term->within.low : term->within.high;
        first = (first + least % size * stride) % size;
        span += (double)llabs(stride) * ((double)term->within.high - (double)term->within.low);
        step = fitcl_common_divisor(step, stride);
    }
    if (span >= (double)size)
        step = fitcl_common_divisor(step, size);
    return (offsets){first + size, step,
                     !step                  ? 1
                     : span >= (double)size ? size / step
                                            : (int64_t)span / step + 1};
}

static access_kind kind_by_layout(const instruction *access, const bounds_at *known)
{
    const object *target = access->object;
    const byte_layout *layout = target->layout;
    if (!layout || !layout->types || !layout->bytes || layout->is_open || target->is_mixed ||
        access->access.kind == ACCESS_OVERLAID)
        return ACCESS_BYTES;
    const offsets reached = offsets_of(access, known, (int64_t)layout->bytes);
    unsigned wanted = fitcl_array_type(fitcl_accessed_type(access));
    bool meets_padding = false, meets_number = false;
    for (int64_t i = 0; i < reached.count; i++) {
        unsigned held = layout->types[(size_t)(reached.first + i * reached.step) % layout->bytes];
        if (held != wanted && (held != BYTE_OF_PADDING || wanted != FITCL_I8))
            return ACCESS_BYTES;
        *(held == wanted ? &meets_number : &meets_padding) = true;
    }
    return !meets_padding ? ACCESS_CHECKED : meets_number ? ACCESS_BYTES : ACCESS_PADDING;
}

static bool is_in_doubt(const instruction *at)
{
    return (at->op == OP_LOAD || at->op == OP_STORE) && at->access.view &&
           !fitcl_is_plain_view(at, at->object);
}

bool fitcl_check_views(program *code)
{
    const bounds_at *known = NULL;
    FOR_EACH_INSTRUCTION (at, code) {
        if (!is_in_doubt(at))
            continue;
        known = known ? known : fitcl_find_bounds(code);
        at->access.kind = kind_by_layout(at, known);
        at->access.view = NULL;
    }
    return known;
}
