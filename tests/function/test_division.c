/* In the GPU form, the quotients and roots of floats are C's. */
#include "scoring.h"

#include <float.h>
#include <math.h>

enum { COUNT = 1 << 20, FEW = 48, COLUMNS = 2 };

/* Each is also taken negated, and every pair of them is tried. */
static const float specials[] = {0,
                                 1,
                                 2,
                                 3,
                                 33,
                                 INFINITY,
                                 NAN,
                                 FLT_MAX,
                                 FLT_MIN,
                                 FLT_TRUE_MIN,
                                 3 * FLT_TRUE_MIN,
                                 FLT_MIN - FLT_TRUE_MIN,
                                 0x1p60F,
                                 0x1p-60F,
                                 1 - 0x1p-24F,
                                 1 + 0x1p-23F,
                                 0x1p127F};
enum { SIGNED_SPECIALS = 2 * sizeof specials / sizeof *specials };

static float special(size_t index)
{
    return index % 2 ? -specials[index / 2] : specials[index / 2];
}

static float any_bits(uint64_t *state)
{
    uint32_t bits = (uint32_t)seeded_bits(state);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static float any_digits(uint64_t *state, int least_exponent, int exponents)
{
    return (float)ldexp(seeded_uniform(state, 1, 2),
                        least_exponent + (int)seeded_below(state, (uint64_t)exponents));
}

static double halfway_above(float value)
{
    return ((double)value + nextafterf(value, INFINITY)) / 2;
}

/* Sets a dividend, which is also the square, and its divisor. */
static void draw_pair(uint64_t *state, size_t kind, float pair[2])
{
    pair[1] = any_digits(state, -20, 40);
    switch (kind) {
    case 0:
        pair[0] = any_bits(state);
        pair[1] = any_bits(state);
        break;
    case 1: /* a whole quotient */
        pair[1] = (float)(1 + seeded_below(state, 4096));
        pair[0] = pair[1] * (float)seeded_below(state, 4096);
        break;
    case 2: /* a quotient at or next to a tie of subnormals */
        pair[1] = (float)(2 + 2 * seeded_below(state, 1000)) * 0x1p30F;
        pair[0] = (float)(pair[1] * halfway_above(any_digits(state, -151, 27)));
        break;
    case 3: /* at the edge of overflow */
        pair[0] = FLT_MAX * (pair[1] = any_digits(state, -30, 30));
        pair[0] = nextafterf(pair[0], any_bits(state) > 0 ? INFINITY : 0);
        break;
    case 4: /* a divisor of nearly all ones, whose reciprocal is the hardest */
        pair[0] = 1 + (float)seeded_below(state, 64) * 0x1p-23F;
        pair[1] = 2 - (float)(1 + seeded_below(state, 64)) * 0x1p-23F;
        break;
    case 5: /* a root next to a tie */
        pair[0] = (float)pow(halfway_above(any_digits(state, -75, 139)), 2);
        break;
    case 6: /* subnormal operands */
        pair[0] = any_digits(state, -149, 30);
        pair[1] = any_digits(state, -149, 160);
        break;
    default: /* a quotient next to a tie */
        pair[0] = (float)(pair[1] * halfway_above(any_digits(state, -20, 40)));
    }
}

/* Destroys the evaluator. A short run leaves the special values out. */
static void assert_as_in_c(fitcl_evaluator *evaluator, size_t count)
{
    float(*genomes)[2] = test_poisoned(count, sizeof *genomes);
    float(*expected)[COLUMNS] = test_poisoned(count, sizeof *expected);
    uint64_t state = 1;
    for (size_t i = 0; i < count; i++) {
        genomes[i][0] = special(i % SIGNED_SPECIALS);
        genomes[i][1] = special(i / SIGNED_SPECIALS % SIGNED_SPECIALS);
        if (count == FEW || i >= (size_t)SIGNED_SPECIALS * SIGNED_SPECIALS)
            draw_pair(&state, i % 8, genomes[i]);
        expected[i][0] = genomes[i][0] / genomes[i][1];
        expected[i][1] = sqrtf(genomes[i][0]);
    }
    float *scores = scores_of(evaluator, genomes, count);
    assert_same_reals(scores, expected, FITCL_F32, count, COLUMNS);
    fitcl_evaluator_destroy(evaluator);
    free(scores);
    free(expected);
    free(genomes);
}

/* _i: as the device offers, by fitcl's own code, and that on a few. */
START_TEST(a_function_divides_and_takes_roots_as_c_does)
{
    static const char source[] = "#include <math.h>\n"
                                 "#define FIT_COLUMNS 2\n"
                                 "void fitness(const float *x, int n, float *scores) {\n"
                                 "    scores[0] = x[0] / x[1];\n"
                                 "    scores[1] = sqrtf(x[0]);\n"
                                 "}\n";
    const fitcl_function *function =
        FITCL_FUNCTION(.source = source, .genes = 2,
                       .options = _i ? "-DFITCL_ROUGH_DIVISION" : NULL);
    assert_as_in_c(evaluator_for(function, true), _i == 2 ? FEW : COUNT);
}
END_TEST

START_TEST(an_estimate_that_is_off_changes_no_bit)
{
    static const int64_t last_places[] = {-16, -3, -1, 1, 3, 16};
    static const char source[] =
        "#undef FITCL_ROUGH_DIVISION\n"
        "#define FITCL_ROUGH_DIVISION 1\n"
        "#define FITCL_ESTIMATE(value) as_float(as_int(value) + OFF)\n"
        "#include <fitcl/math_division.cl>\n"
        "kernel void divide(global const float *x, uint count, global float *out) {\n"
        "    size_t i = get_global_id(0);\n"
        "    if (i >= count) return;\n"
        "    out[2 * i] = fitcl_float_quotient(x[2 * i], x[2 * i + 1]);\n"
        "    out[2 * i + 1] = fitcl_float_root(x[2 * i]);\n"
        "}\n";
    const fitcl_stage stage = {
        .kernel = "divide",
        .defines = FITCL_DEFINES({"OFF", .value = last_places[_i]}),
        .arguments =
            FITCL_ARGUMENTS(FITCL_ARG("x", FITCL_GENOMES), FITCL_ARG("count", FITCL_COUNT),
                            FITCL_ARG("out", FITCL_RESULT, .type = FITCL_F32, .columns = COLUMNS))};
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_create(
        NULL, FITCL_DESCRIPTOR(.source = source, .genes = 2, .stages = FITCL_LIST(&stage, 1)),
        &error);
    assert_ok(evaluator, error);
    assert_as_in_c(evaluator, COUNT);
}
END_TEST

void add_tests(Suite *suite)
{
    tcase_add_loop_test(test_case(suite, "function", "vendors"),
                        a_function_divides_and_takes_roots_as_c_does, 0, 2);
    tcase_add_loop_test(test_case(suite, "small", "grind"),
                        a_function_divides_and_takes_roots_as_c_does, 2, 3);
    tcase_add_loop_test(test_case(suite, "estimates", ""), an_estimate_that_is_off_changes_no_bit,
                        0, 6);
}
