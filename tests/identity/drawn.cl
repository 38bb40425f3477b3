/* A fitness function that runs in vector lanes, with built-ins that round and a random draw. */
#define FIT_COLUMNS 2

void fitness(fit_genome g, fit_real *score)
{
    fit_real sum = 0;
    for (int j = 0; j < FIT_GENES; j++)
        sum += cos(fit_gene(g, j)) * fit_gene(g, j);
    score[0] = sum;
    score[1] = fit_uniform(g, 0);
}
