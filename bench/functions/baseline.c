/* One fitness function compiled as C. meson.build gives its file, its sizes and the flags. */
#include "workload.h"

#include <tgmath.h>

#include TEXT_HEADER

typedef REAL fit_real;
typedef const GENE *fit_genome;
#define global
#define fit_gene(g, j) ((fit_real)(g)[j])
#define fit_int_gene(g, j) ((int)(g)[j])
#define t_rows ROWS

#if BY_ROWS
static inline fit_real term(fit_genome g, int row, const fit_real *t, const fit_real *y);
#elif ROWS
static inline fit_real fitness(fit_genome g, const fit_real *t, const fit_real *y);
#else
static inline fit_real fitness(fit_genome g);
#endif

#include SOURCE_FILE

__attribute__((always_inline, flatten)) static inline fit_real
score(fit_genome g, const fit_real *t, const fit_real *y)
{
#if BY_ROWS
    fit_real total = 0;
    for (int row = 0; row < ROWS; row++)
        total += term(g, row, t, y);
    return total;
#elif ROWS
    return fitness(g, t, y);
#else
    return (void)t, (void)y, fitness(g);
#endif
}

static void parallel(const void *genomes, size_t count, const void *t, const void *y, void *scores)
{
#pragma omp parallel for
    for (size_t i = 0; i < count; i++)
        ((fit_real *)scores)[i] = score((fit_genome)genomes + i * FIT_GENES, t, y);
}

static void parallel_simd(const void *genomes, size_t count, const void *t, const void *y,
                          void *scores)
{
#pragma omp parallel for simd
    for (size_t i = 0; i < count; i++)
        ((fit_real *)scores)[i] = score((fit_genome)genomes + i * FIT_GENES, t, y);
}

const workload SYMBOL = {NAME,         TEXT,    COUNT, FIT_GENES, ROWS,         sizeof(GENE),
                         sizeof(REAL), BY_ROWS, FLOOR, parallel,  parallel_simd};
