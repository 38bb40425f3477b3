/* The score shows all that reached the kernel. `gate` lets a test stop or fail a rank's slice. */
kernel void probe(global const float *genomes, uint genes, global const float *table, float scale,
                  uint gate, ulong seed, ulong generation, uint count, global float *scores)
{
    size_t i = get_global_id(0);
    if (i < count)
        scores[i] = (genomes[i * genes] + genomes[i * genes + genes - 1]) * scale + table[1] +
                    (float)(1000 * seed + 100 * generation + gate);
}
