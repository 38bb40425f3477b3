/* Byte genes from 0 to 31, and a table with the cost of each pair of neighbours. */
fit_real fitness(fit_genome g, global const fit_real *t, global const fit_real *y)
{
    fit_real total = 0;
    for (int j = 1; j < FIT_GENES; j++)
        total += t[fit_int_gene(g, j - 1) * 32 + fit_int_gene(g, j)] + y[j];
    return total;
}
