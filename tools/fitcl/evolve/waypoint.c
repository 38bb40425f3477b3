#include "evolve/waypoint.h"

#include <stdlib.h>
#include <string.h>

waypoint *waypoint_create(const evolve_state *state)
{
    waypoint *self = calloc(1, sizeof *self);
    if (self && (self->islands = calloc(state->settings.islands, sizeof *self->islands)) &&
        (self->island_scores = calloc(state->settings.islands, evolve_score_bytes(state))) &&
        (self->best_score = malloc(evolve_score_bytes(state))))
        return self;
    waypoint_destroy(self);
    return NULL;
}

void waypoint_set(waypoint *self, const evolve_state *state)
{
    size_t islands = state->settings.islands, score = evolve_score_bytes(state);
    self->state = *state;
    memcpy(self->islands, state->islands, islands * sizeof *self->islands);
    memcpy(self->island_scores, state->island_scores, islands * score);
    memcpy(self->best_score, state->best_score, score);
}

void waypoint_return(const waypoint *self, evolve_state *state)
{
    size_t islands = state->settings.islands, score = evolve_score_bytes(state);
    evolve_goal goal = state->goal;
    *state = self->state;
    state->goal = goal;
    memcpy(state->islands, self->islands, islands * sizeof *self->islands);
    memcpy(state->island_scores, self->island_scores, islands * score);
    memcpy(state->best_score, self->best_score, score);
}

void waypoint_destroy(waypoint *self)
{
    if (!self)
        return;
    free(self->islands);
    free(self->island_scores);
    free(self->best_score);
    free(self);
}
