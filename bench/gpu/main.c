/*
 * bench_gpu [FUNCTION | samples | long | holdout | INDIVIDUALS | warm=SECONDS]...
 *
 * Times fitcl's GPU form of each file of the corpus on the first device, with guards.
 * bench_gpu_cuda adds the same file compiled as CUDA, with a thread for each individual.
 *
 *   on the device   one of 8 launches in a row, with genomes and scores that stay there
 *   from the host   with the copies from and to ordinary arrays
 *
 * The exit status is 1 if fitcl refuses a function, or if its scores disagree with Plain C's or
 * lack the bits of its own on a CPU. warm=SECONDS gives fitcl longer to choose its form.
 */
#include "base/checked.h"
#include "bench.h"
#include "race.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FUNCTIONS = SETS * SHAPES + LONG_PROBLEMS, MOST_SIZES = 16, MOST_INDIVIDUALS = 1 << 24 };
enum { MOST_CHECKED = 10000 };
/* The compiler is not tuned on the holdout, which therefore has means of its own. */
enum { TUNED, HOLDOUT, GROUPS };
static const double FUNCTION_FLOOR = 0.8, WARM_UP_SECONDS = 0.05;
static const char WARM_PREFIX[] = "warm=";

typedef struct entry {
    const problem *task;
    const char *set;
    bool is_selected;
} entry;

/* Of fitcl's speed over CUDA's. */
typedef struct tally {
    size_t count;
    double logarithms, worst;
    const char *worst_name;
} tally;

typedef struct meeting {
    entry entries[FUNCTIONS];
    size_t sizes[MOST_SIZES], size_count;
    double warm_up_seconds;
    fitcl_devices *gpu, *cpu; /* the latter may be NULL */
    bool has_peer;
    tally tallies[GROUPS][MOST_SIZES][WAYS];
} meeting;

/* For the geometric mean; 0 is none. */
static double mean_floor(size_t individuals, size_t way)
{
    if (way == FROM_HOST)
        return individuals == 1000 || individuals == 100000 ? 1.8 : 0;
    return individuals == 1000 ? 2.5 : individuals == 10000 ? 1.6 : individuals == 100000 ? 1.2 : 0;
}

static void add_ratio(tally *sums, const char *name, double ratio)
{
    if (isnan(ratio))
        return;
    sums->logarithms += log(ratio);
    if (!sums->count++ || ratio < sums->worst) {
        sums->worst = ratio;
        sums->worst_name = name;
    }
}

static void print_heading(const problem *task)
{
    printf("%s: %zu %s\n", task->name, task->plain->genes, fitcl_type_name(task->plain->gene_type));
    printf("  %11s %16s %9s %6s %16s %9s %6s %6s  %-10s %s\n", "individuals", "on the device",
           "CUDA", "over", "from the host", "CUDA", "over", "block", "CPU's bits", "form");
}

static void print_row(const race *rules, size_t individuals, const outcome *result)
{
    printf("  %11zu", individuals);
    for (size_t way = 0; way < WAYS; way++) {
        double ours = result->seconds[way], peers = result->peer_seconds[way];
        printf(" %13.1f us", 1e6 * ours);
        if (isnan(peers))
            printf(" %9s %6s", "-", "-");
        else
            printf(" %9.1f %5.2fx", 1e6 * peers, peers / ours);
    }
    if (rules->has_peer)
        printf(" %6u", result->peer_block);
    else
        printf(" %6s", "-");
    printf("  %-10s %s\n",
           !rules->cpu_scores     ? "no CPU"
           : result->has_cpu_bits ? "yes"
                                  : "NO",
           result->form);
    fflush(stdout);
}

/* The caller frees them. */
static void *score_on_cpu(const meeting *self, const inputs *given, size_t count)
{
    fitcl_error error;
    fitcl_evaluator *evaluator =
        scores_create_evaluator(given, BENCH_OPTIONS(.devices = self->cpu), 0, &error);
    bench_require(evaluator, &error);
    void *scores = bench_allocate(count, sizeof(double));
    bench_require(
        !fitcl_evaluate(evaluator,
                        FITCL_BATCH(.genomes = given->genomes, .count = count, .fitness = scores),
                        &error),
        &error);
    fitcl_evaluator_destroy(evaluator);
    return scores;
}

/* Returns whether fitcl's scores were right at every size. */
static bool race_sizes(meeting *self, const entry *entered, const inputs *given,
                       fitcl_evaluator *evaluator)
{
    size_t checked = fitcl_min(given->task->count, MOST_CHECKED);
    void *plain_scores = bench_allocate(checked, sizeof(double));
    void *cpu_scores = self->cpu ? score_on_cpu(self, given, checked) : NULL;
    scores_run_loop(given, given->task->plain->parallel, checked, plain_scores);
    race rules = {given,   evaluator,    self->has_peer, self->warm_up_seconds,
                  checked, plain_scores, cpu_scores};
    size_t group = strcmp(entered->set, "holdout") == 0 ? HOLDOUT : TUNED;
    bool is_right = true;
    for (size_t size = 0; size < self->size_count; size++) {
        outcome result = race_run(&rules, self->sizes[size]);
        print_row(&rules, self->sizes[size], &result);
        is_right &= result.agrees_with_c && (result.has_cpu_bits || !cpu_scores);
        for (size_t way = 0; way < WAYS && result.agrees_with_c; way++)
            add_ratio(&self->tallies[group][size][way], entered->task->name,
                      result.peer_seconds[way] / result.seconds[way]);
    }
    free(cpu_scores);
    free(plain_scores);
    return is_right;
}

/* Like race_sizes. After a refusal the other functions still get their turn. */
static bool measure(meeting *self, const entry *entered)
{
    problem task = *entered->task;
    task.count = 0;
    for (size_t size = 0; size < self->size_count; size++)
        task.count = fitcl_max(task.count, self->sizes[size]);
    print_heading(&task);
    inputs given = inputs_make(&task);
    fitcl_error error;
    fitcl_evaluator *evaluator = scores_create_evaluator(
        &given, BENCH_OPTIONS(.devices = self->gpu, .force_gpu_variant = true), 0, &error);
    if (!evaluator)
        printf("  fitcl failed: %s\n%s", error.message, error.log);
    bool is_right = evaluator && race_sizes(self, entered, &given, evaluator);
    fitcl_evaluator_destroy(evaluator);
    inputs_free(&given);
    return is_right;
}

static void report_tally(const tally *sums, const char *way, double floor, double least)
{
    char what[100];
    snprintf(what, sizeof what, "%s, geometric mean of %zu", way, sums->count);
    bench_report_ratio(what, exp(sums->logarithms / (double)sums->count), floor);
    snprintf(what, sizeof what, "%s, worst (%s)", way, sums->worst_name);
    bench_report_ratio(what, sums->worst, least);
}

static void summarise(const meeting *self)
{
    for (size_t group = 0; group < GROUPS; group++) {
        for (size_t size = 0; size < self->size_count; size++) {
            const tally *sums = self->tallies[group][size];
            if (!sums->count)
                continue;
            printf("%s: %zu individuals, over CUDA\n",
                   group == HOLDOUT ? "holdout" : "samples and long", self->sizes[size]);
            report_tally(&sums[ON_DEVICE], "on the device",
                         mean_floor(self->sizes[size], ON_DEVICE), FUNCTION_FLOOR);
            report_tally(&sums[FROM_HOST], "from the host",
                         mean_floor(self->sizes[size], FROM_HOST), 0);
        }
    }
}

static void list_entries(entry *entries)
{
    for (size_t set = 0; set < SETS; set++)
        for (size_t shape = 0; shape < SHAPES; shape++)
            *entries++ = (entry){&problem_sets[set].problems[shape], .set = problem_sets[set].name};
    for (size_t i = 0; i < LONG_PROBLEMS; i++)
        *entries++ = (entry){&long_problems[i], .set = "long"};
}

/* Selects a function or a set by its name, or everything by NULL. Returns whether there is one. */
static bool select_entries(meeting *self, const char *name)
{
    bool found = false;
    for (entry *each = self->entries; each < self->entries + FUNCTIONS; each++)
        if (!name || strcmp(name, each->set) == 0 || strcmp(name, each->task->name) == 0)
            found = each->is_selected = true;
    return found;
}

static bool parse_number(meeting *self, const char *argument)
{
    char *end;
    if (strncmp(argument, WARM_PREFIX, strlen(WARM_PREFIX)) == 0) {
        const char *digits = argument + strlen(WARM_PREFIX);
        self->warm_up_seconds = strtod(digits, &end);
        return isdigit((unsigned char)*digits) && !*end;
    }
    size_t size = strtoul(argument, &end, 10);
    if (*end || !size || size > MOST_INDIVIDUALS || self->size_count == MOST_SIZES)
        return false;
    self->sizes[self->size_count++] = size;
    return true;
}

static bool parse_arguments(meeting *self, int argc, char **argv)
{
    bool named = false;
    for (int i = 1; i < argc; i++) {
        if (select_entries(self, argv[i]))
            named = true;
        else if (!parse_number(self, argv[i]))
            return false;
    }
    if (!self->size_count)
        for (size_t size = 100; size <= 100000; size *= 10)
            self->sizes[self->size_count++] = size;
    return named || select_entries(self, NULL);
}

static void find_devices(meeting *self)
{
    fitcl_error error;
    fitcl_devices *all = fitcl_devices_find(NULL, &error);
    bench_require(all, &error);
    const fitcl_device_info *first = fitcl_devices_info(all, 0);
    printf("device: %s, %u compute units, driver %s%s\n", first->name, first->compute_units,
           first->driver, first->type == FITCL_DEVICE_CPU ? "; a CPU runs the GPU's forms" : "");
    char index[16];
    snprintf(index, sizeof index, "%u", first->index);
    self->gpu = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = index), &error);
    bench_require(self->gpu, &error);
    self->cpu = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = "cpu"), NULL);
    fitcl_devices_destroy(all);
}

int main(int argc, char **argv)
{
    static meeting self;
    self.warm_up_seconds = WARM_UP_SECONDS;
    list_entries(self.entries);
    if (!parse_arguments(&self, argc, argv)) {
        fputs("usage: bench_gpu [FUNCTION | samples | long | holdout | INDIVIDUALS | "
              "warm=SECONDS]...\n",
              stderr);
        return 2;
    }
    /* It would give the CPU the GPU's form too, which leaves no bits to compare. */
    unsetenv("FITCL_VARIANT");
    fitcl_prepare_process();
    find_devices(&self);
    const char *obstacle = race_peer_obstacle();
    self.has_peer = !obstacle;
    if (obstacle)
        printf("The CUDA peer is missing: %s\n", obstacle);
    size_t failures = 0;
    for (const entry *each = self.entries; each < self.entries + FUNCTIONS; each++)
        failures += each->is_selected && !measure(&self, each);
    summarise(&self);
    if (failures)
        printf("fitcl FAILED on %zu\n", failures);
    fitcl_devices_destroy(self.cpu);
    fitcl_devices_destroy(self.gpu);
    return failures > 0;
}
