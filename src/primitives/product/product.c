/* The product stage's wiring and shapes, checked before anything is compiled. */
#include <fitcl/product.h>

#include "base/checked.h"
#include "base/type.h"
#include "base/versioned.h"
#include "primitives/product/passes.h"

#include <string.h>

static const char *const NAMES[FITCL_PRODUCT_MATRICES] = {"left", "right", "product"};

static fitcl_status find_matrices(const fitcl_stage *stage, fitcl_argument *matrices,
                                  fitcl_error *error)
{
    for (size_t i = 0; i < stage->arguments.count; i++) {
        fitcl_argument argument;
        fitcl_status status = FITCL_ITEM_READ(&argument, stage->arguments, i, "argument", error);
        if (status)
            return status;
        size_t matrix = 0;
        while (matrix < FITCL_PRODUCT_MATRICES &&
               !(argument.name && strcmp(argument.name, NAMES[matrix]) == 0))
            matrix++;
        if (matrix == FITCL_PRODUCT_MATRICES || matrices[matrix].name)
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "argument \"%s\" is not expected: give \"left\", \"right\" and "
                              "\"product\" once each",
                              argument.name ? argument.name : "");
        matrices[matrix] = argument;
    }
    for (size_t matrix = 0; matrix < FITCL_PRODUCT_MATRICES; matrix++)
        if (!matrices[matrix].name)
            return fitcl_fail(error, FITCL_ERROR_INVALID, "argument \"%s\" is missing",
                              NAMES[matrix]);
    return FITCL_OK;
}

/* What holds an operand. */
typedef struct operand_storage {
    fitcl_type type;
    size_t elements; /* of one individual, unless shared */
    bool shared;
    size_t columns; /* of a table; otherwise 0 */
} operand_storage;

static fitcl_status storage_of_buffer(const fitcl_argument *buffer, operand_storage *storage,
                                      fitcl_error *error)
{
    const fitcl_size *size = &buffer->size;
    if (buffer->channels || buffer->offsets || buffer->count || size->per_gene || size->per_item ||
        size->per_group || size->per_tile_cell)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "needs a buffer of a fixed size, or of a fixed size per individual");
    *storage =
        (operand_storage){.type = buffer->type,
                          .elements = size->per_individual ? size->per_individual : size->fixed,
                          .shared = !size->per_individual,
                          .columns = buffer->rows ? buffer->columns : 0};
    return FITCL_OK;
}

static fitcl_status storage_of(const fitcl_target *target, const fitcl_argument *argument,
                               operand_storage *storage, fitcl_error *error)
{
    const fitcl_descriptor *descriptor = fitcl_target_descriptor(target);
    const char *buffer = argument->buffer ? argument->buffer : argument->name;
    const fitcl_argument *earlier = fitcl_target_find(target, buffer);
    switch (argument->kind) {
    case FITCL_GENOMES:
        if (descriptor->ragged)
            return fitcl_fail(error, FITCL_ERROR_INVALID, "ragged genomes hold no matrix");
        *storage =
            (operand_storage){.type = descriptor->gene_type ? descriptor->gene_type : FITCL_F32,
                              .elements = descriptor->genes};
        return FITCL_OK;
    case FITCL_INPUT:
        if (!earlier)
            return fitcl_fail(error, FITCL_ERROR_INVALID, "no earlier stage declares \"%s\"",
                              buffer);
        return storage_of_buffer(earlier, storage, error);
    case FITCL_DATA:
    case FITCL_GENERATION_DATA:
        return storage_of_buffer(argument, storage, error);
    default:
        return fitcl_fail(error, FITCL_ERROR_INVALID, "must be genomes, data or an input");
    }
}

/* An operand as the parameters describe it: `rows` x `columns` as stored. */
typedef struct stored_matrix {
    size_t rows, columns, offset, stride;
    bool transposed;
} stored_matrix;

static stored_matrix stored(size_t rows, size_t columns, size_t offset, size_t stride,
                            bool transposed)
{
    return (stored_matrix){transposed ? columns : rows, transposed ? rows : columns, offset, stride,
                           transposed};
}

static fitcl_status place(stored_matrix matrix, const operand_storage *storage,
                          fitcl_operand *operand, fitcl_error *error)
{
    if (!matrix.stride && storage->columns && storage->columns != matrix.columns &&
        storage->columns != 1)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "is stored as %zu x %zu, but its table has %zu columns: correct the "
                          "shape, transpose it, or give a stride",
                          matrix.rows, matrix.columns, storage->columns);
    size_t stride = matrix.stride ? matrix.stride : matrix.columns;
    if (stride < matrix.columns)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "a stride of %zu is less than the %zu elements of a stored row", stride,
                          matrix.columns);
    size_t end = fitcl_saturating_add(fitcl_saturating_multiply(matrix.rows - 1, stride),
                                      fitcl_saturating_add(matrix.offset, matrix.columns));
    if (end > storage->elements)
        return fitcl_fail(
            error, FITCL_ERROR_INVALID, "%zu x %zu at offset %zu needs %zu elements, but %s %zu",
            matrix.rows, matrix.columns, matrix.offset, end,
            storage->shared ? "the buffer has" : "an individual has", storage->elements);
    *operand = (fitcl_operand){.offset = matrix.offset,
                               .individual_step = storage->shared ? 0 : storage->elements,
                               .row_step = matrix.transposed ? 1 : stride,
                               .column_step = matrix.transposed ? stride : 1};
    return FITCL_OK;
}

/* Fills in the argument's type where it has none. */
static fitcl_status resolve_operand(const fitcl_target *target, fitcl_argument *argument,
                                    stored_matrix matrix, fitcl_operand *operand,
                                    fitcl_error *error)
{
    operand_storage storage;
    fitcl_status status = storage_of(target, argument, &storage, error);
    if (!status && !fitcl_type_is_real(storage.type))
        status = fitcl_fail(error, FITCL_ERROR_INVALID, "must be float32 or float64, not %s",
                            storage.type ? fitcl_type_name(storage.type) : "without a type");
    if (!status && argument->type && argument->type != storage.type)
        status = fitcl_fail(error, FITCL_ERROR_INVALID, "is given as %s, but holds %s",
                            fitcl_type_name(argument->type), fitcl_type_name(storage.type));
    if (!status)
        status = place(matrix, &storage, operand, error);
    if (status)
        fitcl_error_prefix(error, "argument \"%s\": ", argument->name);
    else
        argument->type = storage.type;
    return status;
}

/* Gives the product its type and size. What the caller has filled in must agree. */
static fitcl_status resolve_result(fitcl_argument *result, const fitcl_product_shape *shape,
                                   fitcl_error *error)
{
    size_t elements = fitcl_saturating_multiply(shape->rows, shape->columns);
    size_t given = result->size.per_individual;
    if (given == 1 && !result->columns)
        given = 0; /* a result's default */
    if (result->kind != FITCL_SCRATCH && result->kind != FITCL_RESULT)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "argument \"product\" must be scratch or a result");
    if ((result->type && result->type != shape->type) || (given && given != elements) ||
        result->size.fixed || result->channels || result->offsets || result->count)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "argument \"product\" has %zu %s elements per individual: leave its type "
                          "and size out",
                          elements, fitcl_type_name(shape->type));
    *result = (fitcl_argument){
        .name = result->name, .kind = result->kind, .type = shape->type, .buffer = result->buffer};
    if (result->kind == FITCL_RESULT)
        result->columns = elements;
    else
        result->size.per_individual = elements;
    return FITCL_OK;
}

static fitcl_status check_pair(const fitcl_target *target, const fitcl_product_shape *shape,
                               fitcl_type right_type, fitcl_error *error)
{
    if (shape->type != right_type)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "\"left\" is %s, but \"right\" is %s",
                          fitcl_type_name(shape->type), fitcl_type_name(right_type));
    if (!shape->left.individual_step && !shape->right.individual_step)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "neither \"left\" nor \"right\" depends on the individual");
    if (shape->type == FITCL_F64 && !fitcl_target_device(target)->fp64)
        return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED, "the device has no float64");
    return FITCL_OK;
}

static fitcl_status expand(fitcl_target *target, const fitcl_stage *stage, fitcl_error *error)
{
    const fitcl_product *product = stage->parameters;
    if (!product || !product->rows || !product->inner || !product->columns)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "rows, inner and columns must be at least 1");
    fitcl_product_shape shape = {
        .rows = product->rows, .inner = product->inner, .columns = product->columns};
    fitcl_argument matrices[FITCL_PRODUCT_MATRICES] = {0};
    fitcl_argument *left = &matrices[FITCL_PRODUCT_LEFT], *right = &matrices[FITCL_PRODUCT_RIGHT];

    fitcl_status status = find_matrices(stage, matrices, error);
    if (!status)
        status = resolve_operand(target, left,
                                 stored(shape.rows, shape.inner, product->left_offset,
                                        product->left_stride, product->left_transposed),
                                 &shape.left, error);
    if (!status)
        status = resolve_operand(target, right,
                                 stored(shape.inner, shape.columns, product->right_offset,
                                        product->right_stride, product->right_transposed),
                                 &shape.right, error);
    shape.type = left->type;
    if (!status)
        status = check_pair(target, &shape, right->type, error);
    if (!status)
        status = resolve_result(&matrices[FITCL_PRODUCT_RESULT], &shape, error);
    return status ? status : fitcl_product_add_step(target, &shape, matrices, error);
}

const fitcl_operation *fitcl_product_operation(void)
{
    static const fitcl_operation operation = {
        .name = "product", .parameters_size = sizeof(fitcl_product), .expand = expand};
    return &operation;
}
