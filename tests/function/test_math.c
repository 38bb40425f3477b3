/* The inline functions against long double, within OpenCL's full-profile bounds. */
#include "every_function.cl.h"
#include "scoring.h"

#include <float.h>
#include <math.h>

enum { COUNT = 60000 };

static const struct function {
    const char *name;
    double bound; /* in units of the last place */
    long double (*of_one)(long double);
    long double (*of_two)(long double, long double);
    double exponent; /* in place of the second gene */
} functions[] = {
#define ONE(name, bound)                                                                           \
    {                                                                                              \
#name, bound, name##l, NULL, 0                                                             \
    }
#define TWO(name, bound, exponent)                                                                 \
    {                                                                                              \
#name, bound, NULL, name##l, exponent                                                      \
    }
    ONE(sin, 4),      ONE(cos, 4),       ONE(tan, 5),        ONE(asin, 4),    ONE(acos, 4),
    ONE(atan, 5),     ONE(exp, 3),       ONE(exp2, 3),       ONE(exp10, 3),   ONE(expm1, 3),
    ONE(sinh, 4),     ONE(cosh, 4),      ONE(tanh, 5),       ONE(erf, 16),    ONE(log, 3),
    ONE(log2, 3),     ONE(log10, 3),     ONE(log1p, 2),      ONE(cbrt, 2),    ONE(round, 0),
    TWO(pow, 16, 0),  TWO(atan2, 6, 0),  TWO(hypot, 4, 0),   TWO(fmod, 0, 0), TWO(pow, 16, 3),
    TWO(pow, 16, -2), TWO(pow, 16, 0.5), TWO(pow, 16, 2.25),
};
enum { COLUMNS = sizeof functions / sizeof *functions };

/* Each is also taken negated, and every pair of them is tried. */
static const double specials[] = {
    0,           1,           0.5,           2,       3,        4,
    8,           9,           2.5,           1e9 + 1, INFINITY, NAN,
    FLT_MAX,     FLT_MIN,     FLT_TRUE_MIN,  DBL_MAX, DBL_MIN,  DBL_TRUE_MIN,
    85.99,       86,          706.99,        707,     88.72,    89.41,
    103.9,       709.78,      710.47,        745.1,   0x1p17,   0x1p30,
    1 - 0x1p-24, 1 - 0x1p-53, 0.5 - 0x1p-25, M_PI,    M_PI_2};
enum { SIGNED_SPECIALS = 2 * sizeof specials / sizeof *specials };

static double special(size_t index)
{
    return index % 2 ? -specials[index / 2] : specials[index / 2];
}

/* Runs of one kind let whole vectors take the fast paths; the later mixture makes them leave it. */
static void draw_pair(uint64_t *state, size_t index, bool wide, double pair[2])
{
    double reach = wide ? 745 : 104, exponents = wide ? 1075 : 150;
    const double ranges[] = {1, 3, 20, reach, 2e5, 2e9};
    size_t kind = (index < COUNT / 2 ? index / 256 : index) % 10;
    pair[1] = seeded_uniform(state, -3, 3);
    if (kind < 6) {
        pair[0] = seeded_uniform(state, -ranges[kind], ranges[kind]);
    } else if (kind == 6) { /* any size at all */
        for (int i = 0; i < 2; i++)
            pair[i] = ldexp(seeded_uniform(state, -2, 2),
                            (int)seeded_uniform(state, -exponents, exponents));
    } else if (kind == 7) { /* at the zeros and peaks of the sine */
        pair[0] = M_PI_2 * (double)seeded_below(state, index % 3 ? 4 : 80000) +
                  seeded_uniform(state, -1, 1) * (wide ? 3e-8 : 1e-3) * (double)(index % 2);
        pair[1] = round(4 * pair[1]);
    } else { /* powers from overflow to underflow */
        pair[0] = seeded_uniform(state, 0.5, kind == 8 ? 1.5 : 1000);
        pair[1] = seeded_uniform(state, -reach, reach) / log(pair[0]);
    }
}

static void *make_genomes(fitcl_type type)
{
    void *genomes = test_poisoned(2 * COUNT, fitcl_type_bytes(type, 1));
    uint64_t state = 1;
    for (size_t i = 0; i < COUNT; i++) {
        double pair[2] = {special(i % SIGNED_SPECIALS),
                          special(i / SIGNED_SPECIALS % SIGNED_SPECIALS)};
        if (i >= (size_t)SIGNED_SPECIALS * SIGNED_SPECIALS)
            draw_pair(&state, i, type == FITCL_F64, pair);
        set_real(genomes, type, 2 * i, pair[0]);
        set_real(genomes, type, 2 * i + 1, pair[1]);
    }
    return genomes;
}

/* NaNs, infinities and zeros must be exact, with their sign. */
static double error_in_last_places(double value, long double exact, bool wide)
{
    if (isnan(value) || isnan(exact))
        return isnan(value) && isnan(exact) ? 0 : INFINITY;
    if (exact == 0 || isinf(exact))
        return value == exact && !signbit(value) == !signbit(exact) ? 0 : INFINITY;
    long double beyond = ldexpl(1, wide ? DBL_MAX_EXP : FLT_MAX_EXP);
    long double held = fminl(fmaxl(value, -beyond), beyond);
    exact = fminl(fmaxl(exact, -beyond), beyond);
    int exponent = ilogbl(exact) + 1, least = wide ? DBL_MIN_EXP : FLT_MIN_EXP;
    return (double)ldexpl(fabsl(held - exact), (wide ? DBL_MANT_DIG : FLT_MANT_DIG) -
                                                   (exponent < least ? least : exponent));
}

static void check_column(size_t column, fitcl_type type, const void *genomes, const void *scores)
{
    const struct function *checked = &functions[column];
    for (size_t i = 0; i < COUNT; i++) {
        double x = real_at(genomes, type, 2 * i),
               y = checked->exponent ? checked->exponent : real_at(genomes, type, 2 * i + 1);
        double value = real_at(scores, type, i * COLUMNS + column);
        long double exact = checked->of_one ? checked->of_one(x) : checked->of_two(x, y);
        double error = error_in_last_places(value, exact, type == FITCL_F64);
        if (error > checked->bound || (column < 2 && fabs(value) > 1))
            ck_abort_msg("%s(%a, %a) is %a, not %La: off by %g", checked->name, x, y, value, exact,
                         error);
    }
}

START_TEST(functions_keep_their_bounds_and_their_bits)
{
    fitcl_type type = _i ? FITCL_F64 : FITCL_F32;
    void *genomes = make_genomes(type);
    fitcl_function function =
        *FITCL_FUNCTION(.source = every_function_cl, .gene_type = type, .genes = 2, .lanes = 16);
    void *scores = score_once(&function, false, genomes, COUNT);
    for (size_t column = 0; column < COLUMNS; column++)
        check_column(column, type, genomes, scores);
    ck_assert_double_eq(real_at(scores, type, 1), 1); /* cos 0 */

    function.lanes = 1;
    void *alone = score_once(&function, false, genomes, COUNT);
    assert_same_reals(scores, alone, type, COUNT, COLUMNS);
    free(alone);
    free(scores);
    free(genomes);
}
END_TEST

void add_tests(Suite *suite)
{
    /* A GPU calls its driver's functions, which may flush subnormal numbers to zero. */
    if (test_is_on_cpu("functions_keep_their_bounds_and_their_bits"))
        tcase_add_loop_test(test_case(suite, "accuracy", "slow"),
                            functions_keep_their_bounds_and_their_bits, 0, 2);
}
