/* What is settled once per device: static data, scalars and the columns of results. */
#include "base/checked.h"
#include "base/element.h"
#include "descriptor/argument.h"
#include "pipeline/measure.h"
#include "pipeline/target.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

bool fitcl_binding_is_static(const fitcl_binding *binding)
{
    const fitcl_argument *argument = &binding->argument;
    return argument->kind == FITCL_DATA || (argument->kind == FITCL_SCALAR && !argument->load);
}

static bool is_replaceable(const fitcl_binding *binding, const char *name)
{
    return fitcl_binding_is_static(binding) && strcmp(binding->argument.buffer, name) == 0;
}

/* Its equal in the pipeline that this one replaces. */
static const fitcl_binding *find_predecessor(const fitcl_target *target,
                                             const fitcl_binding *binding)
{
    for (const fitcl_binding *old = target->previous ? target->previous->bindings : NULL; old;
         old = old->next)
        if (is_replaceable(old, binding->argument.buffer) &&
            old->argument.kind == binding->argument.kind &&
            old->argument.channels == binding->argument.channels &&
            fitcl_static_bytes(old) == fitcl_static_bytes(binding))
            return old;
    return NULL;
}

static fitcl_status upload(fitcl_pipeline *pipeline, fitcl_binding *binding, const void *values,
                           fitcl_error *error)
{
    fitcl_queue *queue = &pipeline->port->queues[0];
    fitcl_status status = fitcl_store_write(queue, &binding->data, &binding->argument, values,
                                            fitcl_static_bytes(binding), NULL, error);
    return status ? status : fitcl_queue_finish(queue, error);
}

static fitcl_status fill_data(fitcl_pipeline *pipeline, fitcl_binding *binding, fitcl_error *error)
{
    const fitcl_argument *argument = &binding->argument;
    if (argument->values && !argument->row_stride)
        return upload(pipeline, binding, argument->values, error);
    size_t bytes = fitcl_static_bytes(binding);
    void *packed = calloc(fitcl_max(bytes, 1), 1);
    if (!packed)
        return fitcl_fail_memory(error);
    fitcl_slice slice = fitcl_sample_slice(pipeline, binding->step);
    fitcl_status status = FITCL_OK;
    if (argument->load)
        status = fitcl_binding_call_loader(binding, &slice, packed, bytes, error);
    else
        fitcl_argument_pack(argument, packed, bytes);
    if (!status)
        status = upload(pipeline, binding, packed, error);
    free(packed);
    return status;
}

/* The caller frees `*values`, also after a failure. */
static fitcl_status download(const fitcl_pipeline *pipeline, const fitcl_binding *binding,
                             void **values, fitcl_error *error)
{
    size_t bytes = fitcl_static_bytes(binding);
    if (!(*values = malloc(fitcl_max(bytes, 1))))
        return fitcl_fail_memory(error);
    fitcl_queue *queue = &pipeline->port->queues[0];
    fitcl_status status =
        fitcl_store_read(queue, &binding->data, &binding->argument, *values, bytes, NULL, error);
    return status ? status : fitcl_queue_finish(queue, error);
}

static fitcl_status copy_data(fitcl_pipeline *pipeline, fitcl_binding *binding,
                              const fitcl_pipeline *other, const fitcl_binding *original,
                              fitcl_error *error)
{
    void *values;
    fitcl_status status = download(other, original, &values, error);
    if (!status)
        status = upload(pipeline, binding, values, error);
    free(values);
    return status;
}

fitcl_status fitcl_binding_hash(const fitcl_pipeline *pipeline, const fitcl_binding *binding,
                                uint64_t *hash, fitcl_error *error)
{
    void *values = NULL;
    fitcl_status status = binding->scalar ? FITCL_OK : download(pipeline, binding, &values, error);
    if (!status)
        *hash = XXH64(binding->scalar ? binding->scalar : values, fitcl_static_bytes(binding), 0);
    free(values);
    return status;
}

static fitcl_status load_data(fitcl_target *target, fitcl_binding *binding, fitcl_error *error)
{
    fitcl_pipeline *pipeline = target->pipeline;
    fitcl_slice slice = fitcl_sample_slice(pipeline, binding->step);
    binding->static_elements = fitcl_binding_elements(binding, &slice);
    size_t bytes = fitcl_static_bytes(binding);
    pipeline->static_bytes = fitcl_saturating_add(pipeline->static_bytes, bytes);
    uint64_t limit =
        pipeline->port->memory_limit ? pipeline->port->memory_limit : slice.device->global_bytes;
    if (pipeline->static_bytes > limit)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "static data comes to %zu bytes, above the memory limit of %llu",
                          pipeline->static_bytes, (unsigned long long)limit);
    const fitcl_binding *old = find_predecessor(target, binding);
    binding->torn = old && old->torn;
    if (old && target->previous->port == pipeline->port) {
        binding->data = old->data;
        binding->inherited = true;
        return FITCL_OK;
    }
    fitcl_status status =
        fitcl_store_reserve(pipeline->port, &binding->data, bytes, &binding->argument, error);
    if (status)
        return status;
    return old ? copy_data(pipeline, binding, target->previous, old, error)
               : fill_data(pipeline, binding, error);
}

static fitcl_status check_struct_size(fitcl_target *target, const fitcl_binding *binding,
                                      fitcl_error *error)
{
    const char *type_name = binding->parameter->type_name;
    size_t bytes = fitcl_static_bytes(binding);
    bool has_size = false;
    fitcl_status status = fitcl_program_type_has_size(
        target->pipeline->port->queues, binding->step->program, type_name, bytes, &has_size, error);
    if (status || has_size)
        return status;
    return fitcl_fail(error, FITCL_ERROR_SIGNATURE,
                      "declared %s, whose size is not the %zu bytes of its value", type_name,
                      bytes);
}

static fitcl_status load_scalar(fitcl_target *target, fitcl_binding *binding, fitcl_error *error)
{
    const fitcl_argument *argument = &binding->argument;
    binding->static_elements = argument->size.fixed;
    size_t bytes = fitcl_static_bytes(binding);
    if (!bytes || bytes > FITCL_LARGEST_SCALAR)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "a scalar has 1 to %d bytes, not %zu",
                          FITCL_LARGEST_SCALAR, bytes);
    if (!(binding->scalar = fitcl_arena_allocate(&target->pipeline->arena, bytes, 1)))
        return fitcl_fail_memory(error);
    const fitcl_binding *old = find_predecessor(target, binding);
    binding->torn = old && old->torn;
    binding->replaced = old && old->replaced;
    if (binding->replaced || argument->values)
        memcpy(binding->scalar, binding->replaced ? old->scalar : argument->values, bytes);
    for (size_t i = 0; !binding->replaced && !argument->values && i < binding->static_elements; i++)
        if (!fitcl_element_store(argument->type, binding->scalar, i, argument->number))
            return fitcl_fail(error, FITCL_ERROR_INVALID, "%s cannot hold the number %.17g",
                              fitcl_type_name(argument->type), argument->number);
    return binding->parameter && !binding->parameter->type
               ? check_struct_size(target, binding, error)
               : FITCL_OK;
}

static size_t count_columns(const fitcl_pipeline *pipeline, const fitcl_binding *binding)
{
    const fitcl_argument *argument = &binding->argument;
    if (argument->offsets || (argument->size.per_gene && pipeline->descriptor->ragged))
        return 0;
    fitcl_slice slice = fitcl_sample_slice(pipeline, binding->step);
    size_t columns =
        fitcl_saturating_add(argument->size.per_individual,
                             fitcl_saturating_multiply(argument->size.per_gene, slice.genes));
    return columns || !argument->count ? columns : argument->count(&slice, argument->user);
}

fitcl_status fitcl_step_load(fitcl_target *target, fitcl_step *step, fitcl_error *error)
{
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; i < step->binding_count && !status; i++) {
        fitcl_binding *binding = &step->bindings[i];
        if (binding->argument.kind == FITCL_DATA)
            status = load_data(target, binding, error);
        else if (binding->argument.kind == FITCL_SCALAR)
            status = load_scalar(target, binding, error);
        else if (binding->argument.kind == FITCL_RESULT)
            binding->columns = count_columns(target->pipeline, binding);
        fitcl_blame_binding(binding, status, error);
    }
    return status;
}

fitcl_type fitcl_pipeline_data_type(const fitcl_pipeline *pipeline, const char *name)
{
    for (const fitcl_binding *binding = pipeline->bindings; binding; binding = binding->next)
        if (is_replaceable(binding, name))
            return binding->argument.type;
    return FITCL_TYPE_DEFAULT;
}

fitcl_status fitcl_pipeline_check_replacement(const fitcl_pipeline *pipeline, const char *name,
                                              size_t bytes, fitcl_error *error)
{
    bool found = false;
    for (const fitcl_binding *binding = pipeline->bindings; binding; binding = binding->next) {
        if (!is_replaceable(binding, name))
            continue;
        if (fitcl_static_bytes(binding) != bytes)
            return fitcl_fail(
                error, FITCL_ERROR_INVALID,
                "\"%s\" has %zu bytes of %s, not %zu; another shape needs another evaluator", name,
                fitcl_static_bytes(binding), fitcl_type_name(binding->argument.type), bytes);
        found = true;
    }
    return found ? FITCL_OK
                 : fitcl_fail(error, FITCL_ERROR_INVALID,
                              "there is no static data or scalar named \"%s\"", name);
}

fitcl_status fitcl_pipeline_replace(fitcl_pipeline *pipeline, const char *name, const void *values,
                                    fitcl_error *error)
{
    fitcl_status status = FITCL_OK;
    for (fitcl_binding *binding = pipeline->bindings; binding && !status; binding = binding->next) {
        if (!is_replaceable(binding, name))
            continue;
        binding->replaced = true;
        if (binding->scalar)
            memcpy(binding->scalar, values, fitcl_static_bytes(binding));
        else
            status = upload(pipeline, binding, values, error);
    }
    return status;
}

const char *fitcl_pipeline_mark_torn(fitcl_pipeline *pipeline, const char *name, bool torn)
{
    const char *found = NULL;
    for (fitcl_binding *binding = pipeline->bindings; binding; binding = binding->next) {
        binding->torn = is_replaceable(binding, name) ? torn : binding->torn;
        found = binding->torn ? binding->argument.buffer : found;
    }
    return found;
}
