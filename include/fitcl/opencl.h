/**
 * @file
 * Sharing queues and buffers with OpenCL code of your own.
 *
 * This is the only header that exposes OpenCL's types.
 */
#ifndef FITCL_OPENCL_H
#define FITCL_OPENCL_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <fitcl/evaluator.h>

FITCL_BEGIN_DECLARATIONS

/**
 * Makes devices from the caller's in-order queues, which it retains.
 * Kernels then run in the order of those queues, after whatever the caller has put there.
 */
FITCL_API fitcl_devices *fitcl_devices_from_queues(const cl_command_queue *queues, size_t count,
                                                   fitcl_error *error);

/** Lends the queue of one of an evaluator's devices, or returns NULL for one that is left out. */
FITCL_API cl_command_queue fitcl_evaluator_queue(const fitcl_evaluator *evaluator, size_t device);

struct fitcl_rle;
/** Lends the queue of a run-length coder (rle.h). */
FITCL_API cl_command_queue fitcl_rle_queue(const struct fitcl_rle *rle);

/**
 * Builds the caller's source in the context of a device's queue.
 * It uses the library's cache, includes and error reports. Of `stage` it reads only `source`,
 * `path`, `options` and `defines`. The caller releases the program. A failure gives NULL.
 */
FITCL_API cl_program fitcl_evaluator_build(fitcl_evaluator *evaluator, size_t device,
                                           const fitcl_stage *stage, fitcl_error *error);

/**
 * Lets a buffer stand for a run-length array, or for a batch's genomes or fitness.
 * The device in whose context a batch's buffers lie scores the whole batch, which can have no index
 * list and no ragged genomes. The buffer is not retained.
 */
static inline fitcl_buffer *fitcl_buffer_of(cl_mem buffer)
{
    return (fitcl_buffer *)buffer;
}

/** A part of a population that lies on one device. */
typedef struct fitcl_resident {
    size_t device;  /**< This is the device's index among the evaluator's. */
    cl_mem genomes; /**< This holds the genomes without gaps, in the context of its queue. */
    cl_mem fitness; /**< This receives their columns likewise. */
    size_t count;   /**< The part has this many individuals. */
    size_t first; /**< The first has this index in the population, for random draws and messages. */
} fitcl_resident;

/** A list of the parts of a population. */
typedef struct fitcl_residents {
    const fitcl_resident *items; /**< This is the first one. */
    size_t count;                /**< The list has this many items. */
    size_t stride;               /**< They are this many bytes apart. */
} fitcl_residents;
/** Makes a fitcl_residents from an initialiser for each item. */
#define FITCL_RESIDENTS(...) FITCL_ITEMS(fitcl_residents, fitcl_resident, __VA_ARGS__)

/**
 * Puts the scoring of one generation into the devices' queues, and does not wait for it.
 * It runs behind the caller's commands. Several parts may name one device. The list is borrowed
 * for the call, and the buffers until the wait returns.
 *
 * Any number of calls count as one batch in flight, and no submitted batch may be in flight beside
 * it. fitcl_wait() finishes the queues that they used, and returns the first failure of a device or
 * a kernel. A call that is refused enqueues nothing.
 *
 * It calls neither `hook` nor `progress`. It refuses an evaluator with ragged genomes, `convert`,
 * `remove_duplicates` or a `non_finite` policy, because those need the host.
 */
FITCL_API fitcl_status fitcl_enqueue(fitcl_evaluator *evaluator, fitcl_residents parts,
                                     fitcl_error *error);

/** Fills `error` for a failed OpenCL `call` and returns the status that goes with `code`. */
FITCL_API fitcl_status fitcl_fail_opencl(fitcl_error *error, cl_int code, const char *call);

FITCL_END_DECLARATIONS
#endif
