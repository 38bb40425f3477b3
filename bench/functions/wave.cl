/* The squared error of a damped wave against a table. */
fit_real fitness(fit_genome g, global const fit_real *t, global const fit_real *y)
{
    fit_real height = fit_gene(g, 0), damping = fit_gene(g, 1);
    fit_real pace = fit_gene(g, 2), shift = fit_gene(g, 3), total = 0;
    for (int row = 0; row < t_rows; row++) {
        fit_real miss = height * exp(-damping * t[row]) * sin(pace * t[row] + shift) - y[row];
        total += miss * miss;
    }
    return total;
}
