/* Who scores what. Call these with the evaluator's lock. */
#ifndef FITCL_EVALUATOR_SCHEDULE_H
#define FITCL_EVALUATOR_SCHEDULE_H

#include "evaluator/evaluator.h"

/* Gives each device its first range. Returns the one with the most to do. `only` may be NULL. */
fitcl_worker *fitcl_schedule_start(fitcl_evaluator *evaluator, fitcl_job *job, fitcl_worker *only);
bool fitcl_schedule_has_work(const fitcl_worker *worker, const fitcl_job *job);
/* Sees to it that the worker's share holds a range. False when there is nothing more for it. */
bool fitcl_schedule_claim(fitcl_worker *worker, fitcl_job *job);
/* Offers a failed worker's ranges to the others; with none left, the job fails. */
void fitcl_schedule_withdraw(fitcl_worker *worker, fitcl_job *job, const fitcl_error *why);
/* The first reason stays. */
void fitcl_schedule_stop(fitcl_job *job, const fitcl_error *why);
/* Wakes the threads that the job has work for, and the caller's. */
void fitcl_schedule_wake(fitcl_evaluator *evaluator, const fitcl_job *job);

static inline bool fitcl_job_is_over(const fitcl_job *job)
{
    return !job->workers_inside && (job->status || job->done == job->total);
}

/* Needs no lock for a worker's own share, until it has failed. */
void fitcl_share_push(fitcl_share *share, fitcl_range range);

#endif
