/* The choices that a device's pipeline offers to the tuner. */
#ifndef FITCL_PIPELINE_SETTINGS_H
#define FITCL_PIPELINE_SETTINGS_H

#include <fitcl/evaluator.h>

enum { FITCL_MAX_SETTINGS = 16, FITCL_MAX_CANDIDATES = 16 };

typedef struct fitcl_setting {
    char name[48]; /* from fitcl_target_choose; "group.N" for the group size of step N */
    int64_t value;
    int64_t preferred;
    int64_t candidates[FITCL_MAX_CANDIDATES];
    size_t candidate_count;
    const char *const *value_names; /* indexed by value */
    size_t value_name_count;
} fitcl_setting;

typedef struct fitcl_value_text {
    char text[24];
} fitcl_value_text;

/* The name of one of the setting's values, or else its digits. */
fitcl_value_text fitcl_setting_format(const fitcl_setting *setting, int64_t value);

typedef struct fitcl_settings {
    fitcl_setting items[FITCL_MAX_SETTINGS];
    size_t count;
} fitcl_settings;

/* NULL if it is not there. `settings` may be NULL. */
const fitcl_setting *fitcl_settings_find(const fitcl_settings *settings, const char *name);
bool fitcl_setting_offers(const fitcl_setting *setting, int64_t value);
/* Appends a name with a value, unless that pair is there already or there is no room. */
void fitcl_settings_add(fitcl_settings *settings, const fitcl_setting *added);
/* Appends those of `more` whose names are not there yet. Returns whether there were any. */
bool fitcl_settings_merge(fitcl_settings *settings, const fitcl_settings *more);

/* Whether asking for `wanted` gives `settings`: what it does not name takes its preferred value. */
bool fitcl_settings_result_in(const fitcl_settings *wanted, const fitcl_settings *settings);

/* The individuals of a launch, in classes of half an octave. */
enum { FITCL_SIZE_CLASSES = 64 };
unsigned fitcl_size_class_of(size_t individuals);
/* In the middle of the class. */
size_t fitcl_class_size(unsigned size_class);

#endif
