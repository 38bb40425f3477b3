#include "evolve_tests.h"

#include <math.h>
#include <unistd.h>

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* Evolves, and has `fitcl eval` score the genome that was written. Returns the score's line. */
static const char *evolve_and_rescore(const char *name, const char *instance, const char *best_name)
{
    const char *best = test_temporary(best_name);
    test_process run = run_evolve(
        WORDS("--problem", name, "--instance", instance),
        WORDS("--generations", "60", "--best", best, "--plot", test_temporary("plot.svg")));
    assert_succeeded(run);
    ck_assert_str_eq(run.errors, "");
    test_process scored =
        RUN_FITCL("eval", "--problem", name, "--instance", instance, "--population", best);
    assert_succeeded(scored);
    ck_assert_str_eq(scored.output, run.output);
    return run.output;
}

START_TEST(a_tour_is_written_and_drawn_under_its_file_name)
{
    const char *instance = made_instance("<b>&\xc3\xa9\xff.tsp", make_lattice_tour, CITIES, NULL);
    ck_assert_str_eq(evolve_and_rescore("tsp", instance, "best.csv"), "3600\n");
    const char *row = test_read(test_temporary("best.csv"), NULL);
    ck_assert(occurrences(row, ",") == CITIES - 1 && occurrences(row, "\n") == 1);
    const char *plot = test_read(test_temporary("plot.svg"), NULL);
    assert_contains(plot, "&#60;b&#62;&#38;&#233;?.tsp");
    assert_contains(plot, ">3600<");
    ck_assert_uint_eq(occurrences(strstr(plot, "points="), ","), CITIES);
}
END_TEST

START_TEST(bits_are_written_as_text_or_npy)
{
    const char *instance = made_instance("items", make_knapsack, ITEMS, NULL);
    ck_assert_uint_eq(
        occurrences(evolve_and_rescore("knapsack", instance, _i ? "best.npy" : "best.csv"), "\t"),
        1);
}
END_TEST

START_TEST(a_program_finds_the_formula_of_its_table)
{
    ck_assert_str_eq(evolve_and_rescore("symbolic", made_table(), "best.txt"), "0\n");
    assert_contains(test_read(test_temporary("plot.svg"), NULL), "width");
}
END_TEST

START_TEST(a_nonogram_stops_once_solved_and_its_grid_is_drawn)
{
    const char *puzzle =
        test_write_text("cross.non", "width 5\nheight 3\nrows\n1\n5\n1\ncolumns\n1\n1\n3\n1\n1\n");
    const char *plot = test_temporary("plot.svg"), *stats = test_temporary("stats.json");
    test_process run = run_evolve(WORDS("--problem", "nonogram", "--instance", puzzle),
                                  WORDS("--plot", plot, "--stats", stats));
    assert_succeeded(run);
    ck_assert_str_eq(run.output, "0\n");
    ck_assert_double_lt(stat_of(stats, "generations"), 100);
    assert_contains(test_read(plot, NULL), "\"M2 0h1v1h-1zM0 1h1v1h-1z");
    ck_assert_uint_eq(occurrences(test_read(plot, NULL), "h1v1h-1z"), 7);
}
END_TEST

START_TEST(each_limit_ends_a_run_and_a_missed_target_is_no_failure)
{
    const char *stats = test_temporary("stats.json"), *plot = test_temporary("plot.svg");
    test_process run = run_evolve(WORDS(RASTRIGIN, "--stats", stats),
                                  WORDS("--target", "-1", "--generations", "0", "--plot", plot));
    assert_succeeded(run);
    ck_assert(stat_of(stats, "generations") == 0 &&
              stat_of(stats, "best") == strtod(run.output, NULL));
    ck_assert(!strstr(test_read(plot, NULL), "nan") && !strstr(test_read(plot, NULL), "inf"));
    run = run_evolve(WORDS(RASTRIGIN, "--stats", stats), WORDS("--target", "5"));
    ck_assert(run.status == 0 && stat_of(stats, "best") <= 5 && stat_of(stats, "best") > 1e-3);
    run = run_evolve(WORDS(RASTRIGIN, "--stats", stats), WORDS("--time-limit", "0.05"));
    ck_assert(run.status == 0 && stat_of(stats, "seconds") >= 0.05);
    run = run_evolve(WORDS(RASTRIGIN, "--stats", stats), WORDS("--size", "2"));
    ck_assert(run.status == 0 && stat_of(stats, "generations") == 1000 &&
              stat_of(stats, "individuals") == 2);
}
END_TEST

START_TEST(the_seed_decides_the_run)
{
    const char *const *words = WORDS(RASTRIGIN, "--generations", "5", "--seed");
    const char *first = run_evolve(words, WORDS("1")).output;
    ck_assert_str_eq(run_evolve(words, WORDS("1")).output, first);
    ck_assert_str_ne(run_evolve(words, WORDS("4294967297")).output, first);
}
END_TEST

START_TEST(a_run_goes_on_where_faults_have_a_score)
{
    const char *source = test_write_text(
        "cliff.c", "double fitness(const double *x) { if (*x > 1) exit(1); return *x; }\n");
    const char *stats = test_temporary("stats.json"), *saved = test_temporary("run.checkpoint");
    const char *const *words =
        WORDS("--fitness", source, "--genes", "1", "--bounds", "0,4", "--maximize");
    test_process run = run_evolve(words, WORDS("--faults", "-1", "--generations", "200"));
    assert_succeeded(run);
    ck_assert_double_eq_tol(strtod(run.output, NULL), 1, 1e-4);
    assert_succeeded(run_evolve(words, WORDS("--faults", "-1", "--size", "400", "--generations",
                                             "0", "--stats", stats, "--checkpoint", saved)));
    ck_assert_double_eq_tol(stat_of(stats, "faults"), 300, 40);
    run = run_evolve(words, WORDS("--faults", "-2", "--resume", saved));
    ck_assert_int_ne(run.status, 0);
    assert_contains(run.errors, "checkpoint");
}
END_TEST

START_TEST(a_non_finite_score_never_wins)
{
    const char *source =
        test_write_text("pit.cl", "fit_real fitness(fit_genome g)\n{\n"
                                  "    fit_real x = fit_gene(g, 0), y = fit_gene(g, 1);\n"
                                  "    return x < 1 ? -INFINITY : y > 3 ? NAN : x - y;\n}\n");
    const char *const *words =
        WORDS("--fitness", source, "--genes", "2", "--precision", "f64", "--generations", "300");
    test_process run = run_evolve(words, WORDS("--bounds", "0,4"));
    assert_succeeded(run);
    ck_assert_double_eq_tol(strtod(run.output, NULL), -2, 1e-9);
    run = run_evolve(words, WORDS("--bounds", "0,4", "--maximize", "--method", "ga"));
    ck_assert_double_eq_tol(strtod(run.output, NULL), 4, 1e-4);
    const char *stats = test_temporary("stats.json");
    run = run_evolve(WORDS("--fitness", source, "--genes", "2", "--precision", "f64"),
                     WORDS("--bounds", "0,2", "--generations", "0", "--stats", stats));
    assert_succeeded(run);
    ck_assert_double_eq_tol(stat_of(stats, "non_finite"), 128, 32);
    run = run_evolve(words, WORDS("--bounds", "0,0.5", "--best", test_temporary("best")));
    ck_assert(run.status == 1 && !run.output[0] && access(test_temporary("best"), F_OK) != 0);
    assert_contains(run.errors, "no individual had a finite score");
}
END_TEST

START_TEST(integer_genes_stay_whole_and_reach_their_bounds)
{
    const char *source = test_write_text(
        "steps.cl",
        "fit_real fitness(fit_genome g)\n{\n"
        "    return fit_gene(g, 0) - fit_gene(g, 1) + fabs(fit_gene(g, 2) - 17.25f);\n}\n");
    const char *best = test_temporary("best.csv");
    test_process run = run_evolve(
        WORDS("--fitness", source, "--genes", "3", "--gene-type", "i8", "--bounds", "-128,127"),
        WORDS("--generations", "100", "--best", best, "--method", _i ? "ga" : "de"));
    assert_succeeded(run);
    ck_assert_str_eq(test_read(best, NULL), "-128,127,17\n");
}
END_TEST

static const struct {
    const char *words[10];
    int status;
    const char *message;
} REFUSALS[] = {
    {{RASTRIGIN, "--generatoins", "5"}, 2, "--generations"},
    {{"--problem", "rastrigen", "--genes", "3"}, 2, "rastrigin"},
    {{"--problem", "rastrigin"}, 2, "--genes"},
    {{"--problem", "zdt1", "--genes", "30", "--objectives", "3"}, 2, "only for --problem dtlz2"},
    {{RASTRIGIN, "--size", "1"}, 2, "--size"},
    {{RASTRIGIN, "--islands", "0"}, 2, "--islands"},
    {{RASTRIGIN, "--islands", "4096", "--size", "20000"}, 2, "members in all"},
    {{RASTRIGIN, "--time-limit", "0"}, 2, "--time-limit"},
    {{RASTRIGIN, "--bounds", "-1e38,1"}, 2, "must lie between"},
    {{RASTRIGIN, "--bounds", "1,1.00000001"}, 2, "no two float32 values"},
    {{RASTRIGIN, "--maximize"}, 2, "only for --fitness"},
    {{RASTRIGIN, "--checkpoint", "-"}, 2, "needs a file"},
    {{RASTRIGIN, "--plot", "/no/such/folder/plot.svg"}, 1, "/no/such/folder/plot.svg"},
    {{RASTRIGIN, "--size", "100000", "--memory-limit", "1M"}, 1, "smaller population"},
    {{"--problem", "sphere", "--genes", "60000000", "--size", "60000000"}, 1, ""},
};

START_TEST(what_cannot_be_evolved_is_refused_with_the_reason)
{
    test_process run = run_evolve(REFUSALS[_i].words, WORDS(NULL));
    ck_assert_msg(run.status == REFUSALS[_i].status, "status %d: %s", run.status, run.errors);
    ck_assert_str_eq(run.output, "");
    assert_contains(run.errors, REFUSALS[_i].message);
}
END_TEST

START_TEST(no_output_may_replace_an_input_or_another_output)
{
    const char *run = test_temporary("run"), *source = test_write_text("kept.cl", "kept");
    test_process clash = run_evolve(WORDS(RASTRIGIN), WORDS("--best", run, "--checkpoint", run));
    ck_assert(clash.status == 2 && access(run, F_OK) != 0);
    clash = run_evolve(WORDS("--fitness", source), WORDS("--plot", test_temporary("./kept.cl")));
    assert_contains(clash.errors, "kept.cl is named twice");
    ck_assert_str_eq(test_read(source, NULL), "kept");
}
END_TEST

START_TEST(a_file_that_cannot_be_written_does_not_cost_the_others)
{
    const char *plot = test_temporary("plot.svg");
    test_process run = run_evolve(
        WORDS(RASTRIGIN), WORDS("--generations", "2", "--best", "/dev/full", "--plot", plot));
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.errors, "No space left");
    assert_contains(test_read(plot, NULL), "</svg>");
}
END_TEST

void add_command_tests(Suite *suite)
{
    TCase *command = test_case(suite, "command", "");
    tcase_add_test(command, a_tour_is_written_and_drawn_under_its_file_name);
    tcase_add_loop_test(command, bits_are_written_as_text_or_npy, 0, 2);
    tcase_add_test(command, a_program_finds_the_formula_of_its_table);
    tcase_add_test(command, a_nonogram_stops_once_solved_and_its_grid_is_drawn);
    tcase_add_test(command, each_limit_ends_a_run_and_a_missed_target_is_no_failure);
    tcase_add_test(command, the_seed_decides_the_run);
    tcase_add_test(command, a_non_finite_score_never_wins);
    tcase_add_test(command, a_run_goes_on_where_faults_have_a_score);
    tcase_add_loop_test(command, integer_genes_stay_whole_and_reach_their_bounds, 0, 2);
    tcase_add_loop_test(command, what_cannot_be_evolved_is_refused_with_the_reason, 0,
                        FITCL_COUNT_OF(REFUSALS));
    tcase_add_test(command, no_output_may_replace_an_input_or_another_output);
    tcase_add_test(command, a_file_that_cannot_be_written_does_not_cost_the_others);
}
