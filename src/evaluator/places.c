/*
 * Where a batch in host memory can be scored, beside the evaluator's devices. The CPU stands in
 * reserve behind GPUs that the user has not chosen. And since waking the runtime's threads takes
 * longer than scoring a small batch, a CPU's companion device works in the caller's thread. It is
 * told that it is the device itself, and so gets the same kernels and groups.
 */
#include "base/checked.h"
#include "base/thread.h"
#include "evaluator/evaluator.h"

#include <fenv.h>

/* Each place has a copy of the data. */
static const size_t MOST_COPIED_BYTES[] = {[FITCL_ON_CPU] = 1 << 30, [FITCL_IN_CALLER] = 64 << 20};

unsigned fitcl_batch_class(const fitcl_evaluator *evaluator, const fitcl_batch *batch)
{
    size_t work = fitcl_batch_length(batch);
    if (evaluator->descriptor.ragged && batch->offsets && batch->count - 1 < UINT32_MAX)
        work = fitcl_saturating_multiply(
            work, 1 + (batch->offsets[batch->count] - batch->offsets[0]) / batch->count);
    return fitcl_size_class_of(work);
}

/* The reserve if there is one, and otherwise the only device. */
static fitcl_worker *cpu_of(const fitcl_evaluator *evaluator)
{
    return &evaluator->workers[evaluator->workers[evaluator->device_count].device
                                   ? evaluator->device_count
                                   : 0];
}

void fitcl_places_survey(fitcl_evaluator *evaluator)
{
    const fitcl_worker *cpu = cpu_of(evaluator);
    /* A limit on memory leaves no room for a copy of the data. */
    const bool lacks_room = evaluator->options.memory_limit;
    evaluator->is_barred[FITCL_ON_CPU] = lacks_room || !cpu->scorer.is_reserve;
    evaluator->is_barred[FITCL_IN_CALLER] =
        lacks_room || !fitcl_device_companion(cpu->device) ||
        (!cpu->scorer.is_reserve && evaluator->device_count > 1);
}

static bool suits_pipeline(fitcl_place place, const fitcl_pipeline *pipeline, bool crosses_kinds)
{
    /* Native steps compile for long. */
    return !pipeline->has_native_steps && !pipeline->has_effects &&
           pipeline->static_bytes <= MOST_COPIED_BYTES[place] &&
           (crosses_kinds ? pipeline->has_common_bits
                          : pipeline->port->coherent && !pipeline->size_classes);
}

bool fitcl_place_is_offered(const fitcl_evaluator *evaluator, fitcl_place place,
                            const fitcl_batch *batch)
{
    const fitcl_worker *cpu = cpu_of(evaluator);
    const bool is_reserve = cpu->scorer.is_reserve;
    if (evaluator->is_barred[place] || batch->genome_buffer || batch->fitness_buffer ||
        (evaluator->delegate && (is_reserve || evaluator->options.weights)) ||
        (cpu->pipeline && !fitcl_worker_in_use(cpu)))
        return false;
    for (size_t i = 0; i < evaluator->worker_count; i++)
        if (fitcl_worker_in_use(&evaluator->workers[i]) &&
            !suits_pipeline(place, evaluator->workers[i].pipeline, is_reserve))
            return false;
    /* A kernel must neither overrun the caller's stack nor spring its floating-point traps. */
    return place == FITCL_ON_CPU || (fitcl_stack_is_ample() && fegetexcept() <= 0);
}

/* The fewest lanes that the pipeline offers, if they would leave far fewer idle; otherwise 0. */
static int64_t narrower_lanes(const fitcl_pipeline *pipeline, size_t count)
{
    const fitcl_setting *lanes = fitcl_settings_find(&pipeline->settings, "lanes");
    if (!lanes || !lanes->candidate_count || lanes->candidates[0] < 1 || lanes->value < 1)
        return 0;
    size_t narrow = fitcl_round_up(count, (size_t)lanes->candidates[0]);
    return narrow + narrow / 10 < fitcl_round_up(count, (size_t)lanes->value) ? lanes->candidates[0]
                                                                              : 0;
}

fitcl_pipeline *fitcl_place_pipeline(const fitcl_evaluator *evaluator, fitcl_place place,
                                     size_t count)
{
    const fitcl_worker *cpu = cpu_of(evaluator);
    return !cpu->pipeline || place == FITCL_ON_CPU
               ? cpu->pipeline
               : cpu->in_caller[narrower_lanes(cpu->pipeline, count) > 0];
}

bool fitcl_place_is_cached(const fitcl_evaluator *evaluator, fitcl_place place, size_t count)
{
    const fitcl_pipeline *pipeline = cpu_of(evaluator)->pipeline;
    return place == FITCL_IN_CALLER && pipeline &&
           evaluator->choices.is_cached_in_caller[narrower_lanes(pipeline, count) > 0];
}

static fitcl_status call_up(fitcl_worker *cpu, fitcl_error *error)
{
    fitcl_evaluator *evaluator = cpu->evaluator;
    fitcl_status status = fitcl_worker_start(cpu, NULL, error);
    if (status)
        return status;
    cpu->scorer.in_use = true;
    fitcl_schedule_enlist(&evaluator->schedule, &cpu->scorer);
    evaluator->worker_count++;
    evaluator->statistics.cpu = &cpu->statistics;
    fitcl_announce(evaluator, cpu, FITCL_BEFORE_RUN, evaluator->generation);
    return FITCL_OK;
}

static fitcl_status build_in_caller(fitcl_worker *cpu, size_t count, fitcl_error *error)
{
    const int64_t lanes = narrower_lanes(cpu->pipeline, count);
    fitcl_settings settings = cpu->pipeline->settings;
    if (lanes)
        settings.items[fitcl_settings_find(&settings, "lanes") - settings.items].value = lanes;
    fitcl_options quiet = cpu->evaluator->options;
    quiet.log = NULL;
    fitcl_port *port = &cpu->callers_port;
    fitcl_status status =
        port->queues[0].handle
            ? FITCL_OK
            : fitcl_port_open(port, fitcl_device_companion(cpu->device), &quiet, error);
    if (status || (status = fitcl_worker_propose(cpu, port, &settings, NULL,
                                                 &cpu->in_caller[lanes > 0], error)))
        return status;
    bool *is_cached = &cpu->evaluator->choices.is_cached_in_caller[lanes > 0];
    if (!*is_cached) {
        *is_cached = true;
        fitcl_choices_remember(cpu->evaluator);
    }
    return FITCL_OK;
}

fitcl_pipeline *fitcl_place_open(fitcl_evaluator *evaluator, fitcl_place place, size_t count)
{
    fitcl_worker *cpu = cpu_of(evaluator);
    fitcl_error error;
    if ((!cpu->pipeline && call_up(cpu, &error)) ||
        (!fitcl_place_pipeline(evaluator, place, count) && build_in_caller(cpu, count, &error))) {
        fitcl_log(&evaluator->logger, FITCL_LOG_DEBUG, "%s was not built: %s",
                  fitcl_place_name(place), error.message);
        evaluator->is_barred[FITCL_IN_CALLER] = true;
        evaluator->is_barred[FITCL_ON_CPU] |= !cpu->pipeline;
    }
    return fitcl_place_pipeline(evaluator, place, count);
}

fitcl_pipeline *fitcl_choose_place(const fitcl_evaluator *evaluator, const fitcl_batch *batch,
                                   unsigned size_class, fitcl_place end)
{
    fitcl_pipeline *chosen = NULL;
    for (fitcl_place place = end; !chosen && place-- > 0;)
        if (fitcl_place_is_chosen(evaluator, place, size_class) &&
            fitcl_place_is_offered(evaluator, place, batch))
            chosen = fitcl_place_pipeline(evaluator, place, fitcl_batch_length(batch));
    return chosen;
}
