/* Identities that hold for every value, NaN and -0 included. */
#include "compiler/ir/build.h"
#include "compiler/ir/builtins.h"

#include <string.h>

static bool holds_all_of(fitcl_type wide, fitcl_type narrow)
{
    if (fitcl_type_is_real(wide) || fitcl_type_is_real(narrow))
        return wide == FITCL_F64 && fitcl_width(narrow) <= sizeof(float);
    return narrow == TYPE_TRUTH || (fitcl_width(wide) > fitcl_width(narrow) &&
                                    (fitcl_is_signed(wide) || !fitcl_is_signed(narrow)));
}

static instruction *simpler_conversion(program *code, instruction *value, fitcl_type type)
{
    if (value->type == type)
        return value;
    if (value->op != OP_CONVERT)
        return NULL;
    instruction *origin = value->operands[0];
    bool keeps_low_bits = fitcl_is_whole(origin->type) && fitcl_is_whole(value->type) &&
                          fitcl_is_whole(type) && fitcl_width(type) <= fitcl_width(value->type);
    bool stays_in_kind = fitcl_type_is_real(origin->type) == fitcl_type_is_real(value->type);
    return keeps_low_bits || (stays_in_kind && holds_all_of(value->type, origin->type))
               ? fitcl_convert(code, origin, type)
               : NULL;
}

static instruction *simpler_choice(program *code, instruction *condition, instruction *yes,
                                   instruction *no)
{
    if (fitcl_is_constant(condition))
        return condition->integer ? yes : no;
    if (fitcl_same(yes, no))
        return yes;
    if (condition->op == OP_NOT)
        return fitcl_select(code, condition->operands[0], no, yes);
    if (yes->op == OP_SELECT && yes->operands[0] == condition)
        return fitcl_select(code, condition, yes->operands[1], no);
    if (no->op == OP_SELECT && no->operands[0] == condition)
        return fitcl_select(code, condition, yes, no->operands[2]);
    if (yes == condition || no == condition)
        return yes == condition ? fitcl_binary(code, OP_OR, condition, no)
                                : fitcl_binary(code, OP_AND, condition, yes);
    if (yes->op == OP_SELECT && fitcl_same(yes->operands[2], no))
        return fitcl_select(code, fitcl_binary(code, OP_AND, condition, yes->operands[0]),
                            yes->operands[1], no);
    if (yes->type != TYPE_TRUTH || (!fitcl_is_constant(yes) && !fitcl_is_constant(no)))
        return NULL;
    if (fitcl_is_constant(no))
        return no->integer ? fitcl_binary(code, OP_OR, fitcl_unary(code, OP_NOT, condition), yes)
                           : fitcl_binary(code, OP_AND, condition, yes);
    return yes->integer ? fitcl_binary(code, OP_OR, condition, no)
                        : fitcl_binary(code, OP_AND, fitcl_unary(code, OP_NOT, condition), no);
}

static instruction *simpler_test_for_zero(program *code, operation op, instruction *value)
{
    instruction *truth = value->op == OP_DECLARE ? fitcl_integer(code, TYPE_TRUTH, 1)
                         : value->op == OP_CONVERT && value->operands[0]->type == TYPE_TRUTH
                             ? value->operands[0]
                             : NULL;
    return truth && op == OP_EQUAL ? fitcl_unary(code, OP_NOT, truth) : truth;
}

/* (k * step) / divisor and its remainder, as in a count of bytes over the size of an element. */
static bool is_multiple(const instruction *value, int64_t divisor, unsigned depth)
{
    const instruction *first = value->operands[0], *second = value->operands[1];
    if (divisor <= 0 || divisor & (divisor - 1) || !fitcl_is_whole(value->type))
        return false;
    if (fitcl_is_constant(value))
        return value->integer % divisor == 0;
    if (value->op == OP_CONVERT)
        return is_multiple(first, divisor, depth);
    if (value->op == OP_SHIFT_LEFT)
        return fitcl_is_constant(second) && second->integer >= __builtin_ctzll((uint64_t)divisor);
    if (!depth || (value->op != OP_MULTIPLY && value->op != OP_ADD))
        return false;
    bool is_first = is_multiple(first, divisor, depth - 1);
    return is_first == (value->op == OP_ADD) ? is_multiple(second, divisor, depth - 1) : is_first;
}

static instruction *with_constant(program *code, operation op, instruction *left,
                                  instruction *right)
{
    int64_t value = right->integer;
    bool is_full = left->type == TYPE_TRUTH ? value != 0 : value == -1;
    switch (op) {
    case OP_ADD:
        if (value && left->op == OP_ADD && fitcl_is_constant(left->operands[1]))
            return fitcl_binary(code, op, left->operands[0],
                                fitcl_binary(code, op, left->operands[1], right));
        return value ? NULL : left;
    case OP_SUBTRACT:
        return fitcl_binary(code, OP_ADD, left, fitcl_unary(code, OP_NEGATE, right));
    case OP_XOR:
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        return value ? NULL : left;
    case OP_MULTIPLY:
        return value == 1 ? left : value ? NULL : right;
    case OP_DIVIDE:
        return value == 1 ? left : NULL;
    case OP_REMAINDER:
        return value == 1 || is_multiple(left, value, 4) ? fitcl_integer(code, left->type, 0)
                                                         : NULL;
    case OP_AND:
        return is_full ? left : value ? NULL : right;
    case OP_OR:
        return is_full ? right : value ? NULL : left;
    case OP_EQUAL:
    case OP_UNEQUAL:
        return value ? NULL : simpler_test_for_zero(code, op, left);
    default:
        return NULL;
    }
}

static instruction *simpler_integers(program *code, operation op, instruction *left,
                                     instruction *right)
{
    bool commutes = op == OP_ADD || op == OP_MULTIPLY || op == OP_AND || op == OP_OR ||
                    op == OP_XOR || op == OP_EQUAL || op == OP_UNEQUAL;
    if (fitcl_is_constant(right))
        return with_constant(code, op, left, right);
    if (fitcl_is_constant(left) && commutes)
        return fitcl_binary(code, op, right, left);
    if (left != right)
        return NULL;
    if (op >= OP_EQUAL)
        return fitcl_integer(code, TYPE_TRUTH, op == OP_EQUAL || op == OP_AT_MOST);
    return op == OP_AND || op == OP_OR ? left : NULL;
}

static instruction *simpler_call(program *code, const instruction *at)
{
    instruction *base = at->operands[0], *exponent = at->operands[1];
    if (strcmp(at->builtin->name, "pow") != 0 || !exponent || !fitcl_is_constant(exponent))
        return NULL;
    return exponent->real == 2   ? fitcl_binary(code, OP_MULTIPLY, base, base)
           : exponent->real == 1 ? base
           : exponent->real == 0 ? fitcl_real(code, at->type, 1)
                                 : NULL;
}

instruction *fitcl_simpler(program *code, const instruction *at)
{
    instruction *first = at->operands[0], *second = at->operands[1], *third = at->operands[2];
    if (at->op == OP_COPY || (at->op == OP_ANY && !first->varies) ||
        ((at->op == OP_CONVERT || at->op == OP_REINTERPRET) && first->type == at->type))
        return first;
    if (at->op == OP_SELECT)
        return simpler_choice(code, first, second, third);
    if (at->op == OP_CONSTANT || at->op > OP_BUILTIN)
        return NULL;
    if (fitcl_is_constant(first) && (!second || fitcl_is_constant(second)) &&
        (!third || fitcl_is_constant(third)))
        return fitcl_evaluate_constant(code, at);
    if (at->op == OP_CONVERT)
        return simpler_conversion(code, first, at->type);
    if (at->op == OP_REINTERPRET)
        return first->op == at->op && first->operands[0]->type == at->type ? first->operands[0]
                                                                           : NULL;
    if (at->op == OP_NOT || at->op == OP_NEGATE)
        return first->op == at->op ? first->operands[0] : NULL;
    if (at->op == OP_BUILTIN)
        return simpler_call(code, at);
    return second && !fitcl_type_is_real(first->type)
               ? simpler_integers(code, at->op, first, second)
               : NULL;
}
