/* What callers read from an evaluator and change in it between batches. */
#include "base/checked.h"
#include "evaluator/evaluator.h"

const fitcl_statistics *fitcl_evaluator_statistics(const fitcl_evaluator *evaluator)
{
    return evaluator ? &evaluator->statistics : NULL;
}

const fitcl_device_statistics *fitcl_evaluator_device_statistics(const fitcl_evaluator *evaluator,
                                                                 size_t device)
{
    if (!evaluator || device >= evaluator->statistics.devices)
        return NULL;
    return device < evaluator->worker_count
               ? &evaluator->workers[device].statistics
               : &evaluator->delegate->devices[device - evaluator->worker_count];
}

cl_command_queue fitcl_evaluator_queue(const fitcl_evaluator *evaluator, size_t device)
{
    if (!evaluator || device >= evaluator->worker_count)
        return NULL;
    const fitcl_worker *worker = &evaluator->workers[device];
    return fitcl_worker_in_use(worker) ? worker->port.queues[0].handle : NULL;
}

cl_program fitcl_evaluator_build(fitcl_evaluator *evaluator, size_t device,
                                 const fitcl_stage *stage, fitcl_error *error)
{
    if (fitcl_require_unforked(error))
        return NULL;
    if (!stage || !fitcl_evaluator_queue(evaluator, device)) {
        fitcl_fail(error, FITCL_ERROR_INVALID,
                   "a build needs a stage, and a device that is in use");
        return NULL;
    }
    /* The evaluator keeps the program, so that equal ones stay apart on PoCL 3.1. */
    fitcl_worker *worker = &evaluator->workers[device];
    fitcl_callers_program *kept = fitcl_arena_allocate(&evaluator->arena, 1, sizeof *kept);
    if (!kept) {
        fitcl_fail_memory(error);
        return NULL;
    }
    kept->next = worker->callers_programs;
    worker->callers_programs = kept;
    /* Outside a list a stage has no size, so only fields of the first release may be read. */
    const fitcl_stage known = {.source = stage->source,
                               .path = stage->path,
                               .options = stage->options,
                               .defines = stage->defines};
    cl_program handle = NULL;
    if (fitcl_program_build(&worker->port.queues[0], &known, NULL, &kept->program, error) ||
        fitcl_program_share(kept->program, &handle, error))
        fitcl_blame_worker(worker, error);
    return handle;
}

fitcl_type fitcl_evaluator_data_type(const fitcl_evaluator *evaluator, const char *name)
{
    for (size_t i = 0; evaluator && name && i < evaluator->worker_count; i++)
        if (evaluator->workers[i].pipeline)
            return fitcl_pipeline_data_type(evaluator->workers[i].pipeline, name);
    return FITCL_TYPE_DEFAULT;
}

/* After a failure the devices or ranks may disagree, so no batch runs until a replacement succeeds.
 */
static void note_replacement(fitcl_evaluator *evaluator, const char *name, bool failed)
{
    const char *torn = NULL;
    for (size_t i = 0; i < evaluator->member_count; i++)
        if (fitcl_worker_in_use(&evaluator->workers[i]))
            torn = fitcl_pipeline_mark_torn(evaluator->workers[i].pipeline, name, failed);
    evaluator->torn.status = FITCL_OK;
    if (torn)
        fitcl_fail(&evaluator->torn, FITCL_ERROR_INVALID,
                   "the %s disagree on \"%s\", whose replacement failed; call "
                   "fitcl_evaluator_set_data again",
                   evaluator->delegate ? "ranks" : "devices may", torn);
}

fitcl_status fitcl_evaluator_set_data(fitcl_evaluator *evaluator, const char *name,
                                      const void *values, size_t bytes, fitcl_error *error)
{
    fitcl_status status = fitcl_require_idle(evaluator, error);
    if (status)
        return status;
    if (!name || !values)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "replacing data needs a name and values");
    status = fitcl_require_device(evaluator, error);
    for (size_t i = 0; i < evaluator->worker_count && !status; i++)
        if (fitcl_worker_in_use(&evaluator->workers[i]))
            status = fitcl_pipeline_check_replacement(evaluator->workers[i].pipeline, name, bytes,
                                                      error);
    if (status)
        return status;
    for (size_t i = 0; i < evaluator->member_count && !status; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        fitcl_pipeline *const copies[] = {worker->pipeline, worker->in_caller[0].pipeline,
                                          worker->in_caller[1].pipeline};
        for (size_t k = 0; fitcl_worker_in_use(worker) && k < FITCL_COUNT_OF(copies) && !status;
             k++)
            if (copies[k] && (status = fitcl_pipeline_replace(copies[k], name, values, error)))
                fitcl_blame_worker(worker, error);
    }
    if (!status && evaluator->delegate)
        status = evaluator->delegate->replace(evaluator->delegate, name, values, bytes, error);
    note_replacement(evaluator, name, status != FITCL_OK);
    return status;
}
