/* The damped wave for few individuals and many rows. */
fit_real term(fit_genome g, int row, global const fit_real *t, global const fit_real *y)
{
    fit_real envelope = fit_gene(g, 0) * exp(-fit_gene(g, 1) * t[row]);
    fit_real miss = envelope * sin(fit_gene(g, 2) * t[row] + fit_gene(g, 3)) - y[row];
    return miss * miss;
}
