/* Getting a slice's genomes, built-in arrays and per-generation data to the device. */
#include "base/checked.h"
#include "descriptor/argument.h"
#include "slice/pass.h"

#include <string.h>

static size_t element_bytes(const fitcl_job *job)
{
    return fitcl_max(fitcl_type_bytes(job->descriptor->gene_type, 1), 1);
}

static fitcl_status upload(const fitcl_pass *pass, const fitcl_store *store,
                           const fitcl_argument *format, size_t bytes)
{
    return fitcl_store_write(pass->queue, store, format, store->host, bytes,
                             fitcl_slot_event(pass->slot, true), pass->error);
}

static fitcl_status wrap(const fitcl_pass *pass, const void *host, size_t bytes)
{
    fitcl_status status =
        fitcl_memory_show(pass->queue, host, bytes, false, &pass->slot->genomes, pass->error);
    pass->slot->wrap = pass->slot->genomes.buffer;
    return status;
}

static fitcl_status use_buffer(const fitcl_pass *pass, const fitcl_store *store)
{
    const fitcl_job *job = pass->job;
    fitcl_slot *slot = pass->slot;
    const fitcl_rows callers = {(cl_mem)job->batch.genome_buffer, slot->range.begin,
                                job->batch.stride};
    if (fitcl_copies_buffer(pass, slot->range))
        return fitcl_memory_copy_rows(
            pass->queue, (fitcl_rows){store->memory, 0, job->genome_bytes}, callers,
            job->genome_bytes, slot->range.end - slot->range.begin, pass->error);
    slot->genomes.buffer = callers.memory;
    slot->genome_stride = callers.stride / element_bytes(job);
    return FITCL_OK;
}

static void pack(const void *context, size_t offset, size_t bytes, char *to)
{
    const fitcl_pass *pass = context;
    fitcl_job_pack(pass->job, pass->slot->range, offset, bytes, to);
}

static void gather(const void *context, size_t begin, size_t end)
{
    const fitcl_pass *pass = context;
    pack(pass, begin, end - begin, (char *)pass->slot->genome_store.host + begin);
}

static cl_event *next_event(const void *context)
{
    const fitcl_pass *pass = context;
    return fitcl_slot_event(pass->slot, true);
}

static fitcl_status upload_genomes(const fitcl_pass *pass, cl_mem memory, size_t bytes)
{
    const fitcl_job *job = pass->job;
    if (job->is_pinned && fitcl_job_is_packed(job))
        return fitcl_memory_write(pass->queue, memory, 0,
                                  fitcl_job_genome(job, pass->slot->range.begin), bytes,
                                  next_event(pass), pass->error);
    return fitcl_memory_send(pass->queue, memory, &(fitcl_origin){pass, pack, next_event}, bytes,
                             pass->error);
}

static fitcl_status send_genomes(const fitcl_pass *pass)
{
    const fitcl_job *job = pass->job;
    fitcl_slot *slot = pass->slot;
    const fitcl_range range = slot->range;
    const fitcl_store *store = &slot->genome_store;
    size_t bytes = fitcl_job_packed_bytes(job, range);
    slot->genomes = (fitcl_memory){.buffer = store->memory};
    slot->genome_stride = job->genome_bytes / element_bytes(job);
    switch (pass->route) {
    case FITCL_ROUTE_WRAP:
        if (fitcl_job_has_gaps(job)) {
            slot->genome_stride = job->batch.stride / element_bytes(job);
            bytes = (range.end - range.begin - 1) * job->batch.stride + job->genome_bytes;
        }
        return wrap(pass, fitcl_job_genome(job, range.begin), bytes);
    case FITCL_ROUTE_GATHER:
        fitcl_pass_copy(pass, gather, pass, bytes, 1);
        return store->is_one ? FITCL_OK : wrap(pass, store->host, bytes);
    case FITCL_ROUTE_UPLOAD:
        return upload_genomes(pass, store->memory, bytes);
    case FITCL_ROUTE_BUFFER:
        return use_buffer(pass, store);
    default:
        return FITCL_OK;
    }
}

static size_t population_index(const fitcl_slice *slice, size_t i)
{
    return slice->indices ? slice->indices[i] : slice->first + i;
}

static fitcl_status send_indices(const fitcl_pass *pass, const fitcl_slice *slice)
{
    fitcl_range *numbered = &pass->slot->numbered;
    const size_t end = slice->first + slice->count;
    if (!slice->indices && numbered->begin == slice->first && numbered->end >= end)
        return FITCL_OK;
    *numbered = slice->indices ? (fitcl_range){0, 0} : (fitcl_range){slice->first, end};
    if (pass->job->is_enqueued)
        return fitcl_backlog_number(pass, slice);
    const fitcl_store *store = &pass->slot->indices;
    uint32_t *indices = store->host;
    for (size_t i = 0; i < slice->count; i++)
        indices[i] = (uint32_t)population_index(slice, i);
    return upload(pass, store, NULL, slice->count * sizeof *indices);
}

static fitcl_status send_offsets(const fitcl_pass *pass, const fitcl_slice *slice)
{
    const fitcl_store *store = &pass->slot->offsets;
    const size_t *before = pass->job->genes_before + pass->slot->range.begin;
    uint32_t *offsets = store->host;
    for (size_t i = 0; i <= slice->count; i++)
        offsets[i] = (uint32_t)(before[i] - before[0]);
    return upload(pass, store, NULL, (slice->count + 1) * sizeof *offsets);
}

static bool differs_by_slice(const fitcl_argument *argument)
{
    return argument->count || fitcl_size_follows_slice(&argument->size);
}

static fitcl_status send_generation_data(const fitcl_pass *pass, const fitcl_binding *binding,
                                         const fitcl_argument *argument, fitcl_slice slice)
{
    uint64_t *loaded_by = &pass->slot->loaded_by[binding->number];
    if (*loaded_by == pass->job->id && !differs_by_slice(argument))
        return FITCL_OK;
    const fitcl_store *store = fitcl_store_of(pass, binding);
    size_t bytes = fitcl_planned_bytes(&pass->slot->plan, binding);
    slice.launch = pass->slot->plan.launches[binding->step->number];
    size_t each = fitcl_type_bytes(argument->type, argument->size.per_individual);
    /* An earlier slice may not have read the host's copy yet. */
    fitcl_status status =
        pass->runner->backlog.slices ? fitcl_queue_finish(pass->queue, pass->error) : FITCL_OK;
    if (status)
        return status;
    if (argument->load)
        status = fitcl_binding_call_loader(binding, &slice, store->host, bytes, pass->error);
    else if (!each)
        fitcl_argument_pack(argument, store->host, bytes);
    for (size_t i = 0; !argument->load && each && i < slice.count; i++)
        memcpy((char *)store->host + i * each,
               (const char *)argument->values + population_index(&slice, i) * each, each);
    if (!status && !(status = upload(pass, store, argument, bytes)))
        *loaded_by = pass->job->id;
    return fitcl_blame_binding(binding, status, pass->error);
}

fitcl_status fitcl_inputs_send(const fitcl_pass *pass, const fitcl_slice *slice)
{
    const fitcl_pipeline *pipeline = pass->pipeline;
    fitcl_status status = send_genomes(pass);
    if (!status && fitcl_needs_indices(pass))
        status = send_indices(pass, slice);
    if (!status && pipeline->reads_offsets)
        status = send_offsets(pass, slice);
    const void *const *feeds = pass->job->part ? pass->job->part->feeds : NULL;
    for (const fitcl_binding *binding = pipeline->bindings; binding && !status;
         binding = binding->next) {
        if (binding->argument.kind != FITCL_GENERATION_DATA)
            continue;
        fitcl_argument argument = binding->argument;
        if (feeds && fitcl_binding_is_feed(binding))
            argument.values = *feeds++;
        status = send_generation_data(pass, binding, &argument, *slice);
    }
    return status;
}
