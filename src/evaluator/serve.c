/* A device's loop: claim a range, run it in slices, and recover from what goes wrong. */
#include "base/checked.h"
#include "base/clock.h"
#include "base/thread.h"
#include "evaluator/evaluator.h"

#include <math.h>

enum { FIRST_PATIENCE = 8 };
/* Watching a slice, a thread stays awake this long, and then dozes for up to as long at a time. */
static const double ALERT_SECONDS = 1e-3;

/* The next job, which a device has entered while it still had the last slice of another. */
typedef struct head_start {
    fitcl_job *job;      /* NULL if there is none */
    fitcl_slot *slot;    /* in which it has started; NULL if it has not */
    fitcl_error failure; /* of that start */
} head_start;

static fitcl_status finish_slice(fitcl_worker *worker, fitcl_slot *slot, fitcl_error *error)
{
    fitcl_outcome outcome;
    fitcl_status status = fitcl_slice_finish(slot, &outcome, error);
    if (!status)
        fitcl_schedule_settle(&worker->evaluator->schedule, slot->job, &worker->scorer, &outcome);
    return status;
}

/* Leaves the slot free when there is nothing more to claim. */
static fitcl_status start_slice(fitcl_worker *worker, fitcl_job *job, fitcl_slot *slot,
                                fitcl_error *error)
{
    fitcl_schedule *schedule = &worker->evaluator->schedule;
    fitcl_range range = fitcl_schedule_claim(schedule, job, &worker->scorer, false);
    if (range.begin == range.end)
        return FITCL_OK;
    fitcl_status status = fitcl_slice_start(slot, job, range, fitcl_worker_limits(worker), error);
    range.begin += fitcl_range_length(slot->range);
    if (range.begin < range.end)
        fitcl_schedule_return(schedule, job, &worker->scorer, range);
    return status;
}

/* OpenCL cannot wait for an event and a condition at once. NULL if the slice ends first. */
static fitcl_job *watch_for_next(fitcl_worker *worker, fitcl_slot *busy)
{
    for (const double start = fitcl_now();;) {
        fitcl_job *next =
            fitcl_schedule_enter_next(&worker->evaluator->schedule, busy->job, &worker->scorer);
        if (next || fitcl_slice_has_computed(busy))
            return next;
        const double waited = fitcl_now() - start;
        if (waited < ALERT_SECONDS)
            sched_yield();
        else
            nanosleep(&(struct timespec){0, (long)(1e9 * fmin(waited / 16, ALERT_SECONDS))}, NULL);
    }
}

/* Gives the free slot to the next job. Hooks are spared jobs that overlap. */
static void look_ahead(fitcl_worker *worker, fitcl_slot *slot, head_start *next)
{
    if (!slot->other->job->is_submitted || next->job || worker->evaluator->options.hook ||
        !(next->job = watch_for_next(worker, slot->other)) ||
        !fitcl_uses_both_slots(slot->pipeline, next->job))
        return;
    next->slot = slot;
    next->failure.status = start_slice(worker, next->job, slot, &next->failure);
}

/* `*newest` is the slot that was started last, before and after. */
static fitcl_status run_slices(fitcl_worker *worker, fitcl_job *job, fitcl_slot **newest,
                               head_start *next, fitcl_error *error)
{
    const fitcl_pipeline *pipeline = (*newest)->pipeline;
    const bool alternates = fitcl_uses_both_slots(pipeline, job);
    for (fitcl_slot *slot = fitcl_slot_is_busy(*newest) ? (*newest)->other : pipeline->slots;;
         slot = alternates ? slot->other : slot) {
        fitcl_status status =
            fitcl_slot_is_busy(slot) ? finish_slice(worker, slot, error) : FITCL_OK;
        if (status)
            return status;
        *newest = slot;
        status = start_slice(worker, job, slot, error);
        if (status || !(fitcl_slot_is_busy(slot) || fitcl_slot_is_busy(slot->other)))
            return status;
        if (!fitcl_slot_is_busy(slot))
            look_ahead(worker, slot, next);
        if (next->slot)
            return finish_slice(worker, slot->other, error);
    }
}

/* Returns the slot's slice to its job. False if it has none. */
static bool return_slice(fitcl_worker *worker, const fitcl_slot *slot)
{
    if (fitcl_slot_is_busy(slot))
        fitcl_schedule_return(&worker->evaluator->schedule, slot->job, &worker->scorer,
                              slot->range);
    return fitcl_slot_is_busy(slot);
}

/* A lack of memory may pass. Each attempt that meets it again doubles the wait for the next. */
static void relax_slice_limit(fitcl_worker *worker)
{
    if (worker->most_individuals && ++worker->calm_jobs > worker->patience)
        worker->most_individuals =
            worker->most_individuals < UINT32_MAX ? 2 * worker->most_individuals : 0;
}

/* Whether another device might succeed where this one failed. */
static bool is_fault_of_device(fitcl_status status)
{
    return status == FITCL_ERROR_DEVICE || status == FITCL_ERROR_MEMORY ||
           status == FITCL_ERROR_LIMIT || status == FITCL_ERROR_UNSUPPORTED;
}

/* `ahead` comes as this job's head start, and leaves as the next one's. */
static fitcl_parting run_with_retries(fitcl_worker *worker, fitcl_job *job, head_start *ahead,
                                      fitcl_error *error)
{
    fitcl_pipeline *given = fitcl_given_pipeline(worker, job);
    fitcl_pipeline *pipeline = given ? given : worker->pipeline;
    fitcl_slot *newest = ahead->slot ? ahead->slot : pipeline->slots;
    fitcl_status status =
        ahead->slot && ahead->failure.status ? fitcl_error_pass(error, &ahead->failure) : FITCL_OK;
    ahead->job = NULL;
    ahead->slot = NULL;
    const fitcl_share *share = &worker->scorer.shares[job->index];
    relax_slice_limit(worker);
    size_t at_first = worker->most_individuals,
           patience = fitcl_max(2 * worker->patience, FIRST_PATIENCE);
    for (;; status = FITCL_OK) {
        error->status = status ? status : run_slices(worker, job, &newest, ahead, error);
        if (!error->status)
            return FITCL_PARTING_DONE;
        bool was_running = newest->has_launched || newest->other->has_launched;
        bool was_under_way = return_slice(worker, newest);
        was_under_way |= return_slice(worker, newest->other);
        ahead->slot = NULL;
        fitcl_slots_abandon(pipeline);
        /* What has killed one device would kill the next. */
        bool was_killed = fitcl_worker_check_death(worker, was_running, error) && was_running;
        if (!was_under_way || share->range_count + FITCL_SLOTS >= FITCL_MAX_RANGES ||
            !fitcl_worker_shrink_slices(worker, job->total, error)) {
            worker->most_individuals = at_first;
            return is_fault_of_device(error->status) && !was_killed ? FITCL_PARTING_PASSES_ON
                                                                    : FITCL_PARTING_FAILS_JOB;
        }
        worker->patience = patience;
    }
}

static void serve_job(fitcl_worker *worker, fitcl_job *job, head_start *ahead)
{
    fitcl_evaluator *evaluator = worker->evaluator;
    if (!job->is_quiet)
        fitcl_announce(evaluator, worker, FITCL_BEFORE_EVALUATION, job->generation);
    fitcl_error error;
    fitcl_parting parting = run_with_retries(worker, job, ahead, &error);
    if (parting)
        fitcl_blame_worker(worker, &error);
    if (!job->is_quiet)
        fitcl_announce(evaluator, worker, FITCL_AFTER_EVALUATION, job->generation);
    fitcl_schedule_leave(&evaluator->schedule, job, &worker->scorer, parting, &error);
    /* Either of the two jobs may have stopped the device, so neither goes to another. */
    if (parting == FITCL_PARTING_FAILS_JOB && worker->is_dead && ahead->job) {
        fitcl_schedule_leave(&evaluator->schedule, ahead->job, &worker->scorer, parting, &error);
        ahead->job = NULL;
    }
}

void fitcl_worker_serve(fitcl_worker *worker, fitcl_job *job)
{
    head_start ahead; /* its large error is left unset */
    for (ahead.slot = NULL; job; job = ahead.job)
        serve_job(worker, job, &ahead);
}

static void *serve_all(void *argument)
{
    fitcl_worker *worker = argument;
    fitcl_job *job;
    while ((job = fitcl_schedule_await_work(&worker->evaluator->schedule, &worker->scorer)))
        fitcl_worker_serve(worker, job);
    return NULL;
}

fitcl_status fitcl_worker_start_thread(fitcl_worker *worker, fitcl_error *error)
{
    if (worker->has_thread || !fitcl_worker_in_use(worker))
        return FITCL_OK;
    fitcl_process_note_threads();
    worker->has_thread = fitcl_thread_start(&worker->thread, serve_all, worker);
    return worker->has_thread ? FITCL_OK
                              : fitcl_fail(error, FITCL_ERROR_MEMORY,
                                           "cannot start a thread for device %zu", worker->index);
}
