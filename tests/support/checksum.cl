/* Three columns that depend on every element of a genome, and on its place in it. */
kernel void checksum(global const GENE *genomes, uint stride, uint elements, uint count,
                     global long *sums)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    global const GENE *genome = genomes + i * stride;
    long sum = 0;
    for (uint j = 0; j < elements; j++)
        sum += (long)genome[j] * (j + 1);
    sums[3 * i] = sum;
    sums[3 * i + 1] = (long)genome[0];
    sums[3 * i + 2] = (long)genome[elements - 1];
}
