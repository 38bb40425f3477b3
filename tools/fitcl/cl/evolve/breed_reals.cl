/*
 * Numbers within bounds, LANES genes at a time. New values come from the donor
 *
 *     parent + pull * (mate - parent) + spread * (plus - minus)
 *
 * The two methods differ in the recipe that they draw for each child. The kinds of recipe take
 * turns, which a CPU's branch predictor can follow. Integer genes are bred as REAL and rounded.
 */
#pragma OPENCL FP_CONTRACT OFF

#define PASTE_TOKENS(a, b) a##b
#define PASTE(a, b) PASTE_TOKENS(a, b)
#define WIDE(name) PASTE(name, LANES)

typedef WIDE(REAL) reals;
typedef WIDE(uint) uints;
typedef WIDE(GENE) loose_genes __attribute__((aligned(sizeof(GENE))));
#define TO_REALS WIDE(PASTE(convert_, REAL))
#if INTEGER_GENES
#define ROUNDED(value) rint(value)
#else
#define ROUNDED(value) (value)
#endif

constant uint LANE_NUMBERS[16]
    __attribute__((aligned(64))) = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* What a child's genes start as. */
typedef enum { PARENT, PARENT_OR_MATE, DONOR } origin;

typedef struct {
    global const GENE *parent, *mate, *plus, *minus;
    REAL low, high;
    uint entrants; /* of the tournament for the mate */
    REAL pull, spread;
    origin start;
    uint slope, offset, threshold; /* gene j is the mate's if slope * j + offset is below it */
    uint singles;                  /* genes in a row that then come from the donor */
    REAL jump;                     /* added to those */
} recipe;

/* These are for single genes and for vectors. */
#define DONATED(made, own, mate, plus, minus)                                                      \
    ((own) + (made)->pull * ((mate) - (own)) + (made)->spread * ((plus) - (minus)))
/* A real goes halfway to a bound rather than onto it, where members would pile up and stay. */
#define INSTEAD_OF(bound, own) ((bound) + ((own) - (bound)) * (INTEGER_GENES ? 0 : (REAL)0.5f))
#define CONFINED(made, value, own)                                                                 \
    ((value) < (made)->low    ? INSTEAD_OF((made)->low, own)                                       \
     : (value) > (made)->high ? INSTEAD_OF((made)->high, own)                                      \
                              : (value))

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
        made->pull = made->spread;
    } else {
        made->start = PARENT;
        made->entrants = 2;
        made->pull = 1;
        made->spread /= 1u << 2 * roll_below(state, 4);
        made->singles = roll_scale(state, 3 + genes / 16);
    }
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
    float jump = roll_between(state, -0.5f, 0.5f) / (1u << halvings) * (roll(state) >> 31);
    made->jump = jump * (made->high - made->low);
#if INTEGER_GENES
    made->jump += sign(made->jump); /* less than a whole step would be rounded away */
#endif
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
    values = ROUNDED(values);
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

INLINE void scatter(global GENE *child, uint genes, uint key, REAL low, REAL high)
{
    /* Rounding would give the two end values only half of their share. */
    REAL margin = INTEGER_GENES ? 0.5f : 0;
    for (uint j = team_rank() * LANES; j < genes; j += TEAM * LANES) {
        uints bits = key + positions_from(j);
        SCRAMBLE(bits);
        reals values =
            low - margin + (high - low + 2 * margin) * (top_24_bits(bits) * (REAL)0x1p-24f);
        store_genes(clamp(values, low, high), child + j, genes - j);
    }
}

INLINE void start_genes(const recipe *made, origin start, global GENE *child, uint j, uint count)
{
    reals own = load_genes(made->parent + j, count), values = own;
    if (start == PARENT_OR_MATE) {
        reals drawn = top_24_bits(made->slope * positions_from(j) + made->offset);
        values = drawn < (REAL)(made->threshold >> 8) ? load_genes(made->mate + j, count) : own;
    } else if (start == DONOR) {
        reals donor =
            DONATED(made, own, load_genes(made->mate + j, count), load_genes(made->plus + j, count),
                    load_genes(made->minus + j, count));
        values = CONFINED(made, donor, own);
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
    REAL donor = DONATED(made, own, mate, plus, minus) + made->jump;
    child[j] = ROUNDED(CONFINED(made, donor, own));
}

kernel void breed(BREED_PARAMETERS, REAL low, REAL high, uint differential)
{
    population all = POPULATION;
    uint index = team_child(&all), elements = brood.elements;
    if (!visit(&all, index))
        return;
    dice state = DICE_FOR(index);
    size_t row = elements;
    global GENE *child = children + row * index;
    if (all.fresh) {
        scatter(child, elements, roll(&state), low, high);
        return;
    }

    move_in(&all, index);
    recipe made = {.parent = genome_of(&all, index), .low = low, .high = high};
    uint turn = brood.origin + index + brood.last;
    if (differential)
        plan_differential(&made, &state, turn, elements);
    else
        plan_genetic(&made, &state, turn);
    made.mate = made.plus = made.minus = tournament(&all, index, made.entrants);
    if (differential) {
        made.plus = genome_of(&all, member_at(&all, index, brood.plus));
        made.minus = genome_of(&all, member_at(&all, index, brood.minus));
    }

    /* With `start` as a constant, each of the three loops holds only its own pointers. */
    if (made.start == PARENT)
        start_child(&made, PARENT, child, elements);
    else if (made.start == DONOR)
        start_child(&made, DONOR, child, elements);
    else
        start_child(&made, PARENT_OR_MATE, child, elements);
    uint gene = roll_below(&state, elements);
    for (uint single = 0; single < made.singles; single++) {
        gene = gene + 1 < elements ? gene + 1 : 0;
        if (gene / LANES % TEAM == team_rank()) /* the work-item that has just written it */
            change_single(&made, child, gene);
    }
}
