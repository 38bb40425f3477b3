/* Turning stages into steps. */
#include "pipeline/target.h"

#include "base/checked.h"
#include "descriptor/copy.h"

#include <string.h>

const fitcl_device_info *fitcl_target_device(const fitcl_target *target)
{
    return fitcl_pipeline_device(target->pipeline);
}

const fitcl_descriptor *fitcl_target_descriptor(const fitcl_target *target)
{
    return target->pipeline->descriptor;
}

fitcl_queue *fitcl_target_queue(fitcl_target *target)
{
    return &target->pipeline->port->queues[0];
}

uint64_t fitcl_target_memory_limit(const fitcl_target *target)
{
    return target->pipeline->port->memory_limit;
}

const fitcl_argument *fitcl_target_find(const fitcl_target *target, const char *buffer)
{
    const fitcl_binding *binding = buffer ? fitcl_pipeline_find(target->pipeline, buffer) : NULL;
    return binding ? &binding->argument : NULL;
}

void fitcl_target_explain(fitcl_target *target, size_t lanes, const char *reason)
{
    target->pipeline->lanes = fitcl_max(lanes, 1);
    fitcl_copy_string(target->pipeline->reason, sizeof target->pipeline->reason,
                      reason ? reason : "");
}

void fitcl_target_explain_group(fitcl_target *target, const char *kernel, const char *sentence)
{
    for (fitcl_step *step = target->pipeline->steps; step; step = step->next)
        if (strcmp(step->name, kernel) == 0)
            step->stage_reason = sentence;
}

void fitcl_target_add_notes(fitcl_target *target, const char *lines)
{
    target->pipeline->notes = fitcl_arena_string(&target->pipeline->arena, lines);
}

fitcl_arena *fitcl_target_arena(fitcl_target *target)
{
    return &target->pipeline->arena;
}

void fitcl_target_pass_first(fitcl_target *target, unsigned argument)
{
    target->pipeline->first = &target->pipeline->steps->bindings[argument];
}

void fitcl_target_mark_faults(fitcl_target *target)
{
    target->pipeline->faulted = fitcl_pipeline_find(target->pipeline, FITCL_FAULTED);
}

void fitcl_target_watch(fitcl_target *target, const char *buffer, fitcl_watcher watcher,
                        const void *user)
{
    target->pipeline->watched = fitcl_pipeline_find(target->pipeline, buffer);
    target->pipeline->watcher = watcher;
    target->pipeline->watcher_user = user;
}

static fitcl_copier copier_for(fitcl_target *target, fitcl_error *error)
{
    return (fitcl_copier){.arena = &target->pipeline->arena, .error = error};
}

static fitcl_status append_step(fitcl_pipeline *pipeline, const char *name, fitcl_step **step,
                                fitcl_error *error)
{
    if (pipeline->step_count == FITCL_MAX_STEPS)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "an evaluation is limited to %d kernels",
                          FITCL_MAX_STEPS);
    const char *kept = fitcl_arena_string(&pipeline->arena, name);
    if (!kept || !(*step = fitcl_arena_allocate(&pipeline->arena, 1, sizeof **step)))
        return fitcl_fail_memory(error);
    (*step)->name = kept;
    fitcl_step **end = &pipeline->steps;
    while (*end)
        end = &(*end)->next;
    *end = *step;
    (*step)->number = pipeline->step_count++;
    return FITCL_OK;
}

static fitcl_status compile(fitcl_target *target, fitcl_step *step, const fitcl_stage *given,
                            fitcl_error *error)
{
    fitcl_stage stage = *given;
    if (!stage.source && !stage.path) {
        stage.source = target->pipeline->descriptor->source;
        stage.path = target->pipeline->descriptor->path;
    }
    fitcl_queue *queue = fitcl_target_queue(target);
    for (size_t i = 0; i < stage.arguments.count; i++)
        if (stage.arguments.items[i].type == FITCL_F64 && !queue->info.fp64)
            return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                              "an argument is float64, and the device has no fp64");
    fitcl_text prelude = {0};
    fitcl_stage_prelude(target, given, &prelude);
    fitcl_status status = prelude.failed ? fitcl_fail_memory(error)
                                         : fitcl_peers_build(target->peers, queue, &stage,
                                                             prelude.data, &step->program, error);
    fitcl_text_free(&prelude);
    return status ? status
                  : fitcl_kernel_open(&step->kernel, queue, step->program, step->name, error);
}

static fitcl_status add_copied(fitcl_target *target, const fitcl_stage *stage, fitcl_error *error)
{
    if (stage->operation)
        return stage->operation->expand(target, stage, error);
    fitcl_step *step = NULL;
    fitcl_status status = append_step(target->pipeline, stage->kernel, &step, error);
    if (status)
        return status;
    step->work = stage->work;
    if (!(status = compile(target, step, stage, error)) &&
        !(status = fitcl_step_bind(target->pipeline, step, stage->arguments, error)) &&
        !(status = fitcl_step_load(target, step, error)))
        status = fitcl_step_plan(target, step, error);
    if (!status && target->pipeline->port->checks)
        status = fitcl_step_wrap(target->pipeline, step, error);
    return fitcl_blame_step(step, status, error);
}

fitcl_status fitcl_target_add_native(fitcl_target *target, const fitcl_native_step *native,
                                     fitcl_error *error)
{
    const fitcl_copier copier = copier_for(target, error);
    fitcl_step *step = NULL;
    fitcl_status status = append_step(target->pipeline, native->name, &step, error);
    if (status) {
        if (native->release)
            native->release(native->state);
        return status;
    }
    step->native = *native;
    step->kernel.info.struct_size = sizeof step->kernel.info;
    if (!(status = fitcl_copy_arguments(&copier, &step->native.arguments)) &&
        !(status = fitcl_step_bind(target->pipeline, step, step->native.arguments, error)))
        status = fitcl_step_load(target, step, error);
    return fitcl_blame_step(step, status, error);
}

/* A failed attempt's steps are gone, and so are the settings that they offered. */
static void forget_group_settings(fitcl_settings *settings)
{
    size_t kept = 0;
    for (size_t i = 0; i < settings->count; i++)
        if (strncmp(settings->items[i].name, "group.", strlen("group.")) != 0 &&
            strncmp(settings->items[i].name, "width.", strlen("width.")) != 0)
            settings->items[kept++] = settings->items[i];
    settings->count = kept;
}

fitcl_status fitcl_target_build(fitcl_target *target, fitcl_stages stages, fitcl_error *error)
{
    fitcl_pipeline_clear(target->pipeline);
    target->pipeline->watched = target->pipeline->faulted = target->pipeline->first = NULL;
    forget_group_settings(&target->pipeline->settings);
    const fitcl_copier copier = copier_for(target, error);
    fitcl_status status = fitcl_copy_stages(&copier, &stages);
    target->stages = stages;
    for (size_t i = 0; i < stages.count && !status; i++)
        status = add_copied(target, &stages.items[i], error);
    target->built = !status;
    return status;
}
