/* A population, an evaluator that sums it up, and the same sums in plain C. */
#ifndef TESTS_SUPPORT_CHECKSUM_H
#define TESTS_SUPPORT_CHECKSUM_H

#include "support.h"

enum { CHECKSUM_COLUMNS = 3 };

typedef struct population {
    fitcl_type type;
    size_t genes, count;
    size_t stride; /* bytes */
    char *genomes; /* ends with the last gene */
    int64_t *scores;
} population;

/* Seeded genes with `gap` bytes between genomes, and poisoned scores. */
population population_make(fitcl_type type, size_t genes, size_t count, size_t gap, uint64_t seed);
void population_free(population *made);
void population_poison(const population *made);
bool population_is_scored(const population *made, size_t individual);
/* Asserts that every individual has its right score. */
void population_check(const population *made);
#define BATCH_OF(made, ...)                                                                        \
    FITCL_BATCH(.genomes = (made).genomes, .count = (made).count, .fitness = (made).scores,        \
                .stride = (made).stride, __VA_ARGS__)
/* Poisons, evaluates and checks. */
void population_score(fitcl_evaluator *evaluator, const population *made);

fitcl_evaluator *checksum_try(const fitcl_options *options, fitcl_type type, size_t genes,
                              const fitcl_work *work, fitcl_error *error);
fitcl_evaluator *checksum_evaluator(const fitcl_options *options, fitcl_type type, size_t genes);

#endif
