/* What a run has found: its feasible genomes that no other dominates. */
#ifndef EVOLVE_FRONT_H
#define EVOLVE_FRONT_H

#include "evolve/state.h"

/* Ordered by their objectives, the best first. Of genomes that are equal in all, one stays. */
typedef struct front {
    size_t count;
    void *genomes, *scores;
} front;

/*
 * With one objective that is the best genome, if it is feasible. With several, the members must be
 * on the host, and those of all islands are compared exactly. front_free follows, also after a
 * failure.
 */
fitcl_status front_find(front *self, const evolve_state *state, const ranking *order,
                        fitcl_error *error);
void front_free(front *self);

#endif
