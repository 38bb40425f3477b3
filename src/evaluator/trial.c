/*
 * Settles the settings that a model could not, by timing their rivals on a part of the caller's
 * batch. That never happens at the first batch, so a program that scores only one does not pay for
 * further builds. All rivals must give the same bits.
 */
#include "base/checked.h"
#include "base/clock.h"
#include "base/element.h"
#include "base/versioned.h"
#include "evaluator/evaluator.h"
#include "evaluator/tuning.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RUNS = 7, SMALLEST_SAMPLE = 512 };
/* A shorter batch on a CPU mostly times the start of its threads. */
static const double SHORTEST_BATCH = 3e-4, SAMPLE_SECONDS = 0.01;
/* A build that came from the cache says nothing of the next. */
static const double SHORTEST_BUILD = 0.25;
/*
 * On a machine that stalls, who finishes first is chance, and the result is kept for good. So a
 * rival must not need more than so many times the processor time, which a stall does not change.
 */
static const double MOST_EFFORT = 1.5;

typedef struct contender {
    fitcl_runner *runner;
    char *scores;
    double effort;
    fitcl_error failure;
} contender;

/* Infinite after a failure, which the caller's own evaluation will report. Lowers `effort`. */
static double time_run(fitcl_worker *worker, contender *who, fitcl_batch sample)
{
    if (worker->is_dead)
        return INFINITY;
    fitcl_runner *own = worker->runner;
    worker->runner = who->runner;
    sample.fitness = who->scores;
    clock_t spent = clock();
    double start = fitcl_now();
    who->failure.status =
        fitcl_evaluate_on(worker->evaluator, worker->index, &sample, &who->failure);
    worker->runner = own;
    who->effort = fmin(who->effort, (double)(clock() - spent));
    /* A GPU's uploads are the same for both, and would hide the difference. */
    return who->failure.status                                     ? INFINITY
           : worker->port.staged && worker->statistics.seconds > 0 ? worker->statistics.seconds
                                                                   : fitcl_now() - start;
}

/* The first individual whose scores differ, NaNs aside; SIZE_MAX if there is none. */
static size_t first_difference(const fitcl_statistics *shape, size_t count, const char *own,
                               const char *other)
{
    fitcl_type type = shape->fitness_type;
    size_t width = fitcl_type_bytes(type, 1);
    for (size_t i = 0; i < count * shape->fitness_columns; i++)
        if (memcmp(own + i * width, other + i * width, width) != 0 &&
            !(isnan(fitcl_element_value(type, own, i)) &&
              isnan(fitcl_element_value(type, other, i))))
            return i / shape->fitness_columns;
    return SIZE_MAX;
}

static void keep_plainest(fitcl_worker *worker, const fitcl_setting *rival, size_t individual,
                          const fitcl_error *failure)
{
    fitcl_evaluator *evaluator = worker->evaluator;
    const fitcl_setting *own = fitcl_settings_find(&worker->pipeline->settings, rival->name);
    char how[sizeof failure->message + 40];
    if (failure->status)
        snprintf(how, sizeof how, "only the second fails: %s", failure->message);
    else
        snprintf(how, sizeof how, "individual %zu gets different scores", individual);
    fitcl_log(&evaluator->logger, FITCL_LOG_WARNING,
              "with %s = %s and %s, %s. Either the function reads memory that it has not written, "
              "or fitcl or the driver has a fault. %s keeps to the plainest form",
              own->name, fitcl_setting_format(own, own->value).text,
              fitcl_setting_format(own, rival->value).text, how, worker->statistics.device->name);
    /* A plainer form offers settings of its own. */
    fitcl_settings plainest = {0};
    while (fitcl_settings_merge(&plainest, &worker->pipeline->plainest) &&
           !fitcl_worker_build(worker, &plainest, NULL, NULL))
        worker->keeps_plainest = true;
    fitcl_settings_remember(evaluator, worker->index);
}

/* The two take turns, so that a change in the machine's load meets both. */
static bool wins(fitcl_worker *worker, contender *own, contender *rival, const fitcl_batch *sample)
{
    int won = 0;
    for (int run = 0; run < RUNS; run++) {
        double seconds = time_run(worker, own, *sample);
        won += time_run(worker, rival, *sample) < seconds;
    }
    return 2 * won > RUNS && rival->effort <= MOST_EFFORT * own->effort;
}

/* `wanted` gathers the winners. Returns whether to go on with the next rival. */
static bool hold_trial(fitcl_worker *worker, fitcl_settings *wanted, const fitcl_setting *setting,
                       const fitcl_batch *sample, char *const scores[2])
{
    fitcl_evaluator *evaluator = worker->evaluator;
    const fitcl_setting *offered = fitcl_settings_find(&worker->pipeline->settings, setting->name);
    if (!offered || !fitcl_setting_offers(offered, setting->value) ||
        offered->value == setting->value)
        return true;
    contender own = {worker->runner, scores[0], INFINITY, {0}};
    if (isinf(time_run(worker, &own, *sample)))
        return false;
    fitcl_log(&evaluator->logger, FITCL_LOG_DEBUG, "timing another %s", setting->name);
    fitcl_settings tried = {{*setting}, 1};
    fitcl_settings_merge(&tried, wanted);
    fitcl_build built;
    if (fitcl_worker_propose(worker, &tried, NULL, &built, NULL))
        return true;
    contender rival = {built.runner, scores[1], INFINITY, {0}};
    bool works = !isinf(time_run(worker, &rival, *sample));
    size_t odd =
        works ? first_difference(&evaluator->statistics, sample->count, own.scores, rival.scores)
              : SIZE_MAX;
    bool differs = odd != SIZE_MAX || rival.failure.status == FITCL_ERROR_FAULT;
    bool is_adopted = works && !differs && wins(worker, &own, &rival, sample) && !worker->is_dead;
    if (is_adopted && !built.pipeline->size_classes)
        fitcl_worker_adopt(worker, built);
    else if (!is_adopted || !(is_adopted = fitcl_worker_prefer(worker, built)))
        fitcl_build_destroy(built);
    if (is_adopted)
        *wanted = tried;
    if (differs && !worker->is_dead)
        keep_plainest(worker, setting, odd, &rival.failure);
    return !differs;
}

void fitcl_worker_hold_trials(fitcl_worker *worker, fitcl_batch sample)
{
    const fitcl_statistics *shape = &worker->evaluator->statistics;
    size_t bytes = fitcl_type_bytes(shape->fitness_type, shape->fitness_columns);
    char *const scores[2] = {calloc(sample.count, bytes), calloc(sample.count, bytes)};
    sample.struct_size = sizeof sample;
    sample.fitness_stride = 0;
    sample.fitness_type = FITCL_TYPE_DEFAULT;
    sample.fitness_buffer = NULL;
    sample.outputs = (fitcl_outputs){0};
    /* A winner may bring doubts of its own. */
    fitcl_settings rivals = worker->pipeline->rivals, wanted = {0};
    bool goes_on = scores[0] && scores[1];
    for (size_t i = 0; goes_on && i < rivals.count; i++) {
        goes_on =
            hold_trial(worker, &wanted, &rivals.items[i], &sample, scores) && !worker->is_dead;
        for (size_t k = 0; k < worker->pipeline->rivals.count; k++)
            fitcl_settings_add(&rivals, &worker->pipeline->rivals.items[k]);
    }
    if (goes_on)
        fitcl_settings_remember(worker->evaluator, worker->index);
    worker->sizes[worker->size_class].is_settled = true;
    free(scores[0]);
    free(scores[1]);
}

bool fitcl_worker_is_due_for_trial(const fitcl_worker *worker)
{
    const fitcl_size_record *size = &worker->sizes[worker->size_class];
    if (!fitcl_worker_in_use(worker) || worker->is_dead || size->is_settled ||
        worker->keeps_plainest || !worker->pipeline->rivals.count || worker->evaluator->delegate)
        return false;
    if (!worker->pipeline->size_classes)
        return worker->statistics.seconds >= SHORTEST_BATCH;
    /* The rivals are built once the batches of this size have taken as long as that will. */
    return !worker->port.memory_limit &&
           size->seconds >=
               (double)worker->pipeline->rivals.count * fmax(worker->build_seconds, SHORTEST_BUILD);
}

void fitcl_hold_trials(fitcl_evaluator *evaluator, const fitcl_batch *batch)
{
    for (size_t i = 0; i < evaluator->worker_count && !fitcl_require_idle(evaluator, NULL); i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        const fitcl_device_statistics *last = &worker->statistics;
        fitcl_batch sample;
        if (!fitcl_worker_is_due_for_trial(worker) || !batch ||
            FITCL_STRUCT_READ(&sample, batch, "batch", NULL) ||
            (sample.genome_buffer && evaluator->worker_count > 1))
            continue;
        size_t *count = sample.indices ? &sample.index_count : &sample.count;
        /* A GPU's choice holds for the size of its last launches. */
        bool is_sized = worker->pipeline->size_classes;
        size_t wanted = is_sized
                            ? worker->launch_size
                            : fitcl_max(SMALLEST_SAMPLE, (size_t)(SAMPLE_SECONDS / last->seconds *
                                                                  (double)last->individuals));
        if (*count < (is_sized ? wanted - wanted / 4 : last->individuals / 2))
            continue;
        *count = fitcl_min(*count, wanted);
        fitcl_worker_hold_trials(worker, sample);
    }
}
