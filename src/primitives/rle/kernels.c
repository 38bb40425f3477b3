#include "primitives/rle/kernels.h"

#include "base/checked.h"

#include <stdlib.h>

/* In two passes each group reads the summaries of all before it, so their number has a bound. */
enum { MOST_GROUPS = 4096 };

typedef struct fitcl_rle_source {
    const char *text, *kernels[3];
} fitcl_rle_source;

static const fitcl_rle_source SINGLE_PASS = {"#include <fitcl/rle_single_pass.cl>\n",
                                             {"rle_clear", "rle_encode"}};
static const fitcl_rle_source MULTI_PASS = {"#include <fitcl/rle_multi_pass.cl>\n",
                                            {"rle_mark", "rle_emit"}};
static const fitcl_rle_source DECODING = {"#include <fitcl/rle_decode.cl>\n",
                                          {"rle_sum_lengths", "rle_scan", "rle_expand"}};

void fitcl_rle_kernels_close(fitcl_rle_kernels *list)
{
    for (fitcl_rle_kernels *next; list; list = next) {
        next = list->next;
        for (size_t i = 0; i < FITCL_COUNT_OF(list->steps); i++)
            fitcl_kernel_close(&list->steps[i]);
        if (list->program)
            fitcl_program_destroy(list->program);
        free(list);
    }
}

static fitcl_status build(fitcl_rle_kernels *kernels, fitcl_queue *queue, fitcl_error *error)
{
    const fitcl_stage stage = {
        .source = kernels->source->text,
        .defines = FITCL_DEFINES({.name = "RLE_KEY_BITS", .value = kernels->key_bits},
                                 {.name = "RLE_LANES", .value = kernels->group_size}),
    };
    const char *const *names = kernels->source->kernels;
    fitcl_status status = fitcl_program_build(queue, &stage, NULL, &kernels->program, error);
    for (size_t i = 0; !status && i < FITCL_COUNT_OF(kernels->steps) && names[i]; i++)
        status = fitcl_kernel_open(&kernels->steps[i], queue, kernels->program, names[i], error);
    return status;
}

static fitcl_status find_or_add(fitcl_rle_kernels **list, fitcl_queue *queue,
                                fitcl_rle_kernels wanted, fitcl_rle_kernels **found,
                                fitcl_error *error)
{
    for (; (*found = *list); list = &(*list)->next)
        if ((*list)->source == wanted.source && (*list)->key_bits == wanted.key_bits &&
            (*list)->group_size == wanted.group_size)
            return FITCL_OK;
    fitcl_rle_kernels *added = malloc(sizeof *added);
    if (!added)
        return fitcl_fail_memory(error);
    *added = wanted;
    const fitcl_status status = build(added, queue, error);
    if (status)
        fitcl_rle_kernels_close(added);
    else
        *found = *list = added;
    return status;
}

/* Compiled kernels can allow less than their device. */
static void lower_limits(fitcl_device_info *device, const fitcl_device_info *whole,
                         const fitcl_rle_kernels *kernels)
{
    for (size_t i = 0; i < FITCL_COUNT_OF(kernels->steps) && kernels->source->kernels[i]; i++) {
        const fitcl_kernel_info *kernel = &kernels->steps[i].info;
        const uint64_t left =
            whole->local_bytes - fitcl_min(whole->local_bytes, kernel->local_bytes);
        device->max_group_size = fitcl_min(device->max_group_size, kernel->max_group_size);
        device->local_bytes = fitcl_min(device->local_bytes, left);
    }
}

fitcl_status fitcl_rle_kernels_open(fitcl_rle_kernels **list, fitcl_queue *queue, bool decoding,
                                    unsigned key_bits, fitcl_rle_policy *policy,
                                    fitcl_rle_kernels **opened, fitcl_error *error)
{
    fitcl_device_info device = queue->info;
    fitcl_status status;
    *opened = NULL;
    while (!(status = fitcl_rle_policy_complete(policy, &device, key_bits, error)) &&
           (!*opened || (*opened)->group_size != policy->group_size)) {
        const fitcl_rle_kernels wanted = {
            .source = decoding                                ? &DECODING
                      : policy->form == FITCL_RLE_SINGLE_PASS ? &SINGLE_PASS
                                                              : &MULTI_PASS,
            .key_bits = key_bits,
            .group_size = policy->group_size,
        };
        if ((status = find_or_add(list, queue, wanted, opened, error)))
            break;
        lower_limits(&device, &queue->info, *opened);
    }
    return status;
}

fitcl_status fitcl_rle_enqueue(fitcl_queue *queue, const fitcl_rle_launch *launch,
                               fitcl_error *error)
{
    fitcl_kernel *kernel = launch->kernel;
    fitcl_status status = fitcl_kernel_set(kernel, 0, launch->value_bytes, launch->value, error);
    for (unsigned i = 0; !status && i < launch->buffer_count; i++)
        status = fitcl_kernel_set_memory(kernel, 1 + i, launch->buffers[i], error);
    if (!status && launch->local_bytes)
        status =
            fitcl_kernel_set(kernel, 1 + launch->buffer_count, launch->local_bytes, NULL, error);
    const fitcl_launch shape = {
        .global = {1, {launch->groups * launch->group_size, 1, 1}},
        .group = {1, {launch->group_size, 1, 1}},
    };
    return status ? status : fitcl_kernel_launch(kernel, queue, &shape, NULL, error);
}

size_t fitcl_rle_tiles(const fitcl_rle_policy *policy, size_t count)
{
    return fitcl_max(1, fitcl_divide_up(count, fitcl_rle_policy_tile_keys(policy)));
}

size_t fitcl_rle_scratch_words(const fitcl_rle_policy *policy, size_t count)
{
    const size_t tiles = fitcl_rle_tiles(policy, count);
    if (policy->form == FITCL_RLE_SINGLE_PASS)
        return RLE_HEADER_WORDS + 2 * tiles;
    return RLE_HEADER_WORDS + 2 * fitcl_min(tiles, MOST_GROUPS) +
           tiles * (fitcl_rle_policy_tile_keys(policy) / RLE_WORD_KEYS);
}

fitcl_status fitcl_rle_describe_genome(rle_call *call, size_t genes, size_t stride,
                                       fitcl_rle_segments segments, size_t columns,
                                       fitcl_error *error)
{
    if ((unsigned)segments > FITCL_RLE_COLUMNS)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "%d is no fitcl_rle_segments", (int)segments);
    if (genes > FITCL_RLE_MAX_COUNT || stride > UINT32_MAX)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "a genome may have %u keys, and its stride twice as many",
                          FITCL_RLE_MAX_COUNT);
    call->segment_keys = (unsigned)genes;
    call->genome_segments = 1;
    if (segments != FITCL_RLE_WHOLE) {
        if (!columns || !genes || genes % columns)
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "a genome of %zu keys does not make rows of %zu: set `columns` to a "
                              "divisor of its length",
                              genes, columns);
        call->segment_keys = (unsigned)(segments == FITCL_RLE_ROWS ? columns : genes / columns);
        call->genome_segments = (unsigned)genes / call->segment_keys;
    }
    if (segments == FITCL_RLE_COLUMNS)
        call->columns = (unsigned)columns;
    if (call->columns || stride != genes) {
        call->genes = (unsigned)genes;
        call->stride = (unsigned)stride;
    }
    return FITCL_OK;
}

static fitcl_status enqueue_clear(fitcl_queue *queue, const fitcl_rle_job *job, fitcl_error *error)
{
    const cl_uint words = (cl_uint)fitcl_rle_scratch_words(&job->policy, job->call.count);
    const fitcl_rle_launch clear = {
        .kernel = &job->kernels->steps[0],
        .groups = fitcl_divide_up(words, RLE_CLEARED_WORDS),
        .group_size = job->policy.group_size,
        .value = &words,
        .value_bytes = sizeof words,
        .buffers = &job->buffers[FITCL_RLE_SCRATCH],
        .buffer_count = 1,
    };
    return fitcl_rle_enqueue(queue, &clear, error);
}

fitcl_status fitcl_rle_enqueue_encoding(fitcl_queue *queue, const fitcl_rle_job *job,
                                        fitcl_error *error)
{
    const bool single = job->policy.form == FITCL_RLE_SINGLE_PASS;
    const size_t tiles = fitcl_rle_tiles(&job->policy, job->call.count);
    const size_t key_bytes = fitcl_rle_value_bytes(job->kernels->key_bits);
    rle_call call = job->call;
    call.streaming = call.count * (key_bytes + sizeof(cl_uint)) > queue->info.cache_bytes;
    call.group_tiles = single ? 1 : (unsigned)fitcl_divide_up(tiles, MOST_GROUPS);
    const fitcl_rle_launch last = {
        .kernel = &job->kernels->steps[1],
        .groups = fitcl_divide_up(tiles, call.group_tiles),
        .group_size = job->policy.group_size,
        .value = &call,
        .value_bytes = sizeof call,
        .buffers = job->buffers,
        .buffer_count = FITCL_RLE_BUFFERS,
        .local_bytes = fitcl_rle_policy_apply(&job->policy, job->kernels->key_bits, &call),
    };
    fitcl_rle_launch mark = last;
    mark.kernel = &job->kernels->steps[0];
    if (mark.group_size > 1)
        mark.local_bytes = RLE_CONTROL_WORDS * sizeof(cl_uint);
    const fitcl_status status =
        single ? enqueue_clear(queue, job, error) : fitcl_rle_enqueue(queue, &mark, error);
    return status ? status : fitcl_rle_enqueue(queue, &last, error);
}
