/* The inline functions against long double, within OpenCL's full-profile bounds. */
#include "every_function.cl.h"
#include "other_arithmetic.cl.h"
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
    TWO(pow, 16, -2), TWO(pow, 16, 0.5), TWO(pow, 16, 2.25), ONE(asinh, 4),   ONE(acosh, 4),
    ONE(atanh, 5),
};
enum { COLUMNS = sizeof functions / sizeof *functions };

/*
 * Each is also taken negated, and every pair of them is tried. The last two are the float and the
 * double that are closest to a multiple of pi / 2.
 */
static const double specials[] = {0,
                                  1,
                                  0.5,
                                  2,
                                  3,
                                  4,
                                  8,
                                  9,
                                  2.5,
                                  1e9 + 1,
                                  INFINITY,
                                  NAN,
                                  FLT_MAX,
                                  FLT_MIN,
                                  FLT_TRUE_MIN,
                                  DBL_MAX,
                                  DBL_MIN,
                                  DBL_TRUE_MIN,
                                  85.99,
                                  86,
                                  706.99,
                                  707,
                                  88.72,
                                  89.41,
                                  103.9,
                                  709.78,
                                  710.47,
                                  745.1,
                                  0x1p17,
                                  0x1p30,
                                  1 - 0x1p-24,
                                  1 - 0x1p-53,
                                  0.5 - 0x1p-25,
                                  M_PI,
                                  M_PI_2,
                                  0x1p60,
                                  0x1.f37c8ap95,
                                  0x1.6ac5b262ca1ffp849};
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
        const uint64_t turns[] = {80000, 4, 4, wide ? 1ULL << 40 : 1ULL << 22, 4};
        pair[0] = M_PI_2 * (double)seeded_below(state, turns[seeded_below(state, 5)]) +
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

/* The reference is a CPU's form, whichever the environment asks for. */
START_TEST(the_gpu_form_gives_the_bits_of_the_cpu_form)
{
    fitcl_type type = _i % 2 ? FITCL_F64 : FITCL_F32;
    void *genomes = make_genomes(type);
    const fitcl_function *function =
        FITCL_FUNCTION(.source = _i / 2 % 2 ? other_arithmetic_cl : every_function_cl,
                       .gene_type = type, .genes = 2,
                       .options = _i < 4 ? NULL : "-DFITCL_ROUGH_DIVISION");
    unsetenv("FITCL_VARIANT");
    fitcl_error error;
    fitcl_devices *cpus = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = "cpu"), &error);
    assert_ok(cpus, error);
    fitcl_evaluator *cpu = fitcl_evaluator_from_function(FITCL_OPTIONS(.devices = cpus), function,
                                                         &error),
                    *gpu = evaluator_for(function, true);
    assert_ok(cpu, error);
    ck_assert(runs_cpu_form(cpu) && !runs_cpu_form(gpu));
    void *expected = scores_of(cpu, genomes, COUNT), *scores = scores_of(gpu, genomes, COUNT);
    assert_same_reals(scores, expected, type, COUNT,
                      fitcl_evaluator_statistics(gpu)->fitness_columns);
    fitcl_evaluator_destroy(cpu);
    fitcl_evaluator_destroy(gpu);
    fitcl_devices_destroy(cpus);
    free(expected);
    free(scores);
    free(genomes);
}
END_TEST

/* With so many calls the functions are not inline. */
START_TEST(called_functions_give_the_bits_of_inline_ones)
{
    enum { FEW = 4000 };
    static const char source[] =
        "#define ONCE s = sin(s * x) + pow(fabs(s), y) * 0.001 + asinh(s);\n"
        "#define SIX(a) a a a a a a\n"
        "fit_real fitness(fit_genome g) {\n"
        "    fit_real x = fit_gene(g, 0), y = fit_gene(g, 1), s = 1;\n"
        "    BODY\n"
        "    return s;\n"
        "}\n";
    fitcl_type type = _i ? FITCL_F64 : FITCL_F32;
    void *genomes = random_reals(type, 2 * FEW, -2, 2), *scores[2];
    const char *const bodies[] = {"for (int pass = 0; pass < 36; pass++) ONCE", "SIX(SIX(ONCE))"};
    for (size_t i = 0; i < 2; i++)
        scores[i] =
            score_once(FITCL_FUNCTION(.source = source, .gene_type = type, .genes = 2,
                                      .defines = FITCL_DEFINES({"BODY", .text = bodies[i]})),
                       true, genomes, FEW);
    assert_same_reals(scores[1], scores[0], type, FEW, 1);
    free(scores[0]);
    free(scores[1]);
    free(genomes);
}
END_TEST

void add_tests(Suite *suite)
{
    tcase_add_loop_test(test_case(suite, "accuracy", "slow"),
                        functions_keep_their_bounds_and_their_bits, 0, 2);
    tcase_add_loop_test(test_case(suite, "calls", "slow vendors"),
                        called_functions_give_the_bits_of_inline_ones, 0, 2);
    if (!test_has_cpu("the_gpu_form_gives_the_bits_of_the_cpu_form"))
        return;
    /* By the bits of _i: doubles, the second source, and fitcl's own division. */
    TCase *bits = test_case(suite, "bits", "slow vendors");
    tcase_add_loop_test(bits, the_gpu_form_gives_the_bits_of_the_cpu_form, 0, 5);
    tcase_add_loop_test(bits, the_gpu_form_gives_the_bits_of_the_cpu_form, 6, 7);
}
