#include "function/faults.h"

#include "base/checked.h"
#include "base/element.h"
#include "base/error.h"
#include "pipeline/stage.h"

#include <stdio.h>
#include <string.h>

typedef struct fault_record {
    uint32_t individual, site;
    int32_t index;
    struct {
        uint32_t first, generation[2];
    } slice;
} fault_record;

typedef struct fault_log {
    uint32_t first, count;
    fault_record records[FAULT_RECORDS];
} fault_log;

typedef struct site_table {
    size_t count;
    struct kept_site {
        fault_site site;
        source_place place;
    } items[];
} site_table;

static int64_t element_at(const fault_site *site, int32_t index)
{
    int64_t steps = (int64_t)site->steps;
    return (index < 0 ? index - (steps - 1) : index) / steps;
}

static void describe_index(const fault_site *site, int32_t index, char *text, size_t capacity)
{
    /* A wider index was clamped to an int. */
    const char *clamped = index == INT32_MAX ? " or more" : index == -INT32_MAX ? " or less" : "";
    int64_t element = element_at(site, index);
    bool is_named = site->kind != FAULT_GENE;
    snprintf(text, capacity, "index %lld%s is outside %s%.100s%s, which has length %zu",
             (long long)element, clamped,
             site->kind == FAULT_DATA ? "the data set `"
             : is_named               ? "`"
                                      : "",
             is_named ? site->name : "the genome", is_named ? "`" : "", site->length);
}

static void describe(const fault_site *site, int32_t index, char *text, size_t capacity)
{
    if (site->kind == FAULT_NULL)
        snprintf(text, capacity, "the pointer `%.100s` is null", site->name ? site->name : "*");
    else if (site->kind == FAULT_DATA_WRITE)
        snprintf(text, capacity, "the data set `%.100s`, which all individuals share, is written",
                 site->name);
    else if (site->kind == FAULT_ALIGNMENT)
        snprintf(text, capacity,
                 "a pointer is cast to a type whose alignment of %zu it lacks; use memcpy",
                 site->length);
    else if (site->kind == FAULT_DIVISION)
        snprintf(text, capacity, "an integer is divided by zero");
    else if (site->kind == FAULT_ASSERT)
        snprintf(text, capacity, "assert(%.200s) fails", site->name);
    else if (site->kind == FAULT_REFUSAL)
        snprintf(text, capacity, "%s", site->name);
    else if (site->kind == FAULT_EXIT)
        snprintf(text, capacity, "%s() is called", site->name);
    else if (site->kind == FAULT_RETURN)
        snprintf(text, capacity, "the function ends without a `return` of its score");
    else if (site->kind == FAULT_ENDLESS)
        snprintf(text, capacity,
                 "the loop has not ended after %zu passes (FIT_MOST_PASSES sets that limit)",
                 site->length);
    else if (site->kind == FAULT_POINTER)
        snprintf(text, capacity, "index %lld is outside `%.100s`",
                 (long long)element_at(site, index), site->name);
    else
        describe_index(site, index, text, capacity);
}

static void describe_message(const fault_site *site, int32_t index, char *text, size_t capacity)
{
    /* The upper half of a double is good for five digits. */
    const union {
        uint64_t bits;
        double real;
    } wide = {(uint64_t)(uint32_t)index << 32};
    const union {
        int32_t bits;
        float real;
    } narrow = {index};
    char number[32] = "";
    if (fitcl_type_is_real(site->number))
        snprintf(number, sizeof number, "%.5g",
                 site->number == FITCL_F64 ? wide.real : narrow.real);
    else if (site->number)
        snprintf(number, sizeof number, "%lld",
                 site->number == FITCL_U32 ? (long long)(uint32_t)index : index);
    snprintf(text, capacity, " after printing \"%.*s%s%s\"", (int)site->number_at, site->message,
             number, site->message + site->number_at + (site->number != 0));
}

static fitcl_status judge(const void *content, const fitcl_slice *slice, const void *user,
                          uint64_t *generation, fitcl_error *error)
{
    const fault_log *log = content;
    const site_table *sites = user;
    if (!log->count)
        return FITCL_OK;
    /* Slices run in turn, so the first record is of the first one that failed. */
    const fault_record *first = log->records, *end = first + fitcl_min(log->count, FAULT_RECORDS);
    for (const fault_record *each = first; each < end; each++)
        if (each->individual < first->individual &&
            memcmp(&each->slice, &first->slice, sizeof first->slice) == 0)
            first = each;
    *generation = first->slice.generation[0] | (uint64_t)first->slice.generation[1] << 32;
    if (first->site >= sites->count || first->individual >= slice->count)
        return fitcl_fail(error, FITCL_ERROR_DEVICE,
                          "the device has damaged its record of failed guards");
    const struct kept_site *kept = &sites->items[first->site];
    char cause[400];
    describe(&kept->site, first->index, cause, sizeof cause);
    if (kept->site.message)
        describe_message(&kept->site, first->index, cause + strlen(cause),
                         sizeof cause - strlen(cause));
    size_t individual = slice->indices ? slice->indices[first->individual]
                                       : (size_t)first->slice.first + first->individual;
    fitcl_status status =
        fitcl_fail(error, FITCL_ERROR_FAULT, "%s:%u: %s, for individual %zu (counted from 0)",
                   kept->place.file, kept->place.line, cause, individual);
    if (error)
        error->individual = (int64_t)individual;
    return status;
}

fitcl_status fitcl_watch_faults(fitcl_target *target, const compilation *emitted,
                                fitcl_error *error)
{
    if (!emitted->site_count)
        return FITCL_OK;
    fitcl_arena *arena = fitcl_target_arena(target);
    site_table *sites =
        fitcl_arena_allocate(arena, 1, sizeof *sites + emitted->site_count * sizeof *sites->items);
    for (size_t i = 0; sites && i < emitted->site_count; i++) {
        const fault_site *site = emitted->sites[i];
        struct kept_site *kept = &sites->items[sites->count++];
        *kept = (struct kept_site){*site, *site->place};
        kept->site.name = fitcl_arena_string(arena, site->name);
        kept->site.message = fitcl_arena_string(arena, site->message);
        kept->place.file = fitcl_arena_string(arena, site->place->file);
    }
    if (arena->failed)
        return fitcl_fail_memory(error);
    fitcl_target_watch(target, FAULTS_BUFFER, judge, sites);
    return FITCL_OK;
}

fitcl_status fitcl_take_fault_score(translation *function, double score, fitcl_error *error)
{
    const function_interface *interface = function->interface;
    const fitcl_type type = interface->score_type;
    uint64_t bits = 0;
    if (function->variants->request.unchecked)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "a score for faults needs the guards, which `unchecked` drops");
    if (!fitcl_element_store(type, &bits, 0, score))
        return fitcl_fail(
            error, FITCL_ERROR_INVALID,
            "the score for faults is %.17g, but %s() gives %s, which cannot hold that", score,
            interface->entry, fitcl_type_name(type));
    /* As bits, which neither a literal's precision nor relaxed arithmetic can change. */
    static const char *const holders[] = {
        [1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
    snprintf(function->fault_score, sizeof function->fault_score, "as_%s((%s)%lluUL)",
             fitcl_type_kernel_name(type), holders[fitcl_type_bytes(type, 1)],
             (unsigned long long)bits);
    return FITCL_OK;
}
