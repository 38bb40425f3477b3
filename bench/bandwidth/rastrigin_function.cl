/* So little work for each gene that a GPU should be limited by reading them. */
fit_real fitness(fit_genome g)
{
    fit_real total = 0;
    for (int j = 0; j < FIT_GENES; j++) {
        fit_real gene = fit_gene(g, j);
        total += gene * gene + 10 * (1 - cos(6.2831853f * gene));
    }
    return total;
}
