/* Copying structs, unions and arrays, number by number. */
#include "base/checked.h"
#include "compiler/front/parser.h"

/* Longer arrays are copied by a loop. */
enum { MOST_COPIED_APART = 16 };

static void copy_element(parser *state, operand to, operand from, instruction *index)
{
    operand position = fitcl_number_operand(index);
    fitcl_copy_place(state, fitcl_element_of(state, to, position),
                     fitcl_element_of(state, from, position));
}

/* A union is copied as the integers that cover it. */
static void copy_union(parser *state, operand to, operand from)
{
    size_t unit = fitcl_alignment_of(to.type);
    fitcl_type number = unit == 1   ? FITCL_I8
                        : unit == 2 ? FITCL_I16
                        : unit == 4 ? FITCL_I32
                                    : FITCL_I64;
    c_type *cover = fitcl_derived_type(
        state->space, KIND_ARRAY,
        fitcl_has_pointers(to.type) ? fitcl_derived_type(state->space, KIND_POINTER, &fitcl_void)
                                    : fitcl_number_type(number));
    cover->length = fitcl_size_of(to.type) / unit;
    to.type = from.type = cover;
    to.kind = from.kind = ACCESS_OVERLAID;
    fitcl_copy_place(state, to, from);
}

static void copy_part(parser *state, operand to, operand from, member part, access_kind kind)
{
    to = fitcl_member_of(state, to, &part);
    from = fitcl_member_of(state, from, &part);
    to.kind = kind > to.kind ? kind : to.kind;
    from.kind = kind > from.kind ? kind : from.kind;
    fitcl_copy_place(state, to, from);
}

/* With its padding, which dead code removes unless something may read it. */
static void copy_struct(parser *state, operand to, operand from)
{
    size_t done = 0;
    for (const member *part = to.type->record->members;; part = part->next) {
        size_t start = part ? part->offset : fitcl_size_of(to.type);
        if (start > done) {
            c_type *gap = fitcl_derived_type(state->space, KIND_ARRAY, fitcl_number_type(FITCL_U8));
            gap->length = start - done;
            copy_part(state, to, from, (member){.type = gap, .offset = done}, ACCESS_PADDING);
        }
        if (!part)
            return;
        /* A bit-field goes with all the bits of its unit. */
        size_t end = start + fitcl_size_of(part->type);
        if (!part->bits || end > done)
            copy_part(state, to, from,
                      (member){.name = part->name, .type = part->type, .offset = start},
                      part->bits ? ACCESS_OVERLAID : ACCESS_MEMBER);
        done = fitcl_max(done, end);
    }
}

void fitcl_copy_place(parser *state, operand to, operand from)
{
    const c_type *type = to.type;
    if (type->kind == KIND_RECORD && type->record->is_union) {
        copy_union(state, to, from);
    } else if (type->kind == KIND_RECORD) {
        copy_struct(state, to, from);
    } else if (type->kind != KIND_ARRAY) {
        /* Reading a byte as a truth would change it. */
        if (type->number == TYPE_TRUTH && (to.view || from.view || to.kind == ACCESS_OVERLAID)) {
            to.type = from.type = fitcl_number_type(FITCL_U8);
            to.kind = to.kind > ACCESS_CHECKED ? to.kind : ACCESS_CHECKED;
            from.kind = from.kind > ACCESS_CHECKED ? from.kind : ACCESS_CHECKED;
        }
        fitcl_assign(state, to, from);
    } else if (type->length > MOST_COPIED_APART) {
        instruction *counter = fitcl_open_count(state->code, type->length);
        copy_element(state, to, from, counter);
        fitcl_close_count(state->code, counter);
    } else {
        for (size_t i = 0; i < type->length; i++)
            copy_element(state, to, from, fitcl_int(state->code, (int64_t)i));
    }
}
