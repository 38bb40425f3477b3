#include "evaluator/arrays.h"

#include "base/checked.h"
#include "base/error.h"

#include <string.h>

/* What each individual has in an array. */
typedef struct demand {
    const char *field, *noun;
    size_t values, count;
} demand;

/* Gives the bytes from an individual to the next. A row may have room to spare, as it may in C. */
static fitcl_status find_stride(const fitcl_array *array, demand wanted, size_t *stride,
                                fitcl_error *error)
{
    const size_t width = fitcl_type_bytes(array->type, 1);
    if (!width)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "batch: `%s` must come from FITCL_ARRAY or FITCL_MEMBER", wanted.field);
    const size_t needed =
        array->is_indirect ? array->item_bytes : fitcl_type_bytes(array->type, wanted.values);
    const bool is_flat = !array->is_member && !array->is_indirect &&
                         (!array->rank || (wanted.count == 1 && array->item_bytes < needed));
    const bool may_spare = array->is_member || array->rank == 1;
    if (!is_flat && (array->item_bytes < needed || (array->item_bytes > needed && !may_spare)))
        return fitcl_fail(
            error, FITCL_ERROR_INVALID,
            "batch: an item of `%s` holds %zu value%s, but an individual has %zu %s%s",
            wanted.field, array->item_bytes / width, array->item_bytes == width ? "" : "s",
            wanted.values, wanted.noun,
            array->is_member ? ""
                             : ". If the individuals follow each other regardless, "
                               "pass the address of the first number");
    *stride = is_flat ? needed : array->stride;
    const size_t room = array->bytes < needed ? 0 : (array->bytes - needed) / *stride + 1;
    if (wanted.count > room)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "batch: `%s` has room for %zu individual%s of %zu %s, but `count` is %zu",
                          wanted.field, room, room == 1 ? "" : "s", wanted.values, wanted.noun,
                          wanted.count);
    return FITCL_OK;
}

static fitcl_status take_pointers(fitcl_batch *batch, fitcl_spare *spare, fitcl_error *error)
{
    const fitcl_array *array = &batch->population;
    const void **pointers = fitcl_spare_reserve(spare, batch->count, sizeof *pointers);
    if (!pointers)
        return fitcl_fail_memory(error);
    for (size_t i = 0; i < batch->count; i++)
        memcpy(&pointers[i], (const char *)array->first + i * array->stride, sizeof *pointers);
    batch->pointers = pointers;
    return FITCL_OK;
}

static fitcl_status take_population(fitcl_batch *batch, const fitcl_statistics *shape,
                                    fitcl_spare *spare, fitcl_error *error)
{
    const fitcl_array *array = &batch->population;
    if (batch->genomes || batch->pointers || batch->stride || batch->gene_type)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "batch: `population` takes the place of `genomes`, `pointers`, `stride` "
                          "and `gene_type`");
    const bool has_bits = shape->gene_type == FITCL_BIT && array->type == FITCL_U32;
    batch->gene_type = has_bits ? FITCL_BIT : array->type;
    demand wanted = {"population", has_bits ? "words of genes" : "genes",
                     has_bits ? fitcl_divide_up(shape->genes, 32) : shape->genes, batch->count};
    /* The caller refuses these, with a better message. */
    if (batch->gene_type != shape->gene_type || !batch->count || batch->count > UINT32_MAX ||
        (!shape->genes && !batch->offsets))
        return batch->genomes = array->first, FITCL_OK;
    if (!shape->genes && !array->is_indirect) {
        if (array->rank || array->is_member)
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "batch: a ragged `population` is a flat array, or one of pointers");
        if (batch->offsets[batch->count] > array->bytes / array->item_bytes)
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "batch: `offsets` reach %zu, but `population` has room for %zu genes",
                              batch->offsets[batch->count], array->bytes / array->item_bytes);
        return batch->genomes = array->first, FITCL_OK;
    }
    size_t stride = 0;
    fitcl_status status = find_stride(array, wanted, &stride, error);
    if (status || array->is_indirect)
        return status ? status : take_pointers(batch, spare, error);
    batch->genomes = array->first;
    batch->stride = stride;
    return FITCL_OK;
}

static fitcl_status take_scores(fitcl_batch *batch, const fitcl_statistics *shape,
                                fitcl_error *error)
{
    const fitcl_array *array = &batch->scores;
    const char *complaint =
        batch->fitness || batch->fitness_stride || batch->fitness_type
            ? "takes the place of `fitness`, `fitness_stride` and `fitness_type`"
        : array->is_read_only ? "cannot receive scores, since it is const or holds bools"
        : array->is_indirect  ? "must hold the scores themselves, not pointers to them"
                              : NULL;
    if (complaint)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "batch: `scores` %s", complaint);
    batch->fitness = (void *)array->first;
    batch->fitness_type = array->type;
    return find_stride(array, (demand){"scores", "scores", shape->fitness_columns, batch->count},
                       &batch->fitness_stride, error);
}

fitcl_status fitcl_batch_take_arrays(fitcl_batch *batch, const fitcl_statistics *shape,
                                     fitcl_spare *pointers, fitcl_error *error)
{
    fitcl_status status =
        batch->population.first ? take_population(batch, shape, pointers, error) : FITCL_OK;
    if (!status && batch->scores.first)
        status = take_scores(batch, shape, error);
    batch->population = batch->scores = (fitcl_array){0};
    return status;
}
