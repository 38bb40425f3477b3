/* Tuned settings: applying them, and keeping them in the cache as lines of "value name". */
#include "evaluator/tuning.h"

#include "evaluator/evaluator.h"
#include "runtime/cache/cache.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_stage_to_key(fitcl_cache_key *key, const fitcl_stage *stage)
{
    const char *parts[] = {stage->operation ? stage->operation->name : stage->kernel, stage->source,
                           stage->path, stage->options};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        fitcl_cache_key_add_string(key, parts[i]);
    for (size_t i = 0; i < stage->defines.count; i++) {
        const fitcl_define *define = &stage->defines.items[i];
        fitcl_cache_key_add_string(key, define->name);
        fitcl_cache_key_add_string(key, define->text);
        fitcl_cache_key_add(key, &define->value, sizeof define->value);
    }
}

/* A setting never changes results, so a key that is too coarse can only cost speed. */
static fitcl_cache_key key_of(const fitcl_worker *worker)
{
    const fitcl_descriptor *descriptor = &worker->evaluator->descriptor;
    const fitcl_device_info *device = &worker->port.queues[0].info;
    const uint64_t shape[] = {descriptor->gene_type, descriptor->genes, device->compute_units};
    fitcl_cache_key key = fitcl_cache_key_for(device);
    fitcl_cache_key_add(&key, shape, sizeof shape);
    fitcl_cache_key_add_string(&key, descriptor->name);
    fitcl_cache_key_add_string(&key, descriptor->source ? descriptor->source : descriptor->path);
    for (size_t i = 0; i < descriptor->stages.count; i++)
        add_stage_to_key(&key, &descriptor->stages.items[i]);
    return key;
}

void fitcl_settings_recall(const fitcl_worker *worker, fitcl_settings *settings)
{
    settings->count = 0;
    fitcl_text entry = {0};
    if (!fitcl_cache_load(key_of(worker), "tuned", &entry))
        return;
    char *rest = NULL;
    for (char *line = strtok_r(entry.data, "\n", &rest);
         line && settings->count < FITCL_MAX_SETTINGS; line = strtok_r(NULL, "\n", &rest)) {
        fitcl_setting *setting = &settings->items[settings->count++];
        setting->value = strtoll(line, &line, 10);
        fitcl_copy_string(setting->name, sizeof setting->name, line + (*line == ' '));
    }
    fitcl_text_free(&entry);
}

bool fitcl_settings_remember(const fitcl_evaluator *evaluator, size_t device)
{
    const fitcl_settings *settings = fitcl_settings_offered(evaluator, device);
    fitcl_text entry = {0};
    fitcl_text_append(&entry, "", 0);
    for (size_t i = 0; i < settings->count; i++)
        fitcl_text_printf(&entry, "%" PRId64 " %s\n", settings->items[i].value,
                          settings->items[i].name);
    bool stored = !entry.failed && fitcl_cache_store(key_of(&evaluator->workers[device]), "tuned",
                                                     entry.data, entry.length);
    fitcl_text_free(&entry);
    return stored;
}

const fitcl_settings *fitcl_settings_offered(const fitcl_evaluator *evaluator, size_t device)
{
    return &evaluator->workers[device].pipeline->settings;
}

fitcl_status fitcl_settings_apply(fitcl_evaluator *evaluator, size_t device,
                                  const fitcl_settings *wanted, fitcl_error *error)
{
    fitcl_status status = fitcl_require_idle(evaluator, error);
    if (!status && (status = fitcl_worker_build(&evaluator->workers[device], wanted, NULL, error)))
        fitcl_blame_worker(&evaluator->workers[device], error);
    return status;
}

fitcl_status fitcl_evaluate_on(fitcl_evaluator *evaluator, size_t device, const fitcl_batch *batch,
                               fitcl_error *error)
{
    return fitcl_job_run(
        evaluator, (fitcl_submission){.batch = batch, .only = &evaluator->workers[device]}, error);
}
