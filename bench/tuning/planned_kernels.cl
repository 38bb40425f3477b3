/* Kernels as users write them, each of which leaves its group size to the planner. */

/* A work-item per individual, with next to nothing to do. */
kernel void cheap(global const float *genomes, uint count, global float *scores)
{
    size_t individual = get_global_id(0);
    if (individual < count)
        scores[individual] = genomes[individual] * (1 - genomes[individual]);
}

/* A work-item per individual, which follows its genes through a table. */
kernel void lookups(global const uint *genomes, uint count, global const uint *table,
                    global uint *scores)
{
    size_t individual = get_global_id(0);
    if (individual >= count)
        return;
    uint state = 0;
    for (int gene = 0; gene < FIT_GENES; gene++)
        state = table[(state ^ genomes[individual * FIT_GENES + gene]) % TABLE_ROWS];
    scores[individual] = state;
}

/* A group per individual, with a tree reduction in local memory. */
kernel void reduction(global const uint *genomes, local uint *sums, global uint *scores)
{
    global const uint *genome = genomes + get_group_id(0) * FIT_GENES;
    uint item = get_local_id(0), sum = 0;
    for (uint gene = item; gene < FIT_GENES; gene += get_local_size(0))
        sum += genome[gene] ^ genome[gene] >> 7;
    sums[item] = sum;
    for (uint reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < reach)
            sums[item] += sums[item + reach];
    }
    if (item == 0)
        scores[get_group_id(0)] = sums[0];
}

/* A work-item per pixel of each individual's picture, in three dimensions. */
kernel void picture(global const float *genomes, uint count, global float *scores)
{
    size_t x = get_global_id(0), y = get_global_id(1), individual = get_global_id(2);
    if (x >= SIDE || y >= SIDE || individual >= count)
        return;
    global const float *genes = genomes + individual * FIT_GENES;
    float dx = (float)(int)x / SIDE - genes[0], dy = (float)(int)y / SIDE - genes[1];
    scores[(individual * SIDE + y) * SIDE + x] = genes[2] / (genes[3] + dx * dx + dy * dy);
}
