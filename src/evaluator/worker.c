/* A worker's life. */
#include "base/checked.h"
#include "base/clock.h"
#include "evaluator/evaluator.h"

#include <math.h>

void fitcl_announce(const fitcl_evaluator *evaluator, const fitcl_worker *worker,
                    fitcl_moment moment, uint64_t generation)
{
    if (evaluator->options.hook)
        evaluator->options.hook(moment, worker ? worker->statistics.device : NULL, generation,
                                evaluator->options.user);
}

void fitcl_blame_worker(const fitcl_worker *worker, fitcl_error *error)
{
    const fitcl_device_info *device = worker->statistics.device;
    if (!error)
        return;
    fitcl_copy_string(error->device, sizeof error->device, device->name);
    if (worker->evaluator->device_count > 1 || worker->scorer.is_reserve)
        fitcl_error_prefix(error, "device %u (%s): ", device->index, device->name);
}

void fitcl_worker_leave_out(fitcl_worker *worker, const fitcl_error *why)
{
    fitcl_copy_string(worker->left_out, sizeof worker->left_out, why->message);
    worker->statistics.left_out = worker->left_out;
    worker->scorer.in_use = false;
    if (worker->evaluator->running)
        fitcl_log(&worker->evaluator->logger, FITCL_LOG_WARNING, "left out: %s", worker->left_out);
}

/* What would fail every batch should fail now. */
static fitcl_status check_pipeline(const fitcl_evaluator *evaluator, const fitcl_pipeline *pipeline,
                                   fitcl_error *error)
{
    const fitcl_binding *fitness = pipeline->fitness;
    if (evaluator->result_type && (fitness->argument.type != evaluator->result_type ||
                                   fitness->columns != evaluator->result_columns))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the fitness is %zu x %s here, but %zu x %s on another device",
                          fitness->columns, fitcl_type_name(fitness->argument.type),
                          evaluator->result_columns, fitcl_type_name(evaluator->result_type));
    if (evaluator->options.remove_duplicates && pipeline->tells_twins_apart)
        return fitcl_fail(
            error, FITCL_ERROR_INVALID,
            "duplicates cannot be removed: the fitness %s, so equal genomes may score differently",
            pipeline->tells_twins_apart);
    return FITCL_OK;
}

fitcl_status fitcl_worker_propose(fitcl_worker *worker, fitcl_port *port,
                                  const fitcl_settings *wanted, fitcl_peers *peers,
                                  fitcl_pipeline **pipeline, fitcl_error *error)
{
    fitcl_evaluator *evaluator = worker->evaluator;
    /* By the time that the reserve is built, only the devices have the data. */
    fitcl_pipeline *built = NULL, *previous = worker->pipeline;
    for (size_t i = 0; worker->scorer.is_reserve && !previous && i < evaluator->device_count; i++)
        previous =
            fitcl_worker_in_use(&evaluator->workers[i]) ? evaluator->workers[i].pipeline : NULL;
    const double start = fitcl_now();
    fitcl_status status = fitcl_pipeline_create(port, &evaluator->descriptor, wanted,
                                                worker->size_class, previous, peers, &built, error);
    evaluator->choices.build_seconds = fmax(evaluator->choices.build_seconds, fitcl_now() - start);
    evaluator->has_built = true;
    if (status || (status = check_pipeline(evaluator, built, error)) ||
        (status = fitcl_slots_create(built, error)))
        fitcl_pipeline_discard(built);
    else
        *pipeline = built;
    return status;
}

static void clear_others(fitcl_worker *worker)
{
    for (size_t i = 0; i < FITCL_COUNT_OF(worker->in_caller); i++) {
        fitcl_pipeline_discard(worker->in_caller[i]);
        worker->in_caller[i] = NULL;
    }
    for (size_t i = 0; i < worker->parked_count; i++)
        fitcl_pipeline_discard(worker->parked[i]);
    worker->parked_count = worker->suited_count = 0;
    memset(worker->sizes, 0, sizeof worker->sizes);
}

void fitcl_worker_use(fitcl_worker *worker, fitcl_pipeline *pipeline)
{
    fitcl_evaluator *evaluator = worker->evaluator;
    worker->pipeline = pipeline;
    worker->scorer.granule = pipeline->granule;
    worker->scorer.wave = pipeline->least_wave;
    worker->statistics.lanes = pipeline->lanes;
    worker->statistics.reason = pipeline->reason;
    fitcl_worker_record_memory(worker);
    evaluator->result_type = pipeline->fitness->argument.type;
    evaluator->result_columns = pipeline->fitness->columns;
    evaluator->statistics.lanes = 0;
    for (size_t i = 0; i < evaluator->device_count; i++)
        evaluator->statistics.lanes =
            fitcl_max(evaluator->statistics.lanes, evaluator->workers[i].statistics.lanes);
}

void fitcl_worker_adopt(fitcl_worker *worker, fitcl_pipeline *pipeline)
{
    fitcl_evaluator *evaluator = worker->evaluator;
    /* The caller's thread follows the new form, and has to prove itself again. */
    if (worker->in_caller[0] || worker->in_caller[1]) {
        evaluator->choices.classes[FITCL_IN_CALLER] = 0;
        memset(evaluator->choices.is_cached_in_caller, 0,
               sizeof evaluator->choices.is_cached_in_caller);
        memset(evaluator->classes, 0, sizeof evaluator->classes);
    }
    clear_others(worker);
    fitcl_pipeline_take_data(pipeline, worker->pipeline);
    fitcl_pipeline_discard(worker->pipeline);
    fitcl_worker_use(worker, pipeline);
}

fitcl_status fitcl_worker_build(fitcl_worker *worker, const fitcl_settings *wanted,
                                fitcl_peers *peers, fitcl_error *error)
{
    fitcl_pipeline *built = NULL;
    fitcl_status status = fitcl_worker_propose(worker, &worker->port, wanted, peers, &built, error);
    if (built)
        fitcl_worker_adopt(worker, built);
    return status;
}

fitcl_status fitcl_worker_start(fitcl_worker *worker, fitcl_peers *peers, fitcl_error *error)
{
    fitcl_status status =
        worker->port.queues[0].handle
            ? FITCL_OK
            : fitcl_port_open(&worker->port, worker->device, &worker->evaluator->options, error);
    if (status)
        return status;
    worker->statistics.device = &worker->port.queues[0].info;
    fitcl_settings tuned;
    fitcl_settings_recall(worker, &tuned);
    status = fitcl_worker_build(worker, &tuned, peers, error);
    /* What was tuned for an earlier version of the kernel must not keep this one from running. */
    return status && tuned.count ? fitcl_worker_build(worker, NULL, NULL, error) : status;
}

void fitcl_worker_close(fitcl_worker *worker)
{
    clear_others(worker);
    fitcl_port_close(&worker->callers_port);
    fitcl_pipeline_discard(worker->pipeline);
    for (fitcl_callers_program *kept = worker->callers_programs; kept; kept = kept->next)
        fitcl_program_destroy(kept->program);
    fitcl_port_close(&worker->port);
}

fitcl_slice_limits fitcl_worker_limits(const fitcl_worker *worker)
{
    return (fitcl_slice_limits){.individuals = worker->most_individuals,
                                .work = worker->scorer.pace.rate *
                                        worker->evaluator->options.launch_seconds};
}
