#include "pipeline/measure.h"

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

fitcl_status fitcl_step_size_locals(const fitcl_step *step, const fitcl_slice *slice,
                                    size_t *elements, fitcl_error *error)
{
    size_t used = step->static_local_bytes, locals = 0, greedy = 0;
    for (size_t i = 0; i < step->binding_count; i++) {
        const fitcl_binding *binding = &step->bindings[i];
        if (binding->argument.kind != FITCL_LOCAL)
            continue;
        size_t declared = local_elements(binding, slice);
        if (elements)
            elements[i] = declared;
        used = fitcl_saturating_add(used, fitcl_binding_bytes(binding, declared));
        greedy += binding->argument.size.device_maximum;
        locals++;
    }
    size_t available = (size_t)slice->device->local_bytes;
    if (used > available)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "a group of %zu needs %zu bytes of local memory, and the device has %zu",
                          fitcl_grid_total(slice->launch.group), used, available);
    size_t spare = available - fitcl_min(available, used + locals * LOCAL_ALIGNMENT);
    for (size_t i = 0; elements && greedy && i < step->binding_count; i++) {
        const fitcl_argument *argument = &step->bindings[i].argument;
        if (argument->size.device_maximum)
            elements[i] += spare / greedy / fitcl_max(fitcl_type_bytes(argument->type, 1), 1);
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

static fitcl_status plan_launch(const fitcl_step *step, fitcl_slice *slice, fitcl_slice_plan *plan,
                                fitcl_error *error)
{
    const fitcl_work *work = step->work;
    fitcl_launch *launch = &plan->launches[step->number];
    fitcl_status status = fitcl_work_launch(work, step->group, slice->count, launch, error);
    if (!status && work->compute) {
        fitcl_error trouble = {.argument = -1, .message = "the `compute` callback failed"};
        if ((trouble.status = work->compute(slice, launch, work->user, &trouble)))
            return fitcl_error_pass(error, &trouble);
        status = fitcl_launch_check(slice->device, slice->kernel, launch, error);
    }
    slice->launch = *launch;
    if (status || (status = check_extent(slice, error)))
        return status;
    return fitcl_step_size_locals(
        step, slice, step->binding_count ? &plan->elements[step->bindings->number] : NULL, error);
}

static fitcl_status check_buffer(const fitcl_binding *binding, size_t elements,
                                 const fitcl_slice *slice, fitcl_error *error)
{
    const fitcl_argument *argument = &binding->argument;
    const fitcl_device_info *device = slice->device;
    if (elements > INT32_MAX ||
        fitcl_binding_bytes(binding, elements) > device->max_allocation_bytes)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "%zu elements are too many: a buffer is limited to 2^31 - 1, and to %llu "
                          "bytes on this device",
                          elements, (unsigned long long)device->max_allocation_bytes);
    if (argument->channels && argument->size.per_individual &&
        argument->rows * slice->count > device->max_image_height)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "images on this device are limited to %zu rows",
                          device->max_image_height);
    size_t least = binding->columns * slice->count;
    if (elements < least)
        return fitcl_fail(
            error, FITCL_ERROR_INVALID,
            "its `count` callback gives %zu elements for %zu individuals, but %zu for one",
            elements, slice->count, binding->columns);
    return FITCL_OK;
}

static size_t elements_of(const fitcl_descriptor *descriptor, const fitcl_binding *binding,
                          const fitcl_slice *slice, const fitcl_slice_plan *plan)
{
    switch (binding->argument.kind) {
    case FITCL_GENOMES:
        return descriptor->gene_type == FITCL_BIT
                   ? slice->count * fitcl_round_up(descriptor->genes, 32)
                   : slice->genes;
    case FITCL_INDICES:
    case FITCL_OFFSETS:
        return slice->count + (binding->argument.kind == FITCL_OFFSETS);
    case FITCL_INPUT:
        return plan->elements[binding->source->number];
    case FITCL_LOCAL: /* sized with the launch */
        return plan->elements[binding->number];
    default:
        return fitcl_binding_is_sliced(binding) ? fitcl_binding_elements(binding, slice)
                                                : binding->static_elements;
    }
}

static fitcl_status check_constants(const fitcl_step *step, const fitcl_slice_plan *plan,
                                    const fitcl_device_info *device, fitcl_error *error)
{
    size_t bytes = 0;
    unsigned count = 0;
    for (size_t i = 0; i < step->binding_count; i++) {
        const fitcl_binding *binding = &step->bindings[i];
        if (!binding->parameter ||
            binding->parameter->address_space != CL_KERNEL_ARG_ADDRESS_CONSTANT)
            continue;
        bytes = fitcl_saturating_add(bytes, fitcl_planned_bytes(plan, binding));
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

fitcl_slice_plan fitcl_slice_plan_allocate(const fitcl_pipeline *pipeline, fitcl_arena *arena)
{
    return (fitcl_slice_plan){
        .launches = fitcl_arena_allocate(arena, pipeline->step_count, sizeof(fitcl_launch)),
        .elements = fitcl_arena_allocate(arena, pipeline->binding_count, sizeof(size_t))};
}

fitcl_status fitcl_pipeline_measure(const fitcl_pipeline *pipeline, const fitcl_slice *slice,
                                    fitcl_slice_plan *plan, fitcl_error *error)
{
    if (!pipeline->asks_for_sizes && plan->count == slice->count && plan->genes == slice->genes)
        return FITCL_OK;
    plan->count = 0;
    plan->bytes = sizeof(uint32_t) * (pipeline->reads_indices * slice->count +
                                      pipeline->reads_offsets * (slice->count + 1));
    for (const fitcl_step *step = pipeline->steps; step; step = step->next) {
        fitcl_slice seen = *slice;
        seen.kernel = &step->kernel.info;
        fitcl_status status =
            step->native.enqueue ? FITCL_OK : plan_launch(step, &seen, plan, error);
        for (size_t i = 0; i < step->binding_count && !status; i++) {
            const fitcl_binding *binding = &step->bindings[i];
            size_t elements = elements_of(pipeline->descriptor, binding, &seen, plan);
            plan->elements[binding->number] = elements;
            if (!fitcl_binding_is_sliced(binding))
                continue;
            status =
                fitcl_blame_binding(binding, check_buffer(binding, elements, &seen, error), error);
            plan->bytes = fitcl_saturating_add(plan->bytes, fitcl_binding_bytes(binding, elements));
        }
        if (status || (status = check_constants(step, plan, slice->device, error)))
            return fitcl_blame_step(step, status, error);
    }
    plan->count = slice->count;
    plan->genes = slice->genes;
    return FITCL_OK;
}

fitcl_status fitcl_binding_call_loader(const fitcl_binding *binding, const fitcl_slice *slice,
                                       void *destination, size_t bytes, fitcl_error *error)
{
    fitcl_slice seen = *slice;
    seen.kernel = &binding->step->kernel.info;
    fitcl_error trouble = {.argument = -1, .message = "its `load` callback failed"};
    trouble.status =
        binding->argument.load(&seen, destination, bytes, binding->argument.user, &trouble);
    return trouble.status ? fitcl_error_pass(error, &trouble) : FITCL_OK;
}
