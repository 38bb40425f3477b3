/* The rules for one argument: on its own, and against the kernel's parameter. */
#ifndef FITCL_DESCRIPTOR_ARGUMENT_H
#define FITCL_DESCRIPTOR_ARGUMENT_H

#include "runtime/runtime.h"

/* Data, scratch and results: a buffer with a name that later stages can read. */
static inline bool fitcl_declares_buffer(const fitcl_argument *argument)
{
    return argument->kind == FITCL_DATA || argument->kind == FITCL_GENERATION_DATA ||
           argument->kind == FITCL_SCRATCH || argument->kind == FITCL_RESULT;
}

static inline bool fitcl_is_integer_builtin(const fitcl_argument *argument)
{
    return argument->kind >= FITCL_COUNT && argument->kind <= FITCL_LENGTH;
}

size_t fitcl_channel_count(fitcl_channels channels);

/* Expresses `rows` and `columns`, and the default of one element, as `size`. */
void fitcl_argument_fill_size(fitcl_argument *argument);

/* Copies `bytes` of `values` to `destination`, leaving out the gaps between rows. */
void fitcl_argument_pack(const fitcl_argument *argument, void *destination, size_t bytes);

/* The messages of both checks leave it to the caller to name the kernel and the argument. */
fitcl_status fitcl_argument_check(const fitcl_argument *argument, fitcl_error *error);
/* `argument` has its type and channels filled in, also where they come from elsewhere. */
fitcl_status fitcl_argument_match(const fitcl_argument *argument, const fitcl_parameter *parameter,
                                  fitcl_error *error);

static inline bool fitcl_size_follows_slice(const fitcl_size *size)
{
    return size->per_individual || size->per_gene || size->per_item || size->per_group;
}

#endif
