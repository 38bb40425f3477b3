/* A bowl with a local minimum near each whole point; 0 at the origin. */
fit_real fitness(fit_genome g)
{
    fit_real sum = 0;
    for (int j = 0; j < FIT_GENES; j++) {
        fit_real x = fit_gene(g, j);
        /* Each gene brings its own 10, so that nothing large cancels near the minimum. */
        sum += x * x + (10 - 10 * cos(6.283185307179586 * x));
    }
    return sum;
}
