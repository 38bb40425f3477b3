/* Binding a step's arguments to its parameters and wiring them to earlier steps. */
#include "pipeline/target.h"

#include "base/checked.h"
#include "descriptor/argument.h"

#include <string.h>

static fitcl_status find_index(const fitcl_step *step, const fitcl_argument *argument,
                               size_t *index, fitcl_error *error)
{
    const fitcl_kernel *kernel = &step->kernel;
    if (!argument->name) {
        *index = argument->index;
        if (*index >= kernel->parameter_count)
            return fitcl_fail(error, FITCL_ERROR_SIGNATURE, "there is no argument %zu; it has %u",
                              *index, kernel->parameter_count);
        return FITCL_OK;
    }
    for (*index = 0; kernel->parameters && *index < kernel->parameter_count; ++*index)
        if (strcmp(kernel->parameters[*index].name, argument->name) == 0)
            return FITCL_OK;
    fitcl_text names = {0};
    for (unsigned i = 0; kernel->parameters && i < kernel->parameter_count; i++)
        fitcl_text_printf(&names, "%s%s", i ? ", " : "; it has ", kernel->parameters[i].name);
    fitcl_fail(error, FITCL_ERROR_SIGNATURE, "there is no argument \"%s\"%s", argument->name,
               names.length ? names.data : "");
    fitcl_text_free(&names);
    return FITCL_ERROR_SIGNATURE;
}

static void place(fitcl_step *step, size_t index, const fitcl_argument *argument)
{
    fitcl_binding *binding = &step->bindings[index];
    binding->step = step;
    binding->argument = *argument;
    binding->argument.index = (unsigned)index;
    binding->parameter = step->native.enqueue ? NULL : &step->kernel.parameters[index];
    if (binding->parameter)
        binding->argument.name = binding->parameter->name;
}

static fitcl_status place_all(fitcl_step *step, fitcl_arguments arguments, fitcl_error *error)
{
    for (size_t i = 0; i < arguments.count; i++) {
        size_t index = i;
        fitcl_status status =
            step->native.enqueue ? FITCL_OK : find_index(step, &arguments.items[i], &index, error);
        if (status)
            return status;
        if (step->bindings[index].step)
            return fitcl_blame_binding(
                &step->bindings[index],
                fitcl_fail(error, FITCL_ERROR_SIGNATURE, "it is bound twice; remove one"), error);
        place(step, index, &arguments.items[i]);
    }
    for (size_t i = 0; i < step->binding_count; i++) {
        if (step->bindings[i].step)
            continue;
        place(step, i, &(fitcl_argument){0});
        return fitcl_blame_binding(&step->bindings[i],
                                   fitcl_fail(error, FITCL_ERROR_SIGNATURE,
                                              "it is not bound; add it to the stage's arguments"),
                                   error);
    }
    return FITCL_OK;
}

static fitcl_status fail_unknown_buffer(const fitcl_pipeline *pipeline, const char *buffer,
                                        fitcl_error *error)
{
    fitcl_text names = {0};
    for (const fitcl_binding *binding = pipeline->bindings; binding; binding = binding->next)
        if (fitcl_declares_buffer(&binding->argument))
            fitcl_text_printf(&names, "%s%s", names.length ? ", " : "; so far there are ",
                              binding->argument.buffer);
    fitcl_fail(error, FITCL_ERROR_INVALID, "no earlier stage declares a buffer \"%s\"%s", buffer,
               names.length ? names.data : "");
    fitcl_text_free(&names);
    return FITCL_ERROR_INVALID;
}

/* An allocator without a type counts whole elements of the kernel's, vectors too. */
static void adopt_parameter_type(fitcl_argument *argument, const fitcl_parameter *parameter)
{
    argument->type = parameter->type;
    size_t width = parameter->vector_width == 3 ? 4 : parameter->vector_width;
    fitcl_size *size = &argument->size;
    size_t *terms[] = {&size->fixed,    &size->per_individual, &size->per_gene,
                       &size->per_item, &size->per_group,      &size->per_tile_cell};
    for (size_t i = 0; i < FITCL_COUNT_OF(terms); i++)
        *terms[i] = fitcl_saturating_multiply(*terms[i], width);
}

static fitcl_status require_type(fitcl_argument *argument, fitcl_type type, const char *what,
                                 fitcl_error *error)
{
    if (argument->type && argument->type != type)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "its `type` is %s, but %s %s",
                          fitcl_type_name(argument->type), what, fitcl_type_name(type));
    argument->type = type;
    return FITCL_OK;
}

static fitcl_status fill_type(const fitcl_pipeline *pipeline, fitcl_binding *binding,
                              fitcl_error *error)
{
    fitcl_argument *argument = &binding->argument;
    const fitcl_descriptor *descriptor = pipeline->descriptor;
    if (argument->kind == (descriptor->ragged ? FITCL_GENOME_STRIDE : FITCL_OFFSETS))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "ragged genomes have FITCL_OFFSETS, and the others FITCL_GENOME_STRIDE");
    if (argument->kind == FITCL_GENOMES)
        return require_type(argument, descriptor->gene_type, "the genes are", error);
    if (argument->kind == FITCL_INDICES || argument->kind == FITCL_OFFSETS)
        return require_type(argument, FITCL_U32, "the built-in is", error);
    if (argument->kind == FITCL_INPUT) {
        binding->source = fitcl_pipeline_find(pipeline, argument->buffer);
        if (!binding->source || binding->source->step == binding->step)
            return fail_unknown_buffer(pipeline, argument->buffer, error);
        argument->channels = binding->source->argument.channels;
        return require_type(argument, binding->source->argument.type, "the buffer holds", error);
    }
    if (!argument->type && binding->parameter && argument->count &&
        binding->parameter->vector_width > 1)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "a `count` callback for vectors needs the `type` that it counts");
    if (!argument->type && binding->parameter)
        adopt_parameter_type(argument, binding->parameter);
    return FITCL_OK;
}

static fitcl_status bind_one(fitcl_pipeline *pipeline, fitcl_binding *binding, fitcl_error *error)
{
    fitcl_argument *argument = &binding->argument;
    fitcl_status status = fitcl_argument_check(argument, error);
    if (status)
        return status;
    if (!argument->buffer)
        argument->buffer = argument->name;
    if (argument->channels && !fitcl_pipeline_device(pipeline)->images)
        return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED, "the device has no images");
    if (argument->size.per_tile_cell &&
        !(binding->step->work && binding->step->work->tile.interior.rank))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "it is sized per tile cell, but the stage's work has no `tile`");
    if (fitcl_declares_buffer(argument) && fitcl_pipeline_find(pipeline, argument->buffer))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the buffer \"%s\" is declared already; read it with FITCL_INPUT, or "
                          "give this one another `buffer` name",
                          argument->buffer);
    if ((status = fill_type(pipeline, binding, error)) ||
        (binding->parameter &&
         (status = fitcl_argument_match(argument, binding->parameter, error))))
        return status;
    fitcl_binding **end = &pipeline->bindings;
    while (*end)
        end = &(*end)->next;
    *end = binding;
    binding->number = pipeline->binding_count++;
    return FITCL_OK;
}

static fitcl_binding *find_measurable(const fitcl_pipeline *pipeline, fitcl_step *step,
                                      const char *buffer)
{
    for (size_t i = 0; i < step->binding_count; i++) {
        const fitcl_argument *own = &step->bindings[i].argument;
        if ((own->kind == FITCL_LOCAL || own->kind == FITCL_GENOMES) &&
            strcmp(own->buffer, buffer) == 0)
            return &step->bindings[i];
    }
    return fitcl_pipeline_find(pipeline, buffer);
}

/* Lengths and offsets may name a buffer of their own step, so they come after all of those. */
static fitcl_status wire_within_step(const fitcl_pipeline *pipeline, fitcl_binding *binding,
                                     fitcl_error *error)
{
    const fitcl_argument *argument = &binding->argument;
    if (argument->kind != FITCL_LENGTH && !argument->offsets)
        return FITCL_OK;
    const char *name = argument->offsets ? argument->offsets : argument->buffer;
    if (!(binding->source = find_measurable(pipeline, binding->step, name)))
        return fail_unknown_buffer(pipeline, name, error);
    const fitcl_argument *named = &binding->source->argument;
    if (argument->offsets && (named->type != FITCL_U32 || named->channels ||
                              (named->kind != FITCL_SCRATCH && named->kind != FITCL_RESULT) ||
                              !(named->count || (named->size.per_individual && named->size.fixed))))
        return fitcl_fail(
            error, FITCL_ERROR_INVALID,
            "its offsets \"%s\" must be uint32 scratch or a result of count + 1 elements", name);
    return FITCL_OK;
}

fitcl_status fitcl_step_bind(fitcl_pipeline *pipeline, fitcl_step *step, fitcl_arguments arguments,
                             fitcl_error *error)
{
    size_t count = step->native.enqueue ? arguments.count : step->kernel.parameter_count;
    if (!(step->bindings = fitcl_arena_allocate(&pipeline->arena, count, sizeof *step->bindings)))
        return fitcl_fail_memory(error);
    step->binding_count = count;
    fitcl_status status = place_all(step, arguments, error);
    for (size_t i = 0; i < count && !status; i++)
        status = fitcl_blame_binding(&step->bindings[i],
                                     bind_one(pipeline, &step->bindings[i], error), error);
    for (size_t i = 0; i < count && !status; i++)
        status = fitcl_blame_binding(&step->bindings[i],
                                     wire_within_step(pipeline, &step->bindings[i], error), error);
    return status;
}
