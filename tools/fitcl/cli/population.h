/* A population file, as the genomes that a problem takes. */
#ifndef CLI_POPULATION_H
#define CLI_POPULATION_H

#include "problems/problem.h"

typedef struct population_file {
    size_t count;
    void *genomes;   /* of the problem's gene type, without gaps */
    size_t *offsets; /* for programs; otherwise NULL */
} population_file;

/*
 * Reads and checks the genomes of an open problem, and calls problem_shape with what they show.
 * `genes` and `precision` are the user's wishes, or 0. With `variables`, one for each of `genes`, a
 * header must not name them in another order. population_free follows, also after a
 * failure.
 */
fitcl_status population_read(population_file *self, const char *path, problem *target, size_t genes,
                             fitcl_type precision, const variable *variables, fitcl_error *error);
void population_free(population_file *self);

#endif
