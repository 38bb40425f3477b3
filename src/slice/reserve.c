/* The memory for a slice. */
#include "base/checked.h"
#include "slice/pass.h"

/* Visits each store that a slice needs. Without `grow` it only reports a lack. */
typedef struct reservation {
    const fitcl_pass *pass;
    bool grow, lacking;
    fitcl_status status;
} reservation;

static void need(reservation *state, fitcl_store *store, size_t bytes, const fitcl_argument *format,
                 bool on_device, bool on_host)
{
    const fitcl_pass *pass = state->pass;
    fitcl_port *port = pass->port;
    bool lacks_device = on_device && (!store->memory || store->bytes < bytes);
    bool lacks_host = on_host && (!store->host || store->host_bytes < bytes);
    state->lacking |= lacks_device || lacks_host;
    if (!state->grow || state->status || !(lacks_device || lacks_host))
        return;
    bool is_image = format && format->channels;
    /* Ragged batches are never quite the same size twice. */
    if (pass->job->descriptor->ragged && !port->memory_limit && !pass->limits.individuals &&
        !is_image)
        bytes = fitcl_min(bytes + bytes / 2, pass->queue->info.max_allocation_bytes);
    if (port->coherent && !is_image) {
        state->status = fitcl_store_reserve_one(port, store, bytes, pass->error);
        return;
    }
    if (lacks_device)
        state->status = fitcl_store_reserve(port, store, bytes, format, pass->error);
    if (lacks_host && !state->status)
        state->status = fitcl_store_reserve_host(port, store, bytes, pass->error);
}

static void visit_stores(reservation *state, fitcl_slot *slot, fitcl_range range,
                         const fitcl_slice_plan *plan)
{
    const fitcl_pass *pass = state->pass;
    const fitcl_pipeline *pipeline = pass->pipeline;
    size_t count = fitcl_range_length(range);
    bool uploads = pass->route == FITCL_ROUTE_UPLOAD, gathers = pass->route == FITCL_ROUTE_GATHER;
    need(state, &slot->genome_store, fitcl_job_packed_bytes(pass->job, range), NULL,
         uploads || (gathers && pass->port->coherent) ||
             fitcl_copies_buffer(pass, pass->slot->range),
         gathers);
    const size_t index_bytes = slot->indices.bytes;
    const bool has_indices = fitcl_needs_indices(pass);
    need(state, &slot->indices, count * sizeof(uint32_t), NULL, has_indices,
         has_indices && !pass->job->is_enqueued);
    if (slot->indices.bytes != index_bytes)
        slot->numbered = (fitcl_range){0, 0};
    need(state, &slot->offsets, (count + 1) * sizeof(uint32_t), NULL, pipeline->reads_offsets,
         pipeline->reads_offsets);
    for (const fitcl_binding *binding = pipeline->bindings; binding; binding = binding->next) {
        if (!fitcl_binding_is_sliced(binding))
            continue;
        fitcl_store *store = &slot->stores[binding->number];
        size_t before = store->bytes;
        bool on_host = binding->argument.kind == FITCL_GENERATION_DATA ||
                       fitcl_outputs_need_host(pass, binding);
        need(state, store, fitcl_planned_bytes(plan, binding), &binding->argument, true, on_host);
        if (store->bytes != before)
            slot->loaded_by[binding->number] = 0;
    }
}

fitcl_status fitcl_slice_reserve(const fitcl_pass *pass)
{
    fitcl_slot *slot = pass->slot;
    reservation state = {.pass = pass};
    visit_stores(&state, slot, slot->range, &slot->plan);
    if (!state.lacking)
        return FITCL_OK;

    /* Slices that were only enqueued may still use what is replaced. */
    if (pass->runner->backlog.slices &&
        (state.status = fitcl_queue_finish(pass->queue, pass->error)))
        return state.status;
    /* Room for the largest slice of such a batch, so that another split needs no more. */
    state.grow = true;
    const size_t total = pass->job->total;
    fitcl_range largest = {0, total};
    fitcl_slice_plan *plan = &pass->runner->largest;
    if (!fitcl_slice_cut_by_memory(pass, &largest, plan)) {
        visit_stores(&state, slot, largest, plan);
        bool may_be_split = largest.end < total || fitcl_range_length(slot->range) < total;
        if (fitcl_runner_slots(pass->runner, pass->job) > 1 && may_be_split &&
            !fitcl_range_length(pass->other_slot->range))
            visit_stores(&state, pass->other_slot, largest, plan);
    }
    visit_stores(&state, slot, slot->range, &slot->plan);
    return state.status;
}
