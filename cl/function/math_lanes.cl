/* Part of math.cl: the vector type, and the functions that are exact. */
#if FITCL_MATH_LANES * FITCL_MATH_BITS < FITCL_VECTOR_BITS
#define FITCL_PART_LANES FITCL_MATH_LANES
#else
#define FITCL_PART_LANES (FITCL_VECTOR_BITS / FITCL_MATH_BITS)
#endif
#define FITCL_PARTS (FITCL_MATH_LANES / FITCL_PART_LANES)
#define FITCL_SIGN ((fitcl_word)1 << (FITCL_MATH_BITS - 1))
#define FITCL_WORD(constant) FITCL_AS(fitcl_word, (fitcl_scalar)(constant))

/* A part is one of the machine's own vectors. */
#define fitcl_part FITCL_JOIN(fitcl_real, _part)
#define fitcl_pieces FITCL_JOIN(fitcl_real, _pieces)
#if FITCL_MATH_LANES == 1
typedef fitcl_scalar fitcl_real, fitcl_part;
typedef fitcl_word fitcl_bits;
#else
typedef fitcl_scalar fitcl_real __attribute__((ext_vector_type(FITCL_MATH_LANES)));
typedef fitcl_word fitcl_bits __attribute__((ext_vector_type(FITCL_MATH_LANES)));
typedef fitcl_scalar fitcl_part __attribute__((ext_vector_type(FITCL_PART_LANES)));
#endif
typedef union {
    fitcl_real whole;
    fitcl_part parts[FITCL_PARTS];
    fitcl_scalar lanes[FITCL_MATH_LANES];
} fitcl_pieces;

/* There is no fma() for wide vectors, but a compiler that names an fma instruction uses it here. */
FITCL_INLINE fitcl_real fitcl_fma(fitcl_real x, fitcl_real y, fitcl_real z)
{
#if FIT_GPU
    return fma(x, y, z);
#elif defined(__FMA__) || defined(__aarch64__)
#pragma OPENCL FP_CONTRACT ON
    return x * y + z;
#else
    fitcl_pieces a = {x}, b = {y}, c = {z};
#pragma unroll
    for (int i = 0; i < FITCL_PARTS; i++)
        a.parts[i] = fma(a.parts[i], b.parts[i], c.parts[i]);
    return a.whole;
#endif
}

/* One rounding where that is fast. */
FITCL_INLINE fitcl_real fitcl_mad(fitcl_real a, fitcl_real b, fitcl_real c)
{
#if FITCL_MATH_INLINE
    return fitcl_fma(a, b, c);
#else
#pragma OPENCL FP_CONTRACT ON
    return a * b + c;
#endif
}

#if FIT_GPU
FITCL_INLINE fitcl_real fitcl_divide(fitcl_real x, fitcl_real y)
{
#if FITCL_MATH_BITS == 32
    return fitcl_float_quotient(x, y);
#else
    return x / y;
#endif
}
#endif

/* Whether any lane reaches `limit`. A 64-bit limit must be zero in its low half. */
FITCL_INLINE bool fitcl_any_reaches(fitcl_bits bits, fitcl_word limit)
{
#if FITCL_MATH_LANES == 1
    return bits >= limit;
#else
    /* By 32-bit halves, since AVX2 has no 64-bit maximum. */
    typedef uint halves __attribute__((ext_vector_type(sizeof(fitcl_part) / sizeof(uint))));
    typedef fitcl_word words __attribute__((ext_vector_type(FITCL_PART_LANES)));
    fitcl_pieces pieces = {FITCL_REAL(bits)};
    halves most = __builtin_astype(pieces.parts[0], halves);
#pragma unroll
    for (int i = 1; i < FITCL_PARTS; i++) {
        halves next = __builtin_astype(pieces.parts[i], halves);
        most = next > most ? next : most;
    }
#if __has_builtin(__builtin_reduce_or) && !defined(__SPIR__)
    return __builtin_reduce_or(__builtin_astype(most, words) >= limit) != 0;
#else
    return any(__builtin_astype(most, words) >= limit);
#endif
#endif
}

FITCL_INLINE fitcl_real fitcl_fabs(fitcl_real x)
{
    /* The bits of a scalar would go to an integer register and back. */
#if FITCL_MATH_LANES == 1
    return fabs(x);
#else
    return FITCL_REAL(FITCL_BITS(x) & ~FITCL_SIGN);
#endif
}

/* Whether any lane is NaN or, without its sign, at least `limit`. */
FITCL_INLINE bool fitcl_any_exceeds(fitcl_real x, fitcl_scalar limit)
{
#if FIT_GPU
    return !(fabs(x) < limit);
#else
    return fitcl_any_reaches(FITCL_BITS(fitcl_fabs(x)), FITCL_WORD(limit));
#endif
}

FITCL_INLINE fitcl_real fitcl_copysign(fitcl_real x, fitcl_real sign)
{
    return FITCL_REAL(
        (FITCL_BITS(x) & ~FITCL_SIGN) |
        (FITCL_BITS(sign) & (FITCL_MATH_LANES > 1 ? FITCL_HIDDEN(FITCL_SIGN) : FITCL_SIGN)));
}

FITCL_INLINE fitcl_real fitcl_fmin(fitcl_real x, fitcl_real y)
{
    y = y != y ? x : y;
    return x < y ? x : y;
}

FITCL_INLINE fitcl_real fitcl_fmax(fitcl_real x, fitcl_real y)
{
    y = y != y ? x : y;
    return x > y ? x : y;
}

FITCL_INLINE fitcl_real fitcl_min(fitcl_real x, fitcl_real y)
{
    return y < x ? y : x;
}

FITCL_INLINE fitcl_real fitcl_max(fitcl_real x, fitcl_real y)
{
    return x < y ? y : x;
}

/* These two let a NaN through. */
FITCL_INLINE fitcl_real fitcl_at_most(fitcl_real x, fitcl_scalar limit)
{
    return limit < x ? FITCL_SPLAT(limit) : x;
}

FITCL_INLINE fitcl_real fitcl_at_least(fitcl_real x, fitcl_scalar limit)
{
    return limit > x ? FITCL_SPLAT(limit) : x;
}

#define FITCL_BY_PARTS(call)                                                                       \
    _Pragma("unroll") for (int i = 0; i < FITCL_PARTS; i++) a.parts[i] = call;                     \
    return a.whole
#define FITCL_FORWARD_1(name)                                                                      \
    FITCL_INLINE fitcl_real fitcl_##name(fitcl_real x)                                             \
    {                                                                                              \
        fitcl_pieces a = {x};                                                                      \
        FITCL_BY_PARTS(name(a.parts[i]));                                                          \
    }
#define FITCL_FORWARD_2(name)                                                                      \
    FITCL_INLINE fitcl_real fitcl_##name(fitcl_real x, fitcl_real y)                               \
    {                                                                                              \
        fitcl_pieces a = {x}, b = {y};                                                             \
        FITCL_BY_PARTS(name(a.parts[i], b.parts[i]));                                              \
    }

/* PoCL rounds by a dozen operations, where the processor has one. */
#if !FIT_GPU && defined(__SSE4_1__)
#if __has_builtin(__builtin_elementwise_roundeven)
#define FITCL_ROUNDS_AT_ONCE 1
#endif
#endif
#define FITCL_ROUNDING(name, builtin)                                                              \
    FITCL_INLINE fitcl_real fitcl_##name(fitcl_real x)                                             \
    {                                                                                              \
        return __builtin_elementwise_##builtin(x);                                                 \
    }

#if FIT_GPU && FITCL_MATH_BITS == 32
FITCL_INLINE fitcl_real fitcl_sqrt(fitcl_real x)
{
    return fitcl_float_root(x);
}
#else
FITCL_FORWARD_1(sqrt)
#endif

/* clang-format off */
#if FITCL_ROUNDS_AT_ONCE
FITCL_ROUNDING(floor, floor) FITCL_ROUNDING(ceil, ceil) FITCL_ROUNDING(trunc, trunc)
FITCL_ROUNDING(rint, roundeven)
#else
FITCL_FORWARD_1(floor) FITCL_FORWARD_1(ceil) FITCL_FORWARD_1(trunc) FITCL_FORWARD_1(rint)
#endif
#if !FITCL_MATH_INLINE
FITCL_FORWARD_1(sin) FITCL_FORWARD_1(cos) FITCL_FORWARD_1(tan) FITCL_FORWARD_1(asin)
FITCL_FORWARD_1(acos) FITCL_FORWARD_1(atan) FITCL_FORWARD_2(atan2) FITCL_FORWARD_1(exp)
FITCL_FORWARD_1(exp2) FITCL_FORWARD_1(exp10) FITCL_FORWARD_1(expm1) FITCL_FORWARD_1(sinh)
FITCL_FORWARD_1(cosh) FITCL_FORWARD_1(tanh) FITCL_FORWARD_1(erf) FITCL_FORWARD_1(log)
FITCL_FORWARD_1(log2) FITCL_FORWARD_1(log10) FITCL_FORWARD_1(log1p) FITCL_FORWARD_2(pow)
FITCL_FORWARD_1(cbrt) FITCL_FORWARD_2(hypot) FITCL_FORWARD_2(fmod) FITCL_FORWARD_1(asinh)
FITCL_FORWARD_1(acosh) FITCL_FORWARD_1(atanh)
#endif

FITCL_INLINE fitcl_real fitcl_round(fitcl_real x)
/* clang-format on */
{
    fitcl_real below_half = FITCL_REAL(FITCL_BITS(FITCL_SPLAT(0.5f)) - 1);
    return fitcl_trunc(x + fitcl_copysign(below_half, x));
}

FITCL_INLINE fitcl_real fitcl_rsqrt(fitcl_real x)
{
    return FITCL_DIVIDE(1, fitcl_sqrt(x));
}

FITCL_INLINE fitcl_real fitcl_fdim(fitcl_real x, fitcl_real y)
{
    return x <= y ? FITCL_SPLAT(0) : x - y;
}

FITCL_INLINE fitcl_real fitcl_sign(fitcl_real x)
{
    return x > 0 || x < 0 ? fitcl_copysign(FITCL_SPLAT(1), x) : x == 0 ? x : FITCL_SPLAT(0);
}

FITCL_INLINE fitcl_real fitcl_step(fitcl_real edge, fitcl_real x)
{
    return x < edge ? FITCL_SPLAT(0) : FITCL_SPLAT(1);
}

FITCL_INLINE fitcl_real fitcl_clamp(fitcl_real x, fitcl_real low, fitcl_real high)
{
    return fitcl_fmin(fitcl_fmax(x, low), high);
}

FITCL_INLINE fitcl_real fitcl_mix(fitcl_real x, fitcl_real y, fitcl_real share)
{
    return fitcl_mad(y - x, share, x);
}

FITCL_INLINE fitcl_real fitcl_smoothstep(fitcl_real low, fitcl_real high, fitcl_real x)
{
    fitcl_real t = fitcl_clamp(FITCL_DIVIDE(x - low, high - low), FITCL_SPLAT(0), FITCL_SPLAT(1));
    return t * t * FITCL_MAD(t, -2, 3);
}

FITCL_INLINE fitcl_real fitcl_degrees(fitcl_real x)
{
    return x * (180 / FITCL_PI);
}

FITCL_INLINE fitcl_real fitcl_radians(fitcl_real x)
{
    return x * (FITCL_PI / 180);
}

#undef FITCL_PART_LANES
