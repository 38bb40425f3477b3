/*
 * The energy of a chain of springs that hangs between two nails at height 0. Gene j is the height
 * of joint j. The least energy is that of the parabola -(j + 1) (FIT_GENES - j) / 64.
 *
 * As a function of a fit_genome, this is OpenCL C, and serves every gene type and both precisions.
 */
fit_real fitness(fit_genome g)
{
    fit_real energy = 0, previous = 0;
    for (int j = 0; j < FIT_GENES; j++) {
        fit_real height = fit_gene(g, j);
        energy += 16 * (height - previous) * (height - previous) + height;
        previous = height;
    }
    return energy + 16 * previous * previous;
}
