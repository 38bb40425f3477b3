/*
 * Slices that are only enqueued. Nothing of the host's may change under them, so their indices come
 * from a kernel, and what is watched stays on the device until somebody waits.
 */
#include "base/checked.h"
#include "slice/pass.h"

enum { NUMBERING_GROUP = 64 };

void fitcl_backlog_free(fitcl_backlog *backlog)
{
    fitcl_event_release(backlog->end);
    fitcl_kernel_close(&backlog->numbering);
    fitcl_program_destroy(backlog->program);
    *backlog = (fitcl_backlog){0};
}

fitcl_status fitcl_backlog_number(const fitcl_pass *pass, const fitcl_slice *slice)
{
    fitcl_backlog *backlog = &pass->runner->backlog;
    const fitcl_kernel *kernel = &backlog->numbering;
    const fitcl_stage stage = {.source = "#include <fitcl/indices.cl>\n"};
    fitcl_status status = backlog->program ? FITCL_OK
                                           : fitcl_program_build(pass->queue, &stage, NULL,
                                                                 &backlog->program, pass->error);
    if (!status && !kernel->handle)
        status = fitcl_kernel_open(&backlog->numbering, pass->queue, backlog->program,
                                   "fitcl_number_slice", pass->error);
    const cl_uint first = (cl_uint)slice->first, count = (cl_uint)slice->count;
    const fitcl_memory indices = {.buffer = pass->slot->indices.memory};
    if (status || (status = fitcl_kernel_set_memory(kernel, 0, indices, pass->error)) ||
        (status = fitcl_kernel_set(kernel, 1, sizeof first, &first, pass->error)) ||
        (status = fitcl_kernel_set(kernel, 2, sizeof count, &count, pass->error)))
        return status;
    size_t group = fitcl_min(NUMBERING_GROUP, kernel->info.max_group_size);
    const fitcl_launch launch = {{1, {fitcl_round_up(count, group), 1, 1}}, {1, {group, 1, 1}}};
    return fitcl_kernel_launch(kernel, pass->queue, &launch, NULL, pass->error);
}

bool fitcl_runner_has_backlog(const fitcl_runner *runner)
{
    return runner->backlog.slices > 0;
}

fitcl_status fitcl_runner_drain(fitcl_runner *runner, uint64_t *generation, fitcl_error *error)
{
    const fitcl_pipeline *pipeline = runner->pipeline;
    fitcl_queue *queue = &pipeline->port->queues[0];
    const fitcl_store *watched = pipeline->watched && runner->backlog.slices
                                     ? &runner->slots[0].stores[pipeline->watched->number]
                                     : NULL;
    fitcl_status status =
        watched ? fitcl_store_read(queue, watched, NULL, watched->host, watched->bytes, NULL, error)
                : FITCL_OK;
    fitcl_status finished = fitcl_queue_finish(queue, status ? NULL : error);
    runner->backlog.slices = 0;
    if (status || finished || !watched)
        return status ? status : finished;
    fitcl_slice all = fitcl_sample_slice(pipeline, NULL);
    all.count = UINT32_MAX;
    status = pipeline->watcher(watched->host, &all, pipeline->watcher_user, generation, error);
    if (status)
        fitcl_error_prefix(error, "generation %llu: ", (unsigned long long)*generation);
    return status;
}

bool fitcl_runner_is_drained(fitcl_runner *runner)
{
    fitcl_backlog *backlog = &runner->backlog;
    fitcl_queue *queue = &runner->pipeline->port->queues[0];
    if (!backlog->end &&
        (fitcl_queue_mark(queue, &backlog->end, NULL) || fitcl_queue_flush(queue, NULL)))
        return true; /* the wait will tell what is wrong */
    return fitcl_event_has_ended(backlog->end);
}
