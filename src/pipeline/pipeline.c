/* A pipeline's life. */
#include "pipeline/target.h"

#include "base/checked.h"
#include "descriptor/argument.h"
#include "pipeline/measure.h"

#include <stdlib.h>
#include <string.h>

void fitcl_pipeline_destroy(fitcl_pipeline *pipeline)
{
    if (pipeline)
        fitcl_pipeline_clear(pipeline);
    free(pipeline);
}

static void survey_genomes(fitcl_pipeline *pipeline, const fitcl_binding *genomes)
{
    bool has_stride = false;
    for (size_t i = 0; i < genomes->step->binding_count; i++)
        has_stride |= genomes->step->bindings[i].argument.kind == FITCL_GENOME_STRIDE;
    pipeline->reads_genomes = true;
    pipeline->takes_stride &= has_stride;

    const fitcl_parameter *parameter = genomes->parameter;
    size_t alignment = 0;
    if (parameter && parameter->type)
        alignment =
            fitcl_type_bytes(parameter->type, fitcl_round_up(parameter->vector_width,
                                                             parameter->vector_width == 3 ? 4 : 1));
    else if (parameter && strcmp(parameter->type_name, "void") != 0)
        alignment = 16; /* a struct, whose members are unknown */
    pipeline->genome_alignment = fitcl_max(pipeline->genome_alignment, alignment);
}

/* A `count` callback is asked for a small slice and a large one, since it may round up. */
static bool grows_with_slice(const fitcl_pipeline *pipeline, const fitcl_binding *binding)
{
    enum { MANY = 1 << 16 };
    const fitcl_argument *argument = &binding->argument;
    if (fitcl_size_follows_slice(&argument->size))
        return true;
    fitcl_slice one = fitcl_sample_slice(pipeline, binding->step), many = one;
    many.count = MANY;
    many.genes = fitcl_saturating_multiply(one.genes, MANY);
    return argument->count &&
           argument->count(&one, argument->user) != argument->count(&many, argument->user);
}

/* Sums up what the scheduler needs to know of the bindings. */
static void survey(fitcl_pipeline *pipeline)
{
    pipeline->takes_stride = true;
    pipeline->genome_alignment = fitcl_type_bytes(pipeline->descriptor->gene_type, 1);
    for (fitcl_binding *binding = pipeline->bindings; binding; binding = binding->next) {
        const fitcl_argument *argument = &binding->argument;
        if (argument->kind == FITCL_GENOMES)
            survey_genomes(pipeline, binding);
        const char *named = pipeline->descriptor->fitness_result;
        pipeline->has_native_steps |= binding->step->native.enqueue != NULL;
        pipeline->has_effects |=
            argument->load && argument->kind != FITCL_DATA && !pipeline->has_pure_loaders;
        pipeline->asks_for_sizes |=
            argument->count || (binding->step->work && binding->step->work->compute);
        if (binding->columns && (!named || strcmp(argument->buffer, named) == 0))
            pipeline->fitness = binding;
        pipeline->reads_offsets |= argument->kind == FITCL_OFFSETS;
        pipeline->reads_indices |= argument->kind == FITCL_INDICES;
        if (argument->kind == FITCL_SEED)
            pipeline->tells_twins_apart = "draws random numbers";
        else if (argument->kind == FITCL_INDICES && !pipeline->tells_twins_apart)
            pipeline->tells_twins_apart = "reads its individual's index";
        else if (argument->kind == FITCL_GENERATION_DATA && grows_with_slice(pipeline, binding))
            pipeline->tells_twins_apart = "reads data per individual";
    }
    for (const fitcl_step *step = pipeline->steps; step; step = step->next)
        pipeline->has_effects |= step->program && fitcl_program_prints(step->program);
    /* Native steps alone say nothing of how they fill the device. */
    pipeline->granule = fitcl_max(pipeline->granule, 1);
    if (!pipeline->least_wave)
        pipeline->least_wave = pipeline->widest_wave =
            fitcl_max(fitcl_pipeline_device(pipeline)->compute_units, 1);
}

void fitcl_pipeline_take_data(fitcl_pipeline *pipeline, fitcl_pipeline *other)
{
    for (fitcl_binding *own = pipeline->bindings; own && other; own = own->next) {
        fitcl_binding *owner =
            own->inherited ? fitcl_pipeline_find(other, own->argument.buffer) : NULL;
        if (!owner || owner->inherited || owner->data.memory != own->data.memory)
            continue;
        own->torn = owner->torn;
        own->inherited = false;
        owner->inherited = true;
    }
}

static fitcl_status build(fitcl_target *target, fitcl_error *error)
{
    fitcl_pipeline *pipeline = target->pipeline;
    const fitcl_descriptor *descriptor = pipeline->descriptor;
    if (descriptor->gene_type == FITCL_F64 && !fitcl_pipeline_device(pipeline)->fp64)
        return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                          "the genes are float64, and the device has no fp64");
    fitcl_error trouble = {.argument = -1, .message = "the `specialize` callback failed"};
    trouble.status = descriptor->specialize
                         ? descriptor->specialize(target, descriptor->user, &trouble)
                         : fitcl_target_build(target, descriptor->stages, &trouble);
    if (trouble.status)
        return fitcl_error_pass(error, &trouble);
    if (!target->built)
        return fitcl_fail(
            error, FITCL_ERROR_INVALID,
            "the `specialize` callback returned without a successful fitcl_target_build");
    survey(pipeline);
    if (!pipeline->fitness && descriptor->fitness_result)
        return fitcl_fail(
            error, FITCL_ERROR_INVALID,
            "`fitness_result` is \"%s\", but no stage has a FITCL_RESULT of that name with "
            "columns per individual",
            descriptor->fitness_result);
    if (!pipeline->fitness)
        return fitcl_fail(
            error, FITCL_ERROR_INVALID,
            "no stage has a FITCL_RESULT with columns per individual to serve as the fitness");
    return FITCL_OK;
}

fitcl_status fitcl_pipeline_create(fitcl_port *port, const fitcl_descriptor *descriptor,
                                   const fitcl_settings *wanted, unsigned size_class,
                                   fitcl_pipeline *previous, fitcl_peers *peers,
                                   fitcl_pipeline **pipeline, fitcl_error *error)
{
    fitcl_pipeline *created = calloc(1, sizeof *created);
    if (!created)
        return fitcl_fail_memory(error);
    created->port = port;
    created->descriptor = descriptor;
    created->lanes = 1;
    fitcl_status status = build(&(fitcl_target){.pipeline = created,
                                                .previous = previous,
                                                .wanted = wanted,
                                                .size_class = size_class,
                                                .peers = peers},
                                error);
    if (status) {
        fitcl_pipeline_destroy(created);
        return status;
    }
    *pipeline = created;
    return FITCL_OK;
}
