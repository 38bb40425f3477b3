/**
 * @file
 * Descriptors: the kernels of an evaluation, and where each of their arguments comes from.
 */
#ifndef FITCL_DESCRIPTOR_H
#define FITCL_DESCRIPTOR_H

#include <fitcl/work.h>

FITCL_BEGIN_DECLARATIONS

/**
 * What a kernel's parameter gets.
 * The kinds from #FITCL_COUNT to #FITCL_LENGTH go to any 32- or 64-bit integer parameter.
 * #FITCL_INDICES and #FITCL_OFFSETS go to a `global const uint *`.
 */
typedef enum fitcl_argument_kind {
    /** It gets the slice's genomes, without gaps unless the stage takes #FITCL_GENOME_STRIDE. */
    FITCL_GENOMES = 1,
    /**
     * It gets data that is loaded once per device, from `values` or by `load`.
     * fitcl_evaluator_set_data() replaces it.
     */
    FITCL_DATA,
    /**
     * It gets data that is loaded at each evaluation, so `values` must outlive the evaluator and
     * stay as they are while a batch is in flight. With `size.per_individual` the data is sliced
     * like the population.
     */
    FITCL_GENERATION_DATA,
    /** It gets `number` in its own type, a copy of `values`, or what `load` gives for a slice. */
    FITCL_SCALAR,
    /** It gets local memory of that `size`. */
    FITCL_LOCAL,
    /** It gets device memory that is never read back, and that starts each slice undefined. */
    FITCL_SCRATCH,
    /** It receives `columns` elements per individual. See fitcl_descriptor::fitness_result. */
    FITCL_RESULT,
    /** It gets the data, scratch or result that an earlier stage declared as `buffer`. */
    FITCL_INPUT,

    /** It gets the number of individuals in the slice. The global size may be padded beyond it. */
    FITCL_COUNT,
    FITCL_GENERATION,    /**< It gets the batch's generation. */
    FITCL_SEED,          /**< It gets the evaluator's seed. */
    FITCL_GENOME_STRIDE, /**< It gets the elements (words, for bits) from a genome to the next. */
    FITCL_LENGTH, /**< It gets the elements of `buffer`, which this or an earlier stage declared. */

    FITCL_INDICES, /**< It gets each individual's index in the population. */
    /** For ragged genomes, it gets count + 1 positions in #FITCL_GENOMES, counted in elements. */
    FITCL_OFFSETS,
} fitcl_argument_kind;

/** A number of elements, which is the sum of these terms. */
typedef struct fitcl_size {
    size_t fixed;          /**< This counts once. */
    size_t per_individual; /**< This counts for each individual of the slice. */
    size_t per_gene;       /**< This counts for each gene of the slice, to suit ragged genomes. */
    /** This counts for each work-item of the launch, or for local memory of the group. */
    size_t per_item;
    size_t per_group;     /**< This counts for each group of the launch. */
    size_t per_tile_cell; /**< This counts for each cell of the work's tile, halo included. */
    bool device_maximum;  /**< Local memory gets all that the rest of the kernel leaves. */
} fitcl_size;

/** The channels of an image's pixels. */
typedef enum fitcl_channels {
    FITCL_CHANNELS_NONE = 0, /**< The argument is no image. */
    FITCL_CHANNELS_R,        /**< A pixel has one channel. */
    FITCL_CHANNELS_RG,       /**< A pixel has two. */
    FITCL_CHANNELS_RGBA,     /**< A pixel has four, and red is stored first. */
    FITCL_CHANNELS_BGRA,     /**< A pixel has four, and blue is stored first. */
} fitcl_channels;

/** Where one argument of a kernel comes from. */
typedef struct fitcl_argument {
    const char *name;         /**< This names the kernel's parameter. NULL goes by `index`. */
    fitcl_argument_kind kind; /**< This says what the parameter gets. */
    unsigned index;           /**< Without a name, this is the parameter's position, from 0. */
    /** The elements have this type. Data and results need it; others can take the kernel's. */
    fitcl_type type;
    /** Stages and the host use this name. The default is the parameter's. */
    const char *buffer;

    const void *values; /**< These are the elements of data, or the bytes of a scalar. */
    double number;      /**< This is the value of a scalar. */
    fitcl_size size;    /**< This is the number of elements. */
    /**
     * With `columns`, this takes the place of `size`. Data is then a 2-D array, whose shape reaches
     * the kernel as `NAME_rows` and `NAME_cols`.
     */
    size_t rows;
    size_t columns; /**< A result has this many elements per individual. The default is 1. */
    /** The rows of `values` are this many bytes apart. By default there are no gaps. */
    size_t row_stride;
    /**
     * Channels make it an `image2d_t` of `columns` x `rows` pixels. Scratch and results have one
     * such picture per individual, the next below the last.
     */
    fitcl_channels channels;
    bool normalized; /**< Channels of 8 and 16 bits appear as floats in [0, 1] or [-1, 1]. */
    /**
     * This makes a result ragged, with `size` as its capacity. It names a uint32 result or scratch
     * whose count + 1 entries say where each individual's elements start.
     */
    const char *offsets;

    /**
     * Returns the number of elements, in place of `size`. It is also called for slices that the
     * evaluator only considers.
     */
    size_t (*count)(const fitcl_slice *slice, void *user);
    /** Fills the elements, in place of `values`. */
    fitcl_status (*load)(const fitcl_slice *slice, void *destination, size_t bytes, void *user,
                         fitcl_error *error);
    void *user; /**< This is passed to both callbacks. */
} fitcl_argument;

/** A list of arguments. */
typedef struct fitcl_arguments {
    const fitcl_argument *items; /**< This is the first one. */
    size_t count;                /**< The list has this many items. */
    size_t stride;               /**< They are this many bytes apart. */
} fitcl_arguments;
/** Makes a fitcl_arguments from an initialiser for each item, such as FITCL_ARG() gives. */
#define FITCL_ARGUMENTS(...) FITCL_ITEMS(fitcl_arguments, fitcl_argument, __VA_ARGS__)
/**
 * Initialises a fitcl_argument from the parameter's name, its kind and further fields.
 *
 *     FITCL_ARG("weights", FITCL_DATA, .type = FITCL_F32, .values = weights, .size.fixed = 100)
 */
#define FITCL_ARG(parameter, ...)                                                                  \
    {                                                                                              \
        .name = (parameter), .kind = __VA_ARGS__                                                   \
    }

/** A macro for the source. */
typedef struct fitcl_define {
    const char *name; /**< This is the macro's name. */
    int64_t value;    /**< The macro stands for this number if there is no `text`. */
    const char *text; /**< The macro stands for this one line. */
} fitcl_define;

/** A list of macros. */
typedef struct fitcl_defines {
    const fitcl_define *items; /**< This is the first one. */
    size_t count;              /**< The list has this many items. */
    size_t stride;             /**< They are this many bytes apart. */
} fitcl_defines;
/** Makes a fitcl_defines from an initialiser for each item. */
#define FITCL_DEFINES(...) FITCL_ITEMS(fitcl_defines, fitcl_define, __VA_ARGS__)

/** A ready-made stage, such as run-length encoding (rle.h) or a matrix product (product.h). */
typedef struct fitcl_operation fitcl_operation;

/** A kernel with its arguments, or an operation with its parameters. */
typedef struct fitcl_stage {
    const char *kernel;        /**< This names the kernel in the source. */
    const char *source;        /**< With neither `source` nor `path`, the descriptor's are taken. */
    const char *path;          /**< This file is read, or only names `source` in a build log. */
    const char *options;       /**< These go to the OpenCL compiler. */
    fitcl_defines defines;     /**< The source sees these macros. */
    const fitcl_work *work;    /**< The default is a work-item for each individual. */
    fitcl_arguments arguments; /**< Each parameter of the kernel has one. */
    const fitcl_operation *operation; /**< This takes the place of a kernel. */
    const void *parameters;           /**< This is the operation's own option struct. */
} fitcl_stage;

/** A list of stages, which run in their order. */
typedef struct fitcl_stages {
    const fitcl_stage *items; /**< This is the first one. */
    size_t count;             /**< The list has this many items. */
    size_t stride;            /**< They are this many bytes apart. */
} fitcl_stages;
/** Makes a fitcl_stages from an initialiser for each item. */
#define FITCL_STAGES(...) FITCL_ITEMS(fitcl_stages, fitcl_stage, __VA_ARGS__)

/** One device while its stages are chosen. Only the `specialize` callback's thread may use it. */
typedef struct fitcl_target fitcl_target;

/**
 * A problem that is stated as kernels.
 * Evaluators and registries copy a descriptor with all that it points to, except for `user`
 * pointers and the `values` of #FITCL_GENERATION_DATA. Files are read when an evaluator builds.
 */
typedef struct fitcl_descriptor {
    size_t struct_size; /**< FITCL_DESCRIPTOR() sets this. */
    const char *name;   /**< Only a registry needs this. */
    /** This is OpenCL C, which may include `<fitcl/random.cl>` and `<fitcl/tile.cl>`. */
    const char *source;
    const char *path;     /**< This file is read, or only names `source` in a build log. */
    fitcl_type gene_type; /**< The default is #FITCL_F32. */
    size_t genes;         /**< A genome has this many genes, which kernels see as `FIT_GENES`. */
    bool ragged;          /**< In place of `genes`, each batch gives the lengths. */
    fitcl_stages stages;  /**< These run for each slice. */

    /**
     * Calls fitcl_target_build(), in place of `stages` where those depend on the device. An error
     * leaves that device out. It runs on the thread that creates or tunes the evaluator.
     */
    fitcl_status (*specialize)(fitcl_target *target, void *user, fitcl_error *error);

    /** Turns the fitness result of individual `index` into its scores, on the thread that waits. */
    void (*convert)(const void *result, void *fitness, size_t index, void *user);
    fitcl_type fitness_type; /**< `convert` writes this type. The default is the result's. */
    size_t fitness_columns;  /**< It writes this many values. The default is the result's number. */

    void *user; /**< This is passed to the three callbacks. */
    /** Hands `user` to the evaluator, which calls this when destroyed or if its creation fails. */
    void (*release)(void *user);

    /**
     * This names the buffer that is the fitness. The default is the last stage's last result with
     * columns, in the order of its kernel's parameters.
     */
    const char *fitness_result;
} fitcl_descriptor;
/** Makes a fitcl_descriptor from the fields that are named. */
#define FITCL_DESCRIPTOR(...) FITCL_STRUCT(fitcl_descriptor, __VA_ARGS__)

/** Describes the device that the stages are for. */
FITCL_API const fitcl_device_info *fitcl_target_device(const fitcl_target *target);
/**
 * Compiles and checks `stages`, which it copies, and loads their data.
 * After a failure it may be called again with others. When the tuner specializes anew, data of the
 * same name and size stays as it is on the device, and its `values` are not read.
 */
FITCL_API fitcl_status fitcl_target_build(fitcl_target *target, fitcl_stages stages,
                                          fitcl_error *error);
/**
 * Offers the tuner a setting that does not change results.
 * It returns the tuned candidate, or else `preferred`. At most 16 candidates count.
 */
FITCL_API int64_t fitcl_target_choose(fitcl_target *target, const char *setting, int64_t preferred,
                                      const int64_t *candidates, size_t count);
/** Tells the statistics how many individuals a work-item scores at once, and why. */
FITCL_API void fitcl_target_explain(fitcl_target *target, size_t lanes, const char *reason);

/** Descriptors by name. Threads may share a registry while none adds to it. */
typedef struct fitcl_registry fitcl_registry;

/** Makes an empty registry. */
FITCL_API fitcl_registry *fitcl_registry_create(fitcl_error *error);
/** Adds a copy. It refuses a name that is taken, and a descriptor with `release`. */
FITCL_API fitcl_status fitcl_registry_add(fitcl_registry *registry,
                                          const fitcl_descriptor *descriptor, fitcl_error *error);
/**
 * Returns the descriptor of that name, or fails with NULL.
 * The descriptor lasts as long as the registry, and its lists have the library's strides.
 */
FITCL_API const fitcl_descriptor *fitcl_registry_find(const fitcl_registry *registry,
                                                      const char *name, fitcl_error *error);
/** Returns a descriptor likewise by the order of addition, or NULL past the end. */
FITCL_API const fitcl_descriptor *fitcl_registry_at(const fitcl_registry *registry, size_t index);
/** Frees the registry and its descriptors. */
FITCL_API void fitcl_registry_destroy(fitcl_registry *registry);

FITCL_END_DECLARATIONS
#endif
