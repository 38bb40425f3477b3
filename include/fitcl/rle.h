/* Run-length encoding on a device: by itself, or as a stage in front of a fitness kernel. */
#ifndef FITCL_RLE_H
#define FITCL_RLE_H

#include <fitcl/evaluator.h>

FITCL_BEGIN_DECLARATIONS

/* The most keys, runs or segments of one call or one slice. More is FITCL_ERROR_LIMIT. */
#define FITCL_RLE_MAX_COUNT 2147483647U

typedef enum fitcl_rle_form {
    FITCL_RLE_MEASURED = 0, /* times both forms on the first large input of each size */
    FITCL_RLE_SINGLE_PASS,  /* tiles look back at the summaries that others publish */
    FITCL_RLE_MULTI_PASS,   /* summarize, scan, emit: groups never communicate */
} fitcl_rle_form;

/* How an encoding is laid out on a device. It never changes the result. Zero means default. */
typedef struct fitcl_rle_policy {
    fitcl_rle_form form;
    /* Keys: 1 to 32; for a lone work-item a multiple of 32, up to 2^20. */
    unsigned items_per_work_item;
    /* Up to 1024. With 1, a lone work-item goes through each tile with vectors, as suits a CPU. */
    unsigned group_size;
    /* Positions that a work-item stages before they are written out; at least 32 when alone. */
    unsigned staging_depth;
    unsigned window;       /* earlier tiles that one poll reads: up to 1024 */
    unsigned dense_window; /* the same for a dense tile: up to `window` */
    /* Both in runs per 1024 keys, up to 1025. */
    unsigned dense_threshold;     /* a tile with at least so many is dense */
    unsigned head_mask_threshold; /* one with fewer is written from its mask, without staging */
    unsigned patience;    /* fruitless polls before a missing tile is recomputed: up to 65536 */
    unsigned reserved[7]; /* zero: room to grow, as other structs hold this one by value */
} fitcl_rle_policy;

/*
 * Fills the zero fields with the defaults for `device`, checks the result, and steps it down until
 * it fits the device's groups and local memory. Every encoding does this to its policy.
 */
FITCL_API fitcl_status fitcl_rle_policy_complete(fitcl_rle_policy *policy,
                                                 const fitcl_device_info *device, unsigned key_bits,
                                                 fitcl_error *error);
/* These three take a complete policy. */
FITCL_API fitcl_status fitcl_rle_policy_check(const fitcl_rle_policy *policy, fitcl_error *error);
FITCL_API size_t fitcl_rle_policy_tile_keys(const fitcl_rle_policy *policy);
FITCL_API size_t fitcl_rle_policy_local_bytes(const fitcl_rle_policy *policy, unsigned key_bits);
FITCL_API bool fitcl_rle_policy_equal(const fitcl_rle_policy *a, const fitcl_rle_policy *b);
/* Writes the policy as a C initialiser. Returns the length of the whole text, like snprintf. */
FITCL_API size_t fitcl_rle_policy_print(const fitcl_rle_policy *policy, char *text,
                                        size_t capacity);

/* An array on the host, or in a buffer of the coder's context. It starts at element `first`. */
typedef struct fitcl_rle_input {
    const void *host;
    fitcl_buffer *buffer;
    size_t first;
} fitcl_rle_input;

typedef struct fitcl_rle_output {
    void *host;
    fitcl_buffer *buffer;
    size_t first;
} fitcl_rle_output;

/* The segments of a genome. Runs never cross from one to the next. */
typedef enum fitcl_rle_segments {
    FITCL_RLE_WHOLE = 0,
    FITCL_RLE_ROWS, /* of a row-major genome */
    FITCL_RLE_COLUMNS,
} fitcl_rle_segments;

typedef struct fitcl_rle_encoding {
    size_t struct_size;
    unsigned key_bits; /* 8, 16, 32, 64 or 128; 1 for packed bits. Keys are compared by bits */
    fitcl_rle_input keys;
    size_t count; /* keys, of all genomes together */

    /* One element per run. Each may be left out; with none of them the runs are only counted. */
    fitcl_rle_output values;  /* keys; a byte, 0 or 1, for bits */
    fitcl_rle_output lengths; /* uint32 */
    fitcl_rle_output starts;  /* uint32: the keys before the run, in the order of encoding */
    size_t capacity;          /* runs that each of them holds */
    bool non_trivial;         /* leaves out the runs of length 1 */

    /* Segmented encoding. A genome of bits starts on a word, unless there are `genome_offsets`. */
    size_t genomes; /* of count / genomes keys each */
    size_t stride;  /* bytes from one genome to the next; default: no gaps */
    /* For ragged genomes: genomes + 1 uint32 positions that ascend from 0 to `count`. */
    fitcl_rle_input genome_offsets;
    fitcl_rle_segments segments;
    size_t columns; /* of a genome, for FITCL_RLE_ROWS and FITCL_RLE_COLUMNS */
    /* uint32, one more than there are segments: segment s has runs [offsets[s], offsets[s + 1]). */
    fitcl_rle_output offsets;

    fitcl_rle_policy policy;
} fitcl_rle_encoding;
#define FITCL_RLE_ENCODING(...) FITCL_STRUCT(fitcl_rle_encoding, __VA_ARGS__)

typedef struct fitcl_rle_decoding {
    size_t struct_size;
    unsigned key_bits;
    fitcl_rle_input values;  /* for bits, any byte but 0 is a 1 */
    fitcl_rle_input lengths; /* may hold zeros */
    size_t runs;
    /* Left out, the keys are only counted. Bits start on a word and end with zeros up to one. */
    fitcl_rle_output keys;
    size_t capacity; /* keys */
} fitcl_rle_decoding;
#define FITCL_RLE_DECODING(...) FITCL_STRUCT(fitcl_rle_decoding, __VA_ARGS__)

/* Of a coder's last encoding or decoding. */
typedef struct fitcl_rle_call_statistics {
    size_t struct_size;
    const fitcl_device_info *device;
    fitcl_rle_policy policy; /* complete, with the form that ran */
    size_t tiles;
    size_t scratch_bytes; /* device memory besides the call's own arrays */
} fitcl_rle_call_statistics;

/* A coder: kernels and scratch memory on one device. One thread at a time may use it. */
typedef struct fitcl_rle fitcl_rle;

/*
 * On the first of `options->devices`. Of the other options, which may be NULL, it heeds `log`,
 * `force_gpu_variant` and `force_staging`.
 */
FITCL_API fitcl_rle *fitcl_rle_create(const fitcl_options *options, fitcl_error *error);
FITCL_API void fitcl_rle_destroy(fitcl_rle *rle);

/*
 * Both return once the outputs, which must not overlap the inputs, are complete. The count, which
 * may be NULL, is also set with FITCL_ERROR_CAPACITY; nothing is written beyond the capacity.
 */
FITCL_API fitcl_status fitcl_rle_encode(fitcl_rle *rle, const fitcl_rle_encoding *encoding,
                                        size_t *runs, fitcl_error *error);
FITCL_API fitcl_status fitcl_rle_decode(fitcl_rle *rle, const fitcl_rle_decoding *decoding,
                                        size_t *count, fitcl_error *error);
/* They stay in place, and change with each call. */
FITCL_API const fitcl_rle_call_statistics *fitcl_rle_statistics(const fitcl_rle *rle);

/* A stage that encodes each individual. Later stages take its buffers as FITCL_INPUT. */
typedef struct fitcl_rle_runs {
    size_t struct_size;
    const char *input; /* an earlier stage's scratch or result; default: the genomes */
    fitcl_rle_segments segments;
    size_t columns;
    bool non_trivial;
    /* The names of its buffers. The host can ask for the first two, as ragged results. */
    const char *values;  /* default "values": of the input's type, or uint8 for bits */
    const char *lengths; /* default "lengths": uint32 */
    const char *offsets; /* default "offsets": uint32, one more than the slice has segments */
    fitcl_rle_policy policy;
} fitcl_rle_runs;

FITCL_API const fitcl_operation *fitcl_rle_runs_operation(void);
/* FITCL_STAGES(FITCL_RLE_RUNS(.segments = FITCL_RLE_ROWS, .columns = 28), {.kernel = "score"...})
 */
#define FITCL_RLE_RUNS(...)                                                                        \
    {                                                                                              \
        .operation = fitcl_rle_runs_operation(),                                                   \
        .parameters = FITCL_STRUCT(fitcl_rle_runs, __VA_ARGS__)                                    \
    }

FITCL_END_DECLARATIONS
#endif
