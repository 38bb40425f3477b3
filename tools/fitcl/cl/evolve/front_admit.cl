/* Makes members of the better half, notes progress, and moves migrants. */

/* A team for each new member. They all count as born now, and so lie among the `newcomers`. */
kernel void admit(FRONT_PARAMETERS)
{
    TAKE_ITEM(brood.size * TEAM);
    uint place = item / TEAM;
    uint candidate = CANDIDATE_OF(keys_of(keys, &brood, number, brood.side)[place]);
    size_t member = number * brood.size + place, row = (size_t)number * CANDIDATES + candidate;
    global const GENE *from = (candidate < brood.size ? children : members) +
                              (size_t)index_of(&brood, number, candidate) * brood.elements;
    for (uint j = team_rank(); j < brood.elements; j += TEAM)
        newcomers[member * brood.elements + j] = from[j];
    for (uint column = team_rank(); column < rules.columns; column += TEAM)
        member_scores[member * rules.columns + column] = pool[row * rules.columns + column];
    standing placed = {violations[row], place, brood.last + 1};
    if (team_rank() == 0)
        standings[member] = placed;
}

INLINE void copy_bytes(global void *to, global const void *from, size_t bytes)
{
    for (size_t j = get_local_id(0); j < bytes; j += JUDGES)
        ((global uchar *)to)[j] = ((global const uchar *)from)[j];
}

/* Between a member and its island's row of `migrants`, which is a genome and then its score. */
#define MOVE_MIGRANT(copy, member)                                                                 \
    do {                                                                                           \
        size_t genome = brood.elements * sizeof(GENE), score = rules.columns * sizeof(SCORE);      \
        global uchar *row = (global uchar *)migrants + get_group_id(0) * (genome + score);         \
        copy(row, newcomers + (size_t)(member)*brood.elements, genome);                            \
        copy(row + genome, member_scores + (size_t)(member)*rules.columns, score);                 \
    } while (0)
#define COPY_BACK(from, to, bytes) copy_bytes(to, from, bytes)

INLINE uint count_undominated(global const ulong *sorted, uint count)
{
    uint low = 0;
    while (low < count) {
        uint probe = (low + count) / 2;
        if (CLASS_OF(sorted[probe]) == UNDOMINATED)
            low = probe + 1;
        else
            count = probe;
    }
    return low;
}

#define LEVEL_UNIT 0x1p24f
/* Above 1, or a candidate that stretches the span and then leaves would look like a gain. */
#define HIGHEST_LEVEL 4.0f

/* The sum of a candidate's coordinates. As whole numbers, levels add up alike in any order. */
INLINE long level_of(const contest_rules *rules, global const SCORE *pool,
                     global const ulong *violations, size_t row,
                     global const objective_range *ranges)
{
    int level = 0;
    for (uint k = 0; k < OBJECTIVES; k++) {
        float at = violations[row] ? FAR : coordinate_of(rules, pool, row, ranges, k);
        level += (int)(LEVEL_UNIT * min(at, HIGHEST_LEVEL));
    }
    return level;
}

/*
 * One group for each island. Even a front that has converged keeps changing its members, so for
 * --stall their mean level must set a record. The last place is left out, as migrants take it.
 */
kernel void conclude(FRONT_PARAMETERS)
{
    local tally shared[JUDGES];
    local long rises[JUDGES];
    uint number = get_group_id(0), first = number * brood.size;
    global island *home = islands + number;
    tally sum = EMPTY_TALLY, one;
    for (uint child = first + get_local_id(0); child < first + brood.size; child += JUDGES) {
        rank_child(&rules, scores, child, &one);
        add_tally(&sum, &one);
    }
    global const ulong *sorted = keys_of(keys, &brood, number, brood.side);
    size_t rows = (size_t)number * CANDIDATES;
    ranges += number * OBJECTIVES;
    long rise = 0;
    for (uint place = get_local_id(0); place + 1 < brood.size; place += JUDGES)
        rise += level_of(&rules, pool, violations, rows + CANDIDATE_OF(sorted[place]), ranges) -
                level_of(&rules, pool, violations, rows + CANDIDATES - 1 - place, ranges);
    rises[get_local_id(0)] = rise;
    pool_tallies(&sum, shared);
    bool record = brood.fresh || BEATS(sum, home->best), loss = is_new_loss(home, &sum);
    meet();
    keep_records(SELECTION_ARGUMENTS, &sum, record, loss);

    uint front = count_undominated(sorted, brood.size);
    if (brood.emigrate)
        MOVE_MIGRANT(copy_bytes, first + brood.keys[0] % max(front, 1u));
    if (get_local_id(0) > 0)
        return;
    for (uint judge = 1; judge < JUDGES; judge++)
        rise += rises[judge];
    long setback = home->setback + rise / brood.size;
    bool progress = setback < -(long)(MARGIN * LEVEL_UNIT) || front > home->front ||
                    standings[first].violation < home->leader.violation;
    for (uint k = 0; k < OBJECTIVES; k++)
        progress |= ranges[k].extended;
    home->setback = progress ? 0 : convert_int_sat(setback);
    if (progress)
        home->progressed = brood.last + 1;
    home->front = front;
    home->leader = standings[first];
}

#if MIGRATES
/* One group for each island, after `brood.last`. */
kernel void immigrate(FRONT_PARAMETERS)
{
    uint number = get_group_id(0), member = number * brood.size + islands[number].arrival;
    MOVE_MIGRANT(COPY_BACK, member);
    if (get_local_id(0) == 0)
        standings[member] = islands[number].migrant;
}
#endif
