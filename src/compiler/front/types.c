#include "compiler/front/types.h"

#include "base/checked.h"

#include <limits.h>

const c_type fitcl_void = {.kind = KIND_VOID};
const c_type fitcl_comparison = {.kind = KIND_NUMBER, .number = TYPE_TRUTH, .is_comparison = true};

const c_type *fitcl_number_type(fitcl_type number)
{
#define NUMBER(type) [type] = {.kind = KIND_NUMBER, .number = (type) }
    static const c_type numbers[] = {NUMBER(FITCL_F32), NUMBER(FITCL_F64), NUMBER(FITCL_I8),
                                     NUMBER(FITCL_U8),  NUMBER(FITCL_I16), NUMBER(FITCL_U16),
                                     NUMBER(FITCL_I32), NUMBER(FITCL_U32), NUMBER(FITCL_I64),
                                     NUMBER(FITCL_U64), NUMBER(TYPE_TRUTH)};
    return &numbers[number];
}

c_type *fitcl_copy_type(workspace *space, const c_type *type)
{
    c_type *copy = NEW(space, c_type);
    *copy = *type;
    return copy;
}

const c_type *fitcl_spelled_type(workspace *space, fitcl_type number, spelling spelled)
{
    return fitcl_copy_type(space,
                           &(c_type){.kind = KIND_NUMBER, .number = number, .spelling = spelled});
}

c_type *fitcl_derived_type(workspace *space, type_kind kind, const c_type *base)
{
    unsigned depth = 1 + (base->record ? base->record->depth : base->depth);
    if (depth > DEEPEST_NESTING)
        fitcl_stop(space, FITCL_ERROR_LIMIT, NULL, "types are limited to a nesting of %d",
                   DEEPEST_NESTING);
    return fitcl_copy_type(space, &(c_type){.kind = kind, .base = base, .depth = depth});
}

const c_type *fitcl_innermost(const c_type *type)
{
    while (type->kind == KIND_ARRAY)
        type = type->base;
    return type;
}

bool fitcl_is_complete(const c_type *type)
{
    if (type->kind == KIND_ARRAY)
        return type->length || type->count;
    return type->kind == KIND_RECORD ? type->record->is_complete
                                     : type->kind == KIND_NUMBER || type->kind == KIND_POINTER ||
                                           type->kind == KIND_GENOME;
}

bool fitcl_is_variable_length(const c_type *type)
{
    return type->kind == KIND_ARRAY && (type->count || fitcl_is_variable_length(type->base));
}

size_t fitcl_size_of(const c_type *type)
{
    switch (type->kind) {
    case KIND_NUMBER:
        return type->is_comparison ? sizeof(int32_t) : fitcl_width(type->number);
    case KIND_ARRAY:
        return fitcl_saturating_multiply(type->count ? 1 : type->length, fitcl_size_of(type->base));
    case KIND_RECORD:
        return fitcl_round_up(fitcl_divide_up(type->record->bits, CHAR_BIT),
                              fitcl_max(type->record->stated_alignment, 1));
    default:
        return fitcl_alignment_of(type);
    }
}

size_t fitcl_alignment_of(const c_type *type)
{
    type = fitcl_innermost(type);
    return type->kind == KIND_NUMBER    ? fitcl_width(type->number)
           : type->kind == KIND_POINTER ? POINTER_BYTES
           : type->kind == KIND_RECORD  ? fitcl_max(type->record->alignment, 1)
                                        : 1;
}

size_t fitcl_stated_alignment(const c_type *type)
{
    while (!type->alignment && type->kind == KIND_ARRAY)
        type = type->base;
    return type->alignment             ? type->alignment
           : type->kind == KIND_RECORD ? fitcl_max(type->record->stated_alignment, 1)
           : type->is_comparison       ? sizeof(int32_t)
                                       : fitcl_alignment_of(type);
}

unsigned fitcl_leaf_types(const c_type *type)
{
    type = fitcl_innermost(type);
    return type->kind == KIND_NUMBER    ? 1U << fitcl_storage_type(type->number)
           : type->kind == KIND_POINTER ? 1U << FITCL_I32
           : type->kind == KIND_RECORD  ? type->record->leaf_types
                                        : 0;
}

bool fitcl_has_pointers(const c_type *type)
{
    type = fitcl_innermost(type);
    return type->kind == KIND_POINTER || (type->kind == KIND_RECORD && type->record->has_pointers);
}

bool fitcl_types_match(const c_type *first, const c_type *second)
{
    return first->kind == second->kind && first->number == second->number &&
           first->record == second->record &&
           (!first->base || fitcl_types_match(first->base, second->base));
}

void fitcl_add_member(record *to, member *added, bool is_bit_field, size_t alignment)
{
    const c_type *type = added->type;
    size_t unit = CHAR_BIT * (is_bit_field ? fitcl_alignment_of(type) : alignment);
    size_t start = to->is_union ? 0 : to->bits;
    if (!added->bits || start % unit + added->bits > unit)
        start = fitcl_round_up(start, unit);
    added->offset = start / unit * unit / CHAR_BIT;
    added->shift = (unsigned)(start % unit);
    size_t bits =
        is_bit_field ? added->bits : fitcl_saturating_multiply(CHAR_BIT, fitcl_size_of(type));
    to->bits = fitcl_max(to->bits, fitcl_saturating_add(start, bits));
    if (is_bit_field && !added->name)
        return;
    to->stated_alignment = fitcl_max(to->stated_alignment, alignment);
    to->alignment = fitcl_max(to->alignment, fitcl_alignment_of(type));
    to->depth =
        (unsigned)fitcl_max(to->depth, 1 + (type->record ? type->record->depth : type->depth));
    to->leaf_types |= fitcl_leaf_types(type);
    to->overlays_pointers |= to->is_union && to->has_pointers && fitcl_has_pointers(type);
    to->has_pointers |= fitcl_has_pointers(type);
    *(to->last ? &to->last->next : &to->members) = added;
    to->last = added;
}

const member *fitcl_find_member(const record *in, const char *name)
{
    const member *at = in->members;
    while (at && !(at->name ? fitcl_token_is(at->name, name)
                            : fitcl_find_member(at->type->record, name) != NULL))
        at = at->next;
    return at;
}

fitcl_type fitcl_common_type(fitcl_type first, fitcl_type second)
{
    static const fitcl_type by_rank[] = {FITCL_F64, FITCL_F32, FITCL_U64, FITCL_I64, FITCL_U32};
    for (size_t i = 0; i < FITCL_COUNT_OF(by_rank); i++)
        if (first == by_rank[i] || second == by_rank[i])
            return by_rank[i];
    return FITCL_I32;
}
