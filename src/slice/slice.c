#include "slice/slice.h"

#include "base/clock.h"
#include "pipeline/sizing.h"

fitcl_pass fitcl_pass_for(fitcl_worker *worker, fitcl_job *job, fitcl_slot *slot,
                          fitcl_error *error)
{
    return (fitcl_pass){
        .worker = worker,
        .pipeline = worker->pipeline,
        .job = job,
        .slot = slot,
        .queue = &worker->port.queues[slot->index],
        .route = fitcl_genome_route_for(worker->pipeline, job),
        .error = error,
    };
}

fitcl_slice fitcl_slice_of(const fitcl_pass *pass, fitcl_range range)
{
    const fitcl_job *job = pass->job;
    fitcl_slice slice = fitcl_sample_slice(pass->pipeline, NULL);
    slice.generation = job->generation;
    slice.count = range.end - range.begin;
    slice.genes = fitcl_job_genes(job, range);
    slice.first = job->list ? 0 : range.begin;
    slice.indices = job->list ? job->list + range.begin : NULL;
    if (job->part) {
        slice.first = job->part->indices ? 0 : job->part->first + range.begin;
        slice.indices = job->part->indices ? job->part->indices + range.begin : NULL;
    }
    return slice;
}

cl_event *fitcl_slot_event(fitcl_slot *slot, bool is_transfer)
{
    /* Kernels keep their room, since their events also report failures. */
    if (slot->command_count >= FITCL_MAX_EVENTS - (is_transfer ? FITCL_MAX_STEPS : 0))
        return NULL;
    fitcl_timed_command *command = &slot->commands[slot->command_count++];
    *command = (fitcl_timed_command){.is_transfer = is_transfer};
    return &command->event;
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
    slot->computed = NULL;
    slot->wrap = NULL;
    slot->range = (fitcl_range){0, 0};
}

/* Only copies overlap. Kernels take turns: the time limit is per launch, and PoCL 3.1 needs it. */
static fitcl_status compute_in_turn(const fitcl_pass *pass, const fitcl_slice *slice)
{
    if (!pass->worker->port.staged)
        return fitcl_steps_enqueue(pass, slice);
    cl_event other = pass->worker->slots[!pass->slot->index].computed;
    fitcl_status status = other ? fitcl_queue_await(pass->queue, other, pass->error) : FITCL_OK;
    if (!status)
        status = fitcl_steps_enqueue(pass, slice);
    return status ? status : fitcl_queue_mark(pass->queue, &pass->slot->computed, pass->error);
}

fitcl_status fitcl_slice_start(const fitcl_pass *pass, fitcl_range range)
{
    pass->slot->started = fitcl_now();
    fitcl_status status = fitcl_slice_cut(pass, &range);
    if (status)
        return status;
    pass->slot->range = range;
    const fitcl_slice slice = fitcl_slice_of(pass, range);
    if ((status = fitcl_slice_reserve(pass, range)) || (status = fitcl_inputs_send(pass, &slice)) ||
        (status = fitcl_outputs_prepare(pass)) || (status = compute_in_turn(pass, &slice)) ||
        (status = fitcl_outputs_fetch(pass)))
        return status;
    return pass->worker->port.staged ? fitcl_queue_flush(pass->queue, pass->error) : FITCL_OK;
}

static fitcl_status time_command(const fitcl_timed_command *command, double *seconds,
                                 fitcl_error *error)
{
    double start = 0, end = 0, ignored;
    fitcl_status status =
        command->event ? fitcl_event_times(command->event, &start, &end, error) : FITCL_OK;
    if (!status && command->after)
        status = fitcl_event_times(command->after, &ignored, &start, error);
    *seconds += end > start && start > 0 ? end - start : 0;
    return status;
}

fitcl_status fitcl_slice_finish(const fitcl_pass *pass, double *kernel_seconds,
                                double *transfer_seconds)
{
    const fitcl_slot *slot = pass->slot;
    *kernel_seconds = *transfer_seconds = 0;
    fitcl_status status = fitcl_queue_finish(pass->queue, pass->error);
    for (size_t i = 0; i < slot->command_count && !status; i++)
        status = time_command(&slot->commands[i],
                              slot->commands[i].is_transfer ? transfer_seconds : kernel_seconds,
                              pass->error);
    return status ? status : fitcl_outputs_deliver(pass);
}
