#include "evaluator/tuning.h"

#include "base/checked.h"
#include "base/element.h"
#include "evaluator/evaluator.h"

#include <stdlib.h>

const fitcl_settings *fitcl_settings_offered(const fitcl_evaluator *evaluator, size_t device)
{
    return &evaluator->workers[device].pipeline->settings;
}

void fitcl_settings_suit(fitcl_evaluator *evaluator, size_t device, const fitcl_batch *batch)
{
    if (!fitcl_require_idle(evaluator, NULL))
        fitcl_worker_suit(&evaluator->workers[device], fitcl_batch_length(batch),
                          batch->genome_buffer);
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

bool fitcl_probe_open(fitcl_probe *probe, fitcl_evaluator *evaluator, const fitcl_batch *batch)
{
    const fitcl_statistics *shape = &evaluator->statistics;
    const size_t bytes = fitcl_type_bytes(shape->fitness_type, shape->fitness_columns);
    probe->evaluator = evaluator;
    probe->batch = *batch;
    probe->scores[0] = calloc(batch->count, bytes);
    probe->scores[1] = calloc(batch->count, bytes);
    probe->score_bytes = fitcl_saturating_multiply(batch->count, bytes);
    probe->batch.scores = (fitcl_array){0};
    probe->batch.fitness_stride = 0;
    probe->batch.fitness_type = FITCL_TYPE_DEFAULT;
    probe->batch.fitness_buffer = NULL;
    probe->batch.outputs = (fitcl_outputs){0};
    return probe->scores[0] && probe->scores[1];
}

void fitcl_probe_close(fitcl_probe *probe)
{
    free(probe->scores[0]);
    free(probe->scores[1]);
}

fitcl_status fitcl_probe_score(fitcl_probe *probe, bool is_second, fitcl_pipeline *pipeline,
                               size_t count, fitcl_error *error)
{
    fitcl_batch batch = probe->batch;
    batch.fitness = probe->scores[is_second];
    *(batch.indices ? &batch.index_count : &batch.count) = count;
    return fitcl_job_run(
        probe->evaluator,
        (fitcl_job_options){
            .batch = &batch, .is_quiet = true, .is_raw = probe->is_trial, .pipeline = pipeline},
        error);
}

size_t fitcl_probe_difference(const fitcl_probe *probe, size_t count)
{
    const fitcl_type type = probe->evaluator->statistics.fitness_type;
    const size_t columns = probe->evaluator->statistics.fitness_columns,
                 width = fitcl_type_bytes(type, 1);
    char *const *scores = probe->scores;
    for (size_t position = 0; position < count; position++) {
        const size_t individual = probe->batch.indices ? probe->batch.indices[position] : position;
        for (size_t i = individual * columns; i < (individual + 1) * columns; i++)
            if (memcmp(scores[0] + i * width, scores[1] + i * width, width) != 0 &&
                !(isnan(fitcl_element_value(type, scores[0], i)) &&
                  isnan(fitcl_element_value(type, scores[1], i))))
                return individual;
    }
    return SIZE_MAX;
}
