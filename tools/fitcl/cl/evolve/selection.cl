/*
 * Sets the children against their parents, and keeps each island's counters, best genome and
 * samples. evolve/selection.c does the same on the host.
 *
 * `conclude` is one group of JUDGES work-items for each island. For a large island `compete` comes
 * first, with several groups that each leave a tally of their part. Ties go to the lower index, so
 * the parts do not change the result. IN_PARTS and MIGRATES leave out what a run never launches,
 * since PoCL compiles every kernel of a program that goes into the cache.
 *
 * On a thin, curved set, such as an equality leaves, nearly every step from a feasible member is
 * infeasible, and members would stay wherever they first touch it. So while feasible children are
 * rare, a TOLERANT island lets a small violation count as none when members meet. Its leader and
 * its best are always judged strictly, and its standings hold the true violations.
 *
 * The tolerance is the upper half of a violation's bits, and so nearly its logarithm.
 */

#define HALVING (WIDE_NUMBERS ? 1u << 20 : 1u << 23)
/* The tolerance ends once one child in so many is feasible, and hurries while so many keep to it.
 */
#define FEASIBLE_SHARE 32
#define TOLERATED_SHARE 6

/* The geometric mean of the first members' violations. */
INLINE uint first_tolerance(global const standing *standings, uint count)
{
    ulong sum = 0, terms = 0;
    for (uint member = 0; member < count; member++) {
        ulong violation = standings[member].violation;
        bool counts = violation != 0 && violation != NON_FINITE;
        sum += counts ? violation >> 32 : 0;
        terms += counts;
    }
    return sum / max(terms, 1ul);
}

INLINE uint next_tolerance(uint tolerance, global const standing *standings, const tally *sum,
                           const brood_plan *brood, bool fresh)
{
    if (sum->feasible > max(brood->size / FEASIBLE_SHARE, 1u))
        return 0;
    /* About every other restart goes without, for the problems that a tolerance leads astray. */
    if (fresh)
        return brood->last % 2 ? first_tolerance(standings, min(brood->size, (uint)MEDIAN_MEMBERS))
                               : 0;
    uint step = sum->tolerated > brood->size / TOLERATED_SHARE ? HALVING / 2 : HALVING / 256;
    return tolerance - min(tolerance, step);
}

/* This work-item's share of the children from `first` to before `end`. The island's own begin at
 * `start`. */
INLINE void hold_contests(const contest_rules *rules, global const uchar *scores,
                          global standing *standings, global const island *home, uint start,
                          uint first, uint end, ulong generation, bool fresh, tally *sum)
{
    for (uint child = first + get_local_id(0); child < end; child += JUDGES) {
        tally one;
        rank_child(rules, scores, child, &one);
        global standing *member = standings + child;
        ulong stays = 0; /* a mask, since a CPU could not predict a branch */
        standing held = {0, 0, 0};
        if (!fresh) {
            held = *member;
            /* So the champion stays where the leader is. */
            bool strict = TOLERANT && (child == start + home->champion || BEATS(one, home->leader));
            uint tolerance = strict ? 0 : home->tolerance;
            standing parent = {beyond(tolerance, held.violation), held.cost, 0};
            standing rival = {beyond(tolerance, one.violation), one.cost, 0};
            stays = -(ulong)BEATS(parent, rival);
            one.improved = BEATS(rival, parent);
        }
        one.feasible = TOLERANT && one.violation == 0;
        one.tolerated = TOLERANT && beyond(home->tolerance, one.violation) == 0;
        member->violation = bitselect(one.violation, held.violation, stays);
        member->cost = bitselect(one.cost, held.cost, stays);
        member->born = bitselect(generation, held.born, stays);
        add_tally(sum, &one);
    }
}

#if IN_PARTS
kernel void compete(SELECTION_PARAMETERS)
{
    local tally pool[JUDGES];
    uint number = get_group_id(0) / rules.parts, part = get_group_id(0) % rules.parts;
    uint length = (brood.size + rules.parts - 1) / rules.parts;
    uint first = number * brood.size + part * length;
    uint end = min(first + length, (number + 1) * brood.size);
    tally sum = EMPTY_TALLY;
    if (!has_reached_target(islands + number, &brood))
        hold_contests(&rules, scores, standings, islands + number, number * brood.size, first, end,
                      brood.last + 1, starts_afresh(islands + number, &brood), &sum);
    pool_tallies(&sum, pool);
    if (get_local_id(0) == 0)
        tallies[get_group_id(0)] = sum;
}
#endif

/* Counts who is ahead of each member, but for those that an earlier count has ruled out. */
INLINE void find_median(global const standing *standings, uint count, global standing *median)
{
    standing low = {0, 0, 0}, high = {NON_FINITE, NON_FINITE, 0};
    for (uint member = get_local_id(0); member < count; member += JUDGES) {
        standing own = standings[member];
        if (BEATS(own, low) || BEATS(high, own))
            continue;
        uint ahead = 0;
        for (uint other = 0; other < member; other++)
            ahead += !BEATS(own, standings[other]);
        for (uint other = member + 1; other < count; other++)
            ahead += BEATS(standings[other], own);
        if (ahead == count / 2) {
            *median = own;
            return;
        }
        if (ahead < count / 2)
            low = own;
        else
            high = own;
    }
}

INLINE void keep_counters(global island *home, const tally *sum, const brood_plan *brood,
                          bool fresh, bool leads)
{
    ulong generation = brood->last + 1;
    standing winner = {sum->violation, sum->cost, generation};
    if (fresh)
        home->started = generation;
    if (leads || sum->improved > brood->size / BUSY_SHARE)
        home->progressed = generation;
    if (leads) {
        home->leader = winner;
        home->champion = sum->child % brood->size;
    }
}

kernel void conclude(SELECTION_PARAMETERS)
{
    local tally pool[JUDGES];
    uint number = get_group_id(0), judge = get_local_id(0), first = number * brood.size;
    global island *home = islands + number;
    ulong generation = brood.last + 1;
    bool open = !has_reached_target(home, &brood), fresh = starts_afresh(home, &brood);
    tally sum = EMPTY_TALLY;
    if (open && !IN_PARTS)
        hold_contests(&rules, scores, standings, home, first, first, first + brood.size, generation,
                      fresh, &sum);
    for (uint part = judge; IN_PARTS && part < rules.parts; part += JUDGES) {
        tally other = tallies[number * rules.parts + part];
        add_tally(&sum, &other);
    }
    pool_tallies(&sum, pool);
    bool leads = fresh || BEATS(sum, home->leader), record = brood.fresh || BEATS(sum, home->best);
    bool loss = is_new_loss(home, &sum);
    uint champion = leads ? sum.child : first + home->champion;
    meet();
    if (!open)
        return;

    if (judge == 0)
        keep_counters(home, &sum, &brood, fresh, leads);
    if (TOLERANT && judge == 0)
        home->tolerance = next_tolerance(home->tolerance, standings + first, &sum, &brood, fresh);
    keep_records(SELECTION_ARGUMENTS, &sum, record, loss);
    /* A new best may be the one that reaches the target, and so the last. */
    if ((brood.sampled || (record && sum.cost < brood.target)) && brood.origin + first == 0)
        find_median(standings, min(brood.size, (uint)MEDIAN_MEMBERS),
                    &home->samples[generation % EXCHANGE_PERIOD].median);
    if (brood.emigrate)
        copy_genome(migrants, number, standings[champion].born == generation ? children : members,
                    champion, brood.elements);
}

#if MIGRATES
/* One group for each island, after `brood.last`. The migrant counts as born then. */
kernel void immigrate(SELECTION_PARAMETERS)
{
    uint number = get_group_id(0);
    if (islands[number].arrival == NO_ARRIVAL)
        return;
    uint member = number * brood.size + islands[number].arrival;
    copy_genome(newcomers, member, migrants, number, brood.elements);
    if (get_local_id(0) == 0)
        standings[member] = islands[number].migrant;
}
#endif
