/*
 * Who scores what. A scorer is one of the evaluator's devices or another rank. Each enters a job,
 * claims ranges of it, settles what it has scored, and leaves. Any thread may make these calls.
 * Those that are exported serve libfitcl-mpi of the same version, and are no part of the API.
 */
#ifndef FITCL_SCHEDULE_SCHEDULE_H
#define FITCL_SCHEDULE_SCHEDULE_H

#include "plan/split.h"
#include "slice/job.h"

enum { FITCL_JOBS = 2, FITCL_MAX_RANGES = 16 };

/* One scorer's part in a job. */
typedef struct fitcl_share {
    fitcl_range ranges[FITCL_MAX_RANGES]; /* a stack; up for the taking once `failed` */
    size_t range_count;
    bool takes_part;   /* may claim more */
    bool can_stand_in; /* takes part once a device has failed */
    bool failed;
    size_t individuals, slices;
    double seconds, transfer_seconds;
    fitcl_error failure; /* last, because a new job does not clear it */
} fitcl_share;

typedef struct fitcl_scorer {
    /* Its owner sets these, on the caller's thread. */
    bool in_use;
    bool is_reserve; /* it gets only the jobs that name it */
    bool is_remote;  /* the caller's thread carries its work */
    double weight;
    size_t granule;    /* individuals that it takes together */
    size_t wave;       /* individuals that give each of its compute units a group */
    double round_trip; /* seconds that its pace does not show */

    /* The schedule's. */
    struct fitcl_scorer *next;
    fitcl_pace pace; /* which only settling changes, so whoever settles may read it */
    fitcl_share shares[FITCL_JOBS];
    double share_size; /* of the job that is being dealt */
    unsigned idle_jobs, jobs_entered;
    pthread_cond_t wake;
} fitcl_scorer;

typedef struct fitcl_schedule {
    const fitcl_options *options;
    fitcl_scorer *scorers;          /* the devices first */
    _Atomic unsigned cancellations; /* so far, also while nothing was in flight */
    fitcl_scorer *borrowed;         /* the caller's thread does its work for now */
    size_t scorer_count;
    fitcl_spare paces, share_sizes; /* room for dealing */
    double delay;                   /* by which jobs that were spread have lately been late */

    pthread_mutex_t lock, progress_lock;
    pthread_cond_t changed; /* for the caller's thread */
    fitcl_job jobs[FITCL_JOBS];
    size_t oldest, in_flight; /* only the caller's thread changes them */
    bool stopping;
} fitcl_schedule;

/* The job in flight of that age; the one after the last is the next to be opened. */
static inline fitcl_job *fitcl_schedule_job(fitcl_schedule *schedule, size_t age)
{
    return &schedule->jobs[(schedule->oldest + age) % FITCL_JOBS];
}

/* ---- For scorers ---- */

FITCL_API void fitcl_schedule_enter(fitcl_schedule *schedule, fitcl_job *job, fitcl_scorer *scorer);
/*
 * The scorer's next range; empty when there is none for now. One that `can_wait`, because it is
 * still busy, leaves the last ranges to those that are free by then.
 */
FITCL_API fitcl_range fitcl_schedule_claim(fitcl_schedule *schedule, fitcl_job *job,
                                           fitcl_scorer *scorer, bool can_wait);
/* Puts what it has not scored of a claim back into its share. */
FITCL_API void fitcl_schedule_return(fitcl_schedule *schedule, fitcl_job *job, fitcl_scorer *scorer,
                                     fitcl_range range);
/* Books a scored range, learns the scorer's pace, and tells the progress callback. */
FITCL_API void fitcl_schedule_settle(fitcl_schedule *schedule, fitcl_job *job, fitcl_scorer *scorer,
                                     const fitcl_outcome *outcome);

typedef enum fitcl_parting {
    FITCL_PARTING_DONE,
    FITCL_PARTING_PASSES_ON, /* a device has failed, and the others get its ranges */
    FITCL_PARTING_FAILS_JOB,
} fitcl_parting;
/* `failure` is read only after one. */
FITCL_API void fitcl_schedule_leave(fitcl_schedule *schedule, fitcl_job *job, fitcl_scorer *scorer,
                                    fitcl_parting parting, const fitcl_error *failure);
/* Waits until a job has work for the scorer, and enters it. NULL once the schedule is stopping. */
fitcl_job *fitcl_schedule_await_work(fitcl_schedule *schedule, fitcl_scorer *scorer);
/* Enters the job behind `job`, if there is one with work for the scorer. Otherwise NULL. */
fitcl_job *fitcl_schedule_enter_next(fitcl_schedule *schedule, const fitcl_job *job,
                                     fitcl_scorer *scorer);

/* ---- For the caller's thread ---- */

void fitcl_schedule_init(fitcl_schedule *schedule, const fitcl_options *options);
/* Adds a scorer while nothing is in flight. It must last until the schedule has stopped. */
FITCL_API void fitcl_schedule_enlist(fitcl_schedule *schedule, fitcl_scorer *scorer);
/* Ends each fitcl_schedule_await_work. */
void fitcl_schedule_stop(fitcl_schedule *schedule);
void fitcl_schedule_free(fitcl_schedule *schedule);

/* Comes before each opening, which then cannot fail. */
fitcl_status fitcl_schedule_reserve(fitcl_schedule *schedule, fitcl_error *error);
/*
 * Deals the next job out, to `only` unless that is NULL, and wakes the scorers. With a `refusal` it
 * has failed from the start. Unless it is submitted, the caller's thread is borrowed for it.
 */
void fitcl_schedule_open(fitcl_schedule *schedule, const fitcl_scorer *only,
                         const fitcl_error *refusal);

typedef enum fitcl_news {
    FITCL_NEWS_NONE,
    FITCL_NEWS_WORK, /* the borrowed scorer has entered the job */
    FITCL_NEWS_OVER,
} fitcl_news;
/* Waits for news of the oldest job, for up to `seconds`; they may be 0 or infinite. */
fitcl_news fitcl_schedule_watch(fitcl_schedule *schedule, double seconds);
/* Takes the oldest job, which is over, out of flight. */
fitcl_job *fitcl_schedule_close(fitcl_schedule *schedule);
/* Stops the jobs in flight. Any thread may call it. */
void fitcl_schedule_cancel(fitcl_schedule *schedule);

#endif
