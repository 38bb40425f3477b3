/* Two objectives with a convex front, reached where all genes but the first are 0. */
#define FIT_COLUMNS 2

void fitness(fit_genome g, fit_real *score)
{
    fit_real rest = 0;
    for (int j = 1; j < FIT_GENES; j++)
        rest += fit_gene(g, j);
    fit_real height = 1 + 9 * rest / (FIT_GENES - 1);
    score[0] = fit_gene(g, 0);
    score[1] = height * (1 - sqrt(fit_gene(g, 0) / height));
}
