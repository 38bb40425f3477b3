/* What a function prints, and what that costs it. */
#include "forms.h"

START_TEST(printf_prints_as_the_c_library_does)
{
    const char *path = test_write_text(
        "prints.c",
        "double fitness(const double *x) {"
        "printf(\"%.6f|%-4s|%3.1s|%hhd|%%\", *x, \"a%\", \"bc\", 200); puts(\"\"); return 0; }");
    test_process run = RUN_FITCL("eval", "--fitness", path, "--population",
                                 test_write_text("genome.csv", "123456.789\n"));
    assert_contains(run.output, "123456.789000|a%  |  b|-56|%\n");
}
END_TEST

START_TEST(warnings_keep_the_vectors_and_come_once_for_each_individual)
{
    const char *path = test_write_text(
        "warns.c",
        "#include <math.h>\n#include <stdio.h>\n"
        "double fitness(const double *x) { double s = 0; for (int t = 0; t < 9; t++) {\n"
        "    s += pow(*x, 1) * pow(s, 0) + exp(0 * *x) - 1;\n"
        "    if (s > 20) { printf(\"day %d: \", t); printf(\"%g, %ld\\n\", s, (long)*x); break; }\n"
        "} return s; }");
    const char *genomes = test_write_text("genomes.csv", "1\n7\n2\n7.5\n11\n");
    const char *scores = test_temporary("scores.csv");
    test_process run =
        RUN_FITCL("eval", "--fitness", path, "--population", genomes, "--output", scores);
    ck_assert_uint_eq(strlen(run.output), 42);
    assert_contains(run.output, "day 1: 22, 11\n");
    assert_contains(run.output, "day 2: 21, 7\n");
    assert_contains(run.output, "day 2: 22.5, 7\n");
    fitcl_evaluator_destroy(
        evaluator_in_form(FITCL_FUNCTION(.path = path, .genes = 1), EIGHT_LANES, NULL));
}
END_TEST

START_TEST(a_long_function_may_print_in_a_helper)
{
    static const char source[] =
        "#include <stdio.h>\nstatic double step(double v, double k) {\n"
        "for (int i = 0; i < 20; i++) { v = v / 2 + k; if (v > 1e9) printf(\"%d\\n\", i); }\n"
        "return v; }\ndouble fitness(const double *x) { return step(step(x[0], 1), x[1]); }";
    ck_assert(!setenv("FITCL_PARTS", "1", 1));
    fitcl_evaluator *evaluator =
        evaluator_in_form(FITCL_FUNCTION(.source = source, .genes = 2), ONE_LANE, NULL);
    ck_assert(!unsetenv("FITCL_PARTS"));
    double *scores = scores_of(evaluator, (double[]){2, 3}, 1);
    ck_assert_double_eq(*scores, 6 - 0x1p-18);
    free(scores);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_function_that_is_too_long_to_optimise_may_print)
{
    static const char source[] =
        "#include <stdio.h>\n#define FIVE(step) step step step step step\n"
        "int fitness(const int *x) { int s = 0, seen[2] = {0}; if (*x < 0) printf(\"%d\\n\", *x);\n"
        "FIVE(FIVE(FIVE(FIVE(FIVE(if (s < *x) seen[s++ & 1]++; if (s > *x) seen[s & 1]--;)))))\n"
        "return seen[0]; }";
    fitcl_evaluator *evaluator =
        evaluator_in_form(FITCL_FUNCTION(.source = source, .genes = 1), ONE_LANE, NULL);
    if (runs_cpu_form(evaluator))
        assert_contains(fitcl_evaluator_device_statistics(evaluator, 0)->reason, "to optimise");
    int *scores = scores_of(evaluator, &(int){2001}, 1);
    ck_assert_int_eq(*scores, 1001);
    free(scores);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *printing = test_case(suite, "printing", "");
    tcase_add_test(printing, printf_prints_as_the_c_library_does);
    tcase_add_test(printing, warnings_keep_the_vectors_and_come_once_for_each_individual);
    tcase_add_test(printing, a_long_function_may_print_in_a_helper);
    tcase_add_test(test_case(suite, "unoptimised", "slow"),
                   a_function_that_is_too_long_to_optimise_may_print);
}
