/* The breeding kernels of one run, on one device. */
#ifndef EVOLVE_KERNELS_H
#define EVOLVE_KERNELS_H

#include "evolve/state.h"

#include <fitcl/opencl.h>

/* cl/evolve/breeding.cl has the same struct, and explains it. */
typedef struct brood_plan {
    cl_ulong last;
    cl_uint size, elements, fresh, unused;
    cl_uint keys[4];
    cl_uint entrants[4], plus, minus;
} brood_plan;

enum { MOST_BREEDING_BUFFERS = 7 };

typedef struct breeding_kernels {
    fitcl_evaluator *evaluator;
    size_t device;
    const fitcl_device_info *info;
    cl_command_queue queue;
    uint64_t bytes_left; /* of the device's memory, or of the caller's limit */

    cl_mem members, newcomers, children, standings;
    cl_kernel breed, settle;
    cl_kernel repair; /* may be NULL; runs after `breed`, one work-item per child */
    size_t team;      /* work-items per child in the other two */
    size_t group_size;
    cl_uint size, elements; /* of the population, and of a genome */

    cl_program program;
    cl_mem buffers[MOST_BREEDING_BUFFERS]; /* owns those above, and the problem's tables */
    size_t buffer_count;
} breeding_kernels;

/*
 * Uploads the state, and builds and binds the kernels that suit the problem. The caller has set the
 * fields down to `bytes_left`. breeding_kernels_release follows, also after a failure.
 */
fitcl_status breeding_kernels_build(breeding_kernels *self, const problem *subject,
                                    const evolve_state *state, fitcl_error *error);
/* Enqueues one of the three on the buffers as they are now. Fills the sizes in `brood`. */
fitcl_status breeding_kernels_launch(const breeding_kernels *self, cl_kernel kernel,
                                     brood_plan brood, fitcl_error *error);
void breeding_kernels_release(breeding_kernels *self);

#endif
