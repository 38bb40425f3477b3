/* A runner's life. */
#include "slice/pass.h"

#include <stdlib.h>

fitcl_status fitcl_runner_create(const fitcl_pipeline *pipeline, fitcl_runner **runner,
                                 fitcl_error *error)
{
    fitcl_runner *created = calloc(1, sizeof *created);
    if (!created)
        return fitcl_fail_memory(error);
    fitcl_arena *arena = &created->arena;
    const size_t bindings = pipeline->binding_count;
    created->pipeline = pipeline;
    created->largest = fitcl_slice_plan_allocate(pipeline, arena);
    created->arguments = fitcl_arena_allocate(arena, bindings, sizeof *created->arguments);
    created->numbers = fitcl_arena_allocate(arena, bindings, sizeof *created->numbers);
    for (fitcl_slot *slot = created->slots; slot < created->slots + FITCL_SLOTS; slot++) {
        slot->plan = fitcl_slice_plan_allocate(pipeline, arena);
        slot->stores = fitcl_arena_allocate(arena, bindings, sizeof *slot->stores);
        slot->loaded_by = fitcl_arena_allocate(arena, bindings, sizeof *slot->loaded_by);
    }
    const fitcl_slice sample = fitcl_sample_slice(pipeline, NULL);
    fitcl_status status = arena->failed
                              ? fitcl_fail_memory(error)
                              : fitcl_pipeline_measure(pipeline, &sample, &created->largest, error);
    if (status) {
        fitcl_arena_free(arena);
        free(created);
        return status;
    }
    *runner = created;
    return FITCL_OK;
}

void fitcl_runner_abandon(fitcl_runner *runner)
{
    fitcl_port *port = runner->pipeline->port;
    for (unsigned slot = 0; slot < FITCL_SLOTS; slot++)
        if (fitcl_range_length(runner->slots[slot].range) || (!slot && runner->backlog.slices))
            fitcl_queue_finish(&port->queues[slot], NULL);
    fitcl_backlog_free(&runner->backlog);
    for (fitcl_slot *slot = runner->slots; slot < runner->slots + FITCL_SLOTS; slot++) {
        fitcl_slot_clear(slot);
        fitcl_store_release(port, &slot->genome_store);
        fitcl_store_release(port, &slot->indices);
        fitcl_store_release(port, &slot->offsets);
        for (size_t i = 0; i < runner->pipeline->binding_count; i++) {
            fitcl_store_release(port, &slot->stores[i]);
            slot->loaded_by[i] = 0;
        }
    }
}

void fitcl_runner_destroy(fitcl_runner *runner)
{
    if (!runner)
        return;
    fitcl_runner_abandon(runner);
    fitcl_arena_free(&runner->arena);
    free(runner);
}

fitcl_range fitcl_runner_range(const fitcl_runner *runner, unsigned slot)
{
    return runner->slots[slot].range;
}

bool fitcl_runner_has_launched(const fitcl_runner *runner)
{
    return runner->slots[0].has_launched || runner->slots[1].has_launched;
}
