/* Which devices islands live on. */
#ifndef EVOLVE_HOMES_H
#define EVOLVE_HOMES_H

#include <fitcl/fitcl.h>

/*
 * All islands keep step, so only devices of the best kind get any: cards with their own memory,
 * else integrated GPUs, else CPUs. `devices` has NULL for those that are left out. Puts the homes'
 * places in it into `homes`, the largest device first, and returns their number.
 */
size_t homes_choose(const fitcl_device_info *const *devices, size_t count, size_t *homes);
/* The same for an evaluator. The caller frees the list, which is NULL after a failure. */
size_t *homes_find(const fitcl_evaluator *evaluator, size_t *count, fitcl_error *error);
/* The first of the islands that lie on `home` or later, when they are dealt evenly. */
size_t homes_first_island(size_t home, size_t homes, size_t islands);

#endif
