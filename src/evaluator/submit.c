/* The caller's side of a job: submit, poll, wait and cancel. */
#include "base/clock.h"
#include "evaluator/schedule.h"

#include <signal.h>

/* A device that fails this many batches in a row, while others finish them, is left out. */
enum { FAILURES_TO_LEAVE_OUT = 3 };

typedef struct submission {
    const fitcl_batch *batch;
    fitcl_worker *only; /* for the tuner; otherwise NULL */
    bool caller_serves; /* the caller will wait at once, so its thread can serve a device */
    const fitcl_part *part;
} submission;

static fitcl_status start_threads(fitcl_evaluator *evaluator, fitcl_error *error)
{
    /* The program's signals belong to its own threads. */
    sigset_t blocked, before;
    sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        if (worker->has_thread || !fitcl_worker_in_use(worker))
            continue;
        pthread_sigmask(SIG_SETMASK, &blocked, &before);
        worker->has_thread =
            pthread_create(&worker->thread, NULL, fitcl_worker_thread, worker) == 0;
        pthread_sigmask(SIG_SETMASK, &before, NULL);
        if (!worker->has_thread)
            return fitcl_fail(error, FITCL_ERROR_MEMORY, "cannot start a thread for device %zu", i);
    }
    return FITCL_OK;
}

static fitcl_status submit(fitcl_evaluator *evaluator, submission what, fitcl_error *error)
{
    fitcl_job *job = &evaluator->jobs[(evaluator->oldest + evaluator->in_flight) % FITCL_JOBS];
    job->submitted = job->finished = fitcl_now();
    job->quiet = what.only != NULL;
    job->part = what.part;
    fitcl_status status = fitcl_job_prepare(evaluator, job, what.batch, &what.only, error);
    fitcl_delegate *delegate = what.only ? NULL : evaluator->delegate;
    if (!status && (!what.caller_serves || delegate || (evaluator->worker_count > 1 && !what.only)))
        status = start_threads(evaluator, error);
    if (status)
        return status;
    job->id = ++evaluator->job_count;
    job->generation = evaluator->generation;
    if (!job->quiet)
        fitcl_announce(evaluator, NULL, FITCL_BEFORE_EVALUATION, evaluator->generation++);

    pthread_mutex_lock(&evaluator->lock);
    if (delegate && job->total)
        delegate->start(delegate, job);
    /* A delegate that has claimed something needs the caller's thread for itself. */
    what.caller_serves &= job->cursor == 0 && job->elsewhere == 0;
    fitcl_worker *busiest = fitcl_schedule_start(evaluator, job, what.only);
    if (what.caller_serves)
        busiest->borrowed = true;
    evaluator->in_flight++;
    fitcl_schedule_wake(evaluator, job);
    pthread_mutex_unlock(&evaluator->lock);
    if (delegate)
        delegate->advance(delegate);
    return FITCL_OK;
}

/* Call with the lock, which it drops meanwhile. */
static void await_delegate(fitcl_evaluator *evaluator, const fitcl_job *job)
{
    pthread_mutex_unlock(&evaluator->lock);
    double pause = evaluator->delegate->advance(evaluator->delegate), end = fitcl_now() + pause;
    const struct timespec deadline = {(time_t)end, (long)(1e9 * (end - (double)(time_t)end))};
    pthread_mutex_lock(&evaluator->lock);
    if (fitcl_job_is_over(job))
        return;
    if (pause > 0)
        pthread_cond_clockwait(&evaluator->changed, &evaluator->lock, CLOCK_MONOTONIC, &deadline);
    else
        pthread_cond_wait(&evaluator->changed, &evaluator->lock);
}

static fitcl_job *await_oldest(fitcl_evaluator *evaluator)
{
    pthread_mutex_lock(&evaluator->lock);
    fitcl_job *job = &evaluator->jobs[evaluator->oldest];
    fitcl_worker *borrowed = NULL;
    for (size_t i = 0; i < evaluator->worker_count; i++)
        borrowed = evaluator->workers[i].borrowed ? &evaluator->workers[i] : borrowed;
    while (!fitcl_job_is_over(job)) {
        if (borrowed && fitcl_schedule_has_work(borrowed, job))
            fitcl_worker_serve(borrowed, job);
        else if (evaluator->delegate && !borrowed)
            await_delegate(evaluator, job);
        else
            pthread_cond_wait(&evaluator->changed, &evaluator->lock);
    }
    if (borrowed)
        borrowed->borrowed = false;
    evaluator->oldest = (evaluator->oldest + 1) % FITCL_JOBS;
    /* A caller who waits for each batch keeps using one job, and that one's memory. */
    if (--evaluator->in_flight == 0)
        evaluator->oldest = 0;
    pthread_mutex_unlock(&evaluator->lock);
    return job;
}

static void note_failure(fitcl_worker *worker, const fitcl_share *share)
{
    fitcl_evaluator *evaluator = worker->evaluator;
    evaluator->statistics.devices_lost++;
    fitcl_log(&evaluator->logger, FITCL_LOG_WARNING, "%s; its work was done on other devices",
              share->failure.message);
    size_t others = 0;
    for (size_t i = 0; i < evaluator->worker_count; i++)
        others += i != worker->index && fitcl_worker_in_use(&evaluator->workers[i]);
    if (++worker->failures >= FAILURES_TO_LEAVE_OUT && others && fitcl_worker_in_use(worker))
        fitcl_worker_leave_out(worker, &share->failure);
}

static void record_statistics(fitcl_evaluator *evaluator, const fitcl_job *job)
{
    fitcl_statistics *statistics = &evaluator->statistics;
    statistics->generation = job->generation;
    statistics->individuals = job->asked;
    statistics->evaluated = job->done;
    statistics->non_finite = statistics->chunks = statistics->devices_lost = 0;
    statistics->seconds = job->finished - job->submitted;
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        const fitcl_share *share = &job->shares[i];
        statistics->chunks += share->chunks;
        worker->statistics.individuals = share->individuals;
        worker->statistics.chunks = share->chunks;
        worker->statistics.seconds = share->seconds;
        worker->statistics.transfer_seconds = share->transfer_seconds;
        worker->statistics.allocations = worker->port.allocations;
        worker->statistics.allocated_bytes = worker->port.allocated_bytes;
        if (share->failed && !job->status)
            note_failure(worker, share);
        else if (share->chunks && !share->failed)
            worker->failures = 0;
    }
    if (evaluator->delegate)
        evaluator->delegate->record(evaluator->delegate, job);
}

fitcl_status fitcl_wait(fitcl_evaluator *evaluator, fitcl_error *error)
{
    if (!evaluator || !evaluator->in_flight)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "there is no batch in flight to wait for");
    fitcl_job *job = await_oldest(evaluator);
    record_statistics(evaluator, job);
    fitcl_status status = job->status ? fitcl_error_pass(error, &job->error) : FITCL_OK;
    if (!job->part) {
        status = status ? status : fitcl_job_gather(evaluator, job, error);
        fitcl_arena_free(&job->arena);
    }
    if (!job->quiet)
        fitcl_announce(evaluator, NULL, FITCL_AFTER_EVALUATION, job->generation);
    return status;
}

fitcl_status fitcl_submit(fitcl_evaluator *evaluator, const fitcl_batch *batch, fitcl_error *error)
{
    if (!evaluator)
        return fitcl_require_idle(evaluator, error);
    if (evaluator->in_flight == FITCL_JOBS)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "two batches are in flight already; call fitcl_wait first");
    fitcl_hold_trials(evaluator, batch);
    return submit(evaluator, (submission){.batch = batch}, error);
}

static fitcl_status submit_and_wait(fitcl_evaluator *evaluator, submission what, fitcl_error *error)
{
    fitcl_status status = fitcl_require_idle(evaluator, error);
    if (!status)
        status = submit(evaluator, what, error);
    return status ? status : fitcl_wait(evaluator, error);
}

fitcl_status fitcl_evaluate(fitcl_evaluator *evaluator, const fitcl_batch *batch,
                            fitcl_error *error)
{
    if (!evaluator)
        return fitcl_require_idle(evaluator, error);
    fitcl_hold_trials(evaluator, batch);
    return submit_and_wait(evaluator, (submission){.batch = batch, .caller_serves = true}, error);
}

fitcl_status fitcl_evaluate_on(fitcl_evaluator *evaluator, size_t device, const fitcl_batch *batch,
                               fitcl_error *error)
{
    return submit_and_wait(evaluator, (submission){batch, &evaluator->workers[device], true, NULL},
                           error);
}

fitcl_status fitcl_evaluate_part(fitcl_evaluator *evaluator, const fitcl_batch *batch,
                                 const fitcl_part *part, const fitcl_job **job, fitcl_error *error)
{
    *job = &evaluator->jobs[evaluator->oldest];
    return submit_and_wait(evaluator, (submission){batch, NULL, true, part}, error);
}

bool fitcl_poll(fitcl_evaluator *evaluator)
{
    if (!evaluator)
        return true;
    if (evaluator->delegate)
        evaluator->delegate->advance(evaluator->delegate);
    pthread_mutex_lock(&evaluator->lock);
    bool over = !evaluator->in_flight || fitcl_job_is_over(&evaluator->jobs[evaluator->oldest]);
    pthread_mutex_unlock(&evaluator->lock);
    return over;
}

void fitcl_cancel(fitcl_evaluator *evaluator)
{
    if (!evaluator)
        return;
    fitcl_error why;
    fitcl_fail(&why, FITCL_ERROR_CANCELLED, "the batch was cancelled");
    pthread_mutex_lock(&evaluator->lock);
    for (size_t age = 0; age < evaluator->in_flight; age++)
        fitcl_schedule_stop(&evaluator->jobs[(evaluator->oldest + age) % FITCL_JOBS], &why);
    pthread_cond_signal(&evaluator->changed);
    pthread_mutex_unlock(&evaluator->lock);
}

void fitcl_evaluator_set_generation(fitcl_evaluator *evaluator, uint64_t generation)
{
    if (evaluator)
        evaluator->generation = generation;
}
