/* For callers with OpenCL code of their own. The only header that exposes OpenCL's types. */
#ifndef FITCL_OPENCL_H
#define FITCL_OPENCL_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <fitcl/evaluator.h>

FITCL_BEGIN_DECLARATIONS

/*
 * Devices from the caller's in-order queues, which are retained. Kernels then run in those queues,
 * after whatever the caller has put there.
 */
FITCL_API fitcl_devices *fitcl_devices_from_queues(const cl_command_queue *queues, size_t count,
                                                   fitcl_error *error);

/* The queue of one of an evaluator's devices, borrowed. NULL for a device that is left out. A GPU
 * that has stopped gets a new queue, in a new context. */
FITCL_API cl_command_queue fitcl_evaluator_queue(const fitcl_evaluator *evaluator, size_t device);

/* The queue of a run-length coder (rle.h), borrowed. */
struct fitcl_rle;
FITCL_API cl_command_queue fitcl_rle_queue(const struct fitcl_rle *rle);

/*
 * Builds the caller's source in the context of that queue, with the library's cache, includes and
 * error reports. Of `stage` it reads source, path, options and defines, and no other field. The
 * caller releases the program. NULL on failure.
 */
FITCL_API cl_program fitcl_evaluator_build(fitcl_evaluator *evaluator, size_t device,
                                           const fitcl_stage *stage, fitcl_error *error);

/*
 * For run-length arrays, and for a batch's `genome_buffer` and `fitness_buffer`: the device in
 * whose context they lie scores the whole batch, which has no index list and no ragged genomes.
 * The buffer is not retained.
 */
static inline fitcl_buffer *fitcl_buffer_of(cl_mem buffer)
{
    return (fitcl_buffer *)buffer;
}

/* Individuals that lie on one device, without gaps. */
typedef struct fitcl_resident {
    size_t device;           /* of the evaluator */
    cl_mem genomes, fitness; /* in the context of its queue */
    size_t count;
    size_t first; /* the first one's index in the population, for random draws and messages */
} fitcl_resident;

typedef struct fitcl_residents {
    const fitcl_resident *items;
    size_t count, stride;
} fitcl_residents;
#define FITCL_RESIDENTS(...) FITCL_ITEMS(fitcl_residents, fitcl_resident, __VA_ARGS__)

/*
 * Puts the scoring of one generation into the devices' queues, behind the caller's commands, and
 * does not wait. Several parts may name one device. Any number of calls count as one batch in
 * flight: fitcl_wait finishes the queues that they used, and returns the first failure of a device
 * or a kernel. A call that is refused enqueues nothing. It calls neither `hook` nor `progress`.
 */
FITCL_API fitcl_status fitcl_enqueue(fitcl_evaluator *evaluator, fitcl_residents parts,
                                     fitcl_error *error);

/* Fills `error` for a failed OpenCL `call` and returns the status that goes with `code`. */
FITCL_API fitcl_status fitcl_fail_opencl(fitcl_error *error, cl_int code, const char *call);

FITCL_END_DECLARATIONS
#endif
