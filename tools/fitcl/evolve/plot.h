/* A picture of a run: its front, or its convergence and any best tour, grid or formula. */
#ifndef EVOLVE_PLOT_H
#define EVOLVE_PLOT_H

#include "evolve/front.h"

#include <stdio.h>

/* Writes SVG. The state's best genome must be up to date. Failed writes show in ferror(file). */
fitcl_status plot_run(FILE *file, const problem *subject, const evolve_state *state,
                      const ranking *order, const front *found, fitcl_error *error);

/* For the parts of the picture. */

typedef struct plot_box {
    double left, top, width, height;
} plot_box;

#define PLOT_INK "#1f2937"
#define PLOT_MUTED "#6b7280"
#define PLOT_RULE "#e5e7eb"
#define PLOT_BEST "#2563eb"

/* Runs over whole steps from `first`; on a logarithmic axis these are exponents. */
typedef struct plot_axis {
    bool logarithmic;
    double first, step;
    int steps;
    bool from_zero; /* its first tick, which is below every positive score, stands for 0 */
} plot_axis;

/* With about so many steps, which are round numbers. */
plot_axis plot_axis_over(double low, double high, int ticks, double least_step, bool logarithmic);
/* Keeps the differences between scores finite. */
double plot_drawable(double value);
/* From 0 to 1. A score of 0 lies at the bottom of a logarithmic axis. */
double plot_share(plot_axis scale, double value);
/* Prints its value, and closes the <text> that the caller has opened. */
void plot_tick(FILE *file, plot_axis scale, int tick);
/* To the left of and below `box`. The titles are not escaped, and the second may be NULL. */
void plot_axes(FILE *file, plot_box box, plot_axis across, plot_axis up, const char *across_title,
               const char *up_title);

/* A front of at least one genome, with axes around `box`. */
void plot_front(FILE *file, plot_box box, const evolve_state *state, const front *found);
/* The history, with its axes to the left of and below `box`, and a legend above. */
void plot_convergence(FILE *file, plot_box box, const evolve_state *state, const ranking *order);

#endif
