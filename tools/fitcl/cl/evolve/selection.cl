/*
 * Sets the children against their parents, and keeps each island's counters, best genome and
 * samples. evolve/selection.c does the same on the host.
 *
 * `conclude` is one group of JUDGES work-items for each island. For a large island `compete` comes
 * first, with several groups that each leave a tally of their part. Ties go to the lower index, so
 * the parts do not change the result.
 */

#define SIGN_BIT 0x8000000000000000ul
#define NON_FINITE 0xfffffffffffffffful
#define NO_ARRIVAL 0xffffffffu

/* As in evolve/colony_build.c. */
typedef struct {
    ulong cost_mask;                     /* all ones to maximise */
    ulong overload;                      /* the least key of column 1 that is infeasible */
    uint bytes, real, has_sign, columns; /* of a score */
    uint constrained, parts;
} contest_rules;

typedef struct {
    ulong violation, cost; /* of the best child */
    uint child, improved, non_finite, unused;
} tally;

#define EMPTY_TALLY                                                                                \
    {                                                                                              \
        NON_FINITE, NON_FINITE, UINT_MAX, 0, 0, 0                                                  \
    }

#define SELECTION_PARAMETERS                                                                       \
    BREED_PARAMETERS, global const uchar *scores, global tally *tallies,                           \
        global uchar *best_scores, global GENE *best_genomes, global GENE *migrants,               \
        contest_rules rules

#define BEATS(a, b)                                                                                \
    (((a).violation < (b).violation) | (((a).violation == (b).violation) & ((a).cost < (b).cost)))

/* The key of the double magnitude * 2^exponent, made without fp64 and whatever becomes of
 * denormals. */
INLINE ulong key_of_parts(bool negative, uint magnitude, int exponent)
{
    int top = 31 - (int)clz(magnitude | 1);
    ulong key =
        SIGN_BIT + ((ulong)(top + exponent + 1022) << 52) + ((ulong)magnitude << (52 - top));
    return magnitude == 0 ? SIGN_BIT : negative ? ~key : key;
}

INLINE ulong key_of_float(uint bits)
{
    uint magnitude = bits & 0x7fffffff;
    if (magnitude >= 0x7f800000)
        return NON_FINITE;
    if (magnitude < 0x800000)
        return key_of_parts(bits >> 31, magnitude, -149);
    ulong key = SIGN_BIT + ((ulong)(1023 - 127) << 52) + ((ulong)magnitude << 29);
    return key ^ -(ulong)(bits >> 31);
}

INLINE ulong key_of_double(ulong bits)
{
    return (bits >> 52 & 2047) == 2047 ? NON_FINITE : bits > SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

/* As key_at in evolve/standing.c. */
INLINE ulong key_at(const contest_rules *rules, global const uchar *scores, size_t index)
{
    if (rules->bytes == 8) {
        ulong bits = ((global const ulong *)scores)[index];
        return rules->real ? key_of_double(bits) : bits ^ (ulong)rules->has_sign << 63;
    }
    uint bits = rules->bytes == 4   ? ((global const uint *)scores)[index]
                : rules->bytes == 2 ? ((global const ushort *)scores)[index]
                                    : scores[index];
    if (rules->real)
        return key_of_float(bits);
    uint sign_bit = rules->has_sign << (8 * rules->bytes - 1);
    return key_of_parts(bits & sign_bit, bits & sign_bit ? 2 * sign_bit - bits : bits, 0);
}

INLINE void rank_child(const contest_rules *rules, global const uchar *scores, tally *one)
{
    size_t first = (size_t)one->child * rules->columns;
    ulong objective = key_at(rules, scores, first);
    one->cost = objective ^ rules->cost_mask;
    one->violation = 0;
    if (rules->constrained) {
        ulong load = key_at(rules, scores, first + 1);
        one->violation = load < rules->overload ? 0 : clamp(load, 1ul, NON_FINITE - 1);
    }
    if (!rules->real)
        return;
    one->non_finite = objective == NON_FINITE;
    for (uint column = 1; column < rules->columns; column++)
        one->non_finite |= key_at(rules, scores, first + column) == NON_FINITE;
    if (one->non_finite)
        one->violation = one->cost = NON_FINITE;
}

INLINE void add_tally(tally *sum, const tally *more)
{
    if (!BEATS(*sum, *more) && (BEATS(*more, *sum) || more->child < sum->child)) {
        sum->violation = more->violation;
        sum->cost = more->cost;
        sum->child = more->child;
    }
    sum->improved += more->improved;
    sum->non_finite += more->non_finite;
}

/* This work-item's share of the children from `first` to before `end`. */
INLINE void hold_contests(const contest_rules *rules, global const uchar *scores,
                          global standing *standings, uint first, uint end, ulong generation,
                          bool fresh, tally *sum)
{
    for (uint child = first + get_local_id(0); child < end; child += JUDGES) {
        tally one = {0, 0, child, 0, 0, 0};
        rank_child(rules, scores, &one);
        global standing *member = standings + child;
        ulong stays = 0; /* a mask, since a CPU could not predict a branch */
        standing held = {0, 0, 0};
        if (!fresh) {
            held = *member;
            stays = -(ulong)BEATS(held, one);
            one.improved = BEATS(one, held);
        }
        member->violation = bitselect(one.violation, held.violation, stays);
        member->cost = bitselect(one.cost, held.cost, stays);
        member->born = bitselect(generation, held.born, stays);
        add_tally(sum, &one);
    }
}

INLINE void meet(void)
{
#if JUDGES > 1
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

/* Gives each work-item the sum of the group's tallies. */
INLINE void pool_tallies(tally *own, local tally *pool)
{
    uint judge = get_local_id(0);
    pool[judge] = *own;
    meet();
    for (uint distance = JUDGES / 2; distance > 0; distance /= 2) {
        if (judge < distance) {
            tally other = pool[judge + distance];
            add_tally(own, &other);
            pool[judge] = *own;
        }
        meet();
    }
    *own = pool[0];
}

kernel void compete(SELECTION_PARAMETERS)
{
    local tally pool[JUDGES];
    uint number = get_group_id(0) / rules.parts, part = get_group_id(0) % rules.parts;
    uint length = (brood.size + rules.parts - 1) / rules.parts;
    uint first = number * brood.size + part * length;
    uint end = min(first + length, (number + 1) * brood.size);
    tally sum = EMPTY_TALLY;
    if (!has_reached_target(islands + number, &brood))
        hold_contests(&rules, scores, standings, first, end, brood.last + 1,
                      starts_afresh(islands + number, &brood), &sum);
    pool_tallies(&sum, pool);
    if (get_local_id(0) == 0)
        tallies[get_group_id(0)] = sum;
}

INLINE void copy_genome(global GENE *to, uint place, global const GENE *from, uint member,
                        uint elements)
{
    for (uint j = get_local_id(0); j < elements; j += JUDGES)
        to[(size_t)place * elements + j] = from[(size_t)member * elements + j];
}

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
                          bool fresh, bool leads, bool record)
{
    ulong generation = brood->last + 1;
    standing winner = {sum->violation, sum->cost, generation};
    home->generation = generation;
    home->non_finite = sum->non_finite;
    if (fresh)
        home->started = generation;
    if (leads || sum->improved > brood->size / BUSY_SHARE)
        home->progressed = generation;
    if (leads) {
        home->leader = winner;
        home->champion = sum->child % brood->size;
    }
    if (record)
        home->best = winner;
    home->samples[generation % EXCHANGE_PERIOD].best = home->best;
}

kernel void conclude(SELECTION_PARAMETERS)
{
    local tally pool[JUDGES];
    uint number = get_group_id(0), judge = get_local_id(0), first = number * brood.size;
    global island *home = islands + number;
    ulong generation = brood.last + 1;
    bool open = !has_reached_target(home, &brood), fresh = starts_afresh(home, &brood);
    tally sum = EMPTY_TALLY;
    if (open && rules.parts == 1)
        hold_contests(&rules, scores, standings, first, first + brood.size, generation, fresh,
                      &sum);
    for (uint part = judge; rules.parts > 1 && part < rules.parts; part += JUDGES) {
        tally other = tallies[number * rules.parts + part];
        add_tally(&sum, &other);
    }
    pool_tallies(&sum, pool);
    bool leads = fresh || BEATS(sum, home->leader), record = brood.fresh || BEATS(sum, home->best);
    uint champion = leads ? sum.child : first + home->champion;
    meet();
    if (!open)
        return;

    if (judge == 0)
        keep_counters(home, &sum, &brood, fresh, leads, record);
    if (record) {
        size_t bytes = rules.bytes * rules.columns;
        for (uint j = judge; j < bytes; j += JUDGES)
            best_scores[number * bytes + j] = scores[sum.child * bytes + j];
        copy_genome(best_genomes, number, children, sum.child, brood.elements);
    }
    /* A new best may be the one that reaches the target, and so the last. */
    if ((brood.sampled || (record && sum.cost < brood.target)) && brood.origin + first == 0)
        find_median(standings, min(brood.size, (uint)MEDIAN_MEMBERS),
                    &home->samples[generation % EXCHANGE_PERIOD].median);
    if (brood.emigrate)
        copy_genome(migrants, number, standings[champion].born == generation ? children : members,
                    champion, brood.elements);
}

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
