/* The negative log-likelihood of three normal curves. Each term starts with work on the genes. */
fit_real term(fit_genome g, int row, global const fit_real *t, global const fit_real *y)
{
    fit_real density = 0, weights = 0;
    for (int j = 0; j < FIT_GENES; j += 3) {
        fit_real weight = exp(fit_gene(g, j)), sharpness = exp(-fit_gene(g, j + 2));
        fit_real z = (t[row] + y[row] - fit_gene(g, j + 1)) * sharpness;
        density += weight * sharpness * exp(-0.5f * z * z);
        weights += weight;
    }
    return log(2.5066283f * weights) - log(density);
}
