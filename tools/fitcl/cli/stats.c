#include "cli/stats.h"

#include "formats/number.h"
#include "formats/output.h"

#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* cJSON's allocator is process-wide, and so is this. */
static bool allocation_failed;

static void *allocate(size_t bytes)
{
    void *memory = malloc(bytes);
    allocation_failed |= !memory;
    return memory;
}

void json_watch_allocations(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = allocate, .free_fn = free});
}

void json_add_number(cJSON *object, const char *name, fitcl_type type, const void *values,
                     size_t index)
{
    if (isfinite(fitcl_element_value(type, values, index)))
        cJSON_AddRawToObject(object, name, number_format(type, values, index).text);
    else
        cJSON_AddNullToObject(object, name);
}

void json_add_count(cJSON *object, const char *name, uint64_t count)
{
    json_add_number(object, name, FITCL_U64, &count, 0);
}

void json_add_real(cJSON *object, const char *name, double real)
{
    json_add_number(object, name, FITCL_F64, &real, 0);
}

void json_add_text(cJSON *object, const char *name, const char *text)
{
    cJSON *item =
        text ? cJSON_AddStringToObject(object, name, text) : cJSON_AddNullToObject(object, name);
    json_mend_text(cJSON_GetStringValue(item));
}

void json_mend_text(char *text)
{
    /* The command stays in the C locale, which knows only ASCII. */
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(unicode);
    for (char *at = text; at && *at;) {
        wchar_t code;
        size_t length = mbrtowc(&code, at, strnlen(at, MB_LEN_MAX), &(mbstate_t){0});
        if (length <= MB_LEN_MAX && code <= 0x10ffff)
            at += length;
        else
            *at++ = '?';
    }
    uselocale(before);
    if (unicode)
        freelocale(unicode);
}

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = array ? cJSON_CreateObject() : NULL;
    cJSON_AddItemToArray(array, object);
    return object;
}

fitcl_status json_write(const char *path, cJSON *document, fitcl_error *error)
{
    char *text = cJSON_Print(document);
    cJSON_Delete(document);
    fitcl_status status;
    if (!text || allocation_failed) {
        status = fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory");
    } else {
        size_t length = strlen(text);
        text[length] = '\n';
        status = output_write(path, text, length + 1, error);
    }
    cJSON_free(text);
    return status;
}

static void add_device(cJSON *object, const fitcl_device_statistics *device, size_t evaluations)
{
    json_add_text(object, "name", device->device->name);
    json_add_count(object, "index", device->device->index);
    json_add_count(object, "rank", device->rank);
    json_add_count(object, "individuals", device->individuals / evaluations);
    json_add_real(object, "seconds", device->seconds);
    json_add_real(object, "transfer_seconds", device->transfer_seconds);
    json_add_count(object, "chunks", device->chunks / evaluations);
    json_add_count(object, "allocated_bytes", device->allocated_bytes);
    json_add_count(object, "lanes", device->lanes);
    json_add_text(object, "reason", device->reason);
    json_add_text(object, "left_out", device->left_out);
}

void stats_add_counts(cJSON *stats, const fitcl_statistics *overall,
                      const fitcl_evaluator *evaluator, size_t evaluations)
{
    json_add_count(stats, "individuals", overall->individuals);
    json_add_count(stats, "evaluated", overall->evaluated);
    json_add_count(stats, "non_finite", overall->non_finite);
    json_add_count(stats, "faults", overall->faults);
    json_add_count(stats, "lanes", overall->lanes);
    json_add_count(stats, "chunks", overall->chunks / evaluations);
    json_add_count(stats, "ranks", overall->ranks);
    cJSON *devices = cJSON_AddArrayToObject(stats, "devices");
    const fitcl_device_statistics *device;
    for (size_t index = 0; (device = fitcl_evaluator_device_statistics(evaluator, index)); index++)
        add_device(json_append_object(devices), device, evaluations);
    if ((device = fitcl_evaluator_statistics(evaluator)->cpu))
        add_device(json_append_object(devices), device, evaluations);
}

void stats_add_evaluation(cJSON *stats, const fitcl_evaluator *evaluator)
{
    stats_add_counts(stats, fitcl_evaluator_statistics(evaluator), evaluator, 1);
}

static int compare_times(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double median_of(const double *sorted, size_t count)
{
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

void stats_add_times(cJSON *stats, double *seconds, size_t count)
{
    qsort(seconds, count, sizeof *seconds, compare_times);
    json_add_count(stats, "repeats", count);
    json_add_real(stats, "seconds_median", median_of(seconds, count));
    json_add_real(stats, "seconds_min", seconds[0]);
    json_add_real(stats, "seconds_max", seconds[count - 1]);
}

void stats_tell_median(const cli_call *call, const double *sorted, size_t count, size_t items,
                       const char *unit)
{
    double median = median_of(sorted, count);
    if (!call->stats_path)
        fprintf(stderr, "fitcl: median of %zu runs: %.4g ms, %.4g %s per second\n", count,
                1e3 * median, items ? (double)items / median : 0, unit);
}

int stats_write(cli_call *call, cJSON *stats)
{
    call->stats_written = true;
    if (!call->stats_path) {
        cJSON_Delete(stats);
        return CLI_SUCCESS;
    }
    fitcl_error error;
    return json_write(call->stats_path, stats, &error) ? cli_fail(&error) : CLI_SUCCESS;
}
