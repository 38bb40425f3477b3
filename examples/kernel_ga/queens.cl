/*
 * Counts the pairs of queens that attack each other. Gene c is the row of the queen in column c.
 * A group scores one board: its work-items share out the columns, then add up their counts.
 */
kernel void attacks(global const uchar *boards, local int *counts, global int *scores)
{
    global const uchar *row = boards + get_group_id(0) * FIT_GENES;
    int item = get_local_id(0), items = get_local_size(0), count = 0;
    for (int a = item; a < FIT_GENES; a += items)
        for (int b = a + 1; b < FIT_GENES; b++)
            count += row[a] == row[b] || abs(row[a] - row[b]) == b - a;

    counts[item] = count;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0) {
        for (int other = 1; other < items; other++)
            count += counts[other];
        scores[get_group_id(0)] = count;
    }
}
