/* Random numbers and tables for the tests of products, networks and programs. */
#ifndef TESTS_SUPPORT_FIXTURES_H
#define TESTS_SUPPORT_FIXTURES_H

#include "formats/number.h"
#include "problems/problem.h"
#include "support.h"

/* Of FITCL_F32 or FITCL_F64, uniform in [-1, 1]. The caller frees them. */
void *random_reals(fitcl_type type, size_t count, uint64_t seed);

/* A problem on a random table. The target is the last of its features + 1 columns. */
typedef struct table_problem {
    problem problem;
    fitcl_evaluator *evaluator;
    size_t rows, features;
    float *table;
} table_problem;

void table_problem_open(table_problem *self, problem_request request, size_t rows, size_t features,
                        fitcl_type precision);
/* Replaces its evaluator. */
void table_problem_start(table_problem *self, const fitcl_options *options);
void table_problem_close(table_problem *self);

/* Returns the batch's scores, which the caller frees. */
void *evaluate_poisoned(fitcl_evaluator *evaluator, const fitcl_batch *batch);
/* Scores the batch again in uneven parts, and requires the same bits as in `scores`. */
void assert_same_in_parts(fitcl_evaluator *evaluator, const fitcl_batch *batch, const void *scores);

#endif
