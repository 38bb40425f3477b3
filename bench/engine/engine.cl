/* Sums a genome's squares ROUNDS times over; a device that is told more rounds is that much slower.
 */
kernel void squares(global const float *genomes, uint count, global float *scores)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    float sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        sum *= 0; /* not removable, since the sum might be infinite */
        for (int j = 0; j < FIT_GENES; j++)
            sum += genomes[i * FIT_GENES + j] * genomes[i * FIT_GENES + j];
    }
    scores[i] = sum;
}
