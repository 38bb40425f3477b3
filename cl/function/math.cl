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
 * For a GPU the text is standard OpenCL C 1.2. There is only one lane, and in place of overloading
 * each name ends in its type, as in fitcl_sin_float.
 *
 * Each function stays within OpenCL's full-profile bound over its whole range. A lane's result
 * depends on neither the width, the other lanes nor the device. For that, no expression here adds
 * to a product except by FITCL_MAD, and none divides except by FITCL_DIVIDE. The code needs a
 * hardware fma, and on a CPU that may have none it forwards to the runtime's own functions.
 */
#ifndef FITCL_MATH_CL
#define FITCL_MATH_CL

#define FITCL_PASTE(a, b) a##b
#define FITCL_JOIN(a, b) FITCL_PASTE(a, b)

#if FIT_GPU
#include <fitcl/math_division.cl>
#include <fitcl/math_names.cl>
#define FITCL_INLINE static inline __attribute__((always_inline))
#define FITCL_CALLED static __attribute__((noinline))
/* Calling the rare paths saves registers on NVIDIA's GPUs, but halves the lanes on Intel's. */
#ifdef __NV_CL_C_VERSION
#define FITCL_OUT_OF_LINE FITCL_CALLED
#else
#define FITCL_OUT_OF_LINE static inline
#endif
#define FITCL_RARELY(condition) (condition)
#define FITCL_AS(type, value) FITCL_JOIN(as_, type)(value)
#define FITCL_REAL(bits) FITCL_AS(fitcl_scalar, bits)
#define FITCL_BITS(real) FITCL_AS(fitcl_word, real)
#define FITCL_DIVIDE(x, y) fitcl_divide(x, y)
#else
#define FITCL_TYPED(name) fitcl_##name
#define FITCL_INLINE static inline __attribute__((overloadable, always_inline))
#define FITCL_OUT_OF_LINE static __attribute__((overloadable, noinline, unused))
#define FITCL_CALLED FITCL_OUT_OF_LINE
#define FITCL_RARELY(condition) __builtin_expect(condition, 0)
#define FITCL_AS(type, value) __builtin_astype(value, type)
#define FITCL_REAL(bits) FITCL_AS(fitcl_real, bits)
#define FITCL_BITS(real) FITCL_AS(fitcl_bits, real)
#define FITCL_DIVIDE(x, y) ((x) / (y))
#endif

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
 * Two ways to keep LLVM from a transformation. Inline assembly is the usual one, but PoCL 4 to 6
 * crash on it.
 *
 * FITCL_OPAQUE gives floats back with their bits, of which LLVM then knows nothing. It costs no
 * instruction, and may leave a loop. Clang drops that fence unless it is allowed to reassociate.
 * FITCL_SIDE_EFFECT costs none either, but must happen just where it stands.
 */
#if !FIT_GPU && defined(__x86_64__)
#if __has_builtin(__arithmetic_fence)
#define FITCL_OPAQUE(floats) ({ _Pragma("clang fp reassociate(on)") __arithmetic_fence(floats); })
static inline __attribute__((always_inline)) int fitcl_opaque_zero(void)
{
    float zero = 0; /* Clang would fold the fence around a constant. */
    return as_int(FITCL_OPAQUE(zero));
}
#endif
#endif
#if !FIT_GPU && (defined(__x86_64__) || defined(__aarch64__))
#define FITCL_SIDE_EFFECT __atomic_signal_fence(__ATOMIC_SEQ_CST)
#else
#define FITCL_SIDE_EFFECT
#endif

/*
 * With AVX-512, LLVM 15 swaps the operands of `c ? (a & K) | (b & ~K) : a` where it knows K. This
 * hides one of the two constants from it.
 */
#if !defined(__AVX512F__) || __clang_major__ >= 19 || FIT_GPU
#define FITCL_HIDDEN(constant) (constant)
#elif defined(FITCL_OPAQUE)
#define FITCL_HIDDEN(constant) ((__typeof__(constant))((constant) ^ fitcl_opaque_zero()))
#else
#define FITCL_HIDDEN(constant) ((volatile __typeof__(constant)){constant})
#endif

/* Reassociation would undo the argument reductions. */
#if (FIT_GPU || defined(__FMA__) || defined(__aarch64__) || FITCL_INTEL_CPU_LANES >= 8) &&         \
    !defined(__FAST_RELAXED_MATH__) && !defined(FITCL_MATH_BUILT_IN)
#define FITCL_MATH_INLINE 1
#else
#define FITCL_MATH_INLINE 0
#endif

#define fitcl_real FITCL_JOIN(FITCL_JOIN(fitcl_, fitcl_scalar), FITCL_MATH_LANES)
#define fitcl_bits FITCL_JOIN(fitcl_real, _bits)
#define FITCL_SPLAT(value) ((fitcl_real)(value))
#define FITCL_MAD(a, b, c) fitcl_mad(FITCL_SPLAT(a), FITCL_SPLAT(b), FITCL_SPLAT(c))
/* Defines fitcl_NAME(x), a polynomial by Horner's rule. `list` is a macro of math_constants.cl. */
#define FITCL_SERIES(name, list)                                                                   \
    FITCL_INLINE fitcl_real fitcl_##name(fitcl_real x)                                             \
    {                                                                                              \
        const fitcl_scalar series[] = {list};                                                      \
        fitcl_real horner = series[0];                                                             \
        _Pragma("unroll") for (uint power = 1; power < sizeof series / sizeof *series; power++)    \
            horner = FITCL_MAD(horner, x, series[power]);                                          \
        return horner;                                                                             \
    }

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
    FITCL_CALLED fitcl_real FITCL_TYPED(called_##name)(fitcl_real x)                               \
    {                                                                                              \
        return fitcl_##name(x);                                                                    \
    }
#define FITCL_CALLED_2(name)                                                                       \
    FITCL_CALLED fitcl_real FITCL_TYPED(called_##name)(fitcl_real x, fitcl_real y)                 \
    {                                                                                              \
        return fitcl_##name(x, y);                                                                 \
    }
/* clang-format off */
FITCL_CALLED_1(sin) FITCL_CALLED_1(cos) FITCL_CALLED_1(tan) FITCL_CALLED_1(asin)
FITCL_CALLED_1(acos) FITCL_CALLED_1(atan) FITCL_CALLED_2(atan2) FITCL_CALLED_1(exp)
FITCL_CALLED_1(exp2) FITCL_CALLED_1(exp10) FITCL_CALLED_1(expm1) FITCL_CALLED_1(sinh)
FITCL_CALLED_1(cosh) FITCL_CALLED_1(tanh) FITCL_CALLED_1(erf) FITCL_CALLED_1(log)
FITCL_CALLED_1(log2) FITCL_CALLED_1(log10) FITCL_CALLED_1(log1p) FITCL_CALLED_2(pow)
FITCL_CALLED_1(cbrt) FITCL_CALLED_2(hypot) FITCL_CALLED_2(fmod) FITCL_CALLED_1(asinh)
FITCL_CALLED_1(acosh) FITCL_CALLED_1(atanh)
/* clang-format on */
#endif

#undef FITCL_MATH_LANES
#undef FITCL_MATH_BITS
