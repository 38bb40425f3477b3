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

static unsigned scalings_of(progression a, progression b)
{
    return a.scalings > b.scalings ? a.scalings : b.scalings;
}

progression fitcl_joined_progressions(progression a, progression b)
{
    return checked(
        (progression){a.base < b.base ? a.base : b.base,
                      fitcl_common_divisor(fitcl_common_divisor(a.step, b.step), a.base - b.base),
                      a.has_floor && b.has_floor, scalings_of(a, b)});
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
    return (progression){least + modulo(all.base - least, all.step), all.step, true, all.scalings};
}

static progression sum_of(progression a, progression b)
{
    return (progression){a.base + b.base, fitcl_common_divisor(a.step, b.step),
                         .has_floor = a.has_floor && b.has_floor};
}

static progression product_of(progression a, progression b)
{
    int64_t step = fitcl_common_divisor(fitcl_common_divisor(a.base * b.step, b.base * a.step),
                                        a.step * b.step);
    bool rises = a.has_floor && b.has_floor && (!a.step || b.base >= 0) && (!b.step || a.base >= 0);
    return (progression){a.base * b.base, step, .has_floor = rises || !step};
}

/* Only from bytes to the numbers that they hold: see fitcl_progression_after. */
static progression shifted_down(progression a, int64_t bits, bool is_signed)
{
    /* An unsigned number that has wrapped round counts as negative here. */
    if (bits > 3 || a.step % (1 << bits) || (!is_signed && (!a.has_floor || a.base < 0)))
        return ANY_NUMBER;
    return (progression){a.base >> bits, a.step >> bits, .has_floor = a.has_floor};
}

static bool counts(fitcl_type type)
{
    return type == FITCL_I32 || type == FITCL_I64 || type == FITCL_U64;
}

static progression without_wrapping(const instruction *at, progression a, progression b)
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

/*
 * Little is proved of an index before pointers are resolved, so a counter times the length of a row
 * is taken not to wrap round. What is meant to wrap shows by its long steps, by a product that
 * feeds itself, or by the shift that brings its upper bits down.
 */
progression fitcl_progression_after(const instruction *at, progression a, progression b)
{
    enum { LONGEST_STEP = 1 << 24, MOST_SCALINGS = 6 };
    progression found = without_wrapping(at, a, b);
    if (found.step == 1 && !found.has_floor)
        return ANY_NUMBER;
    found.scalings = scalings_of(a, b);
    if (at->arithmetic.is_bounded || !found.step)
        return found;
    found.scalings += at->op == OP_MULTIPLY || at->op == OP_SHIFT_LEFT;
    return found.step > LONGEST_STEP || found.scalings > MOST_SCALINGS ? ANY_NUMBER : found;
}

bool fitcl_footprints_meet(footprint a, footprint b)
{
    if (a.first >= b.last + b.width || b.first >= a.last + a.width)
        return false;
    int64_t step = fitcl_common_divisor(a.step, b.step),
            ahead = step ? modulo(b.first - a.first, step) : 0;
    return !step || ahead < a.width || step - ahead < b.width;
}
