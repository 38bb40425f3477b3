#include "pipeline/settings.h"

#include "base/checked.h"
#include "pipeline/target.h"

#include <inttypes.h>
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

void fitcl_target_doubt(fitcl_target *target, const char *setting, int64_t rival)
{
    fitcl_settings *rivals = &target->pipeline->rivals;
    bool is_settled = fitcl_settings_find(target->wanted, setting);
    for (size_t i = 0; i < rivals->count; i++)
        is_settled |=
            rivals->items[i].value == rival && strcmp(rivals->items[i].name, setting) == 0;
    if (is_settled || rivals->count == FITCL_MAX_SETTINGS)
        return;
    fitcl_setting *added = &rivals->items[rivals->count++];
    added->value = rival;
    fitcl_copy_string(added->name, sizeof added->name, setting);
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
