/* An open problem with its evaluator, and the parts of this test program. */
#ifndef TESTS_TOOLS_PROBLEMS_TRIAL_H
#define TESTS_TOOLS_PROBLEMS_TRIAL_H

#include "support.h"

#include "base/checked.h"
#include "problems/instances.h"

#include <stdio.h>

typedef struct trial {
    problem problem;
    fitcl_evaluator *evaluator;
    char notes[2048];
} trial;

/* What the problems are told of each device from now on, whatever it has. Zero changes nothing. */
typedef struct trial_disguise {
    bool no_fp64;
    unsigned float_lanes;
} trial_disguise;
extern trial_disguise disguise;

/* Opens the problem only. */
void trial_open(trial *self, problem_request request);
/* Shapes it and creates its evaluator. `options` may be NULL. */
void trial_start(trial *self, size_t genes, fitcl_type precision, const fitcl_options *options);
/* The scores, which the caller frees. A `stride` of 0 means no gaps. */
void *trial_score(trial *self, const void *genomes, size_t count, size_t stride);
void trial_close(trial *self);

/* A temporary file to print an instance into. */
FILE *trial_create_file(const char **path);

void add_permutation_tests(Suite *suite);
void add_bit_tests(Suite *suite);
void add_real_tests(Suite *suite);
void add_published_tests(Suite *suite);

#endif
