/* Zitzler, Deb and Thiele's first problem. Its best front is score[1] = 1 - sqrt(score[0]). */
#define FIT_COLUMNS 2

void fitness(fit_genome g, fit_real *score)
{
    fit_real rest = 0;
    for (int j = 1; j < FIT_GENES; j++)
        rest += fit_gene(g, j);
    fit_real distance = 1 + 9 * rest / (FIT_GENES - 1);
    score[0] = fit_gene(g, 0);
    score[1] = distance * (1 - sqrt(score[0] / distance));
}
