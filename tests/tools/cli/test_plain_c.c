/* The commands on a plain C file. */
#include "base/checked.h"
#include "command.h"

#include <sys/stat.h>

static const char PROGRAM[] = "#include <assert.h>\n"
                              "#include <stdio.h>\n"
                              "long pick(const long *x, int n, const int *t)\n"
                              "{\n"
                              "    assert(x[0] != 7);\n"
                              "    return x[0] > 0 ? x[0] + t[x[1]] : -1;\n"
                              "}\n"
                              "int main(void) { return getchar(); }\n";

static void write_program(void)
{
    test_write_text("pick.c", PROGRAM);
    test_write_text("t.csv", "10\n20\n30\n");
}
#define PICK " --fitness @pick.c --entry pick --data t=@t.csv "

START_TEST(eval_takes_the_declared_types)
{
    write_program();
    assert_prints(run_line("eval" PICK "--population -", "9007199254740993 2\n0 99\n"),
                  "9007199254741023\n-1\n");
    assert_refused(run_line("eval" PICK "--population -", "1.5 2\n"), 1, "1.5");
    assert_refused(run_line("eval --fitness @pick.c --population -", "1 2\n"), 1, "--entry");
}
END_TEST

START_TEST(eval_reports_faults_unless_it_is_unchecked)
{
    write_program();
    assert_refused(
        run_line("eval" PICK "--population -", "1 0\n1 3\n"), 1,
        "pick.c:6: index 3 is outside the data set `t`, which has length 3, for individual 1");
    assert_refused(run_line("eval" PICK "--population -", "7 0\n"), 1,
                   "pick.c:5: assert(x[0] != 7) fails");
    assert_prints(run_line("eval" PICK "--unchecked --population -", "7 0\n"), "17\n");
}
END_TEST

START_TEST(eval_can_give_faults_a_score)
{
    write_program();
    assert_prints(run_line("eval" PICK "--faults -5 --dedup --tolerance 0 --stats @stats.json "
                           "--population -",
                           "1 0\n1 3\n7 0\n1 3\n"),
                  "11\n-5\n-5\n-5\n");
    assert_contains(test_read(test_temporary("stats.json"), NULL), "\"faults\":\t3,");
    assert_refused(run_line("eval" PICK "--faults fail --population -", "7 0\n"), 1, "assert");
    assert_refused(run_line("eval" PICK "--faults keep --population -", "1 0\n"), 2, "or a number");
    assert_refused(run_line("eval" PICK "--faults nan --population -", "1 0\n"), 1, "cannot hold");
}
END_TEST

START_TEST(a_table_must_have_the_columns_of_its_parameter)
{
    test_write_text("rows.c", "int fitness(const int *x,\nconst int t[][3]) { return t[*x][2]; }");
    test_write_text("three.csv", "1,2,3\n4,5,6\n7,8,9\n");
    test_write_text("two.csv", "1,2\n3,4\n5,6\n");
    assert_prints(run_line("eval --fitness @rows.c --data t=@three.csv --population -", "1\n"),
                  "6\n");
    assert_refused(run_line("eval --fitness @rows.c --data t=@two.csv --population -", "1\n"), 1,
                   "a row of `t` has 3 values, but data set t has 2 columns");
}
END_TEST

START_TEST(the_entry_may_depend_on_the_number_of_genes)
{
    test_write_text("pair.cl", "#if FIT_GENES == 2\n"
                               "fit_real fitness(fit_genome g) { return fit_gene(g, 1); }\n"
                               "#endif\n");
    assert_prints(run_line("eval --fitness @pair.cl --population -", "1 2.5\n"), "2.5\n");
}
END_TEST

#define LINKED " --fitness @entry.c --fitness @model.c -I @headers -D ON --data scale=0.5 "

START_TEST(several_files_take_macros_and_folders_and_belong_to_a_checkpoint)
{
    ck_assert_int_eq(mkdir(test_temporary("headers"), 0700), 0);
    test_write_text("headers/model.h", "double model(double);\n");
    test_write_text("entry.c",
                    "double model(double);\n"
                    "double fitness(double *x, double scale) { return model(*x) * scale; }");
    test_write_text("model.c", "#include <model.h>\n"
                               "double model(double v) { return v * sizeof NAME + ON; }");
    assert_prints(run_line("eval" LINKED "-DNAME=\"a=b\" --population -", "3\n"), "6.5\n");
    assert_refused(run_line("eval" LINKED "--population - --output @model.c", "3\n"), 2,
                   "the file of --fitness");
    assert_refused(run_line("eval --problem sphere -DK --population -", "3\n"), 2,
                   "-D is only for --fitness");
#define EVOLVE "evolve" LINKED "--genes 1 --bounds 0,1 --generations 1 "
    ck_assert_int_eq(run_line(EVOLVE "-DNAME=1 --checkpoint @saved", "").status, 0);
    ck_assert_int_eq(run_line(EVOLVE "-DNAME=1 --resume @saved", "").status, 0);
    assert_refused(run_line(EVOLVE "-DNAME=2 --resume @saved", ""), 1, "another problem");
    test_write_text("headers/model.h", "\n");
    assert_refused(run_line(EVOLVE "-DNAME=1 --resume @saved", ""), 1, "model.h has changed");
    test_write_text("model.c", "double model(double v) { return v; }");
    assert_refused(run_line(EVOLVE "-DNAME=1 --resume @saved", ""), 1, "another problem");
}
END_TEST

START_TEST(eval_checks_one_form_against_another)
{
    write_program();
    assert_prints(run_line("eval" PICK "--check --tolerance 0 --population -", "1 0\n2 1\n0 5\n"),
                  "11\n22\n-1\n");
}
END_TEST

START_TEST(printf_prints_once_for_each_individual)
{
    test_write_text("loud.c",
                    "#include <stdio.h>\nint fitness(const float *x, size_t n) {"
                    "if (x[0] > 1) printf(\"<%5.2f %d%% %zu %lld %s %c>\\n\", x[0], (int)x[1], n,"
                    "1LL << 40, \"text\", 'c'); return 0; }");
    test_process run = run_line("eval --fitness @loud.c --population - --output @scores.txt",
                                "0 0\n2.5 -3\n1 1\n");
    assert_prints(run, "< 2.50 -3% 2 1099511627776 text c>\n");
}
END_TEST

START_TEST(plan_and_tune_take_the_file)
{
    write_program();
    test_process plan = run_line("plan" PICK "--genes 2 --size 1000", NULL);
    ck_assert_msg(plan.status == 0, "%s", plan.errors);
    assert_contains(plan.output, "individual");
    test_process tune =
        run_line("tune" PICK "--genes 2 --bounds 0,2 --size 256 --time-limit 1", NULL);
    ck_assert_msg(tune.status == 0, "%s", tune.errors);
}
END_TEST

/* The least score is 5, at the genes 3, 4 and 5. */
static const struct {
    const char *score, *gene;
} searches[] = {{"double", "double"}, {"int", "int"}, {"long", "long"}, {"float", "unsigned char"}};

START_TEST(evolve_finds_the_optimum_in_the_declared_types)
{
    char source[256];
    snprintf(source, sizeof source,
             "%s fitness(const %s *x, int n) { double sum = 5; for (int i = 0; i < n; i++)"
             "sum += x[i] > i + 3 ? x[i] - (i + 3) : 2 * (i + 3 - x[i]); return sum; }",
             searches[_i].score, searches[_i].gene);
    test_write_text("valley.c", source);
    test_process run = run_line(
        "evolve --fitness @valley.c --genes 3 --bounds 0,200 --target 5.001 --best @best.txt",
        NULL);
    ck_assert_msg(run.status == 0, "%s", run.errors);
    ck_assert_double_eq_tol(strtod(run.output, NULL), 5, 0.0011);
    const char *best = test_read(test_temporary("best.txt"), NULL);
    for (int i = 0; i < 3; i++) {
        char *end;
        ck_assert_double_eq_tol(strtod(best, &end), i + 3, 0.0011);
        best = end + 1;
    }
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *eval = test_case(suite, "eval", "");
    tcase_add_test(eval, eval_takes_the_declared_types);
    tcase_add_test(eval, eval_reports_faults_unless_it_is_unchecked);
    tcase_add_test(eval, eval_can_give_faults_a_score);
    tcase_add_test(eval, a_table_must_have_the_columns_of_its_parameter);
    tcase_add_test(eval, the_entry_may_depend_on_the_number_of_genes);
    tcase_add_test(eval, eval_checks_one_form_against_another);
    tcase_add_test(eval, several_files_take_macros_and_folders_and_belong_to_a_checkpoint);
    tcase_add_test(eval, printf_prints_once_for_each_individual);
    TCase *others = test_case(suite, "others", "slow");
    tcase_add_test(others, plan_and_tune_take_the_file);
    tcase_add_loop_test(others, evolve_finds_the_optimum_in_the_declared_types, 0,
                        FITCL_COUNT_OF(searches));
}
