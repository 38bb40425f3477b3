/* Part of math.cl: powers, roots and remainders. */

/* clang-format off */
FITCL_SERIES(pow_log_series, FITCL_POW_LOG_SERIES)
/* clang-format on */

/* ((1 + f) 2^exponent)^y. The logarithm is a sum of two numbers, since y magnifies its error. */
FITCL_INLINE fitcl_real fitcl_split_pow(fitcl_real f, fitcl_real exponent, fitcl_real y)
{
    fitcl_real inverse = FITCL_DIVIDE(1, 2 + f), s = f * inverse, twice = s + s;
    fitcl_real s_tail = FITCL_MAD(-s, f, f - twice) * inverse;
    fitcl_real square = s * s, cube = square * s;
    fitcl_real rest = fitcl_pow_log_series(square);
    fitcl_real tail = FITCL_MAD(exponent, FITCL_LN2_TAIL, s_tail * FITCL_MAD(square, 2, 2));
#if FITCL_MATH_BITS == 64
    fitcl_real cube_tail = FITCL_MAD(s, FITCL_MAD(s, s, -square), FITCL_MAD(square, s, -cube));
    tail = FITCL_MAD(cube_tail, rest, tail);
#endif
    fitcl_real linear = FITCL_MAD(exponent, FITCL_LN2, twice);
    fitcl_real head = FITCL_MAD(cube, rest, linear);
    tail += FITCL_MAD(exponent, FITCL_LN2, -linear) + twice + FITCL_MAD(cube, rest, linear - head);
    fitcl_real product = y * head;
    return fitcl_exp_of_sum(product, FITCL_MAD(y, tail, FITCL_MAD(y, head, -product)));
}

/* These exponents are done by multiplying or by a root, whatever the other lanes hold. */
#define FITCL_IS_SIMPLE_POWER(y)                                                                   \
    (((y) >= -4 && (y) <= 8 && (y) + FITCL_ROUNDER - FITCL_ROUNDER == (y)) || (y) == 0.5f)

FITCL_INLINE fitcl_real fitcl_whole_pow(fitcl_real x, fitcl_real y)
{
    fitcl_bits count = FITCL_BITS(fitcl_fabs(y) + FITCL_ROUNDER);
    fitcl_real factor = y < 0 ? FITCL_DIVIDE(1, x) : x, result = 1;
#pragma unroll
    for (int bit = 0; bit < 4; bit++, factor *= factor)
        result *= (count >> bit & 1) != 0 ? factor : FITCL_SPLAT(1);
    return result;
}

FITCL_INLINE fitcl_real fitcl_half_pow(fitcl_real x)
{
    return x == -INFINITY ? -x : fitcl_sqrt(x) + 0;
}

FITCL_OUT_OF_LINE fitcl_real fitcl_irregular_pow(fitcl_real x, fitcl_real y)
{
    fitcl_real size = fitcl_fabs(x), exponent, f = fitcl_split_subnormal(size, &exponent);
    fitcl_real limit = (size == 0) == (y < 0) ? FITCL_SPLAT(INFINITY) : FITCL_SPLAT(0);
    fitcl_real result = size == 0 || size == INFINITY ? limit : fitcl_split_pow(f, exponent, y);
    result = size == 1 ? size : result;
    fitcl_real halved = y * 0.5f;
    result =
        fitcl_rint(y) == y && fitcl_rint(halved) != halved ? fitcl_copysign(result, x) : result;
    result = (x < 0 && x > -INFINITY && fitcl_rint(y) != y) || x != x || y != y ? FITCL_SPLAT(NAN)
                                                                                : result;
    return x == 1 ? x : result;
}

/* One exponent for all lanes. A constant one leaves only its own case. */
FITCL_INLINE fitcl_real fitcl_pow(fitcl_real x, fitcl_scalar y)
{
    if (FITCL_IS_SIMPLE_POWER(y))
        return y == 0.5f ? fitcl_half_pow(x) : fitcl_whole_pow(x, FITCL_SPLAT(y));
    if (FITCL_RARELY(fitcl_any_irregular(x) || !(y > -INFINITY && y < INFINITY)))
        return fitcl_irregular_pow(x, FITCL_SPLAT(y));
    fitcl_real exponent, f = fitcl_split(x, &exponent);
    return fitcl_split_pow(f, exponent, FITCL_SPLAT(y));
}

#if FITCL_MATH_LANES > 1
FITCL_OUT_OF_LINE fitcl_real fitcl_mixed_pow(fitcl_real x, fitcl_real y)
{
    fitcl_real simple = y == 0.5f ? fitcl_half_pow(x) : fitcl_whole_pow(x, y);
    return FITCL_IS_SIMPLE_POWER(y) ? simple : fitcl_irregular_pow(x, y);
}

FITCL_INLINE fitcl_real fitcl_pow(fitcl_real x, fitcl_real y)
{
    fitcl_real marked =
        FITCL_IS_SIMPLE_POWER(y) || !(fitcl_fabs(y) < INFINITY) ? FITCL_SPLAT(0) : x;
    if (FITCL_RARELY(fitcl_any_irregular(marked)))
        return fitcl_mixed_pow(x, y);
    fitcl_real exponent, f = fitcl_split(x, &exponent);
    return fitcl_split_pow(f, exponent, y);
}
#endif

/*
 * One step of Newton's method mends what the rounded logarithm lost. Only its first quotient has an
 * error that counts, and a third of that is too little to spoil the root of a cube.
 */
FITCL_INLINE fitcl_real fitcl_cbrt(fitcl_real x)
{
    fitcl_real size = fitcl_fabs(x), third = FITCL_SPLAT(1) / 3;
    fitcl_real root = fitcl_exp(fitcl_log(size) * third);
    root += FITCL_DIVIDE(FITCL_MAD(-root, root, FITCL_DIVIDE(size, root)), 3 * root);
    return size > 0 && size < INFINITY ? fitcl_copysign(root, x) : x;
}

FITCL_INLINE fitcl_real fitcl_hypot(fitcl_real x, fitcl_real y)
{
    x = fitcl_fabs(x);
    y = fitcl_fabs(y);
    /* A power of two near the larger side keeps the squares in range. */
    fitcl_real larger = x > y ? x : y, smaller = x > y ? y : x;
    fitcl_real unit = FITCL_REAL(FITCL_BITS(larger) & FITCL_WORD(INFINITY));
    unit = fitcl_at_least(fitcl_at_most(unit, 1 / FITCL_SMALLEST_NORMAL), FITCL_SMALLEST_NORMAL);
    fitcl_real inverse = FITCL_REAL(2 * FITCL_WORD(1) - FITCL_BITS(unit));
    fitcl_real a = larger * inverse, b = smaller * inverse;
    /* With what both roundings lost, the sum is rounded once. The root of such a square is exact.
     */
    fitcl_real square = a * a, sum = FITCL_MAD(b, b, square);
    sum += FITCL_MAD(a, a, -square) + FITCL_MAD(b, b, square - sum);
    return x == INFINITY || y == INFINITY ? FITCL_SPLAT(INFINITY) : fitcl_sqrt(sum) * unit;
}

/* OpenCL demands that the runtime's own is exact. */
FITCL_OUT_OF_LINE fitcl_real fitcl_far_fmod(fitcl_real x, fitcl_real y)
{
    fitcl_pieces a = {x}, b = {y};
#pragma nounroll
    for (int i = 0; i < FITCL_MATH_LANES; i++)
        a.lanes[i] = fmod(a.lanes[i], b.lanes[i]);
    return a.whole;
}

/* Exact on both paths: a small rounded quotient is at most one too large. */
FITCL_INLINE fitcl_real fitcl_fmod(fitcl_real x, fitcl_real y)
{
    fitcl_real size = fitcl_fabs(x), period = fitcl_fabs(y),
               turns = fitcl_trunc(FITCL_DIVIDE(size, period));
    if (FITCL_RARELY(
            fitcl_any_reaches(FITCL_BITS(FITCL_MAD(period, 0, turns)), FITCL_WORD(0x1p22f))))
        return fitcl_far_fmod(x, y);
    fitcl_real rest = FITCL_MAD(-turns, period, size);
    return fitcl_copysign(rest < 0 ? rest + period : rest, x);
}
