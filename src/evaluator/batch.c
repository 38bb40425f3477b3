/* Checking a caller's batch and making a job of it. */
#include "base/checked.h"
#include "base/versioned.h"
#include "evaluator/arrays.h"
#include "evaluator/evaluator.h"

#include <string.h>

static const char *layout_complaint(const fitcl_evaluator *evaluator, const fitcl_batch *batch)
{
    const fitcl_descriptor *descriptor = &evaluator->descriptor;
    int sources = !!batch->genomes + !!batch->pointers + !!batch->genome_buffer;
    bool all_empty = batch->offsets && batch->offsets[batch->count] == 0;
    if (sources > 1 || (!sources && !all_empty))
        return "it needs exactly one of `population`, `genomes`, `pointers` and `genome_buffer`";
    if (descriptor->ragged != !!batch->offsets)
        return descriptor->ragged ? "ragged genomes need `offsets`"
                                  : "it has `offsets`, but the descriptor is not ragged";
    if (batch->stride && (batch->offsets || batch->pointers))
        return "`stride` goes neither with `offsets` nor with `pointers`";
    if (!batch->fitness && !batch->fitness_buffer)
        return "it needs `scores` or `fitness` to receive the scores";
    if (batch->index_count && !batch->indices)
        return "it has an `index_count` but no `indices`";
    if (!batch->genome_buffer && !batch->fitness_buffer)
        return NULL;
    if (batch->indices || batch->offsets || evaluator->options.remove_duplicates)
        return "device buffers go with no index list, ragged genomes or removal of duplicates";
    fitcl_non_finite policy = evaluator->options.non_finite;
    if (batch->fitness_buffer &&
        (descriptor->convert || policy == FITCL_NON_FINITE_REPLACE || (policy && !batch->fitness)))
        return "`convert` and the non-finite policy run on the host, so they cannot apply to a "
               "`fitness_buffer`";
    return NULL;
}

/* Scores for an array of another type are gathered in their own, unless they widen in place. */
static fitcl_status divert_scores(const fitcl_statistics *shape, fitcl_job *job, fitcl_error *error)
{
    fitcl_batch *batch = &job->batch;
    job->converted.values = NULL;
    if (batch->fitness_type == shape->fitness_type || batch->fitness_type == FITCL_F64)
        return FITCL_OK;
    job->converted =
        (fitcl_score_array){batch->fitness, batch->fitness_stride, batch->fitness_type};
    batch->fitness_type = shape->fitness_type;
    batch->fitness_stride = fitcl_type_bytes(shape->fitness_type, shape->fitness_columns);
    batch->fitness = fitcl_spare_reserve(&job->spare_scores, batch->count, batch->fitness_stride);
    return batch->fitness ? FITCL_OK : fitcl_fail_memory(error);
}

static fitcl_status check_types(const fitcl_statistics *shape, fitcl_batch *batch,
                                fitcl_error *error)
{
    if (batch->gene_type && batch->gene_type != shape->gene_type)
        return fitcl_fail(
            error, FITCL_ERROR_INVALID,
            "batch: the genes are %s, but the evaluator's `gene_type` is %s. A fitness function "
            "converts its genes if you set `gene_type` when you create the evaluator",
            fitcl_type_name(batch->gene_type), fitcl_type_name(shape->gene_type));
    if (!batch->fitness_type)
        batch->fitness_type = shape->fitness_type;
    if (batch->fitness_type == shape->fitness_type ||
        (batch->fitness_type != FITCL_BIT && fitcl_type_bytes(batch->fitness_type, 1) &&
         !batch->fitness_buffer))
        return FITCL_OK;
    return fitcl_fail(error, FITCL_ERROR_INVALID,
                      "batch: `fitness_type` is %s, but the scores are %s; they are converted only "
                      "to numbers, and only in host memory",
                      fitcl_type_name(batch->fitness_type), fitcl_type_name(shape->fitness_type));
}

static fitcl_status fill_stride(size_t *stride, size_t item_bytes, size_t count, const char *name,
                                fitcl_error *error)
{
    *stride = *stride ? *stride : item_bytes;
    if (*stride < item_bytes)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "batch: `%s` is %zu, less than the %zu bytes of one individual's", name,
                          *stride, item_bytes);
    if (fitcl_saturating_multiply(*stride, count) > PTRDIFF_MAX)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "batch: %zu individuals at a `%s` of %zu cannot be in memory", count,
                          name, *stride);
    return FITCL_OK;
}

/* Scores may lie between the genomes, as in an array of structs, but then the strides are equal. */
static fitcl_status check_apart(const fitcl_job *job, size_t fitness_bytes, fitcl_error *error)
{
    const fitcl_batch *batch = &job->batch;
    if (!batch->genomes || !batch->fitness || batch->offsets || batch->count < 2 ||
        batch->stride == batch->fitness_stride)
        return FITCL_OK;
    const uintptr_t genomes = (uintptr_t)batch->genomes, fitness = (uintptr_t)batch->fitness;
    if (fitness >= genomes + (batch->count - 1) * batch->stride + job->genome_bytes ||
        genomes >= fitness + (batch->count - 1) * batch->fitness_stride + fitness_bytes)
        return FITCL_OK;
    return fitcl_fail(error, FITCL_ERROR_INVALID,
                      "batch: the scores, %zu bytes apart, would overwrite genomes that are %zu "
                      "bytes apart. For an array of structs set both `stride` and "
                      "`fitness_stride`; otherwise check `count`, and the types of both arrays",
                      batch->fitness_stride, batch->stride);
}

static fitcl_status check_individuals(const fitcl_job *job, fitcl_error *error)
{
    const fitcl_batch *batch = &job->batch;
    for (size_t i = 0; batch->offsets && i < batch->count; i++)
        if (batch->offsets[i] > batch->offsets[i + 1] ||
            batch->offsets[i + 1] > PTRDIFF_MAX / sizeof(double))
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "batch: `offsets` go from %zu to %zu at individual %zu",
                              batch->offsets[i], batch->offsets[i + 1], i);
    for (size_t position = 0; (batch->indices || batch->pointers) && position < job->total;
         position++) {
        size_t individual = fitcl_job_individual(job, position);
        if (individual >= batch->count)
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "batch: indices[%zu] is %zu, but there are %zu individuals", position,
                              individual, batch->count);
        if (batch->pointers && !batch->pointers[individual] &&
            fitcl_job_genome_bytes(job, individual))
            return fitcl_fail(error, FITCL_ERROR_INVALID, "batch: pointers[%zu] is NULL",
                              individual);
    }
    return FITCL_OK;
}

/* Two devices must not write one individual's scores at once, nor may it be counted twice. */
static fitcl_status check_no_repeats(fitcl_job *job, fitcl_error *error)
{
    const fitcl_batch *batch = &job->batch;
    size_t rising = 1;
    while (rising < job->total && batch->indices[rising - 1] < batch->indices[rising])
        rising++;
    if (rising >= job->total)
        return FITCL_OK;
    size_t words = fitcl_divide_up(batch->count, 64);
    uint64_t *seen = fitcl_spare_reserve(&job->spare_table, words, sizeof *seen);
    if (!seen)
        return fitcl_fail_memory(error);
    memset(seen, 0, words * sizeof *seen);
    for (size_t i = 0; i < job->total; i++) {
        uint32_t individual = batch->indices[i];
        if (seen[individual / 64] >> individual % 64 & 1)
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "batch: `indices` name individual %u twice", individual);
        seen[individual / 64] |= (uint64_t)1 << individual % 64;
    }
    return FITCL_OK;
}

static fitcl_status find_owner(fitcl_evaluator *evaluator, fitcl_buffer *buffer, size_t needed,
                               const char *name, fitcl_worker **only, fitcl_error *error)
{
    size_t bytes = 0;
    cl_context context = NULL;
    fitcl_status status =
        buffer ? fitcl_memory_describe((cl_mem)buffer, &bytes, &context, error) : FITCL_OK;
    if (status || !buffer)
        return status;
    if (bytes < needed)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "batch: `%s` has %zu bytes, and needs %zu",
                          name, bytes, needed);
    for (size_t i = 0; i < evaluator->device_count; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        if (fitcl_worker_in_use(worker) && worker->port.queues[0].context == context &&
            (!*only || *only == worker)) {
            *only = worker;
            return FITCL_OK;
        }
    }
    return fitcl_fail(error, FITCL_ERROR_INVALID,
                      "batch: `%s` is not in the context of the evaluator's device", name);
}

static fitcl_status describe_output(const fitcl_pipeline *pipeline, const fitcl_output *output,
                                    fitcl_sink *sink, fitcl_error *error)
{
    const fitcl_binding *binding =
        output->name ? fitcl_pipeline_find(pipeline, output->name) : NULL;
    if (!binding || binding->argument.kind != FITCL_RESULT)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "batch: no stage has a result named \"%s\"",
                          output->name ? output->name : "");
    bool ragged = binding->argument.offsets;
    if (!ragged && !binding->columns)
        return fitcl_fail(
            error, FITCL_ERROR_INVALID,
            "batch: the result \"%s\" is neither per individual nor ragged, so it cannot be read",
            output->name);
    if (ragged != !!output->offsets || (!output->values && (!ragged || output->capacity)))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "batch: the output \"%s\" needs `values`%s `offsets`", output->name,
                          ragged ? ", `capacity` and" : " and no");
    size_t bytes = fitcl_type_bytes(binding->argument.type, ragged ? 1 : binding->columns);
    if (sink->bytes && sink->bytes != bytes)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "batch: the result \"%s\" differs in size between devices", output->name);
    *sink = (fitcl_sink){.values = output->values,
                         .bytes = bytes,
                         .stride = bytes,
                         .capacity = output->capacity,
                         .offsets = output->offsets};
    return FITCL_OK;
}

static fitcl_status add_output(const fitcl_evaluator *evaluator, fitcl_job *job, size_t index,
                               fitcl_error *error)
{
    fitcl_output output;
    fitcl_sink sink = {0};
    fitcl_status status = FITCL_ITEM_READ(&output, job->batch.outputs, index, "outputs", error);
    for (size_t i = 0; i < evaluator->device_count && !status; i++)
        if (fitcl_worker_in_use(&evaluator->workers[i]))
            status = describe_output(evaluator->workers[i].pipeline, &output, &sink, error);
    if (status)
        return status;
    sink.name = fitcl_arena_string(&job->arena, output.name);
    if (sink.offsets)
        sink.ragged = fitcl_arena_allocate(&job->arena, job->batch.count, sizeof *sink.ragged);
    job->sinks[job->sink_count++] = sink;
    return job->arena.failed ? fitcl_fail_memory(error) : FITCL_OK;
}

static fitcl_status add_sinks(const fitcl_evaluator *evaluator, fitcl_job *job, fitcl_error *error)
{
    const fitcl_batch *batch = &job->batch;
    fitcl_sink fitness = {.values = batch->fitness,
                          .stride = batch->fitness_stride,
                          .bytes =
                              fitcl_type_bytes(evaluator->result_type, evaluator->result_columns)};
    if (evaluator->descriptor.convert && !job->part) {
        fitness.stride = fitness.bytes;
        if (!(fitness.values =
                  fitcl_spare_reserve(&job->spare_results, batch->count, fitness.bytes)))
            return fitcl_fail_memory(error);
    }
    if (fitness.values)
        job->sinks[job->sink_count++] = fitness;
    if (batch->outputs.count > FITCL_MAX_OUTPUTS)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "batch: outputs are limited to %d",
                          FITCL_MAX_OUTPUTS);
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; i < batch->outputs.count && !status; i++)
        status = add_output(evaluator, job, i, error);
    for (size_t i = 0; job->part && i < job->sink_count && !status; i++)
        if (job->sinks[i].bytes != job->part->sink_bytes[i])
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "batch: the result \"%s\" differs in size between ranks",
                              i ? job->sinks[i].name : "fitness");
    return status;
}

static fitcl_status count_genes(fitcl_job *job, fitcl_error *error)
{
    const size_t *offsets = job->batch.offsets;
    job->genes_before = offsets;
    if (!offsets || !job->list)
        return FITCL_OK;
    size_t *before = fitcl_spare_reserve(&job->spare_genes, job->total + 1, sizeof *before);
    if (!before)
        return fitcl_fail_memory(error);
    before[0] = 0;
    for (size_t i = 0; i < job->total; i++)
        before[i + 1] = before[i] + offsets[job->list[i] + 1] - offsets[job->list[i]];
    job->genes_before = before;
    return FITCL_OK;
}

static void reset(const fitcl_evaluator *evaluator, fitcl_job *job)
{
    const fitcl_descriptor *descriptor = &evaluator->descriptor;
    fitcl_arena_free(&job->arena);
    job->descriptor = descriptor;
    job->list = job->batch.indices;
    job->total = job->asked = job->list ? job->batch.index_count : job->batch.count;
    job->genes_before = NULL;
    job->faulted = NULL;
    job->first = 0;
    job->is_enqueued = false;
    job->is_pinned = fitcl_is_pinned(evaluator, job->batch.genomes);
    job->genome_bytes =
        fitcl_type_bytes(descriptor->gene_type, descriptor->ragged ? 1 : descriptor->genes);
    job->twin_count = job->sink_count = 0;
}

static fitcl_status check_layout(fitcl_evaluator *evaluator, fitcl_job *job, fitcl_worker **only,
                                 fitcl_error *error)
{
    fitcl_batch *batch = &job->batch;
    if (batch->count > UINT32_MAX)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "batch: %zu individuals are more than the limit of 2^32 - 1",
                          batch->count);
    const char *complaint = layout_complaint(evaluator, batch);
    if (complaint)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "batch: %s", complaint);
    size_t fitness_bytes =
        job->part ? job->part->sink_bytes[0]
                  : fitcl_type_bytes(batch->fitness_type, evaluator->statistics.fitness_columns);
    fitcl_status status;
    if ((status = fill_stride(&batch->stride, job->genome_bytes, batch->count, "stride", error)) ||
        (status = fill_stride(&batch->fitness_stride, fitness_bytes, batch->count, "fitness_stride",
                              error)) ||
        (status = find_owner(evaluator, batch->genome_buffer,
                             (batch->count - 1) * batch->stride + job->genome_bytes,
                             "genome_buffer", only, error)) ||
        (status = find_owner(evaluator, batch->fitness_buffer, batch->count * fitness_bytes,
                             "fitness_buffer", only, error)) ||
        (status = check_individuals(job, error)) ||
        (status = check_apart(job, fitness_bytes, error)))
        return status;
    return batch->indices ? check_no_repeats(job, error) : FITCL_OK;
}

fitcl_status fitcl_job_prepare(fitcl_evaluator *evaluator, fitcl_job *job, const fitcl_batch *batch,
                               fitcl_worker **only, fitcl_error *error)
{
    if (!batch)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "the batch is NULL");
    fitcl_status status = FITCL_STRUCT_READ(&job->batch, batch, "batch", error);
    if (status ||
        (status = fitcl_batch_take_arrays(&job->batch, &evaluator->statistics, &job->spare_pointers,
                                          error)) ||
        (status = check_types(&evaluator->statistics, &job->batch, error)))
        return status;
    reset(evaluator, job);
    /* An empty population needs no arrays. */
    if ((job->batch.count || job->total) && (status = check_layout(evaluator, job, only, error)))
        return status;
    if ((status = divert_scores(&evaluator->statistics, job, error)) ||
        (status = add_sinks(evaluator, job, error)) || !job->total)
        return status;
    if (evaluator->options.remove_duplicates && !job->part &&
        (status = fitcl_job_remove_duplicates(job, error)))
        return status;
    return count_genes(job, error);
}
