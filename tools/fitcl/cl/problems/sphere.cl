/* The squared distance from the origin. */
fit_real fitness(fit_genome g)
{
    fit_real sum = 0;
    for (int j = 0; j < FIT_GENES; j++) {
        fit_real x = fit_gene(g, j);
        sum += x * x;
    }
    return sum;
}
