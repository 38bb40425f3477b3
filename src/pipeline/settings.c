#include "pipeline/settings.h"

#include "base/checked.h"
#include "pipeline/target.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

fitcl_value_text fitcl_setting_format(const fitcl_setting *setting, int64_t value)
{
    fitcl_value_text shown;
    if ((uint64_t)value < setting->value_name_count && setting->value_names[value])
        fitcl_copy_string(shown.text, sizeof shown.text, setting->value_names[value]);
    else
        snprintf(shown.text, sizeof shown.text, "%" PRId64, value);
    return shown;
}

const fitcl_setting *fitcl_settings_find(const fitcl_settings *settings, const char *name)
{
    for (size_t i = 0; settings && i < settings->count; i++)
        if (strcmp(settings->items[i].name, name) == 0)
            return &settings->items[i];
    return NULL;
}

bool fitcl_setting_offers(const fitcl_setting *setting, int64_t value)
{
    for (size_t i = 0; i < setting->candidate_count; i++)
        if (setting->candidates[i] == value)
            return true;
    return false;
}

void fitcl_settings_add(fitcl_settings *settings, const fitcl_setting *added)
{
    for (size_t i = 0; i < settings->count; i++)
        if (settings->items[i].value == added->value &&
            strcmp(settings->items[i].name, added->name) == 0)
            return;
    if (settings->count < FITCL_MAX_SETTINGS)
        settings->items[settings->count++] = *added;
}

bool fitcl_settings_merge(fitcl_settings *settings, const fitcl_settings *more)
{
    size_t before = settings->count;
    for (size_t i = 0; i < more->count; i++)
        if (!fitcl_settings_find(settings, more->items[i].name))
            fitcl_settings_add(settings, &more->items[i]);
    return settings->count > before;
}

bool fitcl_settings_result_in(const fitcl_settings *wanted, const fitcl_settings *settings)
{
    for (size_t i = 0; i < settings->count; i++) {
        const fitcl_setting *own = &settings->items[i];
        const fitcl_setting *asked = fitcl_settings_find(wanted, own->name);
        if (own->value != (asked ? asked->value : own->preferred))
            return false;
    }
    return true;
}

unsigned fitcl_size_class_of(size_t individuals)
{
    const uint64_t clamped = fitcl_min(fitcl_max(individuals, 1), UINT32_MAX);
    return 63U - (unsigned)__builtin_clzll(clamped * clamped);
}

size_t fitcl_class_size(unsigned size_class)
{
    return (size_t)exp2((size_class + 0.5) / 2);
}

static void add_value(fitcl_settings *settings, const char *name, int64_t value)
{
    fitcl_setting added = {.value = value};
    fitcl_copy_string(added.name, sizeof added.name, name);
    fitcl_settings_add(settings, &added);
}

void fitcl_target_doubt(fitcl_target *target, const char *setting, int64_t rival)
{
    if (!fitcl_settings_find(target->wanted, setting))
        add_value(&target->pipeline->rivals, setting, rival);
}

void fitcl_target_note_plainest(fitcl_target *target, const char *setting, int64_t value)
{
    add_value(&target->pipeline->plainest, setting, value);
}

void fitcl_target_withdraw_settings(fitcl_target *target)
{
    target->pipeline->settings.count = target->pipeline->rivals.count = 0;
}

void fitcl_target_vouch(fitcl_target *target, bool has_common_bits)
{
    target->pipeline->has_pure_loaders = true;
    target->pipeline->has_common_bits = has_common_bits;
}

unsigned fitcl_target_size_class(const fitcl_target *target)
{
    return target->size_class;
}

void fitcl_target_follow_size(fitcl_target *target, uint64_t classes)
{
    target->pipeline->size_classes = classes;
}

void fitcl_target_name_values(fitcl_target *target, const char *setting, const char *const *names,
                              size_t count)
{
    fitcl_settings *offered = &target->pipeline->settings;
    const fitcl_setting *found = fitcl_settings_find(offered, setting);
    if (found) {
        offered->items[found - offered->items].value_names = names;
        offered->items[found - offered->items].value_name_count = count;
    }
}

int64_t fitcl_target_choose(fitcl_target *target, const char *name, int64_t preferred,
                            const int64_t *candidates, size_t count)
{
    fitcl_setting setting = {.value = preferred, .preferred = preferred};
    fitcl_copy_string(setting.name, sizeof setting.name, name ? name : "");
    const fitcl_setting *wanted = fitcl_settings_find(target->wanted, setting.name);
    for (size_t i = 0; candidates && i < fitcl_min(count, FITCL_MAX_CANDIDATES); i++) {
        setting.candidates[setting.candidate_count++] = candidates[i];
        if (wanted && wanted->value == candidates[i])
            setting.value = wanted->value;
    }
    fitcl_settings *offered = &target->pipeline->settings;
    const fitcl_setting *earlier = fitcl_settings_find(offered, setting.name);
    if (earlier)
        offered->items[earlier - offered->items] = setting;
    else if (offered->count < FITCL_MAX_SETTINGS)
        offered->items[offered->count++] = setting;
    return setting.value;
}
