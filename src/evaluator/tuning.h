/* Trying the settings of a device's pipeline, for the tuner and for trials. */
#ifndef FITCL_EVALUATOR_TUNING_H
#define FITCL_EVALUATOR_TUNING_H

#include "pipeline/settings.h"

/* The calls below need an evaluator with nothing in flight, and a device that is in use. */

/* Makes the calls below concern the size of that batch, where the size matters. */
void fitcl_settings_suit(fitcl_evaluator *evaluator, size_t device, const fitcl_batch *batch);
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

#endif
