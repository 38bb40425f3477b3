/* One slice on one device, from the caller's genomes to its results. */
#ifndef FITCL_SLICE_SLICE_H
#define FITCL_SLICE_SLICE_H

#include "evaluator/evaluator.h"

typedef enum fitcl_genome_route {
    FITCL_ROUTE_NONE,   /* no kernel reads them */
    FITCL_ROUTE_WRAP,   /* kernels read the caller's memory */
    FITCL_ROUTE_GATHER, /* kernels read a packed copy in host memory */
    FITCL_ROUTE_UPLOAD, /* such a copy goes to the device's own memory */
    FITCL_ROUTE_BUFFER, /* they are on the device already */
} fitcl_genome_route;

/* All that the parts of a slice's life share. */
typedef struct fitcl_pass {
    fitcl_worker *worker;
    fitcl_pipeline *pipeline;
    fitcl_job *job;
    fitcl_slot *slot;
    fitcl_queue *queue;
    fitcl_genome_route route;
    fitcl_error *error;
} fitcl_pass;

fitcl_pass fitcl_pass_for(fitcl_worker *worker, fitcl_job *job, fitcl_slot *slot,
                          fitcl_error *error);

/* A caller's buffers are touched only in the first queue, behind the caller's own commands. */
static inline unsigned fitcl_slots_in_use(const fitcl_worker *worker, const fitcl_job *job)
{
    return worker->port.staged && !job->batch.genome_buffer && !job->batch.fitness_buffer
               ? FITCL_SLOTS
               : 1;
}

/* slice.c */
/* Enqueues the start of `range`, as much as suits the device; `slot->range` says how much. */
fitcl_status fitcl_slice_start(const fitcl_pass *pass, fitcl_range range);
/* Waits for it and delivers its results. */
fitcl_status fitcl_slice_finish(const fitcl_pass *pass, double *kernel_seconds,
                                double *transfer_seconds);
/* Frees the slot. Its queue must be finished. */
void fitcl_slot_clear(fitcl_slot *slot);
fitcl_slice fitcl_slice_of(const fitcl_pass *pass, fitcl_range range);
/* Where to put the event of the next command, so that it is timed; NULL when there is no room. */
cl_event *fitcl_slot_event(fitcl_slot *slot, bool is_transfer);

/* chunking.c */
/* Shortens `range` to the limits on memory and time, and leaves the pipeline measured for it. */
fitcl_status fitcl_slice_cut(const fitcl_pass *pass, fitcl_range *range);
fitcl_status fitcl_slice_cut_by_memory(const fitcl_pass *pass, fitcl_range *range);
/* Sees to it that the slot's memory holds the slice that was cut. */
fitcl_status fitcl_slice_reserve(const fitcl_pass *pass, fitcl_range range);

/* inputs.c */
fitcl_genome_route fitcl_genome_route_for(const fitcl_pipeline *pipeline, const fitcl_job *job);
/* The bytes of `range`'s genomes without gaps. */
size_t fitcl_packed_bytes(const fitcl_job *job, fitcl_range range);
/* Whether genomes that are on the device must be copied there, to start at 0 or to lose gaps. */
bool fitcl_copies_buffer(const fitcl_pass *pass, fitcl_range range);
fitcl_status fitcl_inputs_send(const fitcl_pass *pass, const fitcl_slice *slice);

/* launch.c */
fitcl_status fitcl_steps_enqueue(const fitcl_pass *pass, const fitcl_slice *slice);

/* outputs.c */
/* Whether the buffer comes back by way of its store's host memory. */
bool fitcl_outputs_need_host(const fitcl_pass *pass, const fitcl_binding *binding);
/* Clears the buffer that is watched, if there is one. */
fitcl_status fitcl_outputs_prepare(const fitcl_pass *pass);
fitcl_status fitcl_outputs_fetch(const fitcl_pass *pass);
fitcl_status fitcl_outputs_deliver(const fitcl_pass *pass);

#endif
