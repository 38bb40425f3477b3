/* C's arithmetic, comparisons and pointer arithmetic. */
#include "base/checked.h"
#include "compiler/front/parser.h"

#include <limits.h>
#include <string.h>

typedef struct binary_operator {
    const char *sign;
    operation op;
    bool swaps; /* a > b is b < a */
} binary_operator;

static const binary_operator operators[] = {
    {"+", OP_ADD, false},          {"-", OP_SUBTRACT, false},  {"*", OP_MULTIPLY, false},
    {"/", OP_DIVIDE, false},       {"%", OP_REMAINDER, false}, {"&", OP_AND, false},
    {"|", OP_OR, false},           {"^", OP_XOR, false},       {"<<", OP_SHIFT_LEFT, false},
    {">>", OP_SHIFT_RIGHT, false}, {"==", OP_EQUAL, false},    {"!=", OP_UNEQUAL, false},
    {"<", OP_LESS, false},         {"<=", OP_AT_MOST, false},  {">", OP_LESS, true},
    {">=", OP_AT_MOST, true}};

static operand truth(instruction *value)
{
    return (operand){.type = &fitcl_comparison, .value = value};
}

static fitcl_type promoted(const parser *state, fitcl_type type)
{
    return fitcl_common_type(type, state->in_directive ? FITCL_I64 : FITCL_I32);
}

/* gcc computes with a bit-field of more than 32 bits in just that many. */
static instruction *cut_to(parser *state, instruction *value, unsigned bits)
{
    program *code = state->code;
    return bits ? fitcl_with(code, OP_SHIFT_RIGHT,
                             fitcl_with(code, OP_SHIFT_LEFT, value, 64 - bits), 64 - bits)
                : value;
}

static unsigned precision_of(const operand *given)
{
    return fitcl_type_is_real(given->type->number) ? UINT_MAX
           : given->bits                           ? given->bits
                         : (unsigned)(CHAR_BIT * fitcl_width(given->type->number));
}

operand fitcl_apply_unary(parser *state, const token *at, operand given)
{
    if (fitcl_token_is(at, "!"))
        return truth(fitcl_unary(state->code, OP_NOT, fitcl_as_truth(state, given)));
    given = fitcl_value_of(state, given);
    bool inverts = fitcl_token_is(at, "~"), negates = fitcl_token_is(at, "-");
    if (inverts ? !fitcl_is_integer_type(given.type) : given.type->kind != KIND_NUMBER)
        fitcl_reject_operand(state, given, fitcl_phrase(state, "the operand of `%s`", at->text));
    instruction *value =
        fitcl_convert(state->code, given.value, promoted(state, given.type->number));
    operand result = fitcl_number_operand(
        inverts || negates ? fitcl_unary(state->code, inverts ? OP_NOT : OP_NEGATE, value) : value);
    result.value = cut_to(state, result.value, result.bits = given.bits);
    result.rounded = given.rounded;
    result.is_from_abs = given.is_from_abs;
    result.wraps = negates && given.is_from_abs ? at : given.wraps;
    return result;
}

static operand compare_pointers(parser *state, operation op, operand left, operand right)
{
    program *code = state->code;
    const c_type *type = left.type->kind == KIND_POINTER ? left.type : right.type;
    if (right.type->kind == KIND_POINTER &&
        fitcl_alignment_of(right.type->base) < fitcl_alignment_of(type->base))
        type = right.type;
    left = fitcl_converted(state, left, type);
    right = fitcl_converted(state, right, type);
    instruction *same = fitcl_binary(code, OP_EQUAL, left.address, right.address);
    if (op == OP_LESS || op == OP_AT_MOST)
        return truth(fitcl_select(code, same, fitcl_binary(code, op, left.value, right.value),
                                  fitcl_binary(code, OP_LESS, left.address, right.address)));
    if (!fitcl_equals(left.address, 0) && !fitcl_equals(right.address, 0))
        same =
            fitcl_binary(code, OP_AND, same, fitcl_binary(code, OP_EQUAL, left.value, right.value));
    return truth(op == OP_EQUAL ? same : fitcl_unary(code, OP_NOT, same));
}

/* Objects lie further apart than any of them is long, in the order of their addresses. */
static operand subtract_pointers(parser *state, operand left, operand right)
{
    program *code = state->code;
    const int64_t far = (int64_t)1 << 40;
    instruction *steps = fitcl_with(code, OP_DIVIDE, fitcl_bytes_of(state, left.type->base),
                                    (int64_t)fitcl_alignment_of(left.type->base));
    instruction *apart =
        fitcl_binary(code, OP_SUBTRACT, left.value, fitcl_converted(state, right, left.type).value);
    instruction *within = fitcl_convert(
        code, fitcl_binary(code, OP_DIVIDE, apart, fitcl_convert(code, steps, FITCL_I32)),
        FITCL_I64);
    instruction *beyond =
        fitcl_select(code, fitcl_binary(code, OP_LESS, left.address, right.address),
                     fitcl_integer(code, FITCL_I64, -far - INT32_MAX / 2),
                     fitcl_integer(code, FITCL_I64, far + INT32_MAX / 2));
    return fitcl_number_operand(fitcl_select(
        code, fitcl_binary(code, OP_EQUAL, left.address, right.address), within, beyond));
}

static operand apply_to_pointers(parser *state, operation op, operand left, operand right)
{
    program *code = state->code;
    if (op >= OP_EQUAL)
        return compare_pointers(state, op, left, right);
    if (op == OP_ADD && right.type->kind == KIND_POINTER && left.type->kind != KIND_POINTER)
        return apply_to_pointers(state, op, right, left);
    if (op == OP_SUBTRACT && left.type->kind == KIND_POINTER && right.type->kind == KIND_POINTER)
        return subtract_pointers(state, left, right);
    if ((op != OP_ADD && op != OP_SUBTRACT) || !fitcl_is_integer_type(right.type))
        fitcl_reject_operand(state,
                             left.type->kind == KIND_POINTER && op > OP_SUBTRACT ? left : right,
                             "this operand");
    fitcl_type type = promoted(state, right.type->number);
    instruction *elements = fitcl_convert(code, right.value, type);
    if (op == OP_SUBTRACT && type == FITCL_U32)
        elements = fitcl_as_index(state, elements, 1);
    return fitcl_moved_pointer(state, left,
                               op == OP_ADD ? elements : fitcl_unary(code, OP_NEGATE, elements));
}

/* Neither zero nor the quotient that overflows may reach the machine, which would trap. */
static instruction *safe_divisor(parser *state, instruction *dividend, instruction *divisor)
{
    program *code = state->code;
    fitcl_guard(code, (fault_site){.kind = FAULT_DIVISION}, fitcl_with(code, OP_EQUAL, divisor, 0),
                NULL);
    instruction *traps = fitcl_integer(code, TYPE_TRUTH, 0);
    instruction *negates = fitcl_with(code, OP_EQUAL, divisor, -1);
    if (fitcl_is_signed(divisor->type) && !fitcl_equals(negates, 0)) {
        instruction *is_least = fitcl_with(code, OP_EQUAL, dividend,
                                           dividend->type == FITCL_I32 ? INT32_MIN : INT64_MIN);
        traps = fitcl_binary(code, OP_AND, negates, is_least);
    }
    return fitcl_select(code, traps, fitcl_integer(code, divisor->type, 1), divisor);
}

/* A product fuses with the sum that it is an operand of, the left one first. */
static instruction *fused(parser *state, operation op, const operand *left, instruction *first,
                          instruction *second)
{
    program *code = state->code;
    bool on_left = left->is_product && left->value == first;
    instruction *product = on_left ? first : second, *addend = on_left ? second : first;
    instruction *factor = product->operands[0];
    if (op == OP_SUBTRACT && on_left)
        addend = fitcl_unary(code, OP_NEGATE, addend);
    else if (op == OP_SUBTRACT)
        factor = fitcl_unary(code, OP_NEGATE, factor);
    return fitcl_compute(code, OP_FUSED, product->type, factor, product->operands[1], addend);
}

static operand apply_to_numbers(parser *state, const token *at, operation op, operand left,
                                operand right)
{
    program *code = state->code;
    bool shifts = op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT;
    fitcl_type type = promoted(
        state, fitcl_common_type(left.type->number, shifts ? FITCL_I32 : right.type->number));
    const operand *widest = shifts || precision_of(&left) > precision_of(&right) ? &left : &right;
    const unsigned bits = widest->bits;
    if (!shifts && precision_of(&left) != precision_of(&right) && (left.bits || right.bits) &&
        fitcl_is_whole(type))
        type = widest->type->number;
    /* The low bits of a sum or a product come out right whatever has wrapped round. */
    bool carries = op <= OP_MULTIPLY && fitcl_is_whole(type) && !fitcl_is_signed(type);
    const token *wraps = left.wraps ? left.wraps : right.wraps;
    if (carries)
        left.wraps = right.wraps = NULL;
    instruction *first = cut_to(state, fitcl_as_number(state, left, type), bits),
                *second = cut_to(state, fitcl_as_number(state, right, type), shifts ? 0 : bits);
    if (shifts)
        second = fitcl_with(code, OP_AND, second, (int64_t)(CHAR_BIT * fitcl_width(type) - 1));
    if ((op == OP_DIVIDE || op == OP_REMAINDER) && fitcl_is_whole(type))
        second = safe_divisor(state, first, second);
    bool fuses =
        op <= OP_SUBTRACT && !at->unfused &&
        ((left.is_product && left.value == first) || (right.is_product && right.value == second));
    instruction *value =
        fuses ? fused(state, op, &left, first, second) : fitcl_binary(code, op, first, second);
    operand result =
        op >= OP_EQUAL ? truth(value) : fitcl_number_operand(cut_to(state, value, bits));
    result.bits = op >= OP_EQUAL ? 0 : bits;
    result.is_product = op == OP_MULTIPLY && fitcl_type_is_real(type) && value->op == OP_MULTIPLY;
    result.is_from_abs = carries && (left.is_from_abs || right.is_from_abs);
    result.wraps = !carries ? NULL : !wraps && op == OP_SUBTRACT && result.is_from_abs ? at : wraps;
    return result;
}

operand fitcl_apply_binary(parser *state, const token *at, const char *sign, operand left,
                           operand right)
{
    const binary_operator *found = operators;
    while (found + 1 < operators + FITCL_COUNT_OF(operators) && strcmp(found->sign, sign) != 0)
        found++;
    left = fitcl_value_of(state, left);
    right = fitcl_value_of(state, right);
    fitcl_locate(state, at);
    const operand *first = found->swaps ? &right : &left, *second = found->swaps ? &left : &right;
    if (left.type->kind == KIND_POINTER || right.type->kind == KIND_POINTER)
        return apply_to_pointers(state, found->op, *first, *second);
    bool needs_integers = found->op >= OP_REMAINDER && found->op <= OP_SHIFT_RIGHT;
    for (const operand *each = &left; each; each = each == &left ? &right : NULL)
        if (needs_integers ? !fitcl_is_integer_type(each->type) : each->type->kind != KIND_NUMBER)
            fitcl_reject_operand(state, *each, fitcl_phrase(state, "an operand of `%s`", sign));
    return apply_to_numbers(state, at, found->op, *first, *second);
}
