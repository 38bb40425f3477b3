/* Gathers the candidates, measures each objective, and gives each candidate its Morton key. */

kernel void enlist(FRONT_PARAMETERS)
{
    TAKE_ITEM(CANDIDATES);
    size_t row = get_global_id(0), index = index_of(&brood, number, item);
    bool child = item < brood.size;
    tally one = EMPTY_TALLY;
    if (child)
        rank_child(&rules, scores, index, &one);
    violations[row] = child || brood.fresh ? one.violation : standings[index].violation;
    global const SCORE *from = child ? (global const SCORE *)scores : member_scores;
    for (uint column = 0; column < rules.columns; column++)
        pool[row * rules.columns + column] = from[index * rules.columns + column];
}

/* Ties are broken by the other objectives, so that the winner is not dominated. */
INLINE bool precedes(const contest_rules *rules, global const SCORE *pool, uint a, uint b,
                     uint objective)
{
    for (uint k = 0; a != NOBODY && b != NOBODY && k < OBJECTIVES; k++) {
        uint next = (objective + k) % OBJECTIVES;
        NUMBER first = cost_of(rules, pool, a, next), second = cost_of(rules, pool, b, next);
        if (first != second)
            return first < second;
    }
    return a < b;
}

/*
 * From the quarter of a sample that follows its best eighth. The span will not do: one penalty of
 * 1e9 would make a hair of every real difference.
 */
INLINE NUMBER usual_spread(const contest_rules *rules, global const SCORE *pool,
                           global const ulong *violations, uint candidates, uint objective)
{
    NUMBER sorted[SPREAD_SAMPLES];
    uint count = 0, samples = min(candidates, (uint)SPREAD_SAMPLES);
    for (uint i = 0; i < samples; i++) {
        uint candidate = (ulong)i * candidates / samples, place = count;
        if (violations[candidate])
            continue;
        NUMBER cost = cost_of(rules, pool, candidate, objective);
        for (count++; place > 0 && sorted[place - 1] > cost; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = cost;
    }
    return count ? 4 * (sorted[3 * count / 8] - sorted[count / 8]) : 0;
}

typedef struct {
    NUMBER high, member_low, member_high;
    uint best, unused;
} sighting;

/*
 * One group for each island and objective. The range ends at the worst member, as a wild child
 * would squeeze the front together.
 */
kernel void survey(FRONT_PARAMETERS)
{
    local sighting shared[JUDGES];
    uint objective = get_group_id(0) % OBJECTIVES;
    size_t first = (size_t)(get_group_id(0) / OBJECTIVES) * CANDIDATES;
    pool += first * rules.columns;
    sighting own = {-INFINITY, INFINITY, -INFINITY, NOBODY, 0};
    NUMBER low = INFINITY;
    for (uint candidate = get_local_id(0); candidate < CANDIDATES; candidate += JUDGES) {
        if (violations[first + candidate])
            continue;
        NUMBER cost = cost_of(&rules, pool, candidate, objective);
        if (cost <= low && precedes(&rules, pool, candidate, own.best, objective)) {
            own.best = candidate;
            low = cost;
        }
        own.high = cost > own.high ? cost : own.high;
        if (candidate >= brood.size) {
            own.member_low = cost < own.member_low ? cost : own.member_low;
            own.member_high = cost > own.member_high ? cost : own.member_high;
        }
    }
    shared[get_local_id(0)] = own;
    meet();
    if (get_local_id(0) > 0)
        return;
    for (uint judge = 1; judge < JUDGES; judge++) {
        if (precedes(&rules, pool, shared[judge].best, own.best, objective))
            own.best = shared[judge].best;
        own.high = fmax(own.high, shared[judge].high);
        own.member_low = fmin(own.member_low, shared[judge].member_low);
        own.member_high = fmax(own.member_high, shared[judge].member_high);
    }
    global objective_range *range = ranges + get_group_id(0);
    range->low = low = own.best == NOBODY ? 0 : cost_of(&rules, pool, own.best, objective);
    range->span = own.member_high > low ? own.member_high - low
                  : own.high > low      ? own.high - low
                                        : 1;
    NUMBER spread =
        HAIR > 0 ? usual_spread(&rules, pool, violations + first, CANDIDATES, objective) : 0;
    range->hair = HAIR * (float)(spread < range->span ? spread / range->span : 1);
    range->extreme = own.best;
    /* An end that lost by a hair comes back again and again. */
    range->extended =
        own.best != NOBODY && own.member_low - low > (MARGIN + OBJECTIVES * HAIR) * range->span;
}

/* Bit i of the low 16 moves to i * OBJECTIVES. */
INLINE ulong spread_bits(ulong bits)
{
#pragma unroll
    for (uint width = 8; width > 0; width /= 2) {
        ulong mask = 0;
#pragma unroll
        for (uint i = 0; i < min(16, PAYLOAD_BITS / OBJECTIVES); i++)
            mask |= 1ul << (i / width * width * OBJECTIVES + i % width);
        if (width < PAYLOAD_BITS / OBJECTIVES)
            bits = (bits | bits << width * (OBJECTIVES - 1)) & mask;
    }
    return bits;
}

kernel void locate(FRONT_PARAMETERS)
{
    TAKE_ITEM(CANDIDATES);
    const float last_cell = (1 << min(16, PAYLOAD_BITS / OBJECTIVES)) - 1;
    ulong code = 0, violation = violations[get_global_id(0)];
    for (uint k = 0; !violation && k < OBJECTIVES; k++) {
        float at = coordinate_of(&rules, pool, get_global_id(0), ranges + number * OBJECTIVES, k);
        code |= spread_bits((uint)(min(at, 1.0f) * last_cell)) << k;
    }
    ulong key = KEY(UNDOMINATED, code, item);
    if (violation == NON_FINITE)
        key = KEY(ABSENT, 0, item);
    else if (violation)
        key = KEY(INFEASIBLE, violation >> (63 - PAYLOAD_BITS), item);
    keys_of(keys, &brood, number, brood.side)[item] = key;
}
