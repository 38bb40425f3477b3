/* Deep copies in today's layout: every struct has its full size, and every argument its `size`. */
#ifndef FITCL_DESCRIPTOR_COPY_H
#define FITCL_DESCRIPTOR_COPY_H

#include "base/arena.h"

#include <fitcl/descriptor.h>

typedef struct fitcl_copier {
    fitcl_arena *arena;
    bool copies_data; /* otherwise the `values` of static data stay borrowed */
    fitcl_error *error;
} fitcl_copier;

/* Each replaces the pointers in its argument by those of copies. */
fitcl_status fitcl_copy_arguments(const fitcl_copier *copier, fitcl_arguments *arguments);
fitcl_status fitcl_copy_stages(const fitcl_copier *copier, fitcl_stages *stages);
/* Also checks the descriptor's own fields and fills their defaults. */
fitcl_status fitcl_copy_descriptor(const fitcl_copier *copier, fitcl_descriptor *descriptor);

#endif
