/* Keeping the outcomes of timing in the cache. Settings are lines of "value name". */
#include "evaluator/evaluator.h"
#include "runtime/cache/cache.h"

#include <inttypes.h>
#include <math.h>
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
static fitcl_cache_key key_of(const fitcl_worker *worker, bool by_size)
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
    if (by_size)
        fitcl_cache_key_add(&key, &worker->size_class, sizeof worker->size_class);
    return key;
}

void fitcl_settings_recall(const fitcl_worker *worker, fitcl_settings *settings)
{
    settings->count = 0;
    fitcl_text entry = {0};
    /* An entry for all sizes comes first: it holds the plainest form, after two have differed. */
    if (!fitcl_cache_load(key_of(worker, false), "tuned", &entry) &&
        !(worker->pipeline && fitcl_cache_load(key_of(worker, true), "tuned", &entry)))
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

bool fitcl_settings_remember(const fitcl_worker *worker)
{
    const fitcl_settings *settings = &worker->pipeline->settings;
    bool by_size = worker->pipeline->size_classes && !worker->keeps_plainest;
    fitcl_text entry = {0};
    fitcl_text_append(&entry, "", 0);
    for (size_t i = 0; i < settings->count; i++)
        fitcl_text_printf(&entry, "%" PRId64 " %s\n", settings->items[i].value,
                          settings->items[i].name);
    bool stored = !entry.failed &&
                  fitcl_cache_store(key_of(worker, by_size), "tuned", entry.data, entry.length);
    fitcl_text_free(&entry);
    return stored;
}

/* For these devices together. */
static fitcl_cache_key key_of_choices(const fitcl_evaluator *evaluator)
{
    const fitcl_worker *first = evaluator->workers, *reserve = first + evaluator->device_count;
    while (!first->pipeline)
        first++;
    fitcl_cache_key key = key_of(first, false);
    const size_t shape[] = {evaluator->device_count, reserve->device != NULL,
                            first->pipeline->static_bytes};
    fitcl_cache_key_add(&key, shape, sizeof shape);
    return key;
}

void fitcl_choices_remember(const fitcl_evaluator *evaluator)
{
    fitcl_cache_store(key_of_choices(evaluator), "choices", &evaluator->choices,
                      sizeof evaluator->choices);
}

static bool has_choices(const fitcl_evaluator *evaluator)
{
    bool found = !evaluator->is_barred[FITCL_ON_CPU] || !evaluator->is_barred[FITCL_IN_CALLER];
    for (const fitcl_worker *worker = evaluator->workers;
         worker < evaluator->workers + evaluator->device_count; worker++)
        found |=
            worker->pipeline && (worker->pipeline->rivals.count || worker->pipeline->size_classes);
    return found;
}

void fitcl_choices_recall(fitcl_evaluator *evaluator)
{
    if (!has_choices(evaluator))
        return;
    fitcl_choices *choices = &evaluator->choices;
    const double own = choices->build_seconds;
    fitcl_text entry = {0};
    const bool is_known = fitcl_cache_load(key_of_choices(evaluator), "choices", &entry) &&
                          entry.length == sizeof *choices;
    if (is_known)
        memcpy(choices, entry.data, sizeof *choices);
    fitcl_text_free(&entry);
    choices->build_seconds = fmax(choices->build_seconds, own);
    if (!is_known)
        fitcl_choices_remember(evaluator);
}
