/* Scoring individuals that lie on their devices, without waiting. All on the caller's thread. */
#include "base/checked.h"
#include "base/clock.h"
#include "base/versioned.h"
#include "evaluator/evaluator.h"

static const char *complaint_about(const fitcl_evaluator *evaluator)
{
    if (evaluator->descriptor.ragged)
        return "ragged genomes cannot be enqueued";
    if (evaluator->descriptor.convert || evaluator->options.remove_duplicates ||
        evaluator->options.non_finite)
        return "`convert`, the removal of duplicates and the non-finite policy run on the host, so "
               "they cannot apply to what is enqueued";
    return evaluator->torn.status ? evaluator->torn.message : NULL;
}

/* Checks a part and makes a job of it. */
static fitcl_status prepare(fitcl_evaluator *evaluator, fitcl_residents parts, size_t index,
                            fitcl_job *job, fitcl_worker **worker, fitcl_error *error)
{
    fitcl_resident part;
    fitcl_status status = FITCL_ITEM_READ(&part, parts, index, "parts", error);
    if (status)
        return status;
    *worker = part.device < evaluator->device_count ? &evaluator->workers[part.device] : NULL;
    if (!*worker || !fitcl_worker_in_use(*worker))
        return fitcl_fail(error, FITCL_ERROR_INVALID, "part %zu: device %zu is not in use%s%s",
                          index, part.device, *worker ? ": " : "",
                          *worker ? (*worker)->left_out : "");
    if (part.count && (!part.genomes || !part.fitness))
        return fitcl_fail(error, FITCL_ERROR_INVALID, "part %zu needs `genomes` and `fitness`",
                          index);
    if (fitcl_saturating_add(part.first, part.count) > UINT32_MAX)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "part %zu ends beyond the limit of 2^32 - 1 individuals", index);
    job->part = NULL;
    status = fitcl_job_prepare(evaluator, job,
                               FITCL_BATCH(.genome_buffer = fitcl_buffer_of(part.genomes),
                                           .fitness_buffer = fitcl_buffer_of(part.fitness),
                                           .count = part.count),
                               worker, error);
    if (status)
        fitcl_error_prefix(error, "part %zu: ", index);
    job->first = part.first;
    job->is_enqueued = true;
    return status;
}

/* Learns from the slice that is being timed, if that has ended. */
static void learn_pace(fitcl_worker *worker, fitcl_pipeline *pipeline)
{
    fitcl_outcome outcome;
    fitcl_pace *pace = &worker->scorer.pace;
    if (fitcl_backlog_harvest(pipeline, &outcome) && outcome.kernel_seconds > 0)
        fitcl_pace_record(pace, (double)fitcl_range_length(outcome.range),
                          outcome.kernel_seconds + pace->latency, outcome.kernel_seconds);
}

/* The first failure stays. */
static void note_failure(fitcl_worker *worker, fitcl_error *failure)
{
    fitcl_enqueued *enqueued = &worker->evaluator->enqueued;
    fitcl_blame_worker(worker, failure);
    if (!enqueued->failure.status)
        enqueued->failure = *failure;
}

/* Parts of other sizes may have gone to parked pipelines. The earliest failure counts. */
static fitcl_status drain(fitcl_worker *worker)
{
    fitcl_error first = {0}, failure;
    uint64_t earliest = UINT64_MAX;
    for (size_t i = 0; i <= worker->parked_count; i++) {
        fitcl_pipeline *pipeline = i ? worker->parked[i - 1] : worker->pipeline;
        uint64_t generation = 0;
        if (i && !fitcl_has_backlog(pipeline))
            continue;
        if (!(failure.status = fitcl_backlog_drain(
                  pipeline, &generation, &worker->evaluator->enqueued.faults, &failure))) {
            learn_pace(worker, pipeline);
            continue;
        }
        fitcl_slots_abandon(pipeline);
        if (!first.status || generation < earliest)
            first = failure, earliest = generation;
    }
    if (!first.status)
        return FITCL_OK;
    fitcl_worker_check_death(worker, true, &first);
    note_failure(worker, &first);
    return first.status;
}

/* A duel has to wait, so it is held at the caller's next wait, by when these genomes may be gone.
 */
static void keep_sample(fitcl_worker *worker, const fitcl_job *job)
{
    fitcl_queue *queue = &worker->port.queues[0];
    if (worker->sample || !job->total || !fitcl_worker_is_due_for_duel(worker) ||
        !worker->pipeline->size_classes)
        return;
    worker->sample_count = job->total;
    if (fitcl_memory_create(queue, job->total * job->genome_bytes, &worker->sample, NULL) ||
        fitcl_memory_copy_rows(queue, (fitcl_rows){worker->sample, 0, job->genome_bytes},
                               (fitcl_rows){(cl_mem)job->batch.genome_buffer, 0, job->genome_bytes},
                               job->genome_bytes, job->total, NULL)) {
        fitcl_memory_release(worker->sample);
        worker->sample = NULL;
    }
}

static void use_sample(fitcl_worker *worker, bool is_sound)
{
    cl_mem sample = worker->sample;
    worker->sample = NULL;
    if (sample && is_sound) {
        fitcl_worker_suit(worker, worker->sample_count, true);
        const fitcl_batch *batch =
            FITCL_BATCH(.genome_buffer = fitcl_buffer_of(sample), .count = worker->sample_count);
        /* The caller's scores are lost with a device that stops. */
        fitcl_error failure;
        if (fitcl_worker_try_forms(worker, batch, &failure) && worker->is_dead)
            worker->evaluator->enqueued.failure = failure;
    }
    fitcl_memory_release(sample);
}

static void enqueue_job(fitcl_worker *worker, fitcl_job *job)
{
    fitcl_worker_suit(worker, job->total, true);
    keep_sample(worker, job);
    worker->has_enqueued = true;
    for (fitcl_range rest = {0, job->total}; rest.begin < rest.end;) {
        learn_pace(worker, worker->pipeline);
        fitcl_range slice = rest;
        fitcl_error failure;
        if (!(failure.status = fitcl_slice_enqueue(worker->pipeline, job, &slice,
                                                   fitcl_worker_limits(worker), &failure))) {
            worker->enqueued_slices++;
            worker->enqueued_individuals += fitcl_range_length(slice);
            rest.begin = slice.end;
            continue;
        }
        /* What went wrong before this says more. */
        if (drain(worker))
            return;
        fitcl_slots_abandon(worker->pipeline);
        fitcl_worker_check_death(worker, true, &failure);
        if (!fitcl_worker_shrink_slices(worker, job->total, &failure)) {
            note_failure(worker, &failure);
            return;
        }
    }
}

fitcl_status fitcl_enqueue(fitcl_evaluator *evaluator, fitcl_residents parts, fitcl_error *error)
{
    if (fitcl_require_usable(evaluator, NULL) || evaluator->schedule.in_flight)
        return fitcl_require_idle(evaluator, error);
    const char *complaint =
        parts.count && !parts.items ? "the list of parts has no items" : complaint_about(evaluator);
    if (complaint)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "%s", complaint);
    fitcl_job *job = fitcl_schedule_job(&evaluator->schedule, 0);
    fitcl_worker *worker = NULL;
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; i < parts.count && !status; i++)
        status = prepare(evaluator, parts, i, job, &worker, error);
    if (status)
        return status;

    fitcl_enqueued *enqueued = &evaluator->enqueued;
    if (!enqueued->is_in_flight) {
        enqueued->is_in_flight = true;
        enqueued->failure.status = FITCL_OK;
        enqueued->faults = 0;
        enqueued->started = fitcl_now();
    }
    enqueued->generation = evaluator->generation++;
    for (size_t i = 0; i < parts.count && !enqueued->failure.status; i++) {
        fitcl_error failure;
        /* A single part is in the job already. */
        if (parts.count > 1 && prepare(evaluator, parts, i, job, &worker, &failure)) {
            enqueued->failure = failure;
            break;
        }
        job->id = ++evaluator->job_count;
        job->generation = enqueued->generation;
        job->seed = evaluator->options.seed;
        enqueue_job(worker, job);
    }
    return FITCL_OK;
}

bool fitcl_enqueued_poll(fitcl_evaluator *evaluator)
{
    bool has_ended = true;
    for (size_t i = 0; i < evaluator->device_count; i++)
        if (evaluator->workers[i].has_enqueued)
            has_ended &= fitcl_backlog_has_ended(evaluator->workers[i].pipeline);
    return has_ended;
}

fitcl_status fitcl_enqueued_finish(fitcl_evaluator *evaluator, fitcl_error *error)
{
    fitcl_enqueued *enqueued = &evaluator->enqueued;
    fitcl_statistics *statistics = &evaluator->statistics;
    for (size_t i = 0; i < evaluator->device_count; i++)
        if (evaluator->workers[i].has_enqueued && !evaluator->workers[i].is_dead)
            drain(&evaluator->workers[i]);
    const double seconds = fitcl_now() - enqueued->started;
    enqueued->is_in_flight = false;
    fitcl_earn_credit(evaluator, seconds);
    for (size_t i = 0; i < evaluator->device_count; i++)
        use_sample(&evaluator->workers[i], !enqueued->failure.status && !evaluator->is_ending);
    statistics->individuals = statistics->chunks = statistics->non_finite =
        statistics->devices_lost = 0;
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        statistics->individuals += worker->statistics.individuals = worker->enqueued_individuals;
        statistics->chunks += worker->statistics.chunks = worker->enqueued_slices;
        worker->statistics.seconds = worker->statistics.transfer_seconds = 0;
        fitcl_worker_record_memory(worker);
        worker->enqueued_individuals = worker->enqueued_slices = 0;
        worker->has_enqueued = false;
    }
    statistics->generation = enqueued->generation;
    statistics->evaluated = statistics->individuals;
    statistics->faults = enqueued->faults;
    statistics->seconds = seconds;
    fitcl_leave_out_stopped(evaluator);
    return enqueued->failure.status ? fitcl_error_pass(error, &enqueued->failure) : FITCL_OK;
}
