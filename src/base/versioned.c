#include "base/versioned.h"

#include "base/checked.h"

#include <string.h>

enum { LARGEST_STRUCT = 4096 };

static fitcl_status check_size(size_t size, const char *what, const char *macro, fitcl_error *error)
{
    if (size < sizeof(size_t) || size > LARGEST_STRUCT)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "%s: its size is given as %zu; start it with %s", what, size, macro);
    return FITCL_OK;
}

static fitcl_status read_bytes(void *full, size_t full_size, const char *given, size_t size,
                               const char *what, fitcl_error *error)
{
    if (check_size(size, what, "its FITCL_ macro", error))
        return FITCL_ERROR_INVALID;
    memcpy(full, given, fitcl_min(size, full_size));
    for (size_t at = full_size; at < size; at++)
        if (given[at])
            return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                              "%s: sets a field that fitcl %s does not have; update the library",
                              what, fitcl_version());
    return FITCL_OK;
}

fitcl_status fitcl_struct_read(void *full, size_t full_size, const void *given, const char *what,
                               fitcl_error *error)
{
    if (given && *(const size_t *)given == full_size) {
        memcpy(full, given, full_size);
        return FITCL_OK;
    }
    memset(full, 0, full_size);
    fitcl_status status =
        given ? read_bytes(full, full_size, given, *(const size_t *)given, what, error) : FITCL_OK;
    *(size_t *)full = full_size;
    return status;
}

fitcl_status fitcl_item_read(void *full, size_t full_size, const void *items, size_t stride,
                             size_t index, const char *what, fitcl_error *error)
{
    memset(full, 0, full_size);
    if (!items)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "%s: the list has a count but no items",
                          what);
    return read_bytes(full, full_size, (const char *)items + index * stride, stride, what, error);
}

fitcl_status fitcl_struct_write(void *given, const void *full, size_t full_size, const char *what,
                                fitcl_error *error)
{
    if (!given)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "%s: it is NULL", what);
    size_t size = *(size_t *)given;
    if (check_size(size, what, "FITCL_INIT", error))
        return FITCL_ERROR_INVALID;
    memset(given, 0, size);
    memcpy(given, full, fitcl_min(size, full_size));
    *(size_t *)given = size;
    return FITCL_OK;
}
