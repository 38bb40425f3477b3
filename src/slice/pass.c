#include "slice/pass.h"

/* Copying this much into memory that is wrapped already takes less time than making a wrap. */
enum { SMALL_BATCH_BYTES = 16 << 10 };

/* Whether the kernels can read genomes as they lie, from any individual on. */
static bool suits_kernels(const fitcl_pipeline *pipeline, const fitcl_job *job)
{
    size_t step = job->descriptor->ragged ? job->genome_bytes : job->batch.stride;
    return (!fitcl_job_has_gaps(job) || pipeline->takes_stride) &&
           step % pipeline->genome_alignment == 0;
}

static fitcl_genome_route route_for(const fitcl_pipeline *pipeline, const fitcl_job *job)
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

bool fitcl_copies_buffer(const fitcl_pass *pass, fitcl_range range)
{
    return pass->route == FITCL_ROUTE_BUFFER &&
           (range.begin ||
            (fitcl_job_has_gaps(pass->job) && !suits_kernels(pass->pipeline, pass->job)));
}

bool fitcl_needs_indices(const fitcl_pass *pass)
{
    const fitcl_job *job = pass->job;
    return pass->pipeline->reads_indices &&
           (!pass->pipeline->first || (job->part ? job->part->indices : job->list));
}

/* Only a fitness function's kernels are known to write nothing beyond their scores. */
bool fitcl_fills_buffer(const fitcl_pass *pass)
{
    const fitcl_batch *batch = &pass->job->batch;
    return batch->fitness_buffer && batch->fitness_buffer != batch->genome_buffer &&
           pass->pipeline->size_classes && !pass->slot->range.begin && !pass->job->sink_count &&
           !pass->port->checks;
}

fitcl_pass fitcl_pass_for(fitcl_runner *runner, unsigned slot, fitcl_job *job, fitcl_error *error)
{
    return (fitcl_pass){
        .runner = runner,
        .pipeline = runner->pipeline,
        .port = runner->pipeline->port,
        .job = job,
        .slot = &runner->slots[slot],
        .other_slot = &runner->slots[!slot],
        .queue = &runner->pipeline->port->queues[slot],
        .route = route_for(runner->pipeline, job),
        .error = error,
    };
}

/* A caller's buffers are touched only in the first queue, behind the caller's own commands. */
unsigned fitcl_runner_slots(const fitcl_runner *runner, const fitcl_job *job)
{
    return runner->pipeline->port->staged && !job->batch.genome_buffer && !job->batch.fitness_buffer
               ? FITCL_SLOTS
               : 1;
}

fitcl_slice fitcl_slice_of(const fitcl_pass *pass, fitcl_range range)
{
    const fitcl_job *job = pass->job;
    const uint32_t *indices = job->part ? job->part->indices : job->list;
    return (fitcl_slice){
        .struct_size = sizeof(fitcl_slice),
        .device = fitcl_pipeline_device(pass->pipeline),
        .generation = job->generation,
        .count = fitcl_range_length(range),
        .genes = fitcl_job_genes(job, range),
        .first = indices ? 0 : (job->part ? job->part->first : job->first) + range.begin,
        .indices = indices ? indices + range.begin : NULL,
    };
}

void fitcl_pass_copy(const fitcl_pass *pass, fitcl_crew_task *task, const void *context,
                     size_t count, size_t item_bytes)
{
    if (pass->queue->info.type == FITCL_DEVICE_CPU && !pass->port->staged)
        task(context, 0, count);
    else
        fitcl_crew_run(task, context, count, item_bytes);
}

void fitcl_slot_clear(fitcl_slot *slot)
{
    for (size_t i = 0; i < slot->command_count; i++) {
        fitcl_event_release(slot->commands[i].event);
        fitcl_event_release(slot->commands[i].after);
    }
    fitcl_event_release(slot->computed);
    fitcl_memory_release(slot->wrap);
    slot->command_count = 0;
    slot->is_timed = slot->has_launched = false;
    slot->computed = NULL;
    slot->wrap = NULL;
    slot->range = (fitcl_range){0, 0};
}
