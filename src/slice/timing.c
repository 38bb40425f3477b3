/*
 * How long a slice's kernels and copies take, by the device's clock. Asking makes a short call on a
 * GPU three times as long, so only samples are timed there, and stand for slices of about their
 * size.
 */
#include "slice/slice.h"

#include <math.h>

/* Slices of one size take this long from a sample to the next, which then costs under 1%. */
static const double SAMPLE_PERIOD = 0.01;
static const double LAUNCH_SECONDS = 4e-6;

static fitcl_sample *sample_for(const fitcl_slot *slot, double work)
{
    return &slot->samples[ilogb(fmax(work, 1))][slot->route == FITCL_ROUTE_BUFFER];
}

static double work_of(const fitcl_slot *slot)
{
    return fitcl_job_work(slot->job, slot->range);
}

static bool is_due(const fitcl_slot *slot)
{
    /* The slot keeps an enqueued sample's commands until they have ended. */
    if (slot->queue->is_companion || slot->backlog.sample)
        return false;
    return slot->queue->times_freely || sample_for(slot, work_of(slot))->credit <= 0;
}

fitcl_status fitcl_timing_start(fitcl_slot *slot)
{
    slot->is_timed = is_due(slot);
    return slot->is_timed ? fitcl_queue_start_timing(slot->queue, slot->error) : FITCL_OK;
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

fitcl_status fitcl_timing_measure(const fitcl_slot *slot, fitcl_outcome *outcome)
{
    if (!slot->is_timed)
        return FITCL_OK;
    const double work = work_of(slot);
    return take_sample(slot, work, sample_for(slot, work), outcome, slot->error);
}

void fitcl_timing_estimate(const fitcl_slot *slot, fitcl_outcome *outcome)
{
    if (slot->queue->is_companion)
        outcome->kernel_seconds = outcome->wall_seconds;
    if (slot->queue->is_companion || slot->is_timed)
        return;
    const double work = work_of(slot);
    fitcl_sample *sample = sample_for(slot, work);
    outcome->kernel_seconds = fmin(work * sample->kernel_seconds, outcome->wall_seconds);
    outcome->transfer_seconds = fmin(work * sample->transfer_seconds, outcome->wall_seconds);
    sample->credit -= outcome->wall_seconds;
}

void fitcl_timing_defer(fitcl_slot *slot)
{
    fitcl_backlog *backlog = &slot->backlog;
    const double work = work_of(slot);
    fitcl_sample *sample = sample_for(slot, work);
    sample->credit -= fmax(work * sample->kernel_seconds, LAUNCH_SECONDS);
    if (slot->is_timed) {
        backlog->sample = sample;
        backlog->timed = slot->range;
    }
    slot->is_timed = false;
}

bool fitcl_backlog_harvest(fitcl_pipeline *pipeline, fitcl_outcome *outcome)
{
    fitcl_slot *slot = pipeline->slots;
    fitcl_backlog *backlog = &slot->backlog;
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
