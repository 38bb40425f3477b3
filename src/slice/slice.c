/* A slice's life: cut, reserve, send, launch, fetch; then wait and deliver. */
#include "base/checked.h"
#include "base/clock.h"
#include "slice/pass.h"

#include <math.h>

static fitcl_status enqueue_steps(const fitcl_pass *pass, const fitcl_slice *slice)
{
    if (pass->port->checks)
        return fitcl_steps_check(pass, slice);
    fitcl_status status = FITCL_OK;
    for (const fitcl_step *step = pass->pipeline->steps; step && !status; step = step->next)
        status = fitcl_blame_step(step, fitcl_step_enqueue(pass, step, slice), pass->error);
    return status;
}

/* A slice without events gets this one only when it is asked for, and so behind its reads. */
static fitcl_status mark_computed(fitcl_runner *runner, size_t slot, fitcl_error *error)
{
    fitcl_queue *queue = &runner->pipeline->port->queues[slot];
    cl_event *computed = &runner->slots[slot].computed;
    if (*computed)
        return FITCL_OK;
    fitcl_status status = fitcl_queue_mark(queue, computed, error);
    return status ? status : fitcl_queue_flush(queue, error);
}

bool fitcl_slice_has_computed(fitcl_runner *runner, unsigned slot)
{
    return mark_computed(runner, slot, NULL) || fitcl_event_has_ended(runner->slots[slot].computed);
}

static fitcl_status await_other_slot(const fitcl_pass *pass)
{
    if (!fitcl_range_length(pass->other_slot->range))
        return FITCL_OK;
    fitcl_status status =
        mark_computed(pass->runner, pass->other_slot != pass->runner->slots, pass->error);
    return status ? status
                  : fitcl_queue_await(pass->queue, pass->other_slot->computed, pass->error);
}

/* Only copies overlap. Kernels take turns: the time limit is per launch, and PoCL 3.1 needs it. */
static fitcl_status compute_in_turn(const fitcl_pass *pass, const fitcl_slice *slice)
{
    fitcl_status status;
    if ((status = await_other_slot(pass)) || (status = enqueue_steps(pass, slice)))
        return status;
    return pass->slot->is_timed && fitcl_runner_slots(pass->runner, pass->job) > 1
               ? fitcl_queue_mark(pass->queue, &pass->slot->computed, pass->error)
               : FITCL_OK;
}

/* Shortens `range` to what it took. */
static fitcl_status enqueue_slice(const fitcl_pass *pass, fitcl_range *range)
{
    fitcl_status status = fitcl_slice_cut(pass, range, &pass->slot->plan);
    if (status)
        return status;
    pass->slot->range = *range;
    const fitcl_slice slice = fitcl_slice_of(pass, *range);
    if (!(status = fitcl_slice_reserve(pass)) && !(status = fitcl_timing_start(pass)) &&
        !(status = fitcl_inputs_send(pass, &slice)) && !(status = fitcl_outputs_prepare(pass)) &&
        !(status = compute_in_turn(pass, &slice)))
        status = fitcl_outputs_fetch(pass);
    const fitcl_status stopped = fitcl_queue_stop_timing(pass->queue, status ? NULL : pass->error);
    return status ? status : stopped;
}

fitcl_status fitcl_slice_start(fitcl_runner *runner, unsigned slot, fitcl_job *job,
                               fitcl_range range, fitcl_slice_limits limits, fitcl_error *error)
{
    fitcl_pass pass = fitcl_pass_for(runner, slot, job, error);
    pass.limits = limits;
    pass.slot->started = fitcl_now();
    fitcl_status status = enqueue_slice(&pass, &range);
    return status || !pass.port->staged ? status : fitcl_queue_flush(pass.queue, error);
}

fitcl_status fitcl_slice_finish(fitcl_runner *runner, unsigned slot, fitcl_job *job,
                                fitcl_outcome *outcome, fitcl_error *error)
{
    const fitcl_pass pass = fitcl_pass_for(runner, slot, job, error);
    *outcome = (fitcl_outcome){.range = pass.slot->range};
    fitcl_status status = fitcl_queue_finish(pass.queue, error);
    if (status || (status = fitcl_timing_measure(&pass, outcome)) ||
        (status = fitcl_outputs_deliver(&pass)))
        return status;
    /* With two slices under way, this one's time began when the one before it ended. */
    double now = fitcl_now();
    outcome->wall_seconds = now - fmax(pass.slot->started, runner->last_finish);
    runner->last_finish = now;
    fitcl_timing_estimate(&pass, outcome);
    fitcl_slot_clear(pass.slot);
    return FITCL_OK;
}

fitcl_status fitcl_slice_enqueue(fitcl_runner *runner, fitcl_job *job, fitcl_range *range,
                                 fitcl_slice_limits limits, fitcl_error *error)
{
    fitcl_backlog *backlog = &runner->backlog;
    fitcl_pass pass = fitcl_pass_for(runner, 0, job, error);
    pass.limits = limits;
    fitcl_status status = enqueue_slice(&pass, range);
    if (status)
        return status;
    fitcl_timing_defer(&pass);
    pass.slot->range = (fitcl_range){0, 0};
    pass.slot->has_launched = false;
    fitcl_event_release(backlog->end);
    backlog->end = NULL;
    backlog->slices++;
    return fitcl_queue_flush(pass.queue, error);
}

fitcl_status fitcl_slice_preview(fitcl_runner *runner, size_t *count, fitcl_slice_limits limits,
                                 const fitcl_slice_plan **plan, fitcl_error *error)
{
    const fitcl_descriptor *descriptor = runner->pipeline->descriptor;
    size_t genome_bytes = fitcl_type_bytes(descriptor->gene_type, fitcl_max(descriptor->genes, 1));
    fitcl_job job = {.descriptor = descriptor,
                     .total = *count,
                     .genome_bytes = genome_bytes,
                     .batch.stride = genome_bytes};
    fitcl_pass pass = fitcl_pass_for(runner, 0, &job, error);
    pass.limits = limits;
    fitcl_range range = {0, *count};
    fitcl_status status = fitcl_slice_cut_by_memory(&pass, &range, &runner->largest);
    *count = range.end;
    *plan = &runner->largest;
    return status;
}
