/*
 * Selection with several objectives. An island's children and members are its candidates, and the
 * better half of them become its members, the best first. They rank by
 *
 *   1. their violation,
 *   2. how many others dominate them, up to MOST_DOMINATORS, where a twin counts as one, and
 *   3. their distance from the nearest senior, the further the better.
 *
 * Of those with as many dominators, the best in each objective are the most senior, then the
 * members in their order, and then the children. So of two that crowd each other one stays, and a
 * front fills its largest gaps first.
 *
 * Nobody meets all others. The candidates are sorted along a Morton curve through the space of
 * objectives, each FAN in a row get a box, each FAN boxes a larger one, and so on. A work-item
 * takes one leaf of FAN candidates, as a vector, past the boxes that may hold a dominator or a
 * neighbour.
 *
 * The kernels stand in the order of their launches. Nothing depends on JUDGES, TEAM or RUN.
 */
#pragma OPENCL FP_CONTRACT OFF

#define FAN 8
#define MOST_DOMINATORS 15
/* Of an objective's range. A smaller gain is no progress for --stall. */
#define MARGIN 1e-5f
/*
 * From three objectives on, whole sheets of poor candidates escape domination by being a hair
 * better in one. So each objective takes in a little of the others, and whoever is then ahead in
 * all also dominates. A hair is this share of an objective's usual spread.
 */
#define HAIR (OBJECTIVES > 2 ? 1e-3f : 0.0f)
#define SPREAD_SAMPLES 64
/* A point lies no further out, which keeps the sum of its squares finite. */
#define FAR 1e18f

/* A key is a class, PAYLOAD_BITS that order it, and the candidate's number. */
#define NUMBER_BITS 27
#define PAYLOAD_BITS 35
enum { UNDOMINATED, DOMINATED, INFEASIBLE, ABSENT };
#define KEY(class, payload, candidate)                                                             \
    ((ulong)(class) << (PAYLOAD_BITS + NUMBER_BITS) | (ulong)(payload) << NUMBER_BITS | (candidate))
#define CLASS_OF(key) ((uint)((key) >> (PAYLOAD_BITS + NUMBER_BITS)))
#define CANDIDATE_OF(key) ((uint)(key) & ((1u << NUMBER_BITS) - 1))
#define NOBODY UINT_MAX
#define EXTREME (1u << NUMBER_BITS) /* added to the seniority of the best in an objective */
#define SENIORITY_BITS (NUMBER_BITS + 1)

/* Of one objective. They are halved, so that no difference overflows. */
typedef struct __attribute__((aligned(32))) {
    NUMBER low, span;
    float hair;    /* as a share of the span */
    uint extreme;  /* the best candidate, or NOBODY */
    uint extended; /* whether that is well ahead of all members */
} objective_range;

/*
 * `pool` has the candidates' scores: first the children's, then the members' in reverse. `keys` has
 * two sides, between which the sort goes to and fro. `points` has a block for each leaf, with a
 * vector of coordinates for each objective, one of seniorities, one of those with the dominators
 * counted in, and one of costs for each objective. A box is its lows and then its highs.
 */
#define FRONT_PARAMETERS                                                                           \
    SELECTION_PARAMETERS, global SCORE *member_scores, global SCORE *pool,                         \
        global ulong *violations, global objective_range *ranges, global ulong *keys,              \
        global float *points, global float *boxes
#define CANDIDATES (2 * brood.size)
#define LEAVES ((CANDIDATES + FAN - 1) / FAN)
#define LEAF_FLOATS (FAN * (OBJECTIVES + 2 + OBJECTIVES * (1 + WIDE_NUMBERS)))
#define LEAF_COSTS(leaf) ((global NUMBER *)((leaf) + FAN * (OBJECTIVES + 2)))
#define BOX_FLOATS (2 * OBJECTIVES)

/* Declares this work-item's `number` of an island and its `item` there, or returns. */
#define TAKE_ITEM(items_of_an_island)                                                              \
    uint number = get_global_id(0) / (items_of_an_island),                                         \
         item = get_global_id(0) % (items_of_an_island);                                           \
    if (number >= brood.members / brood.size)                                                      \
    return

INLINE global ulong *keys_of(global ulong *keys, const brood_plan *brood, uint number, uint side)
{
    return keys + (size_t)(2 * number + side) * 2 * brood->size;
}

/* Its index among the device's children or members. */
INLINE uint index_of(const brood_plan *brood, uint number, uint candidate)
{
    return number * brood->size +
           (candidate < brood->size ? candidate : 2 * brood->size - 1 - candidate);
}

/* Halved, and such that less is better. `row` counts through all islands' candidates. */
INLINE NUMBER cost_of(const contest_rules *rules, global const SCORE *pool, size_t row,
                      uint objective)
{
    return (NUMBER)pool[row * rules->columns + objective] * (rules->cost_mask ? -0.5f : 0.5f);
}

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

/* From 0 for the best to 1 for the worst member. */
INLINE float coordinate_of(const contest_rules *rules, global const SCORE *pool, size_t row,
                           global const objective_range *ranges, uint objective)
{
    NUMBER share =
        (cost_of(rules, pool, row, objective) - ranges[objective].low) / ranges[objective].span;
    return (float)(share < FAR ? share : FAR);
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

/* Writes `first` to before `end` of what comes from merging the pairs of runs of `width` keys. */
INLINE void merge(global const ulong *from, global ulong *to, uint count, uint width, uint first,
                  uint end)
{
    uint start = first & ~(2 * width - 1);
    uint middle = min(start + width, count), stop = min(middle + width, count);
    /* Of the keys before `first`, those up to `left` came from the left run. */
    uint left = start + sub_sat(first - start, stop - middle), most = min(first, middle);
    while (left < most) {
        uint probe = (left + most) / 2;
        if (from[probe] < from[middle + first - probe - 1])
            left = probe + 1;
        else
            most = probe;
    }
    uint right = middle + first - left, next = first;
    for (; next < end && left < middle && right < stop; next++) {
        ulong a = from[left], b = from[right];
        to[next] = min(a, b);
        left += a < b;
        right += a >= b;
    }
    for (uint rest = left < middle ? left : right; next < end; next++)
        to[next] = from[rest++];
}

/* An even number of passes, so the keys end where they began. */
kernel void sort_runs(FRONT_PARAMETERS)
{
    TAKE_ITEM((CANDIDATES + RUN - 1) / RUN);
    uint end = min((item + 1) * RUN, CANDIDATES);
    for (uint width = 1, side = brood.side; width < RUN; width *= 2, side ^= 1)
        for (uint first = item * RUN; first < end; first += 2 * width)
            merge(keys_of(keys, &brood, number, side), keys_of(keys, &brood, number, !side), end,
                  width, first, min(first + 2 * width, end));
}

/* Runs of brood.step keys. */
kernel void merge_runs(FRONT_PARAMETERS)
{
    TAKE_ITEM((CANDIDATES + RUN - 1) / RUN);
    merge(keys_of(keys, &brood, number, brood.side), keys_of(keys, &brood, number, !brood.side),
          CANDIDATES, brood.step, item * RUN, min((item + 1) * RUN, CANDIDATES));
}

/* The leaves' boxes are level 0. */
INLINE uint boxes_at(uint leaves, uint level)
{
    return ((leaves - 1) >> 3 * level) + 1;
}

/* Each level has at least half of the room of the one below. */
INLINE global float *box_at(global float *boxes, uint leaves, uint level, uint index)
{
    return boxes + (size_t)(2 * leaves - (2 * leaves >> level) + index) * BOX_FLOATS;
}

/* The boxes of level brood.step. Level 0 also fills the leaves, with infinities for the infeasible.
 */
kernel void enclose(FRONT_PARAMETERS)
{
    TAKE_ITEM(boxes_at(LEAVES, brood.step));
    boxes += (size_t)number * 2 * LEAVES * BOX_FLOATS;
    ranges += number * OBJECTIVES;
    global float *box = box_at(boxes, LEAVES, brood.step, item);
    global float *leaf = points + ((size_t)number * LEAVES + item) * LEAF_FLOATS;
    global const ulong *sorted = keys_of(keys, &brood, number, brood.side);
    for (uint k = 0; k < OBJECTIVES; k++) {
        box[k] = INFINITY;
        box[OBJECTIVES + k] = 0;
    }
    for (uint part = item * FAN; part < (item + 1) * FAN; part++) {
        if (brood.step > 0) {
            uint below = brood.step - 1, last = boxes_at(LEAVES, below) - 1;
            global const float *inner = box_at(boxes, LEAVES, below, min(part, last));
            for (uint k = 0; k < OBJECTIVES; k++) {
                box[k] = fmin(box[k], inner[k]);
                box[OBJECTIVES + k] = fmax(box[OBJECTIVES + k], inner[OBJECTIVES + k]);
            }
            continue;
        }
        ulong key = part < CANDIDATES ? sorted[part] : KEY(ABSENT, 0, 0);
        uint candidate = CANDIDATE_OF(key), seniority = candidate;
        bool feasible = CLASS_OF(key) == UNDOMINATED;
        size_t row = (size_t)number * CANDIDATES + candidate;
        float at[OBJECTIVES], sum = 0;
        for (uint k = 0; feasible && k < OBJECTIVES; k++) {
            sum += at[k] = coordinate_of(&rules, pool, row, ranges, k);
            seniority |= candidate == ranges[k].extreme ? EXTREME : 0;
        }
        for (uint k = 0; k < OBJECTIVES; k++) {
            float mixed = feasible ? min(at[k] + ranges[k].hair * sum, FAR) : INFINITY;
            leaf[k * FAN + part % FAN] = mixed;
            LEAF_COSTS(leaf)
            [k * FAN + part % FAN] = feasible ? cost_of(&rules, pool, row, k) : INFINITY;
            box[k] = mixed < box[k] ? mixed : box[k];
            box[OBJECTIVES + k] = max(box[OBJECTIVES + k], feasible ? mixed : 0);
        }
        ((global uint *)leaf)[OBJECTIVES * FAN + part % FAN] = seniority;
    }
}

#if WIDE_NUMBERS
typedef double8 numbers;
#else
typedef float8 numbers;
#endif

/* What is known so far of the candidates of one leaf. */
typedef struct {
    numbers costs[OBJECTIVES];
    float8 at[OBJECTIVES];
    uint8 seniority;
    int8 dominators;
    float8 room; /* the squared distance from the nearest senior */
} verdicts;

/* What a walk through the tree is for. It is a constant wherever it is passed. */
typedef enum { DOMINATORS, ROOM } quest;

/*
 * With many objectives hardly anyone is dominated, and distance alone would favour those that lag
 * behind the front. So there a candidate gains little room from being worse than its neighbour.
 */
#define BEHIND_WEIGHT (OBJECTIVES <= 3 ? 1.0f : 0.05f)

INLINE void measure_room(verdicts *own, global const float *leaf)
{
    for (uint lane = 0; lane < FAN; lane++) {
        float8 distance = 0;
#pragma unroll
        for (uint k = 0; k < OBJECTIVES; k++) {
            float8 ahead = own->at[k] - leaf[k * FAN + lane];
            distance += ahead * ahead * (ahead > 0 ? (float8)BEHIND_WEIGHT : (float8)1);
        }
        uint seniority = ((global const uint *)leaf)[(OBJECTIVES + ROOM) * FAN + lane];
        int8 nearer = (seniority > own->seniority) & (distance < own->room);
        own->room = nearer ? distance : own->room;
    }
}

/* By the costs, since coordinates that are shares of a huge span may all be equal. */
INLINE void find_dominators(verdicts *own, global const float *leaf)
{
    for (uint lane = 0; lane < FAN; lane++) {
        int8 no_worse = -1, better = 0, ahead = HAIR > 0 ? -1 : 0;
#pragma unroll
        for (uint k = 0; k < OBJECTIVES; k++) {
            NUMBER cost = LEAF_COSTS(leaf)[k * FAN + lane];
            no_worse &= convert_int8(cost <= own->costs[k]);
            better |= convert_int8(cost < own->costs[k]);
            ahead &= leaf[k * FAN + lane] < own->at[k];
        }
        /* Of twins a child stays, so that the genomes drift, unless the other is an extreme. */
        uint seniority = ((global const uint *)leaf)[OBJECTIVES * FAN + lane];
        better |= (seniority ^ EXTREME) < (own->seniority ^ EXTREME);
        own->dominators -= ahead | (no_worse & better);
    }
}

INLINE void meet_leaf(verdicts *own, quest sought, global const float *leaf)
{
    if (sought == ROOM)
        measure_room(own, leaf);
    else
        find_dominators(own, leaf);
}

/* Whether the box may change a verdict. For the dominated, the room within their leaf will do. */
INLINE bool matters(const verdicts *own, quest sought, global const float *box)
{
    int8 may_dominate = own->dominators < MOST_DOMINATORS;
    float8 distance = 0;
#pragma unroll
    for (uint k = 0; k < OBJECTIVES; k++) {
        float8 below = box[k] - own->at[k], above = own->at[k] - box[OBJECTIVES + k];
        may_dominate &= below <= 0;
        below = below > 0 ? below : 0;
        above = above > 0 ? above : 0;
        distance += below * below + above * above * BEHIND_WEIGHT;
    }
    return any(sought == ROOM ? (own->dominators == 0) & (distance < own->room) : may_dominate);
}

/* Depth first, through box `index` of level `top`. */
INLINE void search(verdicts *own, quest sought, global const float *points, global float *boxes,
                   uint leaves, uint top, uint index)
{
    uint level = top;
    do {
        bool open = index << 3 * level < leaves &&
                    matters(own, sought, box_at(boxes, leaves, level, index));
        if (open && level > 0) {
            level--;
            index *= FAN;
            continue;
        }
        if (open)
            meet_leaf(own, sought, points + (size_t)index * LEAF_FLOATS);
        for (index++; index % FAN == 0 && level < top; index /= FAN)
            level++;
    } while (level < top);
}

/* For leaf `home` of an island's tree of brood->step levels. */
INLINE void walk(verdicts *own, quest sought, global const float *points, global float *boxes,
                 const brood_plan *brood, uint home)
{
    global const float *leaf = points + (size_t)home * LEAF_FLOATS;
#pragma unroll
    for (uint k = 0; k < OBJECTIVES; k++) {
        own->at[k] = vload8(k, leaf);
        own->costs[k] = vload8(k, LEAF_COSTS(leaf));
    }
    own->seniority = vload8(OBJECTIVES + sought, (global const uint *)leaf);
    own->dominators = sought == ROOM ? MOST_DOMINATORS - as_int8(own->seniority >> SENIORITY_BITS)
                                     : (own->at[0] > FAR) & MOST_DOMINATORS;
    own->room = INFINITY;

    /* From the leaf outwards, as what is near rules out most of what is far. */
    uint leaves = (2 * brood->size + FAN - 1) / FAN;
    meet_leaf(own, sought, leaf);
    for (uint top = 0; top < brood->step; top++, home /= FAN)
        for (uint turn = 1; turn < FAN; turn++)
            search(own, sought, points, boxes, leaves, top, home ^ turn);
}

/* One work-item for each leaf. Fewer dominators make a candidate more senior. */
kernel void count_dominators(FRONT_PARAMETERS)
{
    TAKE_ITEM(LEAVES);
    points += (size_t)number * LEAVES * LEAF_FLOATS;
    verdicts own;
    walk(&own, DOMINATORS, points, boxes + (size_t)number * 2 * LEAVES * BOX_FLOATS, &brood, item);
    /* Oclgrind gets the minimum of a vector and a scalar wrong. */
    uint8 spared = as_uint8(MOST_DOMINATORS - min(own.dominators, (int8)MOST_DOMINATORS));
    vstore8(spared << SENIORITY_BITS | own.seniority, OBJECTIVES + 1,
            (global uint *)points + (size_t)item * LEAF_FLOATS);
}

/* One work-item for each leaf. The new keys go to the other side. */
kernel void weigh(FRONT_PARAMETERS)
{
    TAKE_ITEM(LEAVES);
    verdicts own;
    walk(&own, ROOM, points + (size_t)number * LEAVES * LEAF_FLOATS,
         boxes + (size_t)number * 2 * LEAVES * BOX_FLOATS, &brood, item);

    /* Those that too many dominate go by the sum of their objectives. */
    float8 sum = 0;
#pragma unroll
    for (uint k = 0; k < OBJECTIVES; k++)
        sum += own.at[k];
    int8 tightness =
        (own.seniority & EXTREME) != 0 ? (int8)0 : as_int(INFINITY) + 1 - as_int8(own.room);
    uint counts[FAN], flaws[FAN];
    vstore8(as_uint8(own.dominators), 0, counts);
    vstore8(as_uint8(own.dominators < MOST_DOMINATORS ? tightness : as_int8(sum)), 0, flaws);
    for (uint lane = 0; lane < FAN && item * FAN + lane < CANDIDATES; lane++) {
        ulong key = keys_of(keys, &brood, number, brood.side)[item * FAN + lane];
        if (CLASS_OF(key) == UNDOMINATED)
            key = KEY(counts[lane] ? DOMINATED : UNDOMINATED,
                      (ulong)counts[lane] << 31 | flaws[lane], CANDIDATE_OF(key));
        keys_of(keys, &brood, number, !brood.side)[item * FAN + lane] = key;
    }
}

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

/* One group for each island, after `brood.last`. */
kernel void immigrate(FRONT_PARAMETERS)
{
    uint number = get_group_id(0), member = number * brood.size + islands[number].arrival;
    MOVE_MIGRANT(COPY_BACK, member);
    if (get_local_id(0) == 0)
        standings[member] = islands[number].migrant;
}
