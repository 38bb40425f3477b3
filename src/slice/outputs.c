/* Getting a slice's results back to their individuals' places on the host. */
#include "slice/pass.h"

#include <string.h>

static const fitcl_binding *binding_of(const fitcl_pass *pass, const fitcl_sink *sink)
{
    return sink->name ? fitcl_pipeline_find(pass->pipeline, sink->name) : pass->pipeline->fitness;
}

/* Whether the device can write the caller's array itself. */
static bool is_direct(const fitcl_pass *pass, const fitcl_sink *sink)
{
    const fitcl_port *port = pass->port;
    return !sink->pieces && !port->staged && !port->coherent && !pass->job->list &&
           sink->stride == sink->bytes;
}

/* What is read with the slice: a ragged result's offsets tell how much of it there is. */
static const fitcl_binding *fetched_for(const fitcl_pass *pass, const fitcl_sink *sink)
{
    const fitcl_binding *binding = binding_of(pass, sink);
    return sink->pieces ? binding->source : binding;
}

bool fitcl_outputs_need_host(const fitcl_pass *pass, const fitcl_binding *binding)
{
    if (binding == pass->pipeline->watched)
        return true;
    for (size_t i = 0; i < pass->job->sink_count; i++)
        if (!is_direct(pass, &pass->job->sinks[i]) &&
            fetched_for(pass, &pass->job->sinks[i]) == binding)
            return true;
    return false;
}

static fitcl_status fetch(const fitcl_pass *pass, const fitcl_sink *sink)
{
    const fitcl_range range = pass->slot->range;
    const fitcl_binding *binding = fetched_for(pass, sink);
    const fitcl_store *store = fitcl_store_of(pass, binding);
    size_t count = range.end - range.begin;
    if (sink->pieces && pass->slot->plan.elements[binding->number] <= count)
        return fitcl_blame_binding(
            binding,
            fitcl_fail(pass->error, FITCL_ERROR_INVALID, "offsets need count + 1 elements"),
            pass->error);
    size_t bytes = sink->pieces ? (count + 1) * sizeof(uint32_t) : count * sink->bytes;
    void *host = is_direct(pass, sink) ? sink->values + range.begin * sink->stride : store->host;
    return fitcl_store_read(pass->queue, store, &binding->argument, host, bytes,
                            fitcl_slot_event(pass->slot, true), pass->error);
}

fitcl_status fitcl_outputs_prepare(const fitcl_pass *pass)
{
    const fitcl_binding *watched = pass->pipeline->watched;
    if (!watched || pass->slot->loaded_by[watched->number])
        return FITCL_OK;
    pass->slot->loaded_by[watched->number] = pass->job->id;
    const fitcl_store *store = fitcl_store_of(pass, watched);
    size_t bytes = fitcl_planned_bytes(&pass->slot->plan, watched);
    return fitcl_store_write(pass->queue, store, NULL, memset(store->host, 0, bytes), bytes, NULL,
                             pass->error);
}

fitcl_status fitcl_outputs_fetch(const fitcl_pass *pass)
{
    const fitcl_job *job = pass->job;
    fitcl_status status = FITCL_OK;
    if (job->batch.fitness_buffer && !fitcl_fills_buffer(pass)) {
        const fitcl_binding *fitness = pass->pipeline->fitness;
        const fitcl_range range = pass->slot->range;
        size_t bytes = fitcl_type_bytes(fitness->argument.type, fitness->columns);
        status = fitcl_memory_copy_rows(
            pass->queue, (fitcl_rows){(cl_mem)job->batch.fitness_buffer, range.begin, bytes},
            (fitcl_rows){fitcl_store_of(pass, fitness)->memory, 0, bytes}, bytes,
            range.end - range.begin, pass->error);
    }
    for (size_t i = 0; i < job->sink_count && !status; i++)
        status = fetch(pass, &job->sinks[i]);
    if (!status && job->is_enqueued && pass->pipeline->faulted)
        status = fitcl_backlog_count_faulted(pass);
    const fitcl_binding *watched = pass->pipeline->watched;
    if (status || !watched || job->is_enqueued)
        return status;
    const fitcl_store *store = fitcl_store_of(pass, watched);
    return fitcl_store_read(pass->queue, store, NULL, store->host,
                            fitcl_planned_bytes(&pass->slot->plan, watched), NULL, pass->error);
}

static fitcl_status deliver_pieces(const fitcl_pass *pass, const fitcl_sink *sink)
{
    const fitcl_range range = pass->slot->range;
    const fitcl_binding *binding = binding_of(pass, sink);
    const fitcl_store *store = fitcl_store_of(pass, binding);
    const uint32_t *offsets = fitcl_store_of(pass, binding->source)->host;
    size_t count = range.end - range.begin;
    for (size_t i = 0; i < count; i++)
        if (offsets[i] > offsets[i + 1] || offsets[i + 1] * sink->bytes > store->bytes)
            return fitcl_blame_binding(
                binding,
                fitcl_fail(
                    pass->error, FITCL_ERROR_INVALID,
                    "the offsets of individual %zu, %u and %u, fall or lie beyond its capacity",
                    fitcl_job_individual(pass->job, range.begin + i), offsets[i], offsets[i + 1]),
                pass->error);

    char *block = fitcl_job_allocate(pass->job, offsets[count], sink->bytes);
    if (!block)
        return fitcl_fail_memory(pass->error);
    const size_t bytes = offsets[count] * sink->bytes;
    fitcl_status status =
        pass->port->staged
            ? fitcl_memory_receive(pass->queue, store->memory, block, bytes, pass->error)
            : fitcl_store_read(pass->queue, store, NULL, block, bytes, NULL, pass->error);
    if (status || (status = fitcl_queue_finish(pass->queue, pass->error)))
        return status;
    for (size_t i = 0; i < count; i++)
        sink->pieces[fitcl_job_individual(pass->job, range.begin + i)] =
            (fitcl_piece){block + offsets[i] * sink->bytes, offsets[i + 1] - offsets[i]};
    return FITCL_OK;
}

typedef struct delivery {
    const fitcl_pass *pass;
    const fitcl_sink *sink;
} delivery;

static void deliver_rows(const void *context, size_t begin, size_t end)
{
    const delivery *self = context;
    const size_t first = self->pass->slot->range.begin;
    const char *rows = fitcl_store_of(self->pass, binding_of(self->pass, self->sink))->host;
    fitcl_job_scatter(self->pass->job, (fitcl_range){first + begin, first + end}, self->sink,
                      rows + begin * self->sink->bytes);
}

fitcl_status fitcl_outputs_deliver(const fitcl_pass *pass)
{
    const fitcl_pipeline *pipeline = pass->pipeline;
    fitcl_status status = FITCL_OK;
    if (pipeline->watched) {
        const fitcl_slice slice = fitcl_slice_of(pass, pass->slot->range);
        status = pipeline->watcher(fitcl_store_of(pass, pipeline->watched)->host, &slice,
                                   pipeline->watcher_user, &(uint64_t){0}, pass->error);
    }
    for (size_t i = 0; i < pass->job->sink_count && !status; i++) {
        const fitcl_sink *sink = &pass->job->sinks[i];
        if (sink->pieces)
            status = deliver_pieces(pass, sink);
        else if (!is_direct(pass, sink))
            fitcl_pass_copy(pass, deliver_rows, &(delivery){pass, sink},
                            fitcl_range_length(pass->slot->range), sink->bytes);
    }
    return status;
}
