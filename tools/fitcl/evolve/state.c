#include "evolve/state.h"

#include "base/checked.h"

#include <stdlib.h>

enum { MEDIAN_MEMBERS = 63 }; /* an estimate from so few costs nothing beside a generation */

fitcl_status evolve_state_allocate(evolve_state *state, fitcl_error *error)
{
    state->best_genome = calloc(1, evolve_genome_bytes(state));
    state->best_score = calloc(1, evolve_score_bytes(state));
    state->standings = calloc(state->settings.size, sizeof *state->standings);
    state->genomes = calloc(state->settings.size, evolve_genome_bytes(state));
    if (state->best_genome && state->best_score && state->standings && state->genomes)
        return FITCL_OK;
    return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for %zu genomes of %zu bytes",
                      state->settings.size, evolve_genome_bytes(state));
}

void evolve_state_free(evolve_state *state)
{
    free(state->best_genome);
    free(state->best_score);
    free(state->standings);
    free(state->genomes);
    *state = (evolve_state){0};
}

evolve_sample evolve_state_sample(const evolve_state *state, const ranking *order)
{
    standing sorted[MEDIAN_MEMBERS] = {0};
    size_t count = fitcl_min(state->settings.size, MEDIAN_MEMBERS);
    for (size_t i = 0; i < count; i++) {
        size_t place = i;
        for (; place > 0 && standing_beats(state->standings[i], sorted[place - 1]); place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = state->standings[i];
    }
    return (evolve_sample){state->generation, ranking_objective(order, state->best),
                           ranking_objective(order, sorted[count / 2])};
}

void evolve_state_record(evolve_state *state, const ranking *order)
{
    evolve_sample *history = state->history;
    if (state->samples == EVOLVE_HISTORY_CAPACITY) {
        state->samples /= 2;
        for (size_t i = 0; i < state->samples; i++)
            history[i] = history[2 * i];
    }
    uint64_t spacing = state->samples < 2 ? 1 : history[1].generation;
    if (state->generation >= state->samples * spacing)
        history[state->samples++] = evolve_state_sample(state, order);
}
