/* Timing an evaluator's settings, and remembering the fastest. */
#ifndef FITCL_TUNE_H
#define FITCL_TUNE_H

#include <fitcl/evaluator.h>

FITCL_BEGIN_DECLARATIONS

/* One combination of settings on one device. Valid only during the `report` callback. */
typedef struct fitcl_trial {
    size_t struct_size;
    const fitcl_device_info *device;
    const char *settings; /* such as "lanes=32 group.0=4" */
    const char *rejected; /* why it cannot be used; NULL when it can */
    bool untuned;         /* what the planner chooses */
    bool winner;
    bool remembered; /* the winner is in the cache, where later evaluators find it */
    double seconds;  /* for the batch; 0 when rejected */
} fitcl_trial;

typedef struct fitcl_tuning {
    size_t struct_size;
    /*
     * For all devices together; default 20. A build or an evaluation that has begun is finished,
     * and the untuned and the current settings are always timed.
     */
    double seconds;
    /* For each trial once its device is done, on the calling thread. */
    void (*report)(const fitcl_trial *trial, void *user);
    void *user;
} fitcl_tuning;
#define FITCL_TUNING(...) FITCL_STRUCT(fitcl_tuning, __VA_ARGS__)

/*
 * Times the settings that each device offers on the genomes of `batch`, and keeps the fastest.
 * Settings under which a score of the batch changes by one bit are rejected. The batch's fitness
 * and outputs are neither needed nor written, and no generation is counted. Nothing may be in
 * flight. After a failure the device concerned has its earlier settings. `tuning` may be NULL.
 */
FITCL_API fitcl_status fitcl_tune(fitcl_evaluator *evaluator, const fitcl_batch *batch,
                                  const fitcl_tuning *tuning, fitcl_error *error);

FITCL_END_DECLARATIONS
#endif
