#include "schedule/deal.h"

#include "base/clock.h"
#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- These need the lock. ---- */

static bool is_over(const fitcl_job *job)
{
    return !job->inside && (job->status || job->done == job->total);
}

/* The first reason stays. */
static void fail(fitcl_job *job, const fitcl_error *why)
{
    if (!job->status && job->done < job->total)
        job->status = fitcl_error_pass(&job->error, why);
}

static fitcl_share *find_abandoned(const fitcl_schedule *schedule, const fitcl_job *job,
                                   const fitcl_scorer *finder)
{
    FOR_EACH_SCORER (scorer, schedule) {
        fitcl_share *share = &scorer->shares[job->index];
        if (share->failed && share->range_count && !finder->is_remote)
            return share;
    }
    return NULL;
}

static bool has_work(const fitcl_schedule *schedule, const fitcl_job *job,
                     const fitcl_scorer *scorer)
{
    const fitcl_share *share = &scorer->shares[job->index];
    return !job->status && share->takes_part &&
           (share->range_count || job->cursor < job->total ||
            find_abandoned(schedule, job, scorer));
}

/* The threads that the job has work for, and the caller's. */
static void wake(fitcl_schedule *schedule, const fitcl_job *job)
{
    FOR_EACH_SCORER (scorer, schedule)
        if (scorer != schedule->borrowed && !scorer->jobs_entered &&
            has_work(schedule, job, scorer))
            pthread_cond_signal(&scorer->wake);
    pthread_cond_signal(&schedule->changed);
}

static void enter(fitcl_job *job, fitcl_scorer *scorer)
{
    job->inside++;
    scorer->jobs_entered++;
}

/* Offers a failed device's ranges to the others; with none left, the job fails. */
static void withdraw(fitcl_schedule *schedule, fitcl_job *job, fitcl_scorer *failed,
                     const fitcl_error *why)
{
    fitcl_share *share = &failed->shares[job->index];
    share->failed = true;
    share->takes_part = false;
    share->failure = *why;
    bool someone_remains = false;
    FOR_EACH_SCORER (scorer, schedule) {
        fitcl_share *other = &scorer->shares[job->index];
        other->takes_part |= other->can_stand_in && !other->failed;
        someone_remains |= other->takes_part && !scorer->is_remote;
    }
    if (!someone_remains)
        fail(job, why);
    wake(schedule, job);
}

/* The device with the most to do. NULL if a rank takes part, and so needs the caller's thread. */
static fitcl_scorer *choose_borrowed(const fitcl_schedule *schedule)
{
    fitcl_scorer *busiest = schedule->scorers;
    FOR_EACH_SCORER (scorer, schedule) {
        if (scorer->is_remote && scorer->share_size > 0)
            return NULL;
        busiest = scorer->share_size > busiest->share_size ? scorer : busiest;
    }
    return busiest;
}

static fitcl_news news_of(const fitcl_schedule *schedule, const fitcl_job *job)
{
    if (is_over(job))
        return FITCL_NEWS_OVER;
    return schedule->borrowed && has_work(schedule, job, schedule->borrowed) ? FITCL_NEWS_WORK
                                                                             : FITCL_NEWS_NONE;
}

/* ---- For scorers ---- */

void fitcl_schedule_enter(fitcl_schedule *schedule, fitcl_job *job, fitcl_scorer *scorer)
{
    pthread_mutex_lock(&schedule->lock);
    enter(job, scorer);
    pthread_mutex_unlock(&schedule->lock);
}

fitcl_range fitcl_schedule_claim(fitcl_schedule *schedule, fitcl_job *job, fitcl_scorer *scorer,
                                 bool can_wait)
{
    fitcl_share *share = &scorer->shares[job->index];
    pthread_mutex_lock(&schedule->lock);
    bool goes_on = has_work(schedule, job, scorer);
    if (goes_on && !share->range_count) {
        fitcl_share *abandoned = find_abandoned(schedule, job, scorer);
        fitcl_range rest = {job->cursor, job->total};
        fitcl_range *from = abandoned ? &abandoned->ranges[abandoned->range_count - 1] : &rest;
        fitcl_deal_more(schedule, job, scorer, from, can_wait);
        job->cursor = rest.begin;
        if (abandoned)
            abandoned->range_count -= from->begin == from->end;
    }
    const fitcl_range range =
        goes_on && share->range_count ? share->ranges[--share->range_count] : (fitcl_range){0, 0};
    pthread_mutex_unlock(&schedule->lock);
    return range;
}

void fitcl_schedule_return(fitcl_schedule *schedule, fitcl_job *job, fitcl_scorer *scorer,
                           fitcl_range range)
{
    pthread_mutex_lock(&schedule->lock);
    fitcl_share_push(&scorer->shares[job->index], range);
    pthread_mutex_unlock(&schedule->lock);
}

static void report_progress(fitcl_schedule *schedule, fitcl_job *job, size_t count)
{
    const fitcl_options *options = schedule->options;
    if (!options->progress || job->is_quiet || job->part)
        return;
    pthread_mutex_lock(&schedule->progress_lock);
    job->reported += count;
    bool go_on = options->progress(job->reported, job->total, options->user);
    pthread_mutex_unlock(&schedule->progress_lock);
    if (go_on)
        return;
    fitcl_error why;
    fitcl_fail(&why, FITCL_ERROR_CANCELLED, "the progress callback cancelled the batch");
    pthread_mutex_lock(&schedule->lock);
    fail(job, &why);
    pthread_mutex_unlock(&schedule->lock);
}

void fitcl_schedule_settle(fitcl_schedule *schedule, fitcl_job *job, fitcl_scorer *scorer,
                           const fitcl_outcome *outcome)
{
    const size_t count = fitcl_range_length(outcome->range);
    fitcl_share *share = &scorer->shares[job->index];
    pthread_mutex_lock(&schedule->lock);
    share->individuals += count;
    share->slices++;
    share->seconds += outcome->kernel_seconds;
    share->transfer_seconds += outcome->transfer_seconds;
    fitcl_pace_record(&scorer->pace, fitcl_job_work(job, outcome->range),
                      fmax(outcome->wall_seconds, outcome->kernel_seconds),
                      outcome->kernel_seconds + outcome->transfer_seconds);
    job->done += count;
    pthread_mutex_unlock(&schedule->lock);
    report_progress(schedule, job, count);
}

void fitcl_schedule_leave(fitcl_schedule *schedule, fitcl_job *job, fitcl_scorer *scorer,
                          fitcl_parting parting, const fitcl_error *failure)
{
    pthread_mutex_lock(&schedule->lock);
    job->inside--;
    scorer->jobs_entered--;
    if (parting == FITCL_PARTING_PASSES_ON)
        withdraw(schedule, job, scorer, failure);
    else if (parting == FITCL_PARTING_FAILS_JOB)
        fail(job, failure);
    job->finished = fitcl_now();
    if (is_over(job))
        pthread_cond_signal(&schedule->changed);
    pthread_mutex_unlock(&schedule->lock);
}

fitcl_job *fitcl_schedule_await_work(fitcl_schedule *schedule, fitcl_scorer *scorer)
{
    fitcl_job *found = NULL;
    pthread_mutex_lock(&schedule->lock);
    while (!found && !schedule->stopping) {
        for (size_t age = schedule->in_flight; age-- > 0 && scorer != schedule->borrowed;)
            if (has_work(schedule, fitcl_schedule_job(schedule, age), scorer))
                found = fitcl_schedule_job(schedule, age);
        if (found)
            enter(found, scorer);
        else
            pthread_cond_wait(&scorer->wake, &schedule->lock);
    }
    pthread_mutex_unlock(&schedule->lock);
    return found;
}

fitcl_job *fitcl_schedule_enter_next(fitcl_schedule *schedule, const fitcl_job *job,
                                     fitcl_scorer *scorer)
{
    pthread_mutex_lock(&schedule->lock);
    fitcl_job *next = fitcl_schedule_job(schedule, 1);
    const bool enters = schedule->in_flight > 1 && next != job && has_work(schedule, next, scorer);
    if (enters)
        enter(next, scorer);
    pthread_mutex_unlock(&schedule->lock);
    return enters ? next : NULL;
}

/* ---- For the caller's thread ---- */

void fitcl_schedule_init(fitcl_schedule *schedule, const fitcl_options *options)
{
    schedule->options = options;
    pthread_mutex_init(&schedule->lock, NULL);
    pthread_mutex_init(&schedule->progress_lock, NULL);
    pthread_cond_init(&schedule->changed, NULL);
    for (size_t i = 0; i < FITCL_JOBS; i++) {
        schedule->jobs[i].index = i;
        pthread_mutex_init(&schedule->jobs[i].arena_lock, NULL);
    }
}

void fitcl_schedule_enlist(fitcl_schedule *schedule, fitcl_scorer *scorer)
{
    scorer->wake = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&schedule->lock);
    fitcl_scorer **end = &schedule->scorers;
    while (*end)
        end = &(*end)->next;
    *end = scorer;
    schedule->scorer_count++;
    pthread_mutex_unlock(&schedule->lock);
}

void fitcl_schedule_stop(fitcl_schedule *schedule)
{
    pthread_mutex_lock(&schedule->lock);
    schedule->stopping = true;
    FOR_EACH_SCORER (scorer, schedule)
        pthread_cond_signal(&scorer->wake);
    pthread_mutex_unlock(&schedule->lock);
}

void fitcl_schedule_free(fitcl_schedule *schedule)
{
    for (size_t i = 0; i < FITCL_JOBS; i++) {
        fitcl_job_free(&schedule->jobs[i]);
        pthread_mutex_destroy(&schedule->jobs[i].arena_lock);
    }
    free(schedule->paces.data);
    free(schedule->share_sizes.data);
    pthread_cond_destroy(&schedule->changed);
    pthread_mutex_destroy(&schedule->progress_lock);
    pthread_mutex_destroy(&schedule->lock);
}

fitcl_status fitcl_schedule_reserve(fitcl_schedule *schedule, fitcl_error *error)
{
    if (!fitcl_spare_reserve(&schedule->paces, schedule->scorer_count, sizeof(fitcl_pace)) ||
        !fitcl_spare_reserve(&schedule->share_sizes, schedule->scorer_count, sizeof(double)))
        return fitcl_fail_memory(error);
    return FITCL_OK;
}

void fitcl_schedule_open(fitcl_schedule *schedule, const fitcl_scorer *only,
                         const fitcl_error *refusal)
{
    fitcl_job *job = fitcl_schedule_job(schedule, schedule->in_flight);
    pthread_mutex_lock(&schedule->lock);
    job->cursor = job->done = job->reported = 0;
    job->expected_seconds = 0;
    job->is_spread = false;
    job->status = FITCL_OK;
    FOR_EACH_SCORER (scorer, schedule)
        memset(&scorer->shares[job->index], 0, offsetof(fitcl_share, failure));
    if (refusal)
        fail(job, refusal);
    fitcl_deal_first(schedule, job, only);
    schedule->borrowed = job->is_submitted ? NULL : choose_borrowed(schedule);
    schedule->in_flight++;
    wake(schedule, job);
    pthread_mutex_unlock(&schedule->lock);
}

fitcl_news fitcl_schedule_watch(fitcl_schedule *schedule, double seconds)
{
    fitcl_job *job = fitcl_schedule_job(schedule, 0);
    pthread_mutex_lock(&schedule->lock);
    fitcl_news news = news_of(schedule, job);
    if (!news && seconds > 0) {
        if (isinf(seconds)) {
            pthread_cond_wait(&schedule->changed, &schedule->lock);
        } else {
            double end = fitcl_now() + seconds;
            const struct timespec deadline = {(time_t)end, (long)(1e9 * (end - floor(end)))};
            pthread_cond_clockwait(&schedule->changed, &schedule->lock, CLOCK_MONOTONIC, &deadline);
        }
        news = news_of(schedule, job);
    }
    if (news == FITCL_NEWS_WORK)
        enter(job, schedule->borrowed);
    pthread_mutex_unlock(&schedule->lock);
    return news;
}

fitcl_job *fitcl_schedule_close(fitcl_schedule *schedule)
{
    pthread_mutex_lock(&schedule->lock);
    fitcl_job *job = fitcl_schedule_job(schedule, 0);
    fitcl_deal_review(schedule, job);
    schedule->borrowed = NULL;
    /* A caller who waits for each batch keeps using one job, and that one's memory. */
    schedule->oldest = --schedule->in_flight ? (schedule->oldest + 1) % FITCL_JOBS : 0;
    pthread_mutex_unlock(&schedule->lock);
    return job;
}

void fitcl_schedule_cancel(fitcl_schedule *schedule)
{
    fitcl_error why;
    fitcl_fail(&why, FITCL_ERROR_CANCELLED, "the batch was cancelled");
    pthread_mutex_lock(&schedule->lock);
    schedule->cancellations++;
    for (size_t age = 0; age < schedule->in_flight; age++)
        fail(fitcl_schedule_job(schedule, age), &why);
    pthread_cond_signal(&schedule->changed);
    pthread_mutex_unlock(&schedule->lock);
}
