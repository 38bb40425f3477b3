/*
 * A group per individual, a work-item per row or column. A line's filled runs are paired with its
 * clues in order, and each pair adds its difference; a run or clue without a partner adds itself.
 */

static inline uint line_distance(global const uchar *values, global const uint *lengths,
                                 global const uint *runs, global const uint *clues,
                                 global const uint *line_clues)
{
    const uint end = runs[1], last_clue = line_clues[1];
    uint distance = 0, clue = line_clues[0];
    /* Filled and empty runs alternate. */
    for (uint run = runs[0] + !values[runs[0]]; run < end; run += 2)
        distance += abs_diff(lengths[run], clue < last_clue ? clues[clue++] : 0u);
    while (clue < last_clue)
        distance += clues[clue++];
    return distance;
}

kernel void nonogram(global const uchar *row_values, global const uint *row_lengths,
                     global const uint *row_offsets, global const uchar *column_values,
                     global const uint *column_lengths, global const uint *column_offsets,
                     global const uint *clues, global const uint *clue_offsets, uint width,
                     uint height, uint count, global uint *distances)
{
    local uint total;
    const uint individual = get_group_id(0), lane = get_local_id(0), lanes = get_local_size(0);
    if (lane == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint distance = 0;
    if (individual < count) {
        for (uint row = lane; row < height; row += lanes)
            distance +=
                line_distance(row_values, row_lengths, row_offsets + individual * height + row,
                              clues, clue_offsets + row);
        for (uint column = lane; column < width; column += lanes)
            distance += line_distance(column_values, column_lengths,
                                      column_offsets + individual * width + column, clues,
                                      clue_offsets + height + column);
    }
    atomic_add(&total, distance);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane == 0 && individual < count)
        distances[individual] = total;
}
