/* What the workloads of bench_learning share. */
#ifndef BENCH_LEARNING_LEARNING_H
#define BENCH_LEARNING_LEARNING_H

#include "bench.h"
#include "problems/problem.h"

/* Uniform in [-limit, limit]. The caller frees them. */
float *random_floats(size_t count, double limit, uint64_t seed);

/* Opens a problem on a row-major table, whose last column is the target. */
void open_on_table(problem *self, problem_request request, const float *table, size_t rows,
                   size_t columns, fitcl_type precision);

/* A contender's `run` and `user`. */
typedef struct evaluation {
    fitcl_evaluator *evaluator;
    fitcl_batch batch;
} evaluation;
void run_evaluation(void *user);

/* Ends the program unless `agrees`. */
void require_agreement(bool agrees, const char *what);

/* Forks, so it must come before the first use of OpenCL. */
void start_stock_clblast(void);
void bench_product(bool batched);
void bench_mlp(size_t inputs, size_t hidden, double floor);
void bench_symbolic(fitcl_type precision, bool with_functions);

#endif
