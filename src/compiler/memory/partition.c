/*
 * Cuts an object into the parts that no access crosses, by their offsets and by their types. Each
 * part then goes its own way: one that is never written becomes a table that all individuals
 * share, one that is the same for all stays a scalar array, and what is never reached is dropped.
 */
#include "base/checked.h"
#include "compiler/memory/memory.h"

#include <stdlib.h>

/* More would only give the later passes work. */
enum { MOST_PARTS = 64 };

typedef struct reach {
    instruction *access;
    size_t first, end; /* in bytes */
} reach;

static int by_object_and_offset(const void *first, const void *second)
{
    const reach *a = first, *b = second;
    unsigned left = a->access->object->address, right = b->access->object->address;
    if (left != right)
        return left < right ? -1 : 1;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    return a->access->position < b->access->position ? -1 : 1;
}

/* One that must fail counts as reaching everything. */
static reach reach_of(const program *code, instruction *access, bounds index)
{
    int64_t length = (int64_t)fitcl_length_of(code, access);
    size_t width = fitcl_width(fitcl_accessed_type(access));
    if (index.high < 0 || index.low >= length)
        return (reach){access, 0, access->object->bytes};
    return (reach){access, (size_t)(index.low > 0 ? index.low : 0) * width,
                   (size_t)(index.high < length ? index.high + 1 : length) * width};
}

/* Accesses that overlap one another, directly or not. */
typedef struct stretch {
    const reach *first, *end;
    size_t start, bytes;
    unsigned types; /* bits by fitcl_array_type */
    bool overlays;
} stretch;

static stretch stretch_from(const reach *first, const reach *limit)
{
    stretch found = {first, first, .start = first->first / sizeof(int64_t) * sizeof(int64_t)};
    size_t end = first->end;
    for (; found.end < limit && (found.end == first || found.end->first < end); found.end++) {
        const instruction *access = found.end->access;
        end = fitcl_max(end, found.end->end);
        found.types |= 1U << fitcl_array_type(fitcl_accessed_type(access));
        found.overlays |= fitcl_may_overlay(access, access->object);
    }
    found.bytes = end - found.start;
    return found;
}

/* Gives the accesses of some types within a stretch an object of their own. */
static void cut_out(program *code, object *whole, const stretch *from, unsigned types)
{
    object *part = fitcl_new_twin(code, whole);
    part->bytes = from->bytes;
    part->image_bytes =
        fitcl_min(whole->image_bytes - fitcl_min(whole->image_bytes, from->start), part->bytes);
    part->image = part->image_bytes ? whole->image + from->start : NULL;
    fitcl_insert_before(code, whole->declaration);
    fitcl_declare(code, part);
    for (const reach *each = from->first; each < from->end; each++) {
        instruction *access = each->access;
        fitcl_type type = fitcl_accessed_type(access);
        if (!(types >> fitcl_array_type(type) & 1))
            continue;
        fitcl_insert_before(code, access);
        access->object = part;
        access->operands[INDEX] = fitcl_with(code, OP_SUBTRACT, access->operands[INDEX],
                                             (int64_t)(from->start / fitcl_width(type)));
    }
}

static size_t parts_of(const stretch *found)
{
    return found->overlays ? 1 : (size_t)__builtin_popcount(found->types);
}

static bool partition(program *code, const reach *first, const reach *end)
{
    object *whole = first->access->object;
    size_t parts = 0, bytes = 0;
    for (stretch each = {.end = first}; each.end < end;) {
        each = stretch_from(each.end, end);
        parts += parts_of(&each);
        bytes += each.bytes;
    }
    if (parts > MOST_PARTS || (parts == 1 && 4 * bytes > 3 * whole->bytes))
        return false;
    for (stretch each = {.end = first}; each.end < end;) {
        each = stretch_from(each.end, end);
        for (unsigned left = each.types, taken; left; left &= ~taken) {
            taken = each.overlays ? left : left & -left;
            cut_out(code, whole, &each, taken);
        }
    }
    return true;
}

static bool may_be_cut(const instruction *at)
{
    return (at->op == OP_LOAD || at->op == OP_STORE) && at->object->home == HOME_PRIVATE &&
           at->object->declaration;
}

bool fitcl_partition_objects(program *code)
{
    const bounds_at *known = NULL;
    reach *all = NULL;
    size_t count = 0;
    FOR_EACH_INSTRUCTION (at, code) {
        if (!may_be_cut(at))
            continue;
        known = known ? known : fitcl_find_bounds(code);
        all = all ? all : fitcl_borrow(code->space, code->body.end, sizeof *all);
        all[count++] = reach_of(code, at, known[at->position].operands[INDEX]);
    }
    if (count)
        qsort(all, count, sizeof *all, by_object_and_offset);
    bool changed = false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && all[end].access->object == all[first].access->object)
            end++;
        changed |= partition(code, all + first, all + end);
    }
    return changed;
}
