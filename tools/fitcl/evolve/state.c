#include "evolve/state.h"

#include "base/checked.h"

#include <stdlib.h>

fitcl_status evolve_state_allocate(evolve_state *state, fitcl_error *error)
{
    size_t islands = state->settings.islands, bytes = evolve_genome_bytes(state);
    state->best_genome = calloc(1, bytes);
    state->failed_genome = calloc(1, bytes);
    state->best_score = calloc(1, evolve_score_bytes(state));
    state->standings = calloc(evolve_members(state), sizeof *state->standings);
    state->genomes = calloc(evolve_members(state), bytes);
    state->islands = calloc(islands, sizeof *state->islands);
    state->island_genomes = calloc(islands, bytes);
    state->island_scores = calloc(islands, evolve_score_bytes(state));
    state->lost_genomes = calloc(islands, bytes);
    state->migrants = calloc(islands + 1, evolve_migrant_bytes(state));
    state->scores =
        calloc(evolve_has_front(state) ? evolve_members(state) : 1, evolve_score_bytes(state));
    if (!state->best_genome || !state->best_score || !state->standings || !state->genomes ||
        !state->islands || !state->island_genomes || !state->island_scores ||
        !state->lost_genomes || !state->migrants || !state->failed_genome || !state->scores)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for %zu genomes of %zu bytes",
                          evolve_members(state), bytes);
    for (size_t number = 0; number < islands; number++)
        state->islands[number].best = (standing){STANDING_NON_FINITE, STANDING_NON_FINITE, 0};
    return FITCL_OK;
}

void evolve_state_free(evolve_state *state)
{
    free(state->best_genome);
    free(state->best_score);
    free(state->failed_genome);
    free(state->standings);
    free(state->genomes);
    free(state->islands);
    free(state->island_genomes);
    free(state->island_scores);
    free(state->lost_genomes);
    free(state->migrants);
    free(state->scores);
    free(state->starters);
    free(state->own_variables);
    free(state->own_includes);
    *state = (evolve_state){0};
}

uint64_t evolve_state_improved(const evolve_state *state)
{
    uint64_t last = evolve_has_front(state) ? 0 : state->best.born;
    for (size_t number = 0; evolve_has_front(state) && number < state->settings.islands; number++)
        last = fitcl_max(last, state->islands[number].progressed);
    return last;
}

standing evolve_state_median(const evolve_state *state)
{
    standing sorted[EVOLVE_MEDIAN_MEMBERS] = {0};
    size_t count = fitcl_min(state->settings.size, EVOLVE_MEDIAN_MEMBERS);
    for (size_t i = 0; i < count; i++) {
        size_t place = i;
        for (; place > 0 && standing_beats(state->standings[i], sorted[place - 1]); place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = state->standings[i];
    }
    return sorted[count / 2];
}

uint64_t evolve_state_spacing(const evolve_state *state)
{
    return state->samples < 2 ? 1 : fitcl_max(state->history[1].generation, 1);
}

void evolve_state_record(evolve_state *state, evolve_sample sample)
{
    if (state->samples == EVOLVE_HISTORY_CAPACITY) {
        state->samples /= 2;
        for (size_t i = 0; i < state->samples; i++)
            state->history[i] = state->history[2 * i];
    }
    if (sample.generation >= state->samples * evolve_state_spacing(state))
        state->history[state->samples++] = sample;
}
