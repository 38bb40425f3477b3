/*
 * Slices that are only enqueued. Nothing of the host's may change under them, so their indices come
 * from a kernel, and what is watched or counted stays on the device until somebody waits.
 */
#include "base/checked.h"
#include "slice/slice.h"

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

static fitcl_status open_kernel(fitcl_slot *slot, fitcl_kernel *kernel, const char *name)
{
    fitcl_backlog *backlog = &slot->backlog;
    const fitcl_stage stage = {.source = "#include <fitcl/indices.cl>\n"};
    fitcl_status status = backlog->program ? FITCL_OK
                                           : fitcl_program_build(slot->queue, &stage, NULL,
                                                                 &backlog->program, slot->error);
    return status || kernel->handle
               ? status
               : fitcl_kernel_open(kernel, slot->queue, backlog->program, name, slot->error);
}

static fitcl_status launch_items(const fitcl_slot *slot, const fitcl_kernel *kernel, size_t items)
{
    size_t group = fitcl_min(GROUP, kernel->info.max_group_size);
    const fitcl_launch launch = {{1, {fitcl_round_up(items, group), 1, 1}}, {1, {group, 1, 1}}};
    return fitcl_kernel_launch(kernel, slot->queue, &launch, NULL, slot->error);
}

fitcl_status fitcl_backlog_number(fitcl_slot *slot, const fitcl_slice *slice)
{
    fitcl_kernel *kernel = &slot->backlog.numbering;
    fitcl_status status = open_kernel(slot, kernel, "fitcl_number_slice");
    const cl_uint first = (cl_uint)slice->first, count = (cl_uint)slice->count;
    const fitcl_memory indices = {.buffer = slot->indices.memory};
    if (status || (status = fitcl_kernel_set_memory(kernel, 0, indices, slot->error)) ||
        (status = fitcl_kernel_set(kernel, 1, sizeof first, &first, slot->error)) ||
        (status = fitcl_kernel_set(kernel, 2, sizeof count, &count, slot->error)))
        return status;
    return launch_items(slot, kernel, count);
}

static fitcl_status start_fault_count(fitcl_slot *slot)
{
    static const uint64_t zero;
    cl_mem *total = &slot->backlog.fault_count;
    fitcl_status status = fitcl_memory_create(slot->queue, sizeof zero, total, slot->error);
    return status
               ? status
               : fitcl_memory_write(slot->queue, *total, 0, &zero, sizeof zero, NULL, slot->error);
}

fitcl_status fitcl_backlog_count_faulted(fitcl_slot *slot)
{
    fitcl_backlog *backlog = &slot->backlog;
    fitcl_kernel *kernel = &backlog->counting;
    fitcl_status status = open_kernel(slot, kernel, "fitcl_count_marks");
    if (status || (!backlog->fault_count && (status = start_fault_count(slot))))
        return status;
    const cl_uint count = (cl_uint)fitcl_range_length(slot->range);
    const fitcl_memory marks = {.buffer = fitcl_store_of(slot, slot->pipeline->faulted)->memory},
                       total = {.buffer = backlog->fault_count};
    if ((status = fitcl_kernel_set_memory(kernel, 0, marks, slot->error)) ||
        (status = fitcl_kernel_set(kernel, 1, sizeof count, &count, slot->error)) ||
        (status = fitcl_kernel_set_memory(kernel, 2, total, slot->error)))
        return status;
    return launch_items(slot, kernel, fitcl_divide_up(count, MARKS_PER_ITEM));
}

fitcl_status fitcl_backlog_drain(fitcl_pipeline *pipeline, uint64_t *generation, size_t *faults,
                                 fitcl_error *error)
{
    fitcl_backlog *backlog = &pipeline->slots->backlog;
    fitcl_queue *queue = &pipeline->port->queues[0];
    const fitcl_store *watched = pipeline->watched && backlog->slices
                                     ? &pipeline->slots->stores[pipeline->watched->number]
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

bool fitcl_backlog_has_ended(fitcl_pipeline *pipeline)
{
    fitcl_backlog *backlog = &pipeline->slots->backlog;
    fitcl_queue *queue = &pipeline->port->queues[0];
    if (!backlog->end &&
        (fitcl_queue_mark(queue, &backlog->end, NULL) || fitcl_queue_flush(queue, NULL)))
        return true; /* the wait will tell what is wrong */
    return fitcl_event_has_ended(backlog->end);
}
