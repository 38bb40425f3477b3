/* Descriptors by name. */
#include "base/error.h"
#include "base/text.h"
#include "base/versioned.h"
#include "descriptor/copy.h"

#include <stdlib.h>
#include <string.h>

typedef struct entry {
    struct entry *next;
    fitcl_descriptor descriptor;
    fitcl_arena arena;
} entry;

struct fitcl_registry {
    entry *first;
};

fitcl_registry *fitcl_registry_create(fitcl_error *error)
{
    fitcl_registry *registry = calloc(1, sizeof *registry);
    if (!registry)
        fitcl_fail_memory(error);
    return registry;
}

static const fitcl_descriptor *look_up(const fitcl_registry *registry, const char *name)
{
    for (const entry *at = registry && name ? registry->first : NULL; at; at = at->next)
        if (strcmp(at->descriptor.name, name) == 0)
            return &at->descriptor;
    return NULL;
}

static fitcl_status fill_entry(entry *added, const fitcl_registry *registry,
                               const fitcl_descriptor *given, fitcl_error *error)
{
    fitcl_descriptor *descriptor = &added->descriptor;
    fitcl_status status = FITCL_STRUCT_READ(descriptor, given, "descriptor", error);
    if (status)
        return status;
    if (!descriptor->name || !*descriptor->name)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "a registered descriptor needs a `name`");
    if (look_up(registry, descriptor->name))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "a descriptor named \"%s\" is already registered", descriptor->name);
    if (descriptor->release)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "descriptor \"%s\": a registered one may serve many evaluators, so it "
                          "cannot have `release`",
                          descriptor->name);
    return fitcl_copy_descriptor(&(fitcl_copier){&added->arena, true, error}, descriptor);
}

static void free_entry(entry *doomed)
{
    fitcl_arena_free(&doomed->arena);
    free(doomed);
}

fitcl_status fitcl_registry_add(fitcl_registry *registry, const fitcl_descriptor *descriptor,
                                fitcl_error *error)
{
    if (!registry)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "the registry is NULL");
    entry *added = calloc(1, sizeof *added);
    if (!added)
        return fitcl_fail_memory(error);
    fitcl_status status = fill_entry(added, registry, descriptor, error);
    if (status) {
        free_entry(added);
        return status;
    }
    entry **end = &registry->first;
    while (*end)
        end = &(*end)->next;
    *end = added;
    return FITCL_OK;
}

const fitcl_descriptor *fitcl_registry_find(const fitcl_registry *registry, const char *name,
                                            fitcl_error *error)
{
    const fitcl_descriptor *found = look_up(registry, name);
    if (found)
        return found;
    fitcl_text names = {0};
    for (const entry *at = registry ? registry->first : NULL; at; at = at->next)
        fitcl_text_printf(&names, "%s%s", names.length ? ", " : "; registered are ",
                          at->descriptor.name);
    fitcl_fail(error, FITCL_ERROR_INVALID, "no descriptor is named \"%s\"%s", name ? name : "",
               names.length ? names.data : "");
    fitcl_text_free(&names);
    return NULL;
}

const fitcl_descriptor *fitcl_registry_at(const fitcl_registry *registry, size_t index)
{
    const entry *at = registry ? registry->first : NULL;
    for (; at && index; index--)
        at = at->next;
    return at ? &at->descriptor : NULL;
}

void fitcl_registry_destroy(fitcl_registry *registry)
{
    while (registry && registry->first) {
        entry *doomed = registry->first;
        registry->first = doomed->next;
        free_entry(doomed);
    }
    free(registry);
}
