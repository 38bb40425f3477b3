/*
 * The stages of a trial: a digest of each genome, a reduction by a group, a ragged trail, and the
 * scores. They share one program, and take sizes as scalars, to keep compiling short. Floats are
 * only added and multiplied, in a fixed order, so that plain C gives the same bits.
 */
#pragma OPENCL FP_CONTRACT OFF

#define DIGEST(name, T, EXTENT, first, length)                                                     \
    kernel void name(global const T *genomes, EXTENT, uint count, global ulong *hashes,            \
                     global float *sums)                                                           \
    {                                                                                              \
        size_t i = get_global_id(0);                                                               \
        if (i >= count)                                                                            \
            return;                                                                                \
        ulong hash = length;                                                                       \
        float sum = 0;                                                                             \
        for (uint j = 0; j < length; j++) {                                                        \
            hash = hash * 1000003 + (ulong)(long)genomes[first + j];                               \
            sum = sum * 0.99f + (float)genomes[first + j] * 0.37f;                                 \
        }                                                                                          \
        hashes[i] = hash;                                                                          \
        sums[i] = sum;                                                                             \
    }
#define FIXED_EXTENT uint stride, uint elements
#define FIXED(name, T) DIGEST(name, T, FIXED_EXTENT, i *stride, elements)
#define RAGGED(name, T)                                                                            \
    DIGEST(name, T, global const uint *offsets, offsets[i], (offsets[i + 1] - offsets[i]))

FIXED(digest_float, float)
FIXED(digest_char, char)
FIXED(digest_ushort, ushort)
FIXED(digest_int, int)
FIXED(digest_uint, uint)
RAGGED(ragged_float, float)
RAGGED(ragged_char, char)
#ifdef cl_khr_fp64
FIXED(digest_double, double)
#endif

kernel void reduce(global const float *sums, local float *terms, global float *reduced)
{
    size_t item = get_local_id(0);
    terms[item] = sums[get_group_id(0)] * (0.3f * (float)(item + 1));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0)
        reduced[get_group_id(0)] = (terms[0] + terms[1]) + (terms[2] + terms[3]);
}

/* The lowest 0 to 3 16-bit parts of each hash. */
kernel void trail(global const ulong *hashes, uint count, global ushort *trails,
                  global uint *starts)
{
    if (get_global_id(0) > 0)
        return;
    uint end = starts[0] = 0;
    for (uint i = 0; i < count; i++) {
        for (uint j = 0; j < hashes[i] % 4; j++)
            trails[end++] = (ushort)(hashes[i] >> 16 * j);
        starts[i + 1] = end;
    }
}

kernel void score(global const float *reduced, uint columns, uint count, global float *scores)
{
    size_t i = get_global_id(0);
    for (uint column = 0; i < count && column < columns; column++)
        scores[i * columns + column] = reduced[i] * (1.1f + (float)column);
}

/* Tells equal genomes apart, by all that says where and when an individual is scored. */
kernel void score_placed(global const float *reduced, uint columns, uint count,
                         global float *scores, ulong seed, ulong generation,
                         global const uint *indices, global const float *bonus,
                         global const float *season)
{
    size_t i = get_global_id(0);
    for (uint column = 0; i < count && column < columns; column++)
        scores[i * columns + column] =
            reduced[i] * season[column % 2] + bonus[i] +
            (float)((seed + generation * 7919 + indices[i] * 31UL + column) % 65521);
}
