/* The lists of steps and bindings. */
#include "pipeline/target.h"

#include "descriptor/argument.h"

#include <stdlib.h>
#include <string.h>

fitcl_binding *fitcl_pipeline_find(const fitcl_pipeline *pipeline, const char *buffer)
{
    for (fitcl_binding *binding = pipeline->bindings; binding; binding = binding->next)
        if (fitcl_declares_buffer(&binding->argument) &&
            strcmp(binding->argument.buffer, buffer) == 0)
            return binding;
    return NULL;
}

fitcl_status fitcl_blame_step(const fitcl_step *step, fitcl_status status, fitcl_error *error)
{
    if (!status || !error || *error->kernel)
        return status;
    fitcl_error_prefix(error, "%s \"%s\": ", step->native.enqueue ? "stage" : "kernel", step->name);
    fitcl_copy_string(error->kernel, sizeof error->kernel, step->name);
    return status;
}

fitcl_status fitcl_blame_binding(const fitcl_binding *binding, fitcl_status status,
                                 fitcl_error *error)
{
    if (!status || !error)
        return status;
    const fitcl_step *step = binding->step;
    fitcl_error_prefix(error,
                       "%s \"%s\", argument %u (%s): ", step->native.enqueue ? "stage" : "kernel",
                       step->name, binding->argument.index, binding->argument.name);
    fitcl_copy_string(error->kernel, sizeof error->kernel, step->name);
    error->argument = (int)binding->argument.index;
    return status;
}

void fitcl_pipeline_clear(fitcl_pipeline *pipeline)
{
    for (fitcl_binding *binding = pipeline->bindings; binding; binding = binding->next)
        if (!binding->inherited)
            fitcl_store_release(pipeline->port, &binding->data);
    for (fitcl_step *step = pipeline->steps; step; step = step->next) {
        fitcl_kernel_close(&step->kernel);
        fitcl_program_destroy(step->program);
        if (step->native.release)
            step->native.release(step->native.state);
        fitcl_kernel_close(&step->wrapper);
        fitcl_program_destroy(step->wrapper_program);
    }
    fitcl_arena_free(&pipeline->arena);
    pipeline->notes = NULL;
    pipeline->steps = NULL;
    pipeline->bindings = NULL;
    pipeline->step_count = pipeline->binding_count = pipeline->static_bytes = 0;
    pipeline->granule = pipeline->least_wave = pipeline->widest_wave = 0;
}
