/* What the tuner does with a device. */
#include "evaluator/tuning.h"

#include "evaluator/evaluator.h"

const fitcl_settings *fitcl_settings_offered(const fitcl_evaluator *evaluator, size_t device)
{
    return &evaluator->workers[device].pipeline->settings;
}

void fitcl_settings_suit(fitcl_evaluator *evaluator, size_t device, const fitcl_batch *batch)
{
    if (!fitcl_require_idle(evaluator, NULL))
        fitcl_worker_suit(&evaluator->workers[device],
                          batch->indices ? batch->index_count : batch->count, batch->genome_buffer);
}

fitcl_status fitcl_settings_apply(fitcl_evaluator *evaluator, size_t device,
                                  const fitcl_settings *wanted, fitcl_error *error)
{
    fitcl_status status = fitcl_require_idle(evaluator, error);
    if (status)
        return status;
    fitcl_worker *worker = &evaluator->workers[device];
    if ((status = fitcl_worker_build(worker, wanted, NULL, error)))
        fitcl_blame_worker(worker, error);
    else
        worker->sizes[worker->size_class] =
            (fitcl_size_record){worker->pipeline, .is_settled = true};
    return status;
}

fitcl_status fitcl_evaluate_on(fitcl_evaluator *evaluator, size_t device, const fitcl_batch *batch,
                               fitcl_error *error)
{
    return fitcl_job_run(
        evaluator, (fitcl_submission){.batch = batch, .only = &evaluator->workers[device]}, error);
}
