/*
 * Permutations in which a value's position matters, as in an assignment: partially mapped
 * crossover on a random set of positions, then a few swaps. Once the mate's inverse is known, each
 * position can be worked out on its own.
 */

#define MOST_SWAPS 3

kernel void breed(BREED_PARAMETERS, global GENE *inverses)
{
    population all = POPULATION;
    bool wanted = visit(&all, team_child(&all));
    /* Without this return, PoCL 7 lets a group's last work-item decide the first `if` for all. */
    if (TEAM == 1 && !wanted)
        return;
    /* In a team, surplus work-items get no genes instead: all must reach the barrier. */
    uint index = wanted ? team_child(&all) : 0, elements = brood.elements;
    uint first = wanted ? team_rank() : elements;
    dice state = DICE_FOR(index);
    global GENE *child = children + (size_t)index * elements;
    global GENE *place_in_mate = inverses + (size_t)index * elements;
    global const GENE *parent = members, *mate = members;
    if (wanted && !all.fresh) {
        parent = genome_of(&all, index);
        mate = tournament(&all, index, 2);
        move_in(&all, index);
        for (uint j = first; j < elements; j += TEAM)
            place_in_mate[mate[j]] = j;
    }
#if TEAM > 1
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    if (all.fresh) {
        if (first == 0)
            shuffle_into(child, elements, &state);
        return;
    }

    uint key = roll(&state), threshold = 0;
    uint swap_count = roll_scale(&state, MOST_SWAPS);
    if (roll(&state) >> 31) {
        threshold = UINT_MAX / elements * roll_scale(&state, (elements + 1) / 2);
        swap_count--;
    }
    uint2 swaps[MOST_SWAPS];
    for (uint swap = 0; swap < MOST_SWAPS; swap++) {
        swaps[swap].x = roll_below(&state, elements);
        swaps[swap].y = swap < swap_count ? roll_below(&state, elements) : swaps[swap].x;
    }

    for (uint j = first; j < elements; j += TEAM) {
        uint from = j;
        for (uint swap = 0; swap < MOST_SWAPS; swap++)
            from = from == swaps[swap].x   ? swaps[swap].y
                   : from == swaps[swap].y ? swaps[swap].x
                                           : from;
        uint value = mate[from];
        if (draw_at(key, from) >= threshold) {
            value = parent[from];
            while (draw_at(key, place_in_mate[value]) < threshold)
                value = parent[place_in_mate[value]];
        }
        child[j] = value;
    }
}
