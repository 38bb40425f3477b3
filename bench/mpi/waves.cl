/* The squared error of a sum of waves over a table: much arithmetic for few bytes of genome. */
fit_real term(fit_genome g, int row, global const float *points)
{
    fit_real model = 0;
    for (int j = 0; j < FIT_GENES; j += 2)
        model += fit_gene(g, j) * sin(fit_gene(g, j + 1) * points[2 * row]);
    fit_real miss = model - points[2 * row + 1];
    return miss * miss;
}
