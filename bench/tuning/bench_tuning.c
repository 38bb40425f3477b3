/*
 * How close the planner and the tuner come to an exhaustive sweep, on the first default device.
 *
 * For each workload fitcl_tune runs first, from the untuned settings and with its default budget.
 * The sweep then times every combination of a generated kernel's settings; for a user's kernel it
 * pins every power-of-two group up to the device's limit (and 32 rows), including those that the
 * planner never offers. The fastest of a sweep are partly lucky, so they race afresh against the
 * untuned and the tuned evaluator, and the ratios come from that race. All scores must agree bit
 * for bit.
 *
 *     bench_tuning [WORKLOAD]...
 */
#include "workloads.h"

#include "base/clock.h"
#include "evaluator/evaluator.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FINALISTS = 3,
    RACERS = FINALISTS + 2,
    TURNS = 15,
    MOST_VARIANTS = 1024,
    TALLEST_GROUP = 32
};

static const double SWEEP_SECONDS = 0.025;

typedef struct variant {
    fitcl_settings settings;
    fitcl_grid group;
    char name[160];
    double seconds;
} variant;

typedef struct study {
    const workload *subject;
    fitcl_batch batch;
    void *expected;
    size_t fitness_bytes;
    variant *variants;
    size_t count;
} study;

typedef struct racer {
    fitcl_evaluator *evaluator;
    const fitcl_batch *batch;
    char name[200];
} racer;

static void evaluate(fitcl_evaluator *evaluator, const fitcl_batch *batch)
{
    fitcl_error error;
    bench_require(!fitcl_job_run(evaluator,
                                 (fitcl_job_options){.batch = batch,
                                                     .is_quiet = true,
                                                     .pipeline = evaluator->workers->pipeline},
                                 &error),
                  &error);
}

static void run_racer(void *user)
{
    racer *self = user;
    evaluate(self->evaluator, self->batch);
}

static variant current_variant(const fitcl_evaluator *evaluator, fitcl_grid pinned)
{
    variant made = {.settings = evaluator->workers->pipeline->settings, .group = pinned};
    size_t length = 0;
    for (size_t at = 0; at < made.settings.count && length < sizeof made.name; at++)
        length += (size_t)snprintf(made.name + length, sizeof made.name - length, "%s=%" PRId64 " ",
                                   made.settings.items[at].name, made.settings.items[at].value);
    /* Under the names that the same group has when it is not pinned. */
    if (pinned.rank == 1)
        snprintf(made.name, sizeof made.name, "group.0=%zu ", pinned.size[0]);
    else if (pinned.rank)
        snprintf(made.name, sizeof made.name, "group.0=%zu width.0=%zu ", fitcl_grid_total(pinned),
                 pinned.size[0]);
    return made;
}

static fitcl_evaluator *build(const workload *subject, const variant *wanted)
{
    fitcl_evaluator *evaluator = workload_evaluator(subject, wanted->group);
    fitcl_error error;
    bench_require(!fitcl_worker_settle(evaluator->workers, &wanted->settings, &error), &error);
    return evaluator;
}

static void check_scores(const study *self, fitcl_evaluator *evaluator, const char *name)
{
    memset(self->batch.fitness, 0xa5, self->fitness_bytes);
    evaluate(evaluator, &self->batch);
    fitcl_error error;
    fitcl_fail(&error, FITCL_ERROR_INVALID, "the scores change under %s", name);
    bench_require(memcmp(self->batch.fitness, self->expected, self->fitness_bytes) == 0, &error);
}

/* The fastest run: a disturbance must not keep a good variant out of the final race. */
static void time_variant(study *self, fitcl_evaluator *evaluator, fitcl_grid pinned)
{
    variant timed = current_variant(evaluator, pinned);
    check_scores(self, evaluator, timed.name);
    for (double start = fitcl_now(), end = start + SWEEP_SECONDS; start < end;) {
        evaluate(evaluator, &self->batch);
        double seconds = fitcl_now() - start;
        if (timed.seconds == 0 || seconds < timed.seconds)
            timed.seconds = seconds;
        start += seconds;
    }
    if (self->count < MOST_VARIANTS)
        self->variants[self->count++] = timed;
}

/* The first `fixed` settings are decided. What the rest offer may depend on them. */
static void sweep_settings(study *self, fitcl_evaluator *evaluator, fitcl_settings wanted,
                           size_t fixed)
{
    wanted.count = fixed;
    if (fitcl_worker_settle(evaluator->workers, &wanted, NULL))
        return;
    fitcl_settings offered = evaluator->workers->pipeline->settings;
    if (fixed >= offered.count) {
        time_variant(self, evaluator, (fitcl_grid){0});
        return;
    }
    fitcl_setting *next = &offered.items[fixed];
    for (size_t at = 0; at < next->candidate_count; at++) {
        next->value = next->candidates[at];
        sweep_settings(self, evaluator, offered, fixed + 1);
    }
}

static void sweep_pinned_groups(study *self)
{
    fitcl_grid extent = self->subject->work.extent;
    size_t widest = extent.rank ? 2 * extent.size[0] : self->subject->count;
    for (size_t height = 1; height <= (extent.rank ? TALLEST_GROUP : 1); height *= 2)
        for (size_t width = 1; width <= widest; width *= 2) {
            fitcl_grid group = extent.rank ? fitcl_grid_2d(width, height) : fitcl_grid_1d(width);
            fitcl_evaluator *evaluator = workload_evaluator(self->subject, group);
            if (!evaluator)
                break;
            time_variant(self, evaluator, group);
            fitcl_evaluator_destroy(evaluator);
        }
}

static int by_seconds(const void *a, const void *b)
{
    double left = ((const variant *)a)->seconds, right = ((const variant *)b)->seconds;
    return (left > right) - (left < right);
}

/* Equal settings are one racer: timing them twice would only measure the machine's noise. */
static size_t enter(const study *self, const variant *entry, racer *racers, size_t *count)
{
    for (size_t at = 0; at < *count; at++)
        if (strcmp(racers[at].name, entry->name) == 0)
            return at;
    racer *added = &racers[*count];
    *added = (racer){.evaluator = build(self->subject, entry), .batch = &self->batch};
    snprintf(added->name, sizeof added->name, "%s", entry->name);
    check_scores(self, added->evaluator, added->name);
    return (*count)++;
}

static void race(const study *self, const variant *untuned, const variant *tuned)
{
    racer racers[RACERS];
    size_t count = 0;
    size_t untuned_at = enter(self, untuned, racers, &count);
    size_t tuned_at = enter(self, tuned, racers, &count);
    for (size_t at = 0; at < FINALISTS && at < self->count; at++)
        enter(self, &self->variants[at], racers, &count);
    bench_contender contenders[RACERS];
    for (size_t at = 0; at < count; at++)
        contenders[at] = (bench_contender){racers[at].name, run_racer, &racers[at], .seconds = 0};
    bench_race(contenders, count, TURNS);

    double best = contenders[0].seconds;
    for (size_t at = 0; at < count; at++) {
        best = contenders[at].seconds < best ? contenders[at].seconds : best;
        fitcl_evaluator_destroy(racers[at].evaluator);
    }
    bench_report_ratio("untuned speed over the best", best / contenders[untuned_at].seconds,
                       1 / 1.2);
    bench_report_ratio("tuned speed over the best", best / contenders[tuned_at].seconds, 1 / 1.05);
}

static void run_study(const workload *subject)
{
    static const variant planned;
    void *genomes = workload_genomes(subject);
    size_t bytes = fitcl_type_bytes(subject->type, subject->count * subject->columns);
    study self = {.subject = subject,
                  .batch = *FITCL_BATCH(.genomes = genomes, .count = subject->count,
                                        .fitness = bench_allocate(bytes, 1)),
                  .expected = bench_allocate(bytes, 1),
                  .fitness_bytes = bytes,
                  .variants = bench_allocate(MOST_VARIANTS, sizeof(variant))};
    fitcl_evaluator *evaluator = build(subject, &planned);
    evaluate(evaluator, &self.batch);
    memcpy(self.expected, self.batch.fitness, bytes);
    variant untuned = current_variant(evaluator, planned.group);

    fitcl_error error;
    double start = fitcl_now();
    bench_require(!fitcl_tune(evaluator, &self.batch, NULL, &error), &error);
    variant tuned = current_variant(evaluator, planned.group);
    printf("%s, %zu x %zu: tuned in %.1f s\n  untuned: %s\n  tuned:   %s\n", subject->name,
           subject->count, subject->genes, fitcl_now() - start, untuned.name, tuned.name);

    if (subject->function)
        sweep_settings(&self, evaluator, planned.settings, 0);
    else
        sweep_pinned_groups(&self);
    fitcl_evaluator_destroy(evaluator);
    qsort(self.variants, self.count, sizeof *self.variants, by_seconds);
    printf("  swept %zu variants; the slowest takes %.1f times as long as the fastest\n",
           self.count, self.variants[self.count - 1].seconds / self.variants[0].seconds);
    race(&self, &untuned, &tuned);
    free(genomes);
    free(self.batch.fitness);
    free(self.expected);
    free(self.variants);
}

int main(int argc, char **argv)
{
    bench_print_devices();
    const workload *subject;
    for (size_t index = 0; (subject = workload_at(index)); index++)
        if (bench_selected(argc, argv, subject->name))
            run_study(subject);
    return 0;
}
