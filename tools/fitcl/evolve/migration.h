/* Islands form a ring, in which each sends a copy of its champion to the next. */
#ifndef EVOLVE_MIGRATION_H
#define EVOLVE_MIGRATION_H

#include "evolve/state.h"

/* Whether migrants travel after `generation`. */
bool migration_is_due(const evolve_state *state, uint64_t generation);
/* Moves each row of `migrants` on to its new island, and there sets `migrant` and `arrival`. */
void migration_route(evolve_state *state);

#endif
