/* Sources that take a fit_genome, where a careless compiler would crash or give a wrong score. */
#include "command.h"
#include "forms.h"

#include <math.h>

static test_process eval_source(const char *source, const char *flags)
{
    char line[128];
    snprintf(line, sizeof line, "eval --fitness @f.cl --population -%s", flags);
    test_write_text("f.cl", source);
    return run_line(line, "1 2 3 4\n-1.5 0 7 2\n");
}

/* The file includes itself, and its second pass redefines BONUS. */
START_TEST(macros_constants_and_skipped_reads_keep_their_meaning)
{
    test_process run =
        eval_source("#ifndef BONUS\n"
                    "#define BONUS 0\n"
                    "#include \"f.cl\"\n"
                    "#include <limits.h>\n"
                    "#if CHAR_BIT == 8 && FLT_MANT_DIG == 24\n"
                    "#define WEIGHT 1\n"
                    "#else\n"
                    "#define WEIGHT 2\n"
                    "#endif\n"
                    "#define FIT_COLUMNS 6\n"
                    "enum { SLOT = 2654435761u * 7u % 1000u };\n"
                    "void fitness(fit_genome g, fit_real *s) {\n"
                    "    s[0] = WEIGHT * fit_gene(g, 0);\n"
                    "    s[1] = SLOT;\n"
                    "    s[2] = BONUS + fit_gene(g, 0);\n"
                    "    s[3] = fit_gene(g, 0) > 1e30f ? fit_gene(g, 100000000) : 1;\n"
                    "    s[4] = 16777216 + fit_int_gene(g, 2);\n"
                    "    double tenth = 0.1;\n"
                    "    s[5] = round((tenth * 10 - 1) * 1e10f);\n"
                    "}\n"
                    "#else\n"
                    "#undef BONUS\n"
                    "#define BONUS 100\n"
                    "#endif\n",
                    "");
    assert_prints(run, "1\t143\t101\t1\t16777220\t149\n-1.5\t143\t98.5\t1\t16777224\t149\n");
    assert_contains(run.errors, "f.cl:18");
    assert_contains(run.errors, "0.1");
    assert_contains(run.errors, "float");
}
END_TEST

START_TEST(the_arrays_of_inlined_calls_do_not_overflow_the_stack)
{
    assert_prints(eval_source("static fit_real f(fit_genome g, int k)\n"
                              "{\n"
                              "    fit_real a[8000];\n"
                              "    for (int i = 0; i < 8000; i++)\n"
                              "        a[i] = fit_gene(g, (i + k) & 3) * i;\n"
                              "    return a[fit_int_gene(g, 2) + k];\n"
                              "}\n"
                              "fit_real fitness(fit_genome g)\n"
                              "{\n"
                              "    return f(g, 0) + f(g, 1) + f(g, 2) + f(g, 3) + f(g, 4) + f(g, "
                              "5) + f(g, 6) + f(g, 7) + f(g, 8);\n"
                              "}\n",
                              ""),
                  "196\n110\n");
}
END_TEST

START_TEST(an_array_larger_than_the_stack_is_scored)
{
    assert_prints(eval_source("typedef struct { float x, y; } point;\n"
                              "fit_real fitness(fit_genome g) { point p[2000000]; for (int i = 0; "
                              "i < 2000000; i++) p[i].x = fit_gene(g, i & 3), p[i].y = i; return "
                              "p[fit_int_gene(g, 2)].x + p[fit_int_gene(g, 3)].y; }\n",
                              ""),
                  "8\n4\n");
}
END_TEST

START_TEST(recursion_is_refused)
{
    test_process run =
        eval_source("static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
                    "fit_real fitness(fit_genome g) { return fib(fit_int_gene(g, 2)); }\n",
                    "");
    assert_refused(run, 1, "`fib` calls itself");
    assert_contains(run.errors, "f.cl:1:");
}
END_TEST

START_TEST(a_loop_that_goes_one_gene_too_far_fails)
{
    assert_refused(eval_source("fit_real fitness(fit_genome g)\n"
                               "{\n"
                               "    fit_real s = 0;\n"
                               "    for (int j = 0; j <= FIT_GENES; j++)\n"
                               "        s += fit_gene(g, j);\n"
                               "    return s;\n"
                               "}\n",
                               ""),
                   1, "f.cl:5: fitness() reads gene 4, but the last gene of a genome is 3");
}
END_TEST

START_TEST(an_integer_division_by_zero_fails)
{
    assert_refused(
        eval_source(_i ? "fit_real fitness(fit_genome g)\n{ return 7 % fit_int_gene(g, 1); }\n"
                       : "fit_real fitness(fit_genome g)\n{ return 7 / fit_int_gene(g, 1); }\n",
                    ""),
        1, "f.cl:2: an integer is divided by zero, for individual 1");
}
END_TEST

START_TEST(a_table_with_too_few_columns_fails)
{
    test_write_text("xy.csv", "x\n1\n2\n3\n");
    assert_refused(
        eval_source(
            "fit_real fitness(fit_genome g, global const float *xy)\n"
            "{\n"
            "    fit_real total = 0;\n"
            "    for (int row = 0; row < xy_rows; row++)\n"
            "        total += pow(fit_gene(g, 0) * xy[row * xy_cols] - xy[row * xy_cols + 1], 2);\n"
            "    return total;\n"
            "}\n",
            " --data xy=@xy.csv"),
        1, "f.cl:5: index 3 is outside the data set `xy`");
}
END_TEST

START_TEST(all_forms_read_a_literal_alike)
{
    static const char source[] = "#define FIT_COLUMNS 2\n"
                                 "void fitness(fit_genome g, fit_real *score)\n"
                                 "{\n"
                                 "    double x = fit_gene(g, 0), tiny = 1e-60;\n"
                                 "    score[0] = (x * 0.1 - x / 10) * 1e9f;\n"
                                 "    score[1] = -log(x * x * tiny);\n"
                                 "}\n";
    static const float genomes[] = {1, -1.5f};
    float *scores[FORMS];
    for (int form = 0; form < FORMS; form++) {
        fitcl_evaluator *evaluator =
            evaluator_in_form(FITCL_FUNCTION(.source = source, .genes = 1), form, NULL);
        scores[form] = scores_of(evaluator, genomes, 2);
        fitcl_evaluator_destroy(evaluator);
        for (size_t i = 0; i < 4; i++)
            ck_assert_msg(scores[form][i] == scores[0][i] ||
                              fabsf(scores[form][i] / scores[0][i] - 1) < 1e-6f,
                          "form %d, score %zu: %g and %g", form, i, scores[form][i], scores[0][i]);
    }
    for (int form = 0; form < FORMS; form++)
        free(scores[form]);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *sources = test_case(suite, "sources", "slow");
    tcase_add_test(sources, macros_constants_and_skipped_reads_keep_their_meaning);
    tcase_add_test(sources, the_arrays_of_inlined_calls_do_not_overflow_the_stack);
    tcase_add_test(sources, an_array_larger_than_the_stack_is_scored);
    tcase_add_test(sources, recursion_is_refused);
    tcase_add_test(sources, a_loop_that_goes_one_gene_too_far_fails);
    tcase_add_loop_test(sources, an_integer_division_by_zero_fails, 0, 2);
    tcase_add_test(sources, a_table_with_too_few_columns_fails);
    tcase_add_test(sources, all_forms_read_a_literal_alike);
}
