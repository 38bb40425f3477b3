/*
 * bench_functions [WORKLOAD | small | break_even]...
 *
 * Each function here runs as a fitness function with default settings, from row-major genomes in
 * host memory to scores in host memory. It takes turns with the same source as
 *
 *   Plain C        -O3 -march=native under `omp parallel for`
 *   Best C         that with -ffast-math, and so libmvec; the faster of `for` and `for simd`
 *   simple kernel  one work-item per individual, through a descriptor (the first four workloads)
 *
 * All must agree with Plain C. The columns t and y are a noisy sine wave over [0, 5]. break_even
 * looks for the smallest batch, in powers of two, from which fitcl beats Best C. `small` is the
 * last three workloads, which stay out of the mean, and a batch of one.
 */
#include "base/element.h"
#include "base/text.h"
#include "baseline.h"
#include "bench.h"
#include "seeded.h"
#include "simple.cl.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TURNS = 5, SLOW_TURNS = 1, REFERENCE_WORKLOADS = 4, SMALL_WORKLOADS = 3, BYTE_VALUES = 32 };
static const double AGREEMENT = 1e-3, GOAL = 2;

typedef struct workload {
    const char *name;
    size_t count, rows;
    double floor;
    bool by_rows;
    const baseline *plain, *best;
} workload;

#define X(name, ...) extern const baseline name##_plain, name##_best;
WORKLOADS
#undef X
#define X(name, ...) {#name, __VA_ARGS__, &name##_plain, &name##_best},
static const workload workloads[] = {WORKLOADS};
enum { WORKLOAD_COUNT = sizeof workloads / sizeof *workloads };

typedef struct inputs {
    const workload *shape;
    size_t count;
    void *genomes, *t, *y;
} inputs;

typedef struct contender {
    const inputs *given;
    baseline_loop *loop;
    fitcl_evaluator *evaluator;
    void *scores;
} contender;

static void *allocate(size_t count, fitcl_type type)
{
    return bench_allocate(count, fitcl_type_bytes(type, 1));
}

static inputs make_inputs(const workload *shape)
{
    const baseline *code = shape->plain;
    fitcl_type real = code->score_type;
    size_t rows = shape->rows ? shape->rows : 1, genes = shape->count * code->genes;
    inputs made = {shape, shape->count, allocate(genes, code->gene_type), allocate(rows, real),
                   allocate(rows, real)};
    bool are_bytes = code->gene_type == FITCL_U8, are_parameters = shape->rows || code->genes == 4;
    double low = are_bytes ? 0 : are_parameters ? 0.1 : -5.12;
    double high = are_bytes ? BYTE_VALUES : are_parameters ? 2.1 : 5.12;
    uint64_t state = 1;
    for (size_t i = 0; i < genes; i++) {
        double gene = seeded_uniform(&state, low, high);
        fitcl_element_store(code->gene_type, made.genomes, i, are_bytes ? floor(gene) : gene);
    }
    for (size_t row = 0; row < rows; row++) {
        double t = 5.0 * (double)row / (double)rows;
        fitcl_element_store(real, made.t, row, t);
        fitcl_element_store(real, made.y, row, sin(2 * t) + seeded_uniform(&state, -0.1, 0.1));
    }
    return made;
}

static void free_inputs(inputs *given)
{
    free(given->genomes);
    free(given->t);
    free(given->y);
}

static fitcl_evaluator *function_evaluator(const inputs *given)
{
    const workload *shape = given->shape;
    fitcl_type real = shape->plain->score_type;
    const fitcl_data_set data[] = {{"t", real, given->t, shape->rows, 1},
                                   {"y", real, given->y, shape->rows, 1}};
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        BENCH_OPTIONS(),
        FITCL_FUNCTION(.source = shape->plain->source,
                       .defines = FITCL_DEFINES({"REAL", .text = fitcl_type_kernel_name(real)}),
                       .genes = shape->plain->genes, .data = FITCL_LIST(data, shape->rows ? 2 : 0)),
        &error);
    bench_require(evaluator != NULL, &error);
    return evaluator;
}

static fitcl_evaluator *simple_evaluator(const inputs *given)
{
    const workload *shape = given->shape;
    size_t rows = shape->rows ? shape->rows : 1;
    /* OpenCL C has the maths functions without a header. */
    const char *function = shape->plain->source, *header = strstr(function, "math.h>");
    fitcl_text source = {0};
    fitcl_text_printf(&source, "%s%s", simple_cl, header ? strchr(header, '\n') : function);
    const fitcl_stage stage = {
        .kernel = "simple",
        .source = source.data,
        .defines = FITCL_DEFINES({"BY_ROWS", .value = shape->by_rows},
                                 {"TAKES_DATA", .value = shape->rows > 0}),
        .arguments = FITCL_ARGUMENTS(
            FITCL_ARG("genomes", FITCL_GENOMES), FITCL_ARG("count", FITCL_COUNT),
            FITCL_ARG("t", FITCL_DATA, .type = FITCL_F32, .values = given->t, .rows = rows),
            FITCL_ARG("y", FITCL_DATA, .type = FITCL_F32, .values = given->y, .rows = rows),
            FITCL_ARG("scores", FITCL_RESULT, .type = FITCL_F32))};
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_create(
        NULL, FITCL_DESCRIPTOR(.genes = shape->plain->genes, .stages = FITCL_LIST(&stage, 1)),
        &error);
    bench_require(evaluator != NULL, &error);
    fitcl_text_free(&source);
    return evaluator;
}

static void run(void *user)
{
    const contender *self = user;
    const inputs *given = self->given;
    fitcl_error error;
    if (self->loop)
        self->loop(given->genomes, self->scores, (int)given->count, (int)given->shape->plain->genes,
                   given->t, given->y, NULL);
    else
        bench_require(!fitcl_evaluate(self->evaluator,
                                      FITCL_BATCH(.genomes = given->genomes, .count = given->count,
                                                  .fitness = self->scores),
                                      &error),
                      &error);
}

static contender enter(const inputs *given, baseline_loop *loop, fitcl_evaluator *evaluator)
{
    return (contender){given, loop, evaluator,
                       allocate(given->shape->count, given->shape->plain->score_type)};
}

static void leave(contender *self)
{
    fitcl_evaluator_destroy(self->evaluator);
    free(self->scores);
}

static double score_of(const contender *self, size_t i)
{
    return fitcl_element_value(self->given->shape->plain->score_type, self->scores, i);
}

static void require_agreement(const bench_contender *checked, const contender *plain)
{
    for (size_t i = 0; i < plain->given->count; i++) {
        double value = score_of(checked->user, i), expected = score_of(plain, i);
        if (!(fabs(value - expected) <= AGREEMENT * fabs(expected))) {
            fprintf(stderr, "%s scores individual %zu as %.9g, Plain C as %.9g\n", checked->name, i,
                    value, expected);
            exit(1);
        }
    }
}

/* Returns fitcl's speed over Best C's. */
static double race(size_t index)
{
    enum { FITCL, BEST, BEST_SIMD, PLAIN, SIMPLE, ALL };
    const workload *shape = &workloads[index];
    const baseline *best = shape->best;
    bool with_simple = index < REFERENCE_WORKLOADS;
    inputs given = make_inputs(shape);
    contender entered[ALL] = {
        enter(&given, NULL, function_evaluator(&given)), enter(&given, best->parallel, NULL),
        enter(&given, best->parallel_simd, NULL), enter(&given, shape->plain->parallel, NULL),
        enter(&given, NULL, with_simple ? simple_evaluator(&given) : NULL)};
    bench_contender timed[ALL] = {{.name = "fitcl"},
                                  {.name = "Best C, parallel for"},
                                  {.name = "Best C, parallel for simd"},
                                  {.name = "Plain C"},
                                  {.name = "simple kernel"}};
    for (size_t i = 0; i < ALL; i++)
        timed[i] =
            (bench_contender){timed[i].name, run, &entered[i], .openmp = entered[i].loop != NULL};
    printf("%s: %zu x %zu %s, %zu rows, %zu lanes\n", shape->name, shape->count,
           shape->plain->genes, fitcl_type_name(shape->plain->gene_type), shape->rows,
           fitcl_evaluator_device_statistics(entered[FITCL].evaluator, 0)->lanes);
    bench_race(timed, SIMPLE, TURNS);
    if (with_simple)
        bench_race(timed + SIMPLE, 1, SLOW_TURNS);
    for (size_t i = 0; i < SIMPLE + (size_t)with_simple; i++)
        require_agreement(&timed[i], &entered[PLAIN]);
    double ratio = fmin(timed[BEST].seconds, timed[BEST_SIMD].seconds) / timed[FITCL].seconds;
    bench_report_ratio("over Best C", ratio, shape->floor);
    bench_report_ratio("over Plain C", timed[PLAIN].seconds / timed[FITCL].seconds, 0);
    for (size_t i = 0; i < ALL; i++)
        leave(&entered[i]);
    free_inputs(&given);
    return ratio;
}

static void report_break_even(const workload *shape)
{
    const baseline *best = shape->best;
    inputs given = make_inputs(shape);
    contender fitcl = enter(&given, NULL, function_evaluator(&given)),
              loop = enter(&given, best->parallel, NULL),
              simd = enter(&given, best->parallel_simd, NULL);
    size_t wins = 0;
    for (given.count = 1; given.count <= shape->count && wins < 3; given.count *= 2) {
        printf("%s, a batch of %zu\n", shape->name, given.count);
        bench_contender timed[] = {{"fitcl", run, &fitcl, .seconds = 0},
                                   {"Best C, parallel for", run, &loop, .openmp = true},
                                   {"Best C, parallel for simd", run, &simd, .openmp = true}};
        bench_race(timed, 3, 3);
        wins = timed[0].seconds < fmin(timed[1].seconds, timed[2].seconds) ? wins + 1 : 0;
    }
    if (wins)
        printf("%s: fitcl beats Best C from a batch of %zu\n", shape->name, given.count >> wins);
    else
        printf("%s: fitcl does not beat Best C\n", shape->name);
    leave(&fitcl);
    leave(&loop);
    leave(&simd);
    free_inputs(&given);
}

/* The whole call, which bounds what fitcl adds to the function's own time. */
static void report_one(const workload *shape)
{
    inputs given = make_inputs(shape);
    contender fitcl = enter(&given, NULL, function_evaluator(&given));
    given.count = 1;
    printf("one individual of %zu genes\n", shape->plain->genes);
    bench_contender timed = {"fitcl", run, &fitcl, .seconds = 0};
    bench_race(&timed, 1, TURNS);
    printf("  a call takes %.1f us (at most 5 more than the function)\n", 1e6 * timed.seconds);
    leave(&fitcl);
    free_inputs(&given);
}

static int compare_ratios(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static void summarise(double *ratios, size_t count)
{
    double logarithms = 0;
    for (size_t i = 0; i < count; i++)
        logarithms += log(ratios[i]);
    qsort(ratios, count, sizeof *ratios, compare_ratios);
    printf("geometric mean of %zu over Best C: %.2fx (goal %.2fx), median %.2fx\n", count,
           exp(logarithms / (double)count), GOAL,
           (ratios[(count - 1) / 2] + ratios[count / 2]) / 2);
}

int main(int argc, char **argv)
{
    fitcl_prepare_process();
    bench_print_devices();
    double ratios[WORKLOAD_COUNT];
    size_t raced = 0;
    for (size_t i = 0; i < WORKLOAD_COUNT - SMALL_WORKLOADS; i++)
        if (bench_selected(argc, argv, workloads[i].name))
            ratios[raced++] = race(i);
    if (raced > 1)
        summarise(ratios, raced);
    for (size_t i = WORKLOAD_COUNT - SMALL_WORKLOADS; i < WORKLOAD_COUNT; i++)
        if (bench_selected(argc, argv, "small") || bench_selected(argc, argv, workloads[i].name))
            race(i);
    if (bench_selected(argc, argv, "small"))
        report_one(&workloads[WORKLOAD_COUNT - SMALL_WORKLOADS]);
    for (size_t i = 0; i < REFERENCE_WORKLOADS && bench_selected(argc, argv, "break_even"); i++)
        report_break_even(&workloads[i]);
    return 0;
}
