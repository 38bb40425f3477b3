#include "evolve/selection.h"

bool island_starts_afresh(const island *self, uint64_t generation)
{
    uint64_t patience = (self->progressed - self->started) / 2 + SELECTION_LEAST_PATIENCE;
    return generation == 0 || generation - 1 - self->progressed >= patience;
}

size_t select_survivors(evolve_state *state, size_t number, uint64_t generation,
                        const standing *children)
{
    size_t size = state->settings.size, winner = 0, improved = 0;
    island *home = &state->islands[number];
    standing *members = state->standings + number * size;
    bool fresh = island_starts_afresh(home, generation);
    home->generation = generation;
    home->non_finite = 0;
    for (size_t i = 0; i < size; i++) {
        improved += standing_beats(children[i], members[i]);
        home->non_finite += children[i].violation == STANDING_NON_FINITE;
        if (fresh || !standing_beats(members[i], children[i]))
            members[i] = (standing){children[i].violation, children[i].cost, generation};
        if (standing_beats(children[i], children[winner]))
            winner = i;
    }

    standing top = {children[winner].violation, children[winner].cost, generation};
    bool leads = fresh || standing_beats(top, home->leader);
    bool record = generation == 0 || standing_beats(top, home->best);
    if (fresh)
        home->started = generation;
    if (leads || improved > size / SELECTION_BUSY_SHARE)
        home->progressed = generation;
    if (leads) {
        home->leader = top;
        home->champion = (uint32_t)winner;
    }
    if (record)
        home->best = top;
    home->samples[generation % EVOLVE_EXCHANGE_PERIOD].best = home->best;
    if (number == 0)
        home->samples[generation % EVOLVE_EXCHANGE_PERIOD].median = evolve_state_median(state);
    return record ? winner : SELECTION_NO_RECORD;
}
