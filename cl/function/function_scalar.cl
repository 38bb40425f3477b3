/* The names of the language for one individual per work-item, where the source runs as written. */
#include <fitcl/function_common.cl>

typedef fit_real fit_reals;

typedef struct fit_genome {
#if FIT_LOADS == FIT_LOAD_TILE
    local const FIT_STORED *elements;
#else
    global const FIT_STORED *elements;
#endif
    fit_slice slice;
    uint individual; /* of the slice */
} fit_genome;

FIT_INLINE FIT_STORED fit_stored_gene(fit_genome g, int j)
{
    ulong step = FIT_LOADS == FIT_LOAD_TRANSPOSED ? g.slice.count : 1;
    return FIT_GENE_IN(g.elements[FIT_ELEMENT_OF(j) * step], j);
}

FIT_INLINE fit_real fit_gene(fit_genome g, int j)
{
    return (fit_real)fit_stored_gene(g, j);
}

FIT_INLINE FIT_INT fit_int_gene(fit_genome g, int j)
{
    return (FIT_INT)fit_stored_gene(g, j);
}

#if FIT_DRAWS
FIT_INLINE fit_real fit_shared_uniform(fit_genome g, uint draw)
{
    return fit_draw(&g.slice, 0, FITCL_STREAM_SHARED, draw, false);
}

FIT_INLINE fit_real fit_shared_normal(fit_genome g, uint draw)
{
    return fit_draw(&g.slice, 0, FITCL_STREAM_SHARED, draw, true);
}
#endif

#if FIT_DRAWS == FIT_OWN_DRAWS
FIT_INLINE fit_real fit_uniform(fit_genome g, uint draw)
{
    return fit_draw(&g.slice, g.slice.indices[g.individual], FITCL_STREAM_FITNESS, draw, false);
}

FIT_INLINE fit_real fit_normal(fit_genome g, uint draw)
{
    return fit_draw(&g.slice, g.slice.indices[g.individual], FITCL_STREAM_FITNESS, draw, true);
}
#endif

/*
 * The host routes the built-ins that the source mentions through FIT_CALL_1 to _3. The arguments
 * meet in one type as in arithmetic, where OpenCL would call max(x, 0) or sqrt(2) ambiguous.
 * `least` is the type for integers alone. `replacement` takes the types that math.cl covers.
 */
#if __clang_major__ >= 5
#define FIT_LET(name, value) __auto_type name = +(value)
#else
#define FIT_LET(name, value) __typeof__(+(value)) name = (value)
#endif
#define FIT_HAS_TYPE(value, type) __builtin_types_compatible_p(__typeof__(value), type)
#define FIT_IS_INTEGER(value)                                                                      \
    (FIT_HAS_TYPE(value, int) || FIT_HAS_TYPE(value, uint) || FIT_HAS_TYPE(value, long) ||         \
     FIT_HAS_TYPE(value, ulong))
#define FIT_MEET(least, sum)                                                                       \
    typedef __typeof__(__builtin_choose_expr(                                                      \
        FIT_IS_INTEGER(sum), (least)0 + FIT_IF(FIT_IS_INTEGER(sum), sum), sum)) fit_met
#define FIT_IF(condition, value) __builtin_choose_expr(condition, value, 0.0f)
#define FIT_COVERED (FIT_HAS_TYPE(fit_met, float) || FIT_HAS_TYPE(fit_met, fit_real))
#define FIT_MET(value) ((fit_met)(value))
#define FIT_OWN(value) FIT_IF(FIT_COVERED, FIT_MET(value))

/* The built-in would call select(0, x, c) ambiguous, and wants a long condition for doubles. */
#define FIT_SELECT(a, b, c)                                                                        \
    ({                                                                                             \
        FIT_LET(fit_a, a);                                                                         \
        FIT_LET(fit_b, b);                                                                         \
        (c) ? fit_b : fit_a;                                                                       \
    })

/* abs of a real is fabs. There is no temporary, since it would widen a small integer. */
#define FIT_IS_REAL(value) (__builtin_classify_type(value) == __builtin_classify_type(0.0f))
#define FIT_ABS(builtin, a)                                                                        \
    __builtin_choose_expr(FIT_IS_REAL(a), (fabs)(FIT_IF(FIT_IS_REAL(a), a)),                       \
                          builtin(__builtin_choose_expr(FIT_IS_REAL(a), 0, a)))

#define FIT_CALL_1(builtin, replacement, least, a)                                                 \
    ({                                                                                             \
        FIT_LET(fit_a, a);                                                                         \
        FIT_MEET(least, fit_a);                                                                    \
        __builtin_choose_expr(FIT_COVERED, replacement(FIT_OWN(fit_a)), builtin(FIT_MET(fit_a)));  \
    })
#define FIT_CALL_2(builtin, replacement, least, a, b)                                              \
    ({                                                                                             \
        FIT_LET(fit_a, a);                                                                         \
        FIT_LET(fit_b, b);                                                                         \
        FIT_MEET(least, fit_a + fit_b);                                                            \
        __builtin_choose_expr(FIT_COVERED, replacement(FIT_OWN(fit_a), FIT_OWN(fit_b)),            \
                              builtin(FIT_MET(fit_a), FIT_MET(fit_b)));                            \
    })
#define FIT_CALL_3(builtin, replacement, least, a, b, c)                                           \
    ({                                                                                             \
        FIT_LET(fit_a, a);                                                                         \
        FIT_LET(fit_b, b);                                                                         \
        FIT_LET(fit_c, c);                                                                         \
        FIT_MEET(least, fit_a + fit_b + fit_c);                                                    \
        __builtin_choose_expr(FIT_COVERED,                                                         \
                              replacement(FIT_OWN(fit_a), FIT_OWN(fit_b), FIT_OWN(fit_c)),         \
                              builtin(FIT_MET(fit_a), FIT_MET(fit_b), FIT_MET(fit_c)));            \
    })
