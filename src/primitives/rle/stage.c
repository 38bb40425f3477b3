/* The run-length stage: one step that encodes each slice where it lies on the device. */
#include "pipeline/stage.h"
#include "base/checked.h"
#include "primitives/rle/kernels.h"

#include <stdio.h>
#include <stdlib.h>

/* The step's arguments. Only ragged input has the last. */
enum { SCRATCH, KEYS, OFFSETS, GENOME_OFFSETS, VALUES, LENGTHS, BOUNDARIES, ARGUMENTS };

typedef struct runs_step {
    fitcl_rle_kernels *kernels;
    fitcl_rle_job job; /* all that does not depend on the slice */
    fitcl_size keys;   /* of a slice; with ragged input, the most that there can be */
    bool ragged;
} runs_step;

static size_t keys_of(const runs_step *step, const fitcl_slice *slice)
{
    const size_t varying =
        fitcl_saturating_add(fitcl_saturating_multiply(step->keys.per_individual, slice->count),
                             fitcl_saturating_multiply(step->keys.per_gene, slice->genes));
    return fitcl_saturating_add(step->keys.fixed, varying);
}

/* Slices beyond the limit get a size that no device has, so the engine cuts them smaller. */
static size_t count_scratch(const fitcl_slice *slice, void *user)
{
    const runs_step *step = user;
    const size_t keys = keys_of(step, slice);
    if (keys > FITCL_RLE_MAX_COUNT || slice->count > FITCL_RLE_MAX_COUNT)
        return SIZE_MAX;
    return fitcl_rle_scratch_words(&step->job.policy, keys);
}

static fitcl_status enqueue(void *state, fitcl_queue *queue, const fitcl_slice *slice,
                            const fitcl_memory *buffers, fitcl_error *error)
{
    const runs_step *step = state;
    fitcl_rle_job job = step->job;
    job.call.count = job.call.capacity = (unsigned)keys_of(step, slice);
    job.call.segments = job.call.genome_segments * (unsigned)slice->count;
    job.buffers[FITCL_RLE_SCRATCH] = buffers[SCRATCH];
    job.buffers[FITCL_RLE_KEYS] = buffers[KEYS];
    job.buffers[FITCL_RLE_BOUNDARIES] = step->ragged ? buffers[BOUNDARIES] : (fitcl_memory){0};
    job.buffers[FITCL_RLE_VALUES] = buffers[VALUES];
    job.buffers[FITCL_RLE_LENGTHS] = buffers[LENGTHS];
    job.buffers[FITCL_RLE_OFFSETS] = buffers[OFFSETS];
    job.buffers[FITCL_RLE_GENOME_OFFSETS] = buffers[GENOME_OFFSETS];
    return fitcl_rle_enqueue_encoding(queue, &job, error);
}

static void release(void *state)
{
    runs_step *step = state;
    fitcl_rle_kernels_close(step->kernels);
    free(step);
}

static void take_genomes(const fitcl_descriptor *descriptor, runs_step *step,
                         fitcl_argument *arguments)
{
    arguments[KEYS].kind = FITCL_GENOMES;
    arguments[KEYS].type = descriptor->gene_type ? descriptor->gene_type : FITCL_F32;
    arguments[BOUNDARIES].kind = FITCL_OFFSETS;
    step->ragged = descriptor->ragged;
    step->keys = step->ragged ? (fitcl_size){.per_gene = 1}
                              : (fitcl_size){.per_individual = descriptor->genes};
}

static fitcl_status take_buffer(const fitcl_target *target, const char *name, runs_step *step,
                                fitcl_argument *arguments, fitcl_error *error)
{
    const fitcl_argument *input = fitcl_target_find(target, name);
    if (!input)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "no earlier stage declares a buffer \"%s\"",
                          name);
    const fitcl_descriptor *descriptor = fitcl_target_descriptor(target);
    const fitcl_size size = input->size;
    const bool follows_genes = descriptor->ragged && size.per_gene && !input->offsets;
    if (input->channels || input->count || size.per_item || size.per_group ||
        (size.fixed && !input->offsets) ||
        (follows_genes && (size.per_gene != 1 || size.per_individual)))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "buffer \"%s\" must have so many elements per individual, or one per "
                          "gene, or be a ragged result with a declared size",
                          name);
    arguments[KEYS].kind = FITCL_INPUT;
    arguments[KEYS].buffer = name;
    arguments[KEYS].type = input->type;
    arguments[BOUNDARIES].kind = input->offsets ? FITCL_INPUT : FITCL_OFFSETS;
    arguments[BOUNDARIES].buffer = input->offsets;
    step->ragged = input->offsets || follows_genes;
    step->keys = size;
    if (!step->ragged) {
        const size_t by_genes = fitcl_saturating_multiply(size.per_gene, descriptor->genes);
        step->keys =
            (fitcl_size){.per_individual = fitcl_saturating_add(size.per_individual, by_genes)};
    }
    return FITCL_OK;
}

static fitcl_status prepare(fitcl_target *target, const fitcl_rle_runs *runs, fitcl_type type,
                            runs_step *step, fitcl_error *error)
{
    rle_call *call = &step->job.call;
    call->non_trivial = runs->non_trivial;
    call->genome_segments = 1;
    if (step->ragged && runs->segments != FITCL_RLE_WHOLE)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "ragged input has no rows or columns");
    const size_t genes = step->keys.per_individual;
    const size_t stride = type == FITCL_BIT ? fitcl_round_up(genes, 32) : genes;
    const fitcl_status status =
        step->ragged
            ? FITCL_OK
            : fitcl_rle_describe_genome(call, genes, stride, runs->segments, runs->columns, error);
    if (status)
        return status;
    const unsigned key_bits = type == FITCL_BIT ? 1 : 8 * (unsigned)fitcl_type_bytes(type, 1);
    step->job.policy = runs->policy;
    return fitcl_rle_kernels_open(&step->kernels, fitcl_target_queue(target), false, key_bits,
                                  &step->job.policy, &step->job.kernels, error);
}

/* The buffers that only this step and the engine use are named after the lengths. */
typedef struct own_names {
    char scratch[FITCL_NAME_BYTES], genome_offsets[FITCL_NAME_BYTES];
} own_names;

static void declare_outputs(const fitcl_rle_runs *runs, runs_step *step, own_names *names,
                            fitcl_argument *arguments)
{
    const char *lengths = runs->lengths ? runs->lengths : "lengths";
    snprintf(names->scratch, sizeof names->scratch, "tiles_of_%s", lengths);
    snprintf(names->genome_offsets, sizeof names->genome_offsets, "individuals_of_%s", lengths);
    const fitcl_type type = arguments[KEYS].type;
    arguments[SCRATCH] = (fitcl_argument)FITCL_ARG(names->scratch, FITCL_SCRATCH, .type = FITCL_U32,
                                                   .count = count_scratch, .user = step);
    arguments[OFFSETS] = (fitcl_argument)FITCL_ARG(
        runs->offsets ? runs->offsets : "offsets", FITCL_SCRATCH, .type = FITCL_U32,
        .size = {.fixed = 1, .per_individual = step->job.call.genome_segments});
    arguments[GENOME_OFFSETS] =
        (fitcl_argument)FITCL_ARG(names->genome_offsets, FITCL_SCRATCH, .type = FITCL_U32,
                                  .size = {.fixed = 1, .per_individual = 1});
    arguments[VALUES] =
        (fitcl_argument)FITCL_ARG(runs->values ? runs->values : "values", FITCL_RESULT,
                                  .type = type == FITCL_BIT ? FITCL_U8 : type, .size = step->keys,
                                  .offsets = names->genome_offsets);
    arguments[LENGTHS] =
        (fitcl_argument)FITCL_ARG(lengths, FITCL_RESULT, .type = FITCL_U32, .size = step->keys,
                                  .offsets = names->genome_offsets);
}

static fitcl_status expand(fitcl_target *target, const fitcl_stage *stage, fitcl_error *error)
{
    const fitcl_rle_runs *runs =
        stage->parameters ? stage->parameters : FITCL_STRUCT(fitcl_rle_runs, );
    if (stage->arguments.count)
        return fitcl_fail(
            error, FITCL_ERROR_INVALID,
            "the run-length stage takes no arguments: name its buffers in FITCL_RLE_RUNS");
    runs_step *step = calloc(1, sizeof *step);
    if (!step)
        return fitcl_fail_memory(error);
    fitcl_argument arguments[ARGUMENTS] = {
        [KEYS] = {.name = "keys"},
        [BOUNDARIES] = {.name = "boundaries", .type = FITCL_U32},
    };
    fitcl_status status = FITCL_OK;
    if (runs->input)
        status = take_buffer(target, runs->input, step, arguments, error);
    else
        take_genomes(fitcl_target_descriptor(target), step, arguments);
    if (status || (status = prepare(target, runs, arguments[KEYS].type, step, error))) {
        release(step);
        return status;
    }
    own_names names;
    declare_outputs(runs, step, &names, arguments);
    const fitcl_native_step native = {
        .name = fitcl_rle_runs_operation()->name,
        .arguments = FITCL_LIST(arguments, step->ragged ? ARGUMENTS : BOUNDARIES),
        .enqueue = enqueue,
        .state = step,
        .release = release,
    };
    return fitcl_target_add_native(target, &native, error);
}

static const size_t string_offsets[] = {
    offsetof(fitcl_rle_runs, input), offsetof(fitcl_rle_runs, values),
    offsetof(fitcl_rle_runs, lengths), offsetof(fitcl_rle_runs, offsets)};

const fitcl_operation *fitcl_rle_runs_operation(void)
{
    static const fitcl_operation operation = {
        .name = "run-length encoding",
        .parameters_size = sizeof(fitcl_rle_runs),
        .string_offsets = string_offsets,
        .string_count = FITCL_COUNT_OF(string_offsets),
        .expand = expand,
    };
    return &operation;
}
