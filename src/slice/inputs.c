/* Getting a slice's genomes, built-in arrays and per-generation data to the device. */
#include "base/checked.h"
#include "descriptor/argument.h"
#include "pipeline/sizing.h"
#include "slice/slice.h"

#include <string.h>

/* Copying this much into memory that is wrapped already takes less time than making a wrap. */
enum { SMALL_BATCH_BYTES = 16 << 10 };

static size_t element_bytes(const fitcl_job *job)
{
    return fitcl_max(fitcl_type_bytes(job->descriptor->gene_type, 1), 1);
}

static bool has_gaps(const fitcl_job *job)
{
    return !job->descriptor->ragged && job->batch.stride != job->genome_bytes;
}

/* Whether the kernels can read genomes as they lie, from any individual on. */
static bool suits_kernels(const fitcl_pipeline *pipeline, const fitcl_job *job)
{
    size_t step = job->descriptor->ragged ? job->genome_bytes : job->batch.stride;
    return (!has_gaps(job) || pipeline->takes_stride) && step % pipeline->genome_alignment == 0;
}

fitcl_genome_route fitcl_genome_route_for(const fitcl_pipeline *pipeline, const fitcl_job *job)
{
    if (!pipeline->reads_genomes)
        return FITCL_ROUTE_NONE;
    if (job->batch.genome_buffer)
        return FITCL_ROUTE_BUFFER;
    if (pipeline->port->staged)
        return FITCL_ROUTE_UPLOAD;
    if (pipeline->port->coherent &&
        fitcl_packed_bytes(job, (fitcl_range){0, job->total}) <= SMALL_BATCH_BYTES)
        return FITCL_ROUTE_GATHER;
    bool aligned = (uintptr_t)job->batch.genomes % pipeline->genome_alignment == 0;
    return !job->list && !job->batch.pointers && aligned && suits_kernels(pipeline, job)
               ? FITCL_ROUTE_WRAP
               : FITCL_ROUTE_GATHER;
}

bool fitcl_copies_buffer(const fitcl_pass *pass, fitcl_range range)
{
    return pass->route == FITCL_ROUTE_BUFFER &&
           (range.begin || (has_gaps(pass->job) && !suits_kernels(pass->pipeline, pass->job)));
}

size_t fitcl_packed_bytes(const fitcl_job *job, fitcl_range range)
{
    return job->genome_bytes *
           (job->descriptor->ragged ? fitcl_job_genes(job, range) : range.end - range.begin);
}

static void pack_genomes(const fitcl_job *job, fitcl_range range, char *packed)
{
    if (!job->list && !job->batch.pointers && !has_gaps(job)) {
        size_t bytes = fitcl_packed_bytes(job, range);
        if (bytes)
            memcpy(packed, fitcl_job_genome(job, range.begin), bytes);
        return;
    }
    for (size_t position = range.begin; position < range.end; position++) {
        size_t individual = fitcl_job_individual(job, position);
        size_t bytes = fitcl_job_genome_bytes(job, individual);
        if (bytes)
            memcpy(packed, fitcl_job_genome(job, individual), bytes);
        packed += bytes;
    }
}

static fitcl_status upload(const fitcl_pass *pass, const fitcl_store *store,
                           const fitcl_argument *format, size_t bytes)
{
    return fitcl_store_write(pass->queue, store, format, store->host, bytes,
                             fitcl_slot_event(pass->slot, true), pass->error);
}

static fitcl_status wrap(const fitcl_pass *pass, const void *host, size_t bytes)
{
    static const max_align_t nothing;
    if (bytes && pass->queue->takes_host_pointers && !pass->pipeline->wants_genome_buffer) {
        pass->slot->host_genomes = host;
        return FITCL_OK;
    }
    fitcl_status status =
        fitcl_memory_wrap(pass->queue, bytes ? host : &nothing, bytes ? bytes : sizeof nothing,
                          false, &pass->slot->wrap, pass->error);
    pass->slot->genomes = pass->slot->wrap;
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
    slot->genomes = callers.memory;
    slot->genome_stride = callers.stride / element_bytes(job);
    return FITCL_OK;
}

static fitcl_status send_genomes(const fitcl_pass *pass)
{
    const fitcl_job *job = pass->job;
    fitcl_slot *slot = pass->slot;
    const fitcl_range range = slot->range;
    const fitcl_store *store = &pass->pipeline->genomes[slot->index];
    size_t bytes = fitcl_packed_bytes(job, range);
    slot->genomes = store->memory;
    slot->host_genomes = NULL;
    slot->genome_stride = job->genome_bytes / element_bytes(job);
    switch (pass->route) {
    case FITCL_ROUTE_WRAP:
        if (has_gaps(job)) {
            slot->genome_stride = job->batch.stride / element_bytes(job);
            bytes = (range.end - range.begin - 1) * job->batch.stride + job->genome_bytes;
        }
        return wrap(pass, fitcl_job_genome(job, range.begin), bytes);
    case FITCL_ROUTE_GATHER:
        pack_genomes(job, range, store->host);
        return store->is_one ? FITCL_OK : wrap(pass, store->host, bytes);
    case FITCL_ROUTE_UPLOAD:
        pack_genomes(job, range, store->host);
        return upload(pass, store, NULL, bytes);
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
    const fitcl_store *store = &pass->pipeline->indices[pass->slot->index];
    uint32_t *indices = store->host;
    for (size_t i = 0; i < slice->count; i++)
        indices[i] = (uint32_t)population_index(slice, i);
    return upload(pass, store, NULL, slice->count * sizeof *indices);
}

static fitcl_status send_offsets(const fitcl_pass *pass, const fitcl_slice *slice)
{
    const fitcl_store *store = &pass->pipeline->offsets[pass->slot->index];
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

static fitcl_status send_generation_data(const fitcl_pass *pass, fitcl_binding *binding,
                                         const fitcl_slice *slice)
{
    const fitcl_argument *argument = &binding->argument;
    unsigned slot = pass->slot->index;
    if (binding->loaded_by[slot] == pass->job->id && !differs_by_slice(argument))
        return FITCL_OK;
    const fitcl_store *store = &binding->stores[slot];
    size_t bytes = fitcl_binding_bytes(binding);
    size_t each = fitcl_type_bytes(argument->type, argument->size.per_individual);
    fitcl_status status = FITCL_OK;
    if (argument->load)
        status = fitcl_binding_call_loader(binding, slice, store->host, bytes, pass->error);
    else if (!each)
        fitcl_argument_pack(argument, store->host, bytes);
    for (size_t i = 0; !argument->load && each && i < slice->count; i++)
        memcpy((char *)store->host + i * each,
               (const char *)argument->values + population_index(slice, i) * each, each);
    if (!status && !(status = upload(pass, store, argument, bytes)))
        binding->loaded_by[slot] = pass->job->id;
    return fitcl_blame_binding(binding, status, pass->error);
}

fitcl_status fitcl_inputs_send(const fitcl_pass *pass, const fitcl_slice *slice)
{
    const fitcl_pipeline *pipeline = pass->pipeline;
    fitcl_status status = send_genomes(pass);
    if (!status && pipeline->reads_indices)
        status = send_indices(pass, slice);
    if (!status && pipeline->reads_offsets)
        status = send_offsets(pass, slice);
    for (fitcl_binding *binding = pipeline->bindings; binding && !status; binding = binding->next)
        if (binding->argument.kind == FITCL_GENERATION_DATA)
            status = send_generation_data(pass, binding, slice);
    return status;
}
