/*
 * The sum of a[i][j] b[p[i]][p[j]] for each permutation p.
 *
 * Where either matrix is symmetric, the host adds the other to its transpose and clears `a` below
 * the diagonal; then `triangular` lets row i start at column i, which halves the work.
 * Genes are clamped and sums wrap, so a genome that is no permutation does no harm.
 *
 * CPU: a work-item per individual. It transposes a band of 8 rows of b into private memory, where
 *      one load then fetches b[p[i]][p[j]] for all 8. `a` is indexed [band][column][row of the
 * band], with rows of zeros to fill the last band. `b` ends in 3 spare entries. GPU: a group per
 * individual, each ROW_ITEMS neighbours sweeping one row of both matrices.
 *
 * From the host: GROUP, and COLUMNS, a multiple of 4 that is at least `size`.
 */

#if FIT_GPU

#define ROW_ITEMS 16

kernel void qap(global const ushort *genomes, uint stride, uint count, uint size,
                global const int *a, global const int *b, uint triangular, global long *costs)
{
    local ulong shares[GROUP];
    global const ushort *p = genomes + get_group_id(0) * stride;
    uint id = get_local_id(0);
    ulong cost = 0;
    for (uint i = id / ROW_ITEMS; i < size; i += GROUP / ROW_ITEMS) {
        global const int *row = b + min((uint)p[i], size - 1) * size;
        for (uint j = (triangular ? i : 0) + id % ROW_ITEMS; j < size; j += ROW_ITEMS)
            cost += (long)a[i * size + j] * row[min((uint)p[j], size - 1)];
    }
    shares[id] = cost;
    for (uint step = GROUP / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step)
            shares[id] += shares[id + step];
    }
    if (id == 0)
        costs[get_group_id(0)] = shares[0];
}

#else

#define INLINE static __attribute__((always_inline))

/* Shuffles that stay within each half of a vector, which CPUs do in one step. */
INLINE int8 low_singles(int8 x, int8 y)
{
    return (int8)(x.s0, y.s0, x.s1, y.s1, x.s4, y.s4, x.s5, y.s5);
}

INLINE int8 high_singles(int8 x, int8 y)
{
    return (int8)(x.s2, y.s2, x.s3, y.s3, x.s6, y.s6, x.s7, y.s7);
}

/* Through memory, as Oclgrind crashes on (int8)(low, high). */
INLINE int8 joined(int4 low, int4 high)
{
    int both[8];
    vstore4(low, 0, both);
    vstore4(high, 1, both);
    return vload8(0, both);
}

INLINE void transpose_band(global const int *const *rows, size_t size, int8 *columns)
{
    for (size_t k = 0; k < size; k += 4) {
        int8 pairs[4];
#pragma unroll
        for (uint row = 0; row < 4; row++)
            pairs[row] = joined(vload4(0, rows[row] + k), vload4(0, rows[row + 4] + k));
        int8 even_low = low_singles(pairs[0], pairs[2]), odd_low = low_singles(pairs[1], pairs[3]);
        int8 even_high = high_singles(pairs[0], pairs[2]);
        int8 odd_high = high_singles(pairs[1], pairs[3]);
        columns[k] = low_singles(even_low, odd_low);
        columns[k + 1] = high_singles(even_low, odd_low);
        columns[k + 2] = low_singles(even_high, odd_high);
        columns[k + 3] = high_singles(even_high, odd_high);
    }
}

kernel void qap(global const ushort *genomes, uint stride, uint count, uint size,
                global const int *a, global const int *b, uint triangular, global long *costs)
{
    size_t individual = get_global_id(0);
    if (individual >= count)
        return;
    global const ushort *p = genomes + individual * stride;
    int8 columns[COLUMNS];
    ulong8 sums = 0;
    for (uint i = 0; i < size; i += 8) {
        global const int *rows[8];
#pragma unroll
        for (uint row = 0; row < 8; row++)
            rows[row] = b + min((uint)p[min(i + row, size - 1)], size - 1) * size;
        transpose_band(rows, size, columns);
        global const int8 *band = (global const int8 *)(a + i * size);
#pragma unroll 2
        for (size_t j = triangular ? i : 0; j < size; j++)
            sums += as_ulong8(convert_long8(band[j]) *
                              convert_long8(columns[min((uint)p[j], size - 1)]));
    }
    costs[individual] =
        sums.s0 + sums.s1 + sums.s2 + sums.s3 + sums.s4 + sums.s5 + sums.s6 + sums.s7;
}

#endif
