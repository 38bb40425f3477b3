/**
 * @file
 * Scoring batches of genomes on several devices at once.
 */
#ifndef FITCL_EVALUATOR_H
#define FITCL_EVALUATOR_H

#include <fitcl/array.h>
#include <fitcl/descriptor.h>

FITCL_BEGIN_DECLARATIONS

/**
 * One problem, built for its devices and ready to score.
 * One thread at a time may use an evaluator. Evaluators are independent of each other.
 */
typedef struct fitcl_evaluator fitcl_evaluator;

/** What becomes of a score that is NaN or infinite. Every policy counts such scores. */
typedef enum fitcl_non_finite {
    FITCL_NON_FINITE_KEEP = 0, /**< The caller gets it as it is. */
    FITCL_NON_FINITE_REPLACE,  /**< The caller gets the options' `replacement`. */
    FITCL_NON_FINITE_FAIL,     /**< The evaluation fails with #FITCL_ERROR_NON_FINITE. */
} fitcl_non_finite;

/** What becomes of an individual that fails a guard of its fitness function. */
typedef enum fitcl_faults {
    FITCL_FAULTS_FAIL = 0, /**< The evaluation fails with #FITCL_ERROR_FAULT. */
    FITCL_FAULTS_REPLACE,  /**< It gets the options' `fault_score` in every column. */
} fitcl_faults;

/** Under #FITCL_FAULTS_REPLACE, this output has a `uint8_t` for each individual: 1 if it failed. */
#define FITCL_FAULTED "fit_faulted"

/** When the options' `hook` is called. */
typedef enum fitcl_moment {
    FITCL_BEFORE_RUN = 1,    /**< The evaluator has been created. */
    FITCL_BEFORE_EVALUATION, /**< A batch is about to be scored. */
    FITCL_AFTER_EVALUATION,  /**< A batch has ended. */
    FITCL_AFTER_RUN,         /**< The evaluator is about to be destroyed. */
} fitcl_moment;

/** Where and how an evaluator runs. It is copied, with the devices and the weights. */
typedef struct fitcl_options {
    size_t struct_size;           /**< FITCL_OPTIONS() sets this. */
    const fitcl_devices *devices; /**< The default is what fitcl_devices_find() gives for NULL. */
    const double *weights; /**< These fix each device's share. By default it goes by speed. */
    uint64_t seed;         /**< All random draws follow from this. */
    uint64_t memory_limit; /**< Each device may use this many bytes, data and genomes included. */
    double launch_seconds; /**< A slice takes about this long at most. The default is 0.25. */
    fitcl_non_finite non_finite; /**< This is the policy for NaN and infinity. */
    double replacement;          /**< #FITCL_NON_FINITE_REPLACE gives this score. */
    bool remove_duplicates;      /**< Equal genomes of a batch are scored once. */
    bool force_gpu_variant; /**< Every kernel runs in its GPU form, as with `FITCL_VARIANT=gpu`. */
    /** Arrays are copied as to a device with its own memory, as with `FITCL_STAGING=1`. */
    bool force_staging;

    fitcl_log_callback log; /**< Without this, warnings and notices go unseen. */
    /**
     * Is called for the whole evaluator with `device` NULL, and for each device that takes part.
     * It runs on the caller's thread, but for a device's evaluation on that device's thread.
     */
    void (*hook)(fitcl_moment moment, const fitcl_device_info *device, uint64_t generation,
                 void *user);
    /** Is called after each slice, on its device's thread, one call at a time. False cancels. */
    bool (*progress)(size_t done, size_t total, void *user);
    void *user; /**< This is passed to the three callbacks, which must not call the evaluator. */
    /**
     * Any value but 0 looks for the mistakes of hand-written kernels, as `FITCL_CHECK=1` does. That
     * is slow. A mistake fails the evaluation with #FITCL_ERROR_FAULT.
     */
    uint64_t check_kernels;
    /**
     * You expect to score for this long, which may be INFINITY. fitcl builds and times a way that
     * may be faster only once that is worth it, and by default goes by the time spent so far.
     */
    double expected_seconds;
    uint64_t faults;    /**< This #fitcl_faults is the policy for guards. A descriptor has none. */
    double fault_score; /**< #FITCL_FAULTS_REPLACE gives this, which the scores' type must hold. */
} fitcl_options;
/** Makes a fitcl_options from the fields that are named. */
#define FITCL_OPTIONS(...) FITCL_STRUCT(fitcl_options, __VA_ARGS__)

/** A request for a result of any stage besides the fitness. */
typedef struct fitcl_output {
    const char *name; /**< This is the result's buffer name. */
    void *values;     /**< This receives the result, in population order. */
    size_t capacity;  /**< For a ragged result, `values` holds this many elements. */
    size_t *offsets;  /**< For a ragged result, this receives count + 1 positions in `values`. */
} fitcl_output;

/** A list of outputs. */
typedef struct fitcl_outputs {
    const fitcl_output *items; /**< This is the first one. */
    size_t count;              /**< The list has this many items. */
    size_t stride;             /**< They are this many bytes apart. */
} fitcl_outputs;
/** Makes a fitcl_outputs from an initialiser for each item. */
#define FITCL_OUTPUTS(...) FITCL_ITEMS(fitcl_outputs, fitcl_output, __VA_ARGS__)

/** Memory that is already on a device. fitcl_buffer_of() makes one. */
typedef struct fitcl_buffer fitcl_buffer;

/**
 * The genomes to score, and where their scores go.
 * Give `count`, `population` and `scores`. The fields `genomes`, `pointers` and `fitness`, with
 * their strides and types, are for arrays whose type is known only at run time. The struct and its
 * list of outputs are copied. The arrays are borrowed until the wait returns.
 */
typedef struct fitcl_batch {
    size_t struct_size;  /**< FITCL_BATCH() sets this. */
    const void *genomes; /**< The genomes follow each other here. */
    size_t count;        /**< The population has this many individuals, at most 2^32 - 1. */
    void *fitness;       /**< This receives their columns, individual by individual. */

    size_t stride;         /**< Genomes are this many bytes apart. By default there are no gaps. */
    size_t fitness_stride; /**< This says the same of `fitness`. */
    const void *const *pointers; /**< In place of `genomes`, this points to each individual. */
    /** If genomes are ragged, genome i is the genes from `offsets[i]` to `offsets[i + 1] - 1`. */
    const size_t *offsets;
    /** If this is set, only these are scored, each named once. The others keep their fitness. */
    const uint32_t *indices;
    size_t index_count;    /**< This is the length of `indices`. */
    fitcl_outputs outputs; /**< These results are wanted besides the fitness. */

    fitcl_buffer *genome_buffer;  /**< This takes the place of `genomes`. */
    fitcl_buffer *fitness_buffer; /**< This receives the scores beside `fitness`, or alone. */

    /** This states the type of the genes, as by FITCL_TYPE_OF(). Only the evaluator's is taken. */
    fitcl_type gene_type;
    /**
     * This states the type of the scores, which by default is the evaluator's. Scores in host
     * memory are converted to it, and one that it cannot hold is an error. A float may round.
     */
    fitcl_type fitness_type;

    /** These are the genomes, from FITCL_ARRAY() or FITCL_MEMBER(), in the evaluator's type. */
    fitcl_array population;
    fitcl_array scores; /**< This receives the scores likewise, converted to its type. */
} fitcl_batch;
/** Makes a fitcl_batch from the fields that are named. */
#define FITCL_BATCH(...) FITCL_STRUCT(fitcl_batch, __VA_ARGS__)

/** An evaluator's shape, and the counts of the last evaluation that was waited for. */
typedef struct fitcl_statistics {
    size_t struct_size;      /**< This tells which fields the library has. */
    fitcl_type gene_type;    /**< The evaluator takes genes of this type. */
    size_t genes;            /**< A genome has this many genes. This is 0 if genomes are ragged. */
    fitcl_type fitness_type; /**< The evaluator gives scores of this type. */
    size_t fitness_columns;  /**< An individual gets this many scores. */
    size_t devices;          /**< This count includes the devices that are idle or left out. */
    size_t ranks;            /**< This many MPI ranks take part. Without MPI this is 1. */
    size_t lanes;            /**< No device has more lanes than this. */

    uint64_t generation; /**< The batch counted as this generation. */
    size_t individuals;  /**< This many individuals were asked for. */
    size_t evaluated;    /**< This many were left after duplicates were removed. */
    size_t non_finite;   /**< This many have a column that is NaN or infinite. */
    size_t chunks;       /**< The batch was cut into this many slices. */
    size_t devices_lost; /**< This many devices failed, and their slices were redone elsewhere. */
    double seconds;      /**< This passed from submission until the last score was on the host. */
    /**
     * Beside the default GPUs, the CPU takes the batches that it scores faster. It is not among the
     * `devices`, and this is NULL until it has been tried.
     */
    const struct fitcl_device_statistics *cpu;
    size_t faults; /**< This many individuals failed a guard, and got the `fault_score`. */
} fitcl_statistics;

/** One device's part in an evaluator, and in its last evaluation. */
typedef struct fitcl_device_statistics {
    size_t struct_size;              /**< This tells which fields the library has. */
    const fitcl_device_info *device; /**< This describes the device. */
    size_t rank;                     /**< This MPI rank has it. Without MPI this is 0. */
    const char *left_out;            /**< This says why it is not in use, and is NULL if it is. */
    size_t lanes;                    /**< A work-item scores this many individuals at once. */
    const char *reason;              /**< This explains the number of lanes. It may be empty. */

    size_t individuals;      /**< The device scored this many individuals. */
    size_t chunks;           /**< They came in this many slices. */
    double seconds;          /**< Kernels took this long, by samples of the device's clock. */
    double transfer_seconds; /**< Copies took this long, by the same samples. */

    uint64_t allocations;     /**< Storage was allocated this often since the evaluator was made. */
    uint64_t allocated_bytes; /**< The evaluator's storage on the device takes this many bytes. */
} fitcl_device_statistics;

/**
 * Builds the descriptor for every device.
 * A device that cannot run it is left out with a reason, and with none left the call fails.
 * `options` may be NULL.
 */
FITCL_API fitcl_evaluator *fitcl_evaluator_create(const fitcl_options *options,
                                                  const fitcl_descriptor *descriptor,
                                                  fitcl_error *error);
/** Cancels what is in flight, waits for it, and frees the evaluator. */
FITCL_API void fitcl_evaluator_destroy(fitcl_evaluator *evaluator);

/**
 * Scores a batch and waits for it.
 * Nothing else may be in flight. After an error nothing touches the caller's memory any more, and
 * the evaluator works again.
 */
FITCL_API fitcl_status fitcl_evaluate(fitcl_evaluator *evaluator, const fitcl_batch *batch,
                                      fitcl_error *error);
/** Calls fitcl_evaluate() for `individuals` genomes. The arrays are given as to FITCL_ARRAY(). */
#define FITCL_SCORE(evaluator, genome_array, individuals, score_array, error)                      \
    fitcl_evaluate((evaluator),                                                                    \
                   FITCL_BATCH(.count = (individuals), .population = FITCL_ARRAY(genome_array),    \
                               .scores = FITCL_ARRAY(score_array)),                                \
                   (error))

/** Starts a batch. Two may be in flight, and each needs its own fitcl_wait(). */
FITCL_API fitcl_status fitcl_submit(fitcl_evaluator *evaluator, const fitcl_batch *batch,
                                    fitcl_error *error);
/** Tells whether fitcl_wait() would return without waiting for a device. */
FITCL_API bool fitcl_poll(fitcl_evaluator *evaluator);
/** Finishes the oldest batch in flight and returns its status. */
FITCL_API fitcl_status fitcl_wait(fitcl_evaluator *evaluator, fitcl_error *error);
/**
 * Stops the batches in flight after their current slices.
 * Each still needs its wait. Any thread may call this while another uses the evaluator, but a
 * signal handler may not.
 */
FITCL_API void fitcl_cancel(fitcl_evaluator *evaluator);

/**
 * Returns page-aligned memory for genomes, which a GPU reads without a staging copy.
 * Its content is undefined. It belongs to the evaluator and is freed only with that, so allocate a
 * population once and reuse it. A failure gives NULL.
 */
FITCL_API void *fitcl_evaluator_allocate(fitcl_evaluator *evaluator, size_t bytes,
                                         fitcl_error *error);

/** Sets the generation of the next batch. Batches count as generations 0, 1, 2 and so on. */
FITCL_API void fitcl_evaluator_set_generation(fitcl_evaluator *evaluator, uint64_t generation);
/**
 * Replaces static data or a scalar by a copy of as many bytes.
 * The values have the type that the kernel reads, and no gaps between their rows. Nothing may be in
 * flight. Prefer FITCL_SET_DATA(), which checks the type and converts.
 */
FITCL_API fitcl_status fitcl_evaluator_set_data(fitcl_evaluator *evaluator, const char *name,
                                                const void *values, size_t bytes,
                                                fitcl_error *error);
/**
 * Returns the type in which fitcl_evaluator_set_data() takes the values of that name.
 * If there is no such static data or scalar, it returns #FITCL_TYPE_DEFAULT.
 */
FITCL_API fitcl_type fitcl_evaluator_data_type(const fitcl_evaluator *evaluator, const char *name);

/** Returns the statistics. They stay in place, and change with each wait and with tuning. */
FITCL_API const fitcl_statistics *fitcl_evaluator_statistics(const fitcl_evaluator *evaluator);
/** Returns the statistics of one device likewise, or NULL past the last device. */
FITCL_API const fitcl_device_statistics *
fitcl_evaluator_device_statistics(const fitcl_evaluator *evaluator, size_t device);

/**
 * Describes, for people, the launches that `count` individuals would get on each device, and why.
 * It returns the length of the whole text, as `snprintf` does. Nothing may be in flight.
 */
FITCL_API size_t fitcl_evaluator_describe(fitcl_evaluator *evaluator, size_t count, char *text,
                                          size_t capacity);

FITCL_END_DECLARATIONS
#endif
