/* Turning a guard that failed on a device into an error. */
#ifndef FITCL_FUNCTION_FAULTS_H
#define FITCL_FUNCTION_FAULTS_H

#include "function/translation.h"

#define FAULTS_BUFFER "fit_faults"
/* As fit_record_fault in cl/function/function_common.cl fills it. */
enum { FAULT_RECORDS = 20, FAULT_WORDS = 2 + 6 * FAULT_RECORDS };

/* For stages that are built from `emitted`, which need not outlive the call. */
fitcl_status fitcl_watch_faults(fitcl_target *target, const compilation *emitted,
                                fitcl_error *error);

/* Sets the translation's `fault_score`, unless that cannot be given. */
fitcl_status fitcl_take_fault_score(translation *function, double score, fitcl_error *error);

#endif
