/*
 * bench_corpus [FUNCTION | samples | holdout | lanes=N | untimed]...
 *
 * Each file in samples/ and holdout/ is an ordinary C fitness function. fitcl gets its text
 * unchanged, with default settings and so with guards, and is timed from genomes in host memory to
 * scores in host memory. It takes turns with
 *
 *   Plain C  -O3 -march=native under `omp parallel for`, the length known only at run time
 *   Best C   the fastest of that, and of `parallel for` and `parallel for simd` with -ffast-math,
 *            everything inlined and a constant length
 *   ISPC     the fastest build of the port in ispc/: 8 or 16 lanes, its own maths or libmvec
 *
 * A baseline counts only if 99% of its scores agree with Plain C's. If fitcl's do not, or it
 * refuses a function, the exit status is 1. lanes=N sets fitcl_function.lanes, to compare forms.
 * `untimed` only compares fitcl's scores with Plain C's.
 *
 * holdout/ has the same ten shapes as samples/ on other problems. It shows whether a gain carries
 * over, so the compiler should not be tuned on it.
 */
#include "bench.h"
#include "ports.h"
#include "scores.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TURNS = 5 };
enum { FITCL, PLAIN, BEST, BEST_SIMD, FIRST_PORT, MOST_CONTENDERS = FIRST_PORT + MOST_PORTS };
static const double FUNCTION_FLOOR = 0.9, SET_FLOOR = 2;
static const char LANES_PREFIX[] = "lanes=";

typedef struct request {
    size_t lanes;
    bool untimed;
    bool selected[SETS][SHAPES];
} request;

typedef struct contender {
    const inputs *given;
    fitcl_evaluator *evaluator; /* only one of these three is set */
    baseline_loop *loop;
    const port *build;
    void *scores;
} contender;

typedef struct field {
    size_t count;
    contender entered[MOST_CONTENDERS];
    bench_contender timed[MOST_CONTENDERS];
} field;

typedef struct tally {
    size_t count, failures;
    double ratios[SHAPES]; /* over Best C */
} tally;

static bool evaluate(const contender *self, fitcl_error *error)
{
    return !fitcl_evaluate(self->evaluator,
                           FITCL_BATCH(.genomes = self->given->genomes,
                                       .count = self->given->task->count, .fitness = self->scores),
                           error);
}

static void run(void *user)
{
    const contender *self = user;
    const inputs *given = self->given;
    fitcl_error error;
    if (self->loop)
        scores_run_loop(given, self->loop, given->task->count, self->scores);
    else if (self->build)
        port_run(self->build, given, self->scores);
    else
        bench_require(evaluate(self, &error), &error);
}

static void enter(field *all, const char *name, contender entrant)
{
    entrant.scores = bench_allocate(entrant.given->task->count, sizeof(double));
    all->entered[all->count] = entrant;
    all->timed[all->count] = (bench_contender){name, run, &all->entered[all->count],
                                               .openmp = entrant.evaluator == NULL};
    all->count++;
}

static void enter_all(field *all, const inputs *given, fitcl_evaluator *evaluator)
{
    const problem *task = given->task;
    enter(all, "fitcl", (contender){given, .evaluator = evaluator});
    enter(all, "Plain C", (contender){given, .loop = task->plain->parallel});
    enter(all, "Best C, parallel for", (contender){given, .loop = task->best->parallel});
    enter(all, "Best C, parallel for simd", (contender){given, .loop = task->best->parallel_simd});
    const port *builds[MOST_PORTS];
    size_t build_count = ports_find(task->name, builds);
    for (size_t i = 0; i < build_count; i++)
        enter(all, builds[i]->label, (contender){given, .build = builds[i]});
}

/* Prints a line about a contender that does not. */
static bool agrees_with_plain_c(const field *all, size_t index)
{
    const contender *plain = &all->entered[PLAIN];
    const problem *task = plain->given->task;
    return scores_agree(task, all->timed[index].name, all->entered[index].scores, plain->scores,
                        task->count);
}

/* The least time among those contenders that agree with Plain C; infinite if none does. */
static double fastest(const field *all, size_t from, size_t to)
{
    double seconds = INFINITY;
    for (size_t i = from; i < to; i++)
        if (agrees_with_plain_c(all, i))
            seconds = fmin(seconds, all->timed[i].seconds);
    return seconds;
}

/* Returns fitcl's speed over Best C's, or NaN if its scores are wrong. */
static double race(field *all)
{
    const fitcl_device_statistics *device =
        fitcl_evaluator_device_statistics(all->entered[FITCL].evaluator, 0);
    printf("  lanes: %zu%s%s\n", device->lanes, *device->reason ? ", " : "", device->reason);
    bench_race(all->timed, all->count, TURNS);
    if (!agrees_with_plain_c(all, FITCL))
        return NAN;
    double seconds = all->timed[FITCL].seconds;
    double best = fastest(all, PLAIN, FIRST_PORT), ispc = fastest(all, FIRST_PORT, all->count);
    bench_report_ratio("over Best C", best / seconds, FUNCTION_FLOOR);
    bench_report_ratio("over Plain C", all->timed[PLAIN].seconds / seconds, 0);
    if (isfinite(ispc))
        bench_report_ratio("over ISPC", ispc / seconds, 0);
    return best / seconds;
}

/* Like race, with 1 for scores that are right. */
static double compare(field *all)
{
    run(&all->entered[PLAIN]);
    if (!agrees_with_plain_c(all, FITCL))
        return NAN;
    printf("  agrees with Plain C\n");
    fflush(stdout);
    return 1;
}

/* Like race. A refusal also gives NaN, so that the other functions still get their turn. */
static double measure(const problem *task, const request *asked)
{
    printf("%s: %zu x %zu %s\n", task->name, task->count, task->plain->genes,
           fitcl_type_name(task->plain->gene_type));
    inputs given = inputs_make(task);
    field all = {0};
    fitcl_error error;
    fitcl_evaluator *evaluator =
        scores_create_evaluator(&given, BENCH_OPTIONS(), asked->lanes, &error);
    if (evaluator)
        enter_all(&all, &given, evaluator);
    double ratio = NAN;
    if (evaluator && evaluate(&all.entered[FITCL], &error))
        ratio = asked->untimed ? compare(&all) : race(&all);
    else
        printf("  fitcl failed: %s\n%s", error.message, error.log);
    for (size_t i = 0; i < all.count; i++)
        free(all.entered[i].scores);
    fitcl_evaluator_destroy(evaluator);
    inputs_free(&given);
    return ratio;
}

static tally measure_set(const request *asked, size_t set)
{
    tally result = {0};
    for (size_t shape = 0; shape < SHAPES; shape++) {
        if (!asked->selected[set][shape])
            continue;
        double ratio = measure(&problem_sets[set].problems[shape], asked);
        if (isnan(ratio))
            result.failures++;
        else if (!asked->untimed)
            result.ratios[result.count++] = ratio;
    }
    return result;
}

static int compare_ratios(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static void summarise(const char *name, tally *result)
{
    size_t count = result->count;
    if (result->failures)
        printf("%s: fitcl FAILED on %zu\n", name, result->failures);
    if (count < 2)
        return;
    double logarithms = 0, *ratios = result->ratios;
    for (size_t i = 0; i < count; i++)
        logarithms += log(ratios[i]);
    qsort(ratios, count, sizeof *ratios, compare_ratios);
    printf("%s: %zu functions over Best C\n", name, count);
    bench_report_ratio("geometric mean", exp(logarithms / (double)count), SET_FLOOR);
    bench_report_ratio("median", (ratios[(count - 1) / 2] + ratios[count / 2]) / 2, SET_FLOOR);
}

/* Selects a function or a set by its name, or everything by NULL. Returns whether there is one. */
static bool select_problems(request *asked, const char *name)
{
    bool found = false;
    for (size_t set = 0; set < SETS; set++)
        for (size_t shape = 0; shape < SHAPES; shape++)
            if (!name || strcmp(name, problem_sets[set].name) == 0 ||
                strcmp(name, problem_sets[set].problems[shape].name) == 0)
                found = asked->selected[set][shape] = true;
    return found;
}

static bool parse_lanes(request *asked, const char *argument)
{
    size_t prefix = strlen(LANES_PREFIX);
    if (strncmp(argument, LANES_PREFIX, prefix) != 0 || !isdigit((unsigned char)argument[prefix]))
        return false;
    char *end;
    asked->lanes = strtoul(argument + prefix, &end, 10);
    return *end == '\0';
}

static bool parse_arguments(request *asked, int argc, char **argv)
{
    bool named = false;
    for (int i = 1; i < argc; i++) {
        if (select_problems(asked, argv[i]))
            named = true;
        else if (strcmp(argv[i], "untimed") == 0)
            asked->untimed = true;
        else if (!parse_lanes(asked, argv[i]))
            return false;
    }
    return named || select_problems(asked, NULL);
}

int main(int argc, char **argv)
{
    request asked = {0};
    if (!parse_arguments(&asked, argc, argv)) {
        fputs("usage: bench_corpus [FUNCTION | samples | holdout | lanes=N | untimed]...\n",
              stderr);
        return 2;
    }
    fitcl_prepare_process();
    bench_print_devices();
    tally results[SETS];
    for (size_t set = 0; set < SETS; set++)
        results[set] = measure_set(&asked, set);
    bool failed = false;
    for (size_t set = 0; set < SETS; set++) {
        summarise(problem_sets[set].name, &results[set]);
        failed |= results[set].failures > 0;
    }
    return failed;
}
