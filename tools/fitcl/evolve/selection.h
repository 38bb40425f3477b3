/* Selection on the host, for programs. cl/evolve/selection.cl does the same for other genomes. */
#ifndef EVOLVE_SELECTION_H
#define EVOLVE_SELECTION_H

#include "evolve/state.h"

/*
 * A generation is progress when it has a new leader, or when one child in BUSY_SHARE beats its
 * parent. The wait for a restart grows with the age of the population, as more is then at stake.
 */
enum { SELECTION_BUSY_SHARE = 100, SELECTION_LEAST_PATIENCE = 50 };

#define SELECTION_NO_RECORD SIZE_MAX

/* Whether the children of `generation`, the island's next, are drawn at random. */
bool island_starts_afresh(const island *self, uint64_t generation);
/*
 * Sets each child of island `number` against its parent, and keeps the island's counters and
 * samples. Returns the child that is the island's new best, or SELECTION_NO_RECORD.
 */
size_t select_survivors(evolve_state *state, size_t number, uint64_t generation,
                        const standing *children);

#endif
