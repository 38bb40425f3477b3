/* The validator's errors, for the planner and the evaluator. */
#ifndef FITCL_PLAN_VALIDATE_H
#define FITCL_PLAN_VALIDATE_H

#include "plan/subject.h"

/* Fails with the first limit of the device or the kernel that `group` breaks. */
fitcl_status fitcl_subject_check_group(const fitcl_subject *subject, fitcl_grid group,
                                       fitcl_error *error);

/* Fails with the first error that fitcl_launch_validate would list. */
fitcl_status fitcl_launch_check(const fitcl_device_info *device, const fitcl_kernel_info *kernel,
                                const fitcl_launch *launch, fitcl_error *error);

#endif
