/* fitcl_rle_encode: from the caller's description to a job, and its results back. */
#include "base/checked.h"
#include "base/versioned.h"
#include "primitives/rle/coder.h"

static bool is_ragged(const fitcl_rle_encoding *encoding)
{
    return encoding->genome_offsets.host || encoding->genome_offsets.buffer;
}

static fitcl_status describe_ragged(const fitcl_rle_encoding *encoding, rle_call *call,
                                    fitcl_error *error)
{
    if (encoding->stride || encoding->segments != FITCL_RLE_WHOLE)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "ragged genomes have no stride, rows or columns");
    call->genome_segments = 1;
    call->check_boundaries = true;
    return FITCL_OK;
}

static fitcl_status describe_fixed(const fitcl_rle_encoding *encoding, rle_call *call,
                                   fitcl_error *error)
{
    if (encoding->count % encoding->genomes)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "%zu keys do not make %zu genomes of equal length", encoding->count,
                          encoding->genomes);
    const size_t genes = encoding->count / encoding->genomes;
    const size_t unit_keys = encoding->key_bits == 1 ? 32 : 1;
    const size_t unit_bytes = unit_keys * encoding->key_bits / 8;
    const size_t bytes = fitcl_divide_up(genes, unit_keys) * unit_bytes;
    const size_t stride = encoding->stride ? encoding->stride : bytes;
    if (stride < bytes || stride % unit_bytes)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the stride is %zu bytes: it must be a multiple of %zu, and at least "
                          "the %zu of a genome",
                          stride, unit_bytes, bytes);
    return fitcl_rle_describe_genome(call, genes,
                                     fitcl_saturating_multiply(stride / unit_bytes, unit_keys),
                                     encoding->segments, encoding->columns, error);
}

static fitcl_status describe(const fitcl_rle_encoding *encoding, rle_call *call, fitcl_error *error)
{
    if (encoding->count > FITCL_RLE_MAX_COUNT || encoding->genomes > FITCL_RLE_MAX_COUNT)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "%zu keys or genomes are beyond the limit of %u: encode them in parts",
                          fitcl_max(encoding->count, encoding->genomes), FITCL_RLE_MAX_COUNT);
    call->count = (unsigned)encoding->count;
    call->capacity = (unsigned)fitcl_min(encoding->capacity, encoding->count);
    call->non_trivial = encoding->non_trivial;
    if (!encoding->genomes) {
        if (encoding->count && (is_ragged(encoding) || encoding->stride || encoding->segments ||
                                fitcl_rle_wanted(&encoding->offsets)))
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "a segmented encoding needs the number of `genomes`");
        return FITCL_OK;
    }
    const fitcl_status status = is_ragged(encoding) ? describe_ragged(encoding, call, error)
                                                    : describe_fixed(encoding, call, error);
    call->segments = call->genome_segments * (unsigned)encoding->genomes;
    return status;
}

static fitcl_status open_arrays(fitcl_rle *rle, const fitcl_rle_encoding *encoding,
                                const rle_call *call, fitcl_rle_array *arrays, fitcl_error *error)
{
    const size_t key_span =
        call->genes
            ? fitcl_saturating_add(fitcl_saturating_multiply(encoding->genomes - 1, call->stride),
                                   call->genes)
            : call->count;
    fitcl_status status = fitcl_rle_open_input(
        rle, &arrays[FITCL_RLE_KEYS], "keys", &encoding->keys, encoding->key_bits, key_span, error);
    if (!status && call->check_boundaries)
        status = fitcl_rle_open_input(rle, &arrays[FITCL_RLE_BOUNDARIES], "genome_offsets",
                                      &encoding->genome_offsets, 32, encoding->genomes + 1, error);
    const struct {
        const char *name;
        const fitcl_rle_output *output;
        unsigned bits;
        size_t count;
    } outputs[] = {
        {"values", &encoding->values, (unsigned)fitcl_max(encoding->key_bits, 8), call->capacity},
        {"lengths", &encoding->lengths, 32, call->capacity},
        {"starts", &encoding->starts, 32, call->capacity},
        {"offsets", &encoding->offsets, 32, (size_t)call->segments + 1},
    };
    for (size_t i = 0; !status && i < FITCL_COUNT_OF(outputs); i++)
        status = fitcl_rle_open_output(rle, &arrays[FITCL_RLE_VALUES + i], outputs[i].name,
                                       outputs[i].output, outputs[i].bits, outputs[i].count, error);
    return status;
}

static fitcl_status run(fitcl_rle *rle, fitcl_rle_job *job, const fitcl_rle_array *arrays,
                        fitcl_error *error)
{
    fitcl_status status =
        fitcl_rle_reserve(rle, fitcl_rle_tiles(&job->policy, job->call.count),
                          fitcl_rle_scratch_words(&job->policy, job->call.count), error);
    if (status)
        return status;
    for (size_t i = 0; i < FITCL_RLE_BUFFERS; i++)
        job->buffers[i] = arrays[i].memory;
    job->buffers[FITCL_RLE_SCRATCH] = rle->scratch;
    job->call.first_key = arrays[FITCL_RLE_KEYS].first;
    job->call.first_boundary = arrays[FITCL_RLE_BOUNDARIES].first;
    job->call.first_value = arrays[FITCL_RLE_VALUES].first;
    job->call.first_length = arrays[FITCL_RLE_LENGTHS].first;
    job->call.first_start = arrays[FITCL_RLE_STARTS].first;
    job->call.first_offset = arrays[FITCL_RLE_OFFSETS].first;
    job->call.counting = rle->counting;
    job->call.withheld_tile = rle->withheld_tile;
    status = fitcl_rle_enqueue_encoding(&rle->queue, job, error);
    return status ? status : fitcl_rle_read_header(rle, error);
}

static fitcl_status collect(fitcl_rle *rle, const fitcl_rle_encoding *encoding,
                            const rle_call *call, const fitcl_rle_array *arrays, size_t *count,
                            fitcl_error *error)
{
    if (rle->header[RLE_BAD_OFFSETS])
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "`genome_offsets` must ascend from 0 to the %zu keys of `count`",
                          encoding->count);
    const size_t runs = rle->header[RLE_TOTAL];
    if (count)
        *count = runs;
    if (runs > encoding->capacity &&
        (fitcl_rle_wanted(&encoding->values) || fitcl_rle_wanted(&encoding->lengths) ||
         fitcl_rle_wanted(&encoding->starts)))
        return fitcl_rle_fail_capacity(error, "runs", runs, encoding->capacity);
    fitcl_status status =
        fitcl_rle_fetch(rle, &arrays[FITCL_RLE_OFFSETS], (size_t)call->segments + 1, error);
    for (size_t i = FITCL_RLE_VALUES; !status && i <= FITCL_RLE_STARTS; i++)
        status = fitcl_rle_fetch(rle, &arrays[i], runs, error);
    return status;
}

fitcl_status fitcl_rle_encode(fitcl_rle *rle, const fitcl_rle_encoding *given, size_t *runs,
                              fitcl_error *error)
{
    if (!rle || !given)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "the coder or the encoding is NULL");
    if (fitcl_require_unforked(error))
        return FITCL_ERROR_UNSUPPORTED;
    fitcl_rle_encoding encoding;
    fitcl_status status = FITCL_STRUCT_READ(&encoding, given, "encoding", error);
    if (status || (status = fitcl_rle_check_key_bits(encoding.key_bits, error)))
        return status;
    fitcl_rle_job job = {.policy = encoding.policy};
    fitcl_rle_array arrays[FITCL_RLE_BUFFERS] = {0};
    status = describe(&encoding, &job.call, error);
    if (!status)
        status = open_arrays(rle, &encoding, &job.call, arrays, error);
    if (!status)
        status = fitcl_rle_begin(rle, false, encoding.key_bits, &job.policy, &job.kernels, error);
    if (!status)
        status = run(rle, &job, arrays, error);
    if (!status)
        status = collect(rle, &encoding, &job.call, arrays, runs, error);
    return fitcl_rle_end(rle, arrays, FITCL_RLE_BUFFERS, status, error);
}
