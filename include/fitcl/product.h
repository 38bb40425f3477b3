/* A stage that multiplies two matrices for each individual, through CLBlast. */
#ifndef FITCL_PRODUCT_H
#define FITCL_PRODUCT_H

#include <fitcl/descriptor.h>

FITCL_BEGIN_DECLARATIONS

/*
 * product (rows x columns) = left (rows x inner) * right (inner x columns), all row-major.
 *
 * The stage has three arguments, of one type, FITCL_F32 or FITCL_F64. "left" and "right" are
 * genomes, data or inputs: each holds a matrix per individual, or one that all share. "product" is
 * scratch or a result, and needs only a `buffer` name.
 */
typedef struct fitcl_product {
    size_t struct_size;
    size_t rows, inner, columns;
    /* Elements in front of the matrix, within an individual's part of the buffer if it has one. */
    size_t left_offset, right_offset;
    /* Stored the other way round: left as inner x rows, right as columns x inner. */
    bool left_transposed, right_transposed;
    /* Elements from one stored row to the next; default: no gaps. */
    size_t left_stride, right_stride;
} fitcl_product;

FITCL_API const fitcl_operation *fitcl_product_operation(void);
/* A stage: FITCL_PRODUCT(FITCL_ARGUMENTS(...), .rows = 64, .inner = 256, .columns = 1024) */
#define FITCL_PRODUCT(matrices, ...)                                                               \
    {                                                                                              \
        .arguments = matrices, .operation = fitcl_product_operation(),                             \
        .parameters = FITCL_STRUCT(fitcl_product, __VA_ARGS__)                                     \
    }

/* False when the library was built without CLBlast: the stage is then FITCL_ERROR_UNSUPPORTED. */
FITCL_API bool fitcl_product_available(void);

FITCL_END_DECLARATIONS
#endif
