/* One fitness function compiled as Plain C or Best C. A meson.build gives the macros and flags. */
#include "baseline.h"

#include CORPUS_TEXT_HEADER

#include CORPUS_FILE /* NOLINT(bugprone-suspicious-include): the loops must be able to inline it */

#ifdef CORPUS_TERM_ROWS
static inline CORPUS_SCORE fitness(const CORPUS_GENE *x, int n, const CORPUS_TABLE_0 *table_0,
                                   const CORPUS_TABLE_1 *table_1)
{
    CORPUS_SCORE total = 0;
    for (int row = 0; row < CORPUS_TERM_ROWS; row++)
        total += term(x, n, row, table_0, table_1);
    return total;
}
#endif

#if CORPUS_BEST
#define CORPUS_LOOP __attribute__((flatten)) static void
#define CORPUS_LENGTH CORPUS_GENES
#else
#define CORPUS_LOOP static void
#define CORPUS_LENGTH genes
#endif

#define CORPUS_SCORE_OF(i)                                                                         \
    fitness((const CORPUS_GENE *)genomes + CORPUS_LENGTH * (size_t)(i), CORPUS_LENGTH CORPUS_TABLES)

/* NOLINTBEGIN(misc-unused-parameters): most functions take fewer tables */
CORPUS_LOOP parallel(const void *restrict genomes, void *restrict scores, int count, int genes,
                     const void *restrict table_0, const void *restrict table_1,
                     const void *restrict table_2)
{
#pragma omp parallel for
    for (int i = 0; i < count; i++)
        ((CORPUS_SCORE *)scores)[i] = CORPUS_SCORE_OF(i);
}

#if CORPUS_BEST
CORPUS_LOOP parallel_simd(const void *restrict genomes, void *restrict scores, int count, int genes,
                          const void *restrict table_0, const void *restrict table_1,
                          const void *restrict table_2)
{
#pragma omp parallel for simd
    for (int i = 0; i < count; i++)
        ((CORPUS_SCORE *)scores)[i] = CORPUS_SCORE_OF(i);
}
#endif
/* NOLINTEND(misc-unused-parameters) */

const baseline CORPUS_SYMBOL = {
    .file = CORPUS_FILE,
    .source = CORPUS_TEXT,
    .genes = CORPUS_GENES,
    .gene_type = FITCL_TYPE_OF((CORPUS_GENE)0),
    .score_type = FITCL_TYPE_OF((CORPUS_SCORE)0),
    .table_types = {FITCL_TYPE_OF((CORPUS_TABLE_0)0), FITCL_TYPE_OF((CORPUS_TABLE_1)0),
                    FITCL_TYPE_OF((CORPUS_TABLE_2)0)},
    .parallel = parallel,
#if CORPUS_BEST
    .parallel_simd = parallel_simd,
#endif
};
