/*
 * For long genomes on a GPU: copies a slice so that element j of individual i lies at j count + i,
 * and neighbouring work-items read neighbouring addresses. A group turns one square tile in local
 * memory, which makes its reads and its writes coalesced.
 */
#define FIT_SIDE 32

kernel void fit_gene_major(global const FIT_STORED *genomes, ulong stride, uint count,
                           uint elements, global FIT_STORED *fit_transposed)
{
    local FIT_STORED tile[FIT_SIDE][FIT_SIDE + 1];
    uint tiles_across = (elements + FIT_SIDE - 1) / FIT_SIDE;
    ulong top = get_group_id(0) / tiles_across * FIT_SIDE;
    uint left = get_group_id(0) % tiles_across * FIT_SIDE;
    for (uint cell = get_local_id(0); cell < FIT_SIDE * FIT_SIDE; cell += get_local_size(0)) {
        uint row = cell / FIT_SIDE, column = cell % FIT_SIDE;
        if (top + row < count && left + column < elements)
            tile[row][column] = genomes[(top + row) * stride + left + column];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint cell = get_local_id(0); cell < FIT_SIDE * FIT_SIDE; cell += get_local_size(0)) {
        uint column = cell / FIT_SIDE, row = cell % FIT_SIDE;
        if (top + row < count && left + column < elements)
            fit_transposed[(ulong)(left + column) * count + top + row] = tile[row][column];
    }
}
