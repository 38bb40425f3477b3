/*
 * How far the columns of a picture, as runs, are from their clues. `clues` has a row of SIDE for
 * each column, filled up with zeros.
 */
kernel void distance_from_clues(global const uchar *values, global const uint *lengths,
                                global const uint *offsets, global const uint *clues, uint count,
                                global uint *distances)
{
    const uint individual = get_global_id(0);
    if (individual >= count)
        return;
    uint distance = 0;
    for (uint column = 0; column < SIDE; column++) {
        global const uint *runs = offsets + individual * SIDE + column;
        global const uint *clue = clues + column * SIDE;
        for (uint run = runs[0]; run < runs[1]; run++)
            if (values[run])
                distance += abs_diff(lengths[run], *clue++);
        while (*clue)
            distance += *clue++;
    }
    distances[individual] = distance;
}
