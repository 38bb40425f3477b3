/* fitcl_rle_decode: sums the lengths, checks the total, then expands. */
#include "base/checked.h"
#include "base/versioned.h"
#include "primitives/rle/coder.h"

/* After the scratch buffer, in the order of the kernels' parameters. */
enum { LENGTHS, VALUES, KEYS, ARRAYS };

enum { SUM_LENGTHS, SCAN, EXPAND };

/* A tile goes through up to a block of runs before it reaches its own, so it is much longer. */
enum { TILE_KEYS = 16 * RLE_BLOCK_RUNS };

typedef struct decoder {
    fitcl_rle *rle;
    fitcl_rle_decoding decoding;
    fitcl_rle_kernels *kernels;
    fitcl_rle_policy policy;
    fitcl_rle_array arrays[ARRAYS];
} decoder;

static fitcl_status enqueue(const decoder *self, size_t step, size_t groups, unsigned array_count,
                            fitcl_error *error)
{
    const fitcl_rle_array *arrays = self->arrays;
    const rle_decoding call = {
        .runs = (unsigned)self->decoding.runs,
        .tile_keys = TILE_KEYS,
        .first_key = arrays[KEYS].first,
        .first_value = arrays[VALUES].first,
        .first_length = arrays[LENGTHS].first,
    };
    const fitcl_memory buffers[] = {self->rle->scratch, arrays[LENGTHS].memory,
                                    arrays[VALUES].memory, arrays[KEYS].memory};
    const size_t lanes = self->policy.group_size;
    const fitcl_rle_launch launch = {
        .kernel = &self->kernels->steps[step],
        .groups = groups,
        .group_size = lanes,
        .value = &call,
        .value_bytes = sizeof call,
        .buffers = buffers,
        .buffer_count = 1 + array_count,
        .local_bytes = (lanes + fitcl_rle_scan_words(lanes)) * sizeof(cl_uint),
    };
    return fitcl_rle_enqueue(&self->rle->queue, &launch, error);
}

static fitcl_status sum_lengths(decoder *self, size_t *total, fitcl_error *error)
{
    fitcl_rle *rle = self->rle;
    const fitcl_rle_decoding *decoding = &self->decoding;
    const size_t blocks = fitcl_divide_up(decoding->runs, RLE_BLOCK_RUNS);
    fitcl_status status = fitcl_rle_open_input(rle, &self->arrays[LENGTHS], "lengths",
                                               &decoding->lengths, 32, decoding->runs, error);
    if (!status)
        status =
            fitcl_rle_begin(rle, true, decoding->key_bits, &self->policy, &self->kernels, error);
    if (!status)
        status = fitcl_rle_reserve(rle, blocks, RLE_HEADER_WORDS + 2 * blocks, error);
    if (!status)
        status = enqueue(self, SUM_LENGTHS, blocks, 1, error);
    if (!status)
        status = enqueue(self, SCAN, 1, 0, error);
    if (status || (status = fitcl_rle_read_header(rle, error)))
        return status;
    *total = rle->header[RLE_TOTAL];
    if (*total > FITCL_RLE_MAX_COUNT)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "the lengths add up to more than the limit of %u keys",
                          FITCL_RLE_MAX_COUNT);
    return FITCL_OK;
}

static fitcl_status expand(decoder *self, size_t total, fitcl_error *error)
{
    fitcl_rle *rle = self->rle;
    const fitcl_rle_decoding *decoding = &self->decoding;
    if (total > decoding->capacity)
        return fitcl_rle_fail_capacity(error, "keys", total, decoding->capacity);
    fitcl_status status =
        fitcl_rle_open_input(rle, &self->arrays[VALUES], "values", &decoding->values,
                             (unsigned)fitcl_max(decoding->key_bits, 8), decoding->runs, error);
    if (!status)
        status = fitcl_rle_open_output(rle, &self->arrays[KEYS], "keys", &decoding->keys,
                                       decoding->key_bits, total, error);
    if (!status)
        status = enqueue(self, EXPAND, fitcl_divide_up(total, TILE_KEYS), ARRAYS, error);
    return status ? status : fitcl_rle_fetch(rle, &self->arrays[KEYS], total, error);
}

static fitcl_status check(const fitcl_rle_decoding *decoding, fitcl_error *error)
{
    if (decoding->runs > FITCL_RLE_MAX_COUNT)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "%zu runs are beyond the limit of %u: decode them in parts",
                          decoding->runs, FITCL_RLE_MAX_COUNT);
    if (decoding->key_bits == 1 && decoding->keys.first % 32)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "decoded bits start on a word, but `keys.first` is %zu",
                          decoding->keys.first);
    return fitcl_rle_check_key_bits(decoding->key_bits, error);
}

fitcl_status fitcl_rle_decode(fitcl_rle *rle, const fitcl_rle_decoding *given, size_t *count,
                              fitcl_error *error)
{
    if (!rle || !given)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "the coder or the decoding is NULL");
    if (fitcl_require_unforked(error))
        return FITCL_ERROR_UNSUPPORTED;
    decoder self = {
        .rle = rle,
        .policy = {.form = FITCL_RLE_MULTI_PASS, .group_size = rle->decoding_group_size}};
    fitcl_status status = FITCL_STRUCT_READ(&self.decoding, given, "decoding", error);
    if (status || (status = check(&self.decoding, error)))
        return status;
    size_t total = 0;
    if (self.decoding.runs)
        status = sum_lengths(&self, &total, error);
    if (!status && count)
        *count = total;
    if (!status && total && fitcl_rle_wanted(&self.decoding.keys))
        status = expand(&self, total, error);
    return fitcl_rle_end(rle, self.arrays, ARRAYS, status, error);
}
