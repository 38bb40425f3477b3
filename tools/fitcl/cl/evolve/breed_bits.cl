/* Bit strings, a word at a time: uniform or two-point crossover, then a few flips. */

#define MOST_FLIPS 4

/* The bits of word `word` whose position in the genome is below `end`. */
INLINE uint bits_below(uint word, uint end)
{
    uint first = 32 * word;
    return end <= first ? 0 : end - first >= 32 ? ~0u : (1u << (end - first)) - 1;
}

kernel void breed(BREED_PARAMETERS, uint bits)
{
    population all = POPULATION;
    uint index = team_child(&all), elements = brood.elements;
    if (!visit(&all, index))
        return;
    dice state = DICE_FOR(index);
    uint key = roll(&state);
    global uint *child = children + (size_t)index * elements;
    if (all.fresh) {
        /* Every other child is sparse, as good answers to packing and covering problems are. */
        uint halvings = (brood.origin + index) % 2 ? roll_scale(&state, 33 - clz(bits)) : 0;
        for (uint j = team_rank(); j < elements; j += TEAM) {
            uint word = bits_below(j, bits);
            for (uint draw = 0; draw <= halvings; draw++)
                word &= draw_at(key, draw * elements + j);
            child[j] = word;
        }
        return;
    }

    move_in(&all, index);
    global const uint *parent = parent_of(&all, index), *mate = tournament(&all, index, 2);
    bool uniform = roll(&state) >> 30 == 0;
    uint length = roll_scale(&state, (bits + 1) / 2);
    uint start = roll_below(&state, bits - length + 1);
    uint flips[MOST_FLIPS], flip_count = roll_scale(&state, MOST_FLIPS + 1) - uniform;
    for (uint flip = 0; flip < MOST_FLIPS; flip++)
        flips[flip] = flip < flip_count ? roll_below(&state, bits) : UINT_MAX;

    for (uint j = team_rank(); j < elements; j += TEAM) {
        uint taken =
            uniform ? draw_at(key, j) : bits_below(j, start + length) & ~bits_below(j, start);
        uint word = (parent[j] & ~taken) | (mate[j] & taken);
        for (uint flip = 0; flip < MOST_FLIPS; flip++)
            word ^= (uint)(flips[flip] / 32 == j) << flips[flip] % 32;
        child[j] = word;
    }
}

/*
 * Makes each child a full knapsack. Going through the items by falling value per weight, it first
 * keeps the chosen ones that still fit, and then adds any other that does. One work-item per child:
 * all of them read the same item at the same time.
 */
kernel void repair(BREED_PARAMETERS, global const uint *ranked_items,
                   global const ulong *ranked_weights, uint items, ulong capacity)
{
    population all = POPULATION;
    uint index = brood.first + get_global_id(0);
    if (!visit(&all, index))
        return;
    global uint *child = children + (size_t)index * brood.elements;
    ulong room = capacity;
    for (uint adding = 0; adding < 2; adding++)
        for (uint rank = 0; rank < items; rank++) {
            uint item = ranked_items[rank];
            bool considered = (child[item / 32] >> item % 32 & 1) != adding;
            bool fits = ranked_weights[rank] <= room;
            room -= (considered & fits) ? ranked_weights[rank] : 0;
            if (considered & (fits == adding))
                child[item / 32] ^= 1u << item % 32;
        }
}
