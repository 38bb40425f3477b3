/* A device's loop: claim a range, run it in slices, and recover from what goes wrong. */
#include "base/checked.h"
#include "base/clock.h"
#include "evaluator/schedule.h"
#include "slice/slice.h"

#include <math.h>

enum { FIRST_PATIENCE = 8 };

static bool is_busy(const fitcl_slot *slot)
{
    return slot->range.end > slot->range.begin;
}

static void report_progress(fitcl_evaluator *evaluator, fitcl_job *job, size_t count)
{
    if (!evaluator->options.progress || job->quiet || job->part)
        return;
    pthread_mutex_lock(&evaluator->progress_lock);
    job->reported += count;
    bool go_on = evaluator->options.progress(job->reported, job->total, evaluator->options.user);
    pthread_mutex_unlock(&evaluator->progress_lock);
    if (go_on)
        return;
    fitcl_error why;
    fitcl_fail(&why, FITCL_ERROR_CANCELLED, "the progress callback cancelled the batch");
    pthread_mutex_lock(&evaluator->lock);
    fitcl_schedule_stop(job, &why);
    pthread_mutex_unlock(&evaluator->lock);
}

void fitcl_job_credit(fitcl_evaluator *evaluator, fitcl_job *job, size_t count)
{
    pthread_mutex_lock(&evaluator->lock);
    job->done += count;
    pthread_mutex_unlock(&evaluator->lock);
    report_progress(evaluator, job, count);
}

static fitcl_status finish_slice(const fitcl_pass *pass)
{
    double kernel_seconds, transfer_seconds;
    fitcl_status status = fitcl_slice_finish(pass, &kernel_seconds, &transfer_seconds);
    if (status)
        return status;
    fitcl_worker *worker = pass->worker;
    fitcl_job *job = pass->job;
    const fitcl_range range = pass->slot->range;
    /* With two slices under way, this one's time began when the one before it ended. */
    double now = fitcl_now(), wall_seconds = now - fmax(pass->slot->started, worker->last_finish);
    worker->last_finish = now;
    fitcl_slot_clear(pass->slot);

    fitcl_share *share = &job->shares[worker->index];
    share->individuals += range.end - range.begin;
    share->chunks++;
    share->seconds += kernel_seconds;
    share->transfer_seconds += transfer_seconds;
    pthread_mutex_lock(&worker->evaluator->lock);
    fitcl_pace_record(&worker->pace, fitcl_job_work(job, range), fmax(wall_seconds, kernel_seconds),
                      kernel_seconds + transfer_seconds);
    pthread_mutex_unlock(&worker->evaluator->lock);
    fitcl_job_credit(worker->evaluator, job, range.end - range.begin);
    return FITCL_OK;
}

static bool claim(fitcl_worker *worker, fitcl_job *job)
{
    pthread_mutex_lock(&worker->evaluator->lock);
    bool claimed = fitcl_schedule_claim(worker, job);
    pthread_mutex_unlock(&worker->evaluator->lock);
    return claimed;
}

static fitcl_status start_slice(const fitcl_pass *pass)
{
    fitcl_share *share = &pass->job->shares[pass->worker->index];
    fitcl_range *top = &share->ranges[share->range_count - 1];
    fitcl_status status = fitcl_slice_start(pass, *top);
    if (is_busy(pass->slot)) {
        top->begin = pass->slot->range.end;
        share->range_count -= top->begin == top->end;
    }
    return status;
}

/* After a failure `*newest` is the slot that was started last. */
static fitcl_status run_slices(fitcl_worker *worker, fitcl_job *job, unsigned *newest,
                               fitcl_error *error)
{
    unsigned slots = fitcl_slots_in_use(worker, job);
    for (unsigned turn = 0;; turn = (turn + 1) % slots) {
        const fitcl_pass pass = fitcl_pass_for(worker, job, &worker->slots[turn], error);
        fitcl_status status = is_busy(pass.slot) ? finish_slice(&pass) : FITCL_OK;
        if (!status && claim(worker, job)) {
            *newest = turn;
            status = start_slice(&pass);
        } else if (!status && !is_busy(&worker->slots[!turn])) {
            return FITCL_OK;
        }
        if (status)
            return status;
    }
}

/* Waits until nothing touches the caller's memory, and returns the largest slice that is undone. */
static size_t abandon_slices(fitcl_worker *worker, fitcl_job *job, unsigned newest)
{
    size_t largest = 0;
    for (unsigned slot = 0; slot < FITCL_SLOTS; slot++)
        if (worker->port.queues[slot].handle)
            fitcl_queue_finish(&worker->port.queues[slot], NULL);
    for (unsigned age = 0; age < FITCL_SLOTS; age++) {
        fitcl_slot *slot = &worker->slots[newest ^ age];
        largest = fitcl_max(largest, slot->range.end - slot->range.begin);
        fitcl_share_push(&job->shares[worker->index], slot->range);
        fitcl_slot_clear(slot);
    }
    fitcl_pipeline_shrink(worker->pipeline);
    return largest;
}

/* NVIDIA reports a buffer that cannot be placed only at the launch, as CL_OUT_OF_RESOURCES. */
static bool may_be_lack_of_memory(const fitcl_error *error)
{
    return error->status == FITCL_ERROR_MEMORY || error->opencl_code == CL_OUT_OF_RESOURCES;
}

/* A lack of memory may pass. Each attempt that meets it again doubles the wait for the next. */
static void relax_slice_limit(fitcl_worker *worker)
{
    if (worker->most_individuals && ++worker->calm_jobs > worker->patience)
        worker->most_individuals =
            worker->most_individuals < UINT32_MAX ? 2 * worker->most_individuals : 0;
}

static fitcl_status run_with_retries(fitcl_worker *worker, fitcl_job *job, fitcl_error *error)
{
    const fitcl_share *share = &job->shares[worker->index];
    relax_slice_limit(worker);
    size_t at_first = worker->most_individuals,
           patience = fitcl_max(2 * worker->patience, FIRST_PATIENCE);
    for (;;) {
        unsigned newest = 0;
        if (!(error->status = run_slices(worker, job, &newest, error)))
            return FITCL_OK;
        size_t failed_count = abandon_slices(worker, job, newest);
        size_t most = worker->most_individuals ? worker->most_individuals : SIZE_MAX;
        /* The allocation that failed may have been for a larger slice than this one. */
        size_t smaller = fitcl_min(most, job->total) / 2;
        if (!may_be_lack_of_memory(error) || !failed_count || !smaller ||
            share->range_count + FITCL_SLOTS >= FITCL_MAX_RANGES) {
            worker->most_individuals = at_first;
            return error->status;
        }
        worker->most_individuals = smaller;
        worker->calm_jobs = 0;
        worker->patience = patience;
        fitcl_log(&worker->evaluator->logger, FITCL_LOG_DEBUG, "%s; trying slices of %zu",
                  error->message, smaller);
    }
}

/* Whether another device might succeed where this one failed. */
static bool is_fault_of_device(fitcl_status status)
{
    return status == FITCL_ERROR_DEVICE || status == FITCL_ERROR_MEMORY ||
           status == FITCL_ERROR_LIMIT || status == FITCL_ERROR_UNSUPPORTED;
}

void fitcl_worker_serve(fitcl_worker *worker, fitcl_job *job)
{
    fitcl_evaluator *evaluator = worker->evaluator;
    job->workers_inside++;
    worker->serving = true;
    pthread_mutex_unlock(&evaluator->lock);

    if (!job->quiet)
        fitcl_announce(evaluator, worker, FITCL_BEFORE_EVALUATION, job->generation);
    fitcl_error error;
    fitcl_status status = run_with_retries(worker, job, &error);
    if (status)
        fitcl_blame_worker(worker, &error);
    if (!job->quiet)
        fitcl_announce(evaluator, worker, FITCL_AFTER_EVALUATION, job->generation);

    pthread_mutex_lock(&evaluator->lock);
    worker->serving = false;
    job->workers_inside--;
    if (is_fault_of_device(status))
        fitcl_schedule_withdraw(worker, job, &error);
    else if (status)
        fitcl_schedule_stop(job, &error);
    job->finished = fitcl_now();
    if (fitcl_job_is_over(job))
        pthread_cond_signal(&evaluator->changed);
}

static fitcl_job *next_job(fitcl_worker *worker)
{
    fitcl_evaluator *evaluator = worker->evaluator;
    for (size_t age = 0; age < evaluator->in_flight && !worker->borrowed; age++) {
        fitcl_job *job = &evaluator->jobs[(evaluator->oldest + age) % FITCL_JOBS];
        if (fitcl_schedule_has_work(worker, job))
            return job;
    }
    return NULL;
}

void *fitcl_worker_thread(void *argument)
{
    fitcl_worker *worker = argument;
    fitcl_evaluator *evaluator = worker->evaluator;
    pthread_mutex_lock(&evaluator->lock);
    while (!evaluator->stopping) {
        fitcl_job *job = next_job(worker);
        if (job)
            fitcl_worker_serve(worker, job);
        else
            pthread_cond_wait(&worker->wake, &evaluator->lock);
    }
    pthread_mutex_unlock(&evaluator->lock);
    return NULL;
}
