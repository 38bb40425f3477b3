/* Reading structs and lists that may come from a program built against other headers. */
#ifndef FITCL_BASE_VERSIONED_H
#define FITCL_BASE_VERSIONED_H

#include <fitcl/base.h>

/*
 * Copies `given`, which starts with its size, into `full`. Fields that it lacks, or all of them
 * for NULL, become zero. Fields that this library does not know must be zero; when one is not,
 * the call fails, but `full` has the others.
 */
fitcl_status fitcl_struct_read(void *full, size_t full_size, const void *given, const char *what,
                               fitcl_error *error);
#define FITCL_STRUCT_READ(full, given, what, error)                                                \
    fitcl_struct_read(full, sizeof *(full), given, what, error)

/* The same for item `index` of a list. */
fitcl_status fitcl_item_read(void *full, size_t full_size, const void *items, size_t stride,
                             size_t index, const char *what, fitcl_error *error);
#define FITCL_ITEM_READ(full, list, index, what, error)                                            \
    fitcl_item_read(full, sizeof *(full), (list).items, (list).stride, index, what, error)

/* Fills as much of the caller's result struct as its own `struct_size` says there is. */
fitcl_status fitcl_struct_write(void *given, const void *full, size_t full_size, const char *what,
                                fitcl_error *error);

#endif
