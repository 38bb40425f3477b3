/*
 * Numbers within bounds, LANES genes at a time. New values come from the donor
 *
 *     parent + pull * (mate - parent) + spread * (plus - minus)
 *
 * The two methods differ in the recipe that they draw for each child. The kinds of recipe take
 * turns, which a CPU's branch predictor can follow. Integer genes are bred as REAL and rounded.
 * With VARIABLES each gene has bounds and a kind of its own, and with LOG_GENES some are bred in
 * their logarithms. A genome always holds real units.
 */
#pragma OPENCL FP_CONTRACT OFF

#define PASTE_TOKENS(a, b) a##b
#define PASTE(a, b) PASTE_TOKENS(a, b)
#define WIDE(name) PASTE(name, LANES)

typedef WIDE(REAL) reals;
typedef WIDE(uint) uints;
typedef WIDE(GENE) loose_genes __attribute__((aligned(sizeof(GENE))));
#define TO_REALS WIDE(PASTE(convert_, REAL))

/* As variable_kind in formats/variables.h. */
#define LOG_KIND 1
#define INTEGER_KIND 2

/*
 * The table of variables has a row of `pitch` numbers for each of these, with room for a vector
 * behind the last gene. The last row lists the genes that are not fixed.
 */
enum { LOWS, HIGHS, KINDS, FREE_GENES };

/* These declare `low`, `high` and `kind`, for gene j or for the vector of genes from there. */
#if VARIABLES
#define ENTRY(made, row, j) ((made)->variables + (row) * (made)->pitch + (j))
#define LIMITS_OF_GENE(made, j)                                                                    \
    REAL low = *ENTRY(made, LOWS, j), high = *ENTRY(made, HIGHS, j), kind = *ENTRY(made, KINDS, j)
#define LIMITS_OF_VECTOR(made, j)                                                                  \
    reals low = WIDE(vload)(0, ENTRY(made, LOWS, j)),                                              \
          high = WIDE(vload)(0, ENTRY(made, HIGHS, j)),                                            \
          kind = WIDE(vload)(0, ENTRY(made, KINDS, j))
#else
#define LIMITS_OF_GENE(made, j) REAL low = (made)->low, high = (made)->high
#define LIMITS_OF_VECTOR(made, j) reals low = (made)->low, high = (made)->high
#endif

/* These choose by the `kind` in scope. */
#if VARIABLES && INTEGER_GENES
#define IF_INTEGER(then, otherwise) (kind == INTEGER_KIND ? (then) : (otherwise))
#elif INTEGER_GENES
#define IF_INTEGER(then, otherwise) (then)
#else
#define IF_INTEGER(then, otherwise) (otherwise)
#endif
#if LOG_GENES
#define IF_LOG(then, otherwise) (kind == LOG_KIND ? (then) : (otherwise))
#else
#define IF_LOG(then, otherwise) (otherwise)
#endif
#define ROUNDED(value) IF_INTEGER(rint(value) + 0, value) /* the sum turns -0 into 0 */

constant uint LANE_NUMBERS[16]
    __attribute__((aligned(64))) = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* What a child's genes start as. */
typedef enum { PARENT, PARENT_OR_MATE, DONOR } origin;

typedef struct {
    global const GENE *parent, *mate, *plus, *minus;
    REAL low, high;
    global const REAL *variables;
    size_t pitch;
    uint entrants; /* of the tournament for the mate */
    REAL pull, spread;
    origin start;
    uint slope, offset, threshold; /* gene j is the mate's if slope * j + offset is below it */
    uint singles;                  /* genes in a row that then come from the donor */
    REAL jump;                     /* added to those, as a share of their range */
} recipe;

/* These are for single genes and for vectors. Quotients keep the digits that logarithms would lose.
 */
#define DONATED(made, own, mate, plus, minus)                                                      \
    IF_LOG((own)*exp((made)->pull *log((mate) / (own)) + (made)->spread * log((plus) / (minus))),  \
           (own) + (made)->pull * ((mate) - (own)) + (made)->spread * ((plus) - (minus)))
/* A real goes halfway to a bound rather than onto it, where members would pile up and stay. */
#define INSTEAD_OF(bound, own)                                                                     \
    IF_INTEGER(bound, IF_LOG(clamp(sqrt(bound) * sqrt(own), low, high),                            \
                             (bound) + ((own) - (bound)) * (REAL)0.5f))
/* A quotient that overflows may have left a NaN, which counts as too low. */
#define CONFINED(value, own)                                                                       \
    ((value) > high ? INSTEAD_OF(high, own) : (value) >= low ? (value) : INSTEAD_OF(low, own))

/*
 * Half of the children change a few genes (rand/1), which solves separable problems. The rest move
 * as a whole towards a good member (current-to-best/1), which follows narrow valleys.
 */
INLINE void plan_differential(recipe *made, dice *state, uint turn, uint genes)
{
    made->spread = roll_between(state, 0.4f, 1);
    if (turn % 2) {
        made->start = DONOR;
        made->entrants = 4;
        /* A front's members stay far apart, so whole steps between them are mostly too long. */
        if (OBJECTIVES > 1)
            made->spread /= 1u << roll_below(state, 1 + roll_below(state, 12));
        made->pull = made->spread;
    } else {
        made->start = PARENT;
        made->entrants = 2;
        made->pull = 1;
        made->spread /= 1u << 2 * roll_below(state, 4);
        made->singles = roll_scale(state, 3 + genes / 16);
    }
}

/*
 * Members that lie apart on a thin set, or on its separate pieces, differ by steps that all leave
 * it, and a tighter tolerance would only freeze them there. So while there is a tolerance, some
 * children start beside a good member, which draws the island together until its steps fit.
 */
INLINE void plan_gathering(recipe *made, dice *state)
{
    made->start = DONOR;
    made->entrants = 4;
    made->pull = 1;
    made->spread = roll_between(state, 0.4f, 1);
    made->spread /= 1u << roll_below(state, 6);
}

/* Uniform or line crossover, and for every other child a mutation of any order of magnitude. */
INLINE void plan_genetic(recipe *made, dice *state, uint turn)
{
    bool line = turn % 4 == 0;
    made->start = line ? DONOR : PARENT_OR_MATE;
    made->entrants = 3;
    made->pull = line ? roll_between(state, -0.5f, 1.5f) : 1;
    made->slope = roll(state);
    made->offset = roll(state);
    made->threshold = 0x80000000u >> roll_below(state, 4);
    made->singles = 1;
    uint halvings = roll_below(state, 1 + roll_below(state, 31));
    made->jump = roll_between(state, -0.5f, 0.5f) / (1u << halvings) * (roll(state) >> 31);
}

INLINE uint free_gene(const recipe *made, uint place)
{
    return VARIABLES ? (uint)made->variables[FREE_GENES * made->pitch + place] : place;
}

#define NEIGHBOUR_DRAWS 16
#define COMPARED_GENES 8

/* Of some random members, the one that is most like the parent in a few genes, but no twin. */
INLINE global const GENE *find_neighbour(const recipe *made, dice *state, const population *all,
                                         uint free_genes)
{
    global const GENE *nearest = made->parent;
    REAL least = INFINITY;
    uint count = min(free_genes, (uint)COMPARED_GENES);
    uint first = roll_below(state, free_genes - count + 1);
    for (uint draw = 0; draw < NEIGHBOUR_DRAWS; draw++) {
        global const GENE *other =
            genome_of(all, all->shore - 1 - roll_below(state, all->brood.size));
        REAL distance = 0;
        for (uint place = first; place < first + count; place++) {
            uint j = free_gene(made, place);
            LIMITS_OF_GENE(made, j);
            REAL own = made->parent[j], theirs = other[j];
            distance += fabs(own - theirs) / IF_LOG(own + theirs, high - low);
        }
        if (distance > 0 && distance < least) {
            least = distance;
            nearest = other;
        }
    }
    return nearest;
}

/*
 * A step away from two neighbours. Where a front runs along several constraints, hardly any other
 * direction leads on from its end.
 */
INLINE void plan_extension(recipe *made, dice *state, const population *all, uint free_genes)
{
    made->start = DONOR;
    made->singles = 0;
    made->mate = made->plus = find_neighbour(made, state, all, free_genes);
    made->minus = find_neighbour(made, state, all, free_genes);
    made->pull = -roll_between(state, 0.5f, 2);
    made->pull /= 1u << roll_below(state, 5);
    made->spread = made->pull * roll_between(state, -0.5f, 0.5f);
}

/* Of the genes at `from`, only `count` may be touched. */
INLINE reals load_genes(global const GENE *from, uint count)
{
    if (count >= LANES)
        return TO_REALS(*(global const loose_genes *)from);
    REAL part[LANES];
    for (uint lane = 0; lane < LANES; lane++)
        part[lane] = from[lane < count ? lane : 0];
    return WIDE(vload)(0, part);
}

INLINE void store_genes(reals values, global GENE *to, uint count)
{
    if (count >= LANES) {
        *(global loose_genes *)to = WIDE(PASTE(convert_, GENE))(values);
        return;
    }
    REAL part[LANES];
    WIDE(vstore)(values, 0, part);
    for (uint lane = 0; lane < count; lane++)
        to[lane] = part[lane];
}

INLINE uints positions_from(uint first)
{
    return first + *(constant uints *)LANE_NUMBERS;
}

/* Exact in a float. */
INLINE reals top_24_bits(uints bits)
{
    return TO_REALS(WIDE(as_int)(bits >> 8));
}

INLINE void scatter(const recipe *made, global GENE *child, uint genes, uint key)
{
    for (uint j = team_rank() * LANES; j < genes; j += TEAM * LANES) {
        uints bits = key + positions_from(j);
        SCRAMBLE(bits);
        LIMITS_OF_VECTOR(made, j);
        /* Rounding would give the two end values only half of their share. */
        reals margin = IF_INTEGER((reals)0.5f, (reals)0),
              share = top_24_bits(bits) * (REAL)0x1p-24f;
        reals values = IF_LOG(exp(log(low) + (log(high) - log(low)) * share),
                              low - margin + (high - low + 2 * margin) * share);
        values = clamp(values, low, high);
        store_genes(ROUNDED(values), child + j, genes - j);
    }
}

INLINE void start_genes(const recipe *made, origin start, global GENE *child, uint j, uint count)
{
    reals own = load_genes(made->parent + j, count), values = own;
    if (start == PARENT_OR_MATE) {
        reals drawn = top_24_bits(made->slope * positions_from(j) + made->offset);
        values = drawn < (REAL)(made->threshold >> 8) ? load_genes(made->mate + j, count) : own;
    } else if (start == DONOR) {
        LIMITS_OF_VECTOR(made, j);
        reals mate = load_genes(made->mate + j, count), plus = load_genes(made->plus + j, count);
        reals minus = load_genes(made->minus + j, count);
        reals donor = DONATED(made, own, mate, plus, minus);
        values = CONFINED(donor, own);
        values = ROUNDED(values);
    }
    store_genes(values, child + j, count);
}

INLINE void start_child(const recipe *made, origin start, global GENE *child, uint genes)
{
    uint j = team_rank() * LANES;
    for (; j + LANES <= genes; j += TEAM * LANES)
        start_genes(made, start, child, j, LANES);
    /* Making some genes twice costs a lone work-item less than a partial vector does. */
    if (TEAM == 1 && j < genes && genes >= LANES)
        start_genes(made, start, child, genes - LANES, LANES);
    else if (j < genes)
        start_genes(made, start, child, j, genes - j);
}

INLINE void change_single(const recipe *made, global GENE *child, uint j)
{
    REAL own = made->parent[j], mate = made->mate[j], plus = made->plus[j], minus = made->minus[j];
    LIMITS_OF_GENE(made, j);
    REAL donor = DONATED(made, own, mate, plus, minus), jump = made->jump * (high - low);
    jump = IF_INTEGER(jump + sign(jump), jump); /* less than a whole step would be rounded away */
    donor = IF_LOG(donor * exp(made->jump * (log(high) - log(low))), donor + jump);
    donor = CONFINED(donor, own);
    child[j] = ROUNDED(donor);
}

kernel void breed(BREED_PARAMETERS, REAL low, REAL high, uint differential,
                  global const REAL *variables, uint free_genes)
{
    population all = POPULATION;
    uint index = team_child(&all), elements = brood.elements;
    if (!visit(&all, index))
        return;
    dice state = DICE_FOR(index);
    size_t row = elements;
    global GENE *child = children + row * index;
    recipe made = {.low = low, .high = high, .variables = variables, .pitch = row + LANES};
    if (all.fresh) {
        scatter(&made, child, elements, roll(&state));
        return;
    }

    move_in(&all, index);
    made.parent = parent_of(&all, index);
    uint turn = brood.origin + index + brood.last;
    /* A front is never drawn afresh, so it needs mutations, and crossover spreads its finds. */
    differential &= OBJECTIVES == 1 || turn % 8 < 4;
    if (!differential)
        plan_genetic(&made, &state, turn);
    else if (TOLERANT && all.tolerance && turn % 16 < 2) /* in place of one child of either kind */
        plan_gathering(&made, &state);
    else
        plan_differential(&made, &state, turn, free_genes);
    made.mate = made.plus = made.minus = tournament(&all, index, made.entrants);
    if (differential) {
        made.plus = genome_of(&all, member_at(&all, index, brood.plus));
        made.minus = genome_of(&all, member_at(&all, index, brood.minus));
    }
    if (extends_front(&all, index) && roll(&state) >> 31)
        plan_extension(&made, &state, &all, free_genes);

    /* With `start` as a constant, each of the three loops holds only its own pointers. */
    if (made.start == PARENT)
        start_child(&made, PARENT, child, elements);
    else if (made.start == DONOR)
        start_child(&made, DONOR, child, elements);
    else
        start_child(&made, PARENT_OR_MATE, child, elements);
    uint place = roll_below(&state, free_genes);
    for (uint single = 0; single < made.singles; single++) {
        place = place + 1 < free_genes ? place + 1 : 0;
        uint gene = free_gene(&made, place);
        if (gene / LANES % TEAM == team_rank()) /* the work-item that has just written it */
            change_single(&made, child, gene);
    }
}
