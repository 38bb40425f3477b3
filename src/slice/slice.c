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

/* Only copies overlap. Kernels take turns: the time limit is per launch, and PoCL 3.1 needs it. */
static fitcl_status compute_in_turn(const fitcl_pass *pass, const fitcl_slice *slice)
{
    if (!pass->port->staged)
        return enqueue_steps(pass, slice);
    cl_event other = pass->other_slot->computed;
    fitcl_status status = other ? fitcl_queue_await(pass->queue, other, pass->error) : FITCL_OK;
    if (!status)
        status = enqueue_steps(pass, slice);
    return status ? status : fitcl_queue_mark(pass->queue, &pass->slot->computed, pass->error);
}

fitcl_status fitcl_slice_start(fitcl_runner *runner, unsigned slot, fitcl_job *job,
                               fitcl_range range, fitcl_slice_limits limits, fitcl_error *error)
{
    fitcl_pass pass = fitcl_pass_for(runner, slot, job, error);
    pass.limits = limits;
    pass.slot->started = fitcl_now();
    pass.slot->is_untimed = pass.queue->is_companion;
    fitcl_status status = fitcl_slice_cut(&pass, &range, &pass.slot->plan);
    if (status)
        return status;
    pass.slot->range = range;
    const fitcl_slice slice = fitcl_slice_of(&pass, range);
    if ((status = fitcl_slice_reserve(&pass)) || (status = fitcl_inputs_send(&pass, &slice)) ||
        (status = fitcl_outputs_prepare(&pass)) || (status = compute_in_turn(&pass, &slice)) ||
        (status = fitcl_outputs_fetch(&pass)))
        return status;
    return pass.port->staged ? fitcl_queue_flush(pass.queue, error) : FITCL_OK;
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

static fitcl_status time_commands(const fitcl_slot *slot, fitcl_outcome *outcome,
                                  fitcl_error *error)
{
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; i < slot->command_count && !status; i++) {
        const fitcl_timed_command *command = &slot->commands[i];
        status = time_command(
            command, command->is_transfer ? &outcome->transfer_seconds : &outcome->kernel_seconds,
            error);
    }
    return status;
}

fitcl_status fitcl_slice_finish(fitcl_runner *runner, unsigned slot, fitcl_job *job,
                                fitcl_outcome *outcome, fitcl_error *error)
{
    const fitcl_pass pass = fitcl_pass_for(runner, slot, job, error);
    *outcome = (fitcl_outcome){.range = pass.slot->range};
    fitcl_status status = fitcl_queue_finish(pass.queue, error);
    if (status || (status = time_commands(pass.slot, outcome, error)) ||
        (status = fitcl_outputs_deliver(&pass)))
        return status;
    /* With two slices under way, this one's time began when the one before it ended. */
    double now = fitcl_now();
    outcome->wall_seconds = now - fmax(pass.slot->started, runner->last_finish);
    runner->last_finish = now;
    if (pass.queue->is_companion)
        outcome->kernel_seconds = outcome->wall_seconds;
    fitcl_slot_clear(pass.slot);
    return FITCL_OK;
}

fitcl_status fitcl_slice_enqueue(fitcl_runner *runner, fitcl_job *job, fitcl_range *range,
                                 fitcl_slice_limits limits, fitcl_error *error)
{
    fitcl_backlog *backlog = &runner->backlog;
    fitcl_pass pass = fitcl_pass_for(runner, 0, job, error);
    pass.limits = limits;
    fitcl_status status = fitcl_slice_cut(&pass, range, &pass.slot->plan);
    if (status)
        return status;
    pass.slot->range = *range;
    const fitcl_slice slice = fitcl_slice_of(&pass, *range);
    if ((status = fitcl_slice_reserve(&pass)) || (status = fitcl_inputs_send(&pass, &slice)) ||
        (status = fitcl_outputs_prepare(&pass)) || (status = enqueue_steps(&pass, &slice)) ||
        (status = fitcl_outputs_fetch(&pass)))
        return status;
    if (!pass.slot->is_untimed)
        backlog->timed = *range;
    pass.slot->is_untimed = true;
    pass.slot->range = (fitcl_range){0, 0};
    fitcl_event_release(backlog->end);
    backlog->end = NULL;
    backlog->slices++;
    return fitcl_queue_flush(pass.queue, error);
}

bool fitcl_runner_harvest(fitcl_runner *runner, fitcl_outcome *outcome)
{
    fitcl_slot *slot = &runner->slots[0];
    bool has_ended = slot->is_untimed;
    for (size_t i = 0; i < slot->command_count && has_ended && runner->backlog.slices; i++)
        has_ended = !slot->commands[i].event || fitcl_event_has_ended(slot->commands[i].event);
    if (!has_ended)
        return false;
    *outcome = (fitcl_outcome){.range = runner->backlog.timed};
    bool is_timed = !time_commands(slot, outcome, NULL);
    fitcl_slot_clear(slot);
    return is_timed;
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
