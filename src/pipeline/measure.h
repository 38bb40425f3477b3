/* What a slice needs: each step's launch and each buffer's size. */
#ifndef FITCL_PIPELINE_MEASURE_H
#define FITCL_PIPELINE_MEASURE_H

#include "pipeline/pipeline.h"

/* The slice of one individual that callbacks see at creation. */
fitcl_slice fitcl_sample_slice(const fitcl_pipeline *pipeline, const fitcl_step *step);

/* The declared size of a buffer in global memory, for a slice whose launch is set. */
size_t fitcl_binding_elements(const fitcl_binding *binding, const fitcl_slice *slice);

/*
 * Sizes the step's local arguments for the slice's group, and refuses more than the device has.
 * `elements` follows the step's bindings, and may be NULL.
 */
fitcl_status fitcl_step_size_locals(const fitcl_step *step, const fitcl_slice *slice,
                                    size_t *elements, fitcl_error *error);

/* How a pipeline runs one slice. */
typedef struct fitcl_slice_plan {
    fitcl_launch *launches; /* by the step's number */
    size_t *elements;       /* by the binding's */
    size_t bytes;           /* of device memory, beside the genomes and the static data */
    size_t count, genes;    /* of the slice; 0 while the plan is not complete */
} fitcl_slice_plan;

/* Room for one. A lack of memory shows in the arena. */
fitcl_slice_plan fitcl_slice_plan_allocate(const fitcl_pipeline *pipeline, fitcl_arena *arena);
/* Fills `plan`. FITCL_ERROR_LIMIT says that the slice is too large. */
fitcl_status fitcl_pipeline_measure(const fitcl_pipeline *pipeline, const fitcl_slice *slice,
                                    fitcl_slice_plan *plan, fitcl_error *error);

static inline size_t fitcl_planned_bytes(const fitcl_slice_plan *plan, const fitcl_binding *binding)
{
    return fitcl_binding_bytes(binding, plan->elements[binding->number]);
}

/* Runs an argument's `load` callback, for a slice whose launch is set. */
fitcl_status fitcl_binding_call_loader(const fitcl_binding *binding, const fitcl_slice *slice,
                                       void *destination, size_t bytes, fitcl_error *error);

#endif
