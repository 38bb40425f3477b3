/* Next to no work, so that what is timed is the way there and back. */
kernel void first_gene(global const float *genomes, uint stride, uint count, global float *scores)
{
    size_t i = get_global_id(0);
    if (i < count)
        scores[i] = genomes[i * stride];
}
