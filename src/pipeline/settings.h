/* The choices that a device's pipeline offers to the tuner. */
#ifndef FITCL_PIPELINE_SETTINGS_H
#define FITCL_PIPELINE_SETTINGS_H

#include <fitcl/evaluator.h>

enum { FITCL_MAX_SETTINGS = 16, FITCL_MAX_CANDIDATES = 16 };

typedef struct fitcl_setting {
    char name[48]; /* from fitcl_target_choose; "group.N" for the group size of step N */
    int64_t value;
    int64_t preferred;
    int64_t candidates[FITCL_MAX_CANDIDATES];
    size_t candidate_count;
    const char *const *value_names; /* indexed by value */
    size_t value_name_count;
} fitcl_setting;

typedef struct fitcl_value_text {
    char text[24];
} fitcl_value_text;

/* The name of one of the setting's values, or else its digits. */
fitcl_value_text fitcl_setting_format(const fitcl_setting *setting, int64_t value);

typedef struct fitcl_settings {
    fitcl_setting items[FITCL_MAX_SETTINGS];
    size_t count;
} fitcl_settings;

/* The calls below need an evaluator with nothing in flight, and a device that is in use. */

/* What the device's pipeline offered when it was last built, with the values that it got. */
const fitcl_settings *fitcl_settings_offered(const fitcl_evaluator *evaluator, size_t device);
/*
 * Builds the pipeline anew. Only names and values of `wanted` count; a setting that it lacks, or
 * whose value is no candidate, gets its preferred value. On failure the old pipeline stays.
 */
fitcl_status fitcl_settings_apply(fitcl_evaluator *evaluator, size_t device,
                                  const fitcl_settings *wanted, fitcl_error *error);
/* Stores the current values in the cache, where later evaluators find them. */
bool fitcl_settings_remember(const fitcl_evaluator *evaluator, size_t device);
/* Scores the batch on that device alone, without hooks and without counting a generation. */
fitcl_status fitcl_evaluate_on(fitcl_evaluator *evaluator, size_t device, const fitcl_batch *batch,
                               fitcl_error *error);

#endif
