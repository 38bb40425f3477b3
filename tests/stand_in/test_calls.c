/* What calls send to a GPU, by the stand-in's counts. */
#include "base/clock.h"
#include "checksum.h"
#include "stand_in.h"

#include <fitcl/opencl.h>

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
static fitcl_evaluator *noisy_evaluator(void)
{
    static const char source[] = "float fitness(const int *x, const int *t)\n"
                                 "{ return t[*x] + fit_uniform(x, 0) / 2; }";
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        NULL,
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
    fitcl_evaluator *evaluator = noisy_evaluator();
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

START_TEST(an_enqueued_part_is_a_bare_launch)
{
    enum { GENERATIONS = 20 };
    fitcl_evaluator *evaluator = noisy_evaluator();
    const fitcl_resident one = place(evaluator, 0), other = place(evaluator, 1000);
    fitcl_error error;
    for (int round = 0; round < 2; round++) {
        forget_counts();
        for (int generation = 0; generation < GENERATIONS; generation++)
            assert_ok(!fitcl_enqueue(evaluator, FITCL_RESIDENTS(one, other), &error), error);
        assert_ok(!fitcl_wait(evaluator, &error), error);
    }
    ck_assert_uint_eq(gpu->launches, 2 * GENERATIONS);
    ck_assert(gpu->reads == 1 && gpu->waits == 1);
    ck_assert_uint_eq(gpu->writes + gpu->other_commands, 0);
    release(one);
    release(other);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(the_first_fault_among_enqueued_parts_is_the_one_reported)
{
    fitcl_evaluator *evaluator = noisy_evaluator();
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
    tcase_add_test(calls, an_enqueued_part_is_a_bare_launch);
    tcase_add_test(calls, the_first_fault_among_enqueued_parts_is_the_one_reported);
}
