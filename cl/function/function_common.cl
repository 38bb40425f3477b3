/*
 * What both forms of a fitness function start from. The host defines:
 *
 *     FIT_PRECISION        32 or 64
 *     FIT_STORED           the type of a genome's elements, FIT_ELEMENTS of which make a genome
 *     FIT_GENE_BITS        1 for packed bits, else the size of FIT_STORED
 *     FIT_INT              what fit_int_gene returns
 *     FIT_DRAWS            0, FIT_SHARED_DRAWS or FIT_OWN_DRAWS
 *     FIT_LANES, FIT_LOADS individuals per work-item, and the way to their genes
 */
#include <fitcl/random.cl>

/* Oclgrind ignores -w, and prints the count of warnings. */
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#pragma clang diagnostic ignored "-Wparentheses-equality"
#pragma OPENCL FP_CONTRACT ON

#define FIT_SHARED_DRAWS 1
#define FIT_OWN_DRAWS 2

#define FIT_LOAD_DIRECT 0
#define FIT_LOAD_WHOLE 1
#define FIT_LOAD_WINDOW 2
#define FIT_LOAD_TILE 3
#define FIT_LOAD_TRANSPOSED 4
#define FIT_LOAD_WALK 5

#define FIT_INLINE static inline __attribute__((always_inline))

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

#if FIT_GPU
#define FIT_MATH(name) name
#else
#define FIT_MATH(name) fitcl_##name
#define FITCL_MATH_LANES 1
#define FITCL_MATH_BITS 32
#include <fitcl/math.cl>
#if FIT_PRECISION == 64
#define FITCL_MATH_LANES 1
#define FITCL_MATH_BITS 64
#include <fitcl/math.cl>
#endif
#endif

/* The slice as a kernel gets it. */
typedef struct fit_slice {
    global const FIT_STORED *genomes;
    ulong stride;
    uint count;
    ulong seed;
    uint generation;
    global const uint *indices;
} fit_slice;

/* Gene j, given the element that holds it. */
#if FIT_GENE_BITS == 1
#define FIT_ELEMENT_OF(j) ((uint)(j) / 32)
#define FIT_GENE_IN(element, j) ((element) >> (j)&1)
#else
#define FIT_ELEMENT_OF(j) (j)
#define FIT_GENE_IN(element, j) (element)
#endif

/* Draws are floats in either precision, like the host's. */
FIT_INLINE fit_real fit_draw(const fit_slice *slice, uint individual, uint stream, uint draw,
                             bool normal)
{
    fitcl_random random = {slice->seed, draw, stream, individual, slice->generation};
    uint4 words = fitcl_random_bits(&random);
    float first = fitcl_uniform_from(words.x);
    if (!normal)
        return first;
    return sqrt(-2 * FIT_MATH(log)(1 - first)) *
           FIT_MATH(cos)(FITCL_TURN * fitcl_uniform_from(words.y));
}
