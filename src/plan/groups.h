/* The group shapes that a kernel can run with, and the choice among them. */
#ifndef FITCL_PLAN_GROUPS_H
#define FITCL_PLAN_GROUPS_H

#include "plan/subject.h"

typedef struct fitcl_group_choice {
    fitcl_grid group;
    const char *why; /* completes "Groups of 64, ..." */
} fitcl_group_choice;

/* `count` 0 is unknown. */
fitcl_status fitcl_group_choose(const fitcl_subject *subject, size_t count,
                                fitcl_group_choice *choice, fitcl_error *error);

/*
 * The valid groups worth timing, by rising total. The one advised for an unknown count is among
 * them, and a pinned one is alone. Returns how many were written: 0 when there is no plan.
 */
size_t fitcl_group_candidates(const fitcl_device_info *device, const fitcl_kernel_info *kernel,
                              const fitcl_work *work, fitcl_grid *groups, size_t capacity);

/* The same for one of those candidates: itself, then ever narrower shapes with its total. */
size_t fitcl_group_reshapes(const fitcl_device_info *device, const fitcl_kernel_info *kernel,
                            const fitcl_work *work, fitcl_grid group, fitcl_grid *groups,
                            size_t capacity);

#endif
