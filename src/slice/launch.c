/* Setting each step's arguments for a slice, and enqueuing it. */
#include "pipeline/sizing.h"
#include "slice/slice.h"

static cl_mem memory_of(const fitcl_pass *pass, const fitcl_binding *binding)
{
    unsigned slot = pass->slot->index;
    switch (binding->argument.kind) {
    case FITCL_GENOMES:
        return pass->slot->genomes;
    case FITCL_INDICES:
        return pass->pipeline->indices[slot].memory;
    case FITCL_OFFSETS:
        return pass->pipeline->offsets[slot].memory;
    case FITCL_INPUT:
        return memory_of(pass, binding->source);
    default:
        return binding->stores[fitcl_binding_is_sliced(binding) ? slot : 0].memory;
    }
}

/* A 32-bit parameter gets the low half of a seed or a generation. */
static fitcl_status set_integer(const fitcl_pass *pass, fitcl_binding *binding, uint64_t wide)
{
    uint32_t narrow = (uint32_t)wide;
    size_t bytes = fitcl_type_bytes(binding->argument.type, 1);
    return fitcl_kernel_set(&binding->step->kernel, binding->argument.index, bytes,
                            bytes == sizeof narrow ? (const void *)&narrow : &wide, pass->error);
}

static fitcl_status set_argument(const fitcl_pass *pass, fitcl_binding *binding,
                                 const fitcl_slice *slice)
{
    fitcl_kernel *kernel = &binding->step->kernel;
    const fitcl_argument *argument = &binding->argument;
    switch (argument->kind) {
    case FITCL_SCALAR: {
        size_t bytes = fitcl_binding_bytes(binding);
        fitcl_status status =
            argument->load
                ? fitcl_binding_call_loader(binding, slice, binding->scalar, bytes, pass->error)
                : FITCL_OK;
        return status
                   ? status
                   : fitcl_kernel_set(kernel, argument->index, bytes, binding->scalar, pass->error);
    }
    case FITCL_LOCAL:
        return fitcl_kernel_set(kernel, argument->index, fitcl_binding_bytes(binding), NULL,
                                pass->error);
    case FITCL_COUNT:
        return set_integer(pass, binding, slice->count);
    case FITCL_GENERATION:
        return set_integer(pass, binding, slice->generation);
    case FITCL_SEED:
        return set_integer(pass, binding, pass->worker->evaluator->options.seed);
    case FITCL_GENOME_STRIDE:
        return set_integer(pass, binding, pass->slot->genome_stride);
    case FITCL_LENGTH:
        return set_integer(pass, binding, binding->source->elements);
    default: {
        if (argument->kind == FITCL_GENOMES && pass->slot->host_genomes)
            return fitcl_kernel_set_pointer(kernel, argument->index, pass->slot->host_genomes,
                                            pass->error);
        cl_mem memory = memory_of(pass, binding);
        return fitcl_kernel_set(kernel, argument->index, sizeof memory, &memory, pass->error);
    }
    }
}

static fitcl_status enqueue_kernel(const fitcl_pass *pass, fitcl_step *step,
                                   const fitcl_slice *slice)
{
    for (size_t i = 0; i < step->binding_count; i++) {
        fitcl_status status = set_argument(pass, &step->bindings[i], slice);
        if (status)
            return fitcl_blame_binding(&step->bindings[i], status, pass->error);
    }
    return fitcl_kernel_launch(&step->kernel, pass->queue, &step->launch,
                               fitcl_slot_event(pass->slot, false), pass->error);
}

/* Its commands are timed as a whole, between two markers. */
static fitcl_status enqueue_native(const fitcl_pass *pass, fitcl_step *step,
                                   const fitcl_slice *slice)
{
    for (size_t i = 0; i < step->binding_count; i++)
        step->native_buffers[i] = memory_of(pass, &step->bindings[i]);
    cl_event *event = fitcl_slot_event(pass->slot, false);
    fitcl_timed_command *command = &pass->slot->commands[pass->slot->command_count - 1];
    fitcl_status status = fitcl_queue_mark(pass->queue, &command->after, pass->error);
    if (!status)
        status = step->native.enqueue(step->native.state, pass->queue, slice, step->native_buffers,
                                      pass->error);
    return status ? status : fitcl_queue_mark(pass->queue, event, pass->error);
}

fitcl_status fitcl_steps_enqueue(const fitcl_pass *pass, const fitcl_slice *slice)
{
    for (fitcl_step *step = pass->pipeline->steps; step; step = step->next) {
        fitcl_status status = step->native.enqueue ? enqueue_native(pass, step, slice)
                                                   : enqueue_kernel(pass, step, slice);
        if (status)
            return fitcl_blame_step(step, status, pass->error);
    }
    return FITCL_OK;
}
