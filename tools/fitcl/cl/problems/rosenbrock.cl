/* A narrow, curved valley; 0 where all genes are 1. */
fit_real fitness(fit_genome g)
{
    fit_real sum = 0, x = fit_gene(g, 0);
    for (int j = 1; j < FIT_GENES; j++) {
        fit_real next = fit_gene(g, j), across = next - x * x, along = x - 1;
        sum += 100 * across * across + along * along;
        x = next;
    }
    return sum;
}
