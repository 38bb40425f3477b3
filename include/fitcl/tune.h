/**
 * @file
 * Timing an evaluator's settings, and remembering the fastest.
 */
#ifndef FITCL_TUNE_H
#define FITCL_TUNE_H

#include <fitcl/evaluator.h>

FITCL_BEGIN_DECLARATIONS

/** One combination of settings on one device. It is valid only during the `report` callback. */
typedef struct fitcl_trial {
    size_t struct_size;              /**< This tells which fields the library has. */
    const fitcl_device_info *device; /**< It was tried on this device. */
    const char *settings;            /**< This reads like "lanes=32 group.0=4". */
    const char *rejected;            /**< This says why it cannot be used, and is NULL if it can. */
    bool untuned;                    /**< It is what the planner chooses. */
    bool winner;                     /**< It is what the device uses from now on. */
    bool remembered; /**< The winner is in the cache, where later evaluators find it. */
    double seconds;  /**< The batch took this long. This is 0 if the trial was rejected. */
} fitcl_trial;

/** How long to tune, and whom to tell. */
typedef struct fitcl_tuning {
    size_t struct_size; /**< FITCL_TUNING() sets this. */
    /**
     * All devices together get this long, by default 20. A build or an evaluation that has begun is
     * finished, and the untuned and the current settings are always timed.
     */
    double seconds;
    /** Is called for each trial once its device is done, on the calling thread. */
    void (*report)(const fitcl_trial *trial, void *user);
    void *user; /**< This is passed to `report`. */
} fitcl_tuning;
/** Makes a fitcl_tuning from the fields that are named. */
#define FITCL_TUNING(...) FITCL_STRUCT(fitcl_tuning, __VA_ARGS__)

/**
 * Times the settings that each device offers on the genomes of `batch`, and keeps the fastest.
 * Settings under which a score of the batch changes by one bit are rejected. The batch's fitness
 * and outputs are neither needed nor written, and no generation is counted. Nothing may be in
 * flight. After a failure the device concerned has its earlier settings. `tuning` may be NULL.
 */
FITCL_API fitcl_status fitcl_tune(fitcl_evaluator *evaluator, const fitcl_batch *batch,
                                  const fitcl_tuning *tuning, fitcl_error *error);

FITCL_END_DECLARATIONS
#endif
