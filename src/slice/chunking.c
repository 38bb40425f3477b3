/* How large a slice may be, and the memory for it. */
#include "base/checked.h"
#include "pipeline/sizing.h"
#include "slice/slice.h"

enum {
    /* Sizes to stay under, as long as the device is still kept busy. */
    GATHER_BYTES = 2 << 20,  /* the copy is still in a cache when the kernel reads it */
    UPLOAD_BYTES = 16 << 20, /* the first upload and the last kernel overlap with nothing */
    SHARED_SCRATCH_BYTES = 64 << 20,
    WAVES_TO_KEEP_BUSY = 8,
    LARGEST_UPLOAD = 1 << 30, /* of pinned memory, which the host cannot page out */
};

typedef enum verdict { TOO_LARGE, POSSIBLE, COMFORTABLE } verdict;

static size_t genome_span(const fitcl_pass *pass, fitcl_range range)
{
    const fitcl_job *job = pass->job;
    if (pass->route == FITCL_ROUTE_NONE)
        return 0;
    bool keeps_gaps = pass->route == FITCL_ROUTE_WRAP || pass->route == FITCL_ROUTE_BUFFER;
    if (!keeps_gaps || job->descriptor->ragged)
        return fitcl_packed_bytes(job, range);
    return (range.end - range.begin - 1) * job->batch.stride + job->genome_bytes;
}

static uint64_t memory_limit(const fitcl_pass *pass)
{
    uint64_t most = pass->queue->info.global_bytes / 4 * 3, asked = pass->worker->port.memory_limit;
    return asked && asked < most ? asked : most;
}

static fitcl_status check_memory(const fitcl_pass *pass, size_t count, size_t genomes,
                                 size_t others, fitcl_error *error)
{
    const fitcl_descriptor *descriptor = pass->job->descriptor;
    uint64_t largest = pass->queue->info.max_allocation_bytes;
    if (pass->route == FITCL_ROUTE_UPLOAD && count > 1)
        largest = fitcl_min(largest, LARGEST_UPLOAD);
    if (genomes > largest ||
        genomes / fitcl_max(fitcl_type_bytes(descriptor->gene_type, 1), 1) > INT32_MAX)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "a genome of %zu bytes is above the limits of 2^31 - 1 genes and, on "
                          "this device, %llu bytes",
                          genomes, (unsigned long long)largest);
    /* Ragged slices differ: one may need the most per individual, and another the most per gene. */
    size_t copies = (size_t)(pass->worker->port.staged ? FITCL_SLOTS : 1) *
                    (descriptor->ragged && count > 1 ? 2 : 1);
    size_t needed = fitcl_saturating_add(
        pass->pipeline->static_bytes,
        fitcl_saturating_multiply(fitcl_saturating_add(genomes, others), copies));
    if (needed > memory_limit(pass))
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "a single individual needs %zu bytes of device memory with the data, "
                          "above the memory limit of %llu",
                          needed, (unsigned long long)memory_limit(pass));
    return FITCL_OK;
}

/* A failure other than FITCL_ERROR_LIMIT is none of the size's doing. */
static fitcl_status judge(const fitcl_pass *pass, fitcl_range range, verdict *result,
                          fitcl_error *error)
{
    const fitcl_slice slice = fitcl_slice_of(pass, range);
    size_t genomes = genome_span(pass, range), others = 0;
    fitcl_status status = fitcl_pipeline_measure(pass->pipeline, &slice, &others, error);
    if (!status)
        status = check_memory(pass, slice.count, genomes, others, error);
    bool bulky = (pass->route == FITCL_ROUTE_GATHER && genomes > GATHER_BYTES) ||
                 (pass->route == FITCL_ROUTE_UPLOAD && genomes > UPLOAD_BYTES) ||
                 (!pass->worker->port.staged && others > SHARED_SCRATCH_BYTES);
    size_t busy = pass->queue->info.type == FITCL_DEVICE_CPU
                      ? pass->pipeline->least_wave
                      : fitcl_saturating_multiply(pass->pipeline->widest_wave, WAVES_TO_KEEP_BUSY);
    *result = status ? TOO_LARGE : bulky && slice.count > busy ? POSSIBLE : COMFORTABLE;
    return status;
}

fitcl_status fitcl_slice_cut_by_memory(const fitcl_pass *pass, fitcl_range *range)
{
    if (pass->worker->most_individuals)
        range->end = fitcl_min(range->end, range->begin + pass->worker->most_individuals);
    verdict result;
    fitcl_status status = judge(pass, *range, &result, pass->error);
    if (result == COMFORTABLE || (status && status != FITCL_ERROR_LIMIT))
        return status;
    size_t good = 1, bad = range->end - range->begin;
    while (bad - good > 1) {
        size_t middle = good + (bad - good) / 2;
        judge(pass, (fitcl_range){range->begin, range->begin + middle}, &result, NULL);
        *(result == COMFORTABLE ? &good : &bad) = middle;
    }
    size_t granule = fitcl_max(pass->pipeline->granule, 1);
    range->end = range->begin + (good > granule ? good / granule * granule : good);
    return judge(pass, *range, &result, pass->error);
}

/* Less than a group per compute unit would take no less time. */
static size_t end_by_time(const fitcl_pass *pass, fitcl_range range)
{
    const fitcl_pace *pace = &pass->worker->pace;
    size_t wave = pass->pipeline->least_wave, count = range.end - range.begin;
    if (pace->rate == 0) /* nothing is known yet: try a little first */
        return count / WAVES_TO_KEEP_BUSY > wave ? range.begin + wave : range.end;
    size_t end = fitcl_job_cut(pass->job, range,
                               pace->rate * pass->worker->evaluator->options.launch_seconds);
    if (end == range.end)
        return end;
    return range.begin + fitcl_min(count, fitcl_max((end - range.begin) / wave, 1) * wave);
}

fitcl_status fitcl_slice_cut(const fitcl_pass *pass, fitcl_range *range)
{
    range->end = end_by_time(pass, *range);
    return fitcl_slice_cut_by_memory(pass, range);
}

/* Visits each store that the measured slice needs. Without `grow` it only reports a lack. */
typedef struct reservation {
    const fitcl_pass *pass;
    bool grow, lacking;
    fitcl_status status;
} reservation;

static void need(reservation *state, fitcl_store *store, size_t bytes, const fitcl_argument *format,
                 bool on_device, bool on_host)
{
    fitcl_port *port = &state->pass->worker->port;
    bool lacks_device = on_device && (!store->memory || store->bytes < bytes);
    bool lacks_host = on_host && (!store->host || store->host_bytes < bytes);
    state->lacking |= lacks_device || lacks_host;
    if (!state->grow)
        return;
    /* Ragged batches are never quite the same size twice. */
    if (state->pass->job->descriptor->ragged && !port->memory_limit &&
        !state->pass->worker->most_individuals && !(format && format->channels))
        bytes = fitcl_min(bytes + bytes / 2, state->pass->queue->info.max_allocation_bytes);
    if (port->coherent && !(format && format->channels)) {
        if ((lacks_device || lacks_host) && !state->status)
            state->status = fitcl_store_reserve_one(port, store, bytes, state->pass->error);
        return;
    }
    if (lacks_device && !state->status)
        state->status = fitcl_store_reserve(port, store, bytes, format, state->pass->error);
    if (lacks_host && !state->status)
        state->status = fitcl_store_reserve_host(port, store, bytes, state->pass->error);
}

static void visit_stores(reservation *state, fitcl_range range, unsigned slot)
{
    const fitcl_pass *pass = state->pass;
    fitcl_pipeline *pipeline = pass->pipeline;
    size_t count = range.end - range.begin;
    bool uploads = pass->route == FITCL_ROUTE_UPLOAD, gathers = pass->route == FITCL_ROUTE_GATHER;
    need(state, &pipeline->genomes[slot], fitcl_packed_bytes(pass->job, range), NULL,
         uploads || (gathers && pass->worker->port.coherent) || fitcl_copies_buffer(pass, range),
         uploads || gathers);
    need(state, &pipeline->indices[slot], count * sizeof(uint32_t), NULL, pipeline->reads_indices,
         pipeline->reads_indices);
    need(state, &pipeline->offsets[slot], (count + 1) * sizeof(uint32_t), NULL,
         pipeline->reads_offsets, pipeline->reads_offsets);
    for (fitcl_binding *binding = pipeline->bindings; binding; binding = binding->next) {
        if (!fitcl_binding_is_sliced(binding))
            continue;
        size_t before = binding->stores[slot].bytes;
        bool on_host = binding->argument.kind == FITCL_GENERATION_DATA ||
                       fitcl_outputs_need_host(pass, binding);
        need(state, &binding->stores[slot], fitcl_binding_bytes(binding), &binding->argument, true,
             on_host);
        if (binding->stores[slot].bytes != before)
            binding->loaded_by[slot] = 0;
    }
}

fitcl_status fitcl_slice_reserve(const fitcl_pass *pass, fitcl_range range)
{
    reservation state = {.pass = pass};
    visit_stores(&state, range, pass->slot->index);
    if (!state.lacking)
        return FITCL_OK;

    /* Room for the largest slice of such a batch, so that another split needs no more. */
    state.grow = true;
    fitcl_range largest = {0, pass->job->total};
    if (!fitcl_slice_cut_by_memory(pass, &largest)) {
        visit_stores(&state, largest, pass->slot->index);
        if (fitcl_copies_buffer(pass, range))
            need(&state, &pass->pipeline->genomes[0], fitcl_packed_bytes(pass->job, largest), NULL,
                 true, false);
        const fitcl_slot *other = &pass->worker->slots[!pass->slot->index];
        bool may_be_split =
            largest.end < pass->job->total || range.end - range.begin < pass->job->total;
        if (fitcl_slots_in_use(pass->worker, pass->job) > 1 && may_be_split &&
            other->range.begin == other->range.end)
            visit_stores(&state, largest, other->index);
    }
    verdict result;
    if (!state.status)
        state.status = judge(pass, range, &result, pass->error);
    if (!state.status)
        visit_stores(&state, range, pass->slot->index);
    return state.status;
}
