/*
 * Elementary functions on vectors of any power-of-two width, inline.
 *
 *     #define FITCL_MATH_LANES 32
 *     #define FITCL_MATH_BITS 32
 *     #include <fitcl/math.cl>
 *
 * declares the type fitcl_float32 (with 64 bits, fitcl_double32) and overloads fitcl_sin, fitcl_exp
 * and the others for it. Both macros are undefined again, so that another width may follow. Build
 * with -w: vectors wider than the machine's draw warnings about the calling convention.
 *
 * Each function stays within OpenCL's full-profile bound over its whole range. A lane's result
 * depends on neither the width nor the other lanes. The code needs a hardware fma, and forwards to
 * the runtime's own functions where there may be none. It uses clang's extensions, and so is for
 * the CPU form of kernels.
 */
#ifndef FITCL_MATH_CL
#define FITCL_MATH_CL

#define FITCL_PASTE(a, b) a##b
#define FITCL_JOIN(a, b) FITCL_PASTE(a, b)
#define FITCL_INLINE static inline __attribute__((overloadable, always_inline))
#define FITCL_OUT_OF_LINE static __attribute__((overloadable, noinline, unused))
#define FITCL_RARELY(condition) __builtin_expect(condition, 0)

#if defined(__AVX512F__)
#define FITCL_VECTOR_BITS 512
#elif defined(__AVX__)
#define FITCL_VECTOR_BITS 256
#elif FITCL_INTEL_CPU_LANES >= 8
#define FITCL_VECTOR_BITS (FITCL_INTEL_CPU_LANES >= 16 ? 512 : 256)
#else
#define FITCL_VECTOR_BITS 128
#endif

/*
 * With AVX-512, LLVM 15 swaps the operands of `c ? (a & K) | (b & ~K) : a` where it knows K. This
 * hides one of the two constants from it.
 */
#if defined(__AVX512F__) && __clang_major__ < 19
#define FITCL_HIDDEN(constant)                                                                     \
    ({                                                                                             \
        __typeof__(constant) hidden = constant;                                                    \
        __asm__("" : "+r"(hidden));                                                                \
        hidden;                                                                                    \
    })
#else
#define FITCL_HIDDEN(constant) (constant)
#endif

/* Reassociation would undo the argument reductions. */
#if (defined(__FMA__) || defined(__aarch64__) || FITCL_INTEL_CPU_LANES >= 8) &&                    \
    !defined(__FAST_RELAXED_MATH__) && !defined(FITCL_MATH_BUILT_IN)
#define FITCL_MATH_INLINE 1
#else
#define FITCL_MATH_INLINE 0
#endif

#define fitcl_real FITCL_JOIN(FITCL_JOIN(fitcl_, fitcl_scalar), FITCL_MATH_LANES)
#define fitcl_bits FITCL_JOIN(fitcl_real, _bits)
#define FITCL_REAL(bits) __builtin_astype(bits, fitcl_real)
#define FITCL_BITS(real) __builtin_astype(real, fitcl_bits)
#define FITCL_SPLAT(value) ((fitcl_real)(value))
#define FITCL_MAD(a, b, c) fitcl_mad(FITCL_SPLAT(a), FITCL_SPLAT(b), FITCL_SPLAT(c))
/* Horner's rule. NVIDIA's compiler refuses even to define a variadic macro. */
#if FITCL_MATH_INLINE
#define FITCL_SERIES(x, ...)                                                                       \
    ({                                                                                             \
        const fitcl_scalar series[] = {__VA_ARGS__};                                               \
        fitcl_real horner = series[0];                                                             \
        _Pragma("unroll") for (uint power = 1; power < sizeof series / sizeof *series; power++)    \
            horner = FITCL_MAD(horner, x, series[power]);                                          \
        horner;                                                                                    \
    })
#endif

#endif

#include <fitcl/math_constants.cl>

#include <fitcl/math_lanes.cl>
#if FITCL_MATH_INLINE
#include <fitcl/math_exponential.cl>

#include <fitcl/math_circular.cl>
#include <fitcl/math_power.cl>
#endif

/* fitcl_called_sin and so on are not inline, for a function with hundreds of calls. */
#if FIT_MANY_CALLS
#define FITCL_CALLED_1(name)                                                                       \
    FITCL_OUT_OF_LINE fitcl_real fitcl_called_##name(fitcl_real x)                                 \
    {                                                                                              \
        return fitcl_##name(x);                                                                    \
    }
#define FITCL_CALLED_2(name)                                                                       \
    FITCL_OUT_OF_LINE fitcl_real fitcl_called_##name(fitcl_real x, fitcl_real y)                   \
    {                                                                                              \
        return fitcl_##name(x, y);                                                                 \
    }
/* clang-format off */
FITCL_CALLED_1(sin) FITCL_CALLED_1(cos) FITCL_CALLED_1(tan) FITCL_CALLED_1(asin)
FITCL_CALLED_1(acos) FITCL_CALLED_1(atan) FITCL_CALLED_2(atan2) FITCL_CALLED_1(exp)
FITCL_CALLED_1(exp2) FITCL_CALLED_1(exp10) FITCL_CALLED_1(expm1) FITCL_CALLED_1(sinh)
FITCL_CALLED_1(cosh) FITCL_CALLED_1(tanh) FITCL_CALLED_1(erf) FITCL_CALLED_1(log)
FITCL_CALLED_1(log2) FITCL_CALLED_1(log10) FITCL_CALLED_1(log1p) FITCL_CALLED_2(pow)
FITCL_CALLED_1(cbrt) FITCL_CALLED_2(hypot) FITCL_CALLED_2(fmod)
/* clang-format on */
#endif

#undef FITCL_MATH_LANES
#undef FITCL_MATH_BITS
