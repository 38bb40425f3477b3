/* An evaluator: a worker for each device, and the schedule by which they share its jobs. */
#ifndef FITCL_EVALUATOR_EVALUATOR_H
#define FITCL_EVALUATOR_EVALUATOR_H

#include "evaluator/delegate.h"
#include "schedule/schedule.h"
#include "slice/slice.h"

typedef struct fitcl_callers_program {
    struct fitcl_callers_program *next;
    fitcl_program *program;
} fitcl_callers_program;

/* See places.c. Each is timed against the best of the devices and the places before it. */
typedef enum fitcl_place { FITCL_ON_CPU, FITCL_IN_CALLER, FITCL_PLACES } fitcl_place;

/* The cache keeps these. */
typedef struct fitcl_choices {
    uint64_t classes[FITCL_PLACES]; /* bits: the classes of batches for which a place has won */
    double build_seconds;           /* of one pipeline that is not in the cache */
    bool is_cached_in_caller[2];    /* each of a worker's `in_caller` has been built before */
} fitcl_choices;

/* The batches of one class of sizes. */
typedef struct fitcl_class_record {
    double seconds, spent;                     /* on the last, and on all */
    double place_due[FITCL_PLACES], forms_due; /* a duel may come once more than this is spent */
    unsigned changes;                          /* of place */
} fitcl_class_record;

enum { FITCL_MOST_PARKED = 8 };

/* One class of a device's launches. A pipeline that does not follow the size has only one. */
typedef struct fitcl_size_record {
    const fitcl_pipeline *pipeline; /* NULL until it has been chosen */
    bool is_settled;                /* by a duel or the cache */
} fitcl_size_record;

typedef struct fitcl_worker {
    fitcl_evaluator *evaluator;
    size_t index;
    fitcl_device *device;
    fitcl_scorer scorer;
    fitcl_port port;
    fitcl_pipeline *pipeline;

    /* The caller's thread only. */
    fitcl_device_statistics statistics;
    char left_out[512];
    unsigned failures; /* in a row */
    bool has_thread;
    pthread_t thread;
    bool has_enqueued; /* since the last wait, as are the next two */
    size_t enqueued_individuals, enqueued_slices;
    fitcl_callers_program *callers_programs;
    fitcl_port callers_port;
    fitcl_pipeline *in_caller[2]; /* with its own lanes, and with the fewest; NULL until built */
    fitcl_pipeline *parked[FITCL_MOST_PARKED];
    size_t parked_count;
    fitcl_size_record sizes[FITCL_SIZE_CLASSES];
    unsigned size_class;              /* of `launch_size` */
    size_t suited_count, launch_size; /* the last share of a batch, and the first slice of that */
    bool suited_resident;
    bool keeps_plainest; /* since two forms gave different scores */
    cl_mem sample;       /* a copy of enqueued genomes, for a duel at the next wait; mostly NULL */
    size_t sample_count;

    /* Whichever thread serves the device. */
    bool is_dead;               /* its context no longer responds */
    size_t most_individuals;    /* per slice, since memory ran out; 0 before that */
    size_t calm_jobs, patience; /* jobs since then, and how many it takes to try larger slices */
} fitcl_worker;

/* The calls of fitcl_enqueue since the last wait. */
typedef struct fitcl_enqueued {
    bool is_in_flight;
    double started;
    uint64_t generation; /* the last */
    fitcl_error failure; /* the first */
    size_t faults;       /* of the slices that have been waited for */
} fitcl_enqueued;

typedef struct fitcl_population fitcl_population;

struct fitcl_evaluator {
    fitcl_options options;
    fitcl_logger logger;
    fitcl_devices *devices;
    fitcl_descriptor descriptor;
    fitcl_arena arena;
    fitcl_worker *workers;    /* the listed devices, then the reserve, whose `device` may be NULL */
    size_t device_count;      /* the listed ones */
    size_t worker_count;      /* with the reserve, once that is built */
    fitcl_delegate *delegate; /* NULL unless other ranks help */
    fitcl_schedule schedule;
    fitcl_enqueued enqueued;
    fitcl_error torn;              /* has a status while devices or ranks may have different data */
    bool has_same_data_everywhere; /* although `specialize` gives it */
    fitcl_population *populations;

    /* See choose.c. */
    double credit;  /* in seconds */
    bool has_built; /* since the last batch, so the next may still compile */
    fitcl_choices choices;
    fitcl_class_record classes[FITCL_SIZE_CLASSES];
    bool is_barred[FITCL_PLACES];

    fitcl_type result_type; /* of the last result, before `convert` */
    size_t result_columns;
    fitcl_statistics statistics;
    uint64_t generation, job_count;
    bool running; /* FITCL_BEFORE_RUN has been announced */
    bool is_ending;
};

static inline bool fitcl_worker_in_use(const fitcl_worker *worker)
{
    return worker->scorer.in_use;
}

/* The job's `pipeline` if that is one of the worker's; otherwise NULL. */
static inline fitcl_pipeline *fitcl_given_pipeline(const fitcl_worker *worker, const fitcl_job *job)
{
    const fitcl_port *port = job->pipeline ? job->pipeline->port : NULL;
    return port == &worker->port || port == &worker->callers_port ? job->pipeline : NULL;
}

static inline void fitcl_worker_record_memory(fitcl_worker *worker)
{
    worker->statistics.allocations = worker->port.allocations;
    worker->statistics.allocated_bytes = worker->port.allocated_bytes;
}

/* Of the listed devices. */
static inline size_t fitcl_workers_in_use(const fitcl_evaluator *evaluator)
{
    size_t count = 0;
    for (size_t i = 0; i < evaluator->device_count; i++)
        count += fitcl_worker_in_use(&evaluator->workers[i]);
    return count;
}

static inline size_t fitcl_batch_length(const fitcl_batch *batch)
{
    return batch->indices ? batch->index_count : batch->count;
}

static inline bool fitcl_place_is_chosen(const fitcl_evaluator *evaluator, fitcl_place place,
                                         unsigned size_class)
{
    return evaluator->choices.classes[place] >> size_class & 1;
}

static inline const char *fitcl_place_name(fitcl_place place)
{
    return place == FITCL_ON_CPU ? "the CPU" : "the caller's thread";
}

static inline void fitcl_earn_credit(fitcl_evaluator *evaluator, double seconds)
{
    evaluator->credit += evaluator->has_built ? 0 : seconds;
    evaluator->has_built = false;
}

/* Fails for NULL, and in a child of fork(). */
static inline fitcl_status fitcl_require_usable(const fitcl_evaluator *evaluator,
                                                fitcl_error *error)
{
    if (evaluator)
        return fitcl_require_unforked(error);
    fitcl_fail(error, FITCL_ERROR_INVALID, "the evaluator is NULL");
    return FITCL_ERROR_INVALID;
}

/* Fails for those too, and while a batch is in flight. */
static inline fitcl_status fitcl_require_idle(const fitcl_evaluator *evaluator, fitcl_error *error)
{
    fitcl_status status = fitcl_require_usable(evaluator, error);
    if (status)
        return status;
    if (evaluator->schedule.in_flight || evaluator->enqueued.is_in_flight)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "a batch is in flight; call fitcl_wait first");
    return FITCL_OK;
}

/* Each file below calls only those above it. */

/* recall.c: what duels left in the cache; empty when there is nothing. */
void fitcl_settings_recall(const fitcl_worker *worker, fitcl_settings *settings);
/* Stores those of its pipeline, for later evaluators. */
bool fitcl_settings_remember(const fitcl_worker *worker);
/* Comes after the first builds, and keeps their time if they were not in the cache. */
void fitcl_choices_recall(fitcl_evaluator *evaluator);
void fitcl_choices_remember(const fitcl_evaluator *evaluator);

/* worker.c */
/* `worker` is NULL for the evaluator as a whole. */
void fitcl_announce(const fitcl_evaluator *evaluator, const fitcl_worker *worker,
                    fitcl_moment moment, uint64_t generation);
/* Names the device in `error`; in the message too, where there are several. */
void fitcl_blame_worker(const fitcl_worker *worker, fitcl_error *error);
void fitcl_worker_leave_out(fitcl_worker *worker, const fitcl_error *why);
/* Builds beside the worker's own pipeline, whose data it takes. `wanted` and `peers` may be NULL.
 */
fitcl_status fitcl_worker_propose(fitcl_worker *worker, fitcl_port *port,
                                  const fitcl_settings *wanted, fitcl_peers *peers,
                                  fitcl_pipeline **pipeline, fitcl_error *error);
/* Puts it in the place of all that the worker had. */
void fitcl_worker_adopt(fitcl_worker *worker, fitcl_pipeline *pipeline);
/* Both at once. */
fitcl_status fitcl_worker_build(fitcl_worker *worker, const fitcl_settings *wanted,
                                fitcl_peers *peers, fitcl_error *error);
/* Opens its port unless that is open, and builds its first pipeline. */
fitcl_status fitcl_worker_start(fitcl_worker *worker, fitcl_peers *peers, fitcl_error *error);
void fitcl_worker_close(fitcl_worker *worker);
fitcl_slice_limits fitcl_worker_limits(const fitcl_worker *worker);
/* Only points the worker and its statistics to the pipeline. */
void fitcl_worker_use(fitcl_worker *worker, fitcl_pipeline *pipeline);

/* sizes.c: no slice may be under way, other than enqueued ones. */
/* Takes the pipeline for `count` individuals of the worker's own, or of all workers together. */
void fitcl_worker_suit(fitcl_worker *worker, size_t count, bool is_resident);
void fitcl_suit_workers(fitcl_evaluator *evaluator, size_t count, bool is_resident);
/* Uses the pipeline for the present class of sizes from now on. False if there is no room for it.
 */
bool fitcl_worker_prefer(fitcl_worker *worker, fitcl_pipeline *pipeline);
/*
 * Builds anew for that class, and leaves it at that. A setting that `wanted` lacks, or whose value
 * is no candidate, gets its preferred value. On failure the old pipeline stays.
 */
fitcl_status fitcl_worker_settle(fitcl_worker *worker, const fitcl_settings *wanted,
                                 fitcl_error *error);

/* places.c: the batch need not have been checked. */
/* Bars those that the devices and the options rule out. */
void fitcl_places_survey(fitcl_evaluator *evaluator);
unsigned fitcl_batch_class(const fitcl_evaluator *evaluator, const fitcl_batch *batch);
bool fitcl_place_is_offered(const fitcl_evaluator *evaluator, fitcl_place place,
                            const fitcl_batch *batch);
/* Of a place that is offered. NULL until it is built, which the second does. */
fitcl_pipeline *fitcl_place_pipeline(const fitcl_evaluator *evaluator, fitcl_place place,
                                     size_t count);
fitcl_pipeline *fitcl_place_open(fitcl_evaluator *evaluator, fitcl_place place, size_t count);
/* Whether the place's program is in the cache, as far as that is known. */
bool fitcl_place_is_cached(const fitcl_evaluator *evaluator, fitcl_place place, size_t count);
/* That of the best place before `end`, or NULL if the devices are better. */
fitcl_pipeline *fitcl_choose_place(const fitcl_evaluator *evaluator, const fitcl_batch *batch,
                                   unsigned size_class, fitcl_place end);

/* recovery.c */
/* After a failure, with nothing under way: if the device has stopped, says so in `error`. */
bool fitcl_worker_check_death(fitcl_worker *worker, bool was_running, fitcl_error *error);
/* Halves the slices of a job of `total`, if that may cure `error`. */
bool fitcl_worker_shrink_slices(fitcl_worker *worker, size_t total, const fitcl_error *error);
/* Nothing may be in flight. */
void fitcl_leave_out_stopped(fitcl_evaluator *evaluator);
fitcl_status fitcl_require_device(const fitcl_evaluator *evaluator, fitcl_error *error);

/* population.c */
bool fitcl_is_pinned(const fitcl_evaluator *evaluator, const void *host);
void fitcl_populations_free(fitcl_evaluator *evaluator);

/* serve.c */
/* Does what the job has for the worker, which has entered it, and leaves. May go on to the next. */
void fitcl_worker_serve(fitcl_worker *worker, fitcl_job *job);
fitcl_status fitcl_worker_start_thread(fitcl_worker *worker, fitcl_error *error);

/* duplicates.c: narrows `list` and `total` to one individual per genome, and fills `twins`. */
fitcl_status fitcl_job_remove_duplicates(fitcl_job *job, fitcl_error *error);

/* batch.c: checks a batch and fills the job. `*only` is set if just one worker can take it. */
fitcl_status fitcl_job_prepare(fitcl_evaluator *evaluator, fitcl_job *job, const fitcl_batch *batch,
                               fitcl_worker **only, fitcl_error *error);

/* faulted.c. The first sets a prepared job's `faulted` if the pipelines mark such individuals. */
fitcl_status fitcl_job_ask_for_faulted(const fitcl_evaluator *evaluator, fitcl_job *job,
                                       fitcl_error *error);
size_t fitcl_job_count_faulted(const fitcl_job *job);

/* gather.c: what remains once every slice is back. */
fitcl_status fitcl_job_gather(fitcl_evaluator *evaluator, fitcl_job *job, fitcl_error *error);

/* run.c */
/* See the fields of fitcl_job. */
typedef struct fitcl_job_options {
    const fitcl_batch *batch;
    const fitcl_part *part;
    fitcl_pipeline *pipeline;
    bool is_quiet, is_raw;
} fitcl_job_options;
fitcl_status fitcl_job_start(fitcl_evaluator *evaluator, fitcl_job_options options,
                             fitcl_error *error);
/* Waits for the oldest job in flight. */
fitcl_status fitcl_job_finish(fitcl_evaluator *evaluator, fitcl_error *error);
/* Both at once, which lets the caller's thread serve a device. Fails unless all is idle. */
fitcl_status fitcl_job_run(fitcl_evaluator *evaluator, fitcl_job_options options,
                           fitcl_error *error);

/* choose.c: may build anew. It fails only if a device has stopped or the caller has cancelled. */
fitcl_status fitcl_hold_duels(fitcl_evaluator *evaluator, const fitcl_batch *given, fitcl_place end,
                              fitcl_error *error);
bool fitcl_worker_is_due_for_duel(const fitcl_worker *worker);
fitcl_status fitcl_worker_try_forms(fitcl_worker *worker, const fitcl_batch *sample,
                                    fitcl_error *error);

/* resident.c: fitcl_poll and fitcl_wait for what was only enqueued. */
bool fitcl_enqueued_poll(fitcl_evaluator *evaluator);
fitcl_status fitcl_enqueued_finish(fitcl_evaluator *evaluator, fitcl_error *error);

#endif
