/* Setting each step's arguments for a slice, and enqueuing it. */
#include "slice/slice.h"

#include <string.h>

static fitcl_memory memory_of(const fitcl_slot *slot, const fitcl_binding *binding)
{
    switch (binding->argument.kind) {
    case FITCL_GENOMES:
        return slot->genomes;
    case FITCL_INDICES:
        return (fitcl_memory){.buffer = fitcl_needs_indices(slot) ? slot->indices.memory : NULL};
    case FITCL_OFFSETS:
        return (fitcl_memory){.buffer = slot->offsets.memory};
    case FITCL_INPUT:
        return memory_of(slot, binding->source);
    case FITCL_DATA:
        return (fitcl_memory){.buffer = binding->data.memory};
    default:
        if (binding == slot->pipeline->fitness && fitcl_fills_buffer(slot))
            return (fitcl_memory){.buffer = (cl_mem)slot->job->batch.fitness_buffer};
        return (fitcl_memory){.buffer = fitcl_store_of(slot, binding)->memory};
    }
}

static fitcl_status set_scalar(const fitcl_slot *slot, const fitcl_kernel *kernel,
                               const fitcl_binding *binding, fitcl_slice slice)
{
    max_align_t value[FITCL_LARGEST_SCALAR / sizeof(max_align_t)];
    size_t bytes = fitcl_static_bytes(binding);
    memcpy(value, binding->scalar, bytes);
    slice.launch = slot->plan.launches[binding->step->number];
    fitcl_status status = binding->argument.load ? fitcl_binding_call_loader(binding, &slice, value,
                                                                             bytes, slot->error)
                                                 : FITCL_OK;
    return status ? status
                  : fitcl_kernel_set(kernel, binding->argument.index, bytes, value, slot->error);
}

/* A 32-bit parameter gets the low half of a seed or a generation. */
static fitcl_status set_integer(const fitcl_slot *slot, const fitcl_kernel *kernel,
                                const fitcl_binding *binding, uint64_t wide)
{
    /* A kernel keeps its arguments, and setting one is a good part of a small batch's time. */
    fitcl_set_number *last = &slot->numbers[binding->number];
    if (last->kernel == kernel && last->value == wide)
        return FITCL_OK;
    uint32_t narrow = (uint32_t)wide;
    size_t bytes = fitcl_type_bytes(binding->argument.type, 1);
    fitcl_status status =
        fitcl_kernel_set(kernel, binding->argument.index, bytes,
                         bytes == sizeof narrow ? (const void *)&narrow : &wide, slot->error);
    *last = (fitcl_set_number){status ? NULL : kernel, wide};
    return status;
}

static fitcl_status set_argument(const fitcl_slot *slot, const fitcl_kernel *kernel,
                                 const fitcl_binding *binding, const fitcl_slice *slice)
{
    const fitcl_argument *argument = &binding->argument;
    switch (argument->kind) {
    case FITCL_SCALAR:
        return binding == slot->pipeline->first ? set_integer(slot, kernel, binding, slice->first)
                                                : set_scalar(slot, kernel, binding, *slice);
    case FITCL_LOCAL:
        return fitcl_kernel_set(kernel, argument->index, fitcl_planned_bytes(&slot->plan, binding),
                                NULL, slot->error);
    case FITCL_COUNT:
        return set_integer(slot, kernel, binding, slice->count);
    case FITCL_GENERATION:
        return set_integer(slot, kernel, binding, slice->generation);
    case FITCL_SEED:
        return set_integer(slot, kernel, binding, slot->job->seed);
    case FITCL_GENOME_STRIDE:
        return set_integer(slot, kernel, binding, slot->genome_stride);
    case FITCL_LENGTH:
        return set_integer(slot, kernel, binding, slot->plan.elements[binding->source->number]);
    default:
        return fitcl_kernel_set_memory(kernel, argument->index, memory_of(slot, binding),
                                       slot->error);
    }
}

fitcl_status fitcl_step_set_arguments(const fitcl_slot *slot, const fitcl_step *step,
                                      const fitcl_kernel *kernel, const fitcl_slice *slice)
{
    for (size_t i = 0; i < step->binding_count; i++) {
        fitcl_status status = set_argument(slot, kernel, &step->bindings[i], slice);
        if (status)
            return fitcl_blame_binding(&step->bindings[i], status, slot->error);
    }
    return FITCL_OK;
}

fitcl_status fitcl_step_launch(fitcl_slot *slot, const fitcl_step *step, const fitcl_kernel *kernel)
{
    fitcl_status status =
        fitcl_kernel_launch(kernel, slot->queue, &slot->plan.launches[step->number],
                            fitcl_slot_event(slot, false), slot->error);
    slot->has_launched |= !status;
    return status;
}

/* Its commands are timed as a whole, between two markers. */
static fitcl_status enqueue_native(fitcl_slot *slot, const fitcl_step *step,
                                   const fitcl_slice *slice)
{
    for (size_t i = 0; i < step->binding_count; i++)
        slot->arguments[i] = memory_of(slot, &step->bindings[i]);
    cl_event *event = fitcl_slot_event(slot, false);
    fitcl_status status =
        event ? fitcl_queue_mark(slot->queue, &slot->commands[slot->command_count - 1].after,
                                 slot->error)
              : FITCL_OK;
    if (status)
        return status;
    slot->has_launched = true;
    status =
        step->native.enqueue(step->native.state, slot->queue, slice, slot->arguments, slot->error);
    return status || !event ? status : fitcl_queue_mark(slot->queue, event, slot->error);
}

fitcl_status fitcl_step_enqueue(fitcl_slot *slot, const fitcl_step *step, const fitcl_slice *slice)
{
    if (step->native.enqueue)
        return enqueue_native(slot, step, slice);
    fitcl_status status = fitcl_step_set_arguments(slot, step, &step->kernel, slice);
    return status ? status : fitcl_step_launch(slot, step, &step->kernel);
}
