/* An evaluator: a worker for each device, and up to two jobs that they share. */
#ifndef FITCL_EVALUATOR_EVALUATOR_H
#define FITCL_EVALUATOR_EVALUATOR_H

#include "evaluator/delegate.h"
#include "pipeline/pipeline.h"
#include "plan/split.h"

#include <pthread.h>

enum { FITCL_JOBS = 2, FITCL_MAX_EVENTS = FITCL_MAX_STEPS + 64 };

typedef struct fitcl_timed_command {
    cl_event event;
    cl_event after; /* for a native step: the marker before it, `event` being the one behind it */
    bool is_transfer;
} fitcl_timed_command;

/* A slice under way. */
typedef struct fitcl_slot {
    unsigned index;
    fitcl_range range; /* empty while the slot is free */
    double started;
    cl_mem genomes;           /* as the kernels get them */
    size_t genome_stride;     /* in elements */
    const void *host_genomes; /* in their place, where the device takes host pointers */
    cl_mem wrap;              /* of host memory, for this slice only */
    cl_event computed;        /* the other slot's kernels wait for it */
    fitcl_timed_command commands[FITCL_MAX_EVENTS];
    size_t command_count;
} fitcl_slot;

typedef struct fitcl_callers_program {
    struct fitcl_callers_program *next;
    fitcl_program *program;
} fitcl_callers_program;

typedef struct fitcl_worker {
    fitcl_evaluator *evaluator;
    size_t index;
    fitcl_port port;
    fitcl_pipeline *pipeline;

    /* The caller's thread only. */
    fitcl_device_statistics statistics; /* `left_out` is set exactly when it gets no more work */
    char left_out[512];
    double weight;
    unsigned failures, idle_jobs; /* both in a row */
    fitcl_callers_program *callers_programs;

    /* Whichever thread serves the device. */
    fitcl_slot slots[FITCL_SLOTS];
    size_t most_individuals;    /* per slice, since memory ran out; 0 before that */
    size_t calm_jobs, patience; /* jobs since then, and how many it takes to try larger slices */
    double last_finish;

    /* Under the evaluator's lock. */
    fitcl_pace pace; /* which the serving thread alone changes, so it may read without the lock */
    bool serving;
    bool borrowed; /* the caller's thread does its work for now */
    bool has_thread;
    pthread_t thread;
    pthread_cond_t wake;
} fitcl_worker;

struct fitcl_evaluator {
    fitcl_options options;
    fitcl_logger logger;
    fitcl_devices *devices;
    fitcl_descriptor descriptor;
    fitcl_arena arena;
    fitcl_worker *workers;
    size_t worker_count;
    fitcl_pace *paces; /* room for the scheduler, by device */
    double *portions;
    fitcl_delegate *delegate; /* NULL unless other ranks help */

    fitcl_type result_type; /* of the last result, before `convert` */
    size_t result_columns;
    fitcl_statistics statistics;
    uint64_t generation, job_count;
    bool running; /* FITCL_BEFORE_RUN has been announced */

    pthread_mutex_t lock, progress_lock;
    pthread_cond_t changed; /* for the caller's thread */
    fitcl_job jobs[FITCL_JOBS];
    size_t oldest, in_flight;
    bool stopping;
};

static inline bool fitcl_worker_in_use(const fitcl_worker *worker)
{
    return !worker->statistics.left_out;
}

/* evaluator.c */
void fitcl_worker_leave_out(fitcl_worker *worker, const fitcl_error *why);
/* Names the device in `error`; in the message too, where there are several. */
void fitcl_blame_worker(const fitcl_worker *worker, fitcl_error *error);
/* Builds the worker's pipeline and makes it the current one. `wanted` may be NULL. */
fitcl_status fitcl_worker_build(fitcl_worker *worker, const fitcl_settings *wanted,
                                fitcl_error *error);
/* Fails for NULL, and while a batch is in flight. */
fitcl_status fitcl_require_idle(const fitcl_evaluator *evaluator, fitcl_error *error);
/* `worker` is NULL for the evaluator as a whole. */
void fitcl_announce(const fitcl_evaluator *evaluator, const fitcl_worker *worker,
                    fitcl_moment moment, uint64_t generation);

/* settings.c: what the tuner left in the cache; empty when there is nothing. */
void fitcl_settings_recall(const fitcl_worker *worker, fitcl_settings *settings);

/* trial.c: may build a pipeline anew, unless a batch is in flight. */
void fitcl_hold_trials(fitcl_evaluator *evaluator, const fitcl_batch *batch);

/* batch.c: checks a batch and fills the job. `*only` is set if just one worker can take it. */
fitcl_status fitcl_job_prepare(fitcl_evaluator *evaluator, fitcl_job *job, const fitcl_batch *batch,
                               fitcl_worker **only, fitcl_error *error);

/* gather.c: what remains once every slice is back. */
fitcl_status fitcl_job_gather(fitcl_evaluator *evaluator, fitcl_job *job, fitcl_error *error);

/* worker.c: does what the job has for this worker. Call with the lock, which it drops meanwhile. */
void fitcl_worker_serve(fitcl_worker *worker, fitcl_job *job);
void *fitcl_worker_thread(void *argument);

#endif
