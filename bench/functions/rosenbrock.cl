/* Hardly any arithmetic, and each gene is read twice: memory sets the speed. */
fit_real fitness(fit_genome g)
{
    fit_real total = 0;
    for (int j = 0; j + 1 < FIT_GENES; j++) {
        fit_real gene = fit_gene(g, j), valley = fit_gene(g, j + 1) - gene * gene;
        total += 100 * valley * valley + (1 - gene) * (1 - gene);
    }
    return total;
}
