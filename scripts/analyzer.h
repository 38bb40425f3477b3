/* .clang-tidy puts this before each file: the analyzer cannot see that the status comes back. */
#include "../include/fitcl/base.h"

static inline fitcl_status fitcl_same_status(fitcl_status returned, fitcl_status given)
{
    return (void)returned, given;
}
#define fitcl_fail(error, status, ...)                                                             \
    fitcl_same_status(fitcl_fail(error, status, __VA_ARGS__), status)
