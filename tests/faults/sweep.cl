/* Doubles each gene into a ragged result, and scores the sum plus a bonus. */
kernel void twice(global const int *genomes, global const uint *offsets, uint count,
                  global const int *bonus, global int *doubled, global uint *starts,
                  global int *scores)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    starts[i + 1] = offsets[i + 1];
    if (i == 0)
        starts[0] = 0;
    int sum = bonus[0];
    for (uint j = offsets[i]; j < offsets[i + 1]; j++)
        sum += doubled[j] = 2 * genomes[j];
    scores[i] = sum;
}
