#include "evolve/migration.h"

#include "evolve/breeder.h"

#include <string.h>

bool migration_is_due(const evolve_state *state, uint64_t generation)
{
    return state->settings.islands > 1 && generation > 0 &&
           generation % EVOLVE_EXCHANGE_PERIOD == 0;
}

/* An island that has just started afresh would follow a far older one back into the same rut. */
static bool is_welcome(const island *sender, const island *receiver, uint64_t generation)
{
    return (generation - sender->started) / 2 <= generation - receiver->started;
}

/* The migrant replaces any member but the champion. */
static void make_room(const evolve_state *state, size_t number)
{
    island *home = &state->islands[number];
    uint32_t size = (uint32_t)state->settings.size;
    fitcl_random random = fitcl_random_start(state->settings.seed, state->generation,
                                             (uint32_t)number, BREEDING_STREAM + 1);
    home->arrival = (home->champion + 1 + fitcl_random_below(&random, size - 1)) % size;
    if (!standing_beats(home->migrant, home->leader))
        return;
    home->leader = home->migrant;
    home->champion = home->arrival;
    home->progressed = state->generation;
}

void migration_route(evolve_state *state)
{
    size_t count = state->settings.islands, bytes = evolve_migrant_bytes(state);
    char *rows = state->migrants;
    memmove(rows + bytes, rows, count * bytes);
    memcpy(rows, rows + count * bytes, bytes);
    for (size_t number = 0; number < count; number++) {
        standing leader = state->islands[number].leader;
        state->islands[(number + 1) % count].migrant =
            (standing){leader.violation, leader.cost, state->generation};
    }
    for (size_t number = 0; number < count; number++) {
        island *home = &state->islands[number];
        home->arrival = ISLAND_NO_ARRIVAL;
        if (evolve_has_front(state)) /* whose members stand in order, the worst last */
            home->migrant.cost = home->arrival = (uint32_t)state->settings.size - 1;
        else if (is_welcome(&state->islands[(number + count - 1) % count], home, state->generation))
            make_room(state, number);
    }
}
