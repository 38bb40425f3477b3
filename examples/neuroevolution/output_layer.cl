/* The rest of a network, given its hidden units' sums. A genome holds W1, then the output weights.
 */
kernel void output_layer(global const float *genomes, uint count, global const float *sums,
                         global const float *labels, global float *errors)
{
    size_t network = get_global_id(0);
    if (network >= count)
        return;
    global const float *weights = genomes + (network + 1) * FIT_GENES - HIDDEN;
    float error = 0;
    for (int point = 0; point < POINTS; point++) {
        float miss = -labels[point];
        for (int unit = 0; unit < HIDDEN; unit++)
            miss += weights[unit] * fmax(sums[(network * HIDDEN + unit) * POINTS + point], 0);
        error += miss * miss;
    }
    errors[network] = error / POINTS;
}
