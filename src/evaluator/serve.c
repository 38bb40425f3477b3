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
    fitcl_ledger *ledger; /* NULL if there is none */
    bool has_started;     /* in the newest slot, which is this: */
    unsigned slot;
    fitcl_error failure; /* of that start */
} head_start;

static bool is_busy(const fitcl_runner *runner, unsigned slot)
{
    return fitcl_range_length(fitcl_runner_range(runner, slot)) > 0;
}

static fitcl_status finish_slice(fitcl_worker *worker, fitcl_runner *runner, fitcl_ledger *ledger,
                                 unsigned slot, fitcl_error *error)
{
    fitcl_outcome outcome;
    fitcl_status status = fitcl_slice_finish(runner, slot, &ledger->job, &outcome, error);
    if (!status)
        fitcl_schedule_settle(&worker->evaluator->schedule, ledger, &worker->scorer, &outcome);
    return status;
}

/* Leaves the slot free when there is nothing more to claim. */
static fitcl_status start_slice(fitcl_worker *worker, fitcl_runner *runner, fitcl_ledger *ledger,
                                unsigned slot, fitcl_error *error)
{
    fitcl_schedule *schedule = &worker->evaluator->schedule;
    fitcl_range claim = fitcl_schedule_claim(schedule, ledger, &worker->scorer, false);
    if (claim.begin == claim.end)
        return FITCL_OK;
    fitcl_status status =
        fitcl_slice_start(runner, slot, &ledger->job, claim, fitcl_worker_limits(worker), error);
    claim.begin += fitcl_range_length(fitcl_runner_range(runner, slot));
    if (claim.begin < claim.end)
        fitcl_schedule_return(schedule, ledger, &worker->scorer, claim);
    return status;
}

/* OpenCL cannot wait for an event and a condition at once. NULL if the slice is the first to end.
 */
static fitcl_ledger *watch_for_next(fitcl_worker *worker, fitcl_runner *runner,
                                    const fitcl_ledger *ledger, unsigned busy_slot)
{
    for (const double start = fitcl_now();;) {
        fitcl_ledger *next =
            fitcl_schedule_enter_next(&worker->evaluator->schedule, ledger, &worker->scorer);
        if (next || fitcl_slice_has_computed(runner, busy_slot))
            return next;
        const double waited = fitcl_now() - start;
        if (waited < ALERT_SECONDS)
            sched_yield();
        else
            nanosleep(&(struct timespec){0, (long)(1e9 * fmin(waited / 16, ALERT_SECONDS))}, NULL);
    }
}

/* Gives the free slot to the next job. Hooks are spared jobs that begin before the last has ended.
 */
static void look_ahead(fitcl_worker *worker, fitcl_runner *runner, const fitcl_ledger *ledger,
                       unsigned slot, head_start *next)
{
    if (!ledger->is_submitted || next->ledger || worker->evaluator->options.hook ||
        !(next->ledger = watch_for_next(worker, runner, ledger, !slot)) ||
        fitcl_runner_slots(runner, &next->ledger->job) < FITCL_SLOTS)
        return;
    next->slot = slot;
    next->has_started = true;
    next->failure.status = start_slice(worker, runner, next->ledger, slot, &next->failure);
}

/* `*newest` is the slot that was started last, before and after. */
static fitcl_status run_slices(fitcl_worker *worker, fitcl_runner *runner, fitcl_ledger *ledger,
                               unsigned *newest, head_start *next, fitcl_error *error)
{
    unsigned slots = fitcl_runner_slots(runner, &ledger->job);
    for (unsigned turn = is_busy(runner, *newest) ? !*newest : 0;; turn = (turn + 1) % slots) {
        fitcl_status status =
            is_busy(runner, turn) ? finish_slice(worker, runner, ledger, turn, error) : FITCL_OK;
        if (status)
            return status;
        *newest = turn;
        status = start_slice(worker, runner, ledger, turn, error);
        if (status || !(is_busy(runner, 0) || is_busy(runner, 1)))
            return status;
        if (!is_busy(runner, turn))
            look_ahead(worker, runner, ledger, turn, next);
        if (next->has_started)
            return finish_slice(worker, runner, ledger, !turn, error);
    }
}

/* Returns the slices under way to their jobs. False if there were none. */
static bool abandon_slices(fitcl_worker *worker, fitcl_runner *runner, fitcl_ledger *ledger,
                           unsigned newest, head_start *next)
{
    bool any = is_busy(runner, 0) || is_busy(runner, 1);
    for (unsigned age = 0; age < FITCL_SLOTS; age++)
        fitcl_schedule_return(&worker->evaluator->schedule,
                              next->has_started && !age ? next->ledger : ledger, &worker->scorer,
                              fitcl_runner_range(runner, newest ^ age));
    next->has_started = false;
    fitcl_runner_abandon(runner);
    return any;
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
static fitcl_parting run_with_retries(fitcl_worker *worker, fitcl_runner *runner,
                                      fitcl_ledger *ledger, head_start *ahead, fitcl_error *error)
{
    unsigned newest = ahead->has_started ? ahead->slot : 0;
    fitcl_status status = ahead->has_started && ahead->failure.status
                              ? fitcl_error_pass(error, &ahead->failure)
                              : FITCL_OK;
    ahead->ledger = NULL;
    ahead->has_started = false;
    const fitcl_share *share = &worker->scorer.shares[ledger->index];
    relax_slice_limit(worker);
    size_t at_first = worker->most_individuals,
           patience = fitcl_max(2 * worker->patience, FIRST_PATIENCE);
    for (;; status = FITCL_OK) {
        error->status = status ? status : run_slices(worker, runner, ledger, &newest, ahead, error);
        if (!error->status)
            return FITCL_PARTING_DONE;
        bool was_running = fitcl_runner_has_launched(runner);
        bool was_under_way = abandon_slices(worker, runner, ledger, newest, ahead);
        /* What has killed one device would kill the next. */
        bool was_killed = fitcl_worker_check_death(worker, was_running, error) && was_running;
        if (!was_under_way || share->range_count + FITCL_SLOTS >= FITCL_MAX_RANGES ||
            !fitcl_worker_shrink_slices(worker, ledger->job.total, error)) {
            worker->most_individuals = at_first;
            return is_fault_of_device(error->status) && !was_killed ? FITCL_PARTING_PASSES_ON
                                                                    : FITCL_PARTING_FAILS_JOB;
        }
        worker->patience = patience;
    }
}

static void serve_job(fitcl_worker *worker, fitcl_ledger *ledger, head_start *ahead)
{
    fitcl_evaluator *evaluator = worker->evaluator;
    if (!ledger->quiet)
        fitcl_announce(evaluator, worker, FITCL_BEFORE_EVALUATION, ledger->job.generation);
    fitcl_error error;
    fitcl_parting parting = run_with_retries(worker, worker->runner, ledger, ahead, &error);
    if (parting)
        fitcl_blame_worker(worker, &error);
    if (!ledger->quiet)
        fitcl_announce(evaluator, worker, FITCL_AFTER_EVALUATION, ledger->job.generation);
    fitcl_schedule_leave(&evaluator->schedule, ledger, &worker->scorer, parting, &error);
    /* Either of the two jobs may have stopped the device, so neither goes to another. */
    if (parting == FITCL_PARTING_FAILS_JOB && worker->is_dead && ahead->ledger) {
        fitcl_schedule_leave(&evaluator->schedule, ahead->ledger, &worker->scorer, parting, &error);
        ahead->ledger = NULL;
    }
}

void fitcl_worker_serve(fitcl_worker *worker, fitcl_ledger *ledger)
{
    head_start ahead; /* its large error is left unset */
    for (ahead.has_started = false; ledger; ledger = ahead.ledger)
        serve_job(worker, ledger, &ahead);
}

static void *serve_all(void *argument)
{
    fitcl_worker *worker = argument;
    fitcl_ledger *ledger;
    while ((ledger = fitcl_schedule_await_work(&worker->evaluator->schedule, &worker->scorer)))
        fitcl_worker_serve(worker, ledger);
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
