#include "primitives/rle/kernels.h"

#include "base/checked.h"
#include "base/clock.h"

#include <math.h>

enum {
    /* Below this the launches decide, and the single pass has fewer. */
    LEAST_MEASURED_KEYS = 1 << 20,
    /* The first of them may include compilation and page faults. */
    MEASUREMENTS = 3,
};

static void close_kernels(fitcl_rle_kernels *kernels)
{
    fitcl_kernel_close(&kernels->clear);
    fitcl_kernel_close(&kernels->encode);
    fitcl_kernel_close(&kernels->scan);
    fitcl_kernel_close(&kernels->sum_lengths);
    fitcl_kernel_close(&kernels->expand);
    if (kernels->program)
        fitcl_program_destroy(kernels->program);
    *kernels = (fitcl_rle_kernels){0};
}

void fitcl_rle_kernels_close(fitcl_rle_kernels pair[2])
{
    close_kernels(&pair[0]);
    close_kernels(&pair[1]);
}

static fitcl_status build(fitcl_rle_kernels *kernels, fitcl_queue *queue, unsigned key_bits,
                          bool alone, fitcl_error *error)
{
    const fitcl_stage stage = {
        .source = "#include <fitcl/rle.cl>\n",
        .defines = FITCL_DEFINES({.name = "RLE_KEY_BITS", .value = key_bits},
                                 {.name = "RLE_ALONE", .value = alone}),
    };
    const struct {
        fitcl_kernel *kernel;
        const char *name;
    } wanted[] = {
        {&kernels->clear, "rle_clear"},   {&kernels->encode, "rle_encode"},
        {&kernels->scan, "rle_scan"},     {&kernels->sum_lengths, "rle_sum_lengths"},
        {&kernels->expand, "rle_expand"},
    };
    kernels->key_bits = key_bits;
    fitcl_status status = fitcl_program_build(queue, &stage, NULL, &kernels->program, error);
    for (size_t i = 0; !status && i < FITCL_COUNT_OF(wanted); i++)
        status =
            fitcl_kernel_open(wanted[i].kernel, queue, kernels->program, wanted[i].name, error);
    if (status)
        close_kernels(kernels);
    return status;
}

fitcl_status fitcl_rle_kernels_open(fitcl_rle_kernels pair[2], fitcl_queue *queue,
                                    unsigned key_bits, fitcl_rle_policy *policy,
                                    fitcl_rle_kernels **opened, fitcl_error *error)
{
    fitcl_device_info device = queue->info;
    fitcl_status status = fitcl_rle_policy_complete(policy, &device, key_bits, error);
    if (status)
        return status;
    const bool alone = policy->group_size == 1;
    fitcl_rle_kernels *kernels = *opened = &pair[alone];
    if (!kernels->program && (status = build(kernels, queue, key_bits, alone, error)))
        return status;

    /* Compiled kernels can allow less than their device. */
    const fitcl_kernel *all[] = {&kernels->clear, &kernels->encode, &kernels->scan,
                                 &kernels->sum_lengths, &kernels->expand};
    for (size_t i = 0; i < FITCL_COUNT_OF(all); i++)
        device.max_group_size = fitcl_min(device.max_group_size, all[i]->info.max_group_size);
    device.local_bytes -= fitcl_min(device.local_bytes, kernels->encode.info.local_bytes);
    return fitcl_rle_policy_complete(policy, &device, key_bits, error);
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

fitcl_status fitcl_rle_enqueue_scan(fitcl_queue *queue, fitcl_rle_kernels *kernels,
                                    size_t group_size, size_t tiles, fitcl_memory scratch,
                                    fitcl_error *error)
{
    const cl_uint count = (cl_uint)tiles;
    const fitcl_rle_launch scan = {
        .kernel = &kernels->scan,
        .groups = 1,
        .group_size = group_size,
        .value = &count,
        .value_bytes = sizeof count,
        .buffers = &scratch,
        .buffer_count = 1,
        .local_bytes = fitcl_rle_scan_words(group_size) * sizeof(cl_uint),
    };
    return fitcl_rle_enqueue(queue, &scan, error);
}

size_t fitcl_rle_tiles(const fitcl_rle_policy *policy, size_t count)
{
    return fitcl_max(1, fitcl_divide_up(count, fitcl_rle_policy_tile_keys(policy)));
}

size_t fitcl_rle_scratch_words(size_t tiles)
{
    return RLE_HEADER_WORDS + 2 * tiles;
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

static fitcl_status enqueue_clear(fitcl_queue *queue, const fitcl_rle_job *job, size_t tiles,
                                  fitcl_error *error)
{
    const cl_uint words = (cl_uint)fitcl_rle_scratch_words(tiles);
    const fitcl_rle_launch clear = {
        .kernel = &job->kernels->clear,
        .groups = fitcl_divide_up(words, RLE_CLEARED_WORDS),
        .group_size = job->policy.group_size,
        .value = &words,
        .value_bytes = sizeof words,
        .buffers = &job->buffers[FITCL_RLE_SCRATCH],
        .buffer_count = 1,
    };
    return fitcl_rle_enqueue(queue, &clear, error);
}

static fitcl_status enqueue_form(fitcl_queue *queue, const fitcl_rle_job *job, fitcl_rle_form form,
                                 fitcl_error *error)
{
    rle_call call = job->call;
    const size_t key_bytes = fitcl_rle_value_bytes(job->kernels->key_bits);
    call.streaming = call.count * (key_bytes + sizeof(cl_uint)) > queue->info.cache_bytes;
    const fitcl_rle_launch pass = {
        .kernel = &job->kernels->encode,
        .groups = fitcl_rle_tiles(&job->policy, call.count),
        .group_size = job->policy.group_size,
        .value = &call,
        .value_bytes = sizeof call,
        .buffers = job->buffers,
        .buffer_count = FITCL_RLE_BUFFERS,
        .local_bytes = fitcl_rle_policy_apply(&job->policy, job->kernels->key_bits, &call),
    };
    fitcl_status status;
    if (form == FITCL_RLE_SINGLE_PASS) {
        status = enqueue_clear(queue, job, pass.groups, error);
        call.pass = RLE_ONLY_PASS;
    } else {
        call.pass = RLE_SUMMARIZE_PASS;
        status = fitcl_rle_enqueue(queue, &pass, error);
        if (!status)
            status = fitcl_rle_enqueue_scan(queue, job->kernels, pass.group_size, pass.groups,
                                            job->buffers[FITCL_RLE_SCRATCH], error);
        call.pass = RLE_EMIT_PASS;
    }
    return status ? status : fitcl_rle_enqueue(queue, &pass, error);
}

/* Runs the job itself: its outputs are the same each time. */
static fitcl_status measure(fitcl_queue *queue, const fitcl_rle_job *job, fitcl_rle_form *faster,
                            fitcl_error *error)
{
    const fitcl_rle_form forms[] = {FITCL_RLE_SINGLE_PASS, FITCL_RLE_MULTI_PASS};
    double best[] = {INFINITY, INFINITY};
    fitcl_status status = fitcl_queue_finish(queue, error);
    for (int turn = 0; !status && turn < 2 * MEASUREMENTS; turn++) {
        const double start = fitcl_now();
        status = enqueue_form(queue, job, forms[turn % 2], error);
        if (!status)
            status = fitcl_queue_finish(queue, error);
        best[turn % 2] = fmin(best[turn % 2], fitcl_now() - start);
    }
    if (status)
        return status;
    /* The form that reads the keys twice has to win by more than the noise of a busy machine. */
    *faster = forms[best[1] < 0.9 * best[0]];
    fitcl_log(&queue->logger, FITCL_LOG_DEBUG,
              "%s: %u keys take %.3g ms to encode in a single pass, %.3g ms in several",
              queue->info.name, job->call.count, 1e3 * best[0], 1e3 * best[1]);
    return FITCL_OK;
}

/* Whether the input fits a cache can change the winner, so each factor of 4 is measured anew. */
static size_t size_class(size_t count)
{
    size_t index = 0;
    for (count /= LEAST_MEASURED_KEYS; count >= 4; count /= 4)
        index++;
    return fitcl_min(index, FITCL_RLE_SIZE_CLASSES - 1);
}

fitcl_status fitcl_rle_enqueue_encoding(fitcl_queue *queue, fitcl_rle_job *job, fitcl_error *error)
{
    if (job->policy.form == FITCL_RLE_MEASURED && job->call.count < LEAST_MEASURED_KEYS)
        job->policy.form = FITCL_RLE_SINGLE_PASS;
    if (job->policy.form == FITCL_RLE_MEASURED) {
        fitcl_rle_form *faster = &job->kernels->faster[size_class(job->call.count)];
        const fitcl_status status = *faster ? FITCL_OK : measure(queue, job, faster, error);
        if (status)
            return status;
        job->policy.form = *faster;
    }
    return enqueue_form(queue, job, job->policy.form, error);
}
