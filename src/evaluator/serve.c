/* A device's loop: claim a range, run it in slices, and recover from what goes wrong. */
#include "base/checked.h"
#include "base/clock.h"
#include "base/thread.h"
#include "evaluator/evaluator.h"

enum { FIRST_PATIENCE = 8 };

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

/* After a failure `*newest` is the slot that was started last. */
static fitcl_status run_slices(fitcl_worker *worker, fitcl_runner *runner, fitcl_ledger *ledger,
                               unsigned *newest, fitcl_error *error)
{
    unsigned slots = fitcl_runner_slots(runner, &ledger->job);
    for (unsigned turn = 0;; turn = (turn + 1) % slots) {
        fitcl_status status =
            is_busy(runner, turn) ? finish_slice(worker, runner, ledger, turn, error) : FITCL_OK;
        if (status)
            return status;
        *newest = turn;
        status = start_slice(worker, runner, ledger, turn, error);
        if (status || !(is_busy(runner, 0) || is_busy(runner, 1)))
            return status;
    }
}

/* Returns the slices under way to the schedule. False if there were none. */
static bool abandon_slices(fitcl_worker *worker, fitcl_runner *runner, fitcl_ledger *ledger,
                           unsigned newest)
{
    bool any = is_busy(runner, 0) || is_busy(runner, 1);
    for (unsigned age = 0; age < FITCL_SLOTS; age++)
        fitcl_schedule_return(&worker->evaluator->schedule, ledger, &worker->scorer,
                              fitcl_runner_range(runner, newest ^ age));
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

static fitcl_parting run_with_retries(fitcl_worker *worker, fitcl_runner *runner,
                                      fitcl_ledger *ledger, fitcl_error *error)
{
    const fitcl_share *share = &worker->scorer.shares[ledger->index];
    relax_slice_limit(worker);
    size_t at_first = worker->most_individuals,
           patience = fitcl_max(2 * worker->patience, FIRST_PATIENCE);
    for (;;) {
        unsigned newest = 0;
        if (!(error->status = run_slices(worker, runner, ledger, &newest, error)))
            return FITCL_PARTING_DONE;
        bool was_running = fitcl_runner_has_launched(runner);
        bool was_under_way = abandon_slices(worker, runner, ledger, newest);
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

void fitcl_worker_serve(fitcl_worker *worker, fitcl_ledger *ledger)
{
    fitcl_evaluator *evaluator = worker->evaluator;
    if (!ledger->quiet)
        fitcl_announce(evaluator, worker, FITCL_BEFORE_EVALUATION, ledger->job.generation);
    fitcl_error error;
    const fitcl_way way = fitcl_choose_way(worker, ledger);
    const double start = way.timing ? fitcl_now() : 0;
    fitcl_parting parting = run_with_retries(worker, way.runner, ledger, &error);
    if (parting)
        fitcl_blame_worker(worker, &error);
    else if (way.timing)
        fitcl_way_record(way, fitcl_now() - start);
    if (!ledger->quiet)
        fitcl_announce(evaluator, worker, FITCL_AFTER_EVALUATION, ledger->job.generation);
    fitcl_schedule_leave(&evaluator->schedule, ledger, &worker->scorer, parting, &error);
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
