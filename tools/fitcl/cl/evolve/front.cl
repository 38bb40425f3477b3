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
 * This file has what the kernels share. They follow it in the order of their launches, in
 * front_survey.cl, front_sort.cl, front_tree.cl and front_admit.cl. Nothing depends on JUDGES, TEAM
 * or RUN.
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
 * counted in, and one of costs for each objective. A box is its lows, its highs and one seniority.
 */
#define FRONT_PARAMETERS                                                                           \
    SELECTION_PARAMETERS, global SCORE *member_scores, global SCORE *pool,                         \
        global ulong *violations, global objective_range *ranges, global ulong *keys,              \
        global float *points, global float *boxes
#define CANDIDATES (2 * brood.size)
#define LEAVES ((CANDIDATES + FAN - 1) / FAN)
#define LEAF_FLOATS (FAN * (OBJECTIVES + 2 + OBJECTIVES * (1 + WIDE_NUMBERS)))
#define LEAF_COSTS(leaf) ((global NUMBER *)((leaf) + FAN * (OBJECTIVES + 2)))
#define BOX_FLOATS (2 * OBJECTIVES + 1)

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

/* From 0 for the best to 1 for the worst member. */
INLINE float coordinate_of(const contest_rules *rules, global const SCORE *pool, size_t row,
                           global const objective_range *ranges, uint objective)
{
    NUMBER share =
        (cost_of(rules, pool, row, objective) - ranges[objective].low) / ranges[objective].span;
    return (float)(share < FAR ? share : FAR);
}
