/*
 * What selection.cl and front.cl share: the standing of a score, and the records that an island
 * keeps of its children. A group has JUDGES work-items.
 *
 * With CONSTRAINTS or several OBJECTIVES, scores are read as SCORE and reckoned in NUMBER.
 */

#define SIGN_BIT 0x8000000000000000ul
#define NON_FINITE 0xfffffffffffffffful
#define NO_ARRIVAL 0xffffffffu
#define MERELY_LOST 0x80000000u

/* As in evolve/colony_judges.c. */
typedef struct {
    ulong cost_mask;                     /* all ones to maximise */
    ulong overload;                      /* the least key of column 1 that is infeasible */
    uint bytes, real, has_sign, columns; /* of a score */
    uint constrained, parts;
} contest_rules;

typedef struct {
    ulong violation, cost; /* of the best child */
    uint child, improved, non_finite, too_good;
    uint loss; /* the first child that is too good, or else MERELY_LOST and the first such */
    uint feasible, tolerated, unused;
} tally;

#define EMPTY_TALLY                                                                                \
    {                                                                                              \
        NON_FINITE, NON_FINITE, UINT_MAX, 0, 0, 0, UINT_MAX, 0, 0, 0                               \
    }

#define SELECTION_PARAMETERS                                                                       \
    BREED_PARAMETERS, global const uchar *scores, global tally *tallies,                           \
        global uchar *best_scores, global GENE *best_genomes, global GENE *lost_genomes,           \
        global GENE *migrants, contest_rules rules

#define SELECTION_ARGUMENTS                                                                        \
    members, newcomers, children, standings, islands, brood, scores, tallies, best_scores,         \
        best_genomes, lost_genomes, migrants, rules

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

#if CONSTRAINTS
/* The sum of the constraints that are above 0, as bits that rise with it and leave the top one 0.
 */
INLINE ulong sum_violations(global const SCORE *constraints)
{
    NUMBER sum = 0;
    for (uint k = 0; k < CONSTRAINTS; k++)
        sum += constraints[k] > 0 ? (NUMBER)constraints[k] : 0;
#if WIDE_NUMBERS
    return as_ulong(sum);
#else
    return (ulong)as_uint(sum) << 32;
#endif
}
#endif

/* Whether an objective is the infinity that the search strives for. */
INLINE bool is_too_good(const contest_rules *rules, global const uchar *scores, size_t first)
{
    bool lowest = !rules->cost_mask, found = false;
    for (size_t i = first; i < first + OBJECTIVES; i++)
        found |= rules->bytes == 8
                     ? ((global const ulong *)scores)[i] == ((ulong)lowest << 63 | 0x7fful << 52)
                     : ((global const uint *)scores)[i] == ((uint)lowest << 31 | 0xffu << 23);
    return found;
}

/* Makes `one` the tally of this child alone. */
INLINE void rank_child(const contest_rules *rules, global const uchar *scores, uint child,
                       tally *one)
{
    tally empty = EMPTY_TALLY;
    *one = empty;
    one->child = child;
    size_t first = (size_t)child * rules->columns;
    ulong objective = key_at(rules, scores, first);
    one->cost = objective ^ rules->cost_mask;
    one->violation = 0;
    if (rules->constrained) {
        ulong load = key_at(rules, scores, first + 1);
        one->violation = load < rules->overload ? 0 : clamp(load, 1ul, NON_FINITE - 1);
    }
#if CONSTRAINTS
    one->violation =
        sum_violations((global const SCORE *)scores + first + rules->columns - CONSTRAINTS);
#endif
    if (!rules->real)
        return;
    one->non_finite = objective == NON_FINITE;
    for (uint column = 1; column < rules->columns; column++)
        one->non_finite |= key_at(rules, scores, first + column) == NON_FINITE;
    if (!one->non_finite)
        return;
    one->violation = one->cost = NON_FINITE;
    one->too_good = is_too_good(rules, scores, first);
    one->loss = one->too_good ? child : MERELY_LOST | child;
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
    sum->too_good += more->too_good;
    sum->feasible += more->feasible;
    sum->tolerated += more->tolerated;
    sum->loss = min(sum->loss, more->loss);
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

INLINE void copy_genome(global GENE *to, uint place, global const GENE *from, uint member,
                        uint elements)
{
    for (uint j = get_local_id(0); j < elements; j += JUDGES)
        to[(size_t)place * elements + j] = from[(size_t)member * elements + j];
}

/* A genome that was too good to rank says more than any other that was lost. */
INLINE bool is_new_loss(global const island *home, const tally *sum)
{
    return (sum->non_finite && !home->lost) || (sum->too_good && !home->too_good);
}

/* For the whole group. `record` and `loss` were decided before its last barrier. */
INLINE void keep_records(SELECTION_PARAMETERS, const tally *sum, bool record, bool loss)
{
    uint number = get_group_id(0), judge = get_local_id(0);
    global island *home = islands + number;
    if (judge == 0) {
        home->generation = brood.last + 1;
        home->non_finite = sum->non_finite;
        home->lost += sum->non_finite;
        home->too_good += sum->too_good;
        standing winner = {sum->violation, sum->cost, brood.last + 1};
        if (record)
            home->best = winner;
        home->samples[home->generation % EXCHANGE_PERIOD].best = home->best;
    }
    if (record) {
        size_t bytes = rules.bytes * rules.columns;
        for (uint j = judge; j < bytes; j += JUDGES)
            best_scores[number * bytes + j] = scores[sum->child * bytes + j];
        copy_genome(best_genomes, number, children, sum->child, brood.elements);
    }
    if (loss)
        copy_genome(lost_genomes, number, children, sum->loss & ~MERELY_LOST, brood.elements);
}
