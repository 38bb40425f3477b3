/*
 * The checking mode. A slice runs twice, step by step, on scratch and results that are filled with
 * one pattern and then with another. A change in the zone around a buffer is a write outside it. A
 * result that keeps both patterns was never written, and one that differs between the runs was
 * made from memory that was not.
 */
#include "base/checked.h"
#include "slice/slice.h"

#include <fitcl/plan.h>
#include <stdlib.h>

enum { RUNS = 2, LOCAL_ALIGNMENT = 128, LEAST_LOCAL_ZONE = 1024 };
/* As reals, these are NaN and about 10^16 or more: no sum hides them. */
static const unsigned char PATTERNS[RUNS] = {0xff, 0x5a};

/* As cl/check_locals.cl has it. */
typedef struct local_zone {
    cl_uint bytes, whole_bytes, pattern, end_of_change;
} local_zone;

typedef struct check {
    fitcl_slot *slot;
    const fitcl_slice *slice;
    unsigned char pattern;
    fitcl_spare copy, first_results[FITCL_MAX_OUTPUTS + 1];
} check;

static bool is_guarded(const fitcl_slot *slot, const fitcl_binding *binding)
{
    fitcl_argument_kind kind = binding->argument.kind;
    return (kind == FITCL_SCRATCH || kind == FITCL_RESULT) && !binding->argument.channels &&
           binding != slot->pipeline->watched;
}

static fitcl_status read_now(const fitcl_slot *slot, cl_mem memory, size_t bytes, fitcl_spare *to)
{
    if (!fitcl_spare_reserve(to, bytes, 1))
        return fitcl_fail_memory(slot->error);
    fitcl_status status =
        fitcl_memory_read(slot->queue, memory, 0, to->data, bytes, NULL, slot->error);
    return status ? status : fitcl_queue_finish(slot->queue, slot->error);
}

static fitcl_status fill(check *self, const fitcl_store *store)
{
    const fitcl_slot *slot = self->slot;
    if (!fitcl_spare_reserve(&self->copy, store->whole_bytes, 1))
        return fitcl_fail_memory(slot->error);
    memset(self->copy.data, self->pattern, store->whole_bytes);
    fitcl_status status = fitcl_memory_write(slot->queue, store->whole, 0, self->copy.data,
                                             store->whole_bytes, NULL, slot->error);
    return status ? status : fitcl_queue_finish(slot->queue, slot->error);
}

static size_t individual_at(const fitcl_slice *slice, size_t position)
{
    return slice->indices ? slice->indices[position] : slice->first + position;
}

static fitcl_status check_zones(check *self, const fitcl_binding *owner)
{
    const fitcl_slot *slot = self->slot;
    const fitcl_store *store = fitcl_store_of(slot, owner);
    fitcl_status status = read_now(slot, store->whole, store->whole_bytes, &self->copy);
    if (status)
        return status;
    const unsigned char *bytes = self->copy.data;
    const size_t end = FITCL_ZONE_BYTES + fitcl_planned_bytes(&slot->plan, owner);
    size_t at = 0;
    while (at < store->whole_bytes && bytes[at] == self->pattern)
        at = at + 1 == FITCL_ZONE_BYTES ? end : at + 1;
    if (at >= store->whole_bytes)
        return FITCL_OK;
    const size_t width = fitcl_max(fitcl_type_bytes(owner->argument.type, 1), 1),
                 elements = slot->plan.elements[owner->number], count = self->slice->count;
    if (at < FITCL_ZONE_BYTES)
        return fitcl_fail(
            slot->error, FITCL_ERROR_FAULT,
            "it writes element -%zu, in front of those of individual %zu (counted from 0)",
            fitcl_divide_up(FITCL_ZONE_BYTES - at, width), individual_at(self->slice, 0));
    return fitcl_fail(
        slot->error, FITCL_ERROR_FAULT,
        "it writes element %zu, but there are %zu, ending with those of individual %zu "
        "(counted from 0). Check the argument's size and type, and that work-items from "
        "the count of %zu on do nothing",
        (at - FITCL_ZONE_BYTES) / width, elements, individual_at(self->slice, count - 1), count);
}

static void lay_out_zones(const check *self, const fitcl_step *step, local_zone *zones)
{
    const fitcl_slice_plan *plan = &self->slot->plan;
    size_t used = step->wrapper.info.local_bytes, locals = 0,
           available = self->slice->device->local_bytes;
    for (size_t i = 0; i < step->binding_count; i++) {
        bool is_local = step->bindings[i].argument.kind == FITCL_LOCAL;
        zones[i] = (local_zone){
            .bytes = is_local ? (cl_uint)fitcl_planned_bytes(plan, &step->bindings[i]) : 0,
            .pattern = self->pattern};
        used += is_local ? zones[i].bytes + 2 * LOCAL_ALIGNMENT : 0;
        locals += is_local;
    }
    size_t room = (available - fitcl_min(used, available)) / fitcl_max(locals, 1);
    for (local_zone *zone = zones; zone < zones + step->binding_count; zone++)
        if (zone->bytes)
            zone->whole_bytes =
                zone->bytes +
                (cl_uint)fitcl_min(room, fitcl_max(3 * (size_t)zone->bytes, LEAST_LOCAL_ZONE));
}

static fitcl_status launch_wrapped(const check *self, const fitcl_step *step, local_zone *zones,
                                   cl_mem memory)
{
    fitcl_slot *slot = self->slot;
    const fitcl_kernel *kernel = &step->wrapper;
    const size_t bytes = step->binding_count * sizeof *zones;
    fitcl_status status = fitcl_step_set_arguments(slot, step, kernel, self->slice);
    for (unsigned i = 0; i < step->binding_count && !status; i++)
        if (zones[i].bytes)
            status = fitcl_kernel_set(kernel, i, zones[i].whole_bytes, NULL, slot->error);
    if (status ||
        (status = fitcl_kernel_set_memory(kernel, (unsigned)step->binding_count,
                                          (fitcl_memory){.buffer = memory}, slot->error)) ||
        (status = fitcl_memory_write(slot->queue, memory, 0, zones, bytes, NULL, slot->error)) ||
        (status = fitcl_step_launch(slot, step, kernel)))
        return status;
    return fitcl_memory_read(slot->queue, memory, 0, zones, bytes, NULL, slot->error);
}

static fitcl_status run_wrapped(check *self, const fitcl_step *step)
{
    const fitcl_slot *slot = self->slot;
    local_zone *zones = fitcl_spare_reserve(&self->copy, step->binding_count, sizeof *zones);
    if (!zones)
        return fitcl_fail_memory(slot->error);
    lay_out_zones(self, step, zones);
    cl_mem memory = NULL;
    fitcl_status status =
        fitcl_memory_create(slot->queue, step->binding_count * sizeof *zones, &memory, slot->error);
    if (!status)
        status = launch_wrapped(self, step, zones, memory);
    fitcl_status finished = fitcl_queue_finish(slot->queue, status ? NULL : slot->error);
    fitcl_memory_release(memory);
    status = status ? status : finished;
    for (size_t i = 0; i < step->binding_count && !status; i++) {
        const size_t width = fitcl_max(fitcl_type_bytes(step->bindings[i].argument.type, 1), 1);
        if (zones[i].end_of_change)
            return fitcl_blame_binding(&step->bindings[i],
                                       fitcl_fail(slot->error, FITCL_ERROR_FAULT,
                                                  "a group of %zu writes element %zu of this local "
                                                  "memory, but its size gives it %zu",
                                                  fitcl_grid_total(step->group),
                                                  (zones[i].end_of_change - 1) / width,
                                                  zones[i].bytes / width),
                                       slot->error);
    }
    return status;
}

static fitcl_status run_step(check *self, const fitcl_step *step)
{
    fitcl_slot *slot = self->slot;
    fitcl_status status = step->wrapper.handle ? run_wrapped(self, step)
                                               : fitcl_step_enqueue(slot, step, self->slice);
    for (size_t i = 0; i < step->binding_count && !status; i++) {
        const fitcl_binding *binding = &step->bindings[i];
        const fitcl_binding *owner =
            binding->argument.kind == FITCL_INPUT ? binding->source : binding;
        if (is_guarded(slot, owner))
            status = fitcl_blame_binding(binding, check_zones(self, owner), slot->error);
    }
    return fitcl_blame_step(step, status, slot->error);
}

static bool is_all(const unsigned char *bytes, size_t count, unsigned char value)
{
    return bytes[0] == value && memcmp(bytes, bytes + 1, count - 1) == 0;
}

static fitcl_status check_result(check *self, const fitcl_binding *result, fitcl_spare *first)
{
    const fitcl_slot *slot = self->slot;
    const size_t width = fitcl_max(fitcl_type_bytes(result->argument.type, 1), 1);
    const size_t bytes =
        fitcl_type_bytes(result->argument.type, result->columns) * self->slice->count;
    const bool is_first = self->pattern == PATTERNS[0];
    fitcl_status status =
        read_now(slot, fitcl_store_of(slot, result)->memory, bytes, is_first ? first : &self->copy);
    const unsigned char *before = first->data, *now = self->copy.data;
    for (size_t at = 0; at < bytes && !is_first && !status; at += width) {
        if (memcmp(before + at, now + at, width) == 0)
            continue;
        const size_t row_bytes = bytes / self->slice->count;
        bool is_untouched =
            is_all(before + at, width, PATTERNS[0]) && is_all(now + at, width, PATTERNS[1]);
        status = fitcl_fail(
            slot->error, FITCL_ERROR_FAULT, "column %zu of individual %zu (counted from 0) %s",
            at % row_bytes / width, individual_at(self->slice, at / row_bytes),
            is_untouched ? "is never written, or is added to before it is"
                         : "differs between two runs: it depends on a result, scratch or local "
                           "memory that is read before it is written, or on a race");
    }
    return fitcl_blame_binding(result, status, slot->error);
}

static fitcl_status run_once(check *self)
{
    const fitcl_slot *slot = self->slot;
    const fitcl_pipeline *pipeline = slot->pipeline;
    fitcl_status status = FITCL_OK;
    for (const fitcl_binding *binding = pipeline->bindings; binding && !status;
         binding = binding->next)
        if (is_guarded(slot, binding))
            status = fill(self, fitcl_store_of(slot, binding));
    for (const fitcl_step *step = pipeline->steps; step && !status; step = step->next)
        status = run_step(self, step);
    /* A fitness function whose guard has failed may leave its scores unwritten, and says why. */
    if (status || pipeline->watched)
        return status;
    if (is_guarded(slot, pipeline->fitness))
        status = check_result(self, pipeline->fitness, self->first_results);
    for (size_t i = 0, kept = 1; i < slot->job->sink_count && !status; i++) {
        const fitcl_sink *sink = &slot->job->sinks[i];
        const fitcl_binding *result =
            sink->name && !sink->ragged ? fitcl_pipeline_find(pipeline, sink->name) : NULL;
        if (result && is_guarded(slot, result))
            status = check_result(self, result, &self->first_results[kept++]);
    }
    return status;
}

fitcl_status fitcl_steps_check(fitcl_slot *slot, const fitcl_slice *slice)
{
    check self = {.slot = slot, .slice = slice};
    fitcl_status status = FITCL_OK;
    for (size_t run = 0; run < RUNS && !status; run++) {
        self.pattern = PATTERNS[run];
        status = run_once(&self);
    }
    free(self.copy.data);
    for (size_t i = 0; i < FITCL_COUNT_OF(self.first_results); i++)
        free(self.first_results[i].data);
    return status;
}
