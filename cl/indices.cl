/* The population indices of a slice that is only enqueued, which the host cannot stage. */
kernel void fitcl_number_slice(global uint *indices, uint first, uint count)
{
    size_t i = get_global_id(0);
    if (i < count)
        indices[i] = first + (uint)i;
}
