fit_real fitness(fit_genome g)
{
    fit_real sum = 0;
    for (int j = 0; j < FIT_GENES; j++) {
        fit_real x = fit_gene(g, j);
        sum += x * x + 10 - 10 * cos(2 * M_PI * x);
    }
    return sum;
}
