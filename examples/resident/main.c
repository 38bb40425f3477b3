/* Breeds and scores on every device. The host looks once in a hundred generations. */
#include "climb.cl.h"

#include <fitcl/fitcl.h>
#include <fitcl/opencl.h>
#include <math.h>
#include <stdio.h>

enum { GENES = 8, COUNT = 256, GENERATIONS = 600, MOST_DEVICES = 16 };

static const char *source = "float fitness(const float *x, int n) {"
                            "    float sum = 0;"
                            "    for (int j = 0; j < n; j++)"
                            "        sum += fabsf(x[j] - j);"
                            "    return sum;"
                            "}";

enum { PARENTS, COSTS, CHILDREN, CHILD_COSTS, BUFFERS };
typedef struct island {
    cl_command_queue queue;
    cl_kernel climb;
    cl_mem buffers[BUFFERS];
    float costs[COUNT];
} island;

static island islands[MOST_DEVICES];
static fitcl_resident parts[MOST_DEVICES];
static size_t island_count;
static fitcl_error error;

static bool check(cl_int code, const char *call)
{
    return !code || !fitcl_fail_opencl(&error, code, call);
}

static bool add_island(fitcl_evaluator *evaluator, size_t device)
{
    const fitcl_stage stage = {.source = climb_cl,
                               .defines = FITCL_DEFINES({"GENES", .value = GENES})};
    cl_program program = fitcl_evaluator_build(evaluator, device, &stage, &error);
    if (!program)
        return false;
    island *added = &islands[island_count];
    cl_context context;
    cl_int code;
    clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof context, &context, NULL);
    added->queue = fitcl_evaluator_queue(evaluator, device);
    added->climb = clCreateKernel(program, "climb", &code);
    clReleaseProgram(program);
    for (cl_uint i = 0; i < BUFFERS && !code; i++) {
        size_t floats = i == PARENTS || i == CHILDREN ? COUNT * GENES : COUNT;
        added->buffers[i] =
            clCreateBuffer(context, CL_MEM_READ_WRITE, floats * sizeof(float), NULL, &code);
        code = code ? code : clSetKernelArg(added->climb, i, sizeof(cl_mem), &added->buffers[i]);
    }
    const cl_uint first = (cl_uint)island_count * COUNT;
    parts[island_count++] = (fitcl_resident){device, added->buffers[CHILDREN],
                                             added->buffers[CHILD_COSTS], COUNT, first};
    return check(code ? code : clSetKernelArg(added->climb, BUFFERS, sizeof first, &first),
                 "setting up an island");
}

static bool breed_and_score(fitcl_evaluator *evaluator, cl_uint generation)
{
    const size_t items = COUNT;
    cl_int code = CL_SUCCESS;
    for (island *at = islands; at < islands + island_count && !code; at++) {
        clSetKernelArg(at->climb, BUFFERS + 1, sizeof generation, &generation);
        code = clEnqueueNDRangeKernel(at->queue, at->climb, 1, NULL, &items, NULL, 0, NULL, NULL);
    }
    return check(code, "clEnqueueNDRangeKernel") &&
           !fitcl_enqueue(evaluator, (fitcl_residents)FITCL_LIST(parts, island_count), &error);
}

/* The wait finishes the queues, and so these reads too. */
static bool report(fitcl_evaluator *evaluator, cl_uint generation)
{
    cl_int code = CL_SUCCESS;
    for (island *at = islands; at < islands + island_count && !code; at++)
        code = clEnqueueReadBuffer(at->queue, at->buffers[COSTS], CL_FALSE, 0, sizeof at->costs,
                                   at->costs, 0, NULL, NULL);
    if (fitcl_wait(evaluator, &error) || !check(code, "clEnqueueReadBuffer"))
        return false;
    float best = INFINITY;
    for (size_t i = 0; i < island_count * COUNT; i++)
        best = fminf(best, islands[i / COUNT].costs[i % COUNT]);
    printf("generation %u on %zu devices: best %g\n", generation, island_count, best);
    return true;
}

int main(void)
{
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        NULL, FITCL_FUNCTION(.source = source, .genes = GENES), &error);
    bool going = evaluator;
    for (size_t device = 0; going && device < MOST_DEVICES; device++)
        if (fitcl_evaluator_queue(evaluator, device))
            going = add_island(evaluator, device);
    for (cl_uint generation = 0; going && generation <= GENERATIONS; generation++)
        going = breed_and_score(evaluator, generation) &&
                (generation == 0 || generation % 100 || report(evaluator, generation));
    if (!going)
        fprintf(stderr, "%s\n", error.message);

    for (island *at = islands; at < islands + island_count; at++) {
        for (int i = 0; i < BUFFERS && at->buffers[i]; i++)
            clReleaseMemObject(at->buffers[i]);
        if (at->climb)
            clReleaseKernel(at->climb);
    }
    fitcl_evaluator_destroy(evaluator);
    return !going;
}
