/* Arithmetic on evenly spaced integers, which tells the members of structs and arrays apart. */
#include "compiler/memory/trace.h"

#include <stdlib.h>

/* Nothing beyond an int is an index, and so no product of two overflows. */
static progression checked(progression found)
{
    return found.base < -INT32_MAX || found.base > INT32_MAX || found.step > INT32_MAX ? ANY_NUMBER
                                                                                       : found;
}

progression fitcl_progression_of(int64_t number)
{
    return checked((progression){.base = number, .has_floor = true});
}

progression fitcl_joined_progressions(progression a, progression b)
{
    return checked(
        (progression){a.base < b.base ? a.base : b.base,
                      fitcl_common_divisor(fitcl_common_divisor(a.step, b.step), a.base - b.base),
                      a.has_floor && b.has_floor});
}

static int64_t modulo(int64_t number, int64_t divisor)
{
    return (number % divisor + divisor) % divisor;
}

progression fitcl_progression_from(progression all, int64_t least)
{
    if (!all.step || least <= -INT32_MAX || least >= INT32_MAX - all.step ||
        (all.has_floor && all.base >= least))
        return all;
    return (progression){least + modulo(all.base - least, all.step), all.step, true};
}

static progression sum_of(progression a, progression b)
{
    return (progression){a.base + b.base, fitcl_common_divisor(a.step, b.step),
                         a.has_floor && b.has_floor};
}

static progression product_of(progression a, progression b)
{
    int64_t step = fitcl_common_divisor(fitcl_common_divisor(a.base * b.step, b.base * a.step),
                                        a.step * b.step);
    bool rises = a.has_floor && b.has_floor && (!a.step || b.base >= 0) && (!b.step || a.base >= 0);
    return (progression){a.base * b.base, step, rises || !step};
}

/* An unsigned number that has wrapped round counts as negative here. */
static progression shifted_down(progression a, int64_t bits, bool is_signed)
{
    if (!is_signed && (!a.has_floor || a.base < 0))
        return ANY_NUMBER;
    return (progression){a.base >> bits, a.step % ((int64_t)1 << bits) ? 1 : a.step >> bits,
                         a.has_floor};
}

/* Wide integers are taken not to wrap round on their way to an index, as an unsigned int may. */
static bool counts(fitcl_type type)
{
    return type == FITCL_I32 || type == FITCL_I64 || type == FITCL_U64;
}

progression fitcl_progression_after(const instruction *at, progression a, progression b)
{
    if (!counts(at->type) || !counts(at->operands[0]->type))
        return ANY_NUMBER;
    const progression minus_one = fitcl_progression_of(-1);
    bool shifts = !b.step && b.base >= 0 && b.base < 31;
    switch (at->op) {
    case OP_COPY:
    case OP_CONVERT:
        return a;
    case OP_NEGATE:
        return product_of(a, minus_one);
    case OP_ADD:
        return checked(sum_of(a, b));
    case OP_SUBTRACT:
        return checked(sum_of(a, product_of(b, minus_one)));
    case OP_MULTIPLY:
        return checked(product_of(a, b));
    case OP_SHIFT_LEFT:
        return shifts ? checked(product_of(a, fitcl_progression_of((int64_t)1 << b.base)))
                      : ANY_NUMBER;
    case OP_SHIFT_RIGHT:
        return shifts ? shifted_down(a, b.base, fitcl_is_signed(at->type)) : ANY_NUMBER;
    default:
        return ANY_NUMBER;
    }
}

bool fitcl_footprints_meet(footprint a, footprint b)
{
    if (a.first >= b.last + b.width || b.first >= a.last + a.width)
        return false;
    int64_t step = fitcl_common_divisor(a.step, b.step),
            ahead = step ? modulo(b.first - a.first, step) : 0;
    return !step || ahead < a.width || step - ahead < b.width;
}
