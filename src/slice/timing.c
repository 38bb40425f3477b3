/*
 * How long a slice's kernels and copies take, by the device's clock. Asking makes a short call on a
 * GPU three times as long, so only samples are timed there, and stand for slices of about their
 * size.
 */
#include "slice/pass.h"

#include <math.h>

/* Slices of one size take this long from a sample to the next, which then costs under 1%. */
static const double SAMPLE_PERIOD = 0.01;
static const double LAUNCH_SECONDS = 4e-6;

static fitcl_sample *sample_for(const fitcl_pass *pass, double work)
{
    return &pass->runner->samples[pass->route == FITCL_ROUTE_BUFFER][ilogb(fmax(work, 1))];
}

static double work_of(const fitcl_pass *pass)
{
    return fitcl_job_work(pass->job, pass->slot->range);
}

static bool is_due(const fitcl_pass *pass)
{
    /* The slot keeps an enqueued sample's commands until they have ended. */
    if (pass->queue->is_companion || pass->runner->backlog.sample)
        return false;
    return pass->queue->times_freely || sample_for(pass, work_of(pass))->credit <= 0;
}

fitcl_status fitcl_timing_start(const fitcl_pass *pass)
{
    pass->slot->is_timed = is_due(pass);
    return pass->slot->is_timed ? fitcl_queue_start_timing(pass->queue, pass->error) : FITCL_OK;
}

cl_event *fitcl_slot_event(fitcl_slot *slot, bool is_transfer)
{
    /* Kernels keep their room. */
    if (!slot->is_timed ||
        slot->command_count >= FITCL_MAX_EVENTS - (is_transfer ? FITCL_MAX_STEPS : 0))
        return NULL;
    fitcl_timed_command *command = &slot->commands[slot->command_count++];
    *command = (fitcl_timed_command){.is_transfer = is_transfer};
    return &command->event;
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

static fitcl_status take_sample(const fitcl_slot *slot, double work, fitcl_sample *sample,
                                fitcl_outcome *outcome, fitcl_error *error)
{
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; i < slot->command_count && !status; i++) {
        const fitcl_timed_command *command = &slot->commands[i];
        status = time_command(
            command, command->is_transfer ? &outcome->transfer_seconds : &outcome->kernel_seconds,
            error);
    }
    if (!status)
        *sample =
            (fitcl_sample){outcome->kernel_seconds / work, outcome->transfer_seconds / work,
                           SAMPLE_PERIOD - outcome->kernel_seconds - outcome->transfer_seconds};
    return status;
}

fitcl_status fitcl_timing_measure(const fitcl_pass *pass, fitcl_outcome *outcome)
{
    if (!pass->slot->is_timed)
        return FITCL_OK;
    const double work = work_of(pass);
    return take_sample(pass->slot, work, sample_for(pass, work), outcome, pass->error);
}

void fitcl_timing_estimate(const fitcl_pass *pass, fitcl_outcome *outcome)
{
    if (pass->queue->is_companion)
        outcome->kernel_seconds = outcome->wall_seconds;
    if (pass->queue->is_companion || pass->slot->is_timed)
        return;
    const double work = work_of(pass);
    fitcl_sample *sample = sample_for(pass, work);
    outcome->kernel_seconds = fmin(work * sample->kernel_seconds, outcome->wall_seconds);
    outcome->transfer_seconds = fmin(work * sample->transfer_seconds, outcome->wall_seconds);
    sample->credit -= outcome->wall_seconds;
}

void fitcl_timing_defer(const fitcl_pass *pass)
{
    fitcl_backlog *backlog = &pass->runner->backlog;
    const double work = work_of(pass);
    fitcl_sample *sample = sample_for(pass, work);
    sample->credit -= fmax(work * sample->kernel_seconds, LAUNCH_SECONDS);
    if (pass->slot->is_timed) {
        backlog->sample = sample;
        backlog->timed = pass->slot->range;
    }
    pass->slot->is_timed = false;
}

bool fitcl_runner_harvest(fitcl_runner *runner, fitcl_outcome *outcome)
{
    fitcl_backlog *backlog = &runner->backlog;
    fitcl_slot *slot = &runner->slots[0];
    bool has_ended = backlog->sample;
    for (size_t i = 0; i < slot->command_count && has_ended && backlog->slices; i++)
        has_ended = !slot->commands[i].event || fitcl_event_has_ended(slot->commands[i].event);
    if (!has_ended)
        return false;
    *outcome = (fitcl_outcome){.range = backlog->timed};
    bool is_timed = !take_sample(slot, (double)fitcl_range_length(backlog->timed), backlog->sample,
                                 outcome, NULL);
    backlog->sample = NULL;
    fitcl_slot_clear(slot);
    return is_timed;
}
