/* Objects, the places in them, and reading and writing those. */
#include "base/checked.h"
#include "compiler/front/parser.h"

#include <limits.h>

instruction *fitcl_bytes_of(parser *state, const c_type *type)
{
    program *code = state->code;
    if (!fitcl_is_variable_length(type))
        return fitcl_integer(code, FITCL_U64, (int64_t)fitcl_min(fitcl_size_of(type), INT64_MAX));
    instruction *count = type->count ? fitcl_convert(code, fitcl_get(code, type->count), FITCL_U64)
                                     : fitcl_integer(code, FITCL_U64, (int64_t)type->length);
    return fitcl_binary(code, OP_MULTIPLY, count, fitcl_bytes_of(state, type->base));
}

void fitcl_size_place(parser *state, operand *place)
{
    object *holder = place->address->object;
    if (!fitcl_is_complete(place->type))
        return;
    instruction *declaration = holder->declaration;
    instruction_list *resumed = state->code->into;
    instruction *before = state->code->before;
    fitcl_insert_before(state->code, declaration);
    declaration->operands[0] = fitcl_bytes_of(state, place->type);
    state->code->into = resumed;
    state->code->before = before;
    place->is_inside = !fitcl_is_variable_length(place->type);
    if (place->is_inside && fitcl_size_of(place->type) > LARGEST_OBJECT)
        fitcl_stop(state->space, FITCL_ERROR_LIMIT, holder->place,
                   "`%s` is larger than the limit of 2 GiB", holder->name);
}

operand fitcl_new_place(parser *state, const c_type *type, const token *name)
{
    program *code = state->code;
    if (type->is_comparison)
        type = fitcl_number_type(FITCL_I32);
    object *holder = fitcl_new_object(code, name ? name->text : "a temporary", HOME_PRIVATE);
    holder->leaf_types = fitcl_leaf_types(type);
    holder->layout = fitcl_layout_of(state, type);
    holder->element_bytes = fitcl_size_of(fitcl_innermost(type));
    holder->declaration =
        fitcl_append(code, OP_DECLARE, FITCL_I32, fitcl_integer(code, FITCL_U64, 0), NULL, NULL);
    holder->declaration->object = holder;
    operand place = {.type = type,
                     .value = fitcl_int(code, 0),
                     .address = fitcl_address(code, holder),
                     .is_place = true,
                     .name = name};
    fitcl_size_place(state, &place);
    return place;
}

static void guard_subscripts(parser *state, const subscript *at)
{
    if (!at)
        return;
    guard_subscripts(state, at->outer);
    fitcl_guard_index(state->code, (fault_site){.name = at->name, .length = at->length, .steps = 1},
                      at->index);
}

/* Reads the number at `index`, or with `value` writes it. */
static instruction *reach(parser *state, const operand *place, fitcl_type type, instruction *index,
                          instruction *value)
{
    program *code = state->code;
    guard_subscripts(state, place->subscripts);
    if (!place->is_inside) {
        instruction *bound = fitcl_append(code, OP_BOUND, TYPE_NONE, index, NULL, place->address);
        bound->bound.step_bytes = fitcl_width(type);
        const token *name = place->whole ? place->whole : place->name;
        bound->bound.pointer = name ? name->text : NULL;
    }
    instruction *access =
        value ? fitcl_store(code, NULL, index, value) : fitcl_load(code, NULL, type, index);
    access->operands[ADDRESS] = place->address;
    access->access.kind = place->kind;
    access->access.view = place->view;
    return access;
}

/* A pointer lies in memory as its address and then its index. */
static instruction *pointer_half(parser *state, const operand *place, int half, instruction *value)
{
    program *code = state->code;
    instruction *access = reach(
        state, place, FITCL_I32,
        fitcl_with(code, OP_ADD, fitcl_with(code, OP_MULTIPLY, place->value, 2), half), value);
    if (half)
        fitcl_note_stored_index(state, access, place->type);
    return access;
}

/* The number that holds a bit-field, and the type in which its bits are moved. */
static instruction *load_unit(parser *state, const operand *place, fitcl_type *wide)
{
    fitcl_type unit = place->type->number == TYPE_TRUTH ? FITCL_U8 : place->type->number;
    *wide = fitcl_width(unit) > sizeof(int32_t) ? FITCL_U64 : FITCL_U32;
    return reach(state, place, unit, place->value, NULL);
}

static operand field_in(parser *state, const operand *place, instruction *bits)
{
    program *code = state->code;
    int64_t spare = (int64_t)(CHAR_BIT * fitcl_width(bits->type) - place->bits);
    bits = fitcl_with(code, OP_SHIFT_LEFT, bits, spare - place->shift);
    if (fitcl_is_signed(place->type->number))
        bits = fitcl_convert(code, bits, fitcl_storage_type(bits->type));
    bits = fitcl_with(code, OP_SHIFT_RIGHT, bits, spare);
    bool is_signed = fitcl_is_signed(place->type->number);
    operand value =
        fitcl_number_operand(fitcl_convert(code, bits,
                                           place->bits > 32                ? place->type->number
                                           : place->bits < 32 || is_signed ? FITCL_I32
                                                                           : FITCL_U32));
    value.bits = place->bits > 32 && place->bits < 64 ? place->bits : 0;
    return value;
}

static operand store_field(parser *state, const operand *place, instruction *value)
{
    program *code = state->code;
    fitcl_type wide;
    instruction *unit = load_unit(state, place, &wide);
    int64_t mask = (int64_t)(UINT64_MAX >> (64 - place->bits) << place->shift);
    instruction *moved =
        fitcl_with(code, OP_SHIFT_LEFT, fitcl_convert(code, value, wide), place->shift);
    instruction *merged =
        fitcl_binary(code, OP_OR, fitcl_with(code, OP_AND, moved, mask),
                     fitcl_with(code, OP_AND, fitcl_convert(code, unit, wide), ~mask));
    reach(state, place, unit->type, place->value, fitcl_convert(code, merged, unit->type));
    return field_in(state, place, merged);
}

operand fitcl_pointer_to(parser *state, operand place)
{
    return (operand){.type = fitcl_derived_type(state->space, KIND_POINTER, place.type),
                     .value = place.value,
                     .address = place.address,
                     .name = place.name,
                     .text = place.text};
}

operand fitcl_value_of(parser *state, operand given)
{
    const c_type *type = given.type;
    if (type->kind == KIND_FUNCTION)
        return (operand){.type = fitcl_derived_type(state->space, KIND_POINTER, type),
                         .value = fitcl_int(state->code, 0),
                         .address = given.function ? fitcl_function_address(state, given.function)
                                                   : given.address,
                         .function = given.function};
    if (!given.is_place || type->kind == KIND_RECORD)
        return given;
    if (type->kind == KIND_ARRAY) {
        given.type = type->base;
        return fitcl_pointer_to(state, given);
    }
    fitcl_type wide;
    if (given.bits) {
        instruction *unit = load_unit(state, &given, &wide);
        return field_in(state, &given, fitcl_convert(state->code, unit, wide));
    }
    operand value = {.type = type, .name = given.name};
    if (given.constant && !state->frame)
        NOTE(state->is_folded, given.address->object) = true;
    if (type->kind == KIND_NUMBER)
        value.value =
            given.constant ? given.constant : reach(state, &given, type->number, given.value, NULL);
    if (type->kind == KIND_POINTER) {
        value.address = pointer_half(state, &given, 0, NULL);
        value.value = pointer_half(state, &given, 1, NULL);
    }
    return value;
}

operand fitcl_assign(parser *state, operand place, operand value)
{
    value = fitcl_converted(state, value, place.type);
    value.call = NULL;
    if (place.bits)
        return store_field(state, &place, value.value);
    if (place.type->kind == KIND_NUMBER) {
        reach(state, &place, place.type->number, place.value, value.value);
    } else if (place.type->kind == KIND_POINTER) {
        object *made = value.address->op == OP_DECLARE ? value.address->object : NULL;
        if (made && place.name && made->name[0] == '(')
            made->name = place.name->text;
        pointer_half(state, &place, 0, value.address);
        pointer_half(state, &place, 1, value.value);
    } else if (place.type->kind == KIND_RECORD) {
        fitcl_copy_place(state, place, value);
    }
    return value;
}

operand fitcl_member_of(parser *state, operand whole, const member *part)
{
    program *code = state->code;
    size_t unit = fitcl_alignment_of(part->type);
    instruction *start = fitcl_with(code, OP_MULTIPLY, whole.value,
                                    (int64_t)(fitcl_alignment_of(whole.type) / unit));
    const c_type *type = part->type;
    state->mixes_pointers |= whole.type->record->overlays_pointers;
    if (whole.type->is_const && !type->is_const) {
        c_type *constant = fitcl_copy_type(state->space, type);
        constant->is_const = true;
        type = constant;
    }
    return (operand){.type = type,
                     .value = fitcl_with(code, OP_ADD, start, (int64_t)(part->offset / unit)),
                     .address = whole.address,
                     .is_place = true,
                     .name = part->name ? part->name : whole.name,
                     .whole = whole.whole ? whole.whole : whole.name,
                     .subscripts = whole.subscripts,
                     .is_inside = whole.is_inside && fitcl_is_complete(type),
                     .kind =
                         whole.kind == ACCESS_OVERLAID || whole.type->record->is_union || part->bits
                             ? ACCESS_OVERLAID
                             : ACCESS_MEMBER,
                     .view = whole.view,
                     .bits = part->bits,
                     .shift = part->shift};
}

/* `index` is an int32. */
static instruction *advanced(parser *state, instruction *start, const c_type *element,
                             instruction *index)
{
    program *code = state->code;
    instruction *steps = fitcl_with(code, OP_DIVIDE, fitcl_bytes_of(state, element),
                                    (int64_t)fitcl_alignment_of(element));
    return fitcl_binary(
        code, OP_ADD, start,
        fitcl_binary(code, OP_MULTIPLY, index, fitcl_convert(code, steps, FITCL_I32)));
}

operand fitcl_moved_pointer(parser *state, operand pointer, instruction *elements)
{
    const c_type *element = pointer.type->base;
    if (!fitcl_is_complete(element) && element->kind != KIND_VOID)
        fitcl_reject_operand(state, (operand){.type = element}, "an element");
    const c_type *leaf = fitcl_innermost(element);
    size_t steps = fitcl_size_of(element) / (leaf->kind == KIND_NUMBER ? fitcl_size_of(leaf) : 1);
    return (operand){
        .type = pointer.type,
        .value = advanced(state, pointer.value, element, fitcl_as_index(state, elements, steps)),
        .address = pointer.address,
        .name = pointer.name};
}

operand fitcl_pointed_to(parser *state, operand pointer)
{
    pointer = fitcl_value_of(state, pointer);
    if (pointer.type->kind != KIND_POINTER)
        fitcl_reject_operand(state, pointer, "a pointer");
    return (operand){.type = pointer.type->base,
                     .value = pointer.value,
                     .address = pointer.address,
                     .is_place = true,
                     .name = pointer.name,
                     .view = fitcl_moves_bytes(state) ? fitcl_layout_of(state, pointer.type->base)
                                                      : NULL,
                     .function = pointer.function};
}

operand fitcl_element_of(parser *state, operand base, operand index)
{
    if (base.type->kind == KIND_NUMBER && index.type->kind != KIND_NUMBER)
        return fitcl_element_of(state, index, base);
    index = fitcl_value_of(state, index);
    if (!fitcl_is_integer_type(index.type))
        fitcl_reject_operand(state, index, "an index");
    const c_type *array = base.type;
    /* A last member of one element is an old way to leave its length open. */
    if (array->kind != KIND_ARRAY || array->length < (base.is_inside ? 1U : 2U)) {
        operand pointer = fitcl_value_of(state, base);
        if (pointer.type->kind != KIND_POINTER)
            fitcl_reject_operand(state, pointer, "an array");
        operand element = fitcl_pointed_to(state, fitcl_moved_pointer(state, pointer, index.value));
        if (array->kind == KIND_ARRAY)
            element.kind = base.kind, element.view = base.view;
        return element;
    }
    subscript *due = NEW(state->space, subscript);
    *due = (subscript){base.subscripts, fitcl_as_index(state, index.value, 1), array->length,
                       base.name ? base.name->text : "an array"};
    if (base.subscripts && base.subscripts->name == due->name)
        due->name = fitcl_phrase(state, "%s[]", due->name);
    base.type = array->base;
    base.value = advanced(state, base.value, array->base, due->index);
    base.subscripts = due;
    base.text = NULL;
    return base;
}
