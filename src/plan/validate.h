/* The validator's errors, for the planner. */
#ifndef FITCL_PLAN_VALIDATE_H
#define FITCL_PLAN_VALIDATE_H

#include "plan/subject.h"

/* Fails with the first limit of the device or the kernel that `group` breaks. */
fitcl_status fitcl_subject_check_group(const fitcl_subject *subject, fitcl_grid group,
                                       fitcl_error *error);

#endif
