/* With a score for faults, a failed guard costs only its own individual. */
#include "base/checked.h"
#include "forms.h"

#include <fitcl/opencl.h>
#include <math.h>

enum { COUNT = 151, GENES = 4, ROWS = 700 };

#define REPLACING(...) FITCL_OPTIONS(.faults = FITCL_FAULTS_REPLACE, .fault_score = __VA_ARGS__)

static int *make_genomes(size_t count, uint64_t values)
{
    int *genomes = test_poisoned(count * GENES, sizeof *genomes);
    uint64_t state = count;
    for (size_t i = 0; i < count * GENES; i++)
        genomes[i] = (int)seeded_below(&state, values);
    return genomes;
}

static size_t faults_of(const fitcl_evaluator *evaluator)
{
    return fitcl_evaluator_statistics(evaluator)->faults;
}

static const char STOPS[] = "#define FIT_COLUMNS 2\n"
                            "#define FIT_MOST_PASSES 200\n"
                            "void fitness(const int *x, int n, float *s) {\n"
                            "    s[0] = 1;\n"
                            "    for (int j = 0; j < 64; j++) {\n"
                            "        if (x[j % n] == 11) { puts(\"no\"); exit(1); }\n"
                            "        s[0] += x[j % n];\n"
                            "    }\n"
                            "    for (int k = x[0]; k != 20; k += 2) s[1]++;\n"
                            "    s[0] += 60 / x[1];\n"
                            "}\n";

static bool score_stops(const int *x, float *scores)
{
    scores[0] = scores[1] = INFINITY;
    if (x[0] == 11 || x[1] == 11 || x[2] == 11 || x[3] == 11 || x[0] % 2 || !x[1])
        return false;
    const int sum = 1 + 16 * (x[0] + x[1] + x[2] + x[3]) + 60 / x[1], passes = (20 - x[0]) / 2;
    scores[0] = (float)sum;
    scores[1] = (float)passes;
    return true;
}

/* Returns how many have failed. */
static size_t assert_stops(const int *genomes, const float *scores, size_t count, size_t step)
{
    size_t failed = 0;
    for (size_t i = 0; i < count; i += step) {
        float expected[2];
        failed += !score_stops(genomes + i * GENES, expected);
        if (scores[2 * i] != expected[0] || scores[2 * i + 1] != expected[1])
            ck_abort_msg("individual %zu scores %g and %g", i, scores[2 * i], scores[2 * i + 1]);
    }
    return failed;
}

START_TEST(an_exit_and_a_loop_without_end_get_the_score_in_every_column)
{
    fitcl_evaluator *evaluator =
        evaluator_in_form(FITCL_FUNCTION(.source = STOPS, .genes = GENES), _i, REPLACING(INFINITY));
    int *genomes = make_genomes(COUNT, 12);
    float *scores = scores_of(evaluator, genomes, COUNT);
    ck_assert_uint_eq(faults_of(evaluator), assert_stops(genomes, scores, COUNT, 1));
    free(scores);
    free(genomes);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_fault_in_any_row_rejects_the_individual)
{
    static const char source[] = "#define FIT_COLUMNS 2\n"
                                 "#define FIT_REDUCE FIT_SUM, FIT_MIN\n"
                                 "#define FIT_MOST_PASSES 100\n"
                                 "void term(const int *x, int row, int *s, const int *t) {\n"
                                 "    s[0] = t[row + (x[0] == 1)];\n"
                                 "    assert(x[1] != 2 || row != 70 * x[2]);\n"
                                 "    for (int k = x[3] == 3; k != 2 * x[2] + 2; k += 2) s[1]++;\n"
                                 "}\n";
    int table[ROWS], sum = 0;
    for (int row = 0; row < ROWS; row++)
        sum += table[row] = row % 13;
    fitcl_evaluator *evaluator = evaluator_in_form(
        FITCL_FUNCTION(.source = source, .genes = GENES,
                       .data = FITCL_DATA_SETS({"t", .values = table, .rows = ROWS})),
        _i, REPLACING(-3));
    int *genomes = make_genomes(COUNT, 8), *scores = scores_of(evaluator, genomes, COUNT);
    size_t failed = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const int *x = genomes + i * GENES;
        const bool fails = x[0] == 1 || x[1] == 2 || x[3] == 3;
        failed += fails;
        ck_assert_int_eq(scores[2 * i], fails ? -3 : sum);
        ck_assert_int_eq(scores[2 * i + 1], fails ? -3 : x[2] + 1);
    }
    ck_assert_uint_eq(faults_of(evaluator), failed);
    free(scores);
    free(genomes);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(code_that_cannot_run_still_fails_the_batch)
{
    static const char source[] = "signed char fitness(const int *x) {\n"
                                 "    const int t[] = {4, 5, 6};\n"
                                 "    int sum = 0;\n"
                                 "    for (int j = 0; j < x[2]; j++) sum += t[x[0] + j];\n"
                                 "    if (x[1] == 1 || sum > 15) fopen(\"log\", \"w\");\n"
                                 "    if (x[1] > 1) {\n"
                                 "        assert(x[1] != 2);\n"
                                 "        if (x[1] == 3) { puts(\"no\"); exit(1); }\n"
                                 "        remove(\"log\");\n"
                                 "    }\n"
                                 "    return sum;\n"
                                 "}\n";
    fitcl_evaluator *evaluator =
        evaluator_in_form(FITCL_FUNCTION(.source = source, .genes = 3), _i, REPLACING(-128));
    const int genomes[][3] = {{1, 0, 2}, {1, 1, 9}, {0, 0, 3}, {0, 1, 1}};
    const char *message = assert_faults(evaluator, genomes, 4, "fopen");
    assert_contains(message, "individual 3");
    int8_t *scores = scores_of(evaluator, genomes, 3);
    ck_assert(scores[0] == 11 && scores[1] == -128 && scores[2] == 15 && faults_of(evaluator) == 1);
    free(scores);
    /* These stop before they get that far. */
    int8_t *stopped = scores_of(evaluator, (const int[][3]){{0, 2, 1}, {0, 3, 1}}, 2);
    ck_assert(stopped[0] == -128 && stopped[1] == -128);
    free(stopped);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

static fitcl_evaluator *stops_with(const fitcl_options *options)
{
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        options, FITCL_FUNCTION(.source = STOPS, .genes = GENES), &error);
    assert_ok(evaluator, error);
    return evaluator;
}

START_TEST(duplicates_lists_and_submitted_batches_are_counted)
{
    enum { MANY = 5001, LISTED = MANY / 3 };
    fitcl_evaluator *evaluator = stops_with(
        REPLACING(INFINITY, .remove_duplicates = true, .force_staging = _i, .memory_limit = 30000));
    int *genomes = make_genomes(MANY, 12);
    float *all = test_poisoned(MANY, 2 * sizeof *all), *some = test_poisoned(MANY, 2 * sizeof *all);
    uint32_t indices[LISTED];
    uint8_t faulted[MANY];
    for (uint32_t i = 0; i < LISTED; i++)
        indices[i] = 3 * i;
    fitcl_error error;
    assert_ok(
        !fitcl_submit(evaluator,
                      FITCL_BATCH(.genomes = genomes, .count = MANY, .fitness = all,
                                  .outputs = FITCL_OUTPUTS({FITCL_FAULTED, .values = faulted})),
                      &error),
        error);
    assert_ok(!fitcl_submit(evaluator,
                            FITCL_BATCH(.genomes = genomes, .count = MANY, .fitness = some,
                                        .indices = indices, .index_count = LISTED),
                            &error),
              error);
    assert_ok(!fitcl_wait(evaluator, &error), error);
    ck_assert_uint_lt(fitcl_evaluator_statistics(evaluator)->evaluated, MANY);
    ck_assert_uint_eq(faults_of(evaluator), assert_stops(genomes, all, MANY, 1));
    for (size_t i = 0; i < MANY; i++)
        ck_assert_int_eq(faulted[i], all[2 * i] == INFINITY);
    assert_ok(!fitcl_wait(evaluator, &error), error);
    ck_assert_uint_eq(faults_of(evaluator), assert_stops(genomes, some, MANY, 3));
    free(some);
    free(all);
    free(genomes);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_wait_counts_all_that_was_enqueued)
{
    enum { MANY = 9001 };
    fitcl_evaluator *evaluator = stops_with(REPLACING(INFINITY, .memory_limit = _i ? 30000 : 0));
    cl_command_queue queue = fitcl_evaluator_queue(evaluator, 0);
    cl_context context;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    int *genomes = make_genomes(MANY, 12);
    float *scores = test_poisoned(MANY, 2 * sizeof *scores);
    const fitcl_resident part = {.genomes = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR,
                                                           sizeof(int[MANY][GENES]), genomes, NULL),
                                 .fitness = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR,
                                                           sizeof(float[MANY][2]), scores, NULL),
                                 .count = MANY};
    fitcl_error error;
    for (size_t generations = 3; generations; generations--) {
        for (size_t i = 0; i < generations; i++)
            assert_ok(!fitcl_enqueue(evaluator, (fitcl_residents)FITCL_LIST(&part, 1), &error),
                      error);
        assert_ok(!fitcl_wait(evaluator, &error), error);
        clEnqueueReadBuffer(queue, part.fitness, CL_TRUE, 0, sizeof(float[MANY][2]), scores, 0,
                            NULL, NULL);
        ck_assert_uint_eq(faults_of(evaluator),
                          generations * assert_stops(genomes, scores, MANY, 1));
    }
    clReleaseMemObject(part.genomes);
    clReleaseMemObject(part.fitness);
    free(scores);
    free(genomes);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_score_that_cannot_be_given_is_refused)
{
    static const struct {
        const char *source;
        double score;
        bool unchecked;
        const char *cause;
    } cases[] = {
        {"int fitness(const int *x) { return 1; }", NAN, false,
         "is nan, but fitness() gives int32"},
        {"int fitness(const int *x) { return 1; }", 0.5, false, "cannot hold"},
        {"unsigned fitness(const int *x) { return 1; }", -1, false, "cannot hold"},
        {"float fitness(const int *x) { return 1; }", 1e300, false, "cannot hold"},
        {"float fitness(const int *x) { return 1; }", 1, true, "`unchecked` drops"},
    };
    for (size_t i = 0; i < FITCL_COUNT_OF(cases); i++) {
        fitcl_error error;
        ck_assert_ptr_null(fitcl_evaluator_from_function(
            REPLACING(cases[i].score),
            FITCL_FUNCTION(.source = cases[i].source, .genes = 1, .unchecked = cases[i].unchecked),
            &error));
        assert_contains(error.message, cases[i].cause);
    }
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *forms = test_case(suite, "forms", "");
    tcase_add_loop_test(forms, an_exit_and_a_loop_without_end_get_the_score_in_every_column, 0,
                        FORMS);
    tcase_add_loop_test(forms, a_fault_in_any_row_rejects_the_individual, 0, IN_TEAM);
    tcase_add_loop_test(forms, code_that_cannot_run_still_fails_the_batch, 0, FORMS);
    TCase *batches = test_case(suite, "batches", "split");
    tcase_add_loop_test(batches, duplicates_lists_and_submitted_batches_are_counted, 0, 2);
    tcase_add_loop_test(test_case(suite, "enqueued", "split vendors"),
                        a_wait_counts_all_that_was_enqueued, 0, 2);
    tcase_add_test(test_case(suite, "refusals", ""), a_score_that_cannot_be_given_is_refused);
}
