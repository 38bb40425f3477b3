/* A run's best individual, as `fitcl eval` reads and prints it. Failed writes show in ferror. */
#ifndef EVOLVE_BEST_H
#define EVOLVE_BEST_H

#include "evolve/state.h"

#include <stdio.h>

/* One row of text, or an .npy array. A program is always text. */
fitcl_status best_print_genome(FILE *stream, const problem *subject, const evolve_state *state,
                               bool npy, fitcl_error *error);
void best_print_score(FILE *stream, const evolve_state *state);

#endif
