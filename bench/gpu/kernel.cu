/* One file of the corpus in CUDA, with a thread for each individual. meson.build gives the macros.
 */
#include "peer.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define QUOTED(text) #text
#define TEXT_OF(macro) QUOTED(macro)

/* Each file has a namespace, because they reuse each other's names and CUDA's. */
namespace CORPUS_NAME
{

/* Like NVRTC, which multiplies where an exponent is an int. nvcc would call the general function.
 */
[[maybe_unused]] static __device__ __forceinline__ double pow(double base, int exponent)
{
    double power = 1;
    for (int rest = abs(exponent); rest; rest /= 2, base *= base)
        if (rest % 2)
            power *= base;
    return exponent < 0 ? 1 / power : power;
}

[[maybe_unused]] static __device__ __forceinline__ double pow(double base, double exponent)
{
    return ::pow(base, exponent);
}

/* A device has no qsort. The arrays are short, so this sorts by insertion. */
template <typename Item, typename Comparison>
static __device__ __forceinline__ void qsort(Item *items, size_t count, size_t, Comparison compare)
{
    for (int i = 1; i < (int)count; i++) {
        Item moved = items[i];
        int place = i;
        for (; place > 0 && compare(&items[place - 1], &moved) > 0; place--)
            items[place] = items[place - 1];
        items[place] = moved;
    }
}

#pragma nv_diag_suppress 2361 /* C lets an initialiser narrow a number */
#include TEXT_OF(CORPUS_NAME.cuh)

template <typename Score, typename Gene, typename... Tables>
static __global__ void score(const Gene *__restrict__ genomes, Score *__restrict__ scores,
                             int count, Tables *__restrict__... tables)
{
    int individual = blockIdx.x * blockDim.x + threadIdx.x;
    if (individual < count)
        scores[individual] =
            fitness(genomes + (size_t)individual * CORPUS_GENES, CORPUS_GENES, tables...);
}

/* The kernel takes its types from the function's parameters. */
template <typename Score, typename Gene, typename Length, typename... Tables>
static const void *kernel_for(Score (*)(const Gene *, Length, Tables *...))
{
    return (const void *)score<Score, Gene, Tables...>;
}

static const bool is_added =
    peer_add_kernel(TEXT_OF(CORPUS_NAME), kernel_for((decltype(fitness) *)nullptr));

} // namespace CORPUS_NAME
