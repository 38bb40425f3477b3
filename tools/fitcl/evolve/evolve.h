/*
 * A run. In each generation every member has one child, which takes its place unless it is worse:
 * so the best never gets lost, and no family takes over at once. A population that has stopped
 * improving is drawn afresh, and the best of the run is kept aside. Islands are such populations,
 * which evolve apart but for migration.h. With several objectives, members and children compete all
 * together instead, and nothing is drawn afresh: see cl/evolve/front.cl.
 *
 * No `error` here may be NULL.
 */
#ifndef EVOLVE_EVOLVE_H
#define EVOLVE_EVOLVE_H

#include "evolve/breeder.h"
#include "evolve/waypoint.h"

typedef struct evolution {
    evolve_state state;
    const problem *subject;
    ranking order;
    fitcl_options options;
    fitcl_evaluator *evaluator;
    breeder *breeder;
    size_t ranks;         /* the processes that have joined in */
    size_t settled;       /* the islands of this one */
    bool scored;          /* whether the state holds a generation yet */
    const island *holder; /* whose best is the run's; NULL while that is from a checkpoint */
    uint64_t stride;      /* the generations of the last stretch */
    double pace;          /* the seconds that each of them took */
    waypoint *waypoint;   /* only for a user's function, as no other has guards to fail */
    bool failed;          /* the state then stays as it is, and the devices are not asked again */
    bool has_failed_genome;
} evolution;

/*
 * Checks the problem and the settings, and starts the state of a new run with the defaults filled
 * in. FITCL_ERROR_INVALID means that they cannot be evolved. It allocates nothing.
 */
fitcl_status evolve_state_plan(evolve_state *state, const problem *subject,
                               evolve_settings settings, fitcl_error *error);

/* Before evolve_state_plan: moves the bounds to values of `type`, or refuses one by its row. */
fitcl_status evolve_fit_variables(variable_list *list, fitcl_type type, fitcl_error *error);
/* The bounds and the kind of a numeric gene. */
variable evolve_variable(const evolve_state *state, size_t gene);

/*
 * Builds the evaluator and the breeder for self->state, which is from evolve_state_plan or from a
 * checkpoint of this problem; the rest of `self` is zero. The seed of `options` is ignored. `self`
 * and the problem must stay where they are. evolution_free follows, also after a failure.
 */
fitcl_status evolution_start(evolution *self, const problem *subject, fitcl_options options,
                             fitcl_error *error);
/* Its two halves, for a process that has only `count` islands from `first` on. */
fitcl_status evolution_open(evolution *self, const problem *subject, fitcl_options options,
                            fitcl_error *error);
fitcl_status evolution_settle(evolution *self, size_t first, size_t count, fitcl_error *error);

/*
 * Runs generations for about `seconds` at most, but at least one, and none beyond the goal's last,
 * its target or its stall. How a run is cut into calls never changes it.
 *
 * A failure ends the run. If it is still `scored`, the state is whole and has no score of a failed
 * generation. It is that just before a fault, or else that of the last fetch with the members.
 */
fitcl_status evolution_advance(evolution *self, double seconds, fitcl_error *error);
/*
 * Whether the run stops here for its target. Islands do not hear of each other's success until
 * they exchange migrants, so they run on to then.
 */
bool evolution_is_at_target(const evolution *self);
bool evolution_has_stalled(const evolution *self);
/*
 * Brings state.best_genome and state.lost_genomes to the host, and the members too if asked. After
 * a fault, the generations since the members were last fetched have to be run again. Without them,
 * fetch only before a second evolution_advance, or after the last.
 */
fitcl_status evolution_fetch(evolution *self, bool population, fitcl_error *error);
void evolution_free(evolution *self);

#endif
