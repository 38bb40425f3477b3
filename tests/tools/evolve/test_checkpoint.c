#include "evolve_tests.h"

#include "evolve/checkpoint.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A run of 4 members over 5 generations on the instance beside it. None of these files may ever
 * change. */
#define FIXTURE test_source_path("tests/tools/evolve/version1.checkpoint")
/* The same on 3 islands over 40 generations. */
#define ISLAND_FIXTURE test_source_path("tests/tools/evolve/version2.checkpoint")
/* That run, written again. */
#define LATEST_FIXTURE test_source_path("tests/tools/evolve/version3.checkpoint")
#define FIXTURE_PROBLEM                                                                            \
    WORDS("--problem", "tsp", "--instance", test_source_path("tests/tools/evolve/version1.tsp"))

enum { VERSION_AT = 16, SIZE_AT = 112, ISLANDS_AT = 248, CHAMPION_AT = 312, CHECKSUM_BYTES = 8 };

void assert_resumes_exactly(const char *const *words, const char *islands, const char *pause)
{
    const char *whole = test_temporary("whole"), *half = test_temporary("half");
    const char *best = test_temporary("best"), *again = test_temporary("again");
    test_process unbroken =
        run_evolve(words, WORDS("--seed", "3", "--size", "21", "--generations", "700", "--islands",
                                islands, "--checkpoint", whole, "--best", best));
    assert_succeeded(unbroken);
    test_process first =
        run_evolve(words, WORDS("--seed", "3", "--size", "21", "--generations", pause, "--islands",
                                islands, "--checkpoint", half));
    assert_succeeded(first);
    test_process second = run_evolve(words, WORDS("--resume", half, "--generations", "700",
                                                  "--checkpoint", half, "--best", again));
    assert_succeeded(second);
    ck_assert_str_eq(second.output, unbroken.output);
    assert_same_file(whole, half);
    assert_same_file(best, again);
}

START_TEST(a_resumed_run_equals_an_unbroken_one)
{
    /* With islands also right after an exchange. */
    const char *islands = _i ? "3" : "1", *pause = _i == 1 ? "64" : "33";
    assert_resumes_exactly(WORDS(RASTRIGIN), islands, pause);
    assert_resumes_exactly(WORDS("--problem", "knapsack", "--instance",
                                 made_instance("items", make_knapsack, ITEMS, NULL)),
                           islands, pause);
    assert_resumes_exactly(FIXTURE_PROBLEM, islands, pause);
    assert_resumes_exactly(WORDS("--problem", "symbolic", "--instance", made_table()), islands,
                           pause);
}
END_TEST

START_TEST(a_checkpoint_brings_its_genes_bounds_method_and_goal)
{
    const char *saved = test_temporary("saved"), *again = test_temporary("again");
    test_process first =
        run_evolve(WORDS(RASTRIGIN), WORDS("--bounds", "0.1,0.7", "--method", "ga", "--generations",
                                           "9", "--checkpoint", saved));
    assert_succeeded(first);
    test_process second = run_evolve(WORDS("--problem", "rastrigin"),
                                     WORDS("--resume", saved, "--checkpoint", again));
    ck_assert_str_eq(second.output, first.output);
    assert_same_file(saved, again);
    second = run_evolve(WORDS(RASTRIGIN),
                        WORDS("--resume", saved, "--bounds", "0.1,0.7", "--seed", "0"));
    ck_assert_str_eq(second.output, first.output);

    static const char *const CHANGES[][3] = {{"--seed", "1", "--seed 0"},
                                             {"--size", "9", "--size 256"},
                                             {"--islands", "2", "--islands 1"},
                                             {"--method", "de", "--method ga"},
                                             {"--bounds", "0,1", "--bounds 0.1,0.7"}};
    for (size_t i = 0; i < FITCL_COUNT_OF(CHANGES); i++) {
        test_process changed =
            run_evolve(WORDS(RASTRIGIN), WORDS("--resume", saved, CHANGES[i][0], CHANGES[i][1]));
        ck_assert_int_eq(changed.status, 2);
        assert_contains(changed.errors, CHANGES[i][2]);
    }
    second = run_evolve(WORDS("--problem", "rastrigin", "--genes", "14"), WORDS("--resume", saved));
    ck_assert_int_eq(second.status, 1);
    assert_contains(second.errors, "it has 13 float32 genes, not 14");
}
END_TEST

/* A fixture with one byte changed, from its end if `at` is negative, and a checksum to match. */
static const char *resealed(const char *path, long at, char value)
{
    size_t size;
    char *bytes = (char *)test_read(path, &size);
    bytes[at < 0 ? (long)size + at : at] = value;
    uint64_t checksum = XXH64(bytes, size - CHECKSUM_BYTES, 0);
    memcpy(bytes + size - CHECKSUM_BYTES, &checksum, CHECKSUM_BYTES);
    return test_write("resealed", bytes, size);
}

START_TEST(every_format_version_still_resumes)
{
    const char *kept = _i == 2 ? LATEST_FIXTURE : _i ? ISLAND_FIXTURE : FIXTURE;
    evolve_state state;
    fitcl_error error;
    assert_ok(!checkpoint_read(&state, kept, &error), error);
    ck_assert_str_eq(state.problem, "tsp");
    ck_assert(state.generation == (_i ? 40 : 5) && state.settings.islands == (_i ? 3 : 1) &&
              state.settings.size == 4 && state.settings.seed == 11 && state.genes == CITIES);
    int64_t saved = *(const int64_t *)state.best_score;
    evolve_state_free(&state);

    const char *best = test_temporary("best.csv"), *again = test_temporary("again");
    test_process same =
        run_evolve(FIXTURE_PROBLEM, WORDS("--resume", kept, "--best", best, "--checkpoint", again));
    assert_succeeded(same);
    if (_i)
        assert_same_file(LATEST_FIXTURE, again);
    ck_assert_int_eq(strtoll(same.output, NULL, 10), saved);
    test_process scored = RUN_FITCL("eval", "--problem", "tsp", "--instance", FIXTURE_PROBLEM[3],
                                    "--population", best);
    ck_assert_str_eq(scored.output, same.output);
    test_process further =
        run_evolve(FIXTURE_PROBLEM, WORDS("--resume", kept, "--generations", "200"));
    assert_succeeded(further);
    ck_assert_int_le(strtoll(further.output, NULL, 10), saved);
    /* Writing it again, in the latest format, has lost nothing. */
    const char *direct = test_temporary("direct");
    run_evolve(FIXTURE_PROBLEM,
               WORDS("--resume", kept, "--generations", "99", "--checkpoint", direct));
    run_evolve(FIXTURE_PROBLEM,
               WORDS("--resume", again, "--generations", "99", "--checkpoint", again));
    assert_same_file(direct, again);
}
END_TEST

/* Release 0.1.0 wrote the first three and 0.2.0 the others, each of 4 members over 2 generations.
 */
START_TEST(a_built_in_function_still_scores_an_old_checkpoint_alike_and_resumes_it)
{
    static const char *const PROBLEMS[][3] = {
        {"ackley", "f32"}, {"griewank", "f64"}, {"linear", "f64", "--instance"},
        {"zdt1", "f32"},   {"dtlz2", "f64"},    {"kmeans", "f32", "--instance"}};
    const char *name = PROBLEMS[_i][0], *precision = PROBLEMS[_i][1], *instance = PROBLEMS[_i][2];
    const char *table = test_write_text("table.csv", "1,2,3\n2,1,5\n4,4,4\n0,3,1\n");
    const char *best = test_temporary("best.csv");
    char path[64];
    snprintf(path, sizeof path, "tests/tools/evolve/%s.checkpoint", name);
    const char *const *words =
        WORDS("--problem", name, "--resume", test_source_path(path), instance, table);
    test_process same = run_evolve(words, WORDS("--best", best));
    assert_succeeded(same);
    test_process scored = RUN_FITCL("eval", "--problem", name, "--precision", precision,
                                    "--population", best, instance, table);
    assert_succeeded(scored);
    double saved = strtod(same.output, NULL);
    ck_assert_double_eq_tol(strtod(scored.output, NULL), saved,
                            saved * (strcmp(precision, "f32") == 0 ? 1e-6 : 1e-14));
    test_process further = run_evolve(words, WORDS("--generations", "100"));
    assert_succeeded(further);
    ck_assert_double_lt(strtod(further.output, NULL), saved);
}
END_TEST

static void assert_unreadable(const char *bytes, size_t size)
{
    evolve_state state;
    fitcl_error error;
    ck_assert_int_eq(checkpoint_parse(&state, bytes, size, "the-file", &error), FITCL_ERROR_FILE);
    assert_contains(error.message, "the-file");
    evolve_state_free(&state);
}

START_TEST(every_cut_and_every_changed_byte_is_refused_by_name)
{
    size_t size;
    char *bytes = (char *)test_read(_i ? ISLAND_FIXTURE : FIXTURE, &size);
    for (size_t at = 0; at < size; at++) {
        assert_unreadable(bytes, at);
        bytes[at] ^= 0x10;
        assert_unreadable(bytes, size);
        bytes[at] ^= 0x10;
    }
    assert_unreadable(bytes, size + 1);
}
END_TEST

static void assert_refused(const char *const *words, const char *path, const char *reason)
{
    test_process process = run_evolve(words, WORDS("--resume", path));
    ck_assert_int_eq(process.status, 1);
    ck_assert_str_eq(process.output, "");
    assert_contains(process.errors, path);
    assert_contains(process.errors, reason);
}

START_TEST(a_checkpoint_that_cannot_be_used_says_why)
{
    assert_refused(WORDS(RASTRIGIN), FIXTURE, "another problem: tsp, not rastrigin");
    assert_refused(WORDS("--problem", "tsp", "--instance",
                         made_instance("other.tsp", make_lattice_tour, CITIES, NULL)),
                   FIXTURE, "other.tsp");
    assert_refused(FIXTURE_PROBLEM, test_temporary("missing"), "No such file");
    assert_refused(FIXTURE_PROBLEM, test_write_text("text", "1,2,3\n"), "not a fitcl checkpoint");
    assert_refused(FIXTURE_PROBLEM, resealed(FIXTURE, VERSION_AT, 4), "format version 4");
    assert_refused(FIXTURE_PROBLEM, resealed(ISLAND_FIXTURE, ISLANDS_AT, 0),
                   "header cannot be right");
    assert_refused(FIXTURE_PROBLEM, resealed(ISLAND_FIXTURE, CHAMPION_AT, 4),
                   "island that cannot be right");
    assert_refused(FIXTURE_PROBLEM, resealed(FIXTURE, SIZE_AT + 2, 99), "length does not fit");
    assert_refused(FIXTURE_PROBLEM, resealed(FIXTURE, SIZE_AT + 5, 1), "header cannot be right");
    assert_refused(FIXTURE_PROBLEM, resealed(ISLAND_FIXTURE, -CHECKSUM_BYTES - 1, 1),
                   "genome that cannot be right");
}
END_TEST

/* Twin headers, each of which includes the goal.h of its own folder. */
START_TEST(every_included_file_counts_and_a_rough_list_still_resumes)
{
    ck_assert_int_eq(RUN("mkdir", test_temporary("a"), test_temporary("b")).status, 0);
    test_write_text("a/twin.h", "#include \"goal.h\"\n");
    test_write_text("b/twin.h", "#include \"goal.h\"\n");
    test_write_text("a/goal.h", "#define A 1\n");
    test_write_text("b/goal.h", "#define B 1\n");
    const char *source = test_write_text(
        "twins.c",
        "#include \"a/twin.h\"\n#include \"b/twin.h\"\n#if __has_include(\"more.h\")\n"
        "#include \"more.h\"\n#endif\nfloat fitness(const float *x) { return *x + A + B; }\n");
    const char *const *words =
        WORDS("--fitness", source, "--genes", "1", "--bounds", "0,1", "--generations", "1");
    const char *saved = test_temporary("saved"), *more = test_temporary("more");
    assert_succeeded(run_evolve(words, WORDS("--checkpoint", saved)));
    test_write_text("more.h", "/* more */\n");
    assert_refused(words, saved, "more.h has changed");
    /* Version 2 may lack a file that is read, and may list one that is not. */
    assert_succeeded(
        run_evolve(words, WORDS("--resume", resealed(saved, VERSION_AT, 2), "--checkpoint", more)));
    remove(test_temporary("more.h"));
    assert_refused(words, more, "file that is gone");
    assert_succeeded(run_evolve(words, WORDS("--resume", resealed(more, VERSION_AT, 2))));
    test_write_text("b/goal.h", "#define B 2\n");
    assert_refused(words, saved, "b/goal.h has changed");
    assert_refused(words, resealed(saved, VERSION_AT, 2), "b/goal.h has changed");
}
END_TEST

void add_checkpoint_tests(Suite *suite)
{
    TCase *checkpoints = test_case(suite, "checkpoint", "");
    tcase_add_loop_test(checkpoints, a_resumed_run_equals_an_unbroken_one, 0, 3);
    tcase_add_test(checkpoints, a_checkpoint_brings_its_genes_bounds_method_and_goal);
    tcase_add_loop_test(checkpoints, every_format_version_still_resumes, 0, 3);
    tcase_add_loop_test(checkpoints, every_cut_and_every_changed_byte_is_refused_by_name, 0, 2);
    tcase_add_test(checkpoints, every_included_file_counts_and_a_rough_list_still_resumes);
    tcase_add_test(checkpoints, a_checkpoint_that_cannot_be_used_says_why);
    tcase_add_loop_test(test_case(suite, "old_checkpoints", "slow"),
                        a_built_in_function_still_scores_an_old_checkpoint_alike_and_resumes_it, 0,
                        6);
}
