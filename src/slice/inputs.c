/* Getting a slice's genomes, built-in arrays and per-generation data to the device. */
#include "base/checked.h"
#include "descriptor/argument.h"
#include "slice/slice.h"

#include <string.h>

static size_t element_bytes(const fitcl_job *job)
{
    return fitcl_max(fitcl_type_bytes(job->descriptor->gene_type, 1), 1);
}

static fitcl_status upload(fitcl_slot *slot, const fitcl_store *store, const fitcl_argument *format,
                           size_t bytes)
{
    return fitcl_store_write(slot->queue, store, format, store->host, bytes,
                             fitcl_slot_event(slot, true), slot->error);
}

static fitcl_status wrap(fitcl_slot *slot, const void *host, size_t bytes)
{
    fitcl_status status =
        fitcl_memory_show(slot->queue, host, bytes, false, &slot->genomes, slot->error);
    slot->wrap = slot->genomes.buffer;
    return status;
}

static fitcl_status use_buffer(fitcl_slot *slot, const fitcl_store *store)
{
    const fitcl_job *job = slot->job;
    const fitcl_rows callers = {(cl_mem)job->batch.genome_buffer, slot->range.begin,
                                job->batch.stride};
    if (fitcl_copies_buffer(slot, slot->range))
        return fitcl_memory_copy_rows(
            slot->queue, (fitcl_rows){store->memory, 0, job->genome_bytes}, callers,
            job->genome_bytes, slot->range.end - slot->range.begin, slot->error);
    slot->genomes.buffer = callers.memory;
    slot->genome_stride = callers.stride / element_bytes(job);
    return FITCL_OK;
}

static void pack(const void *context, size_t offset, size_t bytes, char *to)
{
    const fitcl_slot *slot = context;
    fitcl_job_pack(slot->job, slot->range, offset, bytes, to);
}

static void gather(const void *context, size_t begin, size_t end)
{
    const fitcl_slot *slot = context;
    pack(slot, begin, end - begin, (char *)slot->genome_store.host + begin);
}

static cl_event *next_event(const void *context)
{
    return fitcl_slot_event((fitcl_slot *)context, true);
}

static fitcl_status upload_genomes(const fitcl_slot *slot, cl_mem memory, size_t bytes)
{
    const fitcl_job *job = slot->job;
    if (job->is_pinned && fitcl_job_is_packed(job))
        return fitcl_memory_write(slot->queue, memory, 0, fitcl_job_genome(job, slot->range.begin),
                                  bytes, next_event(slot), slot->error);
    return fitcl_memory_send(slot->queue, memory, &(fitcl_origin){slot, pack, next_event}, bytes,
                             slot->error);
}

static fitcl_status send_genomes(fitcl_slot *slot)
{
    const fitcl_job *job = slot->job;
    const fitcl_range range = slot->range;
    const fitcl_store *store = &slot->genome_store;
    size_t bytes = fitcl_job_packed_bytes(job, range);
    slot->genomes = (fitcl_memory){.buffer = store->memory};
    slot->genome_stride = job->genome_bytes / element_bytes(job);
    switch (slot->route) {
    case FITCL_ROUTE_WRAP:
        if (fitcl_job_has_gaps(job)) {
            slot->genome_stride = job->batch.stride / element_bytes(job);
            bytes = (range.end - range.begin - 1) * job->batch.stride + job->genome_bytes;
        }
        return wrap(slot, fitcl_job_genome(job, range.begin), bytes);
    case FITCL_ROUTE_GATHER:
        fitcl_slot_copy(slot, gather, slot, bytes, 1);
        return store->is_one ? FITCL_OK : wrap(slot, store->host, bytes);
    case FITCL_ROUTE_UPLOAD:
        return upload_genomes(slot, store->memory, bytes);
    case FITCL_ROUTE_BUFFER:
        return use_buffer(slot, store);
    default:
        return FITCL_OK;
    }
}

static size_t population_index(const fitcl_slice *slice, size_t i)
{
    return slice->indices ? slice->indices[i] : slice->first + i;
}

static fitcl_status send_indices(fitcl_slot *slot, const fitcl_slice *slice)
{
    fitcl_range *numbered = &slot->numbered;
    const size_t end = slice->first + slice->count;
    if (!slice->indices && numbered->begin == slice->first && numbered->end >= end)
        return FITCL_OK;
    *numbered = slice->indices ? (fitcl_range){0, 0} : (fitcl_range){slice->first, end};
    if (slot->job->is_enqueued)
        return fitcl_backlog_number(slot, slice);
    const fitcl_store *store = &slot->indices;
    uint32_t *indices = store->host;
    for (size_t i = 0; i < slice->count; i++)
        indices[i] = (uint32_t)population_index(slice, i);
    return upload(slot, store, NULL, slice->count * sizeof *indices);
}

static fitcl_status send_offsets(fitcl_slot *slot, const fitcl_slice *slice)
{
    const fitcl_store *store = &slot->offsets;
    const size_t *before = slot->job->genes_before + slot->range.begin;
    uint32_t *offsets = store->host;
    for (size_t i = 0; i <= slice->count; i++)
        offsets[i] = (uint32_t)(before[i] - before[0]);
    return upload(slot, store, NULL, (slice->count + 1) * sizeof *offsets);
}

static bool differs_by_slice(const fitcl_argument *argument)
{
    return argument->count || fitcl_size_follows_slice(&argument->size);
}

static fitcl_status send_generation_data(fitcl_slot *slot, const fitcl_binding *binding,
                                         const fitcl_argument *argument, fitcl_slice slice)
{
    uint64_t *loaded_by = &slot->loaded_by[binding->number];
    if (*loaded_by == slot->job->id && !differs_by_slice(argument))
        return FITCL_OK;
    const fitcl_store *store = fitcl_store_of(slot, binding);
    size_t bytes = fitcl_planned_bytes(&slot->plan, binding);
    slice.launch = slot->plan.launches[binding->step->number];
    size_t each = fitcl_type_bytes(argument->type, argument->size.per_individual);
    /* An earlier slice may not have read the host's copy yet. */
    fitcl_status status =
        slot->backlog.slices ? fitcl_queue_finish(slot->queue, slot->error) : FITCL_OK;
    if (status)
        return status;
    if (argument->load)
        status = fitcl_binding_call_loader(binding, &slice, store->host, bytes, slot->error);
    else if (!each)
        fitcl_argument_pack(argument, store->host, bytes);
    for (size_t i = 0; !argument->load && each && i < slice.count; i++)
        memcpy((char *)store->host + i * each,
               (const char *)argument->values + population_index(&slice, i) * each, each);
    if (!status && !(status = upload(slot, store, argument, bytes)))
        *loaded_by = slot->job->id;
    return fitcl_blame_binding(binding, status, slot->error);
}

fitcl_status fitcl_inputs_send(fitcl_slot *slot, const fitcl_slice *slice)
{
    const fitcl_pipeline *pipeline = slot->pipeline;
    fitcl_status status = send_genomes(slot);
    if (!status && fitcl_needs_indices(slot))
        status = send_indices(slot, slice);
    if (!status && pipeline->reads_offsets)
        status = send_offsets(slot, slice);
    const void *const *feeds = slot->job->part ? slot->job->part->feeds : NULL;
    for (const fitcl_binding *binding = pipeline->bindings; binding && !status;
         binding = binding->next) {
        if (binding->argument.kind != FITCL_GENERATION_DATA)
            continue;
        fitcl_argument argument = binding->argument;
        if (feeds && fitcl_binding_is_feed(binding))
            argument.values = *feeds++;
        status = send_generation_data(slot, binding, &argument, *slice);
    }
    return status;
}
