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
    *worker = part.device < evaluator->worker_count ? &evaluator->workers[part.device] : NULL;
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
static void learn_pace(fitcl_worker *worker)
{
    fitcl_outcome outcome;
    fitcl_pace *pace = &worker->scorer.pace;
    if (fitcl_runner_harvest(worker->runner, &outcome) && outcome.kernel_seconds > 0)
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

static fitcl_status drain(fitcl_worker *worker)
{
    fitcl_error failure;
    fitcl_status status = failure.status = fitcl_runner_drain(worker->runner, &failure);
    if (!status) {
        learn_pace(worker);
        return FITCL_OK;
    }
    fitcl_runner_abandon(worker->runner);
    fitcl_worker_check_death(worker, true, &failure);
    note_failure(worker, &failure);
    return status;
}

static void enqueue_job(fitcl_worker *worker, fitcl_job *job)
{
    worker->has_enqueued = true;
    for (fitcl_range rest = {0, job->total}; rest.begin < rest.end;) {
        learn_pace(worker);
        fitcl_range slice = rest;
        fitcl_error failure;
        if (!(failure.status = fitcl_slice_enqueue(worker->runner, job, &slice,
                                                   fitcl_worker_limits(worker), &failure))) {
            worker->enqueued_chunks++;
            worker->enqueued_individuals += fitcl_range_length(slice);
            rest.begin = slice.end;
            continue;
        }
        /* What went wrong before this says more. */
        if (drain(worker))
            return;
        fitcl_runner_abandon(worker->runner);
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
    fitcl_job *job = &fitcl_schedule_ledger(&evaluator->schedule, 0)->job;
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
        enqueued->started = fitcl_now();
    }
    enqueued->generation = evaluator->generation++;
    for (size_t i = 0; i < parts.count && !enqueued->failure.status; i++) {
        fitcl_error failure;
        if (prepare(evaluator, parts, i, job, &worker, &failure)) {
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
    for (size_t i = 0; i < evaluator->worker_count; i++)
        if (evaluator->workers[i].has_enqueued)
            has_ended &= fitcl_runner_is_drained(evaluator->workers[i].runner);
    return has_ended;
}

fitcl_status fitcl_enqueued_finish(fitcl_evaluator *evaluator, fitcl_error *error)
{
    fitcl_enqueued *enqueued = &evaluator->enqueued;
    fitcl_statistics *statistics = &evaluator->statistics;
    statistics->individuals = statistics->chunks = statistics->non_finite =
        statistics->devices_lost = 0;
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        if (worker->has_enqueued && !worker->is_dead)
            drain(worker);
        statistics->individuals += worker->statistics.individuals = worker->enqueued_individuals;
        statistics->chunks += worker->statistics.chunks = worker->enqueued_chunks;
        worker->statistics.seconds = worker->statistics.transfer_seconds = 0;
        worker->statistics.allocations = worker->port.allocations;
        worker->statistics.allocated_bytes = worker->port.allocated_bytes;
        worker->enqueued_individuals = worker->enqueued_chunks = 0;
        worker->has_enqueued = false;
    }
    statistics->generation = enqueued->generation;
    statistics->evaluated = statistics->individuals;
    statistics->seconds = fitcl_now() - enqueued->started;
    enqueued->is_in_flight = false;
    fitcl_revive_workers(evaluator, false);
    return enqueued->failure.status ? fitcl_error_pass(error, &enqueued->failure) : FITCL_OK;
}
