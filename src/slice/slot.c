/* The life of a pipeline's slots. */
#include "slice/slice.h"

enum { SAMPLE_SIZES = 64 };

fitcl_status fitcl_slots_create(fitcl_pipeline *pipeline, fitcl_error *error)
{
    fitcl_arena *arena = &pipeline->arena;
    const size_t bindings = pipeline->binding_count;
    fitcl_slot *slots = fitcl_arena_allocate(arena, FITCL_SLOTS, sizeof *slots);
    fitcl_memory *arguments = fitcl_arena_allocate(arena, bindings, sizeof *arguments);
    fitcl_set_number *numbers = fitcl_arena_allocate(arena, bindings, sizeof *numbers);
    fitcl_sample(*samples)[2] = fitcl_arena_allocate(arena, SAMPLE_SIZES, sizeof *samples);
    for (size_t i = 0; slots && i < FITCL_SLOTS; i++)
        slots[i] = (fitcl_slot){
            .pipeline = pipeline,
            .port = pipeline->port,
            .queue = &pipeline->port->queues[i],
            .other = &slots[!i],
            .plan = fitcl_slice_plan_allocate(pipeline, arena),
            .largest = fitcl_slice_plan_allocate(pipeline, arena),
            .stores = fitcl_arena_allocate(arena, bindings, sizeof *slots->stores),
            .loaded_by = fitcl_arena_allocate(arena, bindings, sizeof *slots->loaded_by),
            .arguments = arguments,
            .numbers = numbers,
            .samples = samples,
        };
    if (!slots || arena->failed)
        return fitcl_fail_memory(error);
    pipeline->slots = slots;
    const fitcl_slice sample = fitcl_sample_slice(pipeline, NULL);
    return fitcl_pipeline_measure(pipeline, &sample, &slots->largest, error);
}

void fitcl_slot_clear(fitcl_slot *slot)
{
    for (size_t i = 0; i < slot->command_count; i++) {
        fitcl_event_release(slot->commands[i].event);
        fitcl_event_release(slot->commands[i].after);
    }
    fitcl_event_release(slot->computed);
    fitcl_memory_release(slot->wrap);
    slot->command_count = 0;
    slot->is_timed = slot->has_launched = false;
    slot->computed = NULL;
    slot->wrap = NULL;
    slot->range = (fitcl_range){0, 0};
}

void fitcl_slots_abandon(fitcl_pipeline *pipeline)
{
    fitcl_slot *const end = pipeline->slots + FITCL_SLOTS;
    for (fitcl_slot *slot = pipeline->slots; slot < end; slot++)
        if (fitcl_slot_is_busy(slot) || slot->backlog.slices)
            fitcl_queue_finish(slot->queue, NULL);
    fitcl_backlog_free(&pipeline->slots->backlog);
    for (fitcl_slot *slot = pipeline->slots; slot < end; slot++) {
        fitcl_slot_clear(slot);
        fitcl_store_release(slot->port, &slot->genome_store);
        fitcl_store_release(slot->port, &slot->indices);
        fitcl_store_release(slot->port, &slot->offsets);
        for (size_t i = 0; i < pipeline->binding_count; i++) {
            fitcl_store_release(slot->port, &slot->stores[i]);
            slot->loaded_by[i] = 0;
        }
    }
}

void fitcl_pipeline_discard(fitcl_pipeline *pipeline)
{
    if (pipeline && pipeline->slots)
        fitcl_slots_abandon(pipeline);
    fitcl_pipeline_destroy(pipeline);
}
