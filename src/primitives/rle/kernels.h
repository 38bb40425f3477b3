/* The kernels for one key width, and the passes of an encoding. Coders and stages share them. */
#ifndef FITCL_PRIMITIVES_RLE_KERNELS_H
#define FITCL_PRIMITIVES_RLE_KERNELS_H

#include "primitives/rle/policy.h"
#include "runtime/runtime.h"

/* A program, with its kernels in the order of their launches. */
typedef struct fitcl_rle_kernels {
    struct fitcl_rle_kernels *next;
    const struct fitcl_rle_source *source;
    unsigned key_bits, group_size;
    fitcl_program *program;
    fitcl_kernel steps[3];
} fitcl_rle_kernels;

/* Completes `policy`, and finds its kernels in `list`, which starts as NULL, or adds them. */
fitcl_status fitcl_rle_kernels_open(fitcl_rle_kernels **list, fitcl_queue *queue, bool decoding,
                                    unsigned key_bits, fitcl_rle_policy *policy,
                                    fitcl_rle_kernels **opened, fitcl_error *error);
void fitcl_rle_kernels_close(fitcl_rle_kernels *list);

/* Each kernel takes a value, some buffers and, unless `local_bytes` is 0, local memory. */
typedef struct fitcl_rle_launch {
    fitcl_kernel *kernel;
    size_t groups, group_size;
    const void *value;
    size_t value_bytes;
    const fitcl_memory *buffers;
    unsigned buffer_count;
    size_t local_bytes;
} fitcl_rle_launch;
fitcl_status fitcl_rle_enqueue(fitcl_queue *queue, const fitcl_rle_launch *launch,
                               fitcl_error *error);

/* The buffers of ENCODING_PARAMETERS, in their order. Those that are not wanted are {0}. */
enum {
    FITCL_RLE_SCRATCH,
    FITCL_RLE_KEYS,
    FITCL_RLE_BOUNDARIES,
    FITCL_RLE_VALUES,
    FITCL_RLE_LENGTHS,
    FITCL_RLE_STARTS,
    FITCL_RLE_OFFSETS,
    FITCL_RLE_GENOME_OFFSETS,
    FITCL_RLE_BUFFERS,
};

typedef struct fitcl_rle_job {
    fitcl_rle_kernels *kernels;
    fitcl_rle_policy policy; /* complete */
    rle_call call;           /* without what follows from the policy */
    fitcl_memory buffers[FITCL_RLE_BUFFERS];
} fitcl_rle_job;

/* At least one, which writes the offsets of empty segments. */
size_t fitcl_rle_tiles(const fitcl_rle_policy *policy, size_t count);
size_t fitcl_rle_scratch_words(const fitcl_rle_policy *policy, size_t count);

/*
 * Fills the fields of `call` that describe one genome of `genes` keys, the next being `stride` keys
 * on. `segments` of the call is left to be `genome_segments` times the number of genomes.
 */
fitcl_status fitcl_rle_describe_genome(rle_call *call, size_t genes, size_t stride,
                                       fitcl_rle_segments segments, size_t columns,
                                       fitcl_error *error);

fitcl_status fitcl_rle_enqueue_encoding(fitcl_queue *queue, const fitcl_rle_job *job,
                                        fitcl_error *error);

#endif
