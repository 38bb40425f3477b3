/*
 * The last moment at which the host had a whole run. Devices select without asking whether the
 * scoring before has failed, so after a failure nothing of theirs can be trusted but this.
 */
#ifndef EVOLVE_WAYPOINT_H
#define EVOLVE_WAYPOINT_H

#include "evolve/state.h"

/* It copies what a look of the host changes. The other arrays change only when they are fetched. */
typedef struct waypoint {
    evolve_state state;
    island *islands;
    void *island_scores, *best_score;
    bool scored;          /* as in `evolution` */
    const island *holder; /* likewise */
} waypoint;

/* NULL if memory runs out. */
waypoint *waypoint_create(const evolve_state *state);
void waypoint_set(waypoint *self, const evolve_state *state);
/* Leaves the goal as it is. */
void waypoint_return(const waypoint *self, evolve_state *state);
void waypoint_destroy(waypoint *self);

#endif
