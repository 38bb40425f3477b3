/* What a device's failure means. */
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
    /* NVIDIA's driver makes no new context until the process ends, and ROCm aborts it. */
    fitcl_error_prefix(error, "%s. The process must start again to use it: ",
                       was_running
                           ? "the device stopped while it ran the fitness. Most likely a kernel "
                             "went outside its memory (run it under oclgrind, or with its "
                             "guards), or outlasted the driver's watchdog (lower "
                             "`launch_seconds`, or the work for one individual)"
                           : "the device has stopped");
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

void fitcl_leave_out_stopped(fitcl_evaluator *evaluator)
{
    for (size_t i = 0; i < evaluator->device_count; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        if (!worker->is_dead || !fitcl_worker_in_use(worker))
            continue;
        fitcl_error why;
        fitcl_fail(&why, FITCL_ERROR_DEVICE,
                   "the device has stopped, and the process must start again to use it");
        fitcl_blame_worker(worker, &why);
        fitcl_worker_leave_out(worker, &why);
    }
}

fitcl_status fitcl_require_device(const fitcl_evaluator *evaluator, fitcl_error *error)
{
    /* The reserve does not count: what has stopped a GPU could end the process on a CPU. */
    if (fitcl_workers_in_use(evaluator))
        return FITCL_OK;
    return fitcl_fail(error, FITCL_ERROR_DEVICE, "no device is left; %s",
                      evaluator->workers->left_out);
}
