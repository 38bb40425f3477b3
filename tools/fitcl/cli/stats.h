/* JSON output, and the file of --stats. */
#ifndef CLI_STATS_H
#define CLI_STATS_H

#include "cli/cli.h"

#include <cjson/cJSON.h>

/* These do nothing to a NULL object, and a failed allocation surfaces when it is written. */

/* Unlike cJSON's own numbers these are exact. A real that is not finite becomes null. */
void json_add_count(cJSON *object, const char *name, uint64_t count);
void json_add_real(cJSON *object, const char *name, double real);
/* Element `index` of an array of any type. */
void json_add_number(cJSON *object, const char *name, fitcl_type type, const void *values,
                     size_t index);
/* Bytes that are not UTF-8 become "?"; NULL becomes null. */
void json_add_text(cJSON *object, const char *name, const char *text);
/* Does that in place, for a name. `text` may be NULL. */
void json_mend_text(char *text);
/* Appends a new object to `array` and returns it. */
cJSON *json_append_object(cJSON *array);

/* Makes cJSON's failed allocations known to json_write. main calls it first. */
void json_watch_allocations(void);
/* Writes `document` to `path` ("-" is standard output), and deletes it. */
fitcl_status json_write(const char *path, cJSON *document, fitcl_error *error);

/* Adds individuals, evaluated, non_finite, faults, lanes, chunks, ranks and devices of the last
 * batch. */
void stats_add_evaluation(cJSON *stats, const fitcl_evaluator *evaluator);
/* The same with the caller's totals, for one of the `evaluations` that the last wait has ended. */
void stats_add_counts(cJSON *stats, const fitcl_statistics *overall,
                      const fitcl_evaluator *evaluator, size_t evaluations);
/* Adds repeats, seconds_median, seconds_min and seconds_max. Sorts `seconds`; count > 0. */
void stats_add_times(cJSON *stats, double *seconds, size_t count);
/* Without --stats, says on standard error what --repeat found. Follows stats_add_times. */
void stats_tell_median(const cli_call *call, const double *sorted, size_t count, size_t items,
                       const char *unit);
/* Writes `stats` if --stats was given, and deletes it. Returns the exit status. */
int stats_write(cli_call *call, cJSON *stats);

#endif
