/* Scales each gene of ragged genomes, keeping their offsets. */
kernel void scale(global const short *genomes, global const uint *offsets, uint count,
                  global const int *factor, global int *scaled, global uint *starts)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    starts[i + 1] = offsets[i + 1];
    if (i == 0)
        starts[0] = 0;
    for (uint j = offsets[i]; j < offsets[i + 1]; j++)
        scaled[j] = genomes[j] * factor[0];
}

kernel void add(global const int *scaled, global const uint *starts, uint count, global int *sums)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    int sum = 0;
    for (uint j = starts[i]; j < starts[i + 1]; j++)
        sum += scaled[j];
    sums[i] = sum;
}

/* Reads static data and results of both earlier stages. `length` is also a built-in function. */
kernel void finish(global const int *factor, global const int *sums, global const uint *starts,
                   uint length, uint count, global int *scores)
{
    size_t i = get_global_id(0);
    if (i < count)
        scores[i] = sums[i] + factor[0] + (length == starts[count] ? 0 : 1000000);
}
