/* A fitness function as baseline.c compiles it. */
#ifndef BENCH_CORPUS_BASELINE_H
#define BENCH_CORPUS_BASELINE_H

#include <fitcl/base.h>

enum { MOST_TABLES = 3 };

typedef void baseline_loop(const void *genomes, void *scores, int count, int genes,
                           const void *table_0, const void *table_1, const void *table_2);

typedef struct baseline {
    const char *file, *source;
    size_t genes;
    fitcl_type gene_type, score_type, table_types[MOST_TABLES];
    baseline_loop *parallel;
    baseline_loop *parallel_simd; /* NULL in Plain C */
} baseline;

#endif
