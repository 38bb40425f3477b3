/* The search for the fastest settings. It knows no device, so it is tested on made-up timings. */
#ifndef FITCL_TUNE_SEARCH_H
#define FITCL_TUNE_SEARCH_H

#include "pipeline/settings.h"

enum { FITCL_MAX_TRIALS = 128, FITCL_MAX_TURNS = 16 };

/* What the search times. */
typedef struct fitcl_tunable {
    /* Takes on `wanted` as fitcl_settings_apply does, and tells what it then offers. */
    fitcl_status (*apply)(void *user, const fitcl_settings *wanted, fitcl_settings *offered,
                          fitcl_error *error);
    /* The seconds of a run under the applied settings. A failure rejects them. */
    fitcl_status (*measure)(void *user, double *seconds, fitcl_error *error);
    double (*now)(void *user);
    void *user;
} fitcl_tunable;

typedef struct fitcl_search_trial {
    fitcl_settings settings;
    double turns[FITCL_MAX_TURNS];
    size_t turn_count;
    double seconds;     /* of a typical turn */
    char rejected[256]; /* empty unless it was */
} fitcl_search_trial;

typedef struct fitcl_search {
    fitcl_search_trial trials[FITCL_MAX_TRIALS]; /* the first has the untuned settings */
    size_t count;
    size_t winner;
} fitcl_search;

/* Always times the untuned settings and `earlier`. Leaves the winner applied. */
fitcl_status fitcl_search_run(fitcl_search *search, const fitcl_tunable *tunable,
                              const fitcl_settings *earlier, double seconds, fitcl_error *error);

/* Below the median, since a disturbance only ever slows a run. Sorts `values`; count > 0. */
double fitcl_typical_seconds(double *values, size_t count);

#endif
