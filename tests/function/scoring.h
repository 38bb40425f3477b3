/* Steps that the tests of fitness functions share. Each fails the test on an error. */
#ifndef TESTS_FUNCTION_SCORING_H
#define TESTS_FUNCTION_SCORING_H

#include "support.h"

/* `gpu` forces the GPU form. */
fitcl_evaluator *evaluator_for(const fitcl_function *function, bool gpu);
/* The caller frees the scores. */
void *scores_of(fitcl_evaluator *evaluator, const void *genomes, size_t count);
/* The evaluation must end in a fault that names `cause`. The message lasts until the next call. */
const char *assert_faults(fitcl_evaluator *evaluator, const void *genomes, size_t count,
                          const char *cause);
/* Creates an evaluator, scores, and destroys it. A CPU must use vectors unless `lanes` is 1. */
void *score_once(const fitcl_function *function, bool gpu, const void *genomes, size_t count);
/* Whether the first device runs the CPU form; the environment may ask for the other. */
bool runs_cpu_form(const fitcl_evaluator *evaluator);

/* Memory that ends at a page which cannot be read. It lasts to the end of the test. */
void *fenced_memory(size_t bytes);

/* Reals of either type, uniform from `low` to `high`. The caller frees them. */
void *random_reals(fitcl_type type, size_t count, double low, double high);
double real_at(const void *values, fitcl_type type, size_t index);
void set_real(void *values, fitcl_type type, size_t index, double value);
/* Bit for bit, except that any NaN equals any other. */
void assert_same_reals(const void *values, const void *expected, fitcl_type type, size_t count,
                       size_t columns);

#endif
