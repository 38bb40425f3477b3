/*
 * A descriptor built for one device: steps in order, and their arguments. Once it is built, only
 * the content of its static data and scalars changes. What varies with the slice is in its slots.
 */
#ifndef FITCL_PIPELINE_PIPELINE_H
#define FITCL_PIPELINE_PIPELINE_H

#include "base/arena.h"
#include "base/text.h"
#include "pipeline/settings.h"
#include "pipeline/stage.h"
#include "pipeline/store.h"

enum {
    FITCL_MAX_STEPS = 64,
    FITCL_LARGEST_SCALAR = 1024, /* the least that a device allows for all arguments together */
};

typedef struct fitcl_step fitcl_step;
typedef struct fitcl_slot fitcl_slot;

typedef struct fitcl_binding {
    fitcl_argument argument; /* with index, type and buffer filled in */
    fitcl_step *step;
    const fitcl_parameter *parameter; /* NULL in a native step */
    struct fitcl_binding *source;     /* what an input or a length names; a ragged one's offsets */
    struct fitcl_binding *next;       /* in the whole pipeline */
    size_t number;                    /* in that list */
    size_t columns;                   /* of a result that the host can read by individual */

    /* Static data and scalars only. */
    size_t static_elements;
    fitcl_store data;
    void *scalar;
    bool replaced;  /* a scalar that fitcl_evaluator_set_data has changed */
    bool torn;      /* devices or ranks may disagree on it */
    bool inherited; /* static data that belongs to another pipeline */
} fitcl_binding;

struct fitcl_step {
    const char *name;
    fitcl_step *next;
    size_t number;
    fitcl_binding *bindings; /* in the order of the kernel's parameters */
    size_t binding_count;

    fitcl_program *program;
    fitcl_kernel kernel;
    const fitcl_work *work;
    fitcl_grid group;
    size_t static_local_bytes; /* that the source declares */
    const char *reason;        /* for the group */
    const char *stage_reason;  /* why the stage set the group itself; may be NULL */

    fitcl_program *wrapper_program; /* see wrapper.c */
    fitcl_kernel wrapper;

    fitcl_native_step native; /* in place of a kernel, when `enqueue` is set */
};

typedef struct fitcl_pipeline {
    fitcl_arena arena;
    fitcl_port *port;
    const fitcl_descriptor *descriptor;
    fitcl_slot *slots; /* FITCL_SLOTS of them, once slice/slot.c has made them */
    fitcl_step *steps;
    size_t step_count;
    fitcl_binding *bindings;
    size_t binding_count;
    fitcl_binding *fitness;
    fitcl_binding *first;   /* see fitcl_target_pass_first; may be NULL */
    fitcl_binding *faulted; /* see fitcl_target_mark_faults; may be NULL */
    fitcl_binding *watched; /* see fitcl_target_watch; may be NULL */
    fitcl_watcher watcher;
    const void *watcher_user;

    bool has_native_steps;
    bool has_pure_loaders;
    bool has_effects;     /* it prints or calls a loader, so a caller would notice a further run */
    bool has_common_bits; /* the scores are those of any other pipeline that has them */
    bool asks_for_sizes;  /* has callbacks, which may size equal slices differently */
    bool reads_genomes, reads_indices, reads_offsets;
    bool takes_stride;       /* every step that reads genomes copes with gaps between them */
    size_t genome_alignment; /* that the kernels' pointer types promise the compiler */
    const char
        *tells_twins_apart; /* why equal genomes may score differently; NULL if they cannot */
    size_t static_bytes;

    size_t granule;                 /* individuals per group of the first kernel */
    size_t least_wave, widest_wave; /* that give each compute unit a group: in any, in every step */
    fitcl_settings settings;
    fitcl_settings rivals; /* values that are each to be timed against the best so far */
    fitcl_settings plainest;
    uint64_t size_classes; /* bits: those that the model treats alike; 0 if size does not matter */
    size_t lanes;
    char reason[512];
    const char *notes; /* may be NULL */
} fitcl_pipeline;

/* The devices that are yet to be built, and what has been compiled for them in advance. */
typedef struct fitcl_advance_build fitcl_advance_build;
typedef struct fitcl_peers {
    fitcl_port *const *ports;
    size_t count;
    fitcl_advance_build *builds;
    fitcl_arena arena;
} fitcl_peers;
void fitcl_peers_free(fitcl_peers *peers);

/*
 * `wanted`, `previous` and `peers` may be NULL. Static data and replaced scalars come from
 * `previous`, which stays unharmed, and owns that data until the new pipeline takes it.
 */
fitcl_status fitcl_pipeline_create(fitcl_port *port, const fitcl_descriptor *descriptor,
                                   const fitcl_settings *wanted, unsigned size_class,
                                   fitcl_pipeline *previous, fitcl_peers *peers,
                                   fitcl_pipeline **pipeline, fitcl_error *error);
/* Becomes the owner of whatever data it has in common with `other`, which may be NULL. */
void fitcl_pipeline_take_data(fitcl_pipeline *pipeline, fitcl_pipeline *other);
void fitcl_pipeline_destroy(fitcl_pipeline *pipeline);

/* Of the static data or scalar of that name; FITCL_TYPE_DEFAULT if there is none. */
fitcl_type fitcl_pipeline_data_type(const fitcl_pipeline *pipeline, const char *name);
/* Fails unless there is static data or a scalar of that name and size. */
fitcl_status fitcl_pipeline_check_replacement(const fitcl_pipeline *pipeline, const char *name,
                                              size_t bytes, fitcl_error *error);
fitcl_status fitcl_pipeline_replace(fitcl_pipeline *pipeline, const char *name, const void *values,
                                    fitcl_error *error);
/* Whether fitcl_pipeline_replace takes it, and the hash of what it holds now. */
bool fitcl_binding_is_static(const fitcl_binding *binding);
fitcl_status fitcl_binding_hash(const fitcl_pipeline *pipeline, const fitcl_binding *binding,
                                uint64_t *hash, fitcl_error *error);
/* Notes how a replacement ended. Returns the name of something that is still torn, or NULL. */
const char *fitcl_pipeline_mark_torn(fitcl_pipeline *pipeline, const char *name, bool torn);

/* The data, scratch or result of that name; NULL if there is none. */
fitcl_binding *fitcl_pipeline_find(const fitcl_pipeline *pipeline, const char *buffer);

/* Name the kernel, or the kernel and the argument, in `error`. Both return `status`. */
fitcl_status fitcl_blame_step(const fitcl_step *step, fitcl_status status, fitcl_error *error);
fitcl_status fitcl_blame_binding(const fitcl_binding *binding, fitcl_status status,
                                 fitcl_error *error);

static inline const fitcl_device_info *fitcl_pipeline_device(const fitcl_pipeline *pipeline)
{
    return &pipeline->port->queues[0].info;
}

/* Saturates, so that an overflow fails the next limit. */
static inline size_t fitcl_binding_bytes(const fitcl_binding *binding, size_t elements)
{
    size_t bytes = fitcl_type_bytes(binding->argument.type, elements);
    return bytes || !elements ? bytes : SIZE_MAX;
}

/* Of static data or a scalar. */
static inline size_t fitcl_static_bytes(const fitcl_binding *binding)
{
    return fitcl_binding_bytes(binding, binding->static_elements);
}

/* Per-generation data that the caller changes in place. */
static inline bool fitcl_binding_is_feed(const fitcl_binding *binding)
{
    const fitcl_argument *argument = &binding->argument;
    return argument->kind == FITCL_GENERATION_DATA && argument->values && !argument->load;
}

/* Whether it has memory of its own in each slot. */
static inline bool fitcl_binding_is_sliced(const fitcl_binding *binding)
{
    fitcl_argument_kind kind = binding->argument.kind;
    return kind == FITCL_GENERATION_DATA || kind == FITCL_SCRATCH || kind == FITCL_RESULT;
}

#endif
