/*
 * Correctly rounded quotients and roots of floats, for GPUs. A device that offers them gets a build
 * option. For the others the host defines FITCL_ROUGH_DIVISION, and the device's own result is only
 * an estimate. That may be off by many times the 2.5 or 3 last places which OpenCL allows.
 */
#ifndef FITCL_MATH_DIVISION_CL
#define FITCL_MATH_DIVISION_CL

#if !defined(FITCL_ROUGH_DIVISION) || defined(__FAST_RELAXED_MATH__) || defined(FITCL_MATH_BUILT_IN)
#define fitcl_float_quotient(x, y) ((x) / (y))
#define fitcl_float_root(x) sqrt(x)
#else

/* Tests spoil the estimates with this, and scripts/check-gpu-kernels hides them. */
#ifndef FITCL_ESTIMATE
#define FITCL_ESTIMATE(value) (value)
#endif

/*
 * For x and y from 2^-60 to 2^60, or an x of 0. One correction gives one of the two floats around
 * the quotient. The remainders of both are exact and never tie, so the smaller one decides.
 */
static inline float fitcl_moderate_quotient(float x, float y)
{
    float reciprocal = FITCL_ESTIMATE(1 / y), rough = x * reciprocal;
    float close = fma(fma(-rough, y, x), reciprocal, rough), rest = fma(-close, y, x);
    float other = as_float(as_int(close) + (rest < 0 ? -1 : 1));
    return fabs(fma(-other, y, x)) < fabs(rest) ? other : close;
}

/* Writes the positive finite float with these bits as fraction 2^exponent, with 1 <= fraction < 2.
 */
static inline float fitcl_fraction_of(uint bits, int *exponent)
{
    int shift = max((int)clz(bits) - 8, 0);
    bits <<= shift;
    *exponent = (int)(bits >> 23) - 127 - shift;
    return as_float((bits & 0x7fffff) | as_uint(1.0f));
}

/* For any x and y without a sign. */
static inline float fitcl_extreme_quotient(float x, float y)
{
    if (!(x > 0 && x < INFINITY && y > 0 && y < INFINITY))
        return x * (y == 0 ? INFINITY : y == INFINITY ? 0.0f : y != y ? y : 1.0f);
    int above, below;
    float dividend = fitcl_fraction_of(as_uint(x), &above);
    float divisor = fitcl_fraction_of(as_uint(y), &below);
    float quotient = fitcl_moderate_quotient(dividend, divisor);
    int biased = (as_int(quotient) >> 23) + above - below, digits = as_int(quotient) & 0x7fffff;
    if (biased > 0)
        return biased > 254 ? INFINITY : as_float(biased << 23 | digits);

    /* A subnormal has fewer digits. Two more bits hold which way the first rounding went. */
    float rest = fma(-quotient, divisor, dividend);
    digits = 4 * (digits | 0x800000) + (rest > 0) - (rest < 0);
    int dropped = min(3 - biased, 28);
    return as_float((digits + (1 << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped);
}

static inline float fitcl_float_quotient(float x, float y)
{
    float dividend = fabs(x), divisor = fabs(y);
    bool is_moderate = (dividend >= 0x1p-60f || dividend == 0) && dividend <= 0x1p60f &&
                       divisor >= 0x1p-60f && divisor <= 0x1p60f;
    float size = is_moderate ? fitcl_moderate_quotient(dividend, divisor)
                             : fitcl_extreme_quotient(dividend, divisor);
    return as_float(as_uint(size) ^ ((as_uint(x) ^ as_uint(y)) & 0x80000000U));
}

/*
 * One correction gives one of the two floats around the root. A float is the nearest one if x lies
 * between its products with its neighbours (Tuckerman's test).
 */
static inline float fitcl_float_root(float x)
{
    bool is_tiny = x < 0x1p-60f;
    float square = is_tiny ? x * 0x1p100f : x;
    float reciprocal = FITCL_ESTIMATE(rsqrt(square)), rough = square * reciprocal;
    float close = fma(fma(-rough, rough, square), 0.5f * reciprocal, rough);
    float below = as_float(as_uint(close) - 1), above = as_float(as_uint(close) + 1);
    float root = fma(-close, above, square) > 0    ? above
                 : fma(-close, below, square) <= 0 ? below
                                                   : close;
    return x > 0 && x < INFINITY ? (is_tiny ? root * 0x1p-50f : root) : x < 0 ? NAN : x;
}

#endif
#endif
