/* A wide bowl with a product of waves on it; 0 at the origin. frequency[j] is 1 / sqrt(j + 1). */
fit_real fitness(fit_genome g, global const fit_real *frequency)
{
    fit_real squares = 0, waves = 1;
    for (int j = 0; j < FIT_GENES; j++) {
        fit_real x = fit_gene(g, j);
        squares += x * x;
        waves *= cos(x * frequency[j]);
        /* Long products would fade into denormal numbers, which are slow and change nothing. */
        waves = fabs(waves) < 1e-25 ? 0 : waves;
    }
    return squares / 4000 + (1 - waves);
}
