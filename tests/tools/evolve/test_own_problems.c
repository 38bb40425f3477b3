/* fitcl evolve with variables, constraints, fronts, permutations and a first population. */
#include "evolve_tests.h"

#include <cjson/cJSON.h>
#include <math.h>

#define EXAMPLE(name) test_source_path("examples/" name)
#define BEAM                                                                                       \
    "--fitness", EXAMPLE("welded_beam/beam.c"), "--variables", EXAMPLE("welded_beam/variables.csv")
#define BEAM_FRONT BEAM, "--objectives", "2", "--constraints", "4"

/* Its asserts end the run if any child ever leaves its variable. */
static const char MIXED[] =
    "#include <assert.h>\n#include <math.h>\n#define FIT_COLUMNS 2\n"
    "void fitness(const float *x, float *score) {\n"
    "    assert(x[0] >= 1e-30 && x[0] <= 1e30 && x[1] == (int)x[1] && x[1] >= -3 && x[1] <= 40);\n"
    "    assert(x[2] == 0.1f && x[3] >= 0.1 && x[3] <= 0.7);\n"
    "    score[0] = fabsf(log10f(x[0]) + 20) + fabsf(x[1] - 6.6f) + x[3];\n"
    "    score[1] = 0.3f - x[3];\n}\n";
static const char MIXED_VARIABLES[] =
    "name,low,high,kind\nrate,1e-30,1e30,log\n"
    "\"a \"\"count\"\"\",-3,40,integer\nfixed,0.1,0.1\nshare,0.1,0.7,\n";
#define MIXED_PROBLEM                                                                              \
    "--fitness", test_write_text("mixed.c", MIXED), "--constraints", "1", "--variables"
#define MIXED_RUN MIXED_PROBLEM, test_write_text("variables.csv", MIXED_VARIABLES)

/* The cost is the number of pairs that are out of order. */
#define ORDER_RUN "--fitness", test_write_text("order.c", ORDER), "--permutation", "--genes", "23"
static const char ORDER[] = "#include <assert.h>\n"
                            "int fitness(const double *x, int n) {\n"
                            "    int wrong = 0;\n"
                            "    for (int i = 0; i < n; i++)\n"
                            "        for (int j = 0; j < i; j++) {\n"
                            "            assert(x[i] != x[j] && x[i] >= 0 && x[i] < n);\n"
                            "            wrong += x[j] < x[i];\n"
                            "        }\n"
                            "    return wrong;\n}\n";

static double variable_of(const char *path, const char *name)
{
    cJSON *stats = cJSON_Parse(test_read(path, NULL));
    double value =
        cJSON_GetNumberValue(cJSON_GetObjectItem(cJSON_GetObjectItem(stats, "variables"), name));
    cJSON_Delete(stats);
    return value;
}

static void assert_refusal(test_process run, int status, const char *reason)
{
    ck_assert_msg(run.status == status, "status %d: %s", run.status, run.errors);
    assert_contains(run.errors, reason);
    ck_assert_str_eq(run.output, "");
}

START_TEST(each_variable_keeps_its_bounds_and_kind_and_reaches_its_optimum)
{
    const char *stats = test_temporary("stats.json");
    test_process run =
        run_evolve(WORDS(MIXED_RUN), WORDS("--stats", stats, "--method", _i ? "ga" : "de"));
    assert_succeeded(run);
    ck_assert_str_eq(run.errors, "");
    ck_assert_double_eq_tol(variable_of(stats, "rate") / 1e-20, 1, 1e-4);
    ck_assert(variable_of(stats, "a \"count\"") == 7 && variable_of(stats, "fixed") == 0.1);
    ck_assert_double_eq_tol(variable_of(stats, "share"), 0.3, 1e-5);
    ck_assert(stat_of(stats, "evaluations") == 1001 * 256);
}
END_TEST

START_TEST(a_few_mixed_children_keep_to_their_variables)
{
    test_process run = run_evolve(WORDS(MIXED_RUN), WORDS("--size", "7", "--generations", "4"));
    assert_succeeded(run);
    ck_assert_double_ge(strtod(run.output, NULL), 0.5);
    run = run_evolve(WORDS(ORDER_RUN), WORDS("--size", "9", "--generations", "2"));
    assert_succeeded(run);
    ck_assert_double_lt(strtod(run.output, NULL), 23 * 11);
}
END_TEST

START_TEST(a_table_of_variables_reads_as_people_save_it)
{
    static const char *const SAVED[] = {
        "\xef\xbb\xbfsep=;\r\nName;Low;High;Kind\r\nrate;1E-30;1E+30;LOG\r\nn;-3;40;Integer\r\n"
        "f;0,1;0,1;\r\ns;0,1;0,7;real\r\n;;;\r\n",
        "\"\",\"kind\",\"name\",\"low\",\"high\"\n\"1\",\"log\",\"rate\",1e-30,1e+30\n"
        "\"2\",\"integer\",\"n\",-3,40\n\"3\",NA,\"f\",0.1,0.1\n\"4\",NA,\"s\",0.1,0.7",
        "# the model\nname  low    high  kind\nrate  1e-30  1e30  log\n\nn -3 40.0 integer\n"
        "f .1 .1\ns .1 .7\n"};
    const char *clean = run_evolve(WORDS(MIXED_RUN), WORDS("--generations", "3")).output;
    for (size_t i = 0; i < FITCL_COUNT_OF(SAVED); i++) {
        test_process run = run_evolve(WORDS(MIXED_PROBLEM, test_write_text("saved", SAVED[i])),
                                      WORDS("--generations", "3"));
        ck_assert_str_eq(run.errors, "");
        ck_assert_str_eq(run.output, clean);
    }
}
END_TEST

START_TEST(a_mistake_in_the_variables_is_refused_by_its_row)
{
    static const char *const MISTAKES[][2] = {
        {"b,2,1", "row 3: low, 2, is above high, 1"},
        {"b,0,1,log", "row 3: a log variable needs bounds above 0"},
        {"b,0,1,int", "row 3: the kind must be real, log or integer, not \"int\""},
        {"b,0.5,3,integer", "row 3: the bounds of an integer must be whole"},
        {"b,0,1e8,integer", "row 3: with float32 genes its bounds must lie between -8388608"},
        {"b,0,1e39", "row 3: with float32 genes its bounds"},
        {"b,0,inf", "row 3: high must be a finite number"},
        {"b,0,\"1,000\"", "row 3: \"1,000\" is ambiguous"},
        {"b,0", "row 3: high is missing"},
        {",0,1", "row 3: the name is missing"},
        {"a,0,1", "row 3: the name \"a\" is already in row 2"},
        {"b,0,5,1,5", "row 3: it has more cells"},
        {"b,10,25.000\nc,0,\"0,5\"", "row 3: \"25.000\" is ambiguous"},
        {"b,100000001,100000003", "row 3: no float32 value lies between"},
    };
    for (size_t i = 0; i < FITCL_COUNT_OF(MISTAKES); i++) {
        char text[80];
        snprintf(text, sizeof text, "name,low,high,kind\na,0,1\n%s\n", MISTAKES[i][0]);
        assert_refusal(
            RUN_FITCL("evolve", "--problem", "sphere", "--variables", test_write_text("v", text)),
            1, MISTAKES[i][1]);
    }
    const char *commented = test_write_text("v", "name,low,high\na,0,1\n# of workers,1,20\n");
    assert_contains(
        RUN_FITCL("evolve", "--problem", "sphere", "--variables", commented, "--generations", "0")
            .errors,
        "skipped row 3, a comment: \"# of workers,1,20\"");
    const char *one = test_write_text("one", "name,low,high,kind\na,1,2,log\n");
    assert_refusal(run_evolve(WORDS(RASTRIGIN), WORDS("--variables", one)), 1,
                   "but a genome has 13");
    assert_refusal(run_evolve(WORDS(MIXED_PROBLEM, one), WORDS("--gene-type", "i32")), 1,
                   "row 2: the genes are of type int32");
    assert_refusal(run_evolve(WORDS(MIXED_PROBLEM), WORDS(test_write_text("bare", "a,0,1\n"))), 1,
                   "header name,low,high,kind");
}
END_TEST

START_TEST(a_doubtful_variable_is_pointed_out)
{
    static const char *const DOUBTS[][2] = {
        {"name,low,high,kind\na,0,9,integer\nTotal,0,9,\n", "row 3, which looks like a total"},
        {"name,low,high\na,0,9\nb,1,2\nc,1,3\nSumme,2,14\n", "row 5, which looks like a total"},
        {"name,low,high\na,0,9\n#b,1,2\n", "read row 3, \"#b\", as a variable"},
        {"name;low;high\na;0;1.500\n", "read \"1.500\" as a number with decimals"},
        {"name,low,high,type\na,0,1,real\nb,0,9,Int\n", "row 3: column 4 says \"Int\""},
        {"name,scale,low,high\na,log,1,9\n", "only under the header kind"}};
    for (size_t i = 0; i < FITCL_COUNT_OF(DOUBTS); i++) {
        test_process run = RUN_FITCL("evolve", "--problem", "sphere", "--generations", "0",
                                     "--variables", test_write_text("v", DOUBTS[i][0]));
        assert_contains(run.errors, DOUBTS[i][1]);
        ck_assert_int_eq(run.status, i >= 4);
    }
}
END_TEST

START_TEST(flags_that_do_not_go_together_are_refused)
{
    assert_refusal(run_evolve(WORDS(MIXED_RUN), WORDS("--bounds", "0,1")), 2, "leave out --bounds");
    assert_refusal(run_evolve(WORDS(MIXED_RUN), WORDS("--permutation")), 2, "neither --bounds nor");
    assert_refusal(run_evolve(WORDS(MIXED_RUN), WORDS("--objectives", "2")), 1,
                   "2 columns, too few for 2 objectives and 1 constraint");
    assert_refusal(run_evolve(WORDS(RASTRIGIN), WORDS("--constraints", "1")), 2,
                   "only for --fitness");
    assert_refusal(run_evolve(WORDS(BEAM_FRONT), WORDS("--target", "3")), 2, "a single objective");
    assert_refusal(run_evolve(WORDS(BEAM), WORDS("--objectives", "17")), 2,
                   "at most 16 objectives");
    assert_refusal(run_evolve(WORDS(ORDER_RUN), WORDS("--gene-type", "f32")), 2, "integer genes");
    assert_refusal(RUN_FITCL("evolve", "--fitness", test_temporary("order.c"), "--permutation",
                             "--genes", "257", "--gene-type", "u8"),
                   2, "cannot hold a permutation of 0 to 256");
}
END_TEST

START_TEST(the_first_population_holds_the_start)
{
    const char *start = test_write_text(
        "start.csv", "rate,n,fixed,share\n1,0,0.1,0.7\n1e-20,7,0.1,0.5\n1,1,0.1,0.1\n");
    test_process run =
        run_evolve(WORDS(MIXED_RUN, "--start", start),
                   WORDS("--generations", "0", "--islands", "2", "--size", "2", "--best", "-"));
    assert_succeeded(run);
    ck_assert(strncmp(run.output, "1e-20,7,0.1,0.5\n", 16) == 0);
    assert_refusal(run_evolve(WORDS(MIXED_RUN), WORDS("--start", start, "--size", "2")), 2,
                   "3 genomes, but --size leaves room for 2");
    static const char *const MISTAKES[][2] = {
        {"1,0,0.1,0.5\n1,0,0.1,0.8\n", "row 2 of the genomes: share is 0.8"},
        {"1,0.5,0.1,0.5\n", "must be a whole number from -3 to 40"},
        {"1,0,0.1\n", "it has 3 numbers"},
        {"rate,n,Share,fixed\n1,0,0.1,0.1\n", "\"Share\" as gene 3, but it is variable 4"}};
    for (size_t i = 0; i < FITCL_COUNT_OF(MISTAKES); i++)
        assert_refusal(
            run_evolve(WORDS(MIXED_RUN), WORDS("--start", test_write_text("bad", MISTAKES[i][0]))),
            1, MISTAKES[i][1]);
    run = RUN_FITCL("evolve", "--problem", "symbolic", "--instance", made_table(), "--generations",
                    "0", "--size", "2", "--start", test_write_text("formula", "x0 x0 * x1 +\n"));
    ck_assert_str_eq(run.output, "0\n");
}
END_TEST

START_TEST(a_run_stops_just_so_long_after_its_last_gain)
{
    const char *stats = test_temporary("stats.json");
    const char *const *problems[] = {WORDS(MIXED_RUN), WORDS(MIXED_RUN, "--islands", "3"),
                                     WORDS(BEAM_FRONT)};
    assert_succeeded(run_evolve(problems[_i], WORDS("--stall", "21", "--stats", stats)));
    ck_assert(stat_of(stats, "generations") == stat_of(stats, "best_generation") + 21);
    ck_assert_double_gt(stat_of(stats, "best_generation"), 21);
    assert_contains(test_read(stats, NULL), "stalled");
}
END_TEST

START_TEST(a_permutation_stays_one_and_finds_its_order)
{
    test_process run = run_evolve(WORDS(ORDER_RUN), WORDS("--target", "0", "--best", "-"));
    ck_assert_str_eq(run.output, "22,21,20,19,18,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0\n0\n");
    assert_refusal(run_evolve(WORDS("--fitness", test_temporary("order.c"), "--permutation"),
                              WORDS("--start", test_write_text("twice", "0,1,1\n"))),
                   1, "1, in column 3, appears twice");
}
END_TEST

START_TEST(the_beam_gets_a_feasible_front_that_eval_confirms)
{
    const char *front = test_temporary(_i ? "front.npy" : "front.csv"),
               *plot = test_temporary("plot.svg");
    test_process run = run_evolve(WORDS(BEAM_FRONT), WORDS("--front", front, "--plot", plot));
    assert_succeeded(run);
    ck_assert_str_eq(run.errors, "");
    test_process scored =
        RUN_FITCL("eval", "--fitness", EXAMPLE("welded_beam/beam.c"), "--population", front);
    ck_assert(strcmp(scored.output, run.output) == 0);
    double last[2] = {0, INFINITY};
    size_t rows = 0;
    for (char *at = (char *)run.output; *at; at++, rows++) {
        for (int column = 0; column < 6; column++) {
            double value = strtod(at, &at);
            ck_assert(column == 0 ? value > last[0] : column == 1 ? value < last[1] : value <= 0);
            if (column < 2)
                last[column] = value;
        }
    }
    /* The stiffest beam has the greatest height and breadth. */
    ck_assert_double_eq_tol(last[1], 2.1952 / 5000, 1e-7);
    ck_assert(rows == 256 && strtod(run.output, NULL) < 2.5);
    assert_contains(test_read(plot, NULL), "a front of 256");
}
END_TEST

START_TEST(the_front_of_dtlz2_lies_on_its_sphere)
{
    test_process run = RUN_FITCL("evolve", "--problem", "dtlz2", "--genes", "13", "--objectives",
                                 _i ? "5" : "3", "--generations", "400");
    assert_succeeded(run);
    size_t rows = 0;
    for (char *at = (char *)run.output; *at; at++, rows++) {
        double squares = 0;
        while (*at != '\n')
            squares += pow(strtod(at, &at), 2);
        ck_assert_double_eq_tol(sqrt(squares), 1, 0.05);
    }
    ck_assert_uint_eq(rows, 256);
}
END_TEST

START_TEST(the_front_of_dtlz2_stalls_on_its_sphere)
{
    const char *plot = test_temporary("plot.svg"), *stats = test_temporary("stats.json");
    test_process run =
        RUN_FITCL("evolve", "--problem", "dtlz2", "--genes", "13", "--objectives", _i ? "5" : "3",
                  "--stall", "300", "--plot", plot, "--stats", stats);
    assert_succeeded(run);
    ck_assert_double_lt(stat_of(stats, "generations"), 5000);
    size_t rows = 0;
    double radii = 0;
    for (char *at = (char *)run.output; *at; at++, rows++) {
        double squares = 0;
        while (*at != '\n')
            squares += pow(strtod(at, &at), 2);
        ck_assert_double_gt(squares, 0.9999);
        radii += sqrt(squares);
    }
    ck_assert_double_lt(radii / 256, 1.005);
    ck_assert_uint_eq(rows, 256);
    assert_contains(test_read(plot, NULL), _i ? "objective 5" : "objective 3");
}
END_TEST

/* In each, genes of 1 give the last objective its best value, 1. */
START_TEST(a_huge_score_does_not_cost_a_front_its_other_end)
{
    static const char *const LAST[][2] = {{"2", "1 / x[0]"},
                                          {"3", "1 / (x[0] * x[1])"},
                                          {"3", "x[0] + x[1] < 1.2 ? 1e9 : 3 - x[0] - x[1]"}};
    char source[256];
    snprintf(source, sizeof source,
             "#define FIT_COLUMNS %s\nvoid fitness(const double *x, double *s)\n"
             "{ s[0] = x[0]; s[1] = x[1]; s[FIT_COLUMNS - 1] = %s; }\n",
             LAST[_i][0], LAST[_i][1]);
    test_process run = RUN_FITCL("evolve", "--fitness", test_write_text("wide.c", source),
                                 "--genes", "2", "--bounds", "0,1", "--objectives", LAST[_i][0]);
    assert_succeeded(run);
    double least = INFINITY, last = 0;
    for (char *at = (char *)run.output; *at; at++) {
        while (*at != '\n')
            last = strtod(at, &at);
        least = fmin(least, last);
    }
    ck_assert_double_eq_tol(least, 1, 0.01);
}
END_TEST

START_TEST(a_run_that_finds_nothing_feasible_says_so)
{
    const char *thin =
        test_write_text("thin.csv", "name,low,high\na,1,2\nb,1,2\nc,1,2\nd,0.2,0.3\n");
    const char *front = test_temporary("front.csv"), *stats = test_temporary("stats.json");
    test_process run =
        run_evolve(WORDS("--fitness", EXAMPLE("welded_beam/beam.c"), "--variables", thin),
                   WORDS("--objectives", "2", "--constraints", "4", "--front", front, "--stats",
                         stats, "--plot", test_temporary("plot.svg")));
    assert_succeeded(run);
    assert_contains(run.errors, "no individual was feasible");
    ck_assert(!*run.output && !*test_read(front, NULL) && stat_of(stats, "front") == 0);
    ck_assert_double_eq_tol(variable_of(stats, "c"), 2, 1e-6);
    assert_contains(test_read(stats, NULL), "\"feasible\":\tfalse");
}
END_TEST

START_TEST(a_checkpoint_covers_variables_fronts_and_permutations)
{
    const char *const *problems[] = {WORDS(MIXED_RUN), WORDS(BEAM_FRONT), WORDS(ORDER_RUN)};
    assert_resumes_exactly(problems[_i], "3", "64");
    assert_resumes_exactly(problems[_i], "1", "33");
    /* The fitness file alone is enough. */
    const char *saved = test_temporary("whole"), *again = test_temporary("once more");
    assert_succeeded(run_evolve(WORDS("--fitness", problems[_i][1]),
                                WORDS("--resume", saved, "--checkpoint", again)));
    assert_same_file(saved, again);
    const char *other = test_write_text("other", "name,low,high\na,1,2\nb,1,2\nc,1,2\nd,1,2\n");
    const char *const CHANGES[][3] = {{"--variables", other, "other --variables"},
                                      {"--objectives", "1", "--objectives 2"},
                                      {"--constraints", "1", "--constraints 0"}};
    assert_refusal(run_evolve(WORDS("--fitness", problems[_i][1], "--resume", saved),
                              WORDS(CHANGES[_i][0], CHANGES[_i][1])),
                   2, CHANGES[_i][2]);
}
END_TEST

START_TEST(a_checkpoint_is_refused_once_an_included_file_has_changed)
{
    const char *source = test_write_text(
        "goal.c", "#include \"outer.h\"\nfloat fitness(const float *x) { return x[0] + GOAL; }\n");
    test_write_text("outer.h",
                    "#pragma once\n#include \"outer.h\"\n  # include \"goal.h\" // it\n");
    test_write_text("goal.h", "#define GOAL 0\n");
    const char *saved = test_temporary("saved");
    const char *const *words = WORDS("--fitness", source, "--genes", "1", "--bounds", "0,1");
    assert_succeeded(run_evolve(words, WORDS("--checkpoint", saved)));
    assert_succeeded(run_evolve(words, WORDS("--resume", saved)));
    assert_refusal(run_evolve(words, WORDS("--best", test_temporary("goal.h"))), 2, "includes it");
    assert_contains(run_evolve(words, WORDS("--resume", saved, "--start", "gone")).errors,
                    "--start is ignored");
    assert_refusal(RUN_FITCL("evolve", "--fitness", source, "--resume", saved, "--permutation"), 1,
                   "another kind of genome");
    test_write_text("goal.h", "#define GOAL 5\n");
    assert_refusal(run_evolve(words, WORDS("--resume", saved)), 1, "goal.h has changed");
}
END_TEST

START_TEST(infinite_scores_and_ignored_columns_are_pointed_out)
{
    const char *source = test_write_text(
        "inverse.cl",
        "#define FIT_COLUMNS 3\nvoid fitness(fit_genome g, fit_real *score)\n{\n"
        "    score[0] = fit_gene(g, 0) < 2 ? NAN : 1 / fabs(fit_gene(g, 0) - 7);\n}\n");
    const char *const *words =
        WORDS("--fitness", source, "--genes", "1", "--bounds", "0,9", "--gene-type", "i32");
    test_process run = run_evolve(words, WORDS("--maximize", "--generations", "0", "--size", "3",
                                               "--start", test_write_text("start", "1\n7\n8\n")));
    ck_assert_str_eq(run.output, "1\t0\t0\n");
    assert_contains(run.errors, "warning: 1 of 3 scores were inf");
    assert_contains(run.errors, "One such genome: 7\n");
    assert_contains(run.errors, "columns 2 to 3 of the score are ignored");
    run = run_evolve(
        words, WORDS("--generations", "0", "--size", "3", "--start", test_temporary("start")));
    assert_contains(run.errors, "note: 2 of 3 scores were nan or infinite");
}
END_TEST

START_TEST(a_line_through_years_is_found_and_a_bound_that_holds_it_back_is_named)
{
    const char *years =
        test_write_text("years.csv", "year,sales\n2018,10\n2019,12\n2020,14\n2021,16\n");
    test_process run =
        RUN_FITCL("evolve", "--problem", "linear", "--instance", years, "--best", "-");
    ck_assert_str_eq(run.errors, "");
    ck_assert_double_eq_tol(strtod(run.output, NULL), -4026, 1e-6);
    /* y is 100 (b - a). */
    const char *close = test_write_text("close.csv", "a,b,y\n1,1.01,1\n0,0,0\n2,2,0\n3,3.02,2\n");
    const char *const *words = WORDS("--problem", "linear", "--instance", close);
    assert_contains(run_evolve(words, WORDS("--seed", "1")).errors,
                    "lies on a bound that fitcl chose");
    ck_assert_str_eq(run_evolve(words, WORDS("--bounds", "-4,4")).errors, "");
}
END_TEST

START_TEST(the_epidemic_example_finds_the_values_that_made_its_table)
{
    char data[4200];
    const char *stats = test_temporary("stats.json");
    snprintf(data, sizeof data, "cases=%s:cases", EXAMPLE("calibration/cases.csv"));
    assert_succeeded(RUN_FITCL("evolve", "--fitness", EXAMPLE("calibration/epidemic.c"),
                               "--variables", EXAMPLE("calibration/variables.csv"), "--data", data,
                               "--stall", "200", "--stats", stats));
    ck_assert_double_eq_tol(variable_of(stats, "contact"), 0.5, 0.005);
    ck_assert_double_eq_tol(variable_of(stats, "seeded"), 2e-5, 2e-7);
    ck_assert_double_eq(variable_of(stats, "closure"), 35);
}
END_TEST

/* A constraint solver has proved that the instance needs 852. */
START_TEST(the_job_shop_example_comes_close_to_its_optimum)
{
    char data[4200];
    snprintf(data, sizeof data, "operations=%s",
             test_write_text("operations.csv", RUN(EXAMPLE("job_shop/make-instance"), "1").output));
    test_process run = RUN_FITCL("evolve", "--fitness", EXAMPLE("job_shop/shop.c"), "--data", data,
                                 "--permutation", "--genes", "100", "--target", "877");
    assert_succeeded(run);
    ck_assert(strtod(run.output, NULL) >= 852 && strtod(run.output, NULL) <= 877);
}
END_TEST

void add_own_problem_tests(Suite *suite)
{
    tcase_add_test(test_case(suite, "own_tiny", "grind"),
                   a_few_mixed_children_keep_to_their_variables);
    TCase *own = test_case(suite, "own", "");
    tcase_add_loop_test(own, each_variable_keeps_its_bounds_and_kind_and_reaches_its_optimum, 0, 2);
    tcase_add_test(own, a_table_of_variables_reads_as_people_save_it);
    tcase_add_test(own, a_mistake_in_the_variables_is_refused_by_its_row);
    tcase_add_test(own, a_doubtful_variable_is_pointed_out);
    tcase_add_test(own, flags_that_do_not_go_together_are_refused);
    tcase_add_test(own, the_first_population_holds_the_start);
    tcase_add_loop_test(own, a_run_stops_just_so_long_after_its_last_gain, 0, 3);
    tcase_add_test(own, a_permutation_stays_one_and_finds_its_order);
    tcase_add_loop_test(own, the_beam_gets_a_feasible_front_that_eval_confirms, 0, 2);
    tcase_add_test(own, a_run_that_finds_nothing_feasible_says_so);
    tcase_add_test(own, a_checkpoint_is_refused_once_an_included_file_has_changed);
    tcase_add_test(own, infinite_scores_and_ignored_columns_are_pointed_out);
    tcase_add_loop_test(test_case(suite, "own_resumed", "split"),
                        a_checkpoint_covers_variables_fronts_and_permutations, 0, 3);
    TCase *slow = test_case(suite, "own_slow", "slow");
    tcase_add_loop_test(slow, the_front_of_dtlz2_lies_on_its_sphere, 0, 2);
    tcase_add_loop_test(slow, the_front_of_dtlz2_stalls_on_its_sphere, 0, 2);
    tcase_add_loop_test(slow, a_huge_score_does_not_cost_a_front_its_other_end, 0, 3);
    tcase_add_test(slow, a_line_through_years_is_found_and_a_bound_that_holds_it_back_is_named);
    tcase_add_test(slow, the_epidemic_example_finds_the_values_that_made_its_table);
    tcase_add_test(slow, the_job_shop_example_comes_close_to_its_optimum);
}
