/* How large a slice may be. */
#include "base/checked.h"
#include "slice/slice.h"

#include <fitcl/plan.h>

enum {
    /* Sizes to stay under, as long as the device is still kept busy. */
    GATHER_BYTES = 2 << 20,  /* the copy is still in a cache when the kernel reads it */
    UPLOAD_BYTES = 16 << 20, /* the first upload and the last kernel overlap with nothing */
    SHARED_SCRATCH_BYTES = 64 << 20,
    WAVES_TO_KEEP_BUSY = 8,
    /* By the model of function/gpu_form.c, a compute unit then has 80% of its speed. */
    THREADS_TO_KEEP_BUSY = 1024,
    MOST_UPLOAD_BYTES = 1 << 30, /* that are spent on getting there */
};

typedef enum verdict { TOO_LARGE, POSSIBLE, COMFORTABLE } verdict;

static size_t genome_span(const fitcl_slot *slot, fitcl_range range)
{
    const fitcl_job *job = slot->job;
    if (slot->route == FITCL_ROUTE_NONE)
        return 0;
    bool keeps_gaps = slot->route == FITCL_ROUTE_WRAP || slot->route == FITCL_ROUTE_BUFFER;
    if (!keeps_gaps || job->descriptor->ragged)
        return fitcl_job_packed_bytes(job, range);
    return (range.end - range.begin - 1) * job->batch.stride + job->genome_bytes;
}

static uint64_t memory_limit(const fitcl_slot *slot)
{
    uint64_t most = slot->queue->info.global_bytes / 4 * 3, asked = slot->port->memory_limit;
    return asked && asked < most ? asked : most;
}

static fitcl_status check_memory(const fitcl_slot *slot, size_t count, size_t genomes,
                                 size_t others, fitcl_error *error)
{
    const fitcl_descriptor *descriptor = slot->job->descriptor;
    uint64_t largest = slot->queue->info.max_allocation_bytes;
    if (genomes > largest ||
        genomes / fitcl_max(fitcl_type_bytes(descriptor->gene_type, 1), 1) > INT32_MAX)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "a genome of %zu bytes is above the limits of 2^31 - 1 genes and, on "
                          "this device, %llu bytes",
                          genomes, (unsigned long long)largest);
    /* Ragged slices differ: one may need the most per individual, and another the most per gene. */
    size_t copies =
        (size_t)(slot->port->staged ? FITCL_SLOTS : 1) * (descriptor->ragged && count > 1 ? 2 : 1);
    size_t needed = fitcl_saturating_add(
        slot->pipeline->static_bytes,
        fitcl_saturating_multiply(fitcl_saturating_add(genomes, others), copies));
    if (needed > memory_limit(slot))
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "a single individual needs %zu bytes of device memory with the data, "
                          "above the memory limit of %llu",
                          needed, (unsigned long long)memory_limit(slot));
    return FITCL_OK;
}

/*
 * Whether each launch has threads to spare. A fitness function counts one for each individual,
 * since its slices decide whether it takes teams, which need longer on a device that is full.
 */
static bool overfills_device(const fitcl_slot *slot, const fitcl_slice_plan *plan)
{
    const size_t enough = (size_t)slot->queue->info.compute_units * THREADS_TO_KEEP_BUSY;
    bool overfills = !slot->pipeline->size_classes || plan->count > enough;
    for (const fitcl_step *step = slot->pipeline->steps; step; step = step->next)
        overfills &= step->native.enqueue || step->work->kind == FITCL_WORK_FIXED ||
                     fitcl_grid_total(plan->launches[step->number].global) > enough;
    return overfills;
}

/* A slice too small for a heavy kernel costs many times more than one too large for a light one. */
static bool is_bulky_upload(const fitcl_slot *slot, size_t bytes, const fitcl_slice_plan *plan)
{
    return bytes > UPLOAD_BYTES && (slot->queue->info.type == FITCL_DEVICE_CPU ||
                                    bytes > MOST_UPLOAD_BYTES || overfills_device(slot, plan));
}

/* A failure other than FITCL_ERROR_LIMIT is none of the size's doing. */
static fitcl_status judge(const fitcl_slot *slot, fitcl_range range, fitcl_slice_plan *plan,
                          verdict *result, fitcl_error *error)
{
    const fitcl_slice slice = fitcl_slice_of(slot, range);
    size_t genomes = genome_span(slot, range);
    fitcl_status status = fitcl_pipeline_measure(slot->pipeline, &slice, plan, error);
    /* Zones more than double a buffer. */
    if (!status && slot->port->checks && slice.count > 1 &&
        plan->bytes > slot->queue->info.max_allocation_bytes / 4)
        status = fitcl_fail(error, FITCL_ERROR_LIMIT, "the buffers are too large to check");
    if (!status)
        status = check_memory(slot, slice.count, genomes, plan->bytes, error);
    bool bulky =
        (slot->route == FITCL_ROUTE_GATHER && genomes > GATHER_BYTES) ||
        (slot->route == FITCL_ROUTE_UPLOAD && !status && is_bulky_upload(slot, genomes, plan)) ||
        (!slot->port->staged && plan->bytes > SHARED_SCRATCH_BYTES);
    size_t busy = slot->queue->info.type == FITCL_DEVICE_CPU ? slot->pipeline->least_wave
                  : slot->route == FITCL_ROUTE_UPLOAD
                      ? slot->pipeline->widest_wave
                      : fitcl_saturating_multiply(slot->pipeline->widest_wave, WAVES_TO_KEEP_BUSY);
    *result = status ? TOO_LARGE : bulky && slice.count > busy ? POSSIBLE : COMFORTABLE;
    return status;
}

fitcl_status fitcl_slice_cut_by_memory(const fitcl_slot *slot, fitcl_range *range,
                                       fitcl_slice_plan *plan)
{
    if (slot->limits.individuals)
        range->end = fitcl_min(range->end, range->begin + slot->limits.individuals);
    verdict result;
    fitcl_status status = judge(slot, *range, plan, &result, slot->error);
    if (result == COMFORTABLE || (status && status != FITCL_ERROR_LIMIT))
        return status;
    size_t good = 1, bad = range->end - range->begin;
    while (bad - good > 1) {
        size_t middle = good + (bad - good) / 2;
        judge(slot, (fitcl_range){range->begin, range->begin + middle}, plan, &result, NULL);
        *(result == COMFORTABLE ? &good : &bad) = middle;
    }
    size_t granule = fitcl_max(slot->pipeline->granule, 1);
    range->end = range->begin + (good > granule ? good / granule * granule : good);
    return judge(slot, *range, plan, &result, slot->error);
}

/* Less than a group per compute unit would take no less time. */
static size_t end_by_time(const fitcl_slot *slot, fitcl_range range)
{
    size_t wave = slot->pipeline->least_wave, count = range.end - range.begin;
    /* Slices that nobody waits for tell their time late, so they cannot all be small. */
    if (slot->limits.work == 0 && slot->job->is_enqueued)
        return range.begin +
               fitcl_min(count, fitcl_round_up(
                                    fitcl_divide_up(slot->job->total, WAVES_TO_KEEP_BUSY), wave));
    if (slot->limits.work == 0) /* nothing is known yet: try a little first */
        return count / WAVES_TO_KEEP_BUSY > wave ? range.begin + wave : range.end;
    size_t end = fitcl_job_cut(slot->job, range, slot->limits.work);
    if (end == range.end)
        return end;
    return range.begin + fitcl_min(count, fitcl_max((end - range.begin) / wave, 1) * wave);
}

fitcl_status fitcl_slice_cut(const fitcl_slot *slot, fitcl_range *range, fitcl_slice_plan *plan)
{
    range->end = end_by_time(slot, *range);
    return fitcl_slice_cut_by_memory(slot, range, plan);
}
