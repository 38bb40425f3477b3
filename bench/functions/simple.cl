/*
 * What a descriptor alone gives: the function as it stands, with one work-item per individual.
 * The function's source follows this file.
 */
typedef float fit_real;
typedef global const float *fit_genome;
#define fit_gene(g, j) ((g)[j])

#if BY_ROWS
fit_real term(fit_genome g, int row, global const float *t, global const float *y);
#elif TAKES_DATA
fit_real fitness(fit_genome g, global const float *t, global const float *y);
#else
fit_real fitness(fit_genome g);
#endif

kernel void simple(global const float *genomes, uint count, global const float *t,
                   global const float *y, global float *scores)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    fit_genome g = genomes + i * FIT_GENES;
#if BY_ROWS
    float total = 0;
    for (int row = 0; row < t_rows; row++)
        total += term(g, row, t, y);
    scores[i] = total;
#elif TAKES_DATA
    scores[i] = fitness(g, t, y);
#else
    scores[i] = fitness(g);
#endif
}
