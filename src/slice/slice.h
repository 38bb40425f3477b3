/* Slices on one device, from the caller's genomes to their results. One thread at a time. */
#ifndef FITCL_SLICE_SLICE_H
#define FITCL_SLICE_SLICE_H

#include "slice/slot.h"

/* Gives the pipeline its slots. Fails for what would fail every slice. */
fitcl_status fitcl_slots_create(fitcl_pipeline *pipeline, fitcl_error *error);
/* After a failure: waits until nothing touches the caller's memory, and frees slots and memory. */
void fitcl_slots_abandon(fitcl_pipeline *pipeline);
/* Destroys a pipeline that may have slots. Accepts NULL. */
void fitcl_pipeline_discard(fitcl_pipeline *pipeline);
/* Whether two slices of the job can be under way at once. */
bool fitcl_uses_both_slots(const fitcl_pipeline *pipeline, const fitcl_job *job);

/* Enqueues as much of the start of `range` as suits the device. The slot must be free. */
fitcl_status fitcl_slice_start(fitcl_slot *slot, fitcl_job *job, fitcl_range range,
                               fitcl_slice_limits limits, fitcl_error *error);
/* Whether its kernels have ended, or failed. */
bool fitcl_slice_has_computed(fitcl_slot *slot);
/* Waits for it, delivers its results and frees the slot. */
fitcl_status fitcl_slice_finish(fitcl_slot *slot, fitcl_outcome *outcome, fitcl_error *error);

/* Shortens `*count` to the first slice of such a batch. The plan lasts until the next slice. */
fitcl_status fitcl_slice_preview(fitcl_pipeline *pipeline, size_t *count, fitcl_slice_limits limits,
                                 const fitcl_slice_plan **plan, fitcl_error *error);

/* ---- For a job that `is_enqueued` ---- */

/* Adds a slice to the pipeline's backlog, and shortens `range` to what it took. */
fitcl_status fitcl_slice_enqueue(fitcl_pipeline *pipeline, fitcl_job *job, fitcl_range *range,
                                 fitcl_slice_limits limits, fitcl_error *error);
/* Gives the times of such a slice that was a sample. False unless one has ended. */
bool fitcl_backlog_harvest(fitcl_pipeline *pipeline, fitcl_outcome *outcome);
/*
 * Waits for them all, adds their faulted individuals to `faults`, and returns the first failure. If
 * that is a slice's own, it sets `generation`.
 */
fitcl_status fitcl_backlog_drain(fitcl_pipeline *pipeline, uint64_t *generation, size_t *faults,
                                 fitcl_error *error);
/* Whether that would return at once. */
bool fitcl_backlog_has_ended(fitcl_pipeline *pipeline);

static inline bool fitcl_has_backlog(const fitcl_pipeline *pipeline)
{
    return pipeline->slots->backlog.slices > 0;
}

#endif
