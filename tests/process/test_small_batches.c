/* Small batches run in the caller's thread, and nothing but the time shows it. */
#include "evaluator/evaluator.h"
#include "support.h"

#include <fenv.h>
#include <math.h>

enum { GENES = 7, ROWS = 3000, COUNT = 64 };

/* As if the cache had said so, which keeps the clock out of these tests. */
static void steer(fitcl_evaluator *evaluator, bool to_caller)
{
    evaluator->choices.classes[FITCL_IN_CALLER] = to_caller ? UINT64_MAX : 0;
    evaluator->credit = to_caller ? 0.1 : 0;
    for (size_t i = 0; i < FITCL_SIZE_CLASSES; i++)
        evaluator->classes[i] = (fitcl_class_record){.spent = 1};
}

START_TEST(the_devices_stay_as_they_are_and_a_users_setting_too)
{
    if (_i)
        setenv("POCL_DEVICES", "pthread basic", 1);
    fitcl_prepare_process();
    fitcl_devices *devices = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = "cpu"), NULL);
    ck_assert_uint_eq(fitcl_devices_count(devices), 1 + _i);
    for (unsigned i = 0; i < fitcl_devices_count(devices); i++)
        ck_assert_uint_eq(fitcl_devices_info(devices, i)->index, i);
    ck_assert_ptr_null(_i ? NULL : strstr(fitcl_devices_info(devices, 0)->name, "basic"));
    fitcl_devices_destroy(devices);
}
END_TEST

START_TEST(both_ways_give_the_same_bits_and_follow_new_data)
{
    fitcl_prepare_process();
    float genomes[COUNT][GENES], scores[2][COUNT], *table = test_poisoned(ROWS, sizeof *table);
    uint64_t state = 1;
    for (size_t i = 0; i < (size_t)COUNT * GENES; i++)
        genomes[i / GENES][i % GENES] = (float)seeded_uniform(&state, 0, 6);
    for (size_t row = 0; row < ROWS; row++)
        table[row] = (float)seeded_uniform(&state, -1, 1);
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        NULL,
        FITCL_FUNCTION(.source = "float term(const float *x, int row, const float *t)"
                                 "{ return sinf(x[(int)x[0]] * t[row]) + fit_uniform(x, row); }",
                       .genes = GENES,
                       .data = FITCL_DATA_SETS({"t", .values = table, .rows = ROWS})),
        &error);
    assert_ok(evaluator, error);
    float last = 0;
    for (int round = 0; round < 3; round++) {
        for (int way = 0; way < 2; way++) {
            steer(evaluator, way);
            fitcl_evaluator_set_generation(evaluator, 9);
            fesetround(FE_UPWARD);
            fitcl_status status = fitcl_evaluate(
                evaluator,
                FITCL_BATCH(.genomes = genomes, .count = round ? COUNT : 3, .fitness = scores[way]),
                &error);
            ck_assert_int_eq(fegetround(), FE_UPWARD);
            fesetround(FE_TONEAREST);
            assert_ok(!status, error);
            fitcl_pipeline *const *built = evaluator->workers->in_caller;
            ck_assert((built[0] || built[1]) == (way || round));
        }
        ck_assert_mem_eq(scores[0], scores[1], (round ? COUNT : 3) * sizeof(float));
        ck_assert(scores[0][0] != last);
        last = scores[0][0];
        table[round] += 1;
        assert_ok(!fitcl_evaluator_set_data(evaluator, "t", table, ROWS * sizeof *table, &error),
                  error);
    }
    genomes[20][0] = GENES;
    ck_assert_int_eq(
        fitcl_evaluate(evaluator,
                       FITCL_BATCH(.genomes = genomes, .count = COUNT, .fitness = scores), &error),
        FITCL_ERROR_FAULT);
    assert_contains(error.message, "for individual 20 ");
    fitcl_evaluator_destroy(evaluator);
    free(table);
}
END_TEST

static fitcl_status count_loads(const fitcl_slice *slice, void *values, size_t bytes, void *user,
                                fitcl_error *error)
{
    (void)slice, (void)bytes, (void)error;
    *(int *)values = ++*(int *)user;
    return FITCL_OK;
}

START_TEST(no_trial_calls_a_loader)
{
    fitcl_prepare_process();
    int loads = 0, score = 0;
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_create(
        FITCL_OPTIONS(.expected_seconds = INFINITY),
        FITCL_DESCRIPTOR(.genes = 1,
                         .stages = FITCL_STAGES(
                             {.kernel = "score",
                              .source = "kernel void score(uint count, int number, global int *out)"
                                        "{ if (get_global_id(0) < count) *out = number; }",
                              .arguments = FITCL_ARGUMENTS(
                                  FITCL_ARG("count", FITCL_COUNT),
                                  FITCL_ARG("number", FITCL_SCALAR, .type = FITCL_I32,
                                            .load = count_loads, .user = &loads),
                                  FITCL_ARG("out", FITCL_RESULT, .type = FITCL_I32))})),
        &error);
    assert_ok(evaluator, error);
    for (int batch = 1; batch <= 4; batch++) {
        evaluator->classes[0].seconds = 1e-5;
        assert_ok(!fitcl_evaluate(
                      evaluator, FITCL_BATCH(.genomes = &(float){0}, .count = 1, .fitness = &score),
                      &error),
                  error);
        ck_assert_int_eq(score, batch);
    }
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

static void count_conversions(const void *result, void *fitness, size_t index, void *user)
{
    (void)index;
    ++*(int *)user;
    *(float *)fitness = *(const float *)result;
}

/* The second score is not finite, which fails each batch but must not stop the trial. */
START_TEST(a_trial_calls_no_convert_and_applies_no_policy)
{
    fitcl_prepare_process();
    int conversions = 0;
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_create(
        FITCL_OPTIONS(.expected_seconds = INFINITY, .non_finite = FITCL_NON_FINITE_FAIL),
        FITCL_DESCRIPTOR(.genes = 1, .convert = count_conversions, .user = &conversions,
                         .stages = FITCL_STAGES(
                             {.kernel = "score",
                              .source =
                                  "kernel void score(global float *x, uint n, global float *y)"
                                  "{ uint i = get_global_id(0); if (i < n) y[i] = x[i]; }",
                              .arguments = FITCL_ARGUMENTS(
                                  FITCL_ARG("x", FITCL_GENOMES), FITCL_ARG("n", FITCL_COUNT),
                                  FITCL_ARG("y", FITCL_RESULT, .type = FITCL_F32))})),
        &error);
    assert_ok(evaluator, error);
    float genomes[] = {1, INFINITY}, scores[2];
    for (int batch = 1; batch <= 3; batch++) {
        evaluator->classes[fitcl_size_class_of(2)].seconds = 1e-5;
        ck_assert_int_eq(
            fitcl_evaluate(evaluator,
                           FITCL_BATCH(.genomes = genomes, .count = 2, .fitness = scores), NULL),
            FITCL_ERROR_NON_FINITE);
        ck_assert_int_eq(conversions, 2 * batch);
    }
    ck_assert(evaluator->workers->in_caller[0]);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

void add_tests(Suite *suite)
{
    if (!test_can_multiply_devices("small batches in the caller's thread"))
        return;
    TCase *ways = test_case(suite, "ways", "");
    tcase_add_loop_test(ways, the_devices_stay_as_they_are_and_a_users_setting_too, 0, 2);
    tcase_add_test(ways, both_ways_give_the_same_bits_and_follow_new_data);
    tcase_add_test(ways, no_trial_calls_a_loader);
    tcase_add_test(ways, a_trial_calls_no_convert_and_applies_no_policy);
}
