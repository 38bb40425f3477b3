/* What a device's failure means, and how the device is brought back. */
#include "base/checked.h"
#include "evaluator/evaluator.h"

bool fitcl_worker_check_death(fitcl_worker *worker, bool was_running, fitcl_error *error)
{
    /* A kernel that goes astray on a CPU takes the process with it. */
    fitcl_queue *queue = &worker->port.queues[0];
    if (queue->info.type == FITCL_DEVICE_CPU || !error->opencl_code || fitcl_queue_responds(queue))
        return false;
    worker->is_dead = true;
    error->status = FITCL_ERROR_DEVICE;
    fitcl_error_prefix(
        error, was_running ? "the device stopped while it ran the fitness. Most likely a kernel "
                             "went outside its memory (run it under oclgrind, or with its "
                             "guards), or outlasted the driver's watchdog (lower "
                             "`launch_seconds`, or the work for one individual): "
                           : "the device has stopped: ");
    return true;
}

bool fitcl_worker_shrink_slices(fitcl_worker *worker, size_t total, const fitcl_error *error)
{
    /* NVIDIA reports a buffer that cannot be placed only at the launch, as CL_OUT_OF_RESOURCES. */
    bool may_lack_memory =
        error->status == FITCL_ERROR_MEMORY || error->opencl_code == CL_OUT_OF_RESOURCES;
    /* The allocation that failed may have been for a larger slice than this one. */
    size_t smaller =
        fitcl_min(worker->most_individuals ? worker->most_individuals : total, total) / 2;
    if (!may_lack_memory || worker->is_dead || !smaller)
        return false;
    worker->most_individuals = smaller;
    worker->calm_jobs = 0;
    fitcl_log(&worker->evaluator->logger, FITCL_LOG_DEBUG, "%s; trying slices of %zu",
              error->message, smaller);
    return true;
}

static fitcl_status revive(fitcl_worker *worker, fitcl_error *error)
{
    fitcl_evaluator *evaluator = worker->evaluator;
    fitcl_device *device = fitcl_devices_at(evaluator->devices, worker->index);
    const fitcl_settings settings = worker->pipeline->settings;
    fitcl_queue *queue = &worker->port.queues[0];
    fitcl_status status = queue->handle ? fitcl_queue_disown_context(queue, error) : FITCL_OK;
    /* A driver may refuse a new context while anything of the old one lives. */
    worker->is_dead = !status; /* a context of the caller's is not worth another try */
    fitcl_worker_close(worker);
    worker->statistics.device = fitcl_devices_info(evaluator->devices, worker->index);
    if (status || (status = fitcl_port_open(&worker->port, device, &evaluator->options, error)))
        return status;
    worker->statistics.device = &worker->port.queues[0].info;
    return fitcl_worker_build(worker, &settings, NULL, error);
}

void fitcl_revive_workers(fitcl_evaluator *evaluator, bool even_left_out)
{
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        fitcl_error error;
        if (!worker->is_dead || worker->is_on_trial ||
            !(even_left_out || fitcl_worker_in_use(worker)))
            continue;
        if (!revive(worker, &error)) {
            worker->is_dead = false;
            worker->scorer.in_use = true;
            worker->statistics.left_out = NULL;
            continue;
        }
        fitcl_error_prefix(&error, "it stopped, and could not be started again: ");
        fitcl_blame_worker(worker, &error);
        fitcl_worker_leave_out(worker, &error);
    }
}

static bool has_device(const fitcl_evaluator *evaluator)
{
    bool found = false;
    for (size_t i = 0; i < evaluator->worker_count; i++)
        found |= fitcl_worker_in_use(&evaluator->workers[i]);
    return found;
}

fitcl_status fitcl_require_device(fitcl_evaluator *evaluator, fitcl_error *error)
{
    if (!has_device(evaluator))
        fitcl_revive_workers(evaluator, true);
    return has_device(evaluator) ? FITCL_OK
                                 : fitcl_fail(error, FITCL_ERROR_DEVICE, "no device is left; %s",
                                              evaluator->workers->left_out);
}
