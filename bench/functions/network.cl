/* One hidden layer of tanh units, three genes for each. */
fit_real fitness(fit_genome g, global const fit_real *t, global const fit_real *y)
{
    fit_real total = 0;
    for (int row = 0; row < t_rows; row++) {
        fit_real miss = -y[row];
        for (int j = 0; j < FIT_GENES; j += 3)
            miss += fit_gene(g, j + 2) * tanh(fit_gene(g, j) * t[row] - fit_gene(g, j + 1));
        total += miss * miss;
    }
    return total;
}
