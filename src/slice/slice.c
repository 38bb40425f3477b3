/* A slice's life: cut, reserve, send, launch, fetch; then wait and deliver. */
#include "slice/slice.h"
#include "base/checked.h"
#include "base/clock.h"

#include <math.h>

static fitcl_status enqueue_steps(fitcl_slot *slot, const fitcl_slice *slice)
{
    if (slot->port->checks)
        return fitcl_steps_check(slot, slice);
    fitcl_status status = FITCL_OK;
    for (const fitcl_step *step = slot->pipeline->steps; step && !status; step = step->next)
        status = fitcl_blame_step(step, fitcl_step_enqueue(slot, step, slice), slot->error);
    return status;
}

/* A slice without events gets this one only when it is asked for, and so behind its reads. */
static fitcl_status mark_computed(fitcl_slot *slot, fitcl_error *error)
{
    if (slot->computed)
        return FITCL_OK;
    fitcl_status status = fitcl_queue_mark(slot->queue, &slot->computed, error);
    return status ? status : fitcl_queue_flush(slot->queue, error);
}

bool fitcl_slice_has_computed(fitcl_slot *slot)
{
    return mark_computed(slot, NULL) || fitcl_event_has_ended(slot->computed);
}

static fitcl_status await_other_slot(const fitcl_slot *slot)
{
    if (!fitcl_slot_is_busy(slot->other))
        return FITCL_OK;
    fitcl_status status = mark_computed(slot->other, slot->error);
    return status ? status : fitcl_queue_await(slot->queue, slot->other->computed, slot->error);
}

/* Only copies overlap. Kernels take turns: the time limit is per launch, and PoCL 3.1 needs it. */
static fitcl_status compute_in_turn(fitcl_slot *slot, const fitcl_slice *slice)
{
    fitcl_status status;
    if ((status = await_other_slot(slot)) || (status = enqueue_steps(slot, slice)))
        return status;
    return slot->is_timed && fitcl_uses_both_slots(slot->pipeline, slot->job)
               ? fitcl_queue_mark(slot->queue, &slot->computed, slot->error)
               : FITCL_OK;
}

/* Shortens `range` to what it took. */
static fitcl_status enqueue_slice(fitcl_slot *slot, fitcl_range *range)
{
    fitcl_status status = fitcl_slice_cut(slot, range, &slot->plan);
    if (status)
        return status;
    slot->range = *range;
    const fitcl_slice slice = fitcl_slice_of(slot, *range);
    if (!(status = fitcl_slice_reserve(slot)) && !(status = fitcl_timing_start(slot)) &&
        !(status = fitcl_inputs_send(slot, &slice)) && !(status = fitcl_outputs_prepare(slot)) &&
        !(status = compute_in_turn(slot, &slice)))
        status = fitcl_outputs_fetch(slot);
    const fitcl_status stopped = fitcl_queue_stop_timing(slot->queue, status ? NULL : slot->error);
    return status ? status : stopped;
}

static void assign(fitcl_slot *slot, fitcl_job *job, fitcl_slice_limits limits, fitcl_error *error)
{
    slot->job = job;
    slot->route = fitcl_route_for(slot->pipeline, job);
    slot->limits = limits;
    slot->error = error;
}

fitcl_status fitcl_slice_start(fitcl_slot *slot, fitcl_job *job, fitcl_range range,
                               fitcl_slice_limits limits, fitcl_error *error)
{
    assign(slot, job, limits, error);
    slot->started = fitcl_now();
    fitcl_status status = enqueue_slice(slot, &range);
    return status || !slot->port->staged ? status : fitcl_queue_flush(slot->queue, error);
}

fitcl_status fitcl_slice_finish(fitcl_slot *slot, fitcl_outcome *outcome, fitcl_error *error)
{
    slot->error = error;
    *outcome = (fitcl_outcome){.range = slot->range};
    fitcl_status status = fitcl_queue_finish(slot->queue, error);
    if (status || (status = fitcl_timing_measure(slot, outcome)) ||
        (status = fitcl_outputs_deliver(slot)))
        return status;
    /* With two slices under way, this one's time began when the one before it ended. */
    slot->finished = fitcl_now();
    outcome->wall_seconds = slot->finished - fmax(slot->started, slot->other->finished);
    fitcl_timing_estimate(slot, outcome);
    fitcl_slot_clear(slot);
    return FITCL_OK;
}

fitcl_status fitcl_slice_enqueue(fitcl_pipeline *pipeline, fitcl_job *job, fitcl_range *range,
                                 fitcl_slice_limits limits, fitcl_error *error)
{
    fitcl_slot *slot = pipeline->slots;
    assign(slot, job, limits, error);
    fitcl_status status = enqueue_slice(slot, range);
    if (status)
        return status;
    fitcl_timing_defer(slot);
    slot->range = (fitcl_range){0, 0};
    slot->has_launched = false;
    fitcl_event_release(slot->backlog.end);
    slot->backlog.end = NULL;
    slot->backlog.slices++;
    return fitcl_queue_flush(slot->queue, error);
}

fitcl_status fitcl_slice_preview(fitcl_pipeline *pipeline, size_t *count, fitcl_slice_limits limits,
                                 const fitcl_slice_plan **plan, fitcl_error *error)
{
    const fitcl_descriptor *descriptor = pipeline->descriptor;
    size_t genome_bytes = fitcl_type_bytes(descriptor->gene_type, fitcl_max(descriptor->genes, 1));
    fitcl_job job = {.descriptor = descriptor,
                     .total = *count,
                     .genome_bytes = genome_bytes,
                     .batch.stride = genome_bytes};
    fitcl_slot *slot = pipeline->slots;
    assign(slot, &job, limits, error);
    fitcl_range range = {0, *count};
    fitcl_status status = fitcl_slice_cut_by_memory(slot, &range, &slot->largest);
    slot->job = NULL;
    *count = range.end;
    *plan = &slot->largest;
    return status;
}
