/* Part of math.cl: the circular functions and their inverses. */

/* clang-format off */
FITCL_SERIES(sine_series, FITCL_SINE_SERIES)
FITCL_SERIES(atan_series, FITCL_ATAN_SERIES)
FITCL_SERIES(asin_series, FITCL_ASIN_SERIES)
/* clang-format on */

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
    fitcl_real square = rough * rough;
    fitcl_real sine = FITCL_MAD(r, FITCL_MAD(fitcl_sine_series(square), square, 0), r);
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
    fitcl_scalar whole = FITCL_ROUNDER / 1.5f;
    fitcl_real rounded = FITCL_MAD(fitcl_fabs(x), FITCL_1_PI, whole - 0.5f);
#if FIT_GPU
    rounded = fmax(rounded, whole);
#else
    typedef int halves __attribute__((ext_vector_type(sizeof(fitcl_real) / sizeof(int))));
    halves sum = FITCL_AS(halves, rounded), least = FITCL_AS(halves, FITCL_SPLAT(whole));
    rounded = FITCL_REAL(sum > least ? sum : least);
#endif
    return fitcl_reduced_sin(-fitcl_fabs(x), (whole - 0.5f) - rounded,
                             FITCL_BITS(rounded) << (FITCL_MATH_BITS - 1));
}

/* tan(x - k pi / 2), or where `odd` is not 0 the tangent of a quarter turn more. */
FITCL_INLINE fitcl_real fitcl_reduced_tan(fitcl_real x, fitcl_real k, fitcl_bits odd)
{
    fitcl_real sine = fitcl_reduced_sin(x, k * 0.5f, (fitcl_bits)0);
    fitcl_real cosine = fitcl_sqrt(FITCL_MAD(-sine, sine, 1));
    return FITCL_DIVIDE(odd != 0 ? -cosine : sine, odd != 0 ? sine : cosine);
}

FITCL_INLINE fitcl_real fitcl_near_tan(fitcl_real x)
{
    fitcl_real rounded = FITCL_MAD(x, 2 * FITCL_1_PI, FITCL_ROUNDER);
    return fitcl_reduced_tan(x, rounded - FITCL_ROUNDER, FITCL_BITS(rounded) & 1);
}

#define fitcl_turn_digits FITCL_JOIN(fitcl_real, _turn_digits)
static constant fitcl_word fitcl_turn_digits[] = {FITCL_TURN_DIGITS};

/*
 * Payne and Hanek's reduction. It adds `quarters` quarter turns to x, and takes away the nearest
 * multiple of a step of 2^-shift turns. `odd` gets a top bit if that multiple is odd. Lanes below
 * FITCL_ANGLE_LIMIT give nonsense.
 *
 * x is an integer times 2^e, so the digits of 1 / 2 pi above 2^-e add only whole turns. The next
 * three words of them give the fraction of a turn in two words. Even for the x that is closest to a
 * multiple of a step, that leaves more digits than a result has.
 */
FITCL_INLINE fitcl_real fitcl_reduce_far(fitcl_real x, int quarters, int shift, fitcl_bits *odd)
{
    enum { WIDTH = FITCL_MATH_BITS, DIGITS = FITCL_FRACTION_BITS + 1, SPARE = WIDTH - DIGITS };
    fitcl_pieces top = {fitcl_fabs(x)}, middle = top, bottom = top, parity = top;
#pragma nounroll
    for (int i = 0; i < FITCL_MATH_LANES; i++) {
        if (FITCL_MATH_LANES > 1 && top.lanes[i] < FITCL_ANGLE_LIMIT)
            continue;
        fitcl_word bits = FITCL_WORD(top.lanes[i]), one = FITCL_WORD(FITCL_SMALLEST_NORMAL);
        fitcl_word whole = (bits & (one - 1)) | one, window[3];
        uint place = (uint)(bits >> FITCL_FRACTION_BITS) + WIDTH - FITCL_BIAS - FITCL_FRACTION_BITS;
        constant fitcl_word *digits = fitcl_turn_digits + place / WIDTH;
        place %= WIDTH;
#pragma unroll
        for (int j = 0; j < 3; j++)
            window[j] = digits[j] << place | digits[j + 1] >> 1 >> (WIDTH - 1 - place);
        fitcl_word carried = mul_hi(whole, window[2]), low = whole * window[1] + carried;
        fitcl_word high = whole * window[0] + mul_hi(whole, window[1]) + (low < carried);

        /* Half a step more makes cutting off the whole steps round to the nearest. */
        high += ((fitcl_word)quarters << (WIDTH - 2)) + (FITCL_SIGN >> shift);
        parity.lanes[i] = FITCL_AS(fitcl_scalar, high << (shift - 1) & FITCL_SIGN);
        high = high << shift | low >> (WIDTH - shift);
        low <<= shift;
        top.lanes[i] = (fitcl_scalar)(high >> SPARE);
        middle.lanes[i] = (fitcl_scalar)((high << DIGITS | low >> SPARE) >> SPARE);
        bottom.lanes[i] = (fitcl_scalar)(uint)(low & ((1 << 2 * SPARE) - 1));
    }
    *odd = FITCL_BITS(parity.whole);

    /* The three pieces are exact. The first sum cancels, and the others gather what it left out. */
    fitcl_scalar unit = 0.75f / FITCL_ROUNDER, scale = shift == 1 ? 1.0f : 0.5f;
    fitcl_real first = FITCL_MAD(top.whole, unit, -0.5f), second = middle.whole * (unit * unit);
    fitcl_real head = first + second;
    fitcl_real tail =
        FITCL_MAD(bottom.whole, unit * unit * (1.0f / (1 << 2 * SPARE)), (first - head) + second);
    tail = FITCL_MAD(tail, FITCL_PI, head * FITCL_PI_TAIL);
    /* The last product makes a NaN of what is not finite. */
    return FITCL_MAD(FITCL_MAD(head, FITCL_PI, tail), scale, x * 0);
}

FITCL_INLINE fitcl_real fitcl_far_sin(fitcl_real x)
{
    fitcl_bits odd;
    fitcl_real r = fitcl_reduce_far(x, 0, 1, &odd);
    return fitcl_reduced_sin(r, FITCL_SPLAT(0), odd ^ (FITCL_BITS(x) & FITCL_SIGN));
}

FITCL_INLINE fitcl_real fitcl_far_cos(fitcl_real x)
{
    fitcl_bits odd;
    fitcl_real r = fitcl_reduce_far(x, 1, 1, &odd);
    return fitcl_reduced_sin(r, FITCL_SPLAT(0), odd);
}

FITCL_INLINE fitcl_real fitcl_far_tan(fitcl_real x)
{
    fitcl_bits odd;
    fitcl_real r = fitcl_reduce_far(x, 0, 2, &odd);
    return fitcl_reduced_tan(x < 0 ? -r : r, FITCL_SPLAT(0), odd);
}

/* A vector with a large angle in any lane takes the call. */
#define FITCL_CIRCULAR(name)                                                                       \
    FITCL_OUT_OF_LINE fitcl_real FITCL_TYPED(mixed_##name)(fitcl_real x)                           \
    {                                                                                              \
        fitcl_real far = fitcl_far_##name(x);                                                      \
        return FITCL_MATH_LANES > 1 && fitcl_fabs(x) < FITCL_ANGLE_LIMIT ? fitcl_near_##name(x)    \
                                                                         : far;                    \
    }                                                                                              \
    FITCL_INLINE fitcl_real fitcl_##name(fitcl_real x)                                             \
    {                                                                                              \
        if (FITCL_RARELY(fitcl_any_exceeds(x, FITCL_ANGLE_LIMIT)))                                 \
            return FITCL_TYPED(mixed_##name)(x);                                                   \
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
    fitcl_real t = FITCL_DIVIDE(rise > run ? run : rise, rise > run ? rise : run);
    t = rise != run ? t : run == 0 ? FITCL_SPLAT(0) : FITCL_SPLAT(1);
    fitcl_real square = t * t;
    fitcl_real angle = FITCL_MAD(t, FITCL_MAD(fitcl_atan_series(square), square, 0), t);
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
    return FITCL_MAD(s, FITCL_MAD(fitcl_asin_series(square), square, 0), s);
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
