/* What a driver does beyond the standard, or against it. Nothing else tests for a driver's name. */
#ifndef FITCL_RUNTIME_QUIRKS_H
#define FITCL_RUNTIME_QUIRKS_H

#include <fitcl/device.h>

typedef struct fitcl_quirks {
    /* Memory. */
    bool works_in_wraps; /* kernels use a wrap's host memory itself, so it needs no copies */
    bool
        takes_host_pointers; /* as arguments, but copies what a buffer wraps unless it is aligned */
    size_t wrap_multiple;    /* it copies a wrap unless the address and the size are multiples */
    bool misreports_image_formats; /* CL_INVALID_OPERATION for one that it lacks */

    /* Building and launching. */
    bool counts_warnings_aloud;     /* on standard error, unless it gets -w */
    bool reports_registers;         /* in the build log, under -cl-nv-verbose */
    bool invents_required_group;    /* 1 x 1 x 1, for a kernel that requires nothing */
    bool aborts_on_shared_programs; /* when threads run one program at varying sizes */
    bool has_fragile_cache;         /* see cache/pocl.h */
    bool may_fail_quietly;          /* only a command's event is sure to tell that it has failed */
    bool runs_in_callers_thread;
    bool crowds_its_threads; /* they often wake on one core unless they are pinned */

    /* What its compiler makes of a kernel. */
    bool has_wide_vectors;        /* beyond the standard's 16 elements */
    bool hides_its_processor;     /* from the kernel's macros, and its fma from the queries */
    bool keeps_loops_rolled;      /* even short ones of known length */
    bool vectorises_across_items; /* only, and so leaves a work-item's own tile scalar */
    bool interleaves_items;       /* inside a loop, keeping each one's sums in memory */
    bool divides_roughly;         /* it offers no correctly rounded float quotients and roots */
    bool rounds_differently;      /* it flushes subnormals, or math.cl cannot count on its fma */
} fitcl_quirks;

bool fitcl_device_has_extension(const fitcl_device_info *device, const char *extension);
/* `sees_all_memory`: the device has fine-grained shared virtual memory of the whole system. */
fitcl_quirks fitcl_quirks_of(const fitcl_device_info *device, bool sees_all_memory);

#endif
