/*
 * What the bytes of a type hold. The passes keep an object's numbers of different types apart, and
 * need to know where bytes that are copied or cast may be of another type than they seem.
 */
#include "base/checked.h"
#include "compiler/front/parser.h"

#include <string.h>

enum { LARGEST_MAPPED = 1 << 20 };

/* Unions and bit-fields hold no one type, and so are left at TYPE_NONE. */
static void map_type(parser *state, const c_type *type, unsigned char *types)
{
    size_t size = fitcl_size_of(type);
    if (type->kind == KIND_ARRAY) {
        const byte_layout *element = fitcl_layout_of(state, type);
        for (size_t at = 0; element->types && element->bytes && at < size; at += element->bytes)
            memcpy(types + at, element->types, element->bytes);
    } else if (type->kind == KIND_POINTER) {
        types[0] = types[sizeof(int32_t)] = FITCL_I32;
    } else if (type->kind == KIND_NUMBER) {
        types[0] = (unsigned char)fitcl_array_type(type->number);
    } else if (type->record && !type->record->is_union) {
        memset(types, BYTE_OF_PADDING, size);
        for (const member *part = type->record->members; part; part = part->next) {
            memset(types + part->offset, TYPE_NONE, fitcl_size_of(part->type));
            if (!part->bits)
                map_type(state, part->type, types + part->offset);
        }
    }
}

/* A last member of no or one element may go on to the end of its allocation. */
static bool is_open(const c_type *type)
{
    const member *last = type->record ? type->record->last : NULL;
    return last && (last->type->kind == KIND_ARRAY ? last->type->length <= 1 : is_open(last->type));
}

/* The passes tell layouts apart by their addresses, so a struct has one for all files. */
static const byte_layout *layout_of_twin(parser *state, record *of)
{
    for (record *each = state->laid_out; each; each = each->next_laid_out)
        if (each->layout && each->bits == of->bits && fitcl_same_record(each, of))
            return each->layout;
    of->next_laid_out = state->laid_out;
    state->laid_out = of;
    return NULL;
}

const byte_layout *fitcl_layout_of(parser *state, const c_type *type)
{
    type = fitcl_innermost(type);
    if (!fitcl_is_complete(type) || type->kind == KIND_GENOME)
        return NULL;
    const byte_layout **kept =
        type->record ? &type->record->layout
                     : &state->layouts[type->kind == KIND_NUMBER ? fitcl_array_type(type->number)
                                                                 : TYPE_NONE];
    if (!*kept && type->record)
        *kept = layout_of_twin(state, type->record);
    if (*kept)
        return *kept;
    byte_layout *made = NEW(state->space, byte_layout);
    *made = (byte_layout){.bytes = fitcl_size_of(type),
                          .is_open = is_open(type),
                          .leaf_types = fitcl_leaf_types(type)};
    if (made->bytes <= LARGEST_MAPPED) {
        unsigned char *types = fitcl_take(state->space, made->bytes + sizeof(int64_t), 1);
        map_type(state, type, types);
        made->types = types;
    }
    return *kept = made;
}

bool fitcl_moves_bytes(const parser *state)
{
    return state->frame && state->frame->function->scope == SCOPE_LIBRARY &&
           fitcl_token_among(state->frame->function->name, "memset memcpy memmove");
}

static bool is_byte(const c_type *type)
{
    return type->kind == KIND_NUMBER && fitcl_width(type->number) == 1;
}

void fitcl_note_cast(parser *state, operand pointer, const c_type *target)
{
    const c_type *from = fitcl_innermost(pointer.type->base), *to = fitcl_innermost(target);
    if (!fitcl_is_complete(to) || is_byte(to) || fitcl_equals(pointer.address, 0) ||
        fitcl_moves_bytes(state))
        return;
    const byte_layout *before = fitcl_layout_of(state, from), *after = fitcl_layout_of(state, to);
    if (before == after)
        return;
    bool puns = before && !is_byte(from) && !(from->record && to->record) &&
                fitcl_leaf_types(from) != fitcl_leaf_types(to);
    instruction *view = fitcl_append(state->code, OP_VIEW, TYPE_NONE, NULL, NULL, pointer.address);
    view->view.layout = after;
    view->view.kind = !puns ? VIEW_PLAIN : from->record ? VIEW_BEHIND_STRUCT : VIEW_PUNS;
}
