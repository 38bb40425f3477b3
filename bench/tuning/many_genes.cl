/* Schwefel's function: little arithmetic for each of many genes, so loading them matters. */
fit_real fitness(fit_genome g)
{
    fit_real total = 418.9829f * FIT_GENES;
    for (int gene = 0; gene < FIT_GENES; gene++) {
        fit_real x = fit_gene(g, gene);
        total -= x * sin(sqrt(fabs(x)));
    }
    return total;
}
