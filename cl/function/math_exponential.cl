/* Part of math.cl: exponentials, logarithms and the functions made of them. */

/* clang-format off */
FITCL_SERIES(exp_series, FITCL_EXP_SERIES)
FITCL_SERIES(expm1_series, FITCL_EXPM1_SERIES)
FITCL_SERIES(erf_series, FITCL_ERF_SERIES)
FITCL_SERIES(log_series, FITCL_LOG_SERIES)
/* clang-format on */

FITCL_INLINE fitcl_real fitcl_reduced_exp(fitcl_real r)
{
    return FITCL_MAD(FITCL_MAD(fitcl_exp_series(r), r, 1), r, 1);
}

/*
 * power 2^k, where `rounded` is k + FITCL_EXP_ROUNDER and k has the sign of x. 2^k comes in two
 * factors, so that overflow and gradual underflow need no branch.
 */
#define FITCL_EXP_ROUNDER (FITCL_ROUNDER + 2 * FITCL_BIAS)
FITCL_INLINE fitcl_real fitcl_exp_scale(fitcl_real power, fitcl_real rounded, fitcl_real x)
{
    fitcl_real far = FITCL_BITS(x) >= FITCL_SIGN ? FITCL_SPLAT(1 / FITCL_HALF_RANGE)
                                                 : FITCL_SPLAT(FITCL_HALF_RANGE);
    fitcl_real near = FITCL_REAL((FITCL_BITS(rounded) << FITCL_FRACTION_BITS) - FITCL_BITS(far));
    return power * near * far;
}

/* Whether e^x is a normal number in every lane. */
FITCL_INLINE bool fitcl_all_moderate(fitcl_real x)
{
    return !FITCL_RARELY(fitcl_any_exceeds(x, FITCL_EXP_MODERATE));
}

/* The same bits as fitcl_exp_scale for such an x, where `rounded` is k + FITCL_ROUNDER. */
FITCL_INLINE fitcl_real fitcl_exp_shift(fitcl_real power, fitcl_real rounded)
{
    return FITCL_REAL(FITCL_BITS(power) + (FITCL_BITS(rounded) << FITCL_FRACTION_BITS));
}

FITCL_INLINE fitcl_real fitcl_exp(fitcl_real x)
{
    if (fitcl_all_moderate(x)) {
        fitcl_real rounded = FITCL_MAD(x, FITCL_LOG2_E, FITCL_ROUNDER), k = rounded - FITCL_ROUNDER;
        fitcl_real r = FITCL_MAD(k, -FITCL_LN2_TAIL, FITCL_MAD(k, -FITCL_LN2, x));
        return fitcl_exp_shift(fitcl_reduced_exp(r), rounded);
    }
    x = fitcl_at_least(fitcl_at_most(x, FITCL_EXP_LIMIT), -FITCL_EXP_LIMIT);
    fitcl_real rounded = FITCL_MAD(x, FITCL_LOG2_E, FITCL_EXP_ROUNDER);
    fitcl_real k = rounded - FITCL_EXP_ROUNDER;
    fitcl_real r = FITCL_MAD(k, -FITCL_LN2_TAIL, FITCL_MAD(k, -FITCL_LN2, x));
    return fitcl_exp_scale(fitcl_reduced_exp(r), rounded, x);
}

/*
 * e^(head + tail - k ln 2). Before the last addition the error is below half a unit, so a power
 * that the type can hold, such as 3^10, comes out exactly.
 */
FITCL_INLINE fitcl_real fitcl_reduced_exp_of_sum(fitcl_real head, fitcl_real tail, fitcl_real k)
{
    fitcl_real high = FITCL_MAD(k, -FITCL_LN2, head), low = FITCL_MAD(k, -FITCL_LN2_TAIL, tail);
    fitcl_real r = high + low, linear = 1 + high;
    return linear + FITCL_MAD(r * r, fitcl_expm1_series(r), 1 - linear + high + low);
}

/* e^(head + tail), for a tail within the rounding error of the head. */
FITCL_INLINE fitcl_real fitcl_exp_of_sum(fitcl_real head, fitcl_real tail)
{
    if (fitcl_all_moderate(head)) {
        fitcl_real rounded = FITCL_MAD(head, FITCL_LOG2_E, FITCL_ROUNDER);
        fitcl_real k = rounded - FITCL_ROUNDER;
        return fitcl_exp_shift(fitcl_reduced_exp_of_sum(head, tail, k), rounded);
    }
    fitcl_real x = fitcl_at_least(fitcl_at_most(head, FITCL_EXP_LIMIT), -FITCL_EXP_LIMIT);
    fitcl_real rounded = FITCL_MAD(x, FITCL_LOG2_E, FITCL_EXP_ROUNDER);
    fitcl_real k = rounded - FITCL_EXP_ROUNDER;
    tail = x == head ? tail : FITCL_SPLAT(0);
    return fitcl_exp_scale(fitcl_reduced_exp_of_sum(x, tail, k), rounded, x);
}

FITCL_INLINE fitcl_real fitcl_exp2(fitcl_real x)
{
    x = fitcl_at_least(fitcl_at_most(x, FITCL_EXP2_LIMIT), -FITCL_EXP2_LIMIT);
    fitcl_real rounded = x + FITCL_EXP_ROUNDER;
    fitcl_real r = (x - (rounded - FITCL_EXP_ROUNDER)) * FITCL_LN2;
    return fitcl_exp_scale(fitcl_reduced_exp(r), rounded, x);
}

FITCL_INLINE fitcl_real fitcl_exp10(fitcl_real x)
{
    fitcl_real head = x * FITCL_LN10;
    return fitcl_exp_of_sum(head, FITCL_MAD(x, FITCL_LN10_TAIL, FITCL_MAD(x, FITCL_LN10, -head)));
}

/* (e^x - 1) / 2^shift, where that power of two keeps e^x / 2^shift a normal number. */
FITCL_INLINE fitcl_real fitcl_expm1_shifted(fitcl_real x, int shift)
{
    fitcl_scalar rounder = FITCL_ROUNDER + (FITCL_BIAS - shift);
    fitcl_real rounded = FITCL_MAD(x, FITCL_LOG2_E, rounder), k = rounded - rounder;
    fitcl_real r = FITCL_MAD(k, -FITCL_LN2_TAIL, FITCL_MAD(k, -FITCL_LN2, x));
    fitcl_real growth = FITCL_MAD(r * r, fitcl_expm1_series(r), r);
    fitcl_real scale = FITCL_REAL(FITCL_BITS(rounded) << FITCL_FRACTION_BITS);
    fitcl_scalar unit = as_float((127 - shift) << 23); /* 2^-shift */
    return FITCL_MAD(scale, growth, scale - unit);
}

/* From here on, e^-x is lost beside 1 in either precision. */
#define FITCL_SATURATION 40

FITCL_INLINE fitcl_real fitcl_expm1(fitcl_real x)
{
    fitcl_real held = fitcl_at_least(fitcl_at_most(x, FITCL_SINH_LIMIT), -FITCL_SATURATION);
    return fitcl_fabs(x) < FITCL_NEGLIGIBLE ? x : 4 * fitcl_expm1_shifted(held, 2);
}

FITCL_INLINE fitcl_real fitcl_tanh(fitcl_real x)
{
    fitcl_real growth = fitcl_expm1_shifted(fitcl_at_most(fitcl_fabs(x + x), FITCL_SATURATION), 0);
    return FITCL_REAL(FITCL_BITS(FITCL_DIVIDE(growth, growth + 2)) | (FITCL_BITS(x) & FITCL_SIGN));
}

FITCL_INLINE fitcl_real fitcl_sinh(fitcl_real x)
{
    fitcl_real quarter = fitcl_expm1_shifted(fitcl_at_most(fitcl_fabs(x), FITCL_SINH_LIMIT), 2);
    fitcl_real size = FITCL_MAD(quarter, 2, FITCL_DIVIDE(quarter, quarter + 0.25f) * 0.5f);
    return fitcl_fabs(x) < FITCL_NEGLIGIBLE ? x : fitcl_copysign(size, x);
}

FITCL_INLINE fitcl_real fitcl_cosh(fitcl_real x)
{
    fitcl_real quarter =
        fitcl_expm1_shifted(fitcl_at_most(fitcl_fabs(x), FITCL_SINH_LIMIT), 2) + 0.25f;
    return FITCL_MAD(quarter, 2, FITCL_DIVIDE(0.125f, quarter));
}

FITCL_INLINE fitcl_real fitcl_erf(fitcl_real x)
{
    fitcl_real size = fitcl_at_most(fitcl_fabs(x), FITCL_ERF_LIMIT);
    return fitcl_copysign(fitcl_expm1_shifted(size * fitcl_erf_series(size), 0), x);
}

/* Whether any lane is zero, subnormal, negative or not finite. */
FITCL_INLINE bool fitcl_any_irregular(fitcl_real x)
{
    return fitcl_any_reaches(FITCL_BITS(x) - FITCL_WORD(FITCL_SMALLEST_NORMAL),
                             FITCL_WORD(INFINITY) - FITCL_WORD(FITCL_SMALLEST_NORMAL));
}

/* Writes a positive normal x as (1 + f) 2^exponent, 1 + f within a factor sqrt 2 of 1. Returns f.
 */
FITCL_INLINE fitcl_real fitcl_split(fitcl_real x, fitcl_real *exponent)
{
    fitcl_bits moved = FITCL_BITS(x) + (FITCL_WORD(1) - FITCL_WORD(FITCL_SQRT1_2));
    fitcl_bits biased = moved >> FITCL_FRACTION_BITS | FITCL_WORD(FITCL_ROUNDER);
    *exponent = FITCL_REAL(biased) - (FITCL_ROUNDER + FITCL_BIAS);
    return FITCL_REAL((moved & (FITCL_WORD(FITCL_SMALLEST_NORMAL) - 1)) +
                      FITCL_WORD(FITCL_SQRT1_2)) -
           1;
}

/* The same for any positive finite x. */
FITCL_INLINE fitcl_real fitcl_split_subnormal(fitcl_real x, fitcl_real *exponent)
{
    fitcl_real f = fitcl_split(x < FITCL_SMALLEST_NORMAL ? x * 0x1p60f : x, exponent);
    *exponent -= x < FITCL_SMALLEST_NORMAL ? FITCL_SPLAT(60) : FITCL_SPLAT(0);
    return f;
}

/* The same for any x. Where the logarithm is not finite, `exponent` is that logarithm. */
FITCL_INLINE fitcl_real fitcl_split_any(fitcl_real x, fitcl_real *exponent)
{
    fitcl_real f = fitcl_split_subnormal(x, exponent);
    fitcl_real limit = x == 0 ? FITCL_SPLAT(-INFINITY) : x > 0 ? x : FITCL_SPLAT(NAN);
    *exponent = x > 0 && x < INFINITY ? *exponent : limit;
    return f;
}

/* f - ln(1 + f), from ln(1 + f) = 2 atanh s and 2 s = f - s f. */
FITCL_INLINE fitcl_real fitcl_log_deficit(fitcl_real f)
{
    fitcl_real s = FITCL_DIVIDE(f, 2 + f), square = s * s;
    return s * FITCL_MAD(-square, fitcl_log_series(square), f);
}

FITCL_INLINE fitcl_real fitcl_split_log(fitcl_real x, fitcl_real f, fitcl_real exponent)
{
    return FITCL_MAD(exponent, FITCL_LN2, f - fitcl_log_deficit(f));
}

FITCL_INLINE fitcl_real fitcl_split_log2(fitcl_real x, fitcl_real f, fitcl_real exponent)
{
    return FITCL_MAD(f - fitcl_log_deficit(f), FITCL_LOG2_E, exponent);
}

FITCL_INLINE fitcl_real fitcl_split_log10(fitcl_real x, fitcl_real f, fitcl_real exponent)
{
    fitcl_real tail =
        fitcl_fabs(exponent) < INFINITY ? exponent * FITCL_LOG10_2_TAIL : FITCL_SPLAT(0);
    return FITCL_MAD(exponent, FITCL_LOG10_2,
                     FITCL_MAD(f - fitcl_log_deficit(f), FITCL_LOG10_E, tail));
}

FITCL_INLINE fitcl_real fitcl_split_log1p(fitcl_real x, fitcl_real f, fitcl_real exponent)
{
    fitcl_real sum = 1 + x,
               tail = FITCL_MAD(exponent, FITCL_LN2_TAIL, FITCL_DIVIDE(x - (sum - 1), sum));
    tail = fitcl_fabs(exponent) < INFINITY ? tail : FITCL_SPLAT(0);
    return x == 0 ? x : FITCL_MAD(exponent, FITCL_LN2, f - (fitcl_log_deficit(f) - tail));
}

/* The rare case is a call of its own, so that the compiler can lift the usual one out of a loop. */
#define FITCL_LOGARITHM(name, operand)                                                             \
    FITCL_OUT_OF_LINE fitcl_real FITCL_TYPED(irregular_##name)(fitcl_real x)                       \
    {                                                                                              \
        fitcl_real exponent, f = fitcl_split_any(operand, &exponent);                              \
        return fitcl_split_##name(x, f, exponent);                                                 \
    }                                                                                              \
    FITCL_INLINE fitcl_real fitcl_##name(fitcl_real x)                                             \
    {                                                                                              \
        if (FITCL_RARELY(fitcl_any_irregular(operand)))                                            \
            return FITCL_TYPED(irregular_##name)(x);                                               \
        fitcl_real exponent, f = fitcl_split(operand, &exponent);                                  \
        return fitcl_split_##name(x, f, exponent);                                                 \
    }

/* clang-format off */
FITCL_LOGARITHM(log, x)
FITCL_LOGARITHM(log2, x)
FITCL_LOGARITHM(log10, x)
FITCL_LOGARITHM(log1p, 1 + x)

/* ln(1 + growth), but ln(2 size) where the size is so large that its square may have overflowed. */
FITCL_INLINE fitcl_real fitcl_area(fitcl_real size, fitcl_real growth)
/* clang-format on */
{
    return fitcl_log1p(size > 1 / FITCL_NEGLIGIBLE ? size : growth) +
           (size > 1 / FITCL_NEGLIGIBLE ? FITCL_SPLAT(FITCL_LN2) : FITCL_SPLAT(0));
}

FITCL_INLINE fitcl_real fitcl_asinh(fitcl_real x)
{
    fitcl_real size = fitcl_fabs(x), share = FITCL_DIVIDE(size, 1 + fitcl_sqrt(FITCL_MAD(x, x, 1)));
    return fitcl_copysign(fitcl_area(size, FITCL_MAD(size, share, size)), x);
}

FITCL_INLINE fitcl_real fitcl_acosh(fitcl_real x)
{
    fitcl_real t = x < 1 ? FITCL_SPLAT(NAN) : x - 1;
    return fitcl_area(x, t + fitcl_sqrt(FITCL_MAD(t, t, t + t)));
}

FITCL_INLINE fitcl_real fitcl_atanh(fitcl_real x)
{
    fitcl_real size = fitcl_fabs(x);
    return fitcl_copysign(0.5f * fitcl_log1p(FITCL_DIVIDE(size + size, 1 - size)), x);
}
