/* The population indices of a slice that is only enqueued, which the host cannot stage. */
kernel void fitcl_number_slice(global uint *indices, uint first, uint count)
{
    size_t i = get_global_id(0);
    if (i < count)
        indices[i] = first + (uint)i;
}

/* Adds such a slice's marks of faulted individuals to `total`, whose lower word comes first. */
kernel void fitcl_count_marks(global const uchar *marks, uint count, global uint *total)
{
    const ulong share = count / get_global_size(0) + 1, first = get_global_id(0) * share;
    uint sum = 0;
    for (ulong i = first; i < min(first + share, (ulong)count); i++)
        sum += marks[i];
    if (sum && atomic_add(total, sum) > UINT_MAX - sum)
        atomic_inc(total + 1);
}
