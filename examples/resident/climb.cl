/* Hill climbers: each keeps its child if that is no worse, and then makes the next child. */
#include <fitcl/random.cl>

kernel void climb(global float *parents, global float *costs, global float *children,
                  global const float *child_costs, uint first, uint generation)
{
    size_t i = get_global_id(0);
    global float *parent = parents + i * GENES, *child = children + i * GENES;
    bool accepts = generation == 1 || (generation > 1 && child_costs[i] <= costs[i]);
    if (accepts)
        costs[i] = child_costs[i];

    fitcl_random random = fitcl_random_start(1, generation, first + (uint)i, 0);
    float step = exp2(-12 * fitcl_random_uniform(&random));
    for (uint j = 0; j < GENES; j++) {
        parent[j] = generation == 0 ? 0 : accepts ? child[j] : parent[j];
        child[j] = parent[j] + step * fitcl_random_normal(&random);
    }
}
