/* What only a GPU does to the library, as far as the stand-in simulates it. */
#include "checksum.h"
#include "stand_in.h"

#include <fitcl/opencl.h>
#include <fitcl/rle.h>
#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const VENDORS[] = {"nvidia", "amd"};

START_TEST(the_stand_in_starts_nothing_before_a_flush)
{
    fitcl_evaluator *evaluator = checksum_evaluator(NULL, FITCL_I32, 8);
    cl_command_queue queue = fitcl_evaluator_queue(evaluator, 0);
    cl_event marker;
    cl_int state;
    ck_assert_int_eq(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker), CL_SUCCESS);
    clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    ck_assert_int_gt(state, CL_RUNNING);
    clFlush(queue);
    while (state != CL_COMPLETE)
        clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    clReleaseEvent(marker);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(eight_gpus_are_built_at_once_and_all_score)
{
    setenv("FITCL_CACHE", "off", 1); /* loading a binary may end before the next has begun */
    setenv("STAND_IN_GPUS", "8", 1);
    setenv("STAND_IN_VENDOR", "amd", 1);
    static const double weights[] = {1, 1, 1, 1, 1, 1, 1, 1};
    fitcl_evaluator *evaluator =
        checksum_evaluator(FITCL_OPTIONS(.weights = weights), FITCL_I32, 8);
    ck_assert_int_gt(stand_in.most_builds, 1);
    population made = population_make(FITCL_I32, 8, 8000, 0, 1);
    population_score(evaluator, &made);
    for (size_t i = 0; i < 8; i++)
        ck_assert_uint_eq(stand_in.gpus[i].bytes,
                          1000 * (8 * sizeof(int32_t) + CHECKSUM_COLUMNS * sizeof(int64_t)));
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_large_batch_is_uploaded_in_pieces_while_kernels_run)
{
    /* The last has genomes that are longer than a piece. */
    static const size_t genes[] = {1000, 1000, 3000001}, counts[] = {25000, 25000, 9},
                        gaps[] = {0, 4, 4};
    fitcl_evaluator *evaluator = checksum_evaluator(NULL, FITCL_I32, genes[_i]);
    population made = population_make(FITCL_I32, genes[_i], counts[_i], gaps[_i], 1);
    population_score(evaluator, &made);
    const stand_in_gpu *gpu = stand_in.gpus;
    ck_assert_uint_le(gpu->most_pinned_bytes, 64 << 20);
    ck_assert_uint_le(gpu->largest_transfer, 4 << 20);
    ck_assert_uint_eq(gpu->pageable_bytes, 0);
    ck_assert(_i == 2 || gpu->early_bytes > gpu->bytes / 4 * 3);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(genomes_in_the_evaluators_own_memory_are_not_staged)
{
    fitcl_evaluator *evaluator = checksum_evaluator(NULL, FITCL_I32, 1000);
    population made = population_make(FITCL_I32, 1000, 3000, 0, 1), moved = made;
    const size_t bytes = made.count * made.stride;
    fitcl_error error;
    moved.genomes = fitcl_evaluator_allocate(evaluator, bytes, &error);
    assert_ok(moved.genomes, error);
    memcpy(moved.genomes, made.genomes, bytes);
    population_score(evaluator, &moved);
    ck_assert_uint_eq(stand_in.gpus->pageable_bytes, 0);
    ck_assert_uint_lt(stand_in.gpus->most_pinned_bytes, bytes + bytes / 100);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_gpu_that_shares_memory_copies_no_genomes)
{
    setenv("STAND_IN_VENDOR", "intel", 1);
    fitcl_evaluator *evaluator = checksum_evaluator(NULL, FITCL_I32, 7);
    population made = population_make(FITCL_I32, 7, 1001, 0, 1), moved = made;
    char *memory = fitcl_evaluator_allocate(evaluator, made.count * made.stride + 4, NULL);
    for (size_t offset = 0; offset <= 4; offset += 4) {
        moved.genomes = memcpy(memory + offset, made.genomes, made.count * made.stride);
        stand_in.gpus->bytes = 0;
        population_score(evaluator, &moved);
        ck_assert_uint_eq(stand_in.gpus->bytes, made.count * CHECKSUM_COLUMNS * sizeof(int64_t));
    }
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_lack_of_memory_makes_smaller_slices_and_kills_nothing)
{
    setenv("STAND_IN_VENDOR", VENDORS[_i], 1);
    stand_in.taken_bytes = ((size_t)4 << 30) - 100000;
    fitcl_evaluator *evaluator = checksum_evaluator(NULL, FITCL_I32, 8);
    population made = population_make(FITCL_I32, 8, 9000, 0, 1);
    population_score(evaluator, &made);
    ck_assert_uint_ge(fitcl_evaluator_statistics(evaluator)->chunks, 5);
    ck_assert_uint_eq(stand_in.gpus->contexts, 1);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

enum { COUNT = 500 };
static int genomes[COUNT], scores[COUNT];

/* Its table was replaced, and no longer exists on the caller's side. */
static fitcl_evaluator *table_evaluator(const fitcl_options *options)
{
    int table[3] = {1, 2, 3};
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        options,
        FITCL_FUNCTION(.source = "int fitness(const int *x, const int *t) { return t[*x]; }",
                       .genes = 1, .data = FITCL_DATA_SETS({"t", .values = table, .rows = 3})),
        &error);
    assert_ok(evaluator, error);
    assert_ok(!fitcl_evaluator_set_data(evaluator, "t", (int[]){10, 20, 30}, sizeof table, &error),
              error);
    for (int i = 0; i < COUNT; i++)
        genomes[i] = i % 3;
    return evaluator;
}

static fitcl_status score_table(fitcl_evaluator *evaluator, fitcl_error *error)
{
    memset(scores, 0xa5, sizeof scores);
    fitcl_status status = fitcl_evaluate(
        evaluator, FITCL_BATCH(.genomes = genomes, .count = COUNT, .fitness = scores), error);
    for (int i = 0; i < COUNT && !status; i++)
        ck_assert_int_eq(scores[i], 10 + i % 3 * 10);
    return status;
}

START_TEST(a_kernel_that_kills_a_gpu_spares_the_others_and_that_gpu_is_left_out)
{
    setenv("STAND_IN_GPUS", "2", 1);
    fitcl_evaluator *evaluator = table_evaluator(FITCL_OPTIONS(.weights = (double[]){1, 0}));
    fitcl_error error;
    for (size_t device = 0; device < 2; device++) {
        assert_ok(!score_table(evaluator, &error), error);
        stand_in.fatal_launches = 100;
        ck_assert_int_eq(score_table(evaluator, &error), FITCL_ERROR_DEVICE);
        stand_in.fatal_launches = 0;
        assert_contains(error.message, "outside its memory");
        assert_contains(error.message, "watchdog");
        assert_contains(error.message, "process must start again");
        ck_assert(stand_in.gpus[device].deaths == 1 && (device || !stand_in.gpus[1].launches));
        ck_assert_ptr_null(fitcl_evaluator_queue(evaluator, device));
        ck_assert_ptr_nonnull(fitcl_evaluator_device_statistics(evaluator, device)->left_out);
    }
    ck_assert_int_eq(score_table(evaluator, &error), FITCL_ERROR_DEVICE);
    assert_contains(error.message, "no device is left");
    assert_contains(error.message, "process must start again");
    ck_assert(stand_in.gpus[0].contexts == 1 && stand_in.gpus[1].contexts == 1);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_gpu_that_another_evaluator_killed_passes_its_work_on)
{
    setenv("STAND_IN_GPUS", "2", 1);
    fitcl_devices *devices = fitcl_devices_find(NULL, NULL);
    const fitcl_options *options = FITCL_OPTIONS(.devices = devices, .weights = (double[]){1, 0});
    fitcl_evaluator *culprit = table_evaluator(options), *bystander = table_evaluator(options);
    fitcl_error error;
    stand_in.fatal_launches = 1;
    ck_assert_int_eq(score_table(culprit, &error), FITCL_ERROR_DEVICE);
    for (size_t batch = 0; batch < 2; batch++) {
        assert_ok(!score_table(bystander, &error), error);
        ck_assert_uint_eq(fitcl_evaluator_device_statistics(bystander, 1)->individuals, COUNT);
    }
    assert_contains(fitcl_evaluator_device_statistics(bystander, 0)->left_out, "has stopped");
    fitcl_evaluator_destroy(culprit);
    fitcl_evaluator_destroy(bystander);
    fitcl_devices_destroy(devices);
}
END_TEST

static fitcl_resident resident_on(const fitcl_evaluator *evaluator)
{
    cl_context context;
    clGetCommandQueueInfo(fitcl_evaluator_queue(evaluator, 0), CL_QUEUE_CONTEXT, sizeof context,
                          &context, NULL);
    return (fitcl_resident){
        .genomes = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof genomes, genomes, NULL),
        .fitness = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof scores, NULL, NULL),
        .count = COUNT};
}

START_TEST(what_is_enqueued_costs_one_wait_and_its_death_shows_there)
{
    enum { GENERATIONS = 100 };
    fitcl_evaluator *evaluator = table_evaluator(NULL);
    const fitcl_resident part = resident_on(evaluator);
    fitcl_error error;
    stand_in.gpus->waits = stand_in.gpus->bytes = 0;
    for (int round = 0; round < 3; round++) {
        size_t waits = stand_in.gpus->waits;
        stand_in.fatal_launches = round == 2;
        for (int generation = 0; generation < GENERATIONS; generation++)
            assert_ok(!fitcl_enqueue(evaluator, FITCL_RESIDENTS(part), &error), error);
        ck_assert_int_eq(fitcl_wait(evaluator, &error), round == 2 ? FITCL_ERROR_DEVICE : FITCL_OK);
        ck_assert(round != 1 || stand_in.gpus->waits == waits + 1);
    }
    assert_contains(error.message, "watchdog");
    ck_assert_uint_lt(stand_in.gpus->bytes, 2 * GENERATIONS * 1000);
    ck_assert_int_eq(score_table(evaluator, &error), FITCL_ERROR_DEVICE);
    clReleaseMemObject(part.genomes);
    clReleaseMemObject(part.fitness);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_death_that_only_events_tell_of_is_not_missed)
{
    setenv("STAND_IN_VENDOR", "intel", 1);
    fitcl_evaluator *evaluator = table_evaluator(NULL);
    const fitcl_resident part = resident_on(evaluator);
    fitcl_error error;
    /* The first is timed, and so has events of its own. */
    for (int round = 0; round < 2; round++) {
        stand_in.fatal_launches = round;
        fitcl_status status = _i ? fitcl_enqueue(evaluator, FITCL_RESIDENTS(part), &error)
                                 : score_table(evaluator, &error);
        status = status || !_i ? status : fitcl_wait(evaluator, &error);
        ck_assert_int_eq(status, round ? FITCL_ERROR_DEVICE : FITCL_OK);
    }
    assert_contains(error.message, "watchdog");
    clReleaseMemObject(part.genomes);
    clReleaseMemObject(part.fitness);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

/* The caller's scores are lost with the context. */
START_TEST(a_gpu_that_stops_in_the_trial_of_a_wait_fails_that_wait)
{
    setenv("FITCL_CACHE", "off", 1);
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        FITCL_OPTIONS(.expected_seconds = INFINITY),
        FITCL_FUNCTION(.source = "float fitness(const int *x, int n) { float sum = 0;"
                                 "for (int i = 0; i < n; i++) sum += 1.0f / x[i]; return sum; }",
                       .genes = 40),
        &error);
    assert_ok(evaluator, error);
    fitcl_resident part = resident_on(evaluator);
    part.count = COUNT / 40;
    assert_ok(!fitcl_enqueue(evaluator, FITCL_RESIDENTS(part), &error), error);
    stand_in.fatal_launches = 1;
    const fitcl_status status = fitcl_wait(evaluator, &error);
    ck_assert_uint_eq(stand_in.gpus->deaths, 1);
    ck_assert_int_eq(status, FITCL_ERROR_DEVICE);
    assert_contains(error.message, "watchdog");
    clReleaseMemObject(part.genomes);
    clReleaseMemObject(part.fitness);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_gpu_is_asked_for_exact_division_only_if_it_offers_that)
{
    setenv("STAND_IN_VENDOR", _i ? "intel" : "nvidia", 1);
    setenv("FITCL_CACHE", "off", 1);
    setenv("FITCL_DUMP", test_temporary(""), 1);
    static const char source[] = "#define FIT_REDUCE FIT_MEAN\n"
                                 "float term(const float *x, int n, int row, const float *t)\n"
                                 "{ return x[0] / t[row]; }\n";
    const float divisors[] = {33, 11, 3}, genomes[] = {33, 66};
    float scores[2] = {0};
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        NULL,
        FITCL_FUNCTION(.source = source, .genes = 1,
                       .data = FITCL_DATA_SETS({"t", .values = divisors, .rows = 3})),
        &error);
    assert_ok(evaluator, error);
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = genomes, .count = 2, .fitness = scores),
                              &error),
              error);
    ck_assert(scores[0] == 5 && scores[1] == 10);
    fitcl_evaluator_destroy(evaluator);

    /* Both the kernel of the terms and that of their mean take one way or the other. */
    ck_assert_int_eq(stand_in.rounding_builds > 1, !_i);
    const char *dumps =
        RUN("/bin/sh", "-c", "grep -l '^#define FITCL_ROUGH_DIVISION' \"$FITCL_DUMP\"/*.cl | wc -l")
            .output;
    ck_assert_int_eq(strtol(dumps, NULL, 10) > 1, _i);
}
END_TEST

START_TEST(a_forked_child_is_refused_before_the_coder_reaches_the_driver)
{
    fitcl_error error;
    fitcl_rle *coder = fitcl_rle_create(NULL, &error);
    assert_ok(coder, error);
    pid_t child = fork();
    if (child == 0) {
        uint32_t keys[] = {4, 4, 7};
        fitcl_error errors[2] = {0};
        fitcl_rle_encode(coder, FITCL_RLE_ENCODING(.key_bits = 32, .keys.host = keys, .count = 3),
                         NULL, &errors[0]);
        fitcl_rle_decode(coder,
                         FITCL_RLE_DECODING(.key_bits = 32, .values.host = keys,
                                            .lengths.host = keys, .runs = 3),
                         NULL, &errors[1]);
        _exit(!strstr(errors[0].message, "Fork before") +
              2 * !strstr(errors[1].message, "Fork before"));
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    fitcl_rle_destroy(coder);
}
END_TEST

void add_tests(Suite *suite)
{
    if (!test_is_on_pocl("the stand-in for GPUs"))
        return;
    TCase *transfers = test_case(suite, "transfers", "");
    tcase_add_test(transfers, the_stand_in_starts_nothing_before_a_flush);
    tcase_add_test(transfers, eight_gpus_are_built_at_once_and_all_score);
    tcase_add_loop_test(transfers, a_large_batch_is_uploaded_in_pieces_while_kernels_run, 0, 3);
    tcase_add_test(transfers, genomes_in_the_evaluators_own_memory_are_not_staged);
    tcase_add_test(transfers, a_gpu_that_shares_memory_copies_no_genomes);
    tcase_add_loop_test(test_case(suite, "arithmetic", ""),
                        a_gpu_is_asked_for_exact_division_only_if_it_offers_that, 0, 2);
    TCase *failures = test_case(suite, "failures", "");
    tcase_add_loop_test(failures, a_lack_of_memory_makes_smaller_slices_and_kills_nothing, 0, 2);
    tcase_add_test(failures, a_kernel_that_kills_a_gpu_spares_the_others_and_that_gpu_is_left_out);
    tcase_add_test(failures, a_gpu_that_another_evaluator_killed_passes_its_work_on);
    tcase_add_test(failures, what_is_enqueued_costs_one_wait_and_its_death_shows_there);
    tcase_add_loop_test(failures, a_death_that_only_events_tell_of_is_not_missed, 0, 2);
    tcase_add_test(failures, a_gpu_that_stops_in_the_trial_of_a_wait_fails_that_wait);
    tcase_add_test(failures, a_forked_child_is_refused_before_the_coder_reaches_the_driver);
}
