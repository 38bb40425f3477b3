/*
 * The islands that lie on one device, side by side in its buffers, so that a launch serves them
 * all. The queue is the evaluator's and runs in order. Only colony_pace waits for it.
 */
#ifndef EVOLVE_COLONY_H
#define EVOLVE_COLONY_H

#include "evolve/breeder.h"

#include <fitcl/opencl.h>

/* cl/evolve/breeding.cl has the same struct, and explains it. */
typedef struct brood_plan {
    cl_ulong last, target;
    cl_uint size, elements, members, origin, first, end; /* the colony fills these */
    cl_uint fresh, sampled, emigrate, unused;
    cl_uint step, side;
    cl_uint keys[4];
    cl_uint entrants[4], plus, minus;
} brood_plan;

enum { MOST_COLONY_BUFFERS = 24 };

/* The kernels of cl/evolve/front_*.cl that come before `conclude`. */
typedef enum front_kernel {
    FRONT_ENLIST,
    FRONT_SURVEY,
    FRONT_LOCATE,
    FRONT_SORT_RUNS,
    FRONT_MERGE_RUNS,
    FRONT_ENCLOSE,
    FRONT_COUNT_DOMINATORS,
    FRONT_WEIGH,
    FRONT_ADMIT,
    FRONT_KERNELS,
} front_kernel;

typedef struct colony {
    const breeder_plan *plan;
    size_t device;
    size_t first, count; /* of the run's islands */

    const fitcl_device_info *info;
    cl_command_queue queue;
    uint64_t bytes_left;      /* of the device's memory, or of the caller's limit */
    size_t members, elements; /* of all its islands, and of a genome */

    cl_mem genomes, standings, scores;
    cl_mem broods[2]; /* the children of even and of odd generations */
    cl_mem islands, best_scores, best_genomes, lost_genomes, migrants, tallies;
    cl_mem member_scores; /* with several objectives */

    cl_kernel breed, settle;
    cl_kernel repair; /* may be NULL; runs after `breed`, one work-item per child */
    size_t team;      /* work-items per child in the other two */
    size_t group_size;
    size_t piece; /* the most children in a launch of these */

    cl_kernel compete, conclude, immigrate;
    size_t judges, parts; /* their group size, and the groups for an island in the first */

    cl_kernel front[FRONT_KERNELS];
    size_t run; /* the keys that one work-item sorts or merges */

    cl_program program;
    cl_mem buffers[MOST_COLONY_BUFFERS]; /* owns those above, and the problem's tables */
    size_t buffer_count;
} colony;

/*
 * Uploads the islands, and builds and binds the kernels. The caller has set the fields down to
 * `count`. colony_release follows, also after a failure.
 */
fitcl_status colony_build(colony *self, fitcl_error *error);
/* On a GPU, times the breeding and lowers `piece` to suit the plan's launch_seconds. */
fitcl_status colony_pace(colony *self, fitcl_error *error);
void colony_release(colony *self);

/* These three make the generation after `brood.last`. */
fitcl_status colony_breed(const colony *self, brood_plan brood, fitcl_error *error);
fitcl_resident colony_children(const colony *self, brood_plan brood);
fitcl_status colony_select(const colony *self, brood_plan brood, fitcl_error *error);

/* These enqueue and flush their part of a breeder's calls. */
fitcl_status colony_report(const colony *self, bool migrants, fitcl_error *error);
fitcl_status colony_immigrate(const colony *self, fitcl_error *error);
fitcl_status colony_fetch(const colony *self, bool population, fitcl_error *error);
fitcl_status colony_reload(const colony *self, fitcl_error *error);
/* Fills `failed_genome`, if that child of the run lies here. */
fitcl_status colony_fetch_failed(const colony *self, uint64_t generation, size_t child,
                                 fitcl_error *error);

/* For the files of the colony, and device_breeder.c. */

static inline fitcl_status opencl_status(cl_int code, const char *call, fitcl_error *error)
{
    return code ? fitcl_fail_opencl(error, code, call) : FITCL_OK;
}

enum { SHARED_PARAMETERS = 6 }; /* BREED_PARAMETERS, with which every kernel starts */

typedef struct kernel_argument {
    const void *value;
    size_t bytes;
} kernel_argument;
#define VALUE(variable) ((kernel_argument){&(variable), sizeof(variable)})

fitcl_status colony_bind(cl_kernel kernel, size_t first, const kernel_argument *arguments,
                         size_t count, fitcl_error *error);
fitcl_status colony_launch(const colony *self, cl_kernel kernel, brood_plan brood, size_t groups,
                           size_t group_size, fitcl_error *error);
/* `values` may be NULL. */
fitcl_status colony_add_buffer(colony *self, const void *values, size_t bytes, cl_mem *buffer,
                               fitcl_error *error);
/* Also lowers `group_size` to what this kernel allows, which must not be below `least`. */
fitcl_status colony_add_kernel(colony *self, const char *name, size_t least, size_t *group_size,
                               cl_kernel *kernel, fitcl_error *error);

/* Which of `broods` holds the members that were born in `generation`. The other gets the next. */
static inline size_t colony_side(const colony *self, uint64_t generation)
{
    return evolve_has_front(self->plan->state) ? 0 : generation % 2;
}

/* Whether constraints and objectives are reckoned in doubles, which floats might round together. */
static inline bool colony_has_wide_numbers(const colony *self)
{
    return self->info->fp64 && self->plan->order.type != FITCL_F32;
}

/* The steps of colony_build: the program with `breed`, and then the kernels that select. */
fitcl_status colony_add_operators(colony *self, fitcl_error *error);
fitcl_status colony_add_judges(colony *self, fitcl_error *error);

#endif
