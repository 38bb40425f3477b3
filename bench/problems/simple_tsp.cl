/* The C loop as a kernel: one work-item per tour. */
kernel void simple_tsp(global const ushort *tours, uint count, global const int *matrix,
                       uint cities, global long *lengths)
{
    if (get_global_id(0) >= count)
        return;
    global const ushort *tour = tours + get_global_id(0) * cities;
    long length = matrix[tour[cities - 1] * cities + tour[0]];
    for (uint j = 1; j < cities; j++)
        length += matrix[tour[j - 1] * cities + tour[j]];
    lengths[get_global_id(0)] = length;
}
