/* Builds the tree of boxes, and finds each candidate's dominators and room in it. */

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

/* The highest seniority in a box, with the dominators counted in. count_dominators fills it. */
INLINE global uint *eldest_of(global float *box)
{
    return (global uint *)box + 2 * OBJECTIVES;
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
    *eldest_of(box) = 0;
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
INLINE bool matters(const verdicts *own, quest sought, global float *box)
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
    if (sought == DOMINATORS)
        return any(may_dominate);
    /* By distance alone the most senior would open every box, and a GPU would wait for them. */
    int8 near = distance < own->room;
    return any(near & (own->dominators == 0)) && any(near & (*eldest_of(box) > own->seniority));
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
    boxes += (size_t)number * 2 * LEAVES * BOX_FLOATS;
    verdicts own;
    walk(&own, DOMINATORS, points, boxes, &brood, item);
    /* Oclgrind gets the minimum of a vector and a scalar wrong. */
    uint8 spared = as_uint8(MOST_DOMINATORS - min(own.dominators, (int8)MOST_DOMINATORS));
    uint8 seniority = spared << SENIORITY_BITS | own.seniority;
    vstore8(seniority, OBJECTIVES + 1, (global uint *)points + (size_t)item * LEAF_FLOATS);

    uint4 four = max(seniority.lo, seniority.hi);
    uint eldest = max(max(four.x, four.y), max(four.z, four.w));
    /* Whoever has put more into a box takes that further up. */
    for (uint level = 0; level < brood.step; level++)
        if (atomic_max(eldest_of(box_at(boxes, LEAVES, level, item >> 3 * level)), eldest) >=
            eldest)
            break;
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
