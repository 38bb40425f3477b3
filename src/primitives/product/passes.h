/*
 * Running a slice's products: pack, multiply, unpack.
 *
 * CLBlast could take the operands where they lie, but it would then allocate padded copies at each
 * call, beyond the memory limit, and one copy of a shared matrix per individual. Version 1.5.3
 * also ignores the offsets and strides of a batch whose matrices need no padding.
 */
#ifndef FITCL_PRIMITIVES_PRODUCT_PASSES_H
#define FITCL_PRIMITIVES_PRODUCT_PASSES_H

#include "pipeline/stage.h"

/* Element (row, column) of an individual's matrix is at the sum of these terms, in elements. */
typedef struct fitcl_operand {
    size_t offset;
    size_t individual_step; /* 0 for a matrix that all individuals share */
    size_t row_step, column_step;
} fitcl_operand;

/* At most one of `left` and `right` is shared. */
typedef struct fitcl_product_shape {
    fitcl_type type;
    size_t rows, inner, columns;
    fitcl_operand left, right;
} fitcl_product_shape;

enum { FITCL_PRODUCT_LEFT, FITCL_PRODUCT_RIGHT, FITCL_PRODUCT_RESULT, FITCL_PRODUCT_MATRICES };

/* Adds the step, given the arguments that hold those three matrices. */
fitcl_status fitcl_product_add_step(fitcl_target *target, const fitcl_product_shape *shape,
                                    const fitcl_argument *matrices, fitcl_error *error);

#endif
