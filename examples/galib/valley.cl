/* A tilted bowl whose bottom, 0, is where gene j equals j / FIT_GENES. */
fit_real fitness(fit_genome g)
{
    fit_real sum = 0;
    for (int j = 0; j < FIT_GENES; j++) {
        fit_real offset = fit_gene(g, j) - (float)j / FIT_GENES;
        sum += (j + 1) * offset * offset;
    }
    return sum;
}
