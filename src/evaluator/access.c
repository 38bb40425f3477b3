/* What callers read from an evaluator and change in it between batches. */
#include "base/checked.h"
#include "evaluator/evaluator.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

const fitcl_statistics *fitcl_evaluator_statistics(const fitcl_evaluator *evaluator)
{
    return evaluator ? &evaluator->statistics : NULL;
}

const fitcl_device_statistics *fitcl_evaluator_device_statistics(const fitcl_evaluator *evaluator,
                                                                 size_t device)
{
    if (!evaluator || device >= evaluator->statistics.devices)
        return NULL;
    return device < evaluator->device_count
               ? &evaluator->workers[device].statistics
               : &evaluator->delegate->devices[device - evaluator->device_count];
}

cl_command_queue fitcl_evaluator_queue(const fitcl_evaluator *evaluator, size_t device)
{
    if (!evaluator || device >= evaluator->device_count)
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
    for (size_t i = 0; evaluator && name && i < evaluator->device_count; i++)
        if (evaluator->workers[i].pipeline)
            return fitcl_pipeline_data_type(evaluator->workers[i].pipeline, name);
    return FITCL_TYPE_DEFAULT;
}

/* After a failure the devices or ranks may disagree, so no batch runs until a replacement succeeds.
 */
static void note_replacement(fitcl_evaluator *evaluator, const char *name, bool failed)
{
    const char *torn = NULL;
    for (size_t i = 0; i < evaluator->worker_count; i++)
        if (fitcl_worker_in_use(&evaluator->workers[i]))
            torn = fitcl_pipeline_mark_torn(evaluator->workers[i].pipeline, name, failed);
    evaluator->torn.status = FITCL_OK;
    if (torn)
        fitcl_fail(&evaluator->torn, FITCL_ERROR_INVALID,
                   "the %s disagree on \"%s\", whose replacement failed or is missing; call "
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
    for (size_t i = 0; i < evaluator->device_count && !status; i++)
        if (fitcl_worker_in_use(&evaluator->workers[i]))
            status = fitcl_pipeline_check_replacement(evaluator->workers[i].pipeline, name, bytes,
                                                      error);
    if (status)
        return status;
    for (size_t i = 0; i < evaluator->worker_count && !status; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        fitcl_pipeline *const copies[] = {worker->pipeline, worker->in_caller[0],
                                          worker->in_caller[1]};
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

/* ---- For other ranks ---- */

void fitcl_vouch_for_data(fitcl_evaluator *evaluator)
{
    evaluator->has_same_data_everywhere = true;
}

static const fitcl_worker *first_in_use(const fitcl_evaluator *evaluator)
{
    size_t first = 0;
    while (first + 1 < evaluator->device_count && !fitcl_worker_in_use(&evaluator->workers[first]))
        first++;
    return &evaluator->workers[first];
}

/* The first static binding from `binding` on. A function's own tables follow from its source. */
static const fitcl_binding *next_digested(const fitcl_evaluator *evaluator,
                                          const fitcl_binding *binding)
{
    while (binding &&
           (!fitcl_binding_is_static(binding) ||
            (evaluator->has_same_data_everywhere && (binding->argument.load || binding->scalar))))
        binding = binding->next;
    return binding;
}

fitcl_status fitcl_digest_data(const fitcl_evaluator *evaluator, fitcl_digest *digests,
                               size_t *count, fitcl_error *error)
{
    const fitcl_worker *worker = first_in_use(evaluator);
    const fitcl_device_info *device = worker->statistics.device;
    const uint64_t model = XXH64(device->name, strlen(device->name), device->gpu_variant) | 1;
    const bool may_vary = evaluator->descriptor.specialize && !evaluator->has_same_data_everywhere;
    fitcl_status status = fitcl_require_device(evaluator, error);
    *count = 0;
    for (const fitcl_binding *each = status ? NULL : worker->pipeline->bindings;
         !status && (each = next_digested(evaluator, each)); each = each->next) {
        if (*count == FITCL_MOST_DIGESTS)
            return fitcl_fail(error, FITCL_ERROR_LIMIT,
                              "under MPI, static data and scalars are limited to %d arguments",
                              FITCL_MOST_DIGESTS);
        fitcl_digest *digest = &digests[(*count)++];
        snprintf(digest->name, sizeof digest->name, "%s", each->argument.buffer);
        digest->device = may_vary || each->argument.load ? model : 0;
        status = fitcl_binding_hash(worker->pipeline, each, &digest->hash, error);
    }
    return status;
}

void fitcl_digest_dispute(fitcl_evaluator *evaluator, size_t number, int rank)
{
    const fitcl_binding *binding =
        next_digested(evaluator, first_in_use(evaluator)->pipeline->bindings);
    while (number--)
        binding = next_digested(evaluator, binding->next);
    note_replacement(evaluator, binding->argument.buffer, true);
    fitcl_fail(&evaluator->torn, FITCL_ERROR_INVALID,
               "the ranks disagree on \"%s\": rank %d has other values than rank 0. Give all ranks "
               "the same data, or send that of rank 0 with FITCL_SET_DATA",
               binding->argument.buffer, rank);
}
