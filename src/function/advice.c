/* The compiler's own warnings are off, and would miss these anyway. */
#include "function/advice.h"

#include <string.h>

/* Data sets go to the parameters by position, which their names may belie. */
static void warn_of_crossed_names(const translation *function, const fitcl_logger *logger)
{
    const function_interface *interface = function->interface;
    for (size_t i = 0; i < interface->data_count; i++)
        for (size_t other = 0; other < interface->data_count; other++)
            if (other != i && strcmp(interface->data[other].name, function->data[i].name) == 0)
                fitcl_log(logger, FITCL_LOG_WARNING,
                          "data sets are passed in the order given: %s goes to the parameter %s",
                          function->data[i].name, interface->data[i].name);
}

void fitcl_warn_of_slips(const translation *function, const fitcl_logger *logger)
{
    warn_of_crossed_names(function, logger);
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

void fitcl_note_missing_guards(const translation *function, const fitcl_evaluator *evaluator,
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
