/* Getting a slice's results back to their individuals' places on the host. */
#include "slice/slice.h"

#include <string.h>

static const fitcl_binding *binding_of(const fitcl_slot *slot, const fitcl_sink *sink)
{
    return sink->name ? fitcl_pipeline_find(slot->pipeline, sink->name) : slot->pipeline->fitness;
}

/* Whether the device can write the caller's array itself. */
static bool is_direct(const fitcl_slot *slot, const fitcl_sink *sink)
{
    const fitcl_port *port = slot->port;
    return !sink->ragged && !port->staged && !port->coherent && !slot->job->list &&
           sink->stride == sink->bytes;
}

/* What is read with the slice: a ragged result's offsets tell how much of it there is. */
static const fitcl_binding *fetched_for(const fitcl_slot *slot, const fitcl_sink *sink)
{
    const fitcl_binding *binding = binding_of(slot, sink);
    return sink->ragged ? binding->source : binding;
}

bool fitcl_outputs_need_host(const fitcl_slot *slot, const fitcl_binding *binding)
{
    if (binding == slot->pipeline->watched)
        return true;
    for (size_t i = 0; i < slot->job->sink_count; i++)
        if (!is_direct(slot, &slot->job->sinks[i]) &&
            fetched_for(slot, &slot->job->sinks[i]) == binding)
            return true;
    return false;
}

static fitcl_status fetch(fitcl_slot *slot, const fitcl_sink *sink)
{
    const fitcl_range range = slot->range;
    const fitcl_binding *binding = fetched_for(slot, sink);
    const fitcl_store *store = fitcl_store_of(slot, binding);
    size_t count = range.end - range.begin;
    if (sink->ragged && slot->plan.elements[binding->number] <= count)
        return fitcl_blame_binding(
            binding,
            fitcl_fail(slot->error, FITCL_ERROR_INVALID, "offsets need count + 1 elements"),
            slot->error);
    size_t bytes = sink->ragged ? (count + 1) * sizeof(uint32_t) : count * sink->bytes;
    void *host = is_direct(slot, sink) ? sink->values + range.begin * sink->stride : store->host;
    return fitcl_store_read(slot->queue, store, &binding->argument, host, bytes,
                            fitcl_slot_event(slot, true), slot->error);
}

fitcl_status fitcl_outputs_prepare(const fitcl_slot *slot)
{
    const fitcl_binding *watched = slot->pipeline->watched;
    if (!watched || slot->loaded_by[watched->number])
        return FITCL_OK;
    slot->loaded_by[watched->number] = slot->job->id;
    const fitcl_store *store = fitcl_store_of(slot, watched);
    size_t bytes = fitcl_planned_bytes(&slot->plan, watched);
    return fitcl_store_write(slot->queue, store, NULL, memset(store->host, 0, bytes), bytes, NULL,
                             slot->error);
}

fitcl_status fitcl_outputs_fetch(fitcl_slot *slot)
{
    const fitcl_job *job = slot->job;
    fitcl_status status = FITCL_OK;
    if (job->batch.fitness_buffer && !fitcl_fills_buffer(slot)) {
        const fitcl_binding *fitness = slot->pipeline->fitness;
        const fitcl_range range = slot->range;
        size_t bytes = fitcl_type_bytes(fitness->argument.type, fitness->columns);
        status = fitcl_memory_copy_rows(
            slot->queue, (fitcl_rows){(cl_mem)job->batch.fitness_buffer, range.begin, bytes},
            (fitcl_rows){fitcl_store_of(slot, fitness)->memory, 0, bytes}, bytes,
            range.end - range.begin, slot->error);
    }
    for (size_t i = 0; i < job->sink_count && !status; i++)
        status = fetch(slot, &job->sinks[i]);
    if (!status && job->is_enqueued && slot->pipeline->faulted)
        status = fitcl_backlog_count_faulted(slot);
    const fitcl_binding *watched = slot->pipeline->watched;
    if (status || !watched || job->is_enqueued)
        return status;
    const fitcl_store *store = fitcl_store_of(slot, watched);
    return fitcl_store_read(slot->queue, store, NULL, store->host,
                            fitcl_planned_bytes(&slot->plan, watched), NULL, slot->error);
}

static fitcl_status deliver_ragged(const fitcl_slot *slot, const fitcl_sink *sink)
{
    const fitcl_range range = slot->range;
    const fitcl_binding *binding = binding_of(slot, sink);
    const fitcl_store *store = fitcl_store_of(slot, binding);
    const uint32_t *offsets = fitcl_store_of(slot, binding->source)->host;
    size_t count = range.end - range.begin;
    for (size_t i = 0; i < count; i++)
        if (offsets[i] > offsets[i + 1] || offsets[i + 1] * sink->bytes > store->bytes)
            return fitcl_blame_binding(
                binding,
                fitcl_fail(
                    slot->error, FITCL_ERROR_INVALID,
                    "the offsets of individual %zu, %u and %u, fall or lie beyond its capacity",
                    fitcl_job_individual(slot->job, range.begin + i), offsets[i], offsets[i + 1]),
                slot->error);

    char *block = fitcl_job_allocate(slot->job, offsets[count], sink->bytes);
    if (!block)
        return fitcl_fail_memory(slot->error);
    const size_t bytes = offsets[count] * sink->bytes;
    fitcl_status status =
        slot->port->staged
            ? fitcl_memory_receive(slot->queue, store->memory, block, bytes, slot->error)
            : fitcl_store_read(slot->queue, store, NULL, block, bytes, NULL, slot->error);
    if (status || (status = fitcl_queue_finish(slot->queue, slot->error)))
        return status;
    for (size_t i = 0; i < count; i++)
        sink->ragged[fitcl_job_individual(slot->job, range.begin + i)] =
            (fitcl_ragged_row){block + offsets[i] * sink->bytes, offsets[i + 1] - offsets[i]};
    return FITCL_OK;
}

typedef struct delivery {
    const fitcl_slot *slot;
    const fitcl_sink *sink;
} delivery;

static void deliver_rows(const void *context, size_t begin, size_t end)
{
    const delivery *self = context;
    const size_t first = self->slot->range.begin;
    const char *rows = fitcl_store_of(self->slot, binding_of(self->slot, self->sink))->host;
    fitcl_job_scatter(self->slot->job, (fitcl_range){first + begin, first + end}, self->sink,
                      rows + begin * self->sink->bytes);
}

fitcl_status fitcl_outputs_deliver(const fitcl_slot *slot)
{
    const fitcl_pipeline *pipeline = slot->pipeline;
    fitcl_status status = FITCL_OK;
    if (pipeline->watched) {
        const fitcl_slice slice = fitcl_slice_of(slot, slot->range);
        status = pipeline->watcher(fitcl_store_of(slot, pipeline->watched)->host, &slice,
                                   pipeline->watcher_user, &(uint64_t){0}, slot->error);
    }
    for (size_t i = 0; i < slot->job->sink_count && !status; i++) {
        const fitcl_sink *sink = &slot->job->sinks[i];
        if (sink->ragged)
            status = deliver_ragged(slot, sink);
        else if (!is_direct(slot, sink))
            fitcl_slot_copy(slot, deliver_rows, &(delivery){slot, sink},
                            fitcl_range_length(slot->range), sink->bytes);
    }
    return status;
}
