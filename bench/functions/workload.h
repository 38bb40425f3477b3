/* A fitness function with its sizes, as baseline.c compiles it. */
#ifndef BENCH_FUNCTIONS_WORKLOAD_H
#define BENCH_FUNCTIONS_WORKLOAD_H

#include <stdbool.h>
#include <stddef.h>

typedef void workload_loop(const void *genomes, size_t count, const void *t, const void *y,
                           void *scores);

typedef struct workload {
    const char *name, *source;
    size_t count, genes, rows;
    size_t gene_bytes, real_bytes;
    bool by_rows;
    double floor;
    workload_loop *parallel, *parallel_simd;
} workload;

#endif
