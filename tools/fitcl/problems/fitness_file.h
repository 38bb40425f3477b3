/* The problem of --fitness FILE and its --data tables. */
#ifndef PROBLEMS_FITNESS_FILE_H
#define PROBLEMS_FITNESS_FILE_H

#include "problems/problem.h"

/* With an integer request.gene_type other than FITCL_BIT, its genome kind is still GENOME_REALS. */
extern const problem_kind fitness_file_problem;

/*
 * The length of FILE in "FILE" or "FILE:COLUMN,...". Both may hold colons, so it is the longest
 * part that names a file, or else all.
 */
size_t fitness_file_path_length(const char *text);

/* These take an open problem of that kind. */

/* Makes the precision of the arithmetic independent of the gene type. */
void fitness_file_set_precision(problem *self, fitcl_type precision);
/* Makes each genome a permutation of that many genes. Before problem_shape. */
fitcl_status fitness_file_permute(problem *self, size_t genes, fitcl_error *error);
/* After problem_shape, since the setup may use FIT_GENES. Does nothing if there is a state. */
fitcl_status fitness_file_run_setup(problem *self, fitcl_error *error);
/* Copies what --faults asks for. The problem's own evaluator needs no such call. */
void fitness_file_set_faults(const problem *self, fitcl_options *options);

/* Takes over what a setup has left, from malloc, and makes it part of the fingerprint. */
void fitness_file_take_state(problem *self, void *bytes, size_t size);
/* After problem_shape. It points into the problem. */
fitcl_function fitness_file_function(const problem *self);

#endif
