/*
 * Scoring part of a job outside the evaluator's own devices. What is exported here serves
 * libfitcl-mpi of the same version alone, and is no part of the API.
 */
#ifndef FITCL_EVALUATOR_DELEGATE_H
#define FITCL_EVALUATOR_DELEGATE_H

#include "slice/job.h"

/* Carries the work of the remote scorers that it has enlisted. It runs on the caller's thread. */
typedef struct fitcl_delegate fitcl_delegate;
struct fitcl_delegate {
    /* Moves the jobs in flight on. Returns the seconds until its next turn; 0 if it needs none. */
    double (*advance)(fitcl_delegate *delegate);
    /* Adds its part in a finished job to the statistics. */
    void (*record)(fitcl_delegate *delegate, size_t job_index);
    /* Follows a fitcl_evaluator_set_data that succeeded here. */
    fitcl_status (*replace)(fitcl_delegate *delegate, const char *name, const void *values,
                            size_t bytes, fitcl_error *error);
    void (*release)(fitcl_delegate *delegate);
    /* They follow the evaluator's own, up to the `devices` of its statistics. */
    fitcl_device_statistics *devices;
};

/*
 * Scores a part of another evaluator's job. That one gathers, so the results stay as the kernels
 * left them, ragged ones in the sinks of `*job`, which lasts until the next batch.
 */
FITCL_API fitcl_status fitcl_evaluate_part(fitcl_evaluator *evaluator, const fitcl_batch *batch,
                                           const fitcl_part *part, const fitcl_job **job,
                                           fitcl_error *error);

/* One piece of static data, or a scalar. */
typedef struct fitcl_digest {
    char name[128]; /* cut short if need be */
    uint64_t hash;
    uint64_t device; /* stands for the model of device, where the data may depend on it; or is 0 */
} fitcl_digest;
enum { FITCL_MOST_DIGESTS = 128 };

/* Says that the `values` which `specialize` gives do not depend on the device. */
void fitcl_vouch_for_data(fitcl_evaluator *evaluator);
/* Of what the first device in use holds now. */
FITCL_API fitcl_status fitcl_digest_data(const fitcl_evaluator *evaluator, fitcl_digest *digests,
                                         size_t *count, fitcl_error *error);
/* Refuses batches until the data of that number among the digests has been replaced. */
FITCL_API void fitcl_digest_dispute(fitcl_evaluator *evaluator, size_t number, int rank);

#endif
