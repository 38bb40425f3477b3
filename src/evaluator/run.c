/* A job from its start to its finish, on the caller's thread. */
#include "base/clock.h"
#include "evaluator/evaluator.h"

#include <math.h>

/* A device that fails this many batches in a row, while others finish them, is left out. */
enum { FAILURES_TO_LEAVE_OUT = 3 };

static fitcl_worker *worker_given(const fitcl_evaluator *evaluator, const fitcl_job *job)
{
    for (size_t i = 0; job->pipeline && i < evaluator->worker_count; i++)
        if (fitcl_given_pipeline(&evaluator->workers[i], job))
            return &evaluator->workers[i];
    return NULL;
}

static fitcl_status start(fitcl_evaluator *evaluator, const fitcl_job_options *options,
                          bool is_submitted, fitcl_error *error)
{
    fitcl_schedule *schedule = &evaluator->schedule;
    fitcl_job *job = fitcl_schedule_job(schedule, schedule->in_flight);
    job->submitted = job->finished = fitcl_now();
    job->part = options->part;
    job->pipeline = options->pipeline;
    job->is_quiet = options->is_quiet;
    job->is_raw = options->is_raw;
    job->is_submitted = is_submitted;
    const bool is_callers = !job->is_quiet && !job->part;
    fitcl_worker *only = worker_given(evaluator, job);
    fitcl_status status = fitcl_require_device(evaluator, error);
    if (!status)
        status = fitcl_job_prepare(evaluator, job, options->batch, &only, error);
    if (!status && is_callers)
        status = fitcl_job_ask_for_faulted(evaluator, job, error);
    bool needs_threads = is_submitted || schedule->scorer_count > 1;
    for (size_t i = 0; needs_threads && i < evaluator->worker_count && !status; i++)
        status = fitcl_worker_start_thread(&evaluator->workers[i], error);
    if (status || (status = fitcl_schedule_reserve(schedule, error)))
        return status;
    job->size_class = fitcl_batch_class(evaluator, &job->batch);
    if (is_callers && !only) {
        job->pipeline = fitcl_choose_place(evaluator, &job->batch, job->size_class,
                                           is_submitted ? FITCL_IN_CALLER : FITCL_PLACES);
        only = worker_given(evaluator, job);
    }
    if (!job->is_quiet && !schedule->in_flight && !job->pipeline)
        fitcl_suit_workers(evaluator, job->total, job->batch.genome_buffer);
    job->id = ++evaluator->job_count;
    job->generation = evaluator->generation;
    job->seed = job->part ? job->part->seed : evaluator->options.seed;
    if (!job->is_quiet)
        fitcl_announce(evaluator, NULL, FITCL_BEFORE_EVALUATION, evaluator->generation++);
    fitcl_schedule_open(schedule, only ? &only->scorer : NULL,
                        evaluator->torn.status ? &evaluator->torn : NULL);
    if (evaluator->delegate)
        evaluator->delegate->advance(evaluator->delegate);
    return FITCL_OK;
}

fitcl_status fitcl_job_start(fitcl_evaluator *evaluator, fitcl_job_options options,
                             fitcl_error *error)
{
    return start(evaluator, &options, true, error);
}

static void await_oldest(fitcl_evaluator *evaluator)
{
    fitcl_schedule *schedule = &evaluator->schedule;
    for (fitcl_news news = FITCL_NEWS_NONE; news != FITCL_NEWS_OVER;) {
        double pause = evaluator->delegate ? evaluator->delegate->advance(evaluator->delegate) : 0;
        news = fitcl_schedule_watch(schedule, pause > 0 ? pause : INFINITY);
        for (size_t i = 0; news == FITCL_NEWS_WORK && i < evaluator->worker_count; i++)
            if (&evaluator->workers[i].scorer == schedule->borrowed)
                fitcl_worker_serve(&evaluator->workers[i], fitcl_schedule_job(schedule, 0));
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

static void record_statistics(fitcl_evaluator *evaluator, const fitcl_job *job)
{
    fitcl_statistics *statistics = &evaluator->statistics;
    statistics->generation = job->generation;
    statistics->individuals = job->asked;
    statistics->evaluated = job->done;
    statistics->non_finite = statistics->faults = statistics->chunks = statistics->devices_lost = 0;
    statistics->seconds = job->finished - job->submitted;
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        const fitcl_share *share = &worker->scorer.shares[job->index];
        statistics->chunks += share->slices;
        worker->statistics.individuals = share->individuals;
        worker->statistics.chunks = share->slices;
        worker->statistics.seconds = share->seconds;
        worker->statistics.transfer_seconds = share->transfer_seconds;
        fitcl_worker_record_memory(worker);
        if (share->failed && !job->status)
            note_failure(worker, share);
        else if (share->slices && !share->failed)
            worker->failures = 0;
    }
    if (evaluator->delegate)
        evaluator->delegate->record(evaluator->delegate, job->index);
}

static void record_for_duels(fitcl_evaluator *evaluator, const fitcl_job *job)
{
    fitcl_class_record *record = &evaluator->classes[job->size_class];
    /* What other ranks have shared says nothing of the places here. */
    const bool is_local =
        !evaluator->delegate || evaluator->workers->statistics.individuals == job->done;
    record->seconds = is_local ? evaluator->statistics.seconds : INFINITY;
    record->spent += evaluator->statistics.seconds;
    fitcl_earn_credit(evaluator, evaluator->statistics.seconds);
}

fitcl_status fitcl_job_finish(fitcl_evaluator *evaluator, fitcl_error *error)
{
    await_oldest(evaluator);
    fitcl_job *job = fitcl_schedule_close(&evaluator->schedule);
    if (!job->is_quiet)
        record_statistics(evaluator, job);
    if (!job->is_quiet && !job->status)
        record_for_duels(evaluator, job);
    fitcl_status status = job->status ? fitcl_error_pass(error, &job->error) : FITCL_OK;
    if (!job->part) {
        status = status || job->is_raw ? status : fitcl_job_gather(evaluator, job, error);
        fitcl_arena_free(&job->arena);
    }
    if (!evaluator->schedule.in_flight)
        fitcl_leave_out_stopped(evaluator);
    if (!job->is_quiet)
        fitcl_announce(evaluator, NULL, FITCL_AFTER_EVALUATION, job->generation);
    return status;
}

fitcl_status fitcl_job_run(fitcl_evaluator *evaluator, fitcl_job_options options,
                           fitcl_error *error)
{
    fitcl_status status = fitcl_require_idle(evaluator, error);
    if (status || (status = start(evaluator, &options, false, error)))
        return status;
    return fitcl_job_finish(evaluator, error);
}
