/* Arithmetic on sizes that come from outside. */
#ifndef FITCL_BASE_CHECKED_H
#define FITCL_BASE_CHECKED_H

#include <fitcl/base.h>

#define FITCL_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* These stop at SIZE_MAX, which fails any later comparison with a limit, and any allocation. */
static inline size_t fitcl_saturating_add(size_t a, size_t b)
{
    size_t sum;
    return __builtin_add_overflow(a, b, &sum) ? SIZE_MAX : sum;
}

static inline size_t fitcl_saturating_multiply(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static inline size_t fitcl_divide_up(size_t value, size_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static inline size_t fitcl_round_up(size_t value, size_t multiple)
{
    return fitcl_saturating_multiply(fitcl_divide_up(value, multiple), multiple);
}

static inline size_t fitcl_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t fitcl_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

#endif
