/*
 * The commands of a call on the tests' stand-in for a GPU, and their time by its model of an H200.
 * Nothing here is measured. The model leaves out the kernel's work and the host's, its copy
 * included.
 */
#include "bench.h"
#include "stand_in.h"

#include <fitcl/opencl.h>
#include <stdio.h>
#include <stdlib.h>

/* It has a guard, and draws. */
static const char SOURCE[] = "float fitness(const float *x, int n)"
                             "{ return x[(int)x[0]] + x[n - 1] + fit_uniform(x, 0); }";

typedef struct scenario {
    const char *name;
    size_t count, genes;
    int calls;
    bool is_enqueued;
} scenario;

typedef struct cost {
    size_t nanoseconds, writes, launches, reads, others, events;
} cost;

static cost take_counts(void)
{
    stand_in_gpu *gpu = stand_in.gpus;
    return (cost){atomic_exchange(&gpu->modelled_nanoseconds, 0),
                  atomic_exchange(&gpu->writes, 0),
                  atomic_exchange(&gpu->launches, 0),
                  atomic_exchange(&gpu->reads, 0),
                  atomic_exchange(&gpu->other_commands, 0),
                  atomic_exchange(&gpu->events, 0)};
}

static int by_time(const void *one, const void *other)
{
    const size_t a = ((const cost *)one)->nanoseconds, b = ((const cost *)other)->nanoseconds;
    return (a > b) - (a < b);
}

static void print(const char *name, const cost *of)
{
    printf("%-38s %9.1f %7zu %9zu %6zu %7zu %7zu\n", name, 1e-3 * (double)of->nanoseconds,
           of->writes, of->launches, of->reads, of->others, of->events);
}

static fitcl_resident place(const fitcl_evaluator *evaluator, const scenario *what, float *genomes)
{
    cl_context context;
    clGetCommandQueueInfo(fitcl_evaluator_queue(evaluator, 0), CL_QUEUE_CONTEXT, sizeof context,
                          &context, NULL);
    const size_t bytes = what->count * sizeof *genomes;
    return (fitcl_resident){
        .genomes =
            clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes * what->genes, genomes, NULL),
        .fitness = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, NULL),
        .count = what->count};
}

static void simulate(const scenario *what)
{
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        NULL, FITCL_FUNCTION(.source = SOURCE, .genes = what->genes), &error);
    bench_require(evaluator, &error);
    float *genomes = bench_allocate(what->count * what->genes, sizeof *genomes),
          *scores = bench_allocate(what->count, sizeof *scores);
    const fitcl_batch *batch =
        FITCL_BATCH(.genomes = genomes, .count = what->count, .fitness = scores);
    const fitcl_resident part =
        what->is_enqueued ? place(evaluator, what, genomes) : (fitcl_resident){0};
    cost *costs = bench_allocate((size_t)what->calls, sizeof *costs);
    for (int call = -2; call < what->calls; call++) {
        take_counts();
        bench_require(what->is_enqueued && call >= 0
                          ? !fitcl_enqueue(evaluator, FITCL_RESIDENTS(part), &error)
                          : !fitcl_evaluate(evaluator, batch, &error),
                      &error);
        costs[call < 0 ? 0 : call] = take_counts();
    }
    qsort(costs, (size_t)what->calls, sizeof *costs, by_time);
    print(what->name, &costs[what->calls / 2]);
    print("  the dearest", &costs[what->calls - 1]);
    fitcl_evaluator_destroy(evaluator);
    if (what->is_enqueued) {
        clReleaseMemObject(part.genomes);
        clReleaseMemObject(part.fitness);
    }
    free(costs);
    free(genomes);
    free(scores);
}

int main(void)
{
    static const scenario scenarios[] = {
        {"fitcl_evaluate, 64 x 8", 64, 8, 1001, false},
        {"fitcl_enqueue, 256 x 30", 256, 30, 1001, true},
        {"fitcl_evaluate, 1,024 x 1,024 (4 MiB)", 1024, 1024, 51, false},
        {"fitcl_evaluate, 256 MiB", 65536, 1024, 3, false},
    };
    setenv("FITCL_TEAM", "1", 1);
    printf("The median call on a simulated GPU. Its microseconds are MODELLED, not measured.\n");
    printf("%-38s %9s %7s %9s %6s %7s %7s\n", "", "modelled", "writes", "launches", "reads",
           "others", "events");
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
        simulate(&scenarios[i]);
    return 0;
}
