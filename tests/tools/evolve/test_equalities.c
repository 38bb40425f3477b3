/* Constraints that leave only a thin, curved set. */
#include "evolve_tests.h"

#include <math.h>

static const char BALL[] =
    "#include <math.h>\n#define FIT_COLUMNS 2\n"
    "void fitness(const double *x, double *scores) {\n"
    "    scores[0] = x[0] + x[1] + x[2];\n"
    "    scores[1] = fabs(x[0] * x[0] + x[1] * x[1] + x[2] * x[2] - 1) - 1e-4;\n"
    "}\n";
#define ON_BALL                                                                                    \
    "--fitness", test_write_text("ball.c", BALL), "--constraints", "1", "--genes", "3",            \
        "--bounds", "-2,2"

START_TEST(the_lowest_point_of_a_sphere_is_found_and_lies_on_it)
{
    static const char *const WAYS[][2] = {{"--seed", "1"}, {"--islands", "3"}, {"--size", "2500"}};
    const char *best = test_temporary("best.csv");
    test_process run = run_evolve(
        WORDS(ON_BALL), WORDS(WAYS[_i][0], WAYS[_i][1], "--generations", "200", "--best", best));
    assert_succeeded(run);
    double sum = 0, squares = 0;
    char *at = (char *)test_read(best, NULL);
    for (int j = 0; j < 3; j++, at++) {
        double gene = strtod(at, &at);
        sum += gene;
        squares += gene * gene;
    }
    ck_assert_double_le(fabs(squares - 1), 1e-4 + 1e-15);
    ck_assert_double_eq(strtod(run.output, NULL), sum);
    ck_assert_double_eq_tol(sum, -sqrt(3 * 1.0001), 1e-5);
}
END_TEST

/*
 * Problem g13 of CEC 2006, whose feasible set has several pieces, and the 3 x 3 rotation with the
 * largest weighted trace, which is the identity. Their best scores allow for the room of 1e-4.
 */
static const char SEVERAL[] =
    "#include <math.h>\n#define ZERO(value) fabs(value) - 1e-4\n"
    "void g13(const double *x, double *s) {\n"
    "    s[0] = exp(x[0] * x[1] * x[2] * x[3] * x[4]);\n"
    "    s[1] = ZERO(x[0] * x[0] + x[1] * x[1] + x[2] * x[2] + x[3] * x[3] + x[4] * x[4] - 10);\n"
    "    s[2] = ZERO(x[1] * x[2] - 5 * x[3] * x[4]);\n"
    "    s[3] = ZERO(x[0] * x[0] * x[0] + x[1] * x[1] * x[1] + 1);\n"
    "}\n"
    "void rotation(const double *x, double *s) {\n"
    "    s[0] = -x[0] - 2 * x[4] - 3 * x[8];\n"
    "    for (int i = 0, k = 1; i < 9; i += 3)\n"
    "        for (int j = 0; j <= i; j += 3)\n"
    "            s[k++] = ZERO(x[i] * x[j] + x[i + 1] * x[j + 1] + x[i + 2] * x[j + 2] - (i == "
    "j));\n"
    "}\n";

START_TEST(several_equalities_are_met_at_the_default_settings)
{
    static const char *const PROBLEMS[][5] = {
        {"g13", "-DFIT_COLUMNS=4", "3", "5", "-3.2,3.2"},
        {"rotation", "-DFIT_COLUMNS=7", "6", "9", "-1.5,1.5"}};
    static const double BEST[] = {0.0539415, -6.0003};
    const char *const *each = PROBLEMS[_i];
    const char *source = test_write_text("several.c", SEVERAL);
    int optimal = 0;
    for (char seed[] = "0"; *seed < '5'; ++*seed) {
        test_process run =
            run_evolve(WORDS("--fitness", source, "--entry", each[0], each[1], "--constraints",
                             each[2], "--genes", each[3], "--bounds", each[4]),
                       WORDS("--seed", seed));
        assert_succeeded(run);
        ck_assert_msg(!strstr(run.errors, "no individual was feasible"), "seed %s", seed);
        optimal += fabs(strtod(run.output, NULL) - BEST[_i]) < 1e-3;
    }
    ck_assert_int_ge(optimal, 3);
}
END_TEST

START_TEST(a_checkpoint_keeps_the_tolerance)
{
    assert_resumes_exactly(WORDS(ON_BALL), _i ? "3" : "1", _i ? "32" : "9");
}
END_TEST

START_TEST(a_few_generations_are_tolerant)
{
    test_process run = run_evolve(WORDS(ON_BALL), WORDS("--size", "9", "--generations", "3"));
    assert_succeeded(run);
    assert_contains(run.errors, "no individual was feasible");
}
END_TEST

void add_equality_tests(Suite *suite)
{
    tcase_add_loop_test(test_case(suite, "equalities", ""),
                        the_lowest_point_of_a_sphere_is_found_and_lies_on_it, 0, 3);
    tcase_add_loop_test(test_case(suite, "equalities_several", "slow"),
                        several_equalities_are_met_at_the_default_settings, 0, 2);
    tcase_add_loop_test(test_case(suite, "equalities_resumed", "split"),
                        a_checkpoint_keeps_the_tolerance, 0, 2);
    tcase_add_test(test_case(suite, "equalities_tiny", "grind"), a_few_generations_are_tolerant);
}
