/*
 * The built-in problems beside C. Usage: bench_problems [tsp|qap|knapsack|maxsat|sphere|...]...
 *
 * All contenders score the same seeded population in host memory into host memory, taking turns.
 * fitcl runs with its default settings. Best C is the fastest of the forms in baselines.c and
 * tours.c, built with -O3 -march=native -ffast-math -fopenmp. Integer scores must be equal, and
 * real ones agree to 1e-4.
 */
#include "base/checked.h"
#include "baselines.h"
#include "bench.h"
#include "instances.h"
#include "seeded.h"

#include "simple_tsp.cl.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TURNS = 7, MOST_FORMS = 4, MOST_CONTENDERS = MOST_FORMS + 3, MOST_ARRAYS = 8 };

typedef struct c_form {
    const char *name;
    baseline *run;
} c_form;

typedef struct benchmark {
    const char *name;
    size_t count;
    double floor;
    c_form forms[MOST_FORMS];
} benchmark;

#define BOTH_PRAGMAS(name)                                                                         \
    {                                                                                              \
        {"C, parallel for", name##_for},                                                           \
        {                                                                                          \
            "C, parallel for simd", name##_simd                                                    \
        }                                                                                          \
    }

static const benchmark BENCHMARKS[] = {
    {"tsp",
     16384,
     1.1,
     {{"C, parallel for", best_tsp_for},
      {"C, parallel for simd", best_tsp_simd},
      {"C, 16-bit matrix", best_short_tsp_for},
      {"C, 16-bit matrix, simd", best_short_tsp_simd}}},
    {"qap", 4096, 1.2, BOTH_PRAGMAS(qap)},
    {"knapsack",
     4096,
     1.5,
     {{"C, a reduction per word", knapsack_by_words}, {"C, a sum per lane", knapsack_by_lanes}}},
    {"maxsat",
     16384,
     20,
     {{"C, packed bits", maxsat_packed},
      {"C, unpacked bits", maxsat_unpacked},
      {"C, unpacked, 3-SAT only", maxsat_three_literals}}},
    {"sphere", 65536, 1, BOTH_PRAGMAS(sphere)},
    {"rastrigin", 65536, 1, BOTH_PRAGMAS(rastrigin)},
    {"rosenbrock", 65536, 1, BOTH_PRAGMAS(rosenbrock)},
    {"ackley", 65536, 1, BOTH_PRAGMAS(ackley)},
    {"griewank", 65536, 1, BOTH_PRAGMAS(griewank)},
};

/* Freed together after each benchmark. */
static void *arrays[MOST_ARRAYS];
static size_t array_count;

static void *allocate(size_t count, size_t size)
{
    return arrays[array_count++] = bench_allocate(count, size);
}

static void *make_population(const problem *subject, size_t count)
{
    size_t genes = subject->genes, bytes = fitcl_type_bytes(subject->gene_type, genes);
    void *genomes = allocate(count, bytes);
    uint64_t seed = 7;
    if (subject->genome == GENOME_BITS)
        for (size_t i = 0; i < count * bytes / sizeof(uint32_t); i++)
            ((uint32_t *)genomes)[i] = (uint32_t)seeded_bits(&seed);
    if (subject->genome == GENOME_REALS)
        for (size_t i = 0; i < count * genes; i++)
            ((float *)genomes)[i] = (float)seeded_uniform(&seed, subject->low, subject->high);
    if (subject->genome == GENOME_PERMUTATION)
        for (size_t i = 0; i < count * genes; i++) {
            uint16_t *order = (uint16_t *)genomes + i / genes * genes;
            size_t other = seeded_below(&seed, i % genes + 1);
            order[i % genes] = order[other];
            order[other] = (uint16_t)(i % genes);
        }
    return genomes;
}

static void add_distances(workload *work, const tsp_instance *tsp)
{
    size_t cells = tsp->cities * tsp->cities;
    int32_t *matrix = allocate(cells, sizeof *matrix);
    uint16_t *short_matrix = allocate(cells, sizeof *short_matrix);
    for (size_t i = 0; i < cells; i++) {
        matrix[i] = (int32_t)tsp_distance(tsp, i / tsp->cities, i % tsp->cities);
        short_matrix[i] = (uint16_t)matrix[i];
    }
    work->a = matrix;
    work->short_a = short_matrix;
}

static const int32_t *padded_items(const int64_t *amounts, size_t items)
{
    int32_t *padded = allocate(fitcl_round_up(items, 32), sizeof *padded);
    for (size_t i = 0; i < items; i++)
        padded[i] = (int32_t)amounts[i];
    return padded;
}

static workload make_workload(const problem *subject, size_t count)
{
    workload work = {count, subject->genes, .genomes = make_population(subject, count),
                     .scores = allocate(count, 2 * sizeof(int64_t))};
    if (problem_tsp(subject)) {
        add_distances(&work, problem_tsp(subject));
    } else if (problem_qap(subject)) {
        work.a = problem_qap(subject)->a;
        work.b = problem_qap(subject)->b;
    } else if (problem_knapsack(subject)) {
        work.a = padded_items(problem_knapsack(subject)->values, work.genes);
        work.b = padded_items(problem_knapsack(subject)->weights, work.genes);
    } else if (problem_maxsat(subject)) {
        work.starts = problem_maxsat(subject)->starts;
        work.literals = problem_maxsat(subject)->literals;
        work.clauses = problem_maxsat(subject)->clauses;
    } else {
        float *frequency = allocate(REAL_GENES, sizeof *frequency);
        for (size_t j = 0; j < REAL_GENES; j++)
            frequency[j] = 1 / sqrtf((float)j + 1);
        work.frequency = frequency;
    }
    return work;
}

typedef struct device_run {
    fitcl_evaluator *evaluator;
    const workload *work;
} device_run;

static void run_evaluator(void *user)
{
    const device_run *run = user;
    fitcl_error error;
    bench_require(
        !fitcl_evaluate(run->evaluator,
                        FITCL_BATCH(.genomes = run->work->genomes, .count = run->work->count,
                                    .fitness = run->work->scores),
                        &error),
        &error);
}

static fitcl_evaluator *create_simple_tsp(const workload *work)
{
    fitcl_arguments arguments =
        FITCL_ARGUMENTS(FITCL_ARG("tours", FITCL_GENOMES), FITCL_ARG("count", FITCL_COUNT),
                        FITCL_ARG("matrix", FITCL_DATA, .type = FITCL_I32, .values = work->a,
                                  .size.fixed = work->genes * work->genes),
                        FITCL_ARG("cities", FITCL_SCALAR, .number = (double)work->genes),
                        FITCL_ARG("lengths", FITCL_RESULT, .type = FITCL_I64));
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_create(
        NULL,
        FITCL_DESCRIPTOR(.source = simple_tsp_cl, .gene_type = FITCL_U16, .genes = work->genes,
                         .stages = FITCL_STAGES({.kernel = "simple_tsp", .arguments = arguments})),
        &error);
    bench_require(evaluator != NULL, &error);
    return evaluator;
}

static bool reals_agree(const float *scores, const float *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(scores[i] - expected[i]) <= 1e-4F * fabsf(expected[i])))
            return false;
    return true;
}

static void require_agreement(const bench_contender *contenders, size_t count,
                              const device_run *run)
{
    const workload *work = run->work;
    const fitcl_statistics *shape = fitcl_evaluator_statistics(run->evaluator);
    size_t bytes = fitcl_type_bytes(shape->fitness_type, shape->fitness_columns * work->count);
    void *expected = allocate(1, bytes);
    for (size_t i = 0; i < count; i++) {
        memset(work->scores, 0xa5, bytes);
        contenders[i].run(contenders[i].user);
        if (i == 0)
            memcpy(expected, work->scores, bytes);
        if (shape->fitness_type == FITCL_F32 ? !reals_agree(work->scores, expected, work->count)
                                             : memcmp(work->scores, expected, bytes) != 0) {
            fprintf(stderr, "%s disagrees with fitcl\n", contenders[i].name);
            exit(1);
        }
    }
}

static void race(const benchmark *entry, const problem *subject, workload *work)
{
    fitcl_error error;
    device_run ours = {problem_evaluator(subject, BENCH_OPTIONS(), &error), work},
               simple = {NULL, work};
    bench_require(ours.evaluator != NULL, &error);
    bench_contender contenders[MOST_CONTENDERS] = {{"fitcl", run_evaluator, &ours, .seconds = 0}};
    size_t count = 1;
    for (size_t i = 0; i < MOST_FORMS && entry->forms[i].name; i++)
        contenders[count++] =
            (bench_contender){entry->forms[i].name, entry->forms[i].run, work, .openmp = true};
    size_t past_best = count;
    if (problem_tsp(subject)) {
        simple.evaluator = create_simple_tsp(work);
        contenders[count++] = (bench_contender){"Plain C", plain_tsp_for, work, .openmp = true};
        contenders[count++] =
            (bench_contender){"simple kernel", run_evaluator, &simple, .seconds = 0};
    }
    require_agreement(contenders, count, &ours);
    bench_race(contenders, count, TURNS);

    double best = INFINITY;
    for (size_t i = 1; i < past_best; i++)
        best = fmin(best, contenders[i].seconds);
    bench_report_ratio("over Best C", best / contenders[0].seconds, entry->floor);
    for (size_t i = past_best; i < count; i++) {
        char what[64];
        snprintf(what, sizeof what, "over %s", contenders[i].name);
        bench_report_ratio(what, contenders[i].seconds / contenders[0].seconds, 0);
    }
    fitcl_evaluator_destroy(simple.evaluator);
    fitcl_evaluator_destroy(ours.evaluator);
}

int main(int argc, char **argv)
{
    fitcl_prepare_process();
    bench_print_devices();
    for (size_t i = 0; i < FITCL_COUNT_OF(BENCHMARKS); i++) {
        const benchmark *entry = &BENCHMARKS[i];
        if (!bench_selected(argc, argv, entry->name))
            continue;
        problem subject;
        fitcl_error error;
        open_bench_problem(&subject, entry->name);
        bench_require(!problem_shape(&subject, subject.genes ? 0 : REAL_GENES, FITCL_F32, &error),
                      &error);
        printf(": %zu genomes of %zu genes\n", entry->count, subject.genes);
        workload work = make_workload(&subject, entry->count);
        race(entry, &subject, &work);
        problem_close(&subject);
        while (array_count > 0)
            free(arrays[--array_count]);
    }
    return 0;
}
