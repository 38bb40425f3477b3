/* How many groups a compute unit holds at a time. */
#ifndef FITCL_PLAN_OCCUPANCY_H
#define FITCL_PLAN_OCCUPANCY_H

#include "plan/subject.h"

/* `group_size` is at least 1. */
fitcl_occupancy fitcl_subject_occupancy(const fitcl_subject *subject, size_t group_size);
/* The local bytes that a group could add before the device's limit or a lower occupancy. */
size_t fitcl_subject_spare_local_bytes(const fitcl_subject *subject, size_t group_size);

#endif
