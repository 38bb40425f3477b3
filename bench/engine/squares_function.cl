/* The score of engine.cl as a fitness function. */
fit_real fitness(fit_genome g)
{
    fit_real sum = 0;
    for (int j = 0; j < FIT_GENES; j++)
        sum += fit_gene(g, j) * fit_gene(g, j);
    return sum;
}
