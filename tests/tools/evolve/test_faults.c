/* A run whose function fails a guard keeps all that came before. */
#include "evolve_tests.h"

static const char GIVES_UP[] = "#include <stdlib.h>\n#define FIT_COLUMNS 2\n"
                               "void fitness(const double *x, double *scores) {\n"
                               "    scores[0] = x[0] * x[0] + x[1] * x[1] + x[2] * x[2];\n"
                               "    scores[1] = 2 * scores[0] - x[0] * 1e-3;\n"
                               "    if (scores[0] < 1e-7)\n        exit(1);\n}\n";

#define PROBLEM "--fitness", test_write_text("gives_up.c", GIVES_UP)

/* Scores the genome that `run` has shown, which must fail again. Returns its generation. */
static unsigned long confirm_failure(test_process run, const char *source, const char *cause)
{
    static const char SHOWN[] = "the genome that failed, in generation ";
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.errors, cause);
    assert_contains(run.errors, SHOWN);
    char *genes;
    unsigned long generation = strtoul(strstr(run.errors, SHOWN) + strlen(SHOWN), &genes, 10);
    const char *failed = test_write("failed.csv", genes + 2, strcspn(genes + 2, "\n"));
    assert_contains(
        RUN_FITCL("eval", "--fitness", source, "--population", failed, "-DFIT_MOST_PASSES=1000")
            .errors,
        cause);
    return generation;
}

START_TEST(a_fault_leaves_the_run_that_ends_just_before_it)
{
    const char *const *words =
        WORDS(PROBLEM, "--genes", "3", "--bounds", "-5,5", "--size", "24", "--islands",
              _i ? "3" : "1", "--objectives", _i == 2 ? "2" : "1");
    const char *saved = test_temporary("saved"), *best = test_temporary("best");
    const char *stats = test_temporary("stats.json"), *clean = test_temporary("clean");
    test_process run = run_evolve(words, WORDS("--best", best, "--stats", stats));
    unsigned long generation = confirm_failure(run, words[1], "gives_up.c:7: exit() is called");
    ck_assert(generation > 8 && stat_of(stats, "generations") == (double)generation - 1);
    assert_contains(test_read(stats, NULL), "\"failed\"");

    char last[24];
    snprintf(last, sizeof last, "%lu", generation - 1);
    const char *clean_best = test_temporary("clean_best");
    test_process before = run_evolve(
        words, WORDS("--generations", last, "--checkpoint", clean, "--best", clean_best));
    assert_succeeded(before);
    ck_assert_str_eq(run.output, before.output);
    assert_same_file(best, clean_best);

    /* From a checkpoint half way, and then with the clean run's goal. */
    assert_succeeded(run_evolve(words, WORDS("--generations", "8", "--checkpoint", saved)));
    test_process resumed =
        run_evolve(words, WORDS("--resume", saved, "--checkpoint", saved, "--generations", "999"));
    ck_assert_str_eq(resumed.errors, run.errors);
    assert_succeeded(
        run_evolve(words, WORDS("--resume", saved, "--checkpoint", saved, "--generations", last)));
    assert_same_file(saved, clean);
}
END_TEST

START_TEST(a_fault_in_the_first_population_writes_nothing)
{
    const char *source = test_write_text(
        "root.c", "#include <math.h>\ndouble fitness(const double *x) { double r = 1;\n"
                  "while (fabs(r * r - *x) > 1e-9) r = (r + *x / r) / 2;\nreturn r; }\n");
    const char *best = test_write_text("best", "old");
    test_process run = RUN_FITCL("evolve", "--fitness", source, "--genes", "1", "--bounds", "-1,9",
                                 "-DFIT_MOST_PASSES=1000", "--best", best);
    ck_assert_uint_eq(confirm_failure(run, source, "root.c:3: the loop has not ended"), 0);
    ck_assert_str_eq(run.output, "");
    ck_assert_str_eq(test_read(best, NULL), "old");
}
END_TEST

void add_fault_tests(Suite *suite)
{
    tcase_add_loop_test(test_case(suite, "faults", "split"),
                        a_fault_leaves_the_run_that_ends_just_before_it, 0, 3);
    tcase_add_test(test_case(suite, "first_fault", ""),
                   a_fault_in_the_first_population_writes_nothing);
}
