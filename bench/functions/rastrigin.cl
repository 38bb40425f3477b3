/* Many genes and one cosine for each. */
fit_real fitness(fit_genome g)
{
    fit_real total = 10.0f * FIT_GENES;
    for (int j = 0; j < FIT_GENES; j++) {
        fit_real gene = fit_gene(g, j);
        total += gene * gene - 10.0f * cos(6.2831853f * gene);
    }
    return total;
}
