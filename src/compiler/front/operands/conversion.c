/* C's conversions between types. */
#include "compiler/front/parser.h"

operand fitcl_number_operand(instruction *value)
{
    return (operand){.type = fitcl_number_type(value->type), .value = value};
}

void fitcl_reject_operand(parser *state, operand given, const char *what)
{
    static const char *const kinds[] = {
        [KIND_VOID] = "`void`",        [KIND_NUMBER] = "this number",
        [KIND_POINTER] = "a pointer",  [KIND_ARRAY] = "an array",
        [KIND_RECORD] = "this struct", [KIND_FUNCTION] = "a function",
        [KIND_GENOME] = "a genome",    [KIND_INFERRED] = "`__auto_type`"};
    const c_type *type = given.type;
    if (type->kind == KIND_OPAQUE)
        fitcl_reject(state, NULL, "`%s` %s", type->name->text, type->complaint);
    fitcl_reject(state, NULL, "%s cannot serve as %s",
                 fitcl_type_is_real(type->number) ? "a real number" : kinds[type->kind], what);
}

instruction *fitcl_as_truth(parser *state, operand given)
{
    return fitcl_as_number(state, given, TYPE_TRUTH);
}

/* What the author of OpenCL C may have meant as C would. */
static void warn_of_slips(parser *state, const operand *given, fitcl_type type)
{
    if (given->rounded && type == FITCL_F64)
        fitcl_warn(state, given->rounded,
                   "the literal %s is read as a float, like all literals, but is used as a double; "
                   "for double throughout, set the precision to f64 or write plain C");
    if (given->wraps &&
        (fitcl_type_is_real(type) || fitcl_width(type) > fitcl_width(given->type->number) ||
         type == given->type->number))
        fitcl_warn(state, given->wraps,
                   "abs() of an integer is unsigned in OpenCL, so this `%s` cannot give a negative "
                   "number; write (int)abs(...)");
}

instruction *fitcl_as_number(parser *state, operand given, fitcl_type type)
{
    given = fitcl_value_of(state, given);
    if (given.type->kind == KIND_POINTER && type == TYPE_TRUTH)
        return fitcl_with(state->code, OP_UNEQUAL, given.address, 0);
    if (given.type->kind != KIND_NUMBER)
        fitcl_reject_operand(
            state, given,
            given.type->kind == KIND_POINTER
                ? "a number; a `*` may be missing, and the difference of two pointers is a number"
                : "a number");
    warn_of_slips(state, &given, type);
    return fitcl_convert(state->code, given.value, type);
}

static instruction *clamped(program *code, instruction *is_beyond, instruction *limit,
                            instruction *integer)
{
    instruction *choice = fitcl_select(code, is_beyond, limit, integer);
    if (choice->op == OP_SELECT && choice->operands[1] == limit)
        choice->choice.is_clamp = true;
    return choice;
}

instruction *fitcl_as_index(parser *state, instruction *integer, size_t steps)
{
    program *code = state->code;
    if (integer->type == FITCL_U32) {
        instruction *most = fitcl_integer(code, FITCL_U32, INT32_MAX);
        integer = fitcl_select(code, fitcl_binary(code, OP_LESS, most, integer), most, integer);
    }
    integer = fitcl_convert(code, integer,
                            fitcl_width(integer->type) > sizeof(int32_t) ? FITCL_I64 : FITCL_I32);
    if (integer->type == FITCL_I32 && steps <= 1)
        return integer;
    int64_t limit = INT32_MAX / (int64_t)(steps ? steps : 1) + (steps > INT32_MAX);
    instruction *high = fitcl_integer(code, integer->type, limit);
    instruction *low = fitcl_integer(code, integer->type, -limit);
    integer = clamped(code, fitcl_binary(code, OP_LESS, high, integer), high, integer);
    integer = clamped(code, fitcl_binary(code, OP_LESS, integer, low), low, integer);
    return fitcl_convert(code, integer, FITCL_I32);
}

static operand as_pointer(parser *state, operand given, const c_type *type)
{
    program *code = state->code;
    if (fitcl_is_integer_type(given.type) && fitcl_equals(given.value, 0))
        return (operand){.type = type, .value = fitcl_int(code, 0), .address = fitcl_int(code, 0)};
    if (given.type->kind != KIND_POINTER)
        fitcl_reject_operand(state, given, "a pointer");
    int finer = __builtin_ctzl(fitcl_alignment_of(given.type->base)) -
                __builtin_ctzl(fitcl_alignment_of(type->base));
    if (finer < 0 && !fitcl_moves_bytes(state))
        fitcl_guard(
            code, (fault_site){.kind = FAULT_ALIGNMENT, .length = fitcl_alignment_of(type->base)},
            fitcl_with(code, OP_UNEQUAL,
                       fitcl_with(code, OP_REMAINDER, given.value, (int64_t)1 << -finer), 0),
            NULL);
    given.value = fitcl_with(code, finer > 0 ? OP_SHIFT_LEFT : OP_SHIFT_RIGHT, given.value,
                             finer > 0 ? finer : -finer);
    /* Allocated memory is taken to hold what it is first pointed to as. */
    object *made = given.address->op == OP_DECLARE ? given.address->object : NULL;
    if (made && !made->leaf_types && fitcl_is_complete(type->base)) {
        made->leaf_types = fitcl_leaf_types(type->base);
        made->layout = fitcl_layout_of(state, type->base);
        made->element_bytes = fitcl_size_of(fitcl_innermost(type->base));
    }
    fitcl_note_cast(state, given, type->base);
    fitcl_note_pointer_cast(state, given, type->base);
    given.type = type;
    return given;
}

operand fitcl_converted(parser *state, operand given, const c_type *type)
{
    if (type->kind == KIND_VOID || type->kind == KIND_OPAQUE)
        return (operand){.type = type};
    if (type->kind == KIND_NUMBER)
        return (operand){.type = type,
                         .value = fitcl_as_number(state, given, type->number),
                         .call = given.type->number == type->number ? given.call : NULL};
    given = fitcl_value_of(state, given);
    if (type->kind == KIND_POINTER)
        return as_pointer(state, given, type);
    if (type->kind != given.type->kind || !fitcl_same_record(type->record, given.type->record))
        fitcl_reject_operand(state, given,
                             type->record               ? "that struct"
                             : type->kind == KIND_ARRAY ? "an array"
                                                        : "a genome");
    return given;
}
