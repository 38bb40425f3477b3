/* One trial of the property that the way a batch is split changes no byte of its results. */
#ifndef TESTS_IDENTITY_TRIAL_H
#define TESTS_IDENTITY_TRIAL_H

#include "subject.h"

/* What the trials so far have really exercised: counts of batches. */
typedef struct trial_coverage {
    size_t batches, chunked, deduplicated, on_several_devices, on_last_device;
} trial_coverage;

typedef struct trial {
    uint64_t seed;    /* of the subject */
    uint64_t variant; /* seeds the options; ranks may differ in it */
    size_t devices;   /* the first so many of the machine */
    /* NULL without MPI. Called on all ranks, of which those that do not lead then stop. */
    fitcl_status (*join)(fitcl_evaluator *evaluator, fitcl_error *error);
    bool leads;
    trial_coverage *coverage;
} trial;

/*
 * Scores three generations, and compares each with plain C; or, for a fitness function, with one
 * device on default options. The error says how to repeat the trial.
 */
fitcl_status trial_run(const trial *self, fitcl_error *error);

#endif
