/* An evaluator's life. */
#include "evaluator/evaluator.h"

#include "base/checked.h"
#include "base/thread.h"
#include "base/versioned.h"
#include "descriptor/copy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Well under the two seconds after which a display driver resets its GPU. */
static const double DEFAULT_LAUNCH_SECONDS = 0.25;
/* What a GPU is built for, until a batch tells better. */
enum { USUAL_POPULATION = 1000 };

static void announce_to_devices(const fitcl_evaluator *evaluator, fitcl_moment moment)
{
    for (size_t i = 0; i < evaluator->worker_count; i++)
        if (evaluator->workers[i].pipeline)
            fitcl_announce(evaluator, &evaluator->workers[i], moment, evaluator->generation);
}

static void *open_in_advance(void *argument)
{
    fitcl_worker *worker = argument;
    if (fitcl_port_open(&worker->port, worker->device, &worker->evaluator->options, NULL))
        fitcl_port_close(&worker->port);
    return NULL;
}

/* A GPU's context takes a good part of a second to make. A failure shows again when it is built. */
static void open_gpus_at_once(fitcl_evaluator *evaluator)
{
    fitcl_worker *workers = evaluator->workers, *end = workers + evaluator->device_count;
    for (fitcl_worker *worker = workers; worker < end && evaluator->device_count > 1; worker++)
        worker->has_thread = worker->statistics.device->type != FITCL_DEVICE_CPU &&
                             fitcl_thread_start(&worker->thread, open_in_advance, worker);
    for (fitcl_worker *worker = workers; worker < end; worker++) {
        if (worker->has_thread)
            pthread_join(worker->thread, NULL);
        worker->has_thread = false;
    }
}

static fitcl_status start_workers(fitcl_evaluator *evaluator, fitcl_error *error)
{
    fitcl_port **ports =
        fitcl_arena_allocate(&evaluator->arena, evaluator->device_count, sizeof *ports);
    if (!ports)
        return fitcl_fail_memory(error);
    for (size_t i = 0; i < evaluator->device_count; i++)
        ports[i] = &evaluator->workers[i].port;
    open_gpus_at_once(evaluator);

    fitcl_error first = {0}, trouble;
    fitcl_peers peers = {0};
    bool any = false;
    for (size_t i = 0; i < evaluator->device_count; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        peers.ports = ports + i + 1;
        peers.count = evaluator->device_count - i - 1;
        if (!(trouble.status = fitcl_worker_start(worker, &peers, &trouble))) {
            any = true;
            continue;
        }
        fitcl_blame_worker(worker, &trouble);
        fitcl_worker_leave_out(worker, &trouble);
        /* A mistake in the source says more than a device that lacks a feature. */
        if (!first.status || first.status == FITCL_ERROR_UNSUPPORTED)
            first = trouble;
    }
    fitcl_peers_free(&peers);
    for (size_t i = 0; any && i < evaluator->device_count; i++)
        if (!fitcl_worker_in_use(&evaluator->workers[i]))
            fitcl_log(&evaluator->logger, FITCL_LOG_WARNING, "left out: %s",
                      evaluator->workers[i].left_out);
    return any ? FITCL_OK : fitcl_error_pass(error, &first);
}

static fitcl_status check_options(fitcl_options *options, size_t devices, fitcl_error *error)
{
    double sum = 0;
    for (size_t i = 0; options->weights && i < devices; i++) {
        if (!(options->weights[i] >= 0) || !isfinite(sum += options->weights[i]))
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "options: weight %zu is %g; weights are finite and not negative", i,
                              options->weights[i]);
    }
    if (options->weights && sum == 0)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "options: all weights are 0");
    if (!(options->launch_seconds >= 0))
        return fitcl_fail(error, FITCL_ERROR_INVALID, "options: `launch_seconds` is %g",
                          options->launch_seconds);
    if (!(options->expected_seconds >= 0))
        return fitcl_fail(error, FITCL_ERROR_INVALID, "options: `expected_seconds` is %g",
                          options->expected_seconds);
    if ((unsigned)options->non_finite > FITCL_NON_FINITE_FAIL)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "options: `non_finite` is not a policy");
    if (options->faults > FITCL_FAULTS_REPLACE)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "options: `faults` is not a policy");
    if (options->launch_seconds == 0)
        options->launch_seconds = DEFAULT_LAUNCH_SECONDS;
    return FITCL_OK;
}

static fitcl_status allocate_workers(fitcl_evaluator *evaluator, fitcl_error *error)
{
    size_t count = fitcl_devices_count(evaluator->devices);
    fitcl_arena *arena = &evaluator->arena;
    const double *weights = evaluator->options.weights;
    evaluator->workers = fitcl_arena_allocate(arena, count + 1, sizeof *evaluator->workers);
    if (arena->failed)
        return fitcl_fail_memory(error);
    evaluator->device_count = evaluator->worker_count = count;
    for (size_t i = 0; i <= count; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        worker->evaluator = evaluator;
        worker->index = i;
        worker->size_class = fitcl_size_class_of(USUAL_POPULATION);
        worker->statistics =
            (fitcl_device_statistics){.struct_size = sizeof worker->statistics,
                                      .device = fitcl_devices_info(evaluator->devices, i),
                                      .reason = ""};
        if (i == count) {
            worker->device = weights ? NULL : fitcl_devices_reserve(evaluator->devices);
            worker->scorer.is_reserve = true;
            break;
        }
        worker->device = fitcl_devices_at(evaluator->devices, i);
        worker->scorer.weight = weights ? weights[i] : 1;
        worker->scorer.in_use = true;
        fitcl_schedule_enlist(&evaluator->schedule, &worker->scorer);
    }
    return FITCL_OK;
}

static fitcl_status set_up(fitcl_evaluator *evaluator, const fitcl_options *given,
                           fitcl_error *error)
{
    fitcl_options *options = &evaluator->options;
    const fitcl_descriptor *descriptor = &evaluator->descriptor;
    fitcl_status status = FITCL_STRUCT_READ(options, given, "options", error);
    if (status || (status = fitcl_copy_descriptor(&(fitcl_copier){&evaluator->arena, false, error},
                                                  &evaluator->descriptor)))
        return status;
    evaluator->logger = (fitcl_logger){options->log, options->user};
    evaluator->devices = options->devices ? fitcl_devices_copy(options->devices, error)
                                          : fitcl_devices_find(NULL, error);
    if (!evaluator->devices)
        return FITCL_ERROR_NO_DEVICE;
    if ((status = check_options(options, fitcl_devices_count(evaluator->devices), error)) ||
        (status = allocate_workers(evaluator, error)) || (status = start_workers(evaluator, error)))
        return status;
    evaluator->credit = options->expected_seconds;
    fitcl_places_survey(evaluator);
    fitcl_choices_recall(evaluator);

    fitcl_statistics *statistics = &evaluator->statistics;
    statistics->struct_size = sizeof *statistics;
    statistics->gene_type = descriptor->gene_type;
    statistics->genes = descriptor->genes;
    statistics->fitness_type =
        descriptor->fitness_type ? descriptor->fitness_type : evaluator->result_type;
    statistics->fitness_columns =
        descriptor->fitness_columns ? descriptor->fitness_columns : evaluator->result_columns;
    statistics->devices = evaluator->device_count;
    statistics->ranks = 1;
    return FITCL_OK;
}

fitcl_evaluator *fitcl_evaluator_create(const fitcl_options *options,
                                        const fitcl_descriptor *descriptor, fitcl_error *error)
{
    fitcl_descriptor given;
    fitcl_status status = FITCL_STRUCT_READ(&given, descriptor, "descriptor", error);
    status = status ? status : fitcl_require_unforked(error);
    fitcl_evaluator *evaluator = status ? NULL : calloc(1, sizeof *evaluator);
    if (!evaluator) {
        if (given.release)
            given.release(given.user);
        if (!status)
            fitcl_fail_memory(error);
        return NULL;
    }
    evaluator->descriptor = given;
    fitcl_schedule_init(&evaluator->schedule, &evaluator->options);
    if (set_up(evaluator, options, error)) {
        fitcl_evaluator_destroy(evaluator);
        return NULL;
    }
    evaluator->running = true;
    fitcl_announce(evaluator, NULL, FITCL_BEFORE_RUN, 0);
    announce_to_devices(evaluator, FITCL_BEFORE_RUN);
    return evaluator;
}

static void stop_threads(fitcl_evaluator *evaluator)
{
    evaluator->is_ending = true;
    fitcl_cancel(evaluator);
    while (fitcl_require_idle(evaluator, NULL))
        fitcl_wait(evaluator, NULL);
    fitcl_schedule_stop(&evaluator->schedule);
    for (size_t i = 0; i < evaluator->worker_count; i++)
        if (evaluator->workers[i].has_thread)
            pthread_join(evaluator->workers[i].thread, NULL);
}

void fitcl_evaluator_destroy(fitcl_evaluator *evaluator)
{
    /* In a child of fork() it is left as it is, since its threads and locks are the parent's. */
    if (fitcl_require_usable(evaluator, NULL))
        return;
    stop_threads(evaluator);
    if (evaluator->delegate)
        evaluator->delegate->release(evaluator->delegate);
    if (evaluator->running) {
        announce_to_devices(evaluator, FITCL_AFTER_RUN);
        fitcl_announce(evaluator, NULL, FITCL_AFTER_RUN, evaluator->generation);
    }
    for (size_t i = 0; evaluator->workers && i <= evaluator->device_count; i++)
        fitcl_worker_close(&evaluator->workers[i]);
    fitcl_populations_free(evaluator);
    fitcl_schedule_free(&evaluator->schedule);
    if (evaluator->descriptor.release)
        evaluator->descriptor.release(evaluator->descriptor.user);
    fitcl_devices_destroy(evaluator->devices);
    fitcl_arena_free(&evaluator->arena);
    free(evaluator);
}
