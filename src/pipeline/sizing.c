#include "pipeline/sizing.h"

#include "base/checked.h"
#include "descriptor/argument.h"
#include "plan/validate.h"

#include <fitcl/plan.h>

/* Runtimes align each local argument, by up to this much. */
enum { LOCAL_ALIGNMENT = 128 };

fitcl_slice fitcl_sample_slice(const fitcl_pipeline *pipeline, const fitcl_step *step)
{
    return (fitcl_slice){
        .struct_size = sizeof(fitcl_slice),
        .device = fitcl_pipeline_device(pipeline),
        .kernel = step ? &step->kernel.info : NULL,
        .count = 1,
        .genes = fitcl_max(pipeline->descriptor->genes, 1),
    };
}

static size_t add_term(size_t sum, size_t factor, size_t count)
{
    return fitcl_saturating_add(sum, fitcl_saturating_multiply(factor, count));
}

static size_t constant_terms(const fitcl_binding *binding, const fitcl_slice *slice)
{
    const fitcl_argument *argument = &binding->argument;
    size_t sum = add_term(argument->size.fixed, 1,
                          argument->count ? argument->count(slice, argument->user) : 0);
    if (argument->size.per_tile_cell)
        sum = add_term(sum, argument->size.per_tile_cell,
                       fitcl_tile_cells(binding->step->work->tile));
    return sum;
}

size_t fitcl_binding_elements(const fitcl_binding *binding, const fitcl_slice *slice)
{
    const fitcl_size *size = &binding->argument.size;
    size_t sum = add_term(constant_terms(binding, slice), size->per_individual, slice->count);
    sum = add_term(sum, size->per_gene, slice->genes);
    if (!size->per_item && !size->per_group)
        return sum;
    size_t items = fitcl_grid_total(slice->launch.global);
    sum = add_term(sum, size->per_item, items);
    return add_term(sum, size->per_group,
                    items / fitcl_max(fitcl_grid_total(slice->launch.group), 1));
}

/* Planning has folded the terms per individual, gene and group into the other two. */
static size_t local_elements(const fitcl_binding *binding, const fitcl_slice *slice)
{
    size_t items = fitcl_grid_total(slice->launch.group);
    return fitcl_max(
        add_term(constant_terms(binding, slice), binding->argument.size.per_item, items), 1);
}

fitcl_status fitcl_step_size_locals(fitcl_step *step, const fitcl_slice *slice, fitcl_error *error)
{
    size_t used = step->static_local_bytes, locals = 0, greedy = 0;
    for (size_t i = 0; i < step->binding_count; i++) {
        fitcl_binding *binding = &step->bindings[i];
        if (binding->argument.kind != FITCL_LOCAL)
            continue;
        binding->elements = local_elements(binding, slice);
        used = fitcl_saturating_add(used, fitcl_binding_bytes(binding));
        greedy += binding->argument.size.device_maximum;
        locals++;
    }
    size_t available = (size_t)slice->device->local_bytes;
    if (used > available)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "a group of %zu needs %zu bytes of local memory, and the device has %zu",
                          fitcl_grid_total(slice->launch.group), used, available);
    size_t spare = available - fitcl_min(available, used + locals * LOCAL_ALIGNMENT);
    for (size_t i = 0; greedy && i < step->binding_count; i++) {
        fitcl_binding *binding = &step->bindings[i];
        if (binding->argument.size.device_maximum)
            binding->elements +=
                spare / greedy / fitcl_max(fitcl_type_bytes(binding->argument.type, 1), 1);
    }
    return FITCL_OK;
}

/* Beyond this, NVIDIA's driver is reported to give wrong ids; AMD's refuses twice as many. */
static fitcl_status check_extent(const fitcl_slice *slice, fitcl_error *error)
{
    const size_t most = (size_t)1 << 31;
    const fitcl_grid *global = &slice->launch.global;
    for (unsigned axis = 0; axis < global->rank && slice->device->gpu_variant; axis++)
        if (global->size[axis] > most)
            return fitcl_fail(error, FITCL_ERROR_LIMIT,
                              "%zu work-items along one axis are above a GPU's limit of 2^31",
                              global->size[axis]);
    return FITCL_OK;
}

static fitcl_status plan_launch(fitcl_step *step, fitcl_slice *slice, fitcl_error *error)
{
    const fitcl_work *work = step->work;
    fitcl_status status = fitcl_work_launch(work, step->group, slice->count, &step->launch, error);
    if (!status && work->compute) {
        fitcl_error trouble = {.argument = -1, .message = "the `compute` callback failed"};
        if ((trouble.status = work->compute(slice, &step->launch, work->user, &trouble)))
            return fitcl_error_pass(error, &trouble);
        status = fitcl_launch_check(slice->device, slice->kernel, &step->launch, error);
    }
    slice->launch = step->launch;
    if (status || (status = check_extent(slice, error)))
        return status;
    return fitcl_step_size_locals(step, slice, error);
}

static fitcl_status check_buffer(const fitcl_binding *binding, const fitcl_slice *slice,
                                 fitcl_error *error)
{
    const fitcl_argument *argument = &binding->argument;
    const fitcl_device_info *device = slice->device;
    if (binding->elements > INT32_MAX ||
        fitcl_binding_bytes(binding) > device->max_allocation_bytes)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "%zu elements are too many: a buffer is limited to 2^31 - 1, and to %llu "
                          "bytes on this device",
                          binding->elements, (unsigned long long)device->max_allocation_bytes);
    if (argument->channels && argument->size.per_individual &&
        argument->rows * slice->count > device->max_image_height)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "images on this device are limited to %zu rows",
                          device->max_image_height);
    size_t least = binding->columns * slice->count;
    if (binding->elements < least)
        return fitcl_fail(
            error, FITCL_ERROR_INVALID,
            "its `count` callback gives %zu elements for %zu individuals, but %zu for one",
            binding->elements, slice->count, binding->columns);
    return FITCL_OK;
}

static fitcl_status size_binding(const fitcl_pipeline *pipeline, fitcl_binding *binding,
                                 const fitcl_slice *slice, fitcl_error *error)
{
    const fitcl_descriptor *descriptor = pipeline->descriptor;
    switch (binding->argument.kind) {
    case FITCL_GENOMES:
        binding->elements = descriptor->gene_type == FITCL_BIT
                                ? slice->count * fitcl_round_up(descriptor->genes, 32)
                                : slice->genes;
        return FITCL_OK;
    case FITCL_INDICES:
    case FITCL_OFFSETS:
        binding->elements = slice->count + (binding->argument.kind == FITCL_OFFSETS);
        return FITCL_OK;
    case FITCL_INPUT:
        binding->elements = binding->source->elements;
        return FITCL_OK;
    case FITCL_DATA:
        if (!binding->torn)
            return FITCL_OK;
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the replacement of \"%s\" failed; call fitcl_evaluator_set_data again",
                          binding->argument.buffer);
    default:
        if (!fitcl_binding_is_sliced(binding))
            return FITCL_OK;
        binding->elements = fitcl_binding_elements(binding, slice);
        return fitcl_blame_binding(binding, check_buffer(binding, slice, error), error);
    }
}

static fitcl_status check_constants(const fitcl_step *step, const fitcl_device_info *device,
                                    fitcl_error *error)
{
    size_t bytes = 0;
    unsigned count = 0;
    for (size_t i = 0; i < step->binding_count; i++) {
        const fitcl_binding *binding = &step->bindings[i];
        if (!binding->parameter ||
            binding->parameter->address_space != CL_KERNEL_ARG_ADDRESS_CONSTANT)
            continue;
        bytes = fitcl_saturating_add(bytes, fitcl_binding_bytes(binding));
        if (++count > device->max_constant_arguments || bytes > device->constant_bytes)
            return fitcl_blame_binding(
                binding,
                fitcl_fail(error, FITCL_ERROR_LIMIT,
                           "constant memory comes to %zu bytes in %u arguments, and the device "
                           "allows %llu in %u; declare it global const",
                           bytes, count, (unsigned long long)device->constant_bytes,
                           device->max_constant_arguments),
                error);
    }
    return FITCL_OK;
}

fitcl_status fitcl_pipeline_measure(fitcl_pipeline *pipeline, const fitcl_slice *slice,
                                    size_t *bytes, fitcl_error *error)
{
    *bytes = sizeof(uint32_t) * (pipeline->reads_indices * slice->count +
                                 pipeline->reads_offsets * (slice->count + 1));
    for (fitcl_step *step = pipeline->steps; step; step = step->next) {
        fitcl_slice seen = *slice;
        seen.kernel = &step->kernel.info;
        fitcl_status status = step->native.enqueue ? FITCL_OK : plan_launch(step, &seen, error);
        for (size_t i = 0; i < step->binding_count && !status; i++) {
            fitcl_binding *binding = &step->bindings[i];
            status = size_binding(pipeline, binding, &seen, error);
            if (fitcl_binding_is_sliced(binding))
                *bytes = fitcl_saturating_add(*bytes, fitcl_binding_bytes(binding));
        }
        if (status || (status = check_constants(step, slice->device, error)))
            return fitcl_blame_step(step, status, error);
    }
    return FITCL_OK;
}

fitcl_status fitcl_binding_call_loader(const fitcl_binding *binding, const fitcl_slice *slice,
                                       void *destination, size_t bytes, fitcl_error *error)
{
    fitcl_slice seen = *slice;
    seen.kernel = &binding->step->kernel.info;
    seen.launch = binding->step->launch;
    fitcl_error trouble = {.argument = -1, .message = "its `load` callback failed"};
    trouble.status =
        binding->argument.load(&seen, destination, bytes, binding->argument.user, &trouble);
    return trouble.status ? fitcl_error_pass(error, &trouble) : FITCL_OK;
}
