/* A slice under way on one device, and the memory that stays for the next. */
#ifndef FITCL_SLICE_SLOT_H
#define FITCL_SLICE_SLOT_H

#include "base/crew.h"
#include "pipeline/measure.h"
#include "slice/job.h"

/* Each piece of an upload is a command. */
enum { FITCL_MAX_EVENTS = FITCL_MAX_STEPS + 320 };

typedef struct fitcl_timed_command {
    cl_event event;
    cl_event after; /* for a native step: the marker before it, `event` being the one behind it */
    bool is_transfer;
} fitcl_timed_command;

/* See timing.c. */
typedef struct fitcl_sample {
    double kernel_seconds, transfer_seconds; /* for each unit of work */
    double credit;                           /* the seconds for which it still stands */
} fitcl_sample;

/* See backlog.c. */
typedef struct fitcl_backlog {
    size_t slices;        /* since the last wait */
    fitcl_sample *sample; /* that the commands in the slot are to renew; or NULL */
    fitcl_range timed;    /* their slice */
    cl_event end;         /* once somebody polls */
    fitcl_program *program;
    fitcl_kernel numbering, counting;
    cl_mem fault_count;             /* since it was made */
    uint64_t faults, faults_booked; /* its latest copy, and the one before */
} fitcl_backlog;

/* A number that a kernel's parameter has been set to. */
typedef struct fitcl_set_number {
    const fitcl_kernel *kernel; /* NULL until then */
    uint64_t value;
} fitcl_set_number;

typedef enum fitcl_genome_route {
    FITCL_ROUTE_NONE,   /* no kernel reads them */
    FITCL_ROUTE_WRAP,   /* kernels read the caller's memory */
    FITCL_ROUTE_GATHER, /* kernels read a packed copy in host memory */
    FITCL_ROUTE_UPLOAD, /* they go to the device's own memory */
    FITCL_ROUTE_BUFFER, /* they are on the device already */
} fitcl_genome_route;

/* What a slice stays under, beside the device's memory. */
typedef struct fitcl_slice_limits {
    size_t individuals; /* 0 for no limit */
    double work;        /* that takes as long as a launch may; 0 while that is not known */
} fitcl_slice_limits;

struct fitcl_slot {
    const fitcl_pipeline *pipeline;
    fitcl_port *port;
    fitcl_queue *queue;
    fitcl_slot *other;

    /* The slice. */
    fitcl_range range; /* empty while the slot is free */
    fitcl_job *job;
    fitcl_genome_route route;
    fitcl_slice_limits limits;
    fitcl_error *error; /* of the present call of slice.h */
    fitcl_slice_plan plan;
    double started, finished;
    fitcl_memory genomes; /* as the kernels get them */
    size_t genome_stride; /* in elements */
    cl_mem wrap;          /* of host memory, for this slice only */
    cl_event computed;    /* the other slot's kernels wait for it */
    bool is_timed, has_launched;
    size_t command_count;
    fitcl_timed_command commands[FITCL_MAX_EVENTS];

    /* What stays. */
    fitcl_store genome_store, indices, offsets;
    fitcl_store *stores;  /* by the binding's number, as is the next */
    uint64_t *loaded_by;  /* the job that put its data there, or cleared what is watched; or 0 */
    fitcl_range numbered; /* of the population: what `indices` hold, if that is consecutive */
    fitcl_slice_plan largest; /* of a batch's slices, while memory is reserved */
    fitcl_backlog backlog;    /* only the first slot has one */

    /* Both slots point to the same. */
    fitcl_memory *arguments;    /* room for a native step's */
    fitcl_set_number *numbers;  /* by the binding's number */
    fitcl_sample (*samples)[2]; /* by the logarithm of the work, and from the host or not */
};

static inline bool fitcl_slot_is_busy(const fitcl_slot *slot)
{
    return slot->range.begin < slot->range.end;
}

static inline fitcl_store *fitcl_store_of(const fitcl_slot *slot, const fitcl_binding *binding)
{
    return &slot->stores[binding->number];
}

/* route.c */
fitcl_genome_route fitcl_route_for(const fitcl_pipeline *pipeline, const fitcl_job *job);
fitcl_slice fitcl_slice_of(const fitcl_slot *slot, fitcl_range range);
/* Whether genomes that are on the device must be copied there, to start at 0 or to lose gaps. */
bool fitcl_copies_buffer(const fitcl_slot *slot, fitcl_range range);
/* Whether the kernels read the slot's indices. */
bool fitcl_needs_indices(const fitcl_slot *slot);
/* Whether the kernels write the scores straight into the caller's buffer. */
bool fitcl_fills_buffer(const fitcl_slot *slot);
/* As fitcl_crew_run, but alone where the cores are the device's own. */
void fitcl_slot_copy(const fitcl_slot *slot, fitcl_crew_task *task, const void *context,
                     size_t count, size_t item_bytes);

/* slot.c: frees the slot for the next slice. */
void fitcl_slot_clear(fitcl_slot *slot);

/* cut.c: both shorten `range`, and fill `plan` for what is left. */
fitcl_status fitcl_slice_cut(const fitcl_slot *slot, fitcl_range *range, fitcl_slice_plan *plan);
fitcl_status fitcl_slice_cut_by_memory(const fitcl_slot *slot, fitcl_range *range,
                                       fitcl_slice_plan *plan);

/* timing.c */
/* Decides whether the slot's slice is timed. fitcl_queue_stop_timing follows its commands. */
fitcl_status fitcl_timing_start(fitcl_slot *slot);
/* Where to put the event of the next command, so that it is timed; or NULL. */
cl_event *fitcl_slot_event(fitcl_slot *slot, bool is_transfer);
/* Adds the device's times if the slice was timed, and fails if one of its commands did. */
fitcl_status fitcl_timing_measure(const fitcl_slot *slot, fitcl_outcome *outcome);
/* Adds them if it was not. The outcome must have its `wall_seconds`. */
void fitcl_timing_estimate(const fitcl_slot *slot, fitcl_outcome *outcome);
/* In place of both, for a slice that is only enqueued. */
void fitcl_timing_defer(fitcl_slot *slot);

/* backlog.c */
fitcl_status fitcl_backlog_count_faulted(fitcl_slot *slot);
/* Fills the slot's indices. */
fitcl_status fitcl_backlog_number(fitcl_slot *slot, const fitcl_slice *slice);
void fitcl_backlog_free(fitcl_backlog *backlog);

/* inputs.c */
fitcl_status fitcl_inputs_send(fitcl_slot *slot, const fitcl_slice *slice);

/* launch.c */
/* `kernel` is the step's own or its wrapper. */
fitcl_status fitcl_step_set_arguments(const fitcl_slot *slot, const fitcl_step *step,
                                      const fitcl_kernel *kernel, const fitcl_slice *slice);
fitcl_status fitcl_step_launch(fitcl_slot *slot, const fitcl_step *step,
                               const fitcl_kernel *kernel);
fitcl_status fitcl_step_enqueue(fitcl_slot *slot, const fitcl_step *step, const fitcl_slice *slice);

/* checking.c: runs all steps, and waits for them. */
fitcl_status fitcl_steps_check(fitcl_slot *slot, const fitcl_slice *slice);

/* outputs.c */
/* Whether the buffer comes back by way of its store's host memory. */
bool fitcl_outputs_need_host(const fitcl_slot *slot, const fitcl_binding *binding);
/* Clears the buffer that is watched, if that is new. A failure has it made anew. */
fitcl_status fitcl_outputs_prepare(const fitcl_slot *slot);
fitcl_status fitcl_outputs_fetch(fitcl_slot *slot);
fitcl_status fitcl_outputs_deliver(const fitcl_slot *slot);

/* reserve.c: sees to it that the slot's memory holds its slice. */
fitcl_status fitcl_slice_reserve(fitcl_slot *slot);

#endif
