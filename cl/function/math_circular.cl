/* Part of math.cl: the circular functions and their inverses. */

/*
 * sin(x - k pi), negated where the top bit of `flip` is set. The last piece of pi is too small to
 * matter in the square, which shortens the chain of dependent steps.
 *
 * Adding zero keeps the sign of -0. No result may exceed 1, or acos(cos(x)) would be NaN: the float
 * series is bent so that none does, and doubles are held there.
 */
FITCL_INLINE fitcl_real fitcl_reduced_sin(fitcl_real x, fitcl_real k, fitcl_bits flip)
{
    fitcl_real rough = FITCL_MAD(k, -FITCL_PI_SECOND, FITCL_MAD(k, -FITCL_PI_FIRST, x));
    fitcl_real r = FITCL_REAL(FITCL_BITS(FITCL_MAD(k, -FITCL_PI_THIRD, rough)) ^ flip);
    fitcl_real sine = FITCL_MAD(r, FITCL_SERIES(rough * rough, FITCL_SINE_SERIES, 0), r);
    return FITCL_MATH_BITS == 32 ? sine : fitcl_at_least(fitcl_at_most(sine, 1), -1);
}

FITCL_INLINE fitcl_real fitcl_near_sin(fitcl_real x)
{
    fitcl_real rounded = FITCL_MAD(x, FITCL_1_PI, FITCL_ROUNDER);
    return fitcl_reduced_sin(x, rounded - FITCL_ROUNDER,
                             FITCL_BITS(rounded) << (FITCL_MATH_BITS - 1));
}

/*
 * From `whole` up, sums round to integers. So k is the odd multiple of 1/2 nearest to |x| / pi. The
 * only sum below is whole - 1/2, and a maximum of 32-bit integers is the cheapest way to raise it.
 */
FITCL_INLINE fitcl_real fitcl_near_cos(fitcl_real x)
{
    typedef int halves __attribute__((ext_vector_type(sizeof(fitcl_real) / sizeof(int))));
    fitcl_scalar whole = FITCL_ROUNDER / 1.5f;
    halves sum = __builtin_astype(FITCL_MAD(fitcl_fabs(x), FITCL_1_PI, whole - 0.5f), halves);
    halves least = __builtin_astype(FITCL_SPLAT(whole), halves);
    fitcl_real rounded = FITCL_REAL(sum > least ? sum : least);
    return fitcl_reduced_sin(-fitcl_fabs(x), (whole - 0.5f) - rounded,
                             FITCL_BITS(rounded) << (FITCL_MATH_BITS - 1));
}

FITCL_INLINE fitcl_real fitcl_near_tan(fitcl_real x)
{
    fitcl_real rounded = FITCL_MAD(x, 2 * FITCL_1_PI, FITCL_ROUNDER);
    fitcl_real sine = fitcl_reduced_sin(x, (rounded - FITCL_ROUNDER) * 0.5f, (fitcl_bits)0);
    fitcl_real cosine = fitcl_sqrt(FITCL_MAD(-sine, sine, 1));
    fitcl_bits odd = FITCL_BITS(rounded) & 1;
    return (odd != 0 ? -cosine : sine) / (odd != 0 ? sine : cosine);
}

/* The runtime's own function redoes just the lanes whose angle is too large to reduce here. */
#define FITCL_CIRCULAR(name)                                                                       \
    FITCL_OUT_OF_LINE fitcl_real fitcl_far_##name(fitcl_real x)                                    \
    {                                                                                              \
        fitcl_pieces angles = {x}, results = {fitcl_near_##name(x)};                               \
        _Pragma("nounroll") for (int i = 0; i < FITCL_MATH_LANES;                                  \
                                 i++) if (fabs(angles.lanes[i]) >= FITCL_ANGLE_LIMIT)              \
            results.lanes[i] = name(angles.lanes[i]);                                              \
        return results.whole;                                                                      \
    }                                                                                              \
    FITCL_INLINE fitcl_real fitcl_##name(fitcl_real x)                                             \
    {                                                                                              \
        if (FITCL_RARELY(                                                                          \
                fitcl_any_reaches(FITCL_BITS(fitcl_fabs(x)), FITCL_WORD(FITCL_ANGLE_LIMIT))))      \
            return fitcl_far_##name(x);                                                            \
        return fitcl_near_##name(x);                                                               \
    }

/* clang-format off */
FITCL_CIRCULAR(sin)
FITCL_CIRCULAR(cos)
FITCL_CIRCULAR(tan)

FITCL_INLINE fitcl_real fitcl_atan2(fitcl_real y, fitcl_real x)
/* clang-format on */
{
    fitcl_real rise = fitcl_fabs(y), run = fitcl_fabs(x);
    fitcl_real t = (rise > run ? run : rise) / (rise > run ? rise : run);
    t = rise != run ? t : run == 0 ? FITCL_SPLAT(0) : FITCL_SPLAT(1);
    fitcl_real angle = FITCL_MAD(t, FITCL_SERIES(t * t, FITCL_ATAN_SERIES, 0), t);
    angle = rise > run ? FITCL_PI / 2 - angle : angle;
    return fitcl_copysign(FITCL_BITS(x) >= FITCL_SIGN ? FITCL_PI - angle : angle, y);
}

FITCL_INLINE fitcl_real fitcl_atan(fitcl_real x)
{
    return fitcl_atan2(x, FITCL_SPLAT(1));
}

/* asin of a size up to 1/2; beyond that, half of its acos. */
FITCL_INLINE fitcl_real fitcl_reduced_asin(fitcl_real size)
{
    fitcl_real square = size > 0.5f ? FITCL_MAD(size, -0.5f, 0.5f) : size * size;
    fitcl_real s = size > 0.5f ? fitcl_sqrt(square) : size;
    return FITCL_MAD(s, FITCL_SERIES(square, FITCL_ASIN_SERIES, 0), s);
}

FITCL_INLINE fitcl_real fitcl_asin(fitcl_real x)
{
    fitcl_real size = fitcl_fabs(x), angle = fitcl_reduced_asin(size);
    return fitcl_copysign(size > 0.5f ? FITCL_MAD(angle, -2, FITCL_PI / 2) : angle, x);
}

FITCL_INLINE fitcl_real fitcl_acos(fitcl_real x)
{
    fitcl_real size = fitcl_fabs(x), angle = fitcl_reduced_asin(size);
    fitcl_real outer = x < 0 ? FITCL_MAD(angle, -2, FITCL_PI) : angle + angle;
    return size > 0.5f ? outer : FITCL_PI / 2 - fitcl_copysign(angle, x);
}
