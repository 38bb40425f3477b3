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
 * Follows each `#include "FILE"` that names a readable file, whatever #if says of it. What cannot
 * be read is left to the compiler. includes_free follows, also after a failure.
 */
fitcl_status includes_find(included_files *self, const input_file *source, fitcl_error *error);
void includes_free(included_files *self);

#endif
