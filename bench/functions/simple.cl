/*
 * What a descriptor alone gives: the function as it stands, with one work-item per individual.
 * The function's source follows this file.
 */
float term(global const float *x, int n, int row, global const float *t, global const float *y);
#if TAKES_DATA
float fitness(global const float *x, int n, global const float *t, global const float *y);
#else
float fitness(global const float *x, int n);
#endif

kernel void simple(global const float *genomes, uint count, global const float *t,
                   global const float *y, global float *scores)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    global const float *x = genomes + i * FIT_GENES;
#if BY_ROWS
    float total = 0;
    for (int row = 0; row < t_rows; row++)
        total += term(x, FIT_GENES, row, t, y);
    scores[i] = total;
#elif TAKES_DATA
    scores[i] = fitness(x, FIT_GENES, t, y);
#else
    scores[i] = fitness(x, FIT_GENES);
#endif
}

/* These make OpenCL C of the functions, which use `const` only for their pointers. */
#define const global const
#define cosf cos
#define expf exp
#define sinf sin
