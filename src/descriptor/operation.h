/* What a ready-made stage is. pipeline/stage.h has the calls with which it adds its steps. */
#ifndef FITCL_DESCRIPTOR_OPERATION_H
#define FITCL_DESCRIPTOR_OPERATION_H

#include <fitcl/descriptor.h>

struct fitcl_operation {
    const char *name;
    /* Its parameters are a versioned struct; these let a descriptor copy them. */
    size_t parameters_size;
    const size_t *string_offsets; /* of the `const char *` fields */
    size_t string_count;
    /*
     * Adds the operation's steps for one device. `stage` is a copy with full-size parameters,
     * which lives as long as those steps; its arguments are for the operation to interpret.
     */
    fitcl_status (*expand)(fitcl_target *target, const fitcl_stage *stage, fitcl_error *error);
};

#endif
