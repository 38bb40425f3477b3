/*
 * Truths in lanes: 0 or -1, FIT_TRUTH_BITS wide like most of the function's numbers.
 *
 * LLVM knows a truth to be one bit. That suits AVX-512's mask registers. For AVX2 it packs such
 * bits into 16-bit lanes and unpacks them at each use, so there it is not told what a mask holds.
 */
#if FIT_TRUTH_BITS == 64
typedef fit_longs fit_truths;
#else
typedef fit_ints fit_truths;
#endif

#define FIT_SELECT_BY(mask_type, type, mask, yes, no) (FIT_CONVERT(mask, mask_type) ? yes : no)
#define FIT_SELECT_8(type, mask, yes, no) FIT_SELECT_BY(fit_chars, type, mask, yes, no)
#define FIT_SELECT_16(type, mask, yes, no) FIT_SELECT_BY(fit_shorts, type, mask, yes, no)

#if defined(__AVX2__) && !defined(__AVX512F__) && FIT_LANES >= 8

typedef float fit_builtin_floats __attribute__((vector_size(32)));
typedef double fit_builtin_doubles __attribute__((vector_size(32)));
#define FIT_REGISTERS(type, part)                                                                  \
    union {                                                                                        \
        type whole;                                                                                \
        part parts[sizeof(type) / 32];                                                             \
    }
#define FIT_EACH_REGISTER(type) _Pragma("unroll") for (int i = 0; i < sizeof(type) / 32; i++)

FIT_INLINE fit_truths fit_opaque(fit_truths truths)
{
    FIT_REGISTERS(fit_truths, fit_builtin_floats) mask = {truths};
#ifdef FITCL_OPAQUE
    FIT_EACH_REGISTER(fit_truths) mask.parts[i] = FITCL_OPAQUE(mask.parts[i]);
#endif
    return mask.whole;
}

#define FIT_BLEND(name, type, part, builtin)                                                       \
    FIT_INLINE type name(type mask, type yes, type no)                                             \
    {                                                                                              \
        FIT_REGISTERS(type, part) m = {mask}, a = {yes}, b = {no};                                 \
        FIT_EACH_REGISTER(type) a.parts[i] = builtin(b.parts[i], a.parts[i], m.parts[i]);          \
        return a.whole;                                                                            \
    }
FIT_BLEND(fit_blend_32, fit_ints, fit_builtin_floats, __builtin_ia32_blendvps256)
FIT_BLEND(fit_blend_64, fit_longs, fit_builtin_doubles, __builtin_ia32_blendvpd256)

FIT_INLINE bool fit_any(fit_truths truths)
{
    FIT_REGISTERS(fit_truths, int8) mask = {truths};
    int8 all = 0;
    FIT_EACH_REGISTER(fit_truths) all |= mask.parts[i];
    return __builtin_ia32_movmskps256(__builtin_astype(all, fit_builtin_floats)) != 0;
}

#define FIT_TRUTH(comparison) fit_opaque(FIT_CONVERT(comparison, fit_truths))
#define FIT_NOT(a) (~a)
#define FIT_AND(a, b) (a & b)
#define FIT_OR(a, b) (a | b)
#define FIT_BLEND_AS(blend, bits, type, mask, yes, no)                                             \
    __builtin_astype(                                                                              \
        blend(FIT_CONVERT(mask, bits), __builtin_astype(yes, bits), __builtin_astype(no, bits)),   \
        type)
#define FIT_SELECT_32(type, mask, yes, no) FIT_BLEND_AS(fit_blend_32, fit_ints, type, mask, yes, no)
#define FIT_SELECT_64(type, mask, yes, no)                                                         \
    FIT_BLEND_AS(fit_blend_64, fit_longs, type, mask, yes, no)

#else

FIT_INLINE bool fit_any(fit_truths truths)
{
#if __has_builtin(__builtin_reduce_or) && !defined(__SPIR__)
    return __builtin_reduce_or(truths < 0) != 0;
#else
    return fitcl_any_reaches(FIT_CONVERT(truths, fit_uints), 1U << 31);
#endif
}

/* Only the logical operators keep a truth one bit. */
#define FIT_TRUTH(comparison) FIT_CONVERT(comparison, fit_truths)
#define FIT_NOT(a) (!a)
#define FIT_AND(a, b) (a && b)
#define FIT_OR(a, b) (a || b)
#define FIT_SELECT_32(type, mask, yes, no) FIT_SELECT_BY(fit_ints, type, mask, yes, no)
#define FIT_SELECT_64(type, mask, yes, no) FIT_SELECT_BY(fit_longs, type, mask, yes, no)

#endif

#define FIT_SELECT_1(type, mask, yes, no) FIT_OR(FIT_AND(mask, yes), FIT_AND(FIT_NOT(mask), no))
