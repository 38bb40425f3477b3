/* A device, a kernel and its work, read from the caller's structs with every default filled in. */
#ifndef FITCL_PLAN_SUBJECT_H
#define FITCL_PLAN_SUBJECT_H

#include "base/checked.h"
#include "plan/grid.h"

typedef struct fitcl_subject {
    fitcl_device_info device;
    fitcl_kernel_info kernel;
    fitcl_work work; /* `extent` has the rank of the launch */
} fitcl_subject;

/* `kernel` and `work` may be NULL. */
fitcl_status fitcl_subject_read(fitcl_subject *subject, const fitcl_device_info *device,
                                const fitcl_kernel_info *kernel, const fitcl_work *work,
                                fitcl_error *error);

/* The work-items, or groups, that `count` individuals need before padding. May saturate. */
fitcl_grid fitcl_work_demand(const fitcl_work *work, size_t count);

/* Whether the cores are a CPU's, whichever form of the kernels they run. */
static inline bool fitcl_subject_on_cpu(const fitcl_subject *subject)
{
    return subject->device.type == FITCL_DEVICE_CPU;
}

static inline bool fitcl_subject_has_warps(const fitcl_subject *subject)
{
    return subject->device.gpu_variant || !fitcl_subject_on_cpu(subject);
}

static inline size_t fitcl_subject_local_bytes(const fitcl_subject *subject, size_t group_size)
{
    return fitcl_saturating_add(
        subject->kernel.local_bytes,
        fitcl_saturating_multiply(subject->kernel.local_bytes_per_item, group_size));
}

#endif
