/*
 * The one way to choose by timing. The pipeline in use and a rival score a caller's genomes in
 * turns, unseen by the caller, and must give the same bits.
 */
#ifndef FITCL_EVALUATOR_DUEL_H
#define FITCL_EVALUATOR_DUEL_H

#include "evaluator/evaluator.h"

/* What becomes of the pipeline in use. */
typedef enum fitcl_verdict {
    FITCL_UNDECIDED,
    FITCL_HOLDS,
    FITCL_YIELDS,
    FITCL_DIFFERS
} fitcl_verdict;

/* Serves any number of duels on one batch. Its pairs are for the one in use and for the rival. */
typedef struct fitcl_duel {
    fitcl_evaluator *evaluator;
    fitcl_batch batch;
    char *scores[2];
    double started;
    unsigned cancellations; /* the schedule's at that time */

    /* The rules, which may be changed after opening. */
    bool is_thorough; /* takes more and longer turns, and compares scores after `convert` */
    double hopeless;  /* a rival that takes so many times as long in two tries gets no turns */
    double deadline;  /* no turn begins after it */
    /* Unless NULL, it builds each of the two for its turn, from `settings`, and has only one. */
    fitcl_worker *builder;
    const fitcl_settings *settings[2];

    /* Of the last duel. */
    fitcl_pipeline *pipelines[2];
    double efforts[2], seconds[2]; /* the least of each; infinite for one that has not run */
    fitcl_error failure;
    bool is_fatal; /* that failure is the caller's, since it would not come again */
    size_t odd;    /* the individual whose scores differ */
} fitcl_duel;

/* False when memory runs out. Closing follows in any case, and returns a fatal failure. */
bool fitcl_duel_open(fitcl_duel *self, fitcl_evaluator *evaluator, const fitcl_batch *batch);
fitcl_status fitcl_duel_close(fitcl_duel *self, fitcl_error *error);
/* After the deadline, a cancellation or a fatal failure. */
bool fitcl_duel_is_over(fitcl_duel *self);

/*
 * NULL stands for all devices together. A rival that may be far slower starts on 1 / 2^`shift` of
 * the batch, and has lost once that shows the whole to be hopeless.
 */
fitcl_verdict fitcl_duel_hold(fitcl_duel *self, fitcl_pipeline *own, fitcl_pipeline *rival,
                              int shift);
/* Times a pipeline that has no rival yet. Infinite after a failure. */
double fitcl_duel_time(fitcl_duel *self, fitcl_pipeline *own);

#endif
