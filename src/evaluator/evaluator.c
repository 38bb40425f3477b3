/* An evaluator's life. */
#include "evaluator/evaluator.h"

#include "base/checked.h"
#include "base/versioned.h"
#include "descriptor/copy.h"
#include "pipeline/sizing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Well under the two seconds after which a display driver resets its GPU. */
static const double DEFAULT_LAUNCH_SECONDS = 0.25;

void fitcl_announce(const fitcl_evaluator *evaluator, const fitcl_worker *worker,
                    fitcl_moment moment, uint64_t generation)
{
    if (evaluator->options.hook)
        evaluator->options.hook(moment, worker ? worker->statistics.device : NULL, generation,
                                evaluator->options.user);
}

static void announce_to_devices(const fitcl_evaluator *evaluator, fitcl_moment moment)
{
    for (size_t i = 0; i < evaluator->worker_count; i++)
        if (evaluator->workers[i].pipeline)
            fitcl_announce(evaluator, &evaluator->workers[i], moment, evaluator->generation);
}

void fitcl_blame_worker(const fitcl_worker *worker, fitcl_error *error)
{
    const fitcl_device_info *device = worker->statistics.device;
    if (!error)
        return;
    fitcl_copy_string(error->device, sizeof error->device, device->name);
    if (worker->evaluator->worker_count > 1)
        fitcl_error_prefix(error, "device %u (%s): ", device->index, device->name);
}

void fitcl_worker_leave_out(fitcl_worker *worker, const fitcl_error *why)
{
    fitcl_copy_string(worker->left_out, sizeof worker->left_out, why->message);
    worker->statistics.left_out = worker->left_out;
    if (worker->evaluator->running)
        fitcl_log(&worker->evaluator->logger, FITCL_LOG_WARNING, "left out: %s", worker->left_out);
}

fitcl_status fitcl_require_idle(const fitcl_evaluator *evaluator, fitcl_error *error)
{
    if (!evaluator)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "the evaluator is NULL");
    if (evaluator->in_flight)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "a batch is in flight; call fitcl_wait first");
    return FITCL_OK;
}

/* What would fail every batch should fail now. */
static fitcl_status check_pipeline(const fitcl_evaluator *evaluator, fitcl_pipeline *pipeline,
                                   fitcl_error *error)
{
    const fitcl_binding *fitness = pipeline->fitness;
    if (evaluator->result_type && (fitness->argument.type != evaluator->result_type ||
                                   fitness->columns != evaluator->result_columns))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the fitness is %zu x %s here, but %zu x %s on another device",
                          fitness->columns, fitcl_type_name(fitness->argument.type),
                          evaluator->result_columns, fitcl_type_name(evaluator->result_type));
    if (evaluator->options.remove_duplicates && pipeline->tells_twins_apart)
        return fitcl_fail(
            error, FITCL_ERROR_INVALID,
            "duplicates cannot be removed: the fitness %s, so equal genomes may score differently",
            pipeline->tells_twins_apart);
    const fitcl_slice sample = fitcl_sample_slice(pipeline, NULL);
    size_t bytes;
    return fitcl_pipeline_measure(pipeline, &sample, &bytes, error);
}

fitcl_status fitcl_worker_build(fitcl_worker *worker, const fitcl_settings *wanted,
                                fitcl_error *error)
{
    fitcl_evaluator *evaluator = worker->evaluator;
    fitcl_pipeline *built = NULL;
    fitcl_status status = fitcl_pipeline_create(&worker->port, &evaluator->descriptor, wanted,
                                                worker->pipeline, &built, error);
    if (status || (status = check_pipeline(evaluator, built, error))) {
        fitcl_pipeline_destroy(built);
        return status;
    }
    fitcl_pipeline_supersede(built, worker->pipeline);
    worker->pipeline = built;
    worker->statistics.lanes = built->lanes;
    worker->statistics.reason = built->reason;
    worker->statistics.allocations = worker->port.allocations;
    worker->statistics.allocated_bytes = worker->port.allocated_bytes;
    evaluator->result_type = built->fitness->argument.type;
    evaluator->result_columns = built->fitness->columns;
    evaluator->statistics.lanes = 0;
    for (size_t i = 0; i < evaluator->worker_count; i++)
        evaluator->statistics.lanes =
            fitcl_max(evaluator->statistics.lanes, evaluator->workers[i].statistics.lanes);
    return FITCL_OK;
}

static fitcl_status open_port(fitcl_worker *worker, fitcl_error *error)
{
    const fitcl_evaluator *evaluator = worker->evaluator;
    fitcl_device *device = fitcl_devices_at(evaluator->devices, worker->index);
    fitcl_port *port = &worker->port;
    const char *staging = getenv("FITCL_STAGING");
    port->staged = !worker->statistics.device->shares_host_memory ||
                   evaluator->options.force_staging || (staging && strcmp(staging, "1") == 0);
    port->memory_limit = evaluator->options.memory_limit;
    for (unsigned slot = 0; slot < (port->staged ? FITCL_SLOTS : 1); slot++) {
        fitcl_status status =
            fitcl_queue_open(&port->queues[slot], device, &evaluator->logger, slot > 0, error);
        if (status)
            return status;
        port->queues[slot].info.gpu_variant |= evaluator->options.force_gpu_variant;
    }
    const fitcl_queue *queue = &port->queues[0];
    port->coherent = !port->staged && queue->is_pocl && queue->info.type == FITCL_DEVICE_CPU;
    worker->statistics.device = &queue->info;
    return FITCL_OK;
}

static fitcl_status start_worker(fitcl_worker *worker, fitcl_error *error)
{
    fitcl_status status = open_port(worker, error);
    if (status)
        return status;
    fitcl_settings tuned;
    fitcl_settings_recall(worker, &tuned);
    status = fitcl_worker_build(worker, &tuned, error);
    /* What was tuned for an earlier version of the kernel must not keep this one from running. */
    return status && tuned.count ? fitcl_worker_build(worker, NULL, error) : status;
}

static fitcl_status start_workers(fitcl_evaluator *evaluator, fitcl_error *error)
{
    fitcl_error first = {0}, trouble;
    bool any = false;
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        if (!(trouble.status = start_worker(worker, &trouble))) {
            any = true;
            continue;
        }
        fitcl_blame_worker(worker, &trouble);
        fitcl_worker_leave_out(worker, &trouble);
        /* A mistake in the source says more than a device that lacks a feature. */
        if (!first.status || first.status == FITCL_ERROR_UNSUPPORTED)
            first = trouble;
    }
    for (size_t i = 0; any && i < evaluator->worker_count; i++)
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
    if ((unsigned)options->non_finite > FITCL_NON_FINITE_FAIL)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "options: `non_finite` is not a policy");
    if (options->launch_seconds == 0)
        options->launch_seconds = DEFAULT_LAUNCH_SECONDS;
    return FITCL_OK;
}

static fitcl_status allocate_workers(fitcl_evaluator *evaluator, fitcl_error *error)
{
    size_t count = fitcl_devices_count(evaluator->devices);
    fitcl_arena *arena = &evaluator->arena;
    evaluator->workers = fitcl_arena_allocate(arena, count, sizeof *evaluator->workers);
    evaluator->paces = fitcl_arena_allocate(arena, count, sizeof *evaluator->paces);
    evaluator->portions = fitcl_arena_allocate(arena, count, sizeof *evaluator->portions);
    for (size_t i = 0; i < FITCL_JOBS; i++)
        evaluator->jobs[i].shares = fitcl_arena_allocate(arena, count, sizeof(fitcl_share));
    if (arena->failed)
        return fitcl_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        fitcl_worker *worker = &evaluator->workers[evaluator->worker_count++];
        worker->evaluator = evaluator;
        worker->index = i;
        worker->weight = evaluator->options.weights ? evaluator->options.weights[i] : 1;
        worker->slots[1].index = 1;
        worker->statistics =
            (fitcl_device_statistics){.struct_size = sizeof worker->statistics,
                                      .device = fitcl_devices_info(evaluator->devices, i),
                                      .reason = ""};
        pthread_cond_init(&worker->wake, NULL);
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

    fitcl_statistics *statistics = &evaluator->statistics;
    statistics->struct_size = sizeof *statistics;
    statistics->gene_type = descriptor->gene_type;
    statistics->genes = descriptor->genes;
    statistics->fitness_type =
        descriptor->fitness_type ? descriptor->fitness_type : evaluator->result_type;
    statistics->fitness_columns =
        descriptor->fitness_columns ? descriptor->fitness_columns : evaluator->result_columns;
    statistics->devices = evaluator->worker_count;
    statistics->ranks = 1;
    return FITCL_OK;
}

fitcl_evaluator *fitcl_evaluator_create(const fitcl_options *options,
                                        const fitcl_descriptor *descriptor, fitcl_error *error)
{
    fitcl_descriptor given;
    fitcl_status status = FITCL_STRUCT_READ(&given, descriptor, "descriptor", error);
    fitcl_evaluator *evaluator = status ? NULL : calloc(1, sizeof *evaluator);
    if (!evaluator) {
        if (given.release)
            given.release(given.user);
        if (!status)
            fitcl_fail_memory(error);
        return NULL;
    }
    evaluator->descriptor = given;
    pthread_mutex_init(&evaluator->lock, NULL);
    pthread_mutex_init(&evaluator->progress_lock, NULL);
    pthread_cond_init(&evaluator->changed, NULL);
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
    fitcl_cancel(evaluator);
    while (evaluator->in_flight)
        fitcl_wait(evaluator, NULL);
    pthread_mutex_lock(&evaluator->lock);
    evaluator->stopping = true;
    for (size_t i = 0; i < evaluator->worker_count; i++)
        pthread_cond_signal(&evaluator->workers[i].wake);
    pthread_mutex_unlock(&evaluator->lock);
    for (size_t i = 0; i < evaluator->worker_count; i++)
        if (evaluator->workers[i].has_thread)
            pthread_join(evaluator->workers[i].thread, NULL);
}

static void free_worker(fitcl_worker *worker)
{
    fitcl_pipeline_destroy(worker->pipeline);
    for (fitcl_callers_program *kept = worker->callers_programs; kept; kept = kept->next)
        fitcl_program_destroy(kept->program);
    for (unsigned slot = 0; slot < FITCL_SLOTS; slot++)
        fitcl_queue_close(&worker->port.queues[slot]);
    pthread_cond_destroy(&worker->wake);
}

void fitcl_evaluator_destroy(fitcl_evaluator *evaluator)
{
    if (!evaluator)
        return;
    stop_threads(evaluator);
    if (evaluator->delegate)
        evaluator->delegate->release(evaluator->delegate);
    if (evaluator->running) {
        announce_to_devices(evaluator, FITCL_AFTER_RUN);
        fitcl_announce(evaluator, NULL, FITCL_AFTER_RUN, evaluator->generation);
    }
    for (size_t i = 0; i < evaluator->worker_count; i++)
        free_worker(&evaluator->workers[i]);
    for (size_t i = 0; i < FITCL_JOBS; i++)
        fitcl_job_free(&evaluator->jobs[i]);
    if (evaluator->descriptor.release)
        evaluator->descriptor.release(evaluator->descriptor.user);
    fitcl_devices_destroy(evaluator->devices);
    fitcl_arena_free(&evaluator->arena);
    pthread_cond_destroy(&evaluator->changed);
    pthread_mutex_destroy(&evaluator->progress_lock);
    pthread_mutex_destroy(&evaluator->lock);
    free(evaluator);
}
