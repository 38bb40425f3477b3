/*
 * Permutations of which nothing is known: what counts may be a value's position, its neighbours or
 * what comes before it. So the children take turns at moves that each keep one of those. A team is
 * one work-item.
 */

INLINE void reverse(global GENE *child, uint first, uint end)
{
    for (; first + 1 < end; first++, end--) {
        GENE held = child[first];
        child[first] = child[end - 1];
        child[end - 1] = held;
    }
}

/* The values that the parent has from `first` to before `end` stay there, in the mate's order. */
INLINE void reorder(global GENE *child, global const GENE *mate, global GENE *chosen, uint genes,
                    uint first, uint end)
{
    for (uint j = 0; j < genes; j++)
        chosen[child[j]] = j >= first && j < end;
    for (uint j = 0; first < end; j++) {
        child[first] = mate[j];
        first += chosen[mate[j]];
    }
}

/* The mate's values from `first` to before `end` come there, and the rest keep their order. */
INLINE void implant(global GENE *child, global const GENE *parent, global const GENE *mate,
                    global GENE *chosen, uint genes, uint first, uint end)
{
    for (uint j = 0; j < genes; j++)
        chosen[mate[j]] = j >= first && j < end;
    for (uint j = 0, next = 0; j < genes; j++) {
        next = next == first ? end : next;
        if (!chosen[parent[j]])
            child[next++] = parent[j];
    }
    for (uint j = first; j < end; j++)
        child[j] = mate[j];
}

/* Swaps the two ends of a stretch, reverses it, or moves a few values from one end to the other. */
INLINE void move(global GENE *child, dice *state, uint first, uint end)
{
    uint kind = roll_below(state, 8);
    if (kind < 2) {
        GENE held = child[first];
        child[first] = child[end - 1];
        child[end - 1] = held;
        return;
    }
    if (kind >= 4) {
        uint moved = kind < 7 ? 1 : roll_scale(state, end - first - 1);
        uint cut = roll(state) >> 31 ? first + moved : end - moved;
        reverse(child, first, cut);
        reverse(child, cut, end);
    }
    reverse(child, first, end);
}

/* At least two genes long: any two places, or as often a length of any order of magnitude. */
INLINE uint2 roll_stretch(dice *state, uint genes)
{
    uint length = roll(state) >> 31
                      ? 1 + roll_scale(state, genes - 1)
                      : 2 + min(roll_below(state, genes - 1), roll_below(state, genes - 1));
    uint first = roll_below(state, genes - length + 1);
    return (uint2)(first, first + length);
}

kernel void breed(BREED_PARAMETERS, global GENE *scratch)
{
    population all = POPULATION;
    uint index = team_child(&all), genes = brood.elements;
    if (!visit(&all, index))
        return;
    dice state = DICE_FOR(index);
    global GENE *child = children + (size_t)index * genes,
                *chosen = scratch + (size_t)index * genes;
    if (!all.fresh)
        move_in(&all, index);
    if (all.fresh || genes < 2) {
        shuffle_into(child, genes, &state);
        return;
    }

    global const GENE *parent = parent_of(&all, index);
    for (uint j = 0; j < genes; j++)
        child[j] = parent[j];
    uint turn = (brood.origin + index + brood.last) % 8, moves = roll_scale(&state, 3);
    if (turn < 2) {
        uint2 stretch = roll_stretch(&state, genes);
        if (turn == 0)
            reorder(child, tournament(&all, index, 2), chosen, genes, stretch.x, stretch.y);
        else
            implant(child, parent, tournament(&all, index, 2), chosen, genes, stretch.x, stretch.y);
        moves--;
    }
    for (; moves > 0; moves--) {
        uint2 stretch = roll_stretch(&state, genes);
        move(child, &state, stretch.x, stretch.y);
    }
}
