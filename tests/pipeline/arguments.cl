/* Each kernel writes what it was given into its result's columns. */

#ifdef LOADERS
kernel void loaders(uint count, ulong generation, ulong seed, global const uint *indices,
                    global const int *grid, global const int *loaded, global const int *bonus,
                    global const int *own, global const int *made, int factor, int first,
                    global long *out)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    const long columns[] = {
        generation, seed,      indices[i],     grid[grid_rows * grid_cols - 1],
        loaded[4],  bonus[0],  own[2 * i + 1], made[i],
        factor,     first + i,
    };
    for (int c = 0; c < 10; c++)
        out[10 * i + c] = columns[c];
}
#else
/* Touches both ends of each allocation, so that Oclgrind sees one that is too short. */
kernel void allocators(uint count, local int *each, uint each_length, local char *rest,
                       uint rest_length, global int *scratch, uint scratch_length, global int *out)
{
    size_t group = get_group_id(0);
    if (get_local_id(0) != 0 || group >= count)
        return;
    each[each_length - 1] = rest[rest_length - 1] = 1;
    scratch[scratch_length - 1 - group] = 1;
    const int columns[] = {each_length, rest_length, scratch_length, get_local_size(0),
                           get_global_size(0)};
    for (int c = 0; c < 5; c++)
        out[5 * group + c] = columns[c];
}
#endif
