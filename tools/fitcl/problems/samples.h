/* The numeric columns of a table problem's instance. */
#ifndef PROBLEMS_SAMPLES_H
#define PROBLEMS_SAMPLES_H

#include "problems/problem.h"

typedef struct problem_samples {
    size_t rows, features; /* at least one row; a table of only a target has no features */
    double *inputs;        /* rows x features: the columns but the target, in the file's order */
    double *targets;       /* one per row; NULL without a target */
    char **names;          /* of the features; NULL when the table has no header */
    bool names_are_words;  /* so that a program can call the features by them */
} problem_samples;

/* A request with the problem's notes, and with what the command line says of that file. */
table_request problem_table_request(const problem *self, const char *path);

/*
 * Makes the samples of request.instance the problem's state, and sets its fingerprint and its
 * default of f64. The target is request.column, a number from 1 or a name; by default the last
 * numeric column.
 */
fitcl_status problem_samples_open(problem *self, bool with_target, fitcl_error *error);
void problem_samples_close(problem *self);

#endif
