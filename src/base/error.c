#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#undef fitcl_fail /* see scripts/analyzer.h */
fitcl_status fitcl_fail(fitcl_error *error, fitcl_status status, const char *format, ...)
{
    if (!error)
        return status;
    /* Formatted aside, because the old message may be one of the values. */
    fitcl_error filled = {.status = status, .argument = -1, .individual = -1};
    va_list values;
    va_start(values, format);
    vsnprintf(filled.message, sizeof filled.message, format, values);
    va_end(values);
    *error = filled;
    return status;
}

void fitcl_error_prefix(fitcl_error *error, const char *format, ...)
{
    if (!error)
        return;
    char message[sizeof error->message];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    size_t length = strlen(message);
    fitcl_copy_string(message + length, sizeof message - length, error->message);
    memcpy(error->message, message, sizeof message);
}

fitcl_status fitcl_error_pass(fitcl_error *to, const fitcl_error *from)
{
    if (to)
        *to = *from;
    return from->status;
}

void fitcl_log(const fitcl_logger *logger, fitcl_log_level level, const char *format, ...)
{
    if (!logger || !logger->callback)
        return;
    fitcl_text text = {0};
    va_list values;
    va_start(values, format);
    fitcl_text_vprintf(&text, format, values);
    va_end(values);
    if (!text.failed)
        logger->callback(level, text.data, logger->user);
    fitcl_text_free(&text);
}

void fitcl_log_to_stderr(fitcl_log_level level, const char *message, void *user)
{
    (void)user;
    if (level < FITCL_LOG_DEBUG)
        fprintf(stderr, "fitcl: %s%s\n", level == FITCL_LOG_WARNING ? "warning: " : "", message);
}
