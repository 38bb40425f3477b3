/*
 * A run. In each generation every member has one child, which takes its place unless it is worse:
 * so the best never gets lost, and no family takes over at once. A population that has stopped
 * improving is drawn afresh, and the best of the run is kept aside.
 *
 * No `error` here may be NULL.
 */
#ifndef EVOLVE_EVOLVE_H
#define EVOLVE_EVOLVE_H

#include "evolve/breeder.h"

typedef struct evolution {
    evolve_state state;
    const problem *subject;
    ranking order;
    fitcl_evaluator *evaluator;
    breeder *breeder;
    bool scored; /* whether the state holds a generation yet */
    void *scores;
    standing *children;
} evolution;

/*
 * Checks the problem and the settings, and starts the state of a new run with the defaults filled
 * in. FITCL_ERROR_INVALID means that they cannot be evolved. It allocates nothing.
 */
fitcl_status evolve_state_plan(evolve_state *state, const problem *subject,
                               evolve_settings settings, fitcl_error *error);

/*
 * Builds the evaluator and the breeder for self->state, which is from evolve_state_plan or from a
 * checkpoint of this problem; the rest of `self` is zero. The seed of `options` is ignored. `self`
 * and the problem must stay where they are. evolution_free follows, also after a failure.
 */
fitcl_status evolution_start(evolution *self, const problem *subject, fitcl_options options,
                             fitcl_error *error);
/* Breeds and scores the next generation. After a failure the run can only be freed. */
fitcl_status evolution_step(evolution *self, fitcl_error *error);
/* Brings state.best_genome to the host, and state.genomes too if asked. */
fitcl_status evolution_fetch(evolution *self, bool population, fitcl_error *error);
void evolution_free(evolution *self);

#endif
