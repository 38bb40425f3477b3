/* Hill's curve under a Cauchy loss: pow and log. */
fit_real fitness(fit_genome g, global const fit_real *t, global const fit_real *y)
{
    fit_real total = 0;
    for (int row = 0; row < t_rows; row++) {
        fit_real bound = pow((t[row] + 0.01f) * fit_gene(g, 0), fit_gene(g, 1));
        fit_real miss = fit_gene(g, 2) * bound / (1 + bound) - y[row];
        total += log(1 + pow(miss, 2.0f));
    }
    return total;
}
