/* Filling error records and calling the log. */
#ifndef FITCL_BASE_ERROR_H
#define FITCL_BASE_ERROR_H

#include <fitcl/base.h>

typedef struct fitcl_logger {
    fitcl_log_callback callback;
    void *user;
} fitcl_logger;

/* `logger` and its callback may be NULL. */
__attribute__((format(printf, 3, 4))) void
fitcl_log(const fitcl_logger *logger, fitcl_log_level level, const char *format, ...);

/* Puts words in front of the message that `error` already holds. */
__attribute__((format(printf, 2, 3))) void fitcl_error_prefix(fitcl_error *error,
                                                              const char *format, ...);

/* Copies `from` to the caller's record, if there is one, and returns its status. */
fitcl_status fitcl_error_pass(fitcl_error *to, const fitcl_error *from);

static inline fitcl_status fitcl_fail_memory(fitcl_error *error)
{
    fitcl_fail(error, FITCL_ERROR_MEMORY, "out of host memory");
    return FITCL_ERROR_MEMORY;
}

#endif
