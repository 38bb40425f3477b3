/*
 * A Gaussian mixture, with three genes for each component: the logarithm of its weight, its mean
 * and the logarithm of its width. Scores the mean and the worst negative log-likelihood of a row.
 */
#define FIT_COLUMNS 2
#define FIT_REDUCE FIT_MEAN, FIT_MAX

void term(fit_genome g, int row, fit_real *score, global const float *x)
{
    fit_real density = 0, weights = 0;
    for (int j = 0; j < FIT_GENES; j += 3) {
        fit_real weight = exp(fit_gene(g, j)), sharpness = exp(-fit_gene(g, j + 2));
        fit_real z = (x[row] - fit_gene(g, j + 1)) * sharpness;
        density += weight * sharpness * exp(-0.5 * z * z);
        weights += weight;
    }
    score[0] = score[1] = log(sqrt(2 * M_PI) * weights) - log(density + 1e-30);
}
