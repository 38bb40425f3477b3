/* Devices that lack something, fail to build, die in mid-run or run out of memory. */
#include "checksum.h"
#include "injector.h"

#include <stdio.h>

static char warnings[4096];

static void keep_warnings(fitcl_log_level level, const char *message, void *user)
{
    (void)user;
    if (level == FITCL_LOG_WARNING)
        snprintf(warnings, sizeof warnings, "%s", message);
}

static void use_two_devices(void)
{
    setenv("POCL_DEVICES", "pthread pthread", 1);
    setenv("FITCL_DEVICES", "cpu", 1);
}

static void expect_first_left_out(fitcl_type type, const char *reason)
{
    fitcl_evaluator *evaluator = checksum_evaluator(FITCL_OPTIONS(.log = keep_warnings), type, 4);
    assert_contains(fitcl_evaluator_device_statistics(evaluator, 0)->left_out, reason);
    assert_contains(warnings, reason);
    population made = population_make(type, 4, 500, 0, 1);
    population_score(evaluator, &made);
    ck_assert_uint_eq(fitcl_evaluator_device_statistics(evaluator, 1)->individuals, 500);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}

START_TEST(a_device_that_fails_to_build_is_reported_and_left_out)
{
    setenv("FITCL_CACHE", "off", 1);
    inject.builds_to_fail = 1;
    expect_first_left_out(FITCL_I32, "does not compile");
}
END_TEST

START_TEST(a_device_without_fp64_is_left_out_of_a_problem_that_needs_it)
{
    inject.fp64_to_hide = 1;
    expect_first_left_out(FITCL_F64, "no fp64");
    inject.fp64_to_hide = 2;
    fitcl_error error;
    ck_assert_ptr_null(checksum_try(NULL, FITCL_F64, 4, NULL, &error));
    ck_assert_int_eq(error.status, FITCL_ERROR_UNSUPPORTED);
}
END_TEST

/* On one device, with one lane. */
static fitcl_evaluator *try_function(const char *source, fitcl_error *error)
{
    setenv("POCL_DEVICES", "pthread", 1);
    return fitcl_evaluator_from_function(
        NULL, FITCL_FUNCTION(.source = source, .genes = 1, .lanes = 1), error);
}

START_TEST(generated_code_that_fails_to_build_does_not_run_as_written)
{
    setenv("FITCL_CACHE", "off", 1);
    inject.builds_to_fail = 1;
    fitcl_error error;
    ck_assert_ptr_null(
        try_function("fit_real fitness(fit_genome g) { return fit_gene(g, 0); }", &error));
    ck_assert_int_eq(error.status, FITCL_ERROR_BUILD);
}
END_TEST

#define LOOKUP                                                                                     \
    "fit_real fitness(fit_genome g) { wide table[] = {1, 2, 4};"                                   \
    "return table[fit_int_gene(g, 0)] * sizeof(wide); }"

/* With _i = 1 the device has no fp64. */
START_TEST(a_source_that_asks_for_fp64_keeps_its_guards_either_way)
{
    inject.fp64_to_hide = _i;
    fitcl_error error;
    fitcl_evaluator *evaluator = try_function("#ifdef cl_khr_fp64\ntypedef double wide;\n#else\n"
                                              "typedef float wide;\n#endif\n" LOOKUP,
                                              &error);
    assert_ok(evaluator, error);
    float gene = 2, score;
    const fitcl_batch *batch = FITCL_BATCH(.genomes = &gene, .count = 1, .fitness = &score);
    assert_ok(!fitcl_evaluate(evaluator, batch, &error), error);
    ck_assert_float_eq(score, _i ? 16 : 32);
    gene = 3;
    ck_assert_int_eq(fitcl_evaluate(evaluator, batch, &error), FITCL_ERROR_FAULT);
    assert_contains(error.message, "index 3 is outside `table`");
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_source_that_needs_doubles_is_refused_without_fp64)
{
    inject.fp64_to_hide = 1;
    fitcl_error error;
    ck_assert_ptr_null(try_function(_i ? "#ifndef cl_khr_fp64\n#error no doubles\n#endif\n"
                                         "typedef double wide;" LOOKUP
                                       : "typedef double wide;" LOOKUP,
                                    &error));
    ck_assert_int_eq(error.status, FITCL_ERROR_UNSUPPORTED);
    assert_contains(error.message, "no fp64; write `fit_real` for `double`");
}
END_TEST

START_TEST(a_device_seen_through_two_platforms_is_used_once)
{
    inject.second_platform = true;
    fitcl_devices *once = fitcl_devices_find(NULL, NULL);
    fitcl_devices *twice = fitcl_devices_find(FITCL_DEVICE_FILTER(.keep_duplicates = true), NULL);
    ck_assert(fitcl_devices_count(once) == 2 && fitcl_devices_count(twice) == 4);
    fitcl_devices_destroy(once);
    fitcl_devices_destroy(twice);
}
END_TEST

START_TEST(a_dead_devices_slices_are_redone_and_the_caller_is_told)
{
    /* The device that has to stand in has no share of its own. */
    const double weights[] = {1, _i & 1};
    fitcl_evaluator *evaluator =
        checksum_evaluator(FITCL_OPTIONS(.weights = weights, .memory_limit = 8192,
                                         .force_staging = _i & 2, .log = keep_warnings),
                           FITCL_I32, 4);
    population made = population_make(FITCL_I32, 4, 3001, 0, 1);
    population_score(evaluator, &made);
    inject.dead_queue = fitcl_evaluator_queue(evaluator, 0);
    for (int batch = 0; batch < 5; batch++) {
        population_score(evaluator, &made);
        ck_assert_uint_eq(fitcl_evaluator_statistics(evaluator)->devices_lost, batch < 3);
        ck_assert_int_eq(fitcl_evaluator_device_statistics(evaluator, 0)->left_out != NULL,
                         batch >= 2);
        assert_contains(warnings, "CL_DEVICE_NOT_AVAILABLE");
    }

    inject.dead_queue = fitcl_evaluator_queue(evaluator, 1);
    fitcl_error error;
    ck_assert_int_eq(fitcl_evaluate(evaluator, BATCH_OF(made, .indices = NULL), &error),
                     FITCL_ERROR_DEVICE);
    ck_assert_str_eq(error.opencl_name, "CL_DEVICE_NOT_AVAILABLE");
    ck_assert_str_eq(error.kernel, "checksum");
    inject.dead_queue = NULL;
    population_score(evaluator, &made);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
    ck_assert_int_eq(inject.objects, 0);
}
END_TEST

START_TEST(running_out_of_memory_shrinks_the_slices)
{
    fitcl_evaluator *evaluator =
        checksum_evaluator(FITCL_OPTIONS(.force_staging = _i), FITCL_I32, 4);
    population made = population_make(FITCL_I32, 4, 10007, 0, 1);
    inject.largest_buffer = 100 * CHECKSUM_COLUMNS * sizeof(int64_t);
    population_score(evaluator, &made);
    ck_assert_uint_ge(fitcl_evaluator_statistics(evaluator)->chunks, 100);
    ck_assert_uint_eq(fitcl_evaluator_statistics(evaluator)->devices_lost, 0);
    size_t settled = inject.buffers_with_storage;
    population_score(evaluator, &made);
    ck_assert_uint_eq(inject.buffers_with_storage, settled);

    /* Once there is memory again, the slices grow back. */
    inject.largest_buffer = 0;
    for (int batch = 0; batch < 20; batch++)
        population_score(evaluator, &made);
    ck_assert_uint_lt(fitcl_evaluator_statistics(evaluator)->chunks, 50);
    fitcl_evaluator_destroy(evaluator);

    evaluator = checksum_evaluator(FITCL_OPTIONS(.force_staging = _i), FITCL_I32, 4);
    inject.largest_buffer = 1;
    ck_assert_int_eq(fitcl_evaluate(evaluator, BATCH_OF(made, .indices = NULL), NULL),
                     FITCL_ERROR_MEMORY);
    inject.largest_buffer = 0;
    population_score(evaluator, &made);
    ck_assert_uint_lt(fitcl_evaluator_statistics(evaluator)->chunks, 100);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

void add_tests(Suite *suite)
{
    if (!test_can_multiply_devices("faults"))
        return;
    TCase *faults = test_case(suite, "faults", "threads");
    tcase_add_checked_fixture(faults, use_two_devices, NULL);
    tcase_add_test(faults, a_device_that_fails_to_build_is_reported_and_left_out);
    tcase_add_test(faults, a_device_without_fp64_is_left_out_of_a_problem_that_needs_it);
    tcase_add_test(faults, generated_code_that_fails_to_build_does_not_run_as_written);
    tcase_add_loop_test(faults, a_source_that_asks_for_fp64_keeps_its_guards_either_way, 0, 2);
    tcase_add_loop_test(faults, a_source_that_needs_doubles_is_refused_without_fp64, 0, 2);
    tcase_add_test(faults, a_device_seen_through_two_platforms_is_used_once);
    tcase_add_loop_test(faults, a_dead_devices_slices_are_redone_and_the_caller_is_told, 0, 4);
    tcase_add_loop_test(faults, running_out_of_memory_shrinks_the_slices, 0, 2);
}
