#include "base/arena.h"
#include "base/checked.h"
#include "base/element.h"
#include "base/error.h"
#include "base/versioned.h"
#include "evaluator/arrays.h"
#include "function/translation.h"
#include "native/check.h"

#include <fitcl/compare.h>
#include <math.h>
#include <stdlib.h>

/* The sample is scored through an index list, so each individual keeps its own random draws. */
typedef struct comparison {
    fitcl_arena arena;
    fitcl_batch batch;
    fitcl_spare pointers;
    fitcl_difference worst;
} comparison;

static fitcl_status choose_sample(comparison *self, const fitcl_batch *given, size_t sample,
                                  fitcl_error *error)
{
    fitcl_batch *batch = &self->batch;
    fitcl_status status = FITCL_STRUCT_READ(batch, given, "batch", error);
    if (status)
        return status;
    if (!given || batch->genome_buffer)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "a comparison needs a batch with its genomes in host memory");
    size_t offered = batch->indices ? batch->index_count : batch->count;
    if (batch->count > UINT32_MAX || offered > UINT32_MAX)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "a batch is limited to %u individuals",
                          UINT32_MAX);
    size_t count = sample ? fitcl_min(sample, offered) : offered;
    uint32_t *indices = fitcl_arena_allocate(&self->arena, count + 1, sizeof *indices);
    if (!indices)
        return fitcl_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        indices[i] =
            batch->indices ? batch->indices[i * offered / count] : (uint32_t)(i * offered / count);
    batch->indices = indices;
    batch->index_count = count;
    batch->scores = (fitcl_array){0};
    batch->fitness_stride = 0;
    batch->fitness_type = FITCL_TYPE_DEFAULT;
    batch->fitness_buffer = NULL;
    batch->outputs = (fitcl_outputs){0};
    return FITCL_OK;
}

/* Leaves the scores in a new `batch.fitness`. */
static fitcl_status score(comparison *self, fitcl_evaluator *evaluator, fitcl_error *error)
{
    const fitcl_statistics *shape = fitcl_evaluator_statistics(evaluator);
    fitcl_status status = fitcl_batch_take_arrays(&self->batch, shape, &self->pointers, error);
    if (status)
        return status;
    self->batch.fitness =
        fitcl_arena_allocate(&self->arena, self->batch.count + 1,
                             fitcl_type_bytes(shape->fitness_type, shape->fitness_columns));
    return self->batch.fitness ? fitcl_evaluate(evaluator, &self->batch, error)
                               : fitcl_fail_memory(error);
}

/* Returns whether the two differ. */
static bool note_column(fitcl_difference *worst, size_t individual, size_t column, double value,
                        double expected)
{
    bool equal = value == expected || (isnan(value) && isnan(expected));
    double absolute = equal                                   ? 0
                      : isfinite(value) && isfinite(expected) ? fabs(value - expected)
                                                              : INFINITY;
    double relative =
        equal || isinf(absolute) ? absolute : absolute / fmax(fabs(value), fabs(expected));
    if (relative > worst->relative || (!worst->compared && !column)) {
        worst->individual = individual;
        worst->column = column;
        worst->value = value;
        worst->expected = expected;
        worst->absolute = absolute;
        worst->relative = relative;
    }
    return !equal;
}

static const void *genome_of(const fitcl_batch *batch, const fitcl_statistics *shape, size_t index,
                             size_t *genes)
{
    *genes = batch->offsets ? batch->offsets[index + 1] - batch->offsets[index] : shape->genes;
    if (batch->pointers)
        return batch->pointers[index];
    size_t stride = batch->stride ? batch->stride : fitcl_type_bytes(shape->gene_type, *genes);
    return (const char *)batch->genomes +
           (batch->offsets ? fitcl_type_bytes(shape->gene_type, batch->offsets[index])
                           : index * stride);
}

/* After `score`. */
static fitcl_status judge(comparison *self, fitcl_evaluator *evaluator, fitcl_reference reference,
                          void *user, fitcl_error *error)
{
    const fitcl_statistics *shape = fitcl_evaluator_statistics(evaluator);
    size_t columns = shape->fitness_columns;
    double *expected = fitcl_arena_allocate(&self->arena, columns, sizeof *expected);
    if (!expected)
        return fitcl_fail_memory(error);
    self->worst.lanes = shape->lanes;
    for (size_t i = 0; i < self->batch.index_count; i++, self->worst.compared++) {
        size_t index = self->batch.indices[i], genes;
        const void *genome = genome_of(&self->batch, shape, index, &genes);
        reference(genome, genes, index, expected, user);
        bool differs = false;
        for (size_t column = 0; column < columns; column++)
            differs |= note_column(&self->worst, index, column,
                                   fitcl_element_value(shape->fitness_type, self->batch.fitness,
                                                       index * columns + column),
                                   expected[column]);
        self->worst.different += differs;
    }
    return FITCL_OK;
}

static fitcl_status compare(comparison *self, fitcl_evaluator *evaluator, fitcl_reference reference,
                            void *user, fitcl_error *error)
{
    fitcl_status status = score(self, evaluator, error);
    return status ? status : judge(self, evaluator, reference, user, error);
}

static fitcl_status conclude(comparison *self, fitcl_status status, fitcl_difference *worst,
                             fitcl_error *error)
{
    fitcl_arena_free(&self->arena);
    free(self->pointers.data);
    return status
               ? status
               : fitcl_struct_write(worst, &self->worst, sizeof self->worst, "difference", error);
}

fitcl_status fitcl_compare_reference(fitcl_evaluator *evaluator, fitcl_reference reference,
                                     void *user, const fitcl_batch *batch, size_t sample,
                                     fitcl_difference *worst, fitcl_error *error)
{
    if (!evaluator || !reference)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "a comparison needs an evaluator and a reference function");
    comparison self = {0};
    fitcl_status status = choose_sample(&self, batch, sample, error);
    return conclude(&self, status ? status : compare(&self, evaluator, reference, user, error),
                    worst, error);
}

typedef struct stored_scores {
    const void *values;
    const fitcl_statistics *shape;
} stored_scores;

static void recall(const void *genome, size_t genes, size_t index, double *columns, void *user)
{
    (void)genome, (void)genes;
    const stored_scores *stored = user;
    size_t count = stored->shape->fitness_columns;
    for (size_t column = 0; column < count; column++)
        columns[column] = fitcl_element_value(stored->shape->fitness_type, stored->values,
                                              index * count + column);
}

static fitcl_status compare_forms(comparison *self, const fitcl_options *options,
                                  fitcl_function function, fitcl_error *error)
{
    fitcl_error failure;
    fitcl_evaluator *usual = fitcl_evaluator_from_function(options, &function, &failure);
    function.lanes = 1;
    fitcl_evaluator *scalar =
        usual ? fitcl_evaluator_from_function(options, &function, &failure) : NULL;
    fitcl_status status = scalar ? score(self, scalar, error) : fitcl_error_pass(error, &failure);
    if (scalar && !status)
        status = compare(self, usual, recall,
                         &(stored_scores){self->batch.fitness, fitcl_evaluator_statistics(scalar)},
                         error);
    fitcl_evaluator_destroy(scalar);
    fitcl_evaluator_destroy(usual);
    return status;
}

/* The native build's scores are in the order of the sample. */
static void take_next(const void *genome, size_t genes, size_t index, double *columns, void *user)
{
    (void)genome, (void)genes, (void)index;
    stored_scores *stored = user;
    const double *values = stored->values;
    for (size_t column = 0; column < stored->shape->fitness_columns; column++, values++)
        columns[column] = stored->shape->fitness_type == FITCL_F32 ? (float)*values : *values;
    stored->values = values;
}

/* After `score`: C gives no score to those that have failed a guard, so they leave the sample. */
static void drop_faulted(comparison *self, const uint8_t *faulted)
{
    uint32_t *indices = (uint32_t *)self->batch.indices;
    size_t kept = 0;
    for (size_t i = 0; i < self->batch.index_count; i++)
        if (!faulted[indices[i]])
            indices[kept++] = indices[i];
    self->batch.index_count = kept;
}

static fitcl_status score_sound_ones(comparison *self, const fitcl_options *options,
                                     fitcl_evaluator *evaluator, fitcl_error *error)
{
    if (!options->faults)
        return score(self, evaluator, error);
    uint8_t *faulted = fitcl_arena_allocate(&self->arena, self->batch.count + 1, 1);
    self->batch.outputs = FITCL_OUTPUTS({FITCL_FAULTED, .values = faulted});
    fitcl_status status = faulted ? score(self, evaluator, error) : fitcl_fail_memory(error);
    self->batch.outputs = (fitcl_outputs){0};
    if (!status)
        drop_faulted(self, faulted);
    return status;
}

static fitcl_status compare_with_build(comparison *self, const fitcl_options *options,
                                       const fitcl_function *function, native_check *check,
                                       fitcl_error *error)
{
    fitcl_error failure;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(options, function, &failure);
    if (!evaluator)
        return fitcl_error_pass(error, &failure);
    const fitcl_statistics *shape = fitcl_evaluator_statistics(evaluator);
    const double *scores = NULL;
    /* This comes first, since it checks the batch, and a guard says more than a crash. */
    fitcl_status status = score_sound_ones(self, options, evaluator, error);
    for (size_t i = 0, genes; !status && i < self->batch.index_count; i++)
        fitcl_check_add(check, self->batch.indices[i],
                        genome_of(&self->batch, shape, self->batch.indices[i], &genes));
    if (!status && !(status = fitcl_check_run(check, options->seed, &scores, error)))
        status = judge(self, evaluator, take_next, &(stored_scores){scores, shape}, error);
    fitcl_evaluator_destroy(evaluator);
    return status;
}

static fitcl_status compare_native(comparison *self, const fitcl_options *options,
                                   fitcl_function function, fitcl_error *error)
{
    translation *translated = fitcl_arena_allocate(&self->arena, 1, sizeof *translated);
    if (!translated)
        return fitcl_fail_memory(error);
    fitcl_status status = fitcl_translate(translated, &function, &self->arena, error);
    const fitcl_logger logger = {options->log, options->user};
    native_check check = {.request = &translated->variants->request,
                          .interface = translated->interface,
                          .data = translated->data};
    if (!status && !(status = fitcl_check_build(&check, &logger, error)))
        status = compare_with_build(self, options, &function, &check, error);
    fitcl_check_free(&check);
    fitcl_translation_free(translated);
    return status;
}

typedef fitcl_status (*comparer)(comparison *self, const fitcl_options *options,
                                 fitcl_function function, fitcl_error *error);

static fitcl_status compare_function(comparer chosen, const fitcl_options *options,
                                     const fitcl_function *function, const fitcl_batch *batch,
                                     size_t sample, fitcl_difference *worst, fitcl_error *error)
{
    comparison self = {0};
    fitcl_options own_options;
    fitcl_function whole;
    void *state = NULL;
    fitcl_status status = FITCL_STRUCT_READ(&own_options, options, "options", error);
    /* Non-finite scores are compared like any others. */
    own_options.non_finite = FITCL_NON_FINITE_KEEP;
    own_options.struct_size = sizeof own_options;
    if (!status && !(status = choose_sample(&self, batch, sample, error)) &&
        !(status = fitcl_function_complete(&whole, function, options, &state, error)))
        status = chosen(&self, &own_options, whole, error);
    free(state);
    return conclude(&self, status, worst, error);
}

fitcl_status fitcl_compare_forms(const fitcl_options *options, const fitcl_function *function,
                                 const fitcl_batch *batch, size_t sample, fitcl_difference *worst,
                                 fitcl_error *error)
{
    return compare_function(compare_forms, options, function, batch, sample, worst, error);
}

fitcl_status fitcl_compare_native(const fitcl_options *options, const fitcl_function *function,
                                  const fitcl_batch *batch, size_t sample, fitcl_difference *worst,
                                  fitcl_error *error)
{
    return compare_function(compare_native, options, function, batch, sample, worst, error);
}
