/* Scoring batches of genomes on several devices at once. */
#ifndef FITCL_EVALUATOR_H
#define FITCL_EVALUATOR_H

#include <fitcl/descriptor.h>

FITCL_BEGIN_DECLARATIONS

/* One thread at a time may use an evaluator. Evaluators are independent of each other. */
typedef struct fitcl_evaluator fitcl_evaluator;

typedef enum fitcl_non_finite {
    FITCL_NON_FINITE_KEEP = 0,
    FITCL_NON_FINITE_REPLACE,
    FITCL_NON_FINITE_FAIL,
} fitcl_non_finite;

typedef enum fitcl_moment {
    FITCL_BEFORE_RUN = 1, /* the evaluator has been created */
    FITCL_BEFORE_EVALUATION,
    FITCL_AFTER_EVALUATION,
    FITCL_AFTER_RUN, /* the evaluator is about to be destroyed */
} fitcl_moment;

/* Copied, with the devices and weights. */
typedef struct fitcl_options {
    size_t struct_size;
    const fitcl_devices *devices; /* default: those of fitcl_devices_find(NULL) */
    const double *weights;        /* a fixed share of the work per device; default: by speed */
    uint64_t seed;
    uint64_t memory_limit;       /* bytes per device, data and genomes included */
    double launch_seconds;       /* slices are cut to take about this at most; default 0.25 */
    fitcl_non_finite non_finite; /* such scores are counted under every policy */
    double replacement;          /* for FITCL_NON_FINITE_REPLACE */
    bool remove_duplicates;      /* score equal genomes of a batch once */
    bool force_gpu_variant;      /* like FITCL_VARIANT=gpu: run the GPU form of every kernel */
    bool force_staging;          /* like FITCL_STAGING=1: copy as to a device with its own memory */

    fitcl_log_callback log;
    /*
     * Called for the whole evaluator with `device` NULL, and for each device that takes part. Runs
     * on the caller's thread, but for a device's evaluation on that device's.
     */
    void (*hook)(fitcl_moment moment, const fitcl_device_info *device, uint64_t generation,
                 void *user);
    /* After each slice, on the thread of its device, one call at a time. False cancels. */
    bool (*progress)(size_t done, size_t total, void *user);
    void *user;             /* for the three callbacks, which must not call the evaluator */
    uint64_t check_kernels; /* true is like FITCL_CHECK=1: slowly look for kernels' mistakes */
} fitcl_options;
#define FITCL_OPTIONS(...) FITCL_STRUCT(fitcl_options, __VA_ARGS__)

/* Asks for a result of any stage besides the fitness, in population order. */
typedef struct fitcl_output {
    const char *name;
    void *values;
    size_t capacity; /* ragged results only: the elements that `values` holds */
    size_t *offsets; /* ragged results only: receives count + 1 positions in `values` */
} fitcl_output;

typedef struct fitcl_outputs {
    const fitcl_output *items;
    size_t count, stride;
} fitcl_outputs;
#define FITCL_OUTPUTS(...) FITCL_ITEMS(fitcl_outputs, fitcl_output, __VA_ARGS__)

/* Memory that is already on a device: see opencl.h. */
typedef struct fitcl_buffer fitcl_buffer;

/* The struct and its list of outputs are copied. The arrays are borrowed until the wait returns. */
typedef struct fitcl_batch {
    size_t struct_size;
    const void *genomes;
    size_t count;  /* individuals in the population: at most 2^32 - 1 */
    void *fitness; /* receives their columns, individual by individual */

    size_t stride;               /* bytes from one genome to the next; default: no gaps */
    size_t fitness_stride;       /* the same for `fitness` */
    const void *const *pointers; /* in place of `genomes`: one pointer per individual */
    const size_t *offsets;       /* ragged: genome i is genes offsets[i] to offsets[i + 1] - 1 */
    /* Unless NULL, scores only these, each named once; the others' fitness stays as it is. */
    const uint32_t *indices;
    size_t index_count;
    fitcl_outputs outputs;

    fitcl_buffer *genome_buffer;  /* in place of `genomes` */
    fitcl_buffer *fitness_buffer; /* beside `fitness`, or in its place */

    /*
     * What the arrays hold, as by FITCL_TYPE_OF; default: the evaluator's types. Any other type is
     * refused, except that scores are converted for a `fitness` of FITCL_F64, and for one of
     * integers if they fit.
     */
    fitcl_type gene_type, fitness_type;
} fitcl_batch;
#define FITCL_BATCH(...) FITCL_STRUCT(fitcl_batch, __VA_ARGS__)

/* The counts are those of the last evaluation that was waited for. */
typedef struct fitcl_statistics {
    size_t struct_size;
    fitcl_type gene_type;
    size_t genes; /* 0 when ragged */
    fitcl_type fitness_type;
    size_t fitness_columns;
    size_t devices; /* idle and left-out ones included */
    size_t ranks;
    size_t lanes; /* the most on any device */

    uint64_t generation;
    size_t individuals; /* asked for */
    size_t evaluated;   /* after duplicates were removed */
    size_t non_finite;  /* individuals with such a column */
    size_t chunks;
    size_t devices_lost; /* during this evaluation; their slices were redone elsewhere */
    double seconds;      /* from submission until the last score was on the host */
} fitcl_statistics;

typedef struct fitcl_device_statistics {
    size_t struct_size;
    const fitcl_device_info *device;
    size_t rank;          /* the MPI rank that has it; otherwise 0 */
    const char *left_out; /* why the device is not in use; NULL when it is */
    size_t lanes;
    const char *reason; /* for that number of lanes; may be empty */

    size_t individuals;
    size_t chunks;
    double seconds;          /* in kernels, by the device's own clock */
    double transfer_seconds; /* in copies, likewise */

    uint64_t allocations; /* of device storage, since the evaluator was created */
    uint64_t allocated_bytes;
} fitcl_device_statistics;

/*
 * Builds the descriptor for every device. One that cannot run it is left out with a reason; with
 * none left the call fails. `options` may be NULL.
 */
FITCL_API fitcl_evaluator *fitcl_evaluator_create(const fitcl_options *options,
                                                  const fitcl_descriptor *descriptor,
                                                  fitcl_error *error);
/* Cancels what is in flight, and waits for it. */
FITCL_API void fitcl_evaluator_destroy(fitcl_evaluator *evaluator);

/*
 * Submits and waits; nothing else may be in flight. After an error nothing touches the caller's
 * memory any more, and the evaluator works again.
 */
FITCL_API fitcl_status fitcl_evaluate(fitcl_evaluator *evaluator, const fitcl_batch *batch,
                                      fitcl_error *error);

/* Starts a batch. Two may be in flight; each needs its own fitcl_wait. */
FITCL_API fitcl_status fitcl_submit(fitcl_evaluator *evaluator, const fitcl_batch *batch,
                                    fitcl_error *error);
/* Whether fitcl_wait would return without waiting for a device. */
FITCL_API bool fitcl_poll(fitcl_evaluator *evaluator);
/* Finishes the oldest batch in flight and returns its status. */
FITCL_API fitcl_status fitcl_wait(fitcl_evaluator *evaluator, fitcl_error *error);
/*
 * Stops the batches in flight after their current slices; each still needs its wait. Any thread
 * may call it while another uses the evaluator, but no signal handler.
 */
FITCL_API void fitcl_cancel(fitcl_evaluator *evaluator);

/*
 * Page-aligned memory for genomes, which a GPU reads without a staging copy. Its content is
 * undefined, and it lasts until the evaluator is destroyed. NULL on failure.
 */
FITCL_API void *fitcl_evaluator_allocate(fitcl_evaluator *evaluator, size_t bytes,
                                         fitcl_error *error);

/* Batches count as generations 0, 1, 2... This sets the number of the next. */
FITCL_API void fitcl_evaluator_set_generation(fitcl_evaluator *evaluator, uint64_t generation);
/*
 * Replaces static data or a scalar by a copy of as many bytes, in the type that the kernel reads
 * and without gaps between rows. Nothing may be in flight.
 */
FITCL_API fitcl_status fitcl_evaluator_set_data(fitcl_evaluator *evaluator, const char *name,
                                                const void *values, size_t bytes,
                                                fitcl_error *error);

/* Both stay in place, and change with each wait and with tuning. NULL past the last device. */
FITCL_API const fitcl_statistics *fitcl_evaluator_statistics(const fitcl_evaluator *evaluator);
FITCL_API const fitcl_device_statistics *
fitcl_evaluator_device_statistics(const fitcl_evaluator *evaluator, size_t device);

/*
 * Describes, for people, the launches that `count` individuals would get on each device, and why.
 * Returns the length of the whole text, like snprintf. Nothing may be in flight.
 */
FITCL_API size_t fitcl_evaluator_describe(fitcl_evaluator *evaluator, size_t count, char *text,
                                          size_t capacity);

FITCL_END_DECLARATIONS
#endif
