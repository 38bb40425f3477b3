/*
 * What all forms of a fitness function start from. The host defines:
 *
 *     FIT_RESULT           the type of the scores
 *     FIT_DOUBLE_MATH      whether functions of doubles are called
 *     FIT_STORED           the type of a genome's elements, FIT_ELEMENTS of which make a genome
 *     FIT_GENE_BITS        1 for packed bits, else the size of FIT_STORED
 *     FIT_DRAWS            0, FIT_SHARED_DRAWS or FIT_OWN_DRAWS
 *     FIT_LANES, FIT_LOADS individuals per work-item, and the way to their genes
 */

/* Oclgrind ignores -w, and prints the count of warnings. */
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#pragma clang diagnostic ignored "-Wparentheses-equality"

/*
 * What the compiler fuses is one expression for a CPU, since wide vectors have no fma(). For a GPU
 * it is a call of fma(), and the rest is shut off, as NVIDIA's assembler fuses across statements.
 */
#if FIT_GPU && !defined(__FAST_RELAXED_MATH__) && !defined(FITCL_MATH_BUILT_IN)
#pragma OPENCL FP_CONTRACT OFF
#else
#pragma OPENCL FP_CONTRACT ON
#endif

#include <fitcl/random.cl>

#define FIT_SHARED_DRAWS 1
#define FIT_OWN_DRAWS 2

#define FIT_LOAD_DIRECT 0
#define FIT_LOAD_WHOLE 1
#define FIT_LOAD_WINDOW 2
#define FIT_LOAD_TILE 3
#define FIT_LOAD_SEVERAL 4
#define FIT_LOAD_WALK 5

#define FIT_INLINE static inline __attribute__((always_inline))
#define FIT_ROUTINE __attribute__((noinline)) bool

typedef FIT_RESULT fit_total;

#define FITCL_MATH_LANES 1
#define FITCL_MATH_BITS 32
#include <fitcl/math.cl>
#if FIT_DOUBLE_MATH
#define FITCL_MATH_LANES 1
#define FITCL_MATH_BITS 64
#include <fitcl/math.cl>
#endif

#define FIT_RARELY(condition) FITCL_RARELY(condition)
/* A function of math.cl, for one float. */
#if FIT_GPU
#define FIT_MATH(name) fitcl_##name##_float
#else
#define FIT_MATH(name) fitcl_##name
#endif

/* The slice as a kernel gets it. */
typedef struct fit_slice {
    global const FIT_STORED *genomes;
    ulong stride;
    uint count;
    uint first; /* the index in the population from which it counts, unless it has `indices` */
    ulong generation, seed;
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
FIT_INLINE float fit_draw(const fit_slice *slice, uint individual, uint stream, uint draw,
                          bool normal)
{
    fitcl_random random = {slice->seed, draw, stream, individual, (uint)slice->generation};
    uint4 words = fitcl_random_bits(&random);
    float first = fitcl_uniform_from(words.x);
    if (!normal)
        return first;
    return FIT_MATH(sqrt)(-2 * FIT_MATH(log)(1 - first)) *
           FIT_MATH(cos)(FITCL_TURN * fitcl_uniform_from(words.y));
}

/*
 * Notes that a guard failed, for src/function/faults.c. `faults` starts as zeros: the complement of
 * the first individual that is known to fail, the number of records, and those. Only a fault that
 * comes before all known ones is recorded. A record names its slice, since several may run before
 * the host looks.
 */
#define FIT_FAULT_RECORDS 20
FIT_INLINE void fit_record_fault(global uint *faults, const fit_slice *slice, uint individual,
                                 uint site, int index)
{
    if (atomic_max(faults, ~individual) >= ~individual)
        return;
    uint record = atomic_inc(faults + 1);
    if (record >= FIT_FAULT_RECORDS)
        return;
    vstore3((uint3)(individual, site, index), 2 * record, faults + 2);
    vstore3((uint3)(slice->first, (uint)slice->generation, (uint)(slice->generation >> 32)),
            2 * record + 1, faults + 2);
}
