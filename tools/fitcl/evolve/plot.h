/* A picture of a run: its convergence, and the best tour, grid or formula where there is one. */
#ifndef EVOLVE_PLOT_H
#define EVOLVE_PLOT_H

#include "evolve/state.h"

#include <stdio.h>

/* Writes SVG. The state's best genome must be up to date. Failed writes show in ferror(file). */
fitcl_status plot_run(FILE *file, const problem *subject, const evolve_state *state,
                      const ranking *order, fitcl_error *error);

/* For the parts of the picture. */

typedef struct plot_box {
    double left, top, width, height;
} plot_box;

#define PLOT_INK "#1f2937"
#define PLOT_MUTED "#6b7280"
#define PLOT_RULE "#e5e7eb"
#define PLOT_BEST "#2563eb"

/* The history, with its axes to the left of and below `box`, and a legend above. */
void plot_convergence(FILE *file, plot_box box, const evolve_state *state, const ranking *order);

#endif
