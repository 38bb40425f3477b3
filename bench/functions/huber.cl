/* A broken line under Huber's loss: selects and no transcendental function. */
static inline fit_real loss(fit_real miss)
{
    return fabs(miss) < 1 ? 0.5f * miss * miss : fabs(miss) - 0.5f;
}

fit_real fitness(fit_genome g, global const fit_real *t, global const fit_real *y)
{
    fit_real knee = fit_gene(g, 0), level = fit_gene(g, 1);
    fit_real rise = fit_gene(g, 2), fall = fit_gene(g, 3), cap = fit_gene(g, 4), total = 0;
    for (int row = 0; row < t_rows; row++) {
        fit_real along = t[row] - knee;
        total += loss(fmin(level + (along < 0 ? rise : -fall) * along, cap) - y[row]);
    }
    return total;
}
