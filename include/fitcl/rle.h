/**
 * @file
 * Run-length encoding on a device, by itself or as a stage in front of a fitness kernel.
 */
#ifndef FITCL_RLE_H
#define FITCL_RLE_H

#include <fitcl/evaluator.h>

FITCL_BEGIN_DECLARATIONS

/** A call or a slice has at most this many keys, runs or segments. More is #FITCL_ERROR_LIMIT. */
#define FITCL_RLE_MAX_COUNT 2147483647U

/** How a tile learns of the runs in front of it. */
typedef enum fitcl_rle_form {
    /** The faster form runs: a single pass for a lone work-item, and two for groups. */
    FITCL_RLE_MEASURED = 0,
    FITCL_RLE_SINGLE_PASS, /**< Tiles look back at the summaries that others publish. */
    FITCL_RLE_MULTI_PASS,  /**< One pass marks and one emits, so groups never communicate. */
} fitcl_rle_form;

/** How an encoding is laid out on a device. It never changes the result. Zero means default. */
typedef struct fitcl_rle_policy {
    fitcl_rle_form form; /**< This form runs. */
    /**
     * A work-item takes 1 to 32 keys, and always 32 in two passes. A lone one takes a multiple of
     * 32, up to 2^20.
     */
    unsigned items_per_work_item;
    /** This is up to 1024. With 1, a lone work-item goes through a tile with vectors, for a CPU. */
    unsigned group_size;
    /** A work-item stages this many positions before it writes them out, at least 32 when alone. */
    unsigned staging_depth;
    unsigned window;       /**< One poll reads this many earlier tiles, up to 1024. */
    unsigned dense_window; /**< This says the same of a dense tile, up to `window`. */
    /** A tile is dense with at least this many runs per 1024 keys. This is up to 1025. */
    unsigned dense_threshold;
    /** A tile with fewer runs per 1024 keys is written from its mask. This is up to 1025. */
    unsigned head_mask_threshold;
    /** After this many fruitless polls, up to 65536, a missing tile is recomputed. */
    unsigned patience;
    /** Leave this zero. It is room to grow, since other structs hold this one by value. */
    unsigned reserved[7];
} fitcl_rle_policy;

/**
 * Fills the zero fields with the defaults for `device`.
 * It then checks the result, and steps it down until it fits the device's groups and local memory.
 * Every encoding does this to its policy.
 */
FITCL_API fitcl_status fitcl_rle_policy_complete(fitcl_rle_policy *policy,
                                                 const fitcl_device_info *device, unsigned key_bits,
                                                 fitcl_error *error);
/** Refuses a complete policy whose fields are out of their ranges. */
FITCL_API fitcl_status fitcl_rle_policy_check(const fitcl_rle_policy *policy, fitcl_error *error);
/** Returns the keys of a tile under a complete policy. */
FITCL_API size_t fitcl_rle_policy_tile_keys(const fitcl_rle_policy *policy);
/** Returns the local memory that a group takes under a complete policy. */
FITCL_API size_t fitcl_rle_policy_local_bytes(const fitcl_rle_policy *policy, unsigned key_bits);
/** Tells whether all fields are equal. */
FITCL_API bool fitcl_rle_policy_equal(const fitcl_rle_policy *a, const fitcl_rle_policy *b);
/** Writes the policy as a C initialiser. It returns the whole length, as `snprintf` does. */
FITCL_API size_t fitcl_rle_policy_print(const fitcl_rle_policy *policy, char *text,
                                        size_t capacity);

/** An array that is read, on the host or on the device. */
typedef struct fitcl_rle_input {
    const void *host;     /**< The array lies here on the host. */
    fitcl_buffer *buffer; /**< Or it lies in this buffer of the coder's context. */
    size_t first;         /**< It starts at this element. */
} fitcl_rle_input;

/** An array that is written, on the host or on the device. */
typedef struct fitcl_rle_output {
    void *host;           /**< The array lies here on the host. */
    fitcl_buffer *buffer; /**< Or it lies in this buffer of the coder's context. */
    size_t first;         /**< It starts at this element. */
} fitcl_rle_output;

/** The segments of a genome. Runs never cross from one to the next. */
typedef enum fitcl_rle_segments {
    FITCL_RLE_WHOLE = 0, /**< The whole genome is one segment. */
    FITCL_RLE_ROWS,      /**< Each row of a row-major genome is one. */
    FITCL_RLE_COLUMNS,   /**< Each of its columns is one. */
} fitcl_rle_segments;

/**
 * The keys to encode, and where their runs go.
 * `values`, `lengths` and `starts` get one element per run. Each may be left out, and with none of
 * them the runs are only counted.
 */
typedef struct fitcl_rle_encoding {
    size_t struct_size;   /**< FITCL_RLE_ENCODING() sets this. */
    unsigned key_bits;    /**< A key has 8, 16, 32, 64 or 128 bits, or 1 for packed bits. */
    fitcl_rle_input keys; /**< They are compared by their bits. */
    size_t count;         /**< All genomes together have this many keys. */

    fitcl_rle_output values;  /**< This gets each run's key. For bits that is a byte, 0 or 1. */
    fitcl_rle_output lengths; /**< This gets each run's length, as a uint32. */
    /** This gets the number of keys before each run in the order of encoding, as a uint32. */
    fitcl_rle_output starts;
    size_t capacity;  /**< Each of the three holds this many runs. */
    bool non_trivial; /**< Runs of length 1 are left out. */

    /**
     * The keys are this many genomes of equal length, which are encoded apart. A genome of bits
     * starts on a word, unless there are `genome_offsets`.
     */
    size_t genomes;
    size_t stride; /**< Genomes are this many bytes apart. By default there are no gaps. */
    /** Ragged genomes have `genomes` + 1 uint32 positions here, ascending from 0 to `count`. */
    fitcl_rle_input genome_offsets;
    fitcl_rle_segments segments; /**< Each genome is divided into these. */
    size_t columns; /**< For #FITCL_RLE_ROWS and #FITCL_RLE_COLUMNS, a row has this many keys. */
    /**
     * This gets one uint32 more than there are segments. Segment s has the runs from `offsets[s]`
     * to `offsets[s + 1] - 1`.
     */
    fitcl_rle_output offsets;

    fitcl_rle_policy policy; /**< The default suits the device. */
} fitcl_rle_encoding;
/** Makes a fitcl_rle_encoding from the fields that are named. */
#define FITCL_RLE_ENCODING(...) FITCL_STRUCT(fitcl_rle_encoding, __VA_ARGS__)

/** The runs to decode, and where their keys go. */
typedef struct fitcl_rle_decoding {
    size_t struct_size;      /**< FITCL_RLE_DECODING() sets this. */
    unsigned key_bits;       /**< A key has this many bits, as in an encoding. */
    fitcl_rle_input values;  /**< This has each run's key. For bits, any byte but 0 is a 1. */
    fitcl_rle_input lengths; /**< This has each run's length as a uint32, which may be 0. */
    size_t runs;             /**< There are this many runs. */
    /** Without this the keys are only counted. Bits start on a word, and zeros fill their last. */
    fitcl_rle_output keys;
    size_t capacity; /**< `keys` holds this many keys. */
} fitcl_rle_decoding;
/** Makes a fitcl_rle_decoding from the fields that are named. */
#define FITCL_RLE_DECODING(...) FITCL_STRUCT(fitcl_rle_decoding, __VA_ARGS__)

/** How a coder's last encoding or decoding ran. */
typedef struct fitcl_rle_call_statistics {
    size_t struct_size;              /**< This tells which fields the library has. */
    const fitcl_device_info *device; /**< It ran on this device. */
    fitcl_rle_policy policy;         /**< This is complete, and has the form that ran. */
    size_t tiles;                    /**< The work was cut into this many tiles. */
    size_t scratch_bytes; /**< It took this much device memory besides the call's own arrays. */
} fitcl_rle_call_statistics;

/** A coder, with its kernels and scratch memory on one device. One thread at a time may use it. */
typedef struct fitcl_rle fitcl_rle;

/**
 * Makes a coder on the first of the options' devices.
 * Of the other options it heeds `log`, `force_gpu_variant` and `force_staging`. `options` may be
 * NULL.
 */
FITCL_API fitcl_rle *fitcl_rle_create(const fitcl_options *options, fitcl_error *error);
/** Frees the coder. */
FITCL_API void fitcl_rle_destroy(fitcl_rle *rle);

/**
 * Encodes keys, and returns once the outputs are complete.
 * The outputs must not overlap the inputs, and nothing is written beyond their capacity. `runs` may
 * be NULL, and is also set with #FITCL_ERROR_CAPACITY.
 */
FITCL_API fitcl_status fitcl_rle_encode(fitcl_rle *rle, const fitcl_rle_encoding *encoding,
                                        size_t *runs, fitcl_error *error);
/** Decodes runs under the same rules as fitcl_rle_encode(). `count` gets the number of keys. */
FITCL_API fitcl_status fitcl_rle_decode(fitcl_rle *rle, const fitcl_rle_decoding *decoding,
                                        size_t *count, fitcl_error *error);
/** Returns the statistics. They stay in place, and change with each call. */
FITCL_API const fitcl_rle_call_statistics *fitcl_rle_statistics(const fitcl_rle *rle);

/**
 * A stage that encodes each individual.
 * Later stages take its three buffers as #FITCL_INPUT. The host can ask for the values and the
 * lengths as ragged results.
 */
typedef struct fitcl_rle_runs {
    size_t struct_size; /**< FITCL_RLE_RUNS() sets this. */
    /** This names an earlier stage's scratch or result. By default the genomes are encoded. */
    const char *input;
    fitcl_rle_segments segments; /**< Each individual is divided into these. */
    size_t columns;   /**< For #FITCL_RLE_ROWS and #FITCL_RLE_COLUMNS, a row has this many keys. */
    bool non_trivial; /**< Runs of length 1 are left out. */
    /** This buffer, by default "values", has the input's type, or uint8 for bits. */
    const char *values;
    const char *lengths; /**< This buffer, by default "lengths", has a uint32 for each run. */
    /** This buffer, by default "offsets", has one uint32 more than the slice has segments. */
    const char *offsets;
    fitcl_rle_policy policy; /**< The default suits the device. */
} fitcl_rle_runs;

/** Returns the operation of a stage whose parameters are a fitcl_rle_runs. */
FITCL_API const fitcl_operation *fitcl_rle_runs_operation(void);
/**
 * Initialises such a stage from the fields of a fitcl_rle_runs.
 *
 *     FITCL_STAGES(FITCL_RLE_RUNS(.segments = FITCL_RLE_ROWS, .columns = 28), {.kernel = "score"})
 */
#define FITCL_RLE_RUNS(...)                                                                        \
    {                                                                                              \
        .operation = fitcl_rle_runs_operation(),                                                   \
        .parameters = FITCL_STRUCT(fitcl_rle_runs, __VA_ARGS__)                                    \
    }

FITCL_END_DECLARATIONS
#endif
