/* The line that shows a run on a terminal. Anywhere else it stays silent. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "evolve/state.h"

typedef struct progress_line {
    bool shown;
    uint64_t first_generation; /* the one at second 0 */
    double next;               /* the second of the next update */
} progress_line;

progress_line progress_start(uint64_t generation);
/* Cheap enough for every look at the run. */
void progress_update(progress_line *self, const evolve_state *state, double seconds);
/* Leaves the last line standing, with the reason why the run ended. */
void progress_finish(const progress_line *self, const evolve_state *state, double seconds,
                     const char *reason);

#endif
