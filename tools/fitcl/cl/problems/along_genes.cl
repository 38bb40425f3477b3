/*
 * sphere.c and rosenbrock.c for long genomes. They do so little with each gene that bringing the
 * genes of several individuals into one vector would cost more than the function. Here a vector
 * holds 16 neighbouring genes of one individual instead, and there are at least 16 terms.
 *
 * CPU: a work-item per TEAM individuals. Memory sets the pace, and a core fetches more when it
 *      reads several distant streams than when it reads one.
 * GPU: 16 neighbouring work-items per individual.
 *
 * From the host: ROSENBROCK (0 or 1), REAL, FUSED (whether fma is fast), GROUP and TEAM.
 */
#pragma OPENCL FP_CONTRACT OFF

#define INLINE static __attribute__((always_inline))
#define PASTE(a, b) a##b
#define VECTOR(type, lanes) PASTE(type, lanes)
#define TERMS (FIT_GENES - ROSENBROCK)

#if FUSED
#define MULTIPLY_ADD fma
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

#if FIT_GPU
typedef REAL reals;
#define LOAD(genes) (*(genes))
#else
typedef VECTOR(REAL, 16) reals;
#define LOAD(genes) vload16(0, genes)
#endif

INLINE reals add_terms(reals sums, global const REAL *genes)
{
    reals x = LOAD(genes);
#if ROSENBROCK
    reals across = MULTIPLY_ADD(-x, x, LOAD(genes + 1)), along = x - 1;
    return sums + MULTIPLY_ADD(100 * across, across, along * along);
#else
    return MULTIPLY_ADD(x, x, sums);
#endif
}

#if FIT_GPU

kernel void along_genes(global const REAL *genomes, uint stride, uint count, global REAL *scores)
{
    local REAL shares[GROUP];
    size_t individual = get_global_id(0) / 16;
    uint id = get_local_id(0), lane = id % 16;
    REAL sum = 0;
    for (uint j = lane; individual < count && j < TERMS; j += 16)
        sum = add_terms(sum, genomes + individual * stride + j);
    shares[id] = sum;
    for (uint step = 8; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < step)
            shares[id] += shares[id + step];
    }
    if (lane == 0 && individual < count)
        scores[individual] = shares[id];
}

#else

#define STREAMS (16 / sizeof(REAL)) /* their sums fill half of AVX2's registers */

/* Adds the terms that fill no whole vector, and then all lanes. */
INLINE REAL finish(reals sums, global const REAL *genome)
{
    if (TERMS % 16 != 0) {
        reals lanes = (reals)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        sums = lanes < (REAL)(16 - TERMS % 16) ? sums : add_terms(sums, genome + TERMS - 16);
    }
    REAL parts[16]; /* as Oclgrind loses track of .lo and .hi */
    vstore16(sums, 0, parts);
    vstore8(vload8(0, parts) + vload8(1, parts), 0, parts);
    vstore4(vload4(0, parts) + vload4(1, parts), 0, parts);
    return (parts[0] + parts[2]) + (parts[1] + parts[3]);
}

kernel void along_genes(global const REAL *genomes, uint stride, uint count, global REAL *scores)
{
    size_t first = get_global_id(0) * TEAM, last = min(first + TEAM, (size_t)count) - 1;
    size_t share = (last - first) / STREAMS + 1;
    for (size_t step = first; step < first + share; step++) {
        size_t individuals[STREAMS];
        reals sums[STREAMS];
#pragma unroll
        for (uint i = 0; i < STREAMS; i++) {
            individuals[i] = min(step + i * share, last);
            sums[i] = 0;
        }
        for (size_t j = 0; j + 16 <= TERMS; j += 16)
#pragma unroll
            for (uint i = 0; i < STREAMS; i++)
                sums[i] = add_terms(sums[i], genomes + individuals[i] * stride + j);
#pragma unroll
        for (uint i = 0; i < STREAMS; i++)
            scores[individuals[i]] = finish(sums[i], genomes + individuals[i] * stride);
    }
}

#endif
