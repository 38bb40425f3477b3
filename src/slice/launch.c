/* Setting each step's arguments for a slice, and enqueuing it. */
#include "slice/pass.h"

#include <string.h>

static fitcl_memory memory_of(const fitcl_pass *pass, const fitcl_binding *binding)
{
    switch (binding->argument.kind) {
    case FITCL_GENOMES:
        return pass->slot->genomes;
    case FITCL_INDICES:
        return (fitcl_memory){.buffer =
                                  fitcl_needs_indices(pass) ? pass->slot->indices.memory : NULL};
    case FITCL_OFFSETS:
        return (fitcl_memory){.buffer = pass->slot->offsets.memory};
    case FITCL_INPUT:
        return memory_of(pass, binding->source);
    case FITCL_DATA:
        return (fitcl_memory){.buffer = binding->data.memory};
    default:
        if (binding == pass->pipeline->fitness && fitcl_fills_buffer(pass))
            return (fitcl_memory){.buffer = (cl_mem)pass->job->batch.fitness_buffer};
        return (fitcl_memory){.buffer = fitcl_store_of(pass, binding)->memory};
    }
}

static fitcl_status set_scalar(const fitcl_pass *pass, const fitcl_kernel *kernel,
                               const fitcl_binding *binding, fitcl_slice slice)
{
    max_align_t value[FITCL_LARGEST_SCALAR / sizeof(max_align_t)];
    size_t bytes = fitcl_static_bytes(binding);
    memcpy(value, binding->scalar, bytes);
    slice.launch = pass->slot->plan.launches[binding->step->number];
    fitcl_status status = binding->argument.load ? fitcl_binding_call_loader(binding, &slice, value,
                                                                             bytes, pass->error)
                                                 : FITCL_OK;
    return status ? status
                  : fitcl_kernel_set(kernel, binding->argument.index, bytes, value, pass->error);
}

/* A 32-bit parameter gets the low half of a seed or a generation. */
static fitcl_status set_integer(const fitcl_pass *pass, const fitcl_kernel *kernel,
                                const fitcl_binding *binding, uint64_t wide)
{
    /* A kernel keeps its arguments, and setting one is a good part of a small batch's time. */
    fitcl_set_number *last = &pass->runner->numbers[binding->number];
    if (last->kernel == kernel && last->value == wide)
        return FITCL_OK;
    uint32_t narrow = (uint32_t)wide;
    size_t bytes = fitcl_type_bytes(binding->argument.type, 1);
    fitcl_status status =
        fitcl_kernel_set(kernel, binding->argument.index, bytes,
                         bytes == sizeof narrow ? (const void *)&narrow : &wide, pass->error);
    *last = (fitcl_set_number){status ? NULL : kernel, wide};
    return status;
}

static fitcl_status set_argument(const fitcl_pass *pass, const fitcl_kernel *kernel,
                                 const fitcl_binding *binding, const fitcl_slice *slice)
{
    const fitcl_argument *argument = &binding->argument;
    switch (argument->kind) {
    case FITCL_SCALAR:
        return binding == pass->pipeline->first ? set_integer(pass, kernel, binding, slice->first)
                                                : set_scalar(pass, kernel, binding, *slice);
    case FITCL_LOCAL:
        return fitcl_kernel_set(kernel, argument->index,
                                fitcl_planned_bytes(&pass->slot->plan, binding), NULL, pass->error);
    case FITCL_COUNT:
        return set_integer(pass, kernel, binding, slice->count);
    case FITCL_GENERATION:
        return set_integer(pass, kernel, binding, slice->generation);
    case FITCL_SEED:
        return set_integer(pass, kernel, binding, pass->job->seed);
    case FITCL_GENOME_STRIDE:
        return set_integer(pass, kernel, binding, pass->slot->genome_stride);
    case FITCL_LENGTH:
        return set_integer(pass, kernel, binding,
                           pass->slot->plan.elements[binding->source->number]);
    default:
        return fitcl_kernel_set_memory(kernel, argument->index, memory_of(pass, binding),
                                       pass->error);
    }
}

fitcl_status fitcl_step_set_arguments(const fitcl_pass *pass, const fitcl_step *step,
                                      const fitcl_kernel *kernel, const fitcl_slice *slice)
{
    for (size_t i = 0; i < step->binding_count; i++) {
        fitcl_status status = set_argument(pass, kernel, &step->bindings[i], slice);
        if (status)
            return fitcl_blame_binding(&step->bindings[i], status, pass->error);
    }
    return FITCL_OK;
}

fitcl_status fitcl_step_launch(const fitcl_pass *pass, const fitcl_step *step,
                               const fitcl_kernel *kernel)
{
    fitcl_status status =
        fitcl_kernel_launch(kernel, pass->queue, &pass->slot->plan.launches[step->number],
                            fitcl_slot_event(pass->slot, false), pass->error);
    pass->slot->has_launched |= !status;
    return status;
}

/* Its commands are timed as a whole, between two markers. */
static fitcl_status enqueue_native(const fitcl_pass *pass, const fitcl_step *step,
                                   const fitcl_slice *slice)
{
    for (size_t i = 0; i < step->binding_count; i++)
        pass->runner->arguments[i] = memory_of(pass, &step->bindings[i]);
    cl_event *event = fitcl_slot_event(pass->slot, false);
    fitcl_status status =
        event ? fitcl_queue_mark(pass->queue,
                                 &pass->slot->commands[pass->slot->command_count - 1].after,
                                 pass->error)
              : FITCL_OK;
    if (status)
        return status;
    pass->slot->has_launched = true;
    status = step->native.enqueue(step->native.state, pass->queue, slice, pass->runner->arguments,
                                  pass->error);
    return status || !event ? status : fitcl_queue_mark(pass->queue, event, pass->error);
}

fitcl_status fitcl_step_enqueue(const fitcl_pass *pass, const fitcl_step *step,
                                const fitcl_slice *slice)
{
    if (step->native.enqueue)
        return enqueue_native(pass, step, slice);
    fitcl_status status = fitcl_step_set_arguments(pass, step, &step->kernel, slice);
    return status ? status : fitcl_step_launch(pass, step, &step->kernel);
}
