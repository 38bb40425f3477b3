/* Genomes, as `fitcl eval` reads them. Failed writes show in ferror. */
#ifndef EVOLVE_BEST_H
#define EVOLVE_BEST_H

#include "evolve/state.h"

#include <stdio.h>

typedef enum best_form {
    BEST_TEXT,   /* a row for each; programs are always written so */
    BEST_VECTOR, /* an .npy of one genome */
    BEST_MATRIX, /* an .npy with a row for each */
} best_form;

fitcl_status best_print_genomes(FILE *stream, const problem *subject, const evolve_state *state,
                                void *genomes, size_t count, best_form form, fitcl_error *error);

#endif
