/* What the parts of a slice's life share. */
#ifndef FITCL_SLICE_PASS_H
#define FITCL_SLICE_PASS_H

#include "base/crew.h"
#include "slice/slice.h"

/* Each piece of an upload is a command. */
enum { FITCL_MAX_EVENTS = FITCL_MAX_STEPS + 320 };

typedef struct fitcl_timed_command {
    cl_event event;
    cl_event after; /* for a native step: the marker before it, `event` being the one behind it */
    bool is_transfer;
} fitcl_timed_command;

/* A slice under way, and memory that stays for the next. */
typedef struct fitcl_slot {
    fitcl_range range; /* empty while the slot is free */
    fitcl_slice_plan plan;
    double started;
    fitcl_memory genomes; /* as the kernels get them */
    size_t genome_stride; /* in elements */
    cl_mem wrap;          /* of host memory, for this slice only */
    cl_event computed;    /* the other slot's kernels wait for it */
    fitcl_timed_command commands[FITCL_MAX_EVENTS];
    size_t command_count;
    bool is_timed, has_launched;

    fitcl_store genome_store, indices, offsets;
    fitcl_store *stores;  /* by the binding's number, as is the next */
    uint64_t *loaded_by;  /* the job that put its data there, or cleared what is watched; or 0 */
    fitcl_range numbered; /* of the population: what `indices` hold, if that is consecutive */
} fitcl_slot;

/* See timing.c. */
typedef struct fitcl_sample {
    double kernel_seconds, transfer_seconds; /* for each unit of work */
    double credit;                           /* the seconds for which it still stands */
} fitcl_sample;

/* See backlog.c. */
typedef struct fitcl_backlog {
    size_t slices;        /* since the last wait */
    fitcl_sample *sample; /* that the commands in the first slot are to renew; or NULL */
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

struct fitcl_runner {
    const fitcl_pipeline *pipeline;
    fitcl_arena arena;
    fitcl_slot slots[FITCL_SLOTS];
    fitcl_slice_plan largest;  /* of a batch's slices, while memory is reserved */
    fitcl_memory *arguments;   /* room for a native step's */
    fitcl_set_number *numbers; /* by the binding's number */
    double last_finish;
    fitcl_sample samples[2][64]; /* from the host or not, by the logarithm of the work */
    fitcl_backlog backlog;
};

typedef enum fitcl_genome_route {
    FITCL_ROUTE_NONE,   /* no kernel reads them */
    FITCL_ROUTE_WRAP,   /* kernels read the caller's memory */
    FITCL_ROUTE_GATHER, /* kernels read a packed copy in host memory */
    FITCL_ROUTE_UPLOAD, /* they go to the device's own memory */
    FITCL_ROUTE_BUFFER, /* they are on the device already */
} fitcl_genome_route;

typedef struct fitcl_pass {
    fitcl_runner *runner;
    const fitcl_pipeline *pipeline;
    fitcl_port *port;
    fitcl_job *job;
    fitcl_slot *slot, *other_slot;
    fitcl_queue *queue;
    fitcl_genome_route route;
    fitcl_slice_limits limits;
    fitcl_error *error;
} fitcl_pass;

static inline fitcl_store *fitcl_store_of(const fitcl_pass *pass, const fitcl_binding *binding)
{
    return &pass->slot->stores[binding->number];
}

/* pass.c */
fitcl_pass fitcl_pass_for(fitcl_runner *runner, unsigned slot, fitcl_job *job, fitcl_error *error);
fitcl_slice fitcl_slice_of(const fitcl_pass *pass, fitcl_range range);
/* Whether genomes that are on the device must be copied there, to start at 0 or to lose gaps. */
bool fitcl_copies_buffer(const fitcl_pass *pass, fitcl_range range);
/* Whether the kernels read the slot's indices. */
bool fitcl_needs_indices(const fitcl_pass *pass);
/* Whether the kernels write the scores straight into the caller's buffer. */
bool fitcl_fills_buffer(const fitcl_pass *pass);
/* As fitcl_crew_run, but alone where the cores are the device's own. */
void fitcl_pass_copy(const fitcl_pass *pass, fitcl_crew_task *task, const void *context,
                     size_t count, size_t item_bytes);
/* Frees the slot for the next slice. */
void fitcl_slot_clear(fitcl_slot *slot);

/* cut.c: both shorten `range`, and fill `plan` for what is left. */
fitcl_status fitcl_slice_cut(const fitcl_pass *pass, fitcl_range *range, fitcl_slice_plan *plan);
fitcl_status fitcl_slice_cut_by_memory(const fitcl_pass *pass, fitcl_range *range,
                                       fitcl_slice_plan *plan);

/* timing.c */
/* Decides whether the slot's slice is timed. fitcl_queue_stop_timing follows its commands. */
fitcl_status fitcl_timing_start(const fitcl_pass *pass);
/* Where to put the event of the next command, so that it is timed; or NULL. */
cl_event *fitcl_slot_event(fitcl_slot *slot, bool is_transfer);
/* Adds the device's times if the slice was timed, and fails if one of its commands did. */
fitcl_status fitcl_timing_measure(const fitcl_pass *pass, fitcl_outcome *outcome);
/* Adds them if it was not. The outcome must have its `wall_seconds`. */
void fitcl_timing_estimate(const fitcl_pass *pass, fitcl_outcome *outcome);
/* In place of both, for a slice that is only enqueued. */
void fitcl_timing_defer(const fitcl_pass *pass);

/* backlog.c */
/* Fills the slot's indices. */
fitcl_status fitcl_backlog_count_faulted(const fitcl_pass *pass);
fitcl_status fitcl_backlog_number(const fitcl_pass *pass, const fitcl_slice *slice);
void fitcl_backlog_free(fitcl_backlog *backlog);

/* inputs.c */
fitcl_status fitcl_inputs_send(const fitcl_pass *pass, const fitcl_slice *slice);

/* launch.c */
/* `kernel` is the step's own or its wrapper. */
fitcl_status fitcl_step_set_arguments(const fitcl_pass *pass, const fitcl_step *step,
                                      const fitcl_kernel *kernel, const fitcl_slice *slice);
fitcl_status fitcl_step_launch(const fitcl_pass *pass, const fitcl_step *step,
                               const fitcl_kernel *kernel);
fitcl_status fitcl_step_enqueue(const fitcl_pass *pass, const fitcl_step *step,
                                const fitcl_slice *slice);

/* checking.c: runs all steps, and waits for them. */
fitcl_status fitcl_steps_check(const fitcl_pass *pass, const fitcl_slice *slice);

/* outputs.c */
/* Whether the buffer comes back by way of its store's host memory. */
bool fitcl_outputs_need_host(const fitcl_pass *pass, const fitcl_binding *binding);
/* Clears the buffer that is watched, if that is new. A failure has it made anew. */
fitcl_status fitcl_outputs_prepare(const fitcl_pass *pass);
fitcl_status fitcl_outputs_fetch(const fitcl_pass *pass);
fitcl_status fitcl_outputs_deliver(const fitcl_pass *pass);

/* reserve.c: sees to it that the slot's memory holds its slice. */
fitcl_status fitcl_slice_reserve(const fitcl_pass *pass);

#endif
