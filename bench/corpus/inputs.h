/* The seeded genomes and tables of a problem, which all contenders share. */
#ifndef BENCH_CORPUS_INPUTS_H
#define BENCH_CORPUS_INPUTS_H

#include "problems.h"

typedef struct inputs {
    const problem *task;
    void *genomes;
    void *tables[MOST_TABLES];
    size_t table_count;
} inputs;

inputs inputs_make(const problem *task);
void inputs_free(inputs *given);

#endif
