/* Descriptors: the kernels of an evaluation, and where each of their arguments comes from. */
#ifndef FITCL_DESCRIPTOR_H
#define FITCL_DESCRIPTOR_H

#include <fitcl/work.h>

FITCL_BEGIN_DECLARATIONS

typedef enum fitcl_argument_kind {
    /* The slice's genomes, one after the other unless the stage also takes FITCL_GENOME_STRIDE. */
    FITCL_GENOMES = 1,
    /* Loaded once per device, from `values` or by `load`; fitcl_evaluator_set_data replaces it. */
    FITCL_DATA,
    /*
     * Loaded at each evaluation, so `values` must outlive the evaluator and stay as they are while
     * a batch is in flight. With size.per_individual it is sliced like the population.
     */
    FITCL_GENERATION_DATA,
    /* By value: `number` in the parameter's type, a copy of `values`, or `load` for each slice. */
    FITCL_SCALAR,
    FITCL_LOCAL,
    /* Device memory that is never read back. It starts each slice undefined. */
    FITCL_SCRATCH,
    /* `columns` elements per individual. See `fitness_result` of the descriptor. */
    FITCL_RESULT,
    /* The data, scratch or result that an earlier stage declared as `buffer`. */
    FITCL_INPUT,

    /* Built-ins that go to any 32- or 64-bit integer parameter. */
    FITCL_COUNT, /* individuals in the slice: the global size may be padded beyond them */
    FITCL_GENERATION,
    FITCL_SEED,
    FITCL_GENOME_STRIDE, /* elements (words, for bits) from one genome to the next */
    FITCL_LENGTH,        /* elements of `buffer`, declared by this stage or an earlier one */

    /* Built-ins that go to a `global const uint *`. */
    FITCL_INDICES, /* each individual's index in the population */
    FITCL_OFFSETS, /* ragged genomes: count + 1 positions in FITCL_GENOMES, in elements */
} fitcl_argument_kind;

/* A number of elements: the sum of these terms. */
typedef struct fitcl_size {
    size_t fixed;
    size_t per_individual; /* of the slice */
    size_t per_gene;       /* of the slice, which suits ragged genomes */
    size_t per_item;       /* per work-item: of the group for local memory, else of the launch */
    size_t per_group;      /* of the launch */
    size_t per_tile_cell;  /* of the work's tile, halo included */
    bool device_maximum;   /* local memory only: all that the rest of the kernel leaves */
} fitcl_size;

typedef enum fitcl_channels {
    FITCL_CHANNELS_NONE = 0,
    FITCL_CHANNELS_R,
    FITCL_CHANNELS_RG,
    FITCL_CHANNELS_RGBA,
    FITCL_CHANNELS_BGRA,
} fitcl_channels;

typedef struct fitcl_argument {
    const char *name; /* of the kernel's parameter; NULL to go by `index` */
    fitcl_argument_kind kind;
    unsigned index;
    /* Of the elements. Data and results need it; the rest can take it from the kernel. */
    fitcl_type type;
    const char *buffer; /* the name that stages and the host use; default: the parameter's */

    const void *values;
    double number;
    fitcl_size size;
    /*
     * In place of `size`. Data: a 2-D array, whose shape reaches the kernel as NAME_rows and
     * NAME_cols. Results: `columns` (default 1) per individual.
     */
    size_t rows, columns;
    size_t row_stride; /* bytes between the rows of `values`; default: no gaps */
    /*
     * Makes it an image2d_t of `columns` x `rows` pixels. Scratch and results have one such
     * picture per individual, the next below the last.
     */
    fitcl_channels channels;
    bool normalized; /* 8- and 16-bit channels appear as floats in [0, 1] or [-1, 1] */
    /*
     * Makes a result ragged, `size` being its capacity. Names a uint32 result or scratch whose
     * count + 1 entries say where each individual's elements start.
     */
    const char *offsets;

    /*
     * The callback forms: `count` gives the elements, in place of `size`, and `load` fills them.
     * The engine also calls `count` for slices that it only considers.
     */
    size_t (*count)(const fitcl_slice *slice, void *user);
    fitcl_status (*load)(const fitcl_slice *slice, void *destination, size_t bytes, void *user,
                         fitcl_error *error);
    void *user;
} fitcl_argument;

typedef struct fitcl_arguments {
    const fitcl_argument *items;
    size_t count, stride;
} fitcl_arguments;
#define FITCL_ARGUMENTS(...) FITCL_ITEMS(fitcl_arguments, fitcl_argument, __VA_ARGS__)
/* FITCL_ARG("weights", FITCL_DATA, .type = FITCL_F32, .values = weights, .size.fixed = 100) */
#define FITCL_ARG(parameter, ...)                                                                  \
    {                                                                                              \
        .name = (parameter), .kind = __VA_ARGS__                                                   \
    }

/* A macro for the kernel's source: one line of `text`, or `value` when there is none. */
typedef struct fitcl_define {
    const char *name;
    int64_t value;
    const char *text;
} fitcl_define;

typedef struct fitcl_defines {
    const fitcl_define *items;
    size_t count, stride;
} fitcl_defines;
#define FITCL_DEFINES(...) FITCL_ITEMS(fitcl_defines, fitcl_define, __VA_ARGS__)

/* A ready-made stage, such as run-length encoding (rle.h) or a matrix product (product.h). */
typedef struct fitcl_operation fitcl_operation;

/* A kernel with its arguments, or an operation with its parameters. */
typedef struct fitcl_stage {
    const char *kernel;
    const char *source; /* with neither `source` nor `path`: those of the descriptor */
    const char *path;   /* the file to read, or only the name that a build log gives `source` */
    const char *options;
    fitcl_defines defines;
    const fitcl_work *work;
    fitcl_arguments arguments;
    const fitcl_operation *operation;
    const void *parameters;
} fitcl_stage;

typedef struct fitcl_stages {
    const fitcl_stage *items;
    size_t count, stride;
} fitcl_stages;
#define FITCL_STAGES(...) FITCL_ITEMS(fitcl_stages, fitcl_stage, __VA_ARGS__)

/* One device while its stages are chosen. Only for the `specialize` callback and its thread. */
typedef struct fitcl_target fitcl_target;

/*
 * Evaluators and registries copy a descriptor with all that it points to, except for `user`
 * pointers and the `values` of FITCL_GENERATION_DATA. Files are read when an evaluator builds.
 */
typedef struct fitcl_descriptor {
    size_t struct_size;
    const char *name;     /* needed only by a registry */
    const char *source;   /* OpenCL C; may include <fitcl/random.cl> and <fitcl/tile.cl> */
    const char *path;     /* as in a stage */
    fitcl_type gene_type; /* default FITCL_F32 */
    size_t genes;         /* per genome; FIT_GENES in kernels */
    bool ragged;          /* in place of `genes`: each batch gives the lengths */
    fitcl_stages stages;

    /*
     * In place of `stages`, where they depend on the device: calls fitcl_target_build. An error
     * leaves that device out. Runs on the thread that creates or tunes the evaluator.
     */
    fitcl_status (*specialize)(fitcl_target *target, void *user, fitcl_error *error);

    /*
     * Turns the fitness result of individual `index` into `fitness_columns` values of
     * `fitness_type` (by default the result's own). Runs on the thread that waits.
     */
    void (*convert)(const void *result, void *fitness, size_t index, void *user);
    fitcl_type fitness_type;
    size_t fitness_columns;

    void *user;
    /* Hands `user` to the evaluator, which calls this when destroyed or if its creation fails. */
    void (*release)(void *user);

    /*
     * The buffer that is the fitness. The default is the last stage's last result with columns, in
     * the order of its kernel's parameters.
     */
    const char *fitness_result;
} fitcl_descriptor;
#define FITCL_DESCRIPTOR(...) FITCL_STRUCT(fitcl_descriptor, __VA_ARGS__)

FITCL_API const fitcl_device_info *fitcl_target_device(const fitcl_target *target);
/*
 * Compiles and checks `stages`, which it copies, and loads their data. After a failure it may be
 * called again with others. When the tuner specializes anew, data of the same name and size stays
 * as it is on the device and its `values` are not read.
 */
FITCL_API fitcl_status fitcl_target_build(fitcl_target *target, fitcl_stages stages,
                                          fitcl_error *error);
/*
 * Offers the tuner a setting that does not change results. Returns the tuned candidate, or else
 * `preferred`. At most 16 candidates count.
 */
FITCL_API int64_t fitcl_target_choose(fitcl_target *target, const char *setting, int64_t preferred,
                                      const int64_t *candidates, size_t count);
/* For the statistics: the individuals that a work-item scores at once, and why (copied). */
FITCL_API void fitcl_target_explain(fitcl_target *target, size_t lanes, const char *reason);

/* Descriptors by name. Threads may share a registry while none adds to it. */
typedef struct fitcl_registry fitcl_registry;

FITCL_API fitcl_registry *fitcl_registry_create(fitcl_error *error);
/* Refuses a name that is taken, and a descriptor with `release`. */
FITCL_API fitcl_status fitcl_registry_add(fitcl_registry *registry,
                                          const fitcl_descriptor *descriptor, fitcl_error *error);
/*
 * The descriptors last as long as the registry; their lists have the library's strides. `find`
 * fails with NULL. `at` goes in order of addition, and gives NULL past the end.
 */
FITCL_API const fitcl_descriptor *fitcl_registry_find(const fitcl_registry *registry,
                                                      const char *name, fitcl_error *error);
FITCL_API const fitcl_descriptor *fitcl_registry_at(const fitcl_registry *registry, size_t index);
FITCL_API void fitcl_registry_destroy(fitcl_registry *registry);

FITCL_END_DECLARATIONS
#endif
