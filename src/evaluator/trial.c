/*
 * Settles a setting that a model could not, by timing its rivals on a part of the caller's batch.
 * That waits for the second batch, so a program that scores only one never pays for the further
 * builds.
 */
#include "base/checked.h"
#include "base/clock.h"
#include "base/versioned.h"
#include "evaluator/evaluator.h"
#include "evaluator/tuning.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { RUNS = 7, SMALLEST_SAMPLE = 512 };
/* A shorter batch mostly times the start of its threads. */
static const double SHORTEST_BATCH = 3e-4, SAMPLE_SECONDS = 0.01;
/*
 * On a machine that stalls, who finishes first is chance, and the result is kept for good. So a
 * rival must not need more than so many times the processor time, which a stall does not change.
 */
static const double MOST_EFFORT = 1.5;

/* Infinite after a failure, which the caller's own evaluation will report. Lowers `effort`. */
static double time_with(fitcl_worker *worker, fitcl_runner *runner, const fitcl_batch *sample,
                        double *effort)
{
    fitcl_runner *own = worker->runner;
    worker->runner = runner;
    clock_t spent = clock();
    double start = fitcl_now();
    fitcl_status status = fitcl_evaluate_on(worker->evaluator, worker->index, sample, NULL);
    worker->runner = own;
    *effort = fmin(*effort, (double)(clock() - spent));
    return status ? INFINITY : fitcl_now() - start;
}

/* The two take turns, so that a change in the machine's load meets both. */
static void hold_trial(fitcl_worker *worker, const fitcl_settings *wanted,
                       const fitcl_batch *sample)
{
    double own_effort = INFINITY, rival_effort = INFINITY;
    if (isinf(time_with(worker, worker->runner, sample, &own_effort)))
        return;
    fitcl_log(&worker->evaluator->logger, FITCL_LOG_DEBUG, "timing another %s",
              wanted->items->name);
    fitcl_proposal rival;
    if (fitcl_worker_propose(worker, wanted, NULL, &rival, NULL))
        return;
    int wins = 0;
    bool works = !isinf(time_with(worker, rival.runner, sample, &rival_effort));
    for (int run = 0; run < RUNS && works; run++) {
        double seconds = time_with(worker, worker->runner, sample, &own_effort);
        wins += time_with(worker, rival.runner, sample, &rival_effort) < seconds;
    }
    if (2 * wins > RUNS && rival_effort <= MOST_EFFORT * own_effort) {
        fitcl_worker_adopt(worker, rival);
    } else {
        fitcl_runner_destroy(rival.runner);
        fitcl_pipeline_destroy(rival.pipeline);
    }
    fitcl_settings_remember(worker->evaluator, worker->index);
}

void fitcl_hold_trials(fitcl_evaluator *evaluator, const fitcl_batch *batch)
{
    for (size_t i = 0; i < evaluator->worker_count && !fitcl_require_idle(evaluator, NULL) &&
                       !evaluator->delegate;
         i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        const fitcl_device_statistics *last = &worker->statistics;
        fitcl_batch sample;
        if (!fitcl_worker_in_use(worker) || worker->has_held_trial ||
            !worker->pipeline->rivals.count || last->seconds < SHORTEST_BATCH || !batch ||
            FITCL_STRUCT_READ(&sample, batch, "batch", NULL) || sample.genome_buffer ||
            worker->statistics.device->type != FITCL_DEVICE_CPU)
            continue;
        size_t *count = sample.indices ? &sample.index_count : &sample.count;
        if (*count < last->individuals / 2)
            continue;
        *count =
            fitcl_min(*count, fitcl_max(SMALLEST_SAMPLE, (size_t)(SAMPLE_SECONDS / last->seconds *
                                                                  (double)last->individuals)));
        sample.struct_size = sizeof sample;
        sample.fitness =
            calloc(sample.count, fitcl_type_bytes(evaluator->statistics.fitness_type,
                                                  evaluator->statistics.fitness_columns));
        sample.fitness_stride = 0;
        sample.fitness_type = FITCL_TYPE_DEFAULT;
        sample.fitness_buffer = NULL;
        sample.outputs = (fitcl_outputs){0};
        const fitcl_settings rivals = worker->pipeline->rivals;
        for (size_t k = 0; sample.fitness && k < rivals.count; k++)
            hold_trial(worker, &(fitcl_settings){{rivals.items[k]}, 1}, &sample);
        worker->has_held_trial = true;
        free(sample.fitness);
    }
}
