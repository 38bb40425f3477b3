/* A bad index or a failed assert fails the evaluation, says where, and harms nothing. */
#include "base/checked.h"
#include "forms.h"

#include <stdio.h>

enum { COUNT = 45, TABLE_ROWS = 9, ASSERTION = 11 };

typedef struct genome {
    int64_t access, index;
} genome;

static const struct {
    genome faulty;
    const char *mark, *cause;
    int64_t score_at_1;
} faults[] = {
    {{1, 2}, "genome", "index 2 is outside `x`, which has length 2", 1},
    {{1, -1}, "genome", "index -1 is outside `x`, which has length 2", 1},
    {{2, 9}, "data", "index 9 is outside the data set `table`, which has length 9", 21},
    {{2, 2000000000}, "data", "index 2000000000 is outside the data set `table`", 21},
    {{3, 5}, "local", "index 5 is outside `local`, which has length 5", 2},
    {{4, -100000000}, "store", "index -100000000 is outside `local`, which has length 5", 9},
    {{5, 7}, "heap", "index 7 is outside `heap`, which has length 7", 1},
    {{6, 2}, "row", "index 2 is outside `grid`, which has length 2", 1},
    {{7, 6}, "column", "index 6 is outside `grid[]`, which has length 6", 0},
    {{8, 3}, "member", "index 3 is outside `cells`, which has length 3", 3},
    {{8, -1}, "member", "index -1 is outside `cells`, which has length 3", 3},
    {{9, (1L << 32) + 1}, "wide", "index 2147483647 or more is outside `local`", 2},
    {{9, INT64_MIN}, "wide", "index -2147483647 or less is outside `local`", 2},
    {{ASSERTION, 3}, "assertion", "assert(k < 3) fails", 1},
    {{12, 0}, "null", "the pointer `maybe` is null", 1},
    {{13, 0}, "quotient", "an integer is divided by zero", 12},
    {{14, 0}, "remainder", "an integer is divided by zero", 0},
    {{15, 3}, "offset", "index 5 is outside `local`, which has length 5", 4},
    {{15, 1L << 32}, "offset", "is outside `local`, which has length 5", 4},
    {{16, -7}, "modulo", "index -2 is outside `local`, which has length 5", 2},
    {{10, 3000000000}, "unsigned", "index 2147483647 or more is outside `local`", 2},
};
enum { FAULTS = FITCL_COUNT_OF(faults) };

static const int table[TABLE_ROWS] = {20, 21, 22};
#define FAULTS_FUNCTION(...)                                                                       \
    FITCL_FUNCTION(.path = source_path("faults.c"), .genes = 2,                                    \
                   .data = FITCL_DATA_SETS({"table", .values = table, .rows = TABLE_ROWS}),        \
                   __VA_ARGS__)

/* Every access in turn, with an index that suits them all. */
static genome *sound_genomes(size_t count)
{
    genome *genomes = test_poisoned(count, sizeof *genomes);
    for (size_t i = 0; i < count; i++)
        genomes[i] = (genome){faults[i % FAULTS].faulty.access, 1};
    return genomes;
}

static void assert_scores_soundly(fitcl_evaluator *evaluator, size_t count)
{
    genome *genomes = sound_genomes(count);
    int64_t *scores = scores_of(evaluator, genomes, count);
    for (size_t i = 0; i < count; i++)
        if (scores[i] != faults[i % FAULTS].score_at_1)
            ck_abort_msg("individual %zu scores %lld", i, (long long)scores[i]);
    free(scores);
    free(genomes);
}

static unsigned line_marked(const char *mark)
{
    char comment[40];
    snprintf(comment, sizeof comment, "/* %s */", mark);
    const char *text = test_read(source_path("faults.c"), NULL), *end = strstr(text, comment);
    unsigned line = 1;
    for (; text < end; text++)
        line += *text == '\n';
    return line;
}

static void assert_blames(fitcl_evaluator *evaluator, const fitcl_batch *batch, size_t fault,
                          size_t individual)
{
    fitcl_error error;
    ck_assert_msg(fitcl_evaluate(evaluator, batch, &error) == FITCL_ERROR_FAULT, "not found: %s",
                  faults[fault].cause);
    char part[64];
    snprintf(part, sizeof part, "faults.c:%u: ", line_marked(faults[fault].mark));
    assert_contains(error.message, part);
    assert_contains(error.message, faults[fault].cause);
    snprintf(part, sizeof part, "for individual %zu ", individual);
    assert_contains(error.message, part);
}

START_TEST(each_fault_is_named_and_the_evaluator_goes_on)
{
    fitcl_evaluator *evaluator = evaluator_in_form(FAULTS_FUNCTION(.unchecked = false), _i, NULL);
    int64_t scores[COUNT];
    for (size_t fault = 0; fault < FAULTS; fault++) {
        genome *genomes = sound_genomes(COUNT);
        size_t individual = (COUNT - 1 + 7 * fault) % COUNT;
        genomes[individual] = faults[fault].faulty;
        assert_blames(evaluator, FITCL_BATCH(.genomes = genomes, .count = COUNT, .fitness = scores),
                      fault, individual);
        assert_scores_soundly(evaluator, COUNT);
        free(genomes);
    }
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_fault_is_blamed_on_its_place_in_the_population)
{
    enum { MANY = 60000, CULPRIT = MANY - 1234, FAULT = 4 };
    fitcl_evaluator *evaluator =
        evaluator_in_form(FAULTS_FUNCTION(.unchecked = false), EIGHT_LANES,
                          FITCL_OPTIONS(.force_staging = _i > 0, .remove_duplicates = _i > 1,
                                        .memory_limit = 256 << 10));
    genome *genomes = sound_genomes(MANY);
    int64_t *scores = test_poisoned(MANY, sizeof *scores);
    uint32_t *indices = test_poisoned(MANY / 2, sizeof *indices);
    genomes[CULPRIT] = faults[FAULT].faulty;
    fitcl_batch batch = *FITCL_BATCH(.genomes = genomes, .count = MANY, .fitness = scores);
    assert_blames(evaluator, &batch, FAULT, CULPRIT);

    batch.indices = indices;
    batch.index_count = MANY / 2;
    for (uint32_t i = 0; i < MANY / 2; i++)
        indices[i] = MANY - 2 - 2 * i;
    assert_blames(evaluator, &batch, FAULT, CULPRIT);
    for (uint32_t i = 0; i < MANY / 2; i++)
        indices[i]++;
    fitcl_error error;
    assert_ok(!fitcl_evaluate(evaluator, &batch, &error), error);

    assert_scores_soundly(evaluator, MANY);
    ck_assert(_i > 1 || fitcl_evaluator_statistics(evaluator)->chunks > 1);
    free(indices);
    free(scores);
    free(genomes);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(unchecked_drops_asserts_and_keeps_the_scores)
{
    fitcl_evaluator *evaluator =
        evaluator_in_form(FAULTS_FUNCTION(.unchecked = true), EIGHT_LANES, NULL);
    assert_scores_soundly(evaluator, COUNT);
    int64_t *score = scores_of(evaluator, &(genome){ASSERTION, 7}, 1);
    ck_assert_int_eq(*score, 7);
    free(score);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(ndebug_drops_asserts_and_keeps_the_guards)
{
    fitcl_evaluator *evaluator =
        evaluator_in_form(FAULTS_FUNCTION(.options = "-DNDEBUG"), ONE_LANE, NULL);
    int64_t *score = scores_of(evaluator, &(genome){ASSERTION, 7}, 1);
    ck_assert_int_eq(*score, 7);
    assert_blames(evaluator, FITCL_BATCH(.genomes = &faults->faulty, .count = 1, .fitness = score),
                  0, 0);
    free(score);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_failed_guard_touches_no_memory)
{
    static const char source[] = "int fitness(const int *x, int n) {\n"
                                 "    int seen[4] = {0};\n"
                                 "    for (int i = 0; i < n && x[i] >= 0; i++)\n"
                                 "        if (seen[x[i]]++) return -i;\n"
                                 "    return seen[1] + 2 * seen[3];\n"
                                 "}\n";
    int genomes[5][3] = {{0, 1, 2}, {3, 3, 99}, {1, -1, 99}, {3, 2, 1}, {0, 2, 1000}};
    fitcl_evaluator *evaluator =
        evaluator_for(FITCL_FUNCTION(.source = source, .genes = 3, .lanes = 4), false);
    assert_faults(evaluator, genomes, 5,
                  ":4: index 1000 is outside `seen`, which has length 4, for individual 4 ");
    genomes[4][2] = 0;
    int *scores = scores_of(evaluator, genomes, 5);
    static const int expected[] = {1, -1, 1, 3, -2};
    for (size_t i = 0; i < 5; i++)
        ck_assert_int_eq(scores[i], expected[i]);
    free(scores);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

static const char messages[] =
    "#include <stdio.h>\n#include <stdlib.h>\n#include <assert.h>\n"
    "static void fail(const char *why) { printf(\"error: %s\\n\", why); exit(1); }\n"
    "double fitness(const double *x, int n) {\n"
    "    double sum = 0;\n"
    "    for (int t = 0; t < 40; t++) {\n"
    "        sum += x[1] * t;\n"
    "        if (x[0] == 1 && t == 7) { printf(\"day %d of %d\\n\", t, n); exit(2); }\n"
    "        if (x[0] == 2) { printf(\"%s: %f%%\", \"level\", x[1] / -8); fflush(stdout); abort(); "
    "}\n"
    "    }\n"
    "    if (x[0] == 3) fail(\"three\");\n"
    "    if (x[0] == 4) { fprintf(stderr, \"bad %5.2f, 9%%\\n\", unknown); assert(0); }\n"
    "    if (x[0] == 5) { puts(\"genes:\"); for (int j = 0; j < x[1]; j++) printf(\"%g\", sum); "
    "exit(1); }\n"
    "    return sum;\n"
    "}\n";

START_TEST(a_message_before_a_fault_is_quoted_and_costs_no_form)
{
    static const char *const quoted[] = {
        ":9: exit() is called after printing \"day 7 of ...\", for individual 9 ",
        ":10: abort() is called after printing \"level: -0.375%\"",
        ":4: exit() is called after printing \"error: three\"",
        ":13: assert(0) fails after printing \"bad ..., 9%\"",
        ":14: exit() is called after printing \"genes: [...]\""};
    fitcl_evaluator *evaluator =
        evaluator_in_form(FITCL_FUNCTION(.source = messages, .genes = 2), _i, NULL);
    if (_i == IN_TEAM)
        assert_contains(fitcl_evaluator_device_statistics(evaluator, 0)->reason, "a team of");
    double genomes[COUNT][2] = {[9] = {0, 3}}, *scores = scores_of(evaluator, genomes, COUNT);
    ck_assert_double_eq(scores[9], 3 * 780);
    for (size_t i = 0; i < FITCL_COUNT_OF(quoted); i++) {
        genomes[9][0]++;
        assert_faults(evaluator, genomes, COUNT, quoted[i]);
    }
    free(scores);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_message_before_a_dropped_guard_costs_no_form_either)
{
    fitcl_evaluator_destroy(evaluator_in_form(
        FITCL_FUNCTION(.source = messages, .genes = 2, .unchecked = true), EIGHT_LANES, NULL));
}
END_TEST

/* The first loop takes x[0] passes, and the last is proved to end. */
START_TEST(a_loop_that_may_not_end_fails_behind_its_limit)
{
    static const char source[] =
        "#define FIT_MOST_PASSES 100\n"
        "int fitness(const int *x) { int sum = 0;\n"
        "for (int k = 0; k < 3; k++) for (float f = 0; f != x[0]; f++) sum++;\n"
        "for (unsigned long i = 5; i != x[1]; i++) sum ^= i & 1;\n"
        "for (int i = 0; i < x[2]; i++) sum += i & 1;\n"
        "return sum; }";
    fitcl_evaluator *evaluator =
        evaluator_in_form(FITCL_FUNCTION(.source = source, .genes = 3), _i, NULL);
    assert_faults(evaluator, (int[]){101, 5, 0}, 1,
                  "source:3: the loop has not ended after 100 passes");
    assert_faults(evaluator, (int[]){0, 4, 0}, 1, "source:4: the loop has not ended");
    int *score = scores_of(evaluator, (int[]){100, 5, 1000}, 1);
    ck_assert_int_eq(*score, 800);
    free(score);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(each_fault_can_get_a_score_instead)
{
    fitcl_evaluator *evaluator = evaluator_in_form(
        FAULTS_FUNCTION(), _i, FITCL_OPTIONS(.faults = FITCL_FAULTS_REPLACE, .fault_score = -77));
    const size_t count = (size_t)2 * FAULTS;
    genome *genomes = sound_genomes(count);
    for (size_t i = 1; i < count; i += 2)
        genomes[i] = faults[i % FAULTS].faulty;
    int64_t *scores = scores_of(evaluator, genomes, count);
    for (size_t i = 0; i < count; i++)
        ck_assert_int_eq(scores[i], i % 2 ? -77 : faults[i % FAULTS].score_at_1);
    ck_assert_uint_eq(fitcl_evaluator_statistics(evaluator)->faults, FAULTS);
    free(scores);
    free(genomes);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *quotes = test_case(suite, "messages", "");
    tcase_add_loop_test(quotes, a_message_before_a_fault_is_quoted_and_costs_no_form, 0, FORMS);
    tcase_add_test(quotes, a_message_before_a_dropped_guard_costs_no_form_either);
    TCase *guards = test_case(suite, "guards", "");
    tcase_add_loop_test(guards, each_fault_is_named_and_the_evaluator_goes_on, 0, ON_GPU);
    tcase_add_loop_test(guards, a_loop_that_may_not_end_fails_behind_its_limit, 0, FORMS);
    tcase_add_loop_test(test_case(suite, "scores", "vendors"), each_fault_can_get_a_score_instead,
                        0, FORMS);
    tcase_add_test(guards, unchecked_drops_asserts_and_keeps_the_scores);
    tcase_add_test(guards, ndebug_drops_asserts_and_keeps_the_guards);
    tcase_add_loop_test(test_case(suite, "guards on a GPU", "vendors"),
                        each_fault_is_named_and_the_evaluator_goes_on, ON_GPU, FORMS);
    tcase_add_loop_test(test_case(suite, "slices", "split"),
                        a_fault_is_blamed_on_its_place_in_the_population, 0, 3);
    tcase_add_test(test_case(suite, "memory", "grind"), a_failed_guard_touches_no_memory);
}
