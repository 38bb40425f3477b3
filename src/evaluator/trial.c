/*
 * Settles a setting that a model could not, by timing its rival on a part of the caller's batch.
 * That waits for the second batch, so a program that scores only one never pays for the second
 * build.
 */
#include "base/checked.h"
#include "base/clock.h"
#include "base/versioned.h"
#include "evaluator/evaluator.h"
#include "evaluator/tuning.h"

#include <math.h>
#include <stdlib.h>

enum { RUNS = 6, SMALLEST_SAMPLE = 512 };
/* A shorter batch mostly times the start of its threads. */
static const double SHORTEST_BATCH = 3e-4, SAMPLE_SECONDS = 0.01;
/* A rival must win by more than the noise. */
static const double CLEAR_WIN = 0.9;

/* Infinite after a failure, which the caller's own evaluation will report. */
static double best_time(fitcl_worker *worker, const fitcl_batch *sample)
{
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        double start = fitcl_now();
        if (fitcl_evaluate_on(worker->evaluator, worker->index, sample, NULL))
            return INFINITY;
        best = fmin(best, fitcl_now() - start);
    }
    return best;
}

static void hold_trial(fitcl_worker *worker, const fitcl_batch *sample)
{
    const fitcl_settings usual = worker->pipeline->settings, rival = worker->pipeline->rival;
    double seconds = best_time(worker, sample);
    if (isinf(seconds))
        return;
    fitcl_log(&worker->evaluator->logger, FITCL_LOG_DEBUG, "timing another %s", rival.items->name);
    if (fitcl_worker_build(worker, &rival, NULL, NULL))
        return;
    if (best_time(worker, sample) < CLEAR_WIN * seconds ||
        !fitcl_worker_build(worker, &usual, NULL, NULL))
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
            !worker->pipeline->rival.count || last->seconds < SHORTEST_BATCH || !batch ||
            FITCL_STRUCT_READ(&sample, batch, "batch", NULL) || sample.genome_buffer)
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
        if (sample.fitness)
            hold_trial(worker, &sample);
        worker->has_held_trial = true;
        free(sample.fitness);
    }
}
