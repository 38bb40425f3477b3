/* Scoring a problem's inputs with fitcl and with C, and comparing the outcomes. */
#ifndef BENCH_CORPUS_SCORES_H
#define BENCH_CORPUS_SCORES_H

#include "inputs.h"

#include <fitcl/fitcl.h>

/* `options` may be NULL, and `lanes` 0. */
fitcl_evaluator *scores_create_evaluator(const inputs *given, const fitcl_options *options,
                                         size_t lanes, fitcl_error *error);

/* Scores the first `count` individuals. */
void scores_run_loop(const inputs *given, baseline_loop *loop, size_t count, void *scores);

/* Whether 99% are within the problem's tolerance. If not, prints a line about `whose` they are. */
bool scores_agree(const problem *task, const char *whose, const void *scores, const void *expected,
                  size_t count);

#endif
