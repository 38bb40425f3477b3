/* The memory for a slice. */
#include "base/checked.h"
#include "slice/slice.h"

/* Visits each store that a slice needs. Without `grow` it only reports a lack. */
typedef struct reservation {
    const fitcl_slot *slot;
    bool grow, lacking;
    fitcl_status status;
} reservation;

static void grow(reservation *state, fitcl_store *store, size_t bytes, const fitcl_argument *format,
                 bool lacks_device, bool lacks_host)
{
    const fitcl_slot *slot = state->slot;
    fitcl_port *port = slot->port;
    bool is_image = format && format->channels;
    /* Ragged batches are never quite the same size twice. */
    if (slot->job->descriptor->ragged && !port->memory_limit && !slot->limits.individuals &&
        !is_image)
        bytes = fitcl_min(bytes + bytes / 2, slot->queue->info.max_allocation_bytes);
    if (port->coherent && !is_image) {
        state->status = fitcl_store_reserve_one(port, store, bytes, slot->error);
        return;
    }
    if (lacks_device)
        state->status = fitcl_store_reserve(port, store, bytes, format, slot->error);
    if (lacks_host && !state->status)
        state->status = fitcl_store_reserve_host(port, store, bytes, slot->error);
}

static inline void need(reservation *state, fitcl_store *store, size_t bytes,
                        const fitcl_argument *format, bool on_device, bool on_host)
{
    const bool lacks_device = on_device && (!store->memory || store->bytes < bytes);
    const bool lacks_host = on_host && (!store->host || store->host_bytes < bytes);
    if (!lacks_device && !lacks_host)
        return;
    state->lacking = true;
    if (state->grow && !state->status)
        grow(state, store, bytes, format, lacks_device, lacks_host);
}

/* `owner` is the slice's own slot, or the other. */
static void visit_stores(reservation *state, fitcl_slot *owner, fitcl_range range,
                         const fitcl_slice_plan *plan)
{
    const fitcl_slot *slot = state->slot;
    const fitcl_pipeline *pipeline = slot->pipeline;
    size_t count = fitcl_range_length(range);
    bool uploads = slot->route == FITCL_ROUTE_UPLOAD, gathers = slot->route == FITCL_ROUTE_GATHER;
    need(state, &owner->genome_store, fitcl_job_packed_bytes(slot->job, range), NULL,
         uploads || (gathers && slot->port->coherent) || fitcl_copies_buffer(slot, slot->range),
         gathers);
    const size_t index_bytes = owner->indices.bytes;
    const bool has_indices = fitcl_needs_indices(slot);
    need(state, &owner->indices, count * sizeof(uint32_t), NULL, has_indices,
         has_indices && !slot->job->is_enqueued);
    if (owner->indices.bytes != index_bytes)
        owner->numbered = (fitcl_range){0, 0};
    need(state, &owner->offsets, (count + 1) * sizeof(uint32_t), NULL, pipeline->reads_offsets,
         pipeline->reads_offsets);
    for (const fitcl_binding *binding = pipeline->bindings; binding; binding = binding->next) {
        if (!fitcl_binding_is_sliced(binding))
            continue;
        fitcl_store *store = &owner->stores[binding->number];
        size_t before = store->bytes;
        bool on_host = binding->argument.kind == FITCL_GENERATION_DATA ||
                       fitcl_outputs_need_host(slot, binding);
        need(state, store, fitcl_planned_bytes(plan, binding), &binding->argument, true, on_host);
        if (store->bytes != before)
            owner->loaded_by[binding->number] = 0;
    }
}

fitcl_status fitcl_slice_reserve(fitcl_slot *slot)
{
    reservation state = {.slot = slot};
    visit_stores(&state, slot, slot->range, &slot->plan);
    if (!state.lacking)
        return FITCL_OK;

    /* Slices that were only enqueued may still use what is replaced. */
    if (slot->backlog.slices && (state.status = fitcl_queue_finish(slot->queue, slot->error)))
        return state.status;
    /* Room for the largest slice of such a batch, so that another split needs no more. */
    state.grow = true;
    const size_t total = slot->job->total;
    fitcl_range largest = {0, total};
    fitcl_slice_plan *plan = &slot->largest;
    if (!fitcl_slice_cut_by_memory(slot, &largest, plan)) {
        visit_stores(&state, slot, largest, plan);
        bool may_be_split = largest.end < total || fitcl_range_length(slot->range) < total;
        if (fitcl_uses_both_slots(slot->pipeline, slot->job) && may_be_split &&
            !fitcl_slot_is_busy(slot->other))
            visit_stores(&state, slot->other, largest, plan);
    }
    visit_stores(&state, slot, slot->range, &slot->plan);
    return state.status;
}
