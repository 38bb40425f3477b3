/* A coder, and the caller's arrays as its device sees them. */
#ifndef FITCL_PRIMITIVES_RLE_CODER_H
#define FITCL_PRIMITIVES_RLE_CODER_H

#include "primitives/rle/kernels.h"

struct fitcl_rle {
    fitcl_queue queue;
    fitcl_rle_kernels *kernels;
    fitcl_memory scratch;
    size_t scratch_words;
    fitcl_rle_call_statistics statistics;
    cl_uint header[RLE_HEADER_WORDS]; /* of the scratch buffer, after the last call */
    /* For host arrays, in the order of their opening. Allocating on a GPU outlasts a short call. */
    struct fitcl_rle_mirror {
        cl_mem buffer;
        size_t bytes;
    } mirrors[FITCL_RLE_BUFFERS];
    size_t mirrors_in_use;
    /* Set only by tests. See rle_call for the first two. */
    unsigned counting, withheld_tile, decoding_group_size;
};

/* Opens the kernels and resets the statistics. */
fitcl_status fitcl_rle_begin(fitcl_rle *rle, bool decoding, unsigned key_bits,
                             fitcl_rle_policy *policy, fitcl_rle_kernels **kernels,
                             fitcl_error *error);
fitcl_status fitcl_rle_reserve(fitcl_rle *rle, size_t tiles, size_t words, fitcl_error *error);
/* Waits for all that is enqueued. */
fitcl_status fitcl_rle_read_header(fitcl_rle *rle, fitcl_error *error);
fitcl_status fitcl_rle_fail_capacity(fitcl_error *error, const char *elements, size_t needed,
                                     size_t capacity);

/* Starts as {0}, which is also an array that is left out or empty. */
typedef struct fitcl_rle_array {
    fitcl_memory memory;
    unsigned first; /* element of `memory` */
    unsigned element_bits;
    bool is_own;
    void *destination; /* of an output on the host */
} fitcl_rle_array;

static inline bool fitcl_rle_wanted(const fitcl_rle_output *output)
{
    return output->host || output->buffer;
}

fitcl_status fitcl_rle_open_input(fitcl_rle *rle, fitcl_rle_array *array, const char *name,
                                  const fitcl_rle_input *input, unsigned element_bits, size_t count,
                                  fitcl_error *error);
fitcl_status fitcl_rle_open_output(fitcl_rle *rle, fitcl_rle_array *array, const char *name,
                                   const fitcl_rle_output *output, unsigned element_bits,
                                   size_t count, fitcl_error *error);
/* Starts to copy an output's first `count` elements to the host, if that is where it is. */
fitcl_status fitcl_rle_fetch(fitcl_rle *rle, const fitcl_rle_array *array, size_t count,
                             fitcl_error *error);
/* Waits, also after a failure, and releases the arrays. Returns the call's first bad status. */
fitcl_status fitcl_rle_end(fitcl_rle *rle, fitcl_rle_array *arrays, size_t count,
                           fitcl_status status, fitcl_error *error);

#endif
