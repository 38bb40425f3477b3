/* The search for a worker's fastest settings. It lists candidates, and duels decide among them. */
#ifndef FITCL_TUNE_SEARCH_H
#define FITCL_TUNE_SEARCH_H

#include "evaluator/duel.h"

enum { FITCL_MAX_TRIALS = 128 };

typedef struct fitcl_search_trial {
    fitcl_settings settings;
    double seconds;     /* of its fastest run */
    bool is_close;      /* it lost by little, and has had no second chance yet */
    char rejected[256]; /* empty unless it was */
} fitcl_search_trial;

typedef struct fitcl_search {
    fitcl_duel duel;
    fitcl_worker *worker;
    fitcl_search_trial trials[FITCL_MAX_TRIALS]; /* the first has the untuned settings */
    size_t count, winner;
} fitcl_search;

/*
 * Needs the duel open. Always times the untuned settings and the present ones. Leaves the worker
 * with the winner, or with the present ones after a failure, which is then the duel's fatal one.
 */
void fitcl_search_run(fitcl_search *self, fitcl_worker *worker, double seconds);

#endif
