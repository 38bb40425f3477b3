/* How a job's genomes, indices and scores travel between the host and the kernels. */
#include "slice/slice.h"

/* Copying this much into memory that is wrapped already takes less time than making a wrap. */
enum { SMALL_BATCH_BYTES = 16 << 10 };

/* Whether the kernels can read genomes as they lie, from any individual on. */
static bool suits_kernels(const fitcl_pipeline *pipeline, const fitcl_job *job)
{
    size_t step = job->descriptor->ragged ? job->genome_bytes : job->batch.stride;
    return (!fitcl_job_has_gaps(job) || pipeline->takes_stride) &&
           step % pipeline->genome_alignment == 0;
}

fitcl_genome_route fitcl_route_for(const fitcl_pipeline *pipeline, const fitcl_job *job)
{
    if (!pipeline->reads_genomes)
        return FITCL_ROUTE_NONE;
    if (job->batch.genome_buffer)
        return FITCL_ROUTE_BUFFER;
    if (pipeline->port->staged)
        return FITCL_ROUTE_UPLOAD;
    if (pipeline->port->coherent &&
        fitcl_job_packed_bytes(job, (fitcl_range){0, job->total}) <= SMALL_BATCH_BYTES)
        return FITCL_ROUTE_GATHER;
    /* A driver that would copy the genomes anyway would allocate for that each time. */
    bool aligned =
        (uintptr_t)job->batch.genomes % pipeline->genome_alignment == 0 &&
        (uintptr_t)job->batch.genomes % pipeline->port->queues[0].quirks.wrap_multiple == 0;
    return !job->list && !job->batch.pointers && aligned && suits_kernels(pipeline, job)
               ? FITCL_ROUTE_WRAP
               : FITCL_ROUTE_GATHER;
}

bool fitcl_copies_buffer(const fitcl_slot *slot, fitcl_range range)
{
    return slot->route == FITCL_ROUTE_BUFFER &&
           (range.begin ||
            (fitcl_job_has_gaps(slot->job) && !suits_kernels(slot->pipeline, slot->job)));
}

bool fitcl_needs_indices(const fitcl_slot *slot)
{
    const fitcl_job *job = slot->job;
    return slot->pipeline->reads_indices &&
           (!slot->pipeline->first || (job->part ? job->part->indices : job->list));
}

/* Only a fitness function's kernels are known to write nothing beyond their scores. */
bool fitcl_fills_buffer(const fitcl_slot *slot)
{
    const fitcl_batch *batch = &slot->job->batch;
    return batch->fitness_buffer && batch->fitness_buffer != batch->genome_buffer &&
           slot->pipeline->size_classes && !slot->range.begin && !slot->job->sink_count &&
           !slot->port->checks;
}

/* A caller's buffers are touched only in the first queue, behind the caller's own commands. */
bool fitcl_uses_both_slots(const fitcl_pipeline *pipeline, const fitcl_job *job)
{
    return pipeline->port->staged && !job->batch.genome_buffer && !job->batch.fitness_buffer;
}

fitcl_slice fitcl_slice_of(const fitcl_slot *slot, fitcl_range range)
{
    const fitcl_job *job = slot->job;
    const uint32_t *indices = job->part ? job->part->indices : job->list;
    return (fitcl_slice){
        .struct_size = sizeof(fitcl_slice),
        .device = fitcl_pipeline_device(slot->pipeline),
        .generation = job->generation,
        .count = fitcl_range_length(range),
        .genes = fitcl_job_genes(job, range),
        .first = indices ? 0 : (job->part ? job->part->first : job->first) + range.begin,
        .indices = indices ? indices + range.begin : NULL,
    };
}

void fitcl_slot_copy(const fitcl_slot *slot, fitcl_crew_task *task, const void *context,
                     size_t count, size_t item_bytes)
{
    if (slot->queue->info.type == FITCL_DEVICE_CPU && !slot->port->staged)
        task(context, 0, count);
    else
        fitcl_crew_run(task, context, count, item_bytes);
}
