/*
 * What the breeding kernels share. A program is this file, ranking.cl, then selection.cl or
 * front.cl with its parts, and one breed_*.cl.
 *
 * The last defines `breed`, which makes child i from member i and mates of its island that win
 * tournaments, or from nothing when `fresh`. TEAM neighbouring work-items share a child and take
 * its genes in turn, so that a GPU's loads coalesce; on a CPU a team is one work-item. The whole
 * team draws the same numbers, and a gene's own draw depends only on its position, so TEAM does not
 * change the child.
 */

/* As in evolve/standing.h. */
typedef struct {
    ulong violation, cost, born;
} standing;

/* As in evolve/state.h. */
typedef struct {
    ulong generation, started, progressed;
    standing leader, best, migrant;
    uint champion, arrival, non_finite, front;
    int setback;
    uint tolerance;
    ulong lost, too_good;
    struct {
        standing best, median;
    } samples[EXCHANGE_PERIOD];
} island;

/*
 * As in evolve/colony.h. The members that a child meets lie at random distances from its parent,
 * the same for all children. For each child they are as random as any, while neighbouring children
 * read neighbouring memory and every member enters the same number of tournaments.
 */
typedef struct {
    ulong last;          /* the generation that `newcomers` are the children of */
    ulong target;        /* once the best is feasible and costs less, no kernel changes anything */
    uint size, elements; /* of an island, and of a genome */
    uint members;        /* on this device, island after island */
    uint origin;         /* the index of the first of them in the whole run */
    uint first, end;     /* the children of this launch */
    uint fresh, sampled, emigrate, unused;
    uint step, side; /* for front.cl */
    uint keys[4];
    uint entrants[4], plus, minus; /* each below `size`; the last two differ */
} brood_plan;

/*
 * A member that was born in the last generation is still among the `newcomers`. Its team moves it
 * to `members` while breeding, which saves a launch; meanwhile nobody reads it there.
 */
typedef struct {
    global GENE *members;
    global const GENE *newcomers;
    global const standing *standings;
    global const island *islands;
    brood_plan brood;
    uint shore; /* the member after the last of the child's island */
    uint fresh, tolerance;
} population;

#define BREED_PARAMETERS                                                                           \
    global GENE *members, global GENE *newcomers, global GENE *children,                           \
        global standing *standings, global island *islands, brood_plan brood
#define POPULATION                                                                                 \
    {                                                                                              \
        members, newcomers, standings, islands, brood, 0, 0, 0                                     \
    }

#define INLINE static inline __attribute__((always_inline))

/* As island_starts_afresh in evolve/selection.h. */
INLINE bool starts_afresh(global const island *home, const brood_plan *brood)
{
    ulong patience = (home->progressed - home->started) / 2 + LEAST_PATIENCE;
    bool stuck = OBJECTIVES == 1 && brood->last - home->progressed >= patience;
    return brood->fresh || stuck;
}

INLINE bool has_reached_target(global const island *home, const brood_plan *brood)
{
    return home->best.violation == 0 && home->best.cost < brood->target;
}

/* A violation as members are compared by it. selection.cl explains the tolerance. */
INLINE ulong beyond(uint tolerance, ulong violation)
{
#if TOLERANT
    return violation > (ulong)tolerance << 32 ? violation : 0;
#else
    return violation;
#endif
}

/* Turns to the island of `child`. False if there is no such child to make. */
INLINE bool visit(population *all, uint child)
{
    if (child >= all->brood.end)
        return false;
    uint number = child / all->brood.size;
    all->shore = (number + 1) * all->brood.size;
    all->fresh = starts_afresh(all->islands + number, &all->brood);
    all->tolerance = all->islands[number].tolerance;
    return !has_reached_target(all->islands + number, &all->brood);
}

INLINE uint team_child(const population *all)
{
    return all->brood.first + (uint)get_global_id(0) / TEAM;
}

INLINE uint team_rank(void)
{
    return get_global_id(0) % TEAM;
}

/* Turns a child's key plus a position into that position's draw, in a uint or a vector of them. */
#define SCRAMBLE(bits)                                                                             \
    do {                                                                                           \
        (bits) = ((bits) ^ (bits) >> 16) * 0x7feb352du;                                            \
        (bits) = ((bits) ^ (bits) >> 15) * 0x846ca68bu;                                            \
        (bits) ^= (bits) >> 16;                                                                    \
    } while (0)

INLINE uint draw_at(uint key, uint position)
{
    uint bits = key + position;
    SCRAMBLE(bits);
    return bits;
}

/* A child's random numbers: xoshiro128+, started from the generation's keys. */
typedef struct {
    uint a, b, c, d;
} dice;

/* Not a function: Oclgrind cannot run one that returns a struct once it is inlined. */
#define DIE(key, child) draw_at(brood.keys[key], brood.origin + (child))
#define DICE_FOR(child)                                                                            \
    {                                                                                              \
        DIE(0, child), DIE(1, child), DIE(2, child), DIE(3, child)                                 \
    }

INLINE uint roll(dice *state)
{
    uint result = state->a + state->d, shifted = state->b << 9;
    state->c ^= state->a;
    state->d ^= state->b;
    state->b ^= state->c;
    state->a ^= state->d;
    state->c ^= shifted;
    state->d = state->d << 11 | state->d >> 21;
    return result;
}

INLINE uint roll_below(dice *state, uint bound)
{
    return (uint)((ulong)roll(state) * bound >> 32);
}

INLINE float roll_between(dice *state, float low, float high)
{
    return low + (high - low) * ((float)(roll(state) >> 8) * 0x1p-24f);
}

/* In 1 to `most`, with each power of two about as likely as the next. */
INLINE uint roll_scale(dice *state, uint most)
{
    uint halvings = roll_below(state, 32 - clz(most));
    return 1 + roll_below(state, most >> halvings);
}

INLINE void shuffle_into(global GENE *child, uint genes, dice *state)
{
    for (uint j = 0; j < genes; j++) {
        uint other = roll_below(state, j + 1);
        child[j] = other < j ? child[other] : 0;
        child[other] = j;
    }
}

INLINE global const GENE *genome_of(const population *all, uint member)
{
    bool newcomer = all->standings[member].born == all->brood.last;
    return (newcomer ? all->newcomers : all->members) + (size_t)member * all->brood.elements;
}

/*
 * The ends of a front, which are its first members, can only be pushed out by their own children,
 * and so they get a share of all.
 */
INLINE bool extends_front(const population *all, uint child)
{
    uint place = child - (all->shore - all->brood.size);
    return OBJECTIVES > 1 && (place + (uint)(all->brood.last % 9)) % 9 == 0;
}

/* Usually the member in the child's place. */
INLINE global const GENE *parent_of(const population *all, uint child)
{
    uint place = child - (all->shore - all->brood.size), turn = place + (uint)(all->brood.last % 9);
    bool extends = extends_front(all, child);
    return genome_of(
        all, extends ? child - place + turn / 9 % min((uint)OBJECTIVES, all->brood.size) : child);
}

INLINE uint member_at(const population *all, uint parent, uint distance)
{
    return parent + distance - (parent + distance >= all->shore ? all->brood.size : 0);
}

/* The best of the first `entrants`, at most four. */
INLINE global const GENE *tournament(const population *all, uint parent, uint entrants)
{
    uint winner = member_at(all, parent, all->brood.entrants[0]);
    standing held = all->standings[winner];
    held.violation = beyond(all->tolerance, held.violation);
    for (uint entrant = 1; entrant < 4; entrant++) {
        if (entrant >= entrants) /* a fixed count unrolls, which keeps `brood` in registers */
            continue;
        uint rival = member_at(all, parent, all->brood.entrants[entrant]);
        standing offered = all->standings[rival];
        offered.violation = beyond(all->tolerance, offered.violation);
        bool beaten = (offered.violation < held.violation) |
                      ((offered.violation == held.violation) & (offered.cost < held.cost));
        winner = beaten ? rival : winner;
        held.violation = beaten ? offered.violation : held.violation;
        held.cost = beaten ? offered.cost : held.cost;
    }
    return genome_of(all, winner);
}

INLINE void move_in(const population *all, uint member)
{
    if (all->standings[member].born != all->brood.last)
        return;
    size_t row = (size_t)member * all->brood.elements;
    for (size_t j = team_rank(); j < all->brood.elements; j += TEAM)
        all->members[row + j] = all->newcomers[row + j];
}

/* Brings `members` up to date without breeding, for the host to read. */
kernel void settle(BREED_PARAMETERS)
{
    population all = POPULATION;
    if (team_child(&all) < brood.end)
        move_in(&all, team_child(&all));
}
