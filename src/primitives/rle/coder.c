#include "primitives/rle/coder.h"

#include "base/checked.h"
#include "base/versioned.h"

#include <stdlib.h>

/* The driver copies less than this itself, without the waits that pinned pieces need. */
enum { LEAST_PIECED_BYTES = 256 << 10 };

static void release_mirrors(fitcl_rle *rle)
{
    for (size_t i = 0; i < FITCL_COUNT_OF(rle->mirrors); i++)
        fitcl_memory_release(rle->mirrors[i].buffer);
    memset(rle->mirrors, 0, sizeof rle->mirrors);
}

static fitcl_status open_queue(fitcl_rle *rle, const fitcl_options *options, fitcl_error *error)
{
    fitcl_error cause;
    fitcl_devices *found = options->devices ? NULL : fitcl_devices_find(NULL, &cause);
    if (!options->devices && !found)
        return fitcl_error_pass(error, &cause);
    const fitcl_logger logger = {options->log, options->user};
    const fitcl_status status = fitcl_queue_open(
        &rle->queue, fitcl_devices_at(found ? found : options->devices, 0), &logger, false, error);
    fitcl_devices_destroy(found);
    rle->queue.info.gpu_variant |= options->force_gpu_variant;
    rle->queue.info.shares_host_memory &= !options->force_staging;
    return status;
}

fitcl_rle *fitcl_rle_create(const fitcl_options *given, fitcl_error *error)
{
    fitcl_options options;
    if (FITCL_STRUCT_READ(&options, given, "options", error))
        return NULL;
    fitcl_rle *rle = calloc(1, sizeof *rle);
    if (!rle) {
        fitcl_fail_memory(error);
        return NULL;
    }
    if (open_queue(rle, &options, error)) {
        fitcl_queue_close(&rle->queue);
        free(rle);
        return NULL;
    }
    rle->statistics.struct_size = sizeof rle->statistics;
    rle->statistics.device = &rle->queue.info;
    return rle;
}

void fitcl_rle_destroy(fitcl_rle *rle)
{
    if (!rle || fitcl_require_unforked(NULL))
        return;
    fitcl_rle_kernels_close(rle->kernels);
    fitcl_memory_release(rle->scratch.buffer);
    fitcl_queue_close(&rle->queue);
    release_mirrors(rle);
    free(rle);
}

const fitcl_rle_call_statistics *fitcl_rle_statistics(const fitcl_rle *rle)
{
    return rle ? &rle->statistics : NULL;
}

cl_command_queue fitcl_rle_queue(const fitcl_rle *rle)
{
    return rle ? rle->queue.handle : NULL;
}

fitcl_status fitcl_rle_begin(fitcl_rle *rle, bool decoding, unsigned key_bits,
                             fitcl_rle_policy *policy, fitcl_rle_kernels **kernels,
                             fitcl_error *error)
{
    const fitcl_status status = fitcl_rle_kernels_open(&rle->kernels, &rle->queue, decoding,
                                                       key_bits, policy, kernels, error);
    rle->statistics.policy = *policy;
    rle->statistics.tiles = rle->statistics.scratch_bytes = 0;
    return status;
}

fitcl_status fitcl_rle_reserve(fitcl_rle *rle, size_t tiles, size_t words, fitcl_error *error)
{
    rle->statistics.tiles = tiles;
    rle->statistics.scratch_bytes = words * sizeof(cl_uint);
    if (words <= rle->scratch_words)
        return FITCL_OK;
    fitcl_memory_release(rle->scratch.buffer);
    rle->scratch.buffer = NULL;
    const fitcl_status status =
        fitcl_memory_create(&rle->queue, words * sizeof(cl_uint), &rle->scratch.buffer, error);
    rle->scratch_words = status ? 0 : words;
    return status;
}

fitcl_status fitcl_rle_read_header(fitcl_rle *rle, fitcl_error *error)
{
    const fitcl_status status = fitcl_memory_read(&rle->queue, rle->scratch.buffer, 0, rle->header,
                                                  sizeof rle->header, NULL, error);
    return status ? status : fitcl_queue_finish(&rle->queue, error);
}

fitcl_status fitcl_rle_fail_capacity(fitcl_error *error, const char *elements, size_t needed,
                                     size_t capacity)
{
    fitcl_fail(error, FITCL_ERROR_CAPACITY, "there are %zu %s, but the capacity is only %zu",
               needed, elements, capacity);
    if (error)
        error->needed = needed;
    return FITCL_ERROR_CAPACITY;
}

/* Bits are read and written by the word. */
static size_t unit_bytes(const fitcl_rle_array *array)
{
    return array->element_bits == 1 ? sizeof(cl_uint) : array->element_bits / 8;
}

static size_t bytes_for(const fitcl_rle_array *array, size_t count)
{
    const size_t units = array->element_bits == 1 ? fitcl_divide_up(count, 32) : count;
    return fitcl_saturating_multiply(units, unit_bytes(array));
}

static fitcl_status borrow_buffer(fitcl_rle *rle, fitcl_rle_array *array, const char *name,
                                  const fitcl_rle_input *place, size_t count, fitcl_error *error)
{
    size_t bytes;
    cl_context context;
    const fitcl_status status =
        fitcl_memory_describe((cl_mem)place->buffer, &bytes, &context, error);
    if (status)
        return status;
    if (context != rle->queue.context)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the buffer of `%s` is in another context than the coder's queue", name);
    if (place->first > UINT32_MAX)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "`%s` may start at element %u at the latest",
                          name, UINT32_MAX);
    const size_t needed = bytes_for(array, fitcl_saturating_add(place->first, count));
    if (needed > bytes)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the buffer of `%s` has %zu bytes, but the call takes %zu", name, bytes,
                          needed);
    array->memory.buffer = (cl_mem)place->buffer;
    array->first = (unsigned)place->first;
    return FITCL_OK;
}

static fitcl_status take_mirror(fitcl_rle *rle, size_t bytes, cl_mem *buffer, fitcl_error *error)
{
    struct fitcl_rle_mirror *mirror = &rle->mirrors[rle->mirrors_in_use++];
    fitcl_status status = FITCL_OK;
    if (!mirror->buffer || mirror->bytes < bytes) {
        fitcl_memory_release(mirror->buffer);
        status = fitcl_memory_create(&rle->queue, mirror->bytes = bytes, &mirror->buffer, error);
    }
    *buffer = mirror->buffer;
    return status;
}

static bool goes_in_pieces(const fitcl_rle *rle, size_t bytes)
{
    return !rle->queue.info.shares_host_memory && bytes >= LEAST_PIECED_BYTES;
}

static fitcl_status show_host_memory(fitcl_rle *rle, fitcl_rle_array *array,
                                     const fitcl_rle_input *place, size_t count, bool writable,
                                     fitcl_error *error)
{
    array->first = array->element_bits == 1 ? (unsigned)(place->first % 32) : 0;
    char *host = (char *)place->host + bytes_for(array, place->first - array->first);
    const size_t bytes = bytes_for(array, fitcl_saturating_add(array->first, count));
    array->destination = writable ? host : NULL;
    /* A kernel may take it for granted that an element is aligned. */
    array->is_own = rle->queue.info.shares_host_memory && (uintptr_t)host % unit_bytes(array) == 0;
    if (array->is_own)
        return fitcl_memory_show(&rle->queue, host, bytes, writable, &array->memory, error);
    const fitcl_status status = take_mirror(rle, bytes, &array->memory.buffer, error);
    if (status || writable)
        return status;
    return goes_in_pieces(rle, bytes)
               ? fitcl_memory_send(&rle->queue, array->memory.buffer,
                                   &(fitcl_origin){.content = host}, bytes, error)
               : fitcl_memory_write(&rle->queue, array->memory.buffer, 0, host, bytes, NULL, error);
}

static fitcl_status open_array(fitcl_rle *rle, fitcl_rle_array *array, const char *name,
                               const fitcl_rle_input *place, size_t count, bool writable,
                               fitcl_error *error)
{
    if (place->host && place->buffer)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "`%s` has both a host pointer and a buffer: give one of them", name);
    if (!count)
        return FITCL_OK;
    if (place->buffer)
        return borrow_buffer(rle, array, name, place, count, error);
    if (place->host)
        return show_host_memory(rle, array, place, count, writable, error);
    return writable ? FITCL_OK
                    : fitcl_fail(error, FITCL_ERROR_INVALID,
                                 "`%s` has neither a host pointer nor a buffer", name);
}

fitcl_status fitcl_rle_open_input(fitcl_rle *rle, fitcl_rle_array *array, const char *name,
                                  const fitcl_rle_input *input, unsigned element_bits, size_t count,
                                  fitcl_error *error)
{
    array->element_bits = element_bits;
    return open_array(rle, array, name, input, count, false, error);
}

fitcl_status fitcl_rle_open_output(fitcl_rle *rle, fitcl_rle_array *array, const char *name,
                                   const fitcl_rle_output *output, unsigned element_bits,
                                   size_t count, fitcl_error *error)
{
    const fitcl_rle_input place = {output->host, output->buffer, output->first};
    array->element_bits = element_bits;
    return open_array(rle, array, name, &place, count, true, error);
}

fitcl_status fitcl_rle_fetch(fitcl_rle *rle, const fitcl_rle_array *array, size_t count,
                             fitcl_error *error)
{
    if (!array->destination || array->memory.host)
        return FITCL_OK;
    const size_t bytes = bytes_for(array, count);
    return goes_in_pieces(rle, bytes) ? fitcl_memory_receive(&rle->queue, array->memory.buffer,
                                                             array->destination, bytes, error)
                                      : fitcl_memory_read(&rle->queue, array->memory.buffer, 0,
                                                          array->destination, bytes, NULL, error);
}

fitcl_status fitcl_rle_end(fitcl_rle *rle, fitcl_rle_array *arrays, size_t count,
                           fitcl_status status, fitcl_error *error)
{
    const fitcl_status waited = fitcl_queue_finish(&rle->queue, status ? NULL : error);
    for (size_t i = 0; i < count; i++)
        if (arrays[i].is_own)
            fitcl_memory_release(arrays[i].memory.buffer);
    rle->mirrors_in_use = 0;
    /* They may be why memory has run out. */
    if (status || waited)
        release_mirrors(rle);
    return status ? status : waited;
}
