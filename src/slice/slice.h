/* Slices on one device, from the caller's genomes to their results. One thread at a time. */
#ifndef FITCL_SLICE_SLICE_H
#define FITCL_SLICE_SLICE_H

#include "pipeline/measure.h"
#include "slice/job.h"

/* A pipeline's slots, and the memory that their slices use. */
typedef struct fitcl_runner fitcl_runner;

/* Fails for what would fail every slice. The pipeline must outlive the runner. */
fitcl_status fitcl_runner_create(const fitcl_pipeline *pipeline, fitcl_runner **runner,
                                 fitcl_error *error);
/* Accepts NULL. */
void fitcl_runner_destroy(fitcl_runner *runner);
/* How many slices of the job can be under way at once. */
unsigned fitcl_runner_slots(const fitcl_runner *runner, const fitcl_job *job);
/* What is under way in a slot; empty while it is free. */
fitcl_range fitcl_runner_range(const fitcl_runner *runner, unsigned slot);
/* Whether a kernel of a slice that is under way has been enqueued. */
bool fitcl_runner_has_launched(const fitcl_runner *runner);
/* After a failure: waits until nothing touches the caller's memory, and frees slots and memory. */
void fitcl_runner_abandon(fitcl_runner *runner);

/* What a slice stays under, beside the device's memory. */
typedef struct fitcl_slice_limits {
    size_t individuals; /* 0 for no limit */
    double work;        /* that takes as long as a launch may; 0 while that is not known */
} fitcl_slice_limits;

/* Enqueues as much of the start of `range` as suits the device. */
fitcl_status fitcl_slice_start(fitcl_runner *runner, unsigned slot, fitcl_job *job,
                               fitcl_range range, fitcl_slice_limits limits, fitcl_error *error);
/* Whether its kernels have ended, or failed. */
bool fitcl_slice_has_computed(fitcl_runner *runner, unsigned slot);
/* Waits for it, delivers its results and frees the slot. */
fitcl_status fitcl_slice_finish(fitcl_runner *runner, unsigned slot, fitcl_job *job,
                                fitcl_outcome *outcome, fitcl_error *error);

/* The same for a job that `is_enqueued`. It shortens `range` to what it took. */
fitcl_status fitcl_slice_enqueue(fitcl_runner *runner, fitcl_job *job, fitcl_range *range,
                                 fitcl_slice_limits limits, fitcl_error *error);
/* Gives the times of such a slice that was a sample. False unless one has ended. */
bool fitcl_runner_harvest(fitcl_runner *runner, fitcl_outcome *outcome);
/* Whether there are such slices that nobody has waited for. */
bool fitcl_runner_has_backlog(const fitcl_runner *runner);
/*
 * Waits for them, adds their faulted individuals to `faults`, and returns the first failure. If
 * that is a slice's own, it sets `generation`.
 */
fitcl_status fitcl_runner_drain(fitcl_runner *runner, uint64_t *generation, size_t *faults,
                                fitcl_error *error);
/* Whether that would return at once. */
bool fitcl_runner_is_drained(fitcl_runner *runner);

/* Shortens `*count` to the first slice of such a batch. The plan lasts until the next slice. */
fitcl_status fitcl_slice_preview(fitcl_runner *runner, size_t *count, fitcl_slice_limits limits,
                                 const fitcl_slice_plan **plan, fitcl_error *error);

#endif
