/* A job from its start to its finish, on the caller's thread. */
#include "base/clock.h"
#include "evaluator/evaluator.h"

#include <math.h>

/* A device that fails this many batches in a row, while others finish them, is left out. */
enum { FAILURES_TO_LEAVE_OUT = 3 };

static fitcl_status start(fitcl_evaluator *evaluator, fitcl_submission *what, bool caller_serves,
                          fitcl_error *error)
{
    fitcl_schedule *schedule = &evaluator->schedule;
    fitcl_ledger *ledger = fitcl_schedule_ledger(schedule, schedule->in_flight);
    fitcl_job *job = &ledger->job;
    fitcl_way *way = &what->way;
    ledger->submitted = ledger->finished = fitcl_now();
    ledger->quiet = what->is_quiet;
    ledger->is_trial = what->is_trial;
    job->part = what->part;
    fitcl_status status = fitcl_require_device(evaluator, error);
    if (!status)
        status = fitcl_job_prepare(evaluator, job, what->batch, &way->worker, error);
    if (!status && !ledger->quiet && !job->part)
        status = fitcl_job_ask_for_faulted(evaluator, job, error);
    bool needs_threads = !caller_serves || schedule->scorer_count > 1;
    for (size_t i = 0; needs_threads && i < evaluator->member_count && !status; i++)
        status = fitcl_worker_start_thread(&evaluator->workers[i], error);
    if (status || (status = fitcl_schedule_reserve(schedule, error)))
        return status;
    ledger->size_class = fitcl_batch_class(evaluator, &job->batch);
    if (!ledger->quiet && !way->worker && !job->part)
        *way = fitcl_choose_way(evaluator, &job->batch, ledger->size_class,
                                caller_serves ? FITCL_PLACES : FITCL_IN_CALLER);
    if (!ledger->quiet && !schedule->in_flight && !(way->worker && way->worker->scorer.is_reserve))
        fitcl_suit_workers(evaluator, job->total, job->batch.genome_buffer);
    job->id = ++evaluator->job_count;
    job->generation = evaluator->generation;
    job->seed = job->part ? job->part->seed : evaluator->options.seed;
    if (!ledger->quiet)
        fitcl_announce(evaluator, NULL, FITCL_BEFORE_EVALUATION, evaluator->generation++);
    fitcl_schedule_open(schedule,
                        (fitcl_terms){.only = way->worker ? &way->worker->scorer : NULL,
                                      .caller_serves = caller_serves,
                                      .refusal = evaluator->torn.status ? &evaluator->torn : NULL});
    if (evaluator->delegate)
        evaluator->delegate->advance(evaluator->delegate);
    return FITCL_OK;
}

fitcl_status fitcl_job_start(fitcl_evaluator *evaluator, fitcl_submission what, fitcl_error *error)
{
    return start(evaluator, &what, false, error);
}

static void await_oldest(fitcl_evaluator *evaluator)
{
    fitcl_schedule *schedule = &evaluator->schedule;
    for (fitcl_news news = FITCL_NEWS_NONE; news != FITCL_NEWS_OVER;) {
        double pause = evaluator->delegate ? evaluator->delegate->advance(evaluator->delegate) : 0;
        news = fitcl_schedule_watch(schedule, pause > 0 ? pause : INFINITY);
        for (size_t i = 0; news == FITCL_NEWS_WORK && i < evaluator->member_count; i++)
            if (&evaluator->workers[i].scorer == schedule->borrowed)
                fitcl_worker_serve(&evaluator->workers[i], fitcl_schedule_ledger(schedule, 0));
    }
}

static void note_failure(fitcl_worker *worker, const fitcl_share *share)
{
    fitcl_evaluator *evaluator = worker->evaluator;
    evaluator->statistics.devices_lost++;
    fitcl_log(&evaluator->logger, FITCL_LOG_WARNING, "%s; its work was done on other devices",
              share->failure.message);
    if (++worker->failures >= FAILURES_TO_LEAVE_OUT && fitcl_worker_in_use(worker) &&
        (worker->scorer.is_reserve || fitcl_workers_in_use(evaluator) > 1))
        fitcl_worker_leave_out(worker, &share->failure);
}

static void record_statistics(fitcl_evaluator *evaluator, const fitcl_ledger *ledger)
{
    fitcl_statistics *statistics = &evaluator->statistics;
    statistics->generation = ledger->job.generation;
    statistics->individuals = ledger->job.asked;
    statistics->evaluated = ledger->done;
    statistics->non_finite = statistics->faults = statistics->chunks = statistics->devices_lost = 0;
    statistics->seconds = ledger->finished - ledger->submitted;
    for (size_t i = 0; i < evaluator->member_count; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        const fitcl_share *share = &worker->scorer.shares[ledger->index];
        statistics->chunks += share->chunks;
        worker->statistics.individuals = share->individuals;
        worker->statistics.chunks = share->chunks;
        worker->statistics.seconds = share->seconds;
        worker->statistics.transfer_seconds = share->transfer_seconds;
        worker->statistics.allocations = worker->port.allocations;
        worker->statistics.allocated_bytes = worker->port.allocated_bytes;
        if (share->failed && !ledger->status)
            note_failure(worker, share);
        else if (share->chunks && !share->failed)
            worker->failures = 0;
    }
    if (evaluator->delegate)
        evaluator->delegate->record(evaluator->delegate, ledger->index);
}

static void record_for_trials(fitcl_evaluator *evaluator, const fitcl_ledger *ledger)
{
    fitcl_class_record *record = &evaluator->classes[ledger->size_class];
    /* What other ranks have shared says nothing of the places here. */
    const bool is_local =
        !evaluator->delegate || evaluator->workers->statistics.individuals == ledger->done;
    record->seconds = is_local ? evaluator->statistics.seconds : INFINITY;
    record->spent += evaluator->statistics.seconds;
    fitcl_earn_credit(evaluator, evaluator->statistics.seconds);
}

fitcl_status fitcl_job_finish(fitcl_evaluator *evaluator, fitcl_error *error)
{
    await_oldest(evaluator);
    fitcl_ledger *ledger = fitcl_schedule_close(&evaluator->schedule);
    fitcl_job *job = &ledger->job;
    if (!ledger->quiet)
        record_statistics(evaluator, ledger);
    if (!ledger->quiet && !ledger->status)
        record_for_trials(evaluator, ledger);
    fitcl_status status = ledger->status ? fitcl_error_pass(error, &ledger->error) : FITCL_OK;
    if (!job->part) {
        status = status || ledger->is_trial ? status : fitcl_job_gather(evaluator, job, error);
        fitcl_arena_free(&job->arena);
    }
    if (!evaluator->schedule.in_flight)
        fitcl_leave_out_stopped(evaluator);
    if (!ledger->quiet)
        fitcl_announce(evaluator, NULL, FITCL_AFTER_EVALUATION, job->generation);
    return status;
}

fitcl_status fitcl_job_run(fitcl_evaluator *evaluator, fitcl_submission what, fitcl_error *error)
{
    fitcl_status status = fitcl_require_idle(evaluator, error);
    if (status || (status = start(evaluator, &what, true, error)))
        return status;
    if (!what.way.runner)
        return fitcl_job_finish(evaluator, error);
    /* Nothing runs before the finish, since this thread serves that worker. */
    fitcl_runner *own = what.way.worker->runner;
    what.way.worker->runner = what.way.runner;
    status = fitcl_job_finish(evaluator, error);
    what.way.worker->runner = own;
    return status;
}
