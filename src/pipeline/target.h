/* A pipeline under construction, and the parts of that job. */
#ifndef FITCL_PIPELINE_TARGET_H
#define FITCL_PIPELINE_TARGET_H

#include "pipeline/pipeline.h"

struct fitcl_target {
    fitcl_pipeline *pipeline;
    fitcl_pipeline *previous;
    const fitcl_settings *wanted;
    unsigned size_class;
    fitcl_peers *peers;
    fitcl_stages stages; /* those being built, whose shapes and tiles every kernel may mention */
    bool built;
};

/* Takes the pipeline back to no steps. */
void fitcl_pipeline_clear(fitcl_pipeline *pipeline);

/* Binds `arguments` to the step's parameters and to the buffers of earlier steps. */
fitcl_status fitcl_step_bind(fitcl_pipeline *pipeline, fitcl_step *step, fitcl_arguments arguments,
                             fitcl_error *error);
/* Chooses the group size together with the local memory. */
fitcl_status fitcl_step_plan(fitcl_target *target, fitcl_step *step, fitcl_error *error);
/* Loads the step's static data and scalars. */
fitcl_status fitcl_step_load(fitcl_target *target, fitcl_step *step, fitcl_error *error);

/* Gives the step its `wrapper`, if it has local arguments. */
fitcl_status fitcl_step_wrap(fitcl_pipeline *pipeline, fitcl_step *step, fitcl_error *error);

/* As fitcl_program_build. `peers` may be NULL. */
fitcl_status fitcl_peers_build(fitcl_peers *peers, fitcl_queue *queue, const fitcl_stage *stage,
                               const char *prelude, fitcl_program **program, fitcl_error *error);

/* The #define lines that the engine offers to a stage's source. */
void fitcl_stage_prelude(const fitcl_target *target, const fitcl_stage *stage, fitcl_text *prelude);

#endif
