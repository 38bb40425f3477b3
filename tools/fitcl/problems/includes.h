/* The files that a fitness file includes, so that a change to one of them is noticed. */
#ifndef PROBLEMS_INCLUDES_H
#define PROBLEMS_INCLUDES_H

#include "formats/input.h"

enum { INCLUDES_LIMIT = 4096 }; /* the library refuses a source with more */

typedef struct included_files {
    char **paths;
    uint64_t *hashes; /* of their text, each once, in the order in which they are met */
    size_t count;
} included_files;

/*
 * Adds each #include that names a readable file beside the source or in one of the folders,
 * whatever #if says of it. What cannot be read is left to the compiler. `self` starts as zeros, and
 * includes_free follows, also after a failure.
 */
fitcl_status includes_find(included_files *self, const input_file *source,
                           const char *const *folders, size_t folder_count, fitcl_error *error);
void includes_free(included_files *self);

#endif
