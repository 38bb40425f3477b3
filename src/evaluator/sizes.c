/*
 * On a GPU the best pipeline depends on the size of a launch. A worker builds one when a class of
 * sizes first needs it, and parks those that it does not use just now. They share their data.
 */
#include "evaluator/evaluator.h"

/* The pipeline in use owns the data that it has, so that the others can go at any time. */
static void switch_to(fitcl_worker *worker, fitcl_pipeline **parked)
{
    fitcl_pipeline *wanted = *parked;
    *parked = worker->pipeline;
    if (worker->port.memory_limit && !fitcl_has_backlog(*parked))
        fitcl_slots_abandon(*parked);
    for (size_t i = 0; i < worker->parked_count; i++)
        fitcl_pipeline_take_data(wanted, worker->parked[i]);
    fitcl_worker_use(worker, wanted);
}

bool fitcl_worker_prefer(fitcl_worker *worker, fitcl_pipeline *pipeline)
{
    if (!pipeline->size_classes) {
        fitcl_worker_adopt(worker, pipeline);
        return true;
    }
    if (worker->parked_count == FITCL_MOST_PARKED)
        return false;
    worker->parked[worker->parked_count++] = pipeline;
    switch_to(worker, &worker->parked[worker->parked_count - 1]);
    worker->sizes[worker->size_class].pipeline = pipeline;
    return true;
}

fitcl_status fitcl_worker_settle(fitcl_worker *worker, const fitcl_settings *wanted,
                                 fitcl_error *error)
{
    fitcl_status status = fitcl_worker_build(worker, wanted, NULL, error);
    if (status)
        fitcl_blame_worker(worker, error);
    else
        worker->sizes[worker->size_class] =
            (fitcl_size_record){worker->pipeline, .is_settled = true};
    return status;
}

/* Whether building for that class and those settings would give the same again. */
static bool is_as_wanted(const fitcl_pipeline *pipeline, unsigned size_class,
                         const fitcl_settings *wanted)
{
    return pipeline->size_classes >> size_class & 1 &&
           fitcl_settings_result_in(wanted, &pipeline->settings);
}

/* One that cannot be built leaves the class to the pipeline in use, which serves any size. */
static const fitcl_pipeline *pipeline_for_class(fitcl_worker *worker)
{
    fitcl_size_record *size = &worker->sizes[worker->size_class];
    fitcl_settings wanted;
    fitcl_settings_recall(worker, &wanted);
    size->is_settled = wanted.count > 0;
    if (is_as_wanted(worker->pipeline, worker->size_class, &wanted))
        return worker->pipeline;
    for (size_t i = 0; i < worker->parked_count; i++)
        if (is_as_wanted(worker->parked[i], worker->size_class, &wanted))
            return worker->parked[i];
    fitcl_pipeline *built;
    fitcl_error error;
    if (fitcl_worker_propose(worker, &worker->port, &wanted, NULL, &built, &error))
        fitcl_log(&worker->evaluator->logger, FITCL_LOG_NOTICE,
                  "the form for this size was not built: %s", error.message);
    else if (!fitcl_worker_prefer(worker, built))
        fitcl_pipeline_discard(built);
    return worker->pipeline;
}

void fitcl_worker_suit(fitcl_worker *worker, size_t count, bool is_resident)
{
    if (!fitcl_worker_in_use(worker) || worker->is_dead || !worker->pipeline->size_classes ||
        worker->keeps_plainest || !count ||
        (count == worker->suited_count && is_resident == worker->suited_resident))
        return;
    worker->suited_count = worker->launch_size = count;
    worker->suited_resident = is_resident;
    /* What is uploaded runs in slices. */
    const fitcl_slice_plan *plan;
    if (!is_resident && worker->port.staged)
        fitcl_slice_preview(worker->pipeline, &worker->launch_size,
                            (fitcl_slice_limits){.individuals = worker->most_individuals}, &plan,
                            NULL);
    worker->size_class = fitcl_size_class_of(worker->launch_size);
    fitcl_size_record *size = &worker->sizes[worker->size_class];
    if (!size->pipeline)
        size->pipeline = pipeline_for_class(worker);
    for (size_t i = 0; i < worker->parked_count; i++)
        if (worker->parked[i] == size->pipeline)
            switch_to(worker, &worker->parked[i]);
}

void fitcl_suit_workers(fitcl_evaluator *evaluator, size_t count, bool is_resident)
{
    size_t sharers = 0;
    for (size_t i = 0; i < evaluator->device_count; i++)
        sharers += fitcl_worker_in_use(&evaluator->workers[i]) &&
                   evaluator->workers[i].pipeline->size_classes;
    for (size_t i = 0; i < evaluator->device_count && sharers; i++)
        fitcl_worker_suit(&evaluator->workers[i],
                          is_resident ? count : (count + sharers - 1) / sharers, is_resident);
}
