/* The public calls that score a batch. */
#include "evaluator/evaluator.h"

fitcl_status fitcl_evaluate(fitcl_evaluator *evaluator, const fitcl_batch *batch,
                            fitcl_error *error)
{
    fitcl_status status = fitcl_hold_duels(evaluator, batch, FITCL_PLACES, error);
    return status ? status : fitcl_job_run(evaluator, (fitcl_job_options){.batch = batch}, error);
}

fitcl_status fitcl_evaluate_part(fitcl_evaluator *evaluator, const fitcl_batch *batch,
                                 const fitcl_part *part, const fitcl_job **job, fitcl_error *error)
{
    *job = fitcl_schedule_job(&evaluator->schedule, 0);
    return fitcl_job_run(evaluator, (fitcl_job_options){.batch = batch, .part = part}, error);
}

fitcl_status fitcl_submit(fitcl_evaluator *evaluator, const fitcl_batch *batch, fitcl_error *error)
{
    if (fitcl_require_usable(evaluator, NULL) || evaluator->enqueued.is_in_flight)
        return fitcl_require_idle(evaluator, error);
    if (evaluator->schedule.in_flight == FITCL_JOBS)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "two batches are in flight already; call fitcl_wait first");
    fitcl_status status = fitcl_hold_duels(evaluator, batch, FITCL_IN_CALLER, error);
    return status ? status : fitcl_job_start(evaluator, (fitcl_job_options){.batch = batch}, error);
}

bool fitcl_poll(fitcl_evaluator *evaluator)
{
    if (fitcl_require_usable(evaluator, NULL))
        return true;
    if (evaluator->enqueued.is_in_flight)
        return fitcl_enqueued_poll(evaluator);
    if (!evaluator->schedule.in_flight)
        return true;
    if (evaluator->delegate)
        evaluator->delegate->advance(evaluator->delegate);
    return fitcl_schedule_watch(&evaluator->schedule, 0) == FITCL_NEWS_OVER;
}

fitcl_status fitcl_wait(fitcl_evaluator *evaluator, fitcl_error *error)
{
    if (fitcl_require_unforked(error))
        return FITCL_ERROR_UNSUPPORTED;
    if (evaluator && evaluator->enqueued.is_in_flight)
        return fitcl_enqueued_finish(evaluator, error);
    if (!evaluator || !evaluator->schedule.in_flight)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "there is no batch in flight to wait for");
    return fitcl_job_finish(evaluator, error);
}

void fitcl_cancel(fitcl_evaluator *evaluator)
{
    if (!fitcl_require_usable(evaluator, NULL))
        fitcl_schedule_cancel(&evaluator->schedule);
}

void fitcl_evaluator_set_generation(fitcl_evaluator *evaluator, uint64_t generation)
{
    if (evaluator)
        evaluator->generation = generation;
}
