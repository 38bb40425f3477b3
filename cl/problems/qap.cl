/*
 * The sum of a[i][j] b[p[i]][p[j]] for each permutation p.
 *
 * Where either matrix is symmetric, the host adds the other to its transpose and clears `a` below
 * the diagonal; then `triangular` lets row i start at column i, which halves the work.
 * Genes are clamped and sums wrap, so a genome that is no permutation does no harm.
 *
 * CPU: a work-item per individual. It takes BAND rows at a time, which share each p[j];
 *      `a` is indexed [band][column][row of the band], with rows of zeros to fill the last band.
 * GPU: a group per individual, each ROW_ITEMS neighbours sweeping one row; BAND is 1.
 *
 * From the host: BAND and GROUP.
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

kernel void qap(global const ushort *genomes, uint stride, uint count, uint size,
                global const int *a, global const int *b, uint triangular, global long *costs)
{
    size_t individual = get_global_id(0);
    if (individual >= count)
        return;
    global const ushort *p = genomes + individual * stride;
    ulong cost = 0;
    for (uint i = 0; i < size; i += BAND) {
        global const int *rows[BAND], *band = a + (size_t)i * size;
#pragma unroll
        for (uint row = 0; row < BAND; row++)
            rows[row] = b + min((uint)p[min(i + row, size - 1)], size - 1) * size;
            /* Vectorising across j would take gathers, which are slower than these loads. */
#pragma unroll 1
        for (size_t j = triangular ? i : 0; j < size; j++) {
            size_t column = min((uint)p[j], size - 1);
#pragma unroll
            for (uint row = 0; row < BAND; row++)
                cost += (long)band[j * BAND + row] * rows[row][column];
        }
    }
    costs[individual] = cost;
}

#endif
