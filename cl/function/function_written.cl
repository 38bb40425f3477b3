/* The names of the `fit_genome` language, for a source that runs as written. */
#include <fitcl/function_scalar.cl>

#pragma OPENCL FP_CONTRACT ON

#if FIT_PRECISION == 64
typedef double fit_real;
#else
typedef float fit_real;
#endif

/* Runtimes define these only where there are doubles. */
#ifndef M_PI
#define M_E M_E_F
#define M_LOG2E M_LOG2E_F
#define M_LOG10E M_LOG10E_F
#define M_LN2 M_LN2_F
#define M_LN10 M_LN10_F
#define M_PI M_PI_F
#define M_PI_2 M_PI_2_F
#define M_PI_4 M_PI_4_F
#define M_1_PI M_1_PI_F
#define M_2_PI M_2_PI_F
#define M_2_SQRTPI M_2_SQRTPI_F
#define M_SQRT2 M_SQRT2_F
#define M_SQRT1_2 M_SQRT1_2_F
#endif

FIT_INLINE fit_real fit_gene(fit_genome g, int j)
{
    return (fit_real)fit_stored_gene(g, j);
}

FIT_INLINE FIT_INT fit_int_gene(fit_genome g, int j)
{
    return (FIT_INT)fit_stored_gene(g, j);
}

#if FIT_DRAWS
#define FIT_DRAW_FUNCTION(name, stream, normal)                                                    \
    FIT_INLINE fit_real name(fit_genome g, uint draw)                                              \
    {                                                                                              \
        return stream(g, draw, normal);                                                            \
    }
FIT_DRAW_FUNCTION(fit_shared_uniform, fit_shared_draw, false)
FIT_DRAW_FUNCTION(fit_shared_normal, fit_shared_draw, true)
FIT_DRAW_FUNCTION(fit_uniform, fit_own_draw, false)
FIT_DRAW_FUNCTION(fit_normal, fit_own_draw, true)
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
