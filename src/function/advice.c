/* The compiler's own warnings are off, and would miss these anyway. */
#include "function/advice.h"

#include "function/layout.h"

#include <string.h>

void fitcl_warn_of_slips(const translation *function, const fitcl_logger *logger)
{
    const source_place *omitted = function->variants->compiled.code.omitted_output;
    if (omitted)
        fitcl_log(logger, FITCL_LOG_WARNING,
                  "%s:%u: a device has no standard error, so this call is left out", omitted->file,
                  omitted->line);
    for (const warning *each = function->variants->compiled.front.state.warnings; each;
         each = each->next)
        fitcl_log(logger, FITCL_LOG_WARNING, "%s:%u: %s", each->place->file, each->place->line,
                  each->text);
}

static void note_missing_guards(const translation *function, const fitcl_evaluator *evaluator,
                                const fitcl_logger *logger)
{
    const fitcl_device_statistics *each;
    for (size_t i = 0; (each = fitcl_evaluator_device_statistics(evaluator, i)); i++) {
        const char *cause =
            each->left_out ? "" : fitcl_variant_for(function, each->device)->compiled.as_written;
        if (*cause) {
            fitcl_log(logger, FITCL_LOG_NOTICE,
                      "the source runs as written, so its indices are not checked%s: %s",
                      each->device->gpu_variant || function->wanted_lanes == 1
                          ? ""
                          : ", and the CPU scores one individual at a time, which is much slower",
                      cause);
            return;
        }
    }
}

static void note_single_lane(const translation *function, const fitcl_evaluator *evaluator,
                             const fitcl_logger *logger)
{
    const compilation *compiled = &function->variants->compiled;
    if (compiled->as_written[0] ||
        (function->wanted_lanes == 1 && compiled->traits.bulk <= MOST_OPTIMISED_BULK))
        return;
    const fitcl_device_statistics *each;
    for (size_t i = 0; (each = fitcl_evaluator_device_statistics(evaluator, i)); i++) {
        if (!each->left_out && !each->device->gpu_variant && each->lanes == 1 &&
            !strstr(each->reason, TIMED_AS_FASTER) && !strstr(each->reason, LEFT_TO_TIMING)) {
            fitcl_log(logger, FITCL_LOG_NOTICE, "the CPU uses no vectors: %s", each->reason);
            return;
        }
    }
}

void fitcl_note_forms(const translation *function, const fitcl_evaluator *evaluator,
                      const fitcl_logger *logger)
{
    note_missing_guards(function, evaluator, logger);
    note_single_lane(function, evaluator, logger);
}
