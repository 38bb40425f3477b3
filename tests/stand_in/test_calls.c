/* What calls send to a GPU, by the stand-in's counts. */
#include "base/clock.h"
#include "checksum.h"
#include "stand_in.h"

#include <fitcl/opencl.h>
#include <unistd.h>

enum { COUNT = 64 };
static int genomes[COUNT];
static float scores[COUNT];
static stand_in_gpu *const gpu = stand_in.gpus;

static void forget_counts(void)
{
    gpu->writes = gpu->launches = gpu->reads = gpu->other_commands = gpu->events =
        gpu->profiled_commands = gpu->waits = gpu->bytes = gpu->early_bytes = gpu->pageable_bytes =
            gpu->modelled_nanoseconds = 0;
}

/* It has a guard, and draws. */
static fitcl_evaluator *noisy_evaluator(const fitcl_options *options)
{
    static const char source[] = "float fitness(const int *x, const int *t)\n"
                                 "{ return t[*x] + fit_uniform(x, 0) / 2; }";
    setenv("FITCL_TEAM", "1", 1); /* or the clock decides whether rivals are timed */
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        options,
        FITCL_FUNCTION(.source = source, .genes = 1,
                       .data = FITCL_DATA_SETS({"t", .values = (int[]){10, 20, 30}, .rows = 3})),
        &error);
    assert_ok(evaluator, error);
    for (int i = 0; i < COUNT; i++)
        genomes[i] = i % 3;
    return evaluator;
}

static cl_context context_of(cl_command_queue queue)
{
    cl_context context;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    return context;
}

static fitcl_resident place(const fitcl_evaluator *evaluator, size_t first)
{
    cl_context context = context_of(fitcl_evaluator_queue(evaluator, 0));
    return (fitcl_resident){
        .genomes = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof genomes, genomes, NULL),
        .fitness = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof scores, NULL, NULL),
        .count = COUNT,
        .first = first};
}

static void release(fitcl_resident part)
{
    clReleaseMemObject(part.genomes);
    clReleaseMemObject(part.fitness);
}

START_TEST(the_model_gives_the_measured_round_trips)
{
    static const size_t measured[] = {13500, 26000, 17000, 41000};
    setenv("STAND_IN_SLOWDOWN", "100", 1);
    fitcl_evaluator *evaluator = noisy_evaluator(NULL);
    const fitcl_resident part = place(evaluator, 0);
    cl_command_queue queue = fitcl_evaluator_queue(evaluator, 0);
    cl_device_id device;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    queue =
        clCreateCommandQueue(context_of(queue), device, _i % 2 * CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_program program = fitcl_evaluator_build(
        evaluator, 0, &(fitcl_stage){.source = "kernel void idle(int unused) {}"}, NULL);
    cl_kernel kernel = clCreateKernel(program, "idle", NULL);
    clSetKernelArg(kernel, 0, sizeof(int), genomes);
    forget_counts();
    const double start = fitcl_now();
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, &(size_t){1}, 0, NULL, NULL);
    for (int pair = 0; pair <= _i / 2; pair++) {
        clEnqueueWriteBuffer(queue, part.genomes, CL_FALSE, 0, 4, genomes, 0, NULL, NULL);
        clEnqueueReadBuffer(queue, part.genomes, CL_FALSE, 0, 4, scores, 0, NULL, NULL);
    }
    clFinish(queue);
    ck_assert_uint_eq(gpu->modelled_nanoseconds, measured[_i]);
    ck_assert_double_ge(fitcl_now() - start, 100 * 1e-9 * (double)measured[_i]);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    release(part);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

static const fitcl_batch small_batch = {sizeof small_batch, .genomes = genomes, .count = COUNT,
                                        .fitness = scores};

static void check_scores(const int *from, const float *found, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ck_assert(found[i] >= 10 + 10 * from[i] && found[i] <= 10.5 + 10 * from[i]);
}

/* Leaves the counts of a call that is neither the first nor a sample. */
static void call_untimed(fitcl_evaluator *evaluator)
{
    fitcl_error error;
    for (int call = 0; call < 2 || (call < 100 && gpu->profiled_commands); call++) {
        forget_counts();
        memset(scores, 0xa5, sizeof scores);
        assert_ok(!fitcl_evaluate(evaluator, &small_batch, &error), error);
    }
    ck_assert_uint_eq(gpu->other_commands + gpu->events + gpu->profiled_commands, 0);
}

START_TEST(a_call_is_a_write_a_launch_and_a_read_and_one_for_the_guards)
{
    fitcl_evaluator *evaluator = noisy_evaluator(NULL);
    for (int round = 0; round < 2; round++) {
        call_untimed(evaluator);
        check_scores(genomes, scores, COUNT);
        ck_assert(gpu->writes == 1 && gpu->launches == 1 && gpu->reads == 2 && gpu->waits == 1);
        ck_assert_uint_eq(gpu->pageable_bytes, 0);
        genomes[5] += 3;
        ck_assert_int_eq(fitcl_evaluate(evaluator, &small_batch, NULL), FITCL_ERROR_FAULT);
        genomes[5] -= 3;
    }
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_descriptors_indices_are_sent_only_when_they_change)
{
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_create(
        NULL,
        FITCL_DESCRIPTOR(.source = "kernel void own(global const int *x, global const uint *at,"
                                   "                uint n, global float *y)"
                                   "{ uint i = get_global_id(0); if (i < n) y[i] = at[i] + x[i]; }",
                         .gene_type = FITCL_I32, .genes = 1,
                         .stages = FITCL_STAGES(
                             {.kernel = "own",
                              .arguments = FITCL_ARGUMENTS(
                                  FITCL_ARG("x", FITCL_GENOMES), FITCL_ARG("at", FITCL_INDICES),
                                  FITCL_ARG("n", FITCL_COUNT),
                                  FITCL_ARG("y", FITCL_RESULT, .type = FITCL_F32, .columns = 1))})),
        &error);
    assert_ok(evaluator, error);
    fitcl_batch some = small_batch;
    some.indices = (uint32_t[]){9, 4};
    some.index_count = 2;
    for (int round = 0; round < 2; round++) {
        call_untimed(evaluator);
        ck_assert(gpu->writes == 1 && gpu->launches == 1 && gpu->reads == 1);
        assert_ok(!fitcl_evaluate(evaluator, &some, &error), error);
        for (int i = 0; i < COUNT; i++)
            ck_assert(scores[i] == (float)i);
    }
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(samples_give_every_call_its_device_times)
{
    setenv("STAND_IN_SLOWDOWN", "20", 1); /* so that the calls span several samples */
    fitcl_evaluator *evaluator = noisy_evaluator(NULL);
    const fitcl_device_statistics *device = fitcl_evaluator_device_statistics(evaluator, 0);
    double seconds = 0, samples = 0;
    for (int call = 0; call < 150; call++) {
        forget_counts();
        ck_assert_int_eq(fitcl_evaluate(evaluator, &small_batch, NULL), FITCL_OK);
        ck_assert(device->seconds > 0 && device->transfer_seconds > 0);
        ck_assert(device->seconds <= fitcl_evaluator_statistics(evaluator)->seconds);
        seconds += fitcl_evaluator_statistics(evaluator)->seconds;
        samples += gpu->profiled_commands > 0;
    }
    ck_assert(samples >= 3 && samples <= 1 + seconds / 0.01);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

enum { MANY = 100000 };
static int genes[MANY];
static float given[MANY];

/* The first is held up in its queue. The batch `faulty` has a fault, and `fatal` stops the GPU. */
static void submit_two(fitcl_evaluator *evaluator, int faulty, int fatal)
{
    fitcl_error error;
    /* Its two slices give both slots their memory. */
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = genes, .count = MANY, .fitness = given),
                              &error),
              error);
    memcpy(genes, genomes, sizeof genomes);
    genes[3] = faulty == 0 ? 7 : 1;
    genes[COUNT + 4] = faulty == 1 ? 7 : 2;
    memset(given, 0xa5, sizeof given);
    cl_command_queue queue = fitcl_evaluator_queue(evaluator, 0);
    cl_event gate = clCreateUserEvent(context_of(queue), NULL);
    clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL);
    forget_counts();
    for (size_t i = 0; i < 2; i++) {
        stand_in.fatal_launches = (int)i == fatal;
        assert_ok(!fitcl_submit(evaluator,
                                FITCL_BATCH(.genomes = genes + i * COUNT, .count = COUNT,
                                            .fitness = given + i * COUNT),
                                &error),
                  error);
        do
            usleep(3000);
        while (gpu->launches <= i);
    }
    ck_assert(!fitcl_poll(evaluator));
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
}

START_TEST(a_second_submitted_batch_is_sent_while_the_first_runs)
{
    fitcl_evaluator *evaluator = noisy_evaluator(NULL);
    submit_two(evaluator, _i, -1);
    fitcl_error error;
    for (size_t i = 0; i < 2; i++) {
        const bool is_faulty = i == (size_t)_i;
        ck_assert_int_eq(fitcl_wait(evaluator, &error), is_faulty ? FITCL_ERROR_FAULT : FITCL_OK);
        if (is_faulty)
            assert_contains(error.message, i ? "individual 4 " : "individual 3 ");
        else
            check_scores(genes + i * COUNT, given + i * COUNT, COUNT);
    }
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_second_batch_that_stops_a_gpu_is_not_passed_on_to_the_next)
{
    setenv("STAND_IN_GPUS", "2", 1);
    fitcl_evaluator *evaluator = noisy_evaluator(FITCL_OPTIONS(.weights = (double[]){1, 0}));
    submit_two(evaluator, -1, 1);
    for (int batch = 0; batch < 2; batch++) {
        fitcl_error error;
        ck_assert_int_eq(fitcl_wait(evaluator, &error), FITCL_ERROR_DEVICE);
        assert_contains(error.message, "watchdog");
    }
    ck_assert_uint_eq(stand_in.gpus[1].launches, 0);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(an_enqueued_part_is_a_bare_launch)
{
    enum { GENERATIONS = 20 };
    fitcl_evaluator *evaluator = noisy_evaluator(NULL);
    const fitcl_resident one = place(evaluator, 0), other = place(evaluator, 1000);
    fitcl_error error;
    /* Until a round has no sample. */
    for (int round = 0; round < 2 || (round < 100 && gpu->events); round++) {
        forget_counts();
        for (int generation = 0; generation < GENERATIONS; generation++)
            assert_ok(!fitcl_enqueue(evaluator, FITCL_RESIDENTS(one, other), &error), error);
        assert_ok(!fitcl_wait(evaluator, &error), error);
    }
    ck_assert_uint_eq(gpu->launches, 2 * GENERATIONS);
    ck_assert(gpu->reads == 1 && gpu->waits == 1);
    ck_assert_uint_eq(gpu->writes + gpu->other_commands + gpu->events + gpu->profiled_commands, 0);
    release(one);
    release(other);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(the_first_fault_among_enqueued_parts_is_the_one_reported)
{
    fitcl_evaluator *evaluator = noisy_evaluator(NULL);
    const fitcl_resident sound = place(evaluator, 0);
    genomes[40] = genomes[50] = 7;
    const fitcl_resident first = place(evaluator, 1000);
    genomes[2] = 9;
    const fitcl_resident later = place(evaluator, 0);
    fitcl_error error;
    fitcl_evaluator_set_generation(evaluator, 5000000000);
    fitcl_enqueue(evaluator, FITCL_RESIDENTS(sound), NULL);
    fitcl_enqueue(evaluator, FITCL_RESIDENTS(sound, first, later), NULL);
    fitcl_enqueue(evaluator, FITCL_RESIDENTS(later), NULL);
    ck_assert_int_eq(fitcl_wait(evaluator, &error), FITCL_ERROR_FAULT);
    assert_contains(error.message, "generation 5000000001: ");
    assert_contains(error.message, "index 7 ");
    assert_contains(error.message, "individual 1040 ");
    fitcl_enqueue(evaluator, FITCL_RESIDENTS(sound), NULL);
    assert_ok(!fitcl_wait(evaluator, &error), error);
    release(sound);
    release(first);
    release(later);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

void add_tests(Suite *suite)
{
    if (!test_is_on_pocl("the stand-in for GPUs"))
        return;
    tcase_add_loop_test(test_case(suite, "model", ""), the_model_gives_the_measured_round_trips, 0,
                        4);
    TCase *calls = test_case(suite, "calls", "");
    tcase_add_test(calls, a_call_is_a_write_a_launch_and_a_read_and_one_for_the_guards);
    tcase_add_test(calls, a_descriptors_indices_are_sent_only_when_they_change);
    tcase_add_test(calls, samples_give_every_call_its_device_times);
    tcase_add_loop_test(calls, a_second_submitted_batch_is_sent_while_the_first_runs, 0, 3);
    tcase_add_test(calls, a_second_batch_that_stops_a_gpu_is_not_passed_on_to_the_next);
    tcase_add_test(calls, an_enqueued_part_is_a_bare_launch);
    tcase_add_test(calls, the_first_fault_among_enqueued_parts_is_the_one_reported);
}
