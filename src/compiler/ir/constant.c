/* Constants, and arithmetic on them that gives what a device would. */
#include "base/checked.h"
#include "compiler/ir/build.h"
#include "compiler/ir/builtins.h"

#include <math.h>
#include <string.h>

static instruction *new_constant(program *code, fitcl_type type)
{
    instruction *made = NEW(code->space, instruction);
    made->type = type;
    return made;
}

instruction *fitcl_integer(program *code, fitcl_type type, int64_t value)
{
    if (fitcl_type_is_real(type))
        return fitcl_real(code, type, (double)value);
    instruction *made = new_constant(code, type);
    size_t spare = 64 - 8 * fitcl_width(type);
    uint64_t high = (uint64_t)value << spare;
    made->integer = type == TYPE_TRUTH      ? value != 0
                    : fitcl_is_signed(type) ? (int64_t)high >> spare
                                            : (int64_t)(high >> spare);
    return made;
}

instruction *fitcl_real(program *code, fitcl_type type, double value)
{
    instruction *made = new_constant(code, type);
    made->real = type == FITCL_F32 ? (float)value : value;
    return made;
}

instruction *fitcl_address(program *code, object *of)
{
    instruction *made = fitcl_int(code, of->address);
    made->object = of;
    return made;
}

instruction *fitcl_from_bytes(program *code, fitcl_type type, const unsigned char *bytes)
{
    union {
        int64_t integer;
        float narrow;
        double wide;
    } value = {0};
    memcpy(&value, bytes, fitcl_width(type));
    return fitcl_type_is_real(type)
               ? fitcl_real(code, type, type == FITCL_F32 ? value.narrow : value.wide)
               : fitcl_integer(code, type, value.integer);
}

void fitcl_to_bytes(const instruction *constant, unsigned char *bytes)
{
    if (constant->type == FITCL_F32)
        memcpy(bytes, &(float){(float)constant->real}, sizeof(float));
    else
        memcpy(bytes, &constant->integer, fitcl_width(constant->type));
}

instruction *fitcl_image_element(program *code, const object *of, fitcl_type type, size_t index)
{
    unsigned char bytes[sizeof(int64_t)] = {0};
    size_t start = index * fitcl_width(type);
    if (start < of->image_bytes)
        memcpy(bytes, of->image + start, fitcl_min(fitcl_width(type), of->image_bytes - start));
    instruction *element = fitcl_from_bytes(code, type, bytes);
    object *named = of->holds_addresses && type == FITCL_I32
                        ? fitcl_state_object(code, element->integer)
                        : NULL;
    element->object = named && named->is_linked ? named : NULL;
    return element;
}

static instruction *converted(program *code, const instruction *value, fitcl_type type)
{
    uint64_t bits = (uint64_t)value->integer;
    bool is_unsigned = value->type == FITCL_U64;
    if (!fitcl_type_is_real(value->type)) {
        /* Straight to float, since a way through double would round twice. */
        if (type == FITCL_F32)
            return fitcl_real(code, type, is_unsigned ? (float)bits : (float)value->integer);
        return type == FITCL_F64 && is_unsigned ? fitcl_real(code, type, (double)bits)
                                                : fitcl_integer(code, type, value->integer);
    }
    double real = value->real, limit = type == FITCL_I32 ? 0x1p31 : 0x1p63;
    if (fitcl_type_is_real(type))
        return fitcl_real(code, type, real);
    if (type == FITCL_U64 && real >= limit && real < 2 * limit)
        return fitcl_integer(code, type, (int64_t)(uint64_t)real);
    /* C leaves the rest undefined. The least integer is what x86 gives, and fails any guard. */
    return fitcl_integer(code, type, (int64_t)(real >= -limit && real < limit ? real : -limit));
}

static instruction *of_reals(program *code, const instruction *at)
{
    instruction *const *operands = at->operands;
    double a = operands[0]->real, b = operands[1] ? operands[1]->real : 0;
    switch (at->op) {
    case OP_NEGATE:
        return fitcl_real(code, at->type, -a);
    case OP_ADD:
        return fitcl_real(code, at->type, a + b);
    case OP_SUBTRACT:
        return fitcl_real(code, at->type, a - b);
    case OP_MULTIPLY:
        return fitcl_real(code, at->type, a * b);
    case OP_DIVIDE:
        return fitcl_real(code, at->type, a / b);
    case OP_FUSED:
        return fitcl_real(code, at->type,
                          at->type == FITCL_F32 ? fmaf((float)a, (float)b, (float)operands[2]->real)
                                                : fma(a, b, operands[2]->real));
    default:
        return fitcl_integer(code, TYPE_TRUTH,
                             at->op == OP_EQUAL     ? a == b
                             : at->op == OP_UNEQUAL ? a != b
                             : at->op == OP_LESS    ? a < b
                                                    : a <= b);
    }
}

/* The divisor is not zero. */
static uint64_t of_integers(operation op, bool is_signed, uint64_t a, uint64_t b)
{
    int64_t left = (int64_t)a, right = (int64_t)b;
    switch (op) {
    case OP_NEGATE:
        return -a;
    case OP_NOT:
        return ~a;
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return !is_signed ? a / b : right == -1 ? -a : (uint64_t)(left / right);
    case OP_REMAINDER:
        return !is_signed ? a % b : right == -1 ? 0 : (uint64_t)(left % right);
    case OP_AND:
        return a & b;
    case OP_OR:
        return a | b;
    case OP_XOR:
        return a ^ b;
    case OP_SHIFT_LEFT:
        return a << (b & 63);
    case OP_SHIFT_RIGHT:
        return is_signed ? (uint64_t)(left >> (b & 63)) : a >> (b & 63);
    case OP_EQUAL:
        return a == b;
    case OP_UNEQUAL:
        return a != b;
    case OP_LESS:
        return is_signed ? left < right : a < b;
    default:
        return is_signed ? left <= right : a <= b;
    }
}

static instruction *of_builtin(program *code, const instruction *at)
{
    const builtin *called = at->builtin;
    instruction *const *operands = at->operands;
    if (!fitcl_type_is_real(at->type) || (!called->of_one && !called->of_two))
        return NULL;
    return fitcl_real(code, at->type,
                      called->of_one ? called->of_one(operands[0]->real)
                                     : called->of_two(operands[0]->real, operands[1]->real));
}

instruction *fitcl_evaluate_constant(program *code, const instruction *at)
{
    const instruction *first = at->operands[0], *second = at->operands[1];
    /* An address has to keep its object, also while a union holds it as another number. */
    if (first->object && (at->op == OP_CONVERT || at->op == OP_REINTERPRET))
        return NULL;
    if (at->op == OP_CONVERT)
        return converted(code, first, at->type);
    if (at->op == OP_BUILTIN)
        return of_builtin(code, at);
    if (at->op == OP_REINTERPRET) {
        unsigned char bytes[sizeof(int64_t)];
        fitcl_to_bytes(first, bytes);
        instruction *result = fitcl_from_bytes(code, at->type, bytes);
        /* A constant NaN does not keep its bits. */
        return fitcl_type_is_real(at->type) && isnan(result->real) ? NULL : result;
    }
    if (at->op > OP_FUSED)
        return NULL;
    if (fitcl_type_is_real(first->type))
        return of_reals(code, at);
    if (at->op == OP_NOT && at->type == TYPE_TRUTH)
        return fitcl_integer(code, TYPE_TRUTH, !first->integer);
    uint64_t right = second ? (uint64_t)second->integer : 1;
    if (!right && (at->op == OP_DIVIDE || at->op == OP_REMAINDER))
        return fitcl_integer(code, at->type, 0);
    return fitcl_integer(code, at->type,
                         (int64_t)of_integers(at->op, fitcl_is_signed(first->type),
                                              (uint64_t)first->integer, right));
}
