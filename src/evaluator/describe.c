/* The plan in words. */
#include "base/checked.h"
#include "evaluator/evaluator.h"

#include <fitcl/plan.h>
#include <string.h>

static void describe_step(const fitcl_step *step, const fitcl_slice_plan *plan,
                          const fitcl_device_info *device, fitcl_text *text)
{
    if (step->native.enqueue) {
        fitcl_text_printf(text, "  stage %s: chooses its own launches\n", step->name);
        return;
    }
    const fitcl_launch *launch = &plan->launches[step->number];
    size_t local_bytes = step->static_local_bytes;
    for (size_t i = 0; i < step->binding_count; i++)
        local_bytes += step->bindings[i].argument.kind == FITCL_LOCAL
                           ? fitcl_planned_bytes(plan, &step->bindings[i])
                           : 0;
    fitcl_text_printf(
        text, "  kernel %s: %s work-items in groups of %s, %zu bytes of local memory\n    %s\n",
        step->name, fitcl_grid_format(launch->global).text, fitcl_grid_format(launch->group).text,
        local_bytes, step->reason);
    if (step->stage_reason)
        fitcl_text_printf(text, "    %s\n", step->stage_reason);
    fitcl_findings findings = FITCL_INIT(findings);
    if (!fitcl_launch_validate(device, &step->kernel.info, launch, &findings, NULL))
        for (size_t i = 0; i < findings.errors + findings.warnings; i++)
            fitcl_text_printf(text, "    note: %s\n", findings.items[i].message);
}

static void describe_settings(const fitcl_settings *settings, fitcl_text *text)
{
    for (size_t i = 0; i < settings->count; i++) {
        const fitcl_setting *setting = &settings->items[i];
        if (setting->value != setting->preferred)
            fitcl_text_printf(text, "  tuned: %s = %s, in place of %s\n", setting->name,
                              fitcl_setting_format(setting, setting->value).text,
                              fitcl_setting_format(setting, setting->preferred).text);
        else if (setting->value_names)
            fitcl_text_printf(text, "  %s = %s\n", setting->name,
                              fitcl_setting_format(setting, setting->value).text);
    }
}

static void describe_worker(fitcl_worker *worker, size_t count, fitcl_text *text)
{
    fitcl_worker_suit(worker, count, false);
    const fitcl_pipeline *pipeline = worker->pipeline;
    const fitcl_slice_limits limits = {.individuals = worker->most_individuals};
    const fitcl_slice_plan *plan;
    fitcl_error error;
    size_t slice = count;
    if (fitcl_slice_preview(worker->pipeline, &slice, limits, &plan, &error)) {
        fitcl_text_printf(text, "  cannot run: %s\n", error.message);
        return;
    }
    size_t slices = fitcl_divide_up(count, slice);
    fitcl_text_printf(text, "  %zu individuals in %zu slice%s of up to %zu; genomes are %s\n",
                      count, slices, slices == 1 ? "" : "s", slice,
                      worker->port.staged ? "copied through pinned memory" : "read in place");
    fitcl_text_printf(text, "  lanes: %zu%s%s\n", pipeline->lanes, *pipeline->reason ? "; " : "",
                      pipeline->reason);
    for (const char *line = pipeline->notes, *end; line && (end = strchr(line, '\n'));
         line = end + 1)
        fitcl_text_printf(text, "    %.*s\n", (int)(end - line), line);
    for (const fitcl_step *step = pipeline->steps; step; step = step->next)
        describe_step(step, plan, fitcl_pipeline_device(pipeline), text);
    describe_settings(&pipeline->settings, text);
}

static double weight_of(const fitcl_worker *worker, bool by_pace)
{
    return !fitcl_worker_in_use(worker) ? 0
           : by_pace                    ? worker->scorer.pace.rate
                                        : worker->scorer.weight;
}

static void describe_all(fitcl_evaluator *evaluator, size_t count, fitcl_text *text)
{
    bool by_pace = !evaluator->options.weights;
    for (size_t i = 0; i < evaluator->device_count; i++)
        by_pace &= !fitcl_worker_in_use(&evaluator->workers[i]) ||
                   evaluator->workers[i].scorer.pace.rate > 0;
    double sum = 0, so_far = 0;
    for (size_t i = 0; i < evaluator->device_count; i++)
        sum += weight_of(&evaluator->workers[i], by_pace);
    for (size_t i = 0, dealt = 0; i < evaluator->device_count; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        so_far += weight_of(worker, by_pace);
        size_t share = (sum > 0 ? (size_t)((double)count * (so_far / sum)) : count) - dealt;
        dealt += share;
        fitcl_text_printf(text, "device %u: %s\n", worker->statistics.device->index,
                          worker->statistics.device->name);
        if (!fitcl_worker_in_use(worker))
            fitcl_text_printf(text, "  left out: %s\n", worker->left_out);
        else if (!share)
            fitcl_text_printf(text, "  no individuals\n");
        else
            describe_worker(worker, share, text);
    }
    if (evaluator->device_count > 1 && !evaluator->options.weights)
        fitcl_text_printf(
            text, "The shares follow the devices' measured speed from the first batch on.\n");
    const fitcl_batch batch = {.count = count};
    for (fitcl_place place = 0; place < FITCL_PLACES; place++)
        if (fitcl_place_is_offered(evaluator, place, &batch) &&
            fitcl_place_is_chosen(evaluator, place, fitcl_batch_class(evaluator, &batch)))
            fitcl_text_printf(text, "For such a batch in host memory, %s was timed as faster.\n",
                              fitcl_place_name(place));
}

size_t fitcl_evaluator_describe(fitcl_evaluator *evaluator, size_t count, char *text,
                                size_t capacity)
{
    fitcl_text whole = {0};
    fitcl_error error;
    if (fitcl_require_idle(evaluator, &error))
        fitcl_text_printf(&whole, "%s\n", error.message);
    else
        describe_all(evaluator, fitcl_min(count, UINT32_MAX), &whole);
    if (text && capacity)
        fitcl_copy_string(text, capacity, whole.length ? whole.data : "");
    size_t length = whole.length;
    fitcl_text_free(&whole);
    return length;
}
