/* Fails each OpenCL call and each allocation of a run in turn. */
#include "checksum.h"

#include "injector.h"
#include "sweep.cl.h"

typedef enum outcome { RIGHT, REFUSED, WRONG } outcome;

enum { COUNT = 12, GENES = 2 * COUNT };

static const int32_t genes[GENES] = {1, 2, 3, 4, 5, 6, 7, 8, 9,  10, 11, 12,
                                     1, 2, 3, 4, 5, 6, 7, 8, 13, 14, 15, 16};

static outcome refusal(const fitcl_error *error)
{
    return error->status && *error->message ? REFUSED : WRONG;
}

/* The arrays are on the heap and freed at once: a command that outlives the call shows there. */
static outcome score_ragged(fitcl_evaluator *evaluator, bool asynchronous, int32_t bonus)
{
    bool armed = atomic_exchange(&inject.armed, false);
    int32_t *own = memcpy(test_poisoned(GENES, sizeof *own), genes, sizeof genes);
    int32_t *scores = test_poisoned(COUNT, sizeof *scores), doubled[GENES];
    inject.armed = armed;
    size_t offsets[COUNT + 1], starts[COUNT + 1];
    for (size_t i = 0; i <= COUNT; i++)
        offsets[i] = 2 * i;
    const fitcl_batch *batch =
        FITCL_BATCH(.genomes = own, .count = COUNT, .fitness = scores, .offsets = offsets,
                    .outputs = FITCL_OUTPUTS({"doubled", doubled, GENES, starts}));
    fitcl_error error = {0};
    bool failed = asynchronous
                      ? fitcl_submit(evaluator, batch, &error) || fitcl_wait(evaluator, &error)
                      : fitcl_evaluate(evaluator, batch, &error);
    outcome result = failed ? refusal(&error) : RIGHT;
    for (size_t i = 0; !failed && i < COUNT; i++)
        if (scores[i] != bonus + 2 * (genes[2 * i] + genes[2 * i + 1]) ||
            doubled[starts[i] + 1] != 2 * genes[2 * i + 1])
            result = WRONG;
    free(own);
    free(scores);
    return result;
}

static outcome run_descriptor(const fitcl_options *options, bool asynchronous)
{
    fitcl_error error = {0};
    fitcl_evaluator *evaluator = fitcl_evaluator_create(
        options,
        FITCL_DESCRIPTOR(.source = sweep_cl, .gene_type = FITCL_I32, .ragged = true,
                         .stages = FITCL_STAGES({
                             .kernel = "twice",
                             .arguments = FITCL_ARGUMENTS(
                                 FITCL_ARG("genomes", FITCL_GENOMES),
                                 FITCL_ARG("offsets", FITCL_OFFSETS),
                                 FITCL_ARG("count", FITCL_COUNT),
                                 FITCL_ARG("bonus", FITCL_DATA, .type = FITCL_I32,
                                           .values = &(int32_t){0}, .size.fixed = 1),
                                 FITCL_ARG("doubled", FITCL_RESULT, .type = FITCL_I32,
                                           .size.per_gene = 1, .offsets = "starts"),
                                 FITCL_ARG("starts", FITCL_SCRATCH,
                                           .size = {.fixed = 1, .per_individual = 1}),
                                 FITCL_ARG("scores", FITCL_RESULT, .type = FITCL_I32)),
                         })),
        &error);
    if (!evaluator)
        return refusal(&error);
    const int32_t bonus = 100;
    bool replaced = !fitcl_evaluator_set_data(evaluator, "bonus", &bonus, sizeof bonus, &error);
    outcome result = score_ragged(evaluator, asynchronous, bonus);

    /* Once the fault is over, the same evaluator must work. */
    inject.armed = false;
    if ((!replaced && fitcl_evaluator_set_data(evaluator, "bonus", &bonus, sizeof bonus, &error)) ||
        score_ragged(evaluator, false, bonus) != RIGHT)
        result = WRONG;
    fitcl_evaluator_destroy(evaluator);
    return result;
}

static outcome run_in_place(void)
{
    return run_descriptor(NULL, false);
}

static outcome run_staged_on_two_devices(void)
{
    static const double weights[] = {1, 1};
    fitcl_error error = {0};
    fitcl_devices *pair = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = "0,1"), &error);
    outcome result =
        pair
            ? run_descriptor(FITCL_OPTIONS(.devices = pair, .weights = weights, .memory_limit = 300,
                                           .remove_duplicates = true, .force_staging = true),
                             true)
            : refusal(&error);
    fitcl_devices_destroy(pair);
    return result;
}

/* The device's thread mostly starts the second while it has the first. */
static outcome run_two_submitted(void)
{
    int64_t scores[2][COUNT][CHECKSUM_COLUMNS] = {0};
    fitcl_error error = {0};
    fitcl_evaluator *evaluator =
        checksum_try(FITCL_OPTIONS(.force_staging = true), FITCL_I32, 2, NULL, &error);
    size_t submitted = 0;
    while (evaluator && submitted < 2 &&
           !fitcl_submit(
               evaluator,
               FITCL_BATCH(.genomes = genes, .count = COUNT, .fitness = scores[submitted]), &error))
        submitted++;
    outcome result = submitted == 2 ? RIGHT : refusal(&error);
    for (size_t batch = 0; batch < submitted && result != WRONG; batch++) {
        const bool failed = fitcl_wait(evaluator, &error);
        result = failed ? refusal(&error) : result;
        for (size_t i = 0; !failed && i < COUNT; i++)
            if (scores[batch][i][0] != genes[2 * i] + 2 * genes[2 * i + 1])
                result = WRONG;
    }
    fitcl_evaluator_destroy(evaluator);
    return result;
}

static outcome run_function(void)
{
    static const char source[] = "#define TIMES(a, b) ((a) * (b))\n"
                                 "fit_real term(fit_genome g, int row, global const float *w)"
                                 "{ return TIMES(fit_gene(g, row), w[row]); }";
    const double weights[] = {1, 100};
    float scores[COUNT];
    fitcl_error error = {0};
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        NULL,
        FITCL_FUNCTION(.source = source, .gene_type = FITCL_I32, .genes = 2,
                       .data = FITCL_DATA_SETS({"w", FITCL_F64, weights, 2, 1})),
        &error);
    bool failed =
        !evaluator ||
        fitcl_evaluate(evaluator, FITCL_BATCH(.genomes = genes, .count = COUNT, .fitness = scores),
                       &error);
    fitcl_evaluator_destroy(evaluator);
    for (size_t i = 0; !failed && i < COUNT; i++)
        if (scores[i] != (float)(genes[2 * i] + 100 * genes[2 * i + 1]))
            return WRONG;
    return failed ? refusal(&error) : RIGHT;
}

static const int32_t keys[] = {7, 7, 7, 2, 9, 9, 2, 2, 2, 2, 5, 7};

static outcome run_coder(bool staged)
{
    static const int32_t expected_values[] = {7, 2, 9, 2, 5, 7};
    static const uint32_t expected_lengths[] = {3, 1, 2, 4, 1, 1};
    int32_t values[COUNT] = {0}, again[COUNT] = {0};
    uint32_t lengths[COUNT] = {0};
    size_t runs = 0;
    fitcl_error error = {0};
    fitcl_rle *coder = fitcl_rle_create(FITCL_OPTIONS(.force_staging = staged), &error);
    bool failed = !coder ||
                  fitcl_rle_encode(coder,
                                   FITCL_RLE_ENCODING(.key_bits = 32, .keys.host = keys,
                                                      .count = COUNT, .values.host = values,
                                                      .lengths.host = lengths, .capacity = COUNT),
                                   &runs, &error) ||
                  fitcl_rle_decode(coder,
                                   FITCL_RLE_DECODING(.key_bits = 32, .values.host = values,
                                                      .lengths.host = lengths, .runs = runs,
                                                      .keys.host = again, .capacity = COUNT),
                                   NULL, &error);
    fitcl_rle_destroy(coder);
    if (failed)
        return refusal(&error);
    return runs == 6 && memcmp(values, expected_values, sizeof expected_values) == 0 &&
                   memcmp(lengths, expected_lengths, sizeof expected_lengths) == 0 &&
                   memcmp(again, keys, sizeof keys) == 0
               ? RIGHT
               : WRONG;
}

static outcome run_coder_in_place(void)
{
    return run_coder(false);
}

static outcome run_coder_staged(void)
{
    return run_coder(true);
}

/* Unless NULL, the first evaluator on these devices stays alive. */
static fitcl_devices *kept_devices;
static fitcl_evaluator *kept_evaluator;

static outcome run_stages(const fitcl_descriptor *descriptor, const fitcl_batch *batch,
                          const void *expected, size_t bytes)
{
    fitcl_error error = {0};
    fitcl_evaluator *evaluator =
        fitcl_evaluator_create(FITCL_OPTIONS(.devices = kept_devices), descriptor, &error);
    bool failed = !evaluator || fitcl_evaluate(evaluator, batch, &error);
    if (kept_devices && !kept_evaluator)
        kept_evaluator = evaluator;
    else
        fitcl_evaluator_destroy(evaluator);
    return failed ? refusal(&error) : memcmp(batch->fitness, expected, bytes) == 0 ? RIGHT : WRONG;
}

static outcome run_encoding_stage(void)
{
    static const uint32_t expected[] = {2, 2, 3};
    uint32_t runs[3] = {0};
    return run_stages(
        FITCL_DESCRIPTOR(.gene_type = FITCL_I32, .genes = 4,
                         .source = "kernel void count_runs(global const uint *offsets, uint count,"
                                   "                       global uint *runs) {"
                                   "    size_t i = get_global_id(0);"
                                   "    if (i < count) runs[i] = offsets[i + 1] - offsets[i]; }",
                         .stages = FITCL_STAGES(
                             FITCL_RLE_RUNS(.input = NULL),
                             {.kernel = "count_runs",
                              .arguments = FITCL_ARGUMENTS(
                                  FITCL_ARG("offsets", FITCL_INPUT),
                                  FITCL_ARG("count", FITCL_COUNT),
                                  FITCL_ARG("runs", FITCL_RESULT, .type = FITCL_U32))})),
        FITCL_BATCH(.genomes = keys, .count = 3, .fitness = runs), expected, sizeof expected);
}

static outcome run_product(void)
{
    static const float rows[] = {1, 2, 3, 4, 5, 6}, column[] = {10, 100},
                       expected[] = {210, 430, 650};
    float products[3] = {0};
    return run_stages(
        FITCL_DESCRIPTOR(.genes = 2,
                         .stages = FITCL_STAGES(FITCL_PRODUCT(
                             FITCL_ARGUMENTS(FITCL_ARG("left", FITCL_GENOMES),
                                             FITCL_ARG("right", FITCL_DATA, .type = FITCL_F32,
                                                       .values = column, .size.fixed = 2),
                                             FITCL_ARG("product", FITCL_RESULT)),
                             .rows = 1, .inner = 2, .columns = 1))),
        FITCL_BATCH(.genomes = rows, .count = 3, .fitness = products), expected, sizeof expected);
}

static void sweep(outcome (*run)(void))
{
    ck_assert_int_eq(run(), RIGHT);
    size_t refusals = 0;
    for (inject.failing = 0;; inject.failing++) {
        inject.calls = 0;
        inject.armed = true;
        outcome result = run();
        inject.armed = false;
        ck_assert_msg(result != WRONG, "a wrong answer after call %zu failed", inject.failing);
        ck_assert_msg(inject.objects == 0, "%ld OpenCL objects leak after call %zu failed",
                      (long)inject.objects, inject.failing);
        refusals += result == REFUSED;
        if (inject.calls <= inject.failing)
            break;
    }
    ck_assert_uint_gt(refusals, 20);
}

START_TEST(any_one_failure_gives_a_right_answer_or_a_clear_error)
{
    setenv("POCL_DEVICES", _i ? "pthread pthread" : "pthread", 1);
    sweep(_i ? run_staged_on_two_devices : run_in_place);
}
END_TEST

START_TEST(any_one_failure_among_two_submitted_batches_is_survived)
{
    sweep(run_two_submitted);
}
END_TEST

START_TEST(any_one_failure_under_a_fitness_function_is_survived)
{
    sweep(run_function);
}
END_TEST

START_TEST(a_runtime_that_dies_at_any_call_gives_a_clear_error)
{
    inject.and_later = true;
    sweep(run_in_place);
}
END_TEST

START_TEST(any_one_failure_in_a_build_from_source_is_survived)
{
    setenv("FITCL_CACHE", "off", 1);
    sweep(run_in_place);
}
END_TEST

START_TEST(any_one_failure_in_run_length_encoding_is_survived)
{
    outcome (*const runs[])(void) = {run_coder_in_place, run_coder_staged, run_encoding_stage};
    sweep(runs[_i]);
}
END_TEST

/* CLBlast would compile anew for each context, so the sweep keeps one, and one user of CLBlast. */
START_TEST(any_one_failure_around_a_product_is_survived)
{
    fitcl_error error;
    kept_devices = fitcl_devices_find(NULL, &error);
    assert_ok(kept_devices, error);
    ck_assert_int_eq(run_product(), RIGHT);
    inject.objects = 0;
    sweep(run_product);
}
END_TEST

/* Loading a binary is quicker than building, and has calls of its own that can fail. */
static void use_cache(void)
{
    unsetenv("FITCL_CACHE");
}

void add_tests(Suite *suite)
{
    TCase *sweeps = test_case(suite, "sweeps", "");
    tcase_add_checked_fixture(sweeps, use_cache, NULL);
    tcase_add_test(sweeps, any_one_failure_under_a_fitness_function_is_survived);
    tcase_add_loop_test(sweeps, any_one_failure_gives_a_right_answer_or_a_clear_error, 0,
                        1 + test_can_multiply_devices("a sweep on two devices"));
    tcase_add_test(sweeps, any_one_failure_among_two_submitted_batches_is_survived);
    tcase_add_loop_test(sweeps, any_one_failure_in_run_length_encoding_is_survived, 0, 3);
    if (fitcl_product_available())
        tcase_add_test(sweeps, any_one_failure_around_a_product_is_survived);
    else
        test_skip("a sweep of the product", "built without CLBlast");
    tcase_add_test(sweeps, a_runtime_that_dies_at_any_call_gives_a_clear_error);
    tcase_add_test(test_case(suite, "source", ""),
                   any_one_failure_in_a_build_from_source_is_survived);
}
