/*
 * Small batches on a CPU. Waking the runtime's threads takes longer than scoring them, so they go
 * to the same CPU's companion device, which works in the caller's thread. It is told that it is the
 * device itself, and so gets the same kernels and groups, and gives the same bits. Which of the two
 * is faster is measured for each class of sizes.
 */
#include "base/checked.h"
#include "base/thread.h"
#include "evaluator/evaluator.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>

enum {
    FIRST_RUNS = 3, /* each way; the first may include a compile */
    RUNS_BETWEEN_PROBES = 256,
    MOST_COPIED_BYTES = 64 << 20,
};
/* A batch that takes the threads longer than this is not held up by their waking. */
static const double LONGEST_SMALL_BATCH = 4e-4;

struct fitcl_shortcut {
    fitcl_port port;
    fitcl_pipeline *pipeline;
    fitcl_runner *runner;
};

static void close_one(fitcl_shortcut **shortcut)
{
    if (!*shortcut)
        return;
    fitcl_runner_destroy((*shortcut)->runner);
    fitcl_pipeline_destroy((*shortcut)->pipeline);
    fitcl_port_close(&(*shortcut)->port);
    free(*shortcut);
    *shortcut = NULL;
}

void fitcl_shortcut_close(fitcl_worker *worker)
{
    close_one(&worker->shortcuts[0]);
    close_one(&worker->shortcuts[1]);
}

void fitcl_shortcut_replace(fitcl_worker *worker, const char *name, const void *values)
{
    for (size_t i = 0; i < FITCL_COUNT_OF(worker->shortcuts); i++)
        if (worker->shortcuts[i] &&
            fitcl_pipeline_replace(worker->shortcuts[i]->pipeline, name, values, NULL))
            close_one(&worker->shortcuts[i]);
}

/* The fewest lanes that the pipeline offers, if they would leave far fewer idle; otherwise 0. */
static int64_t narrower_lanes(const fitcl_pipeline *pipeline, size_t count)
{
    const fitcl_setting *lanes = fitcl_settings_find(&pipeline->settings, "lanes");
    if (!lanes || !lanes->candidate_count || lanes->candidates[0] < 1 || lanes->value < 1)
        return 0;
    size_t narrow = fitcl_round_up(count, (size_t)lanes->candidates[0]);
    return narrow + narrow / 10 < fitcl_round_up(count, (size_t)lanes->value) ? lanes->candidates[0]
                                                                              : 0;
}

/* NULL if it cannot be built. */
static fitcl_shortcut *shortcut_for(fitcl_worker *worker, fitcl_device *companion, size_t count)
{
    const int64_t lanes = narrower_lanes(worker->pipeline, count);
    fitcl_shortcut **place = &worker->shortcuts[lanes > 0];
    if (*place)
        return *place;
    const fitcl_evaluator *evaluator = worker->evaluator;
    fitcl_options quiet = evaluator->options;
    quiet.log = NULL;
    fitcl_settings settings = worker->pipeline->settings;
    if (lanes)
        settings.items[fitcl_settings_find(&settings, "lanes") - settings.items].value = lanes;
    fitcl_shortcut *shortcut = *place = calloc(1, sizeof *shortcut);
    if (shortcut && !fitcl_port_open(&shortcut->port, companion, &quiet, NULL) &&
        !fitcl_pipeline_create(&shortcut->port, &evaluator->descriptor, &settings, 0,
                               worker->pipeline, NULL, &shortcut->pipeline, NULL) &&
        shortcut->pipeline->fitness->argument.type == evaluator->result_type &&
        shortcut->pipeline->fitness->columns == evaluator->result_columns &&
        !fitcl_runner_create(shortcut->pipeline, &shortcut->runner, NULL))
        return shortcut;
    close_one(place);
    worker->lacks_shortcut = true;
    return NULL;
}

static bool may_take_shortcut(const fitcl_worker *worker, const fitcl_ledger *ledger)
{
    const fitcl_evaluator *evaluator = worker->evaluator;
    const fitcl_batch *batch = &ledger->job.batch;
    /* Native steps compile for long, and a limit on memory leaves no room for a second copy. */
    return !worker->lacks_shortcut && worker->port.coherent && !ledger->quiet &&
           evaluator->schedule.borrowed == &worker->scorer && evaluator->worker_count == 1 &&
           !batch->genome_buffer && !batch->fitness_buffer && !evaluator->options.memory_limit &&
           !worker->pipeline->has_native_steps && !worker->pipeline->size_classes &&
           worker->pipeline->static_bytes <= MOST_COPIED_BYTES;
}

/* The sizes of a class differ by a third at most. */
static fitcl_way_class *class_of(fitcl_worker *worker, const fitcl_job *job)
{
    int exponent;
    double fraction = frexp(fitcl_job_work(job, (fitcl_range){0, job->total}), &exponent);
    size_t index = 3 * (size_t)exponent + (size_t)(6 * fraction) - 3;
    return index < FITCL_WAY_CLASSES ? &worker->way_classes[index] : NULL;
}

static bool prefers_shortcut(fitcl_way_class *size)
{
    const fitcl_way_timing *threads = &size->ways[false], *shortcut = &size->ways[true];
    if (threads->runs < FIRST_RUNS || (!shortcut->runs && threads->seconds > LONGEST_SMALL_BATCH))
        return false;
    if (shortcut->runs < FIRST_RUNS)
        return true;
    bool is_faster = shortcut->seconds < threads->seconds;
    return ++size->runs % RUNS_BETWEEN_PROBES ? is_faster : !is_faster;
}

fitcl_way fitcl_choose_way(fitcl_worker *worker, const fitcl_ledger *ledger)
{
    fitcl_device *companion = fitcl_queue_companion(&worker->port.queues[0]);
    fitcl_way_class *size =
        companion && may_take_shortcut(worker, ledger) ? class_of(worker, &ledger->job) : NULL;
    if (!size)
        return (fitcl_way){worker->runner, NULL};
    /* A kernel must neither overrun the caller's stack nor spring its floating-point traps. */
    const fitcl_shortcut *shortcut =
        prefers_shortcut(size) && fitcl_stack_is_ample() && fegetexcept() <= 0
            ? shortcut_for(worker, companion, ledger->job.total)
            : NULL;
    return (fitcl_way){shortcut ? shortcut->runner : worker->runner, &size->ways[shortcut != NULL]};
}

/* Follows a gain at once and a loss slowly, since noise only ever adds time. */
void fitcl_way_record(fitcl_way way, double seconds)
{
    fitcl_way_timing *timing = way.timing;
    if (!timing->runs || seconds < timing->seconds / 2 ||
        (timing->runs < FIRST_RUNS && seconds < timing->seconds))
        timing->seconds = seconds;
    else
        timing->seconds += (fmin(seconds, 2 * timing->seconds) - timing->seconds) / 4;
    timing->runs += timing->runs < FIRST_RUNS;
}
