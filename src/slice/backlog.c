/*
 * Slices that are only enqueued. Nothing of the host's may change under them, so their indices come
 * from a kernel, and what is watched or counted stays on the device until somebody waits.
 */
#include "base/checked.h"
#include "slice/pass.h"

enum { GROUP = 64, MARKS_PER_ITEM = 64 };

void fitcl_backlog_free(fitcl_backlog *backlog)
{
    fitcl_event_release(backlog->end);
    fitcl_kernel_close(&backlog->numbering);
    fitcl_kernel_close(&backlog->counting);
    fitcl_memory_release(backlog->fault_count);
    fitcl_program_destroy(backlog->program);
    *backlog = (fitcl_backlog){0};
}

static fitcl_status open_kernel(const fitcl_pass *pass, fitcl_kernel *kernel, const char *name)
{
    fitcl_backlog *backlog = &pass->runner->backlog;
    const fitcl_stage stage = {.source = "#include <fitcl/indices.cl>\n"};
    fitcl_status status = backlog->program ? FITCL_OK
                                           : fitcl_program_build(pass->queue, &stage, NULL,
                                                                 &backlog->program, pass->error);
    return status || kernel->handle
               ? status
               : fitcl_kernel_open(kernel, pass->queue, backlog->program, name, pass->error);
}

static fitcl_status launch_items(const fitcl_pass *pass, const fitcl_kernel *kernel, size_t items)
{
    size_t group = fitcl_min(GROUP, kernel->info.max_group_size);
    const fitcl_launch launch = {{1, {fitcl_round_up(items, group), 1, 1}}, {1, {group, 1, 1}}};
    return fitcl_kernel_launch(kernel, pass->queue, &launch, NULL, pass->error);
}

fitcl_status fitcl_backlog_number(const fitcl_pass *pass, const fitcl_slice *slice)
{
    fitcl_kernel *kernel = &pass->runner->backlog.numbering;
    fitcl_status status = open_kernel(pass, kernel, "fitcl_number_slice");
    const cl_uint first = (cl_uint)slice->first, count = (cl_uint)slice->count;
    const fitcl_memory indices = {.buffer = pass->slot->indices.memory};
    if (status || (status = fitcl_kernel_set_memory(kernel, 0, indices, pass->error)) ||
        (status = fitcl_kernel_set(kernel, 1, sizeof first, &first, pass->error)) ||
        (status = fitcl_kernel_set(kernel, 2, sizeof count, &count, pass->error)))
        return status;
    return launch_items(pass, kernel, count);
}

static fitcl_status start_fault_count(const fitcl_pass *pass)
{
    static const uint64_t zero;
    cl_mem *total = &pass->runner->backlog.fault_count;
    fitcl_status status = fitcl_memory_create(pass->queue, sizeof zero, total, pass->error);
    return status
               ? status
               : fitcl_memory_write(pass->queue, *total, 0, &zero, sizeof zero, NULL, pass->error);
}

fitcl_status fitcl_backlog_count_faulted(const fitcl_pass *pass)
{
    fitcl_backlog *backlog = &pass->runner->backlog;
    fitcl_kernel *kernel = &backlog->counting;
    fitcl_status status = open_kernel(pass, kernel, "fitcl_count_marks");
    if (status || (!backlog->fault_count && (status = start_fault_count(pass))))
        return status;
    const cl_uint count = (cl_uint)fitcl_range_length(pass->slot->range);
    const fitcl_memory marks = {.buffer = fitcl_store_of(pass, pass->pipeline->faulted)->memory},
                       total = {.buffer = backlog->fault_count};
    if ((status = fitcl_kernel_set_memory(kernel, 0, marks, pass->error)) ||
        (status = fitcl_kernel_set(kernel, 1, sizeof count, &count, pass->error)) ||
        (status = fitcl_kernel_set_memory(kernel, 2, total, pass->error)))
        return status;
    return launch_items(pass, kernel, fitcl_divide_up(count, MARKS_PER_ITEM));
}

bool fitcl_runner_has_backlog(const fitcl_runner *runner)
{
    return runner->backlog.slices > 0;
}

fitcl_status fitcl_runner_drain(fitcl_runner *runner, uint64_t *generation, size_t *faults,
                                fitcl_error *error)
{
    fitcl_backlog *backlog = &runner->backlog;
    const fitcl_pipeline *pipeline = runner->pipeline;
    fitcl_queue *queue = &pipeline->port->queues[0];
    const fitcl_store *watched = pipeline->watched && backlog->slices
                                     ? &runner->slots[0].stores[pipeline->watched->number]
                                     : NULL;
    fitcl_status status =
        watched ? fitcl_store_read(queue, watched, NULL, watched->host, watched->bytes, NULL, error)
                : FITCL_OK;
    if (!status && backlog->fault_count && backlog->slices)
        status = fitcl_memory_read(queue, backlog->fault_count, 0, &backlog->faults,
                                   sizeof backlog->faults, NULL, error);
    fitcl_status finished = fitcl_queue_finish(queue, status ? NULL : error);
    backlog->slices = 0;
    *faults += backlog->faults - backlog->faults_booked;
    backlog->faults_booked = backlog->faults;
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
