/* Unlike kernels for the planner and the tuner. */
#ifndef BENCH_TUNING_WORKLOADS_H
#define BENCH_TUNING_WORKLOADS_H

#include "bench.h"

typedef struct workload {
    const char *name;     /* also of the kernel, unless there is a function */
    const char *function; /* a fitness function's source */
    fitcl_type type;      /* of genes and scores */
    size_t count, genes, columns;
    fitcl_work work;
} workload;

/* NULL past the end. */
const workload *workload_at(size_t index);
/* A `group` of rank 0 is left to the planner. NULL when the device refuses a pinned one. */
fitcl_evaluator *workload_evaluator(const workload *self, fitcl_grid group);
/* Seeded genomes, which the caller frees. */
void *workload_genomes(const workload *self);

#endif
