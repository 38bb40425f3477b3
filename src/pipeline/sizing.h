/* What a slice needs: each step's launch and each buffer's size. */
#ifndef FITCL_PIPELINE_SIZING_H
#define FITCL_PIPELINE_SIZING_H

#include "pipeline/pipeline.h"

/* The slice of one individual that callbacks see at creation. */
fitcl_slice fitcl_sample_slice(const fitcl_pipeline *pipeline, const fitcl_step *step);

/* The declared size of a buffer in global memory, for a slice whose launch is set. */
size_t fitcl_binding_elements(const fitcl_binding *binding, const fitcl_slice *slice);

/* Sizes the step's local arguments for the slice's group, and refuses more than the device has. */
fitcl_status fitcl_step_size_locals(fitcl_step *step, const fitcl_slice *slice, fitcl_error *error);

/*
 * Sets `launch` of each step and `elements` of each binding, and gives the bytes of device memory
 * that the slice takes beside its genomes. FITCL_ERROR_LIMIT says that the slice is too large.
 */
fitcl_status fitcl_pipeline_measure(fitcl_pipeline *pipeline, const fitcl_slice *slice,
                                    size_t *bytes, fitcl_error *error);

/* Runs an argument's `load` callback. */
fitcl_status fitcl_binding_call_loader(const fitcl_binding *binding, const fitcl_slice *slice,
                                       void *destination, size_t bytes, fitcl_error *error);

#endif
