#include "evolve/evolve.h"

#include <stdlib.h>
#include <string.h>

/*
 * A generation is progress when it has a new leader, or when one child in BUSY_SHARE beats its
 * parent. The wait for a restart grows with the age of the population, as more is then at stake.
 */
enum { BUSY_SHARE = 100, LEAST_PATIENCE = 50 };

static fitcl_status adopt_scores(evolution *self, fitcl_error *error)
{
    evolve_state *state = &self->state;
    const fitcl_statistics *scores = fitcl_evaluator_statistics(self->evaluator);
    const problem *subject = self->subject;
    self->order = (ranking){scores->fitness_type, scores->fitness_columns, subject->maximize,
                            subject->constrained, subject->constraint_limit};
    if (scores->fitness_columns > EVOLVE_MOST_COLUMNS ||
        scores->fitness_columns < 1U + subject->constrained)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "a score of %zu columns cannot be evolved",
                          scores->fitness_columns);
    if (!self->scored) {
        state->score_type = scores->fitness_type;
        state->columns = scores->fitness_columns;
        return evolve_state_allocate(state, error);
    }
    if (state->score_type == scores->fitness_type && state->columns == scores->fitness_columns)
        return FITCL_OK;
    return fitcl_fail(error, FITCL_ERROR_FILE,
                      "the checkpoint has scores of %zu %s, but the problem gives %zu %s",
                      state->columns, fitcl_type_name(state->score_type), scores->fitness_columns,
                      fitcl_type_name(scores->fitness_type));
}

fitcl_status evolution_start(evolution *self, const problem *subject, fitcl_options options,
                             fitcl_error *error)
{
    evolve_state *state = &self->state;
    self->subject = subject;
    self->scored = state->genomes != NULL;
    options.seed = state->settings.seed;
    self->evaluator = problem_evaluator(subject, &options, error);
    if (!self->evaluator)
        return error->status;
    fitcl_status status = adopt_scores(self, error);
    if (status)
        return status;

    self->scores = calloc(state->settings.size, evolve_score_bytes(state));
    self->children = calloc(state->settings.size, sizeof *self->children);
    if (!self->scores || !self->children)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for %zu scores",
                          state->settings.size);
    self->breeder =
        state->genome == GENOME_PROGRAM
            ? program_breeder_create(subject, state, error)
            : device_breeder_create(subject, self->evaluator, state, options.memory_limit, error);
    return self->breeder ? FITCL_OK : error->status;
}

static void advance(evolve_state *state)
{
    uint64_t patience = (state->progressed - state->started) / 2 + LEAST_PATIENCE;
    if (state->generation++ - state->progressed >= patience)
        state->started = state->generation;
}

/* Sets each child against its parent. Returns the child that is the best of the run, if any. */
static size_t select_survivors(evolution *self)
{
    evolve_state *state = &self->state;
    const standing *children = self->children;
    standing *members = state->standings;
    size_t size = state->settings.size, leader = 0, improved = 0;
    bool fresh = state->generation == state->started;
    for (size_t i = 0; i < size; i++) {
        improved += standing_beats(children[i], members[i]);
        if (fresh || !standing_beats(members[i], children[i]))
            members[i] = (standing){children[i].violation, children[i].cost, state->generation};
        if (standing_beats(children[i], children[leader]))
            leader = i;
    }

    bool leads = fresh || standing_beats(children[leader], state->leader);
    if (leads)
        state->leader = members[leader];
    if (leads || improved > size / BUSY_SHARE)
        state->progressed = state->generation;
    if (self->scored && !standing_beats(children[leader], state->best))
        return BREEDER_NO_RECORD;
    state->best = members[leader];
    size_t bytes = evolve_score_bytes(state);
    memcpy(state->best_score, (const char *)self->scores + leader * bytes, bytes);
    return leader;
}

fitcl_status evolution_step(evolution *self, fitcl_error *error)
{
    evolve_state *state = &self->state;
    if (self->scored)
        advance(state);
    fitcl_batch batch = *FITCL_BATCH(.count = state->settings.size, .fitness = self->scores);
    fitcl_evaluator_set_generation(self->evaluator, state->generation);
    fitcl_status status = self->breeder->breed(self->breeder, &batch, error);
    if (!status)
        status = fitcl_evaluate(self->evaluator, &batch, error);
    if (status)
        return status;

    ranking_apply(&self->order, self->scores, batch.count, self->children);
    size_t record = select_survivors(self);
    self->scored = true;
    status = self->breeder->admit(self->breeder, record, error);
    evolve_state_record(state, &self->order);
    return status;
}

fitcl_status evolution_fetch(evolution *self, bool population, fitcl_error *error)
{
    return self->breeder->fetch(self->breeder, population, error);
}

void evolution_free(evolution *self)
{
    if (self->breeder)
        self->breeder->destroy(self->breeder);
    fitcl_evaluator_destroy(self->evaluator);
    evolve_state_free(&self->state);
    free(self->scores);
    free(self->children);
    *self = (evolution){0};
}
