/**
 * @file
 * A stage that multiplies two matrices for each individual, through CLBlast.
 */
#ifndef FITCL_PRODUCT_H
#define FITCL_PRODUCT_H

#include <fitcl/descriptor.h>

FITCL_BEGIN_DECLARATIONS

/**
 * The shape of a product of row-major matrices.
 * The stage has three arguments of one type, which is #FITCL_F32 or #FITCL_F64. "left" and "right"
 * are genomes, data or inputs. Each holds a matrix per individual, or one that all share. "product"
 * is scratch or a result, and needs only a `buffer` name.
 */
typedef struct fitcl_product {
    size_t struct_size; /**< FITCL_PRODUCT() sets this. */
    size_t rows;        /**< The left matrix and the product have this many rows. */
    size_t inner;       /**< The left matrix has this many columns, and the right one rows. */
    size_t columns;     /**< The right matrix and the product have this many columns. */
    /** This many elements precede the left matrix, within an individual's part if there is one. */
    size_t left_offset;
    size_t right_offset;   /**< This says the same of the right matrix. */
    bool left_transposed;  /**< The left matrix is stored as `inner` x `rows`. */
    bool right_transposed; /**< The right matrix is stored as `columns` x `inner`. */
    /** The stored rows of the left matrix are this many elements apart, by default without gaps. */
    size_t left_stride;
    size_t right_stride; /**< This says the same of the right matrix. */
} fitcl_product;

/** Returns the operation of a stage whose parameters are a fitcl_product. */
FITCL_API const fitcl_operation *fitcl_product_operation(void);
/**
 * Initialises such a stage from its arguments and the fields of a fitcl_product.
 *
 *     FITCL_PRODUCT(FITCL_ARGUMENTS(...), .rows = 64, .inner = 256, .columns = 1024)
 */
#define FITCL_PRODUCT(matrices, ...)                                                               \
    {                                                                                              \
        .arguments = matrices, .operation = fitcl_product_operation(),                             \
        .parameters = FITCL_STRUCT(fitcl_product, __VA_ARGS__)                                     \
    }

/** Tells whether the library has CLBlast. Without it the stage gives #FITCL_ERROR_UNSUPPORTED. */
FITCL_API bool fitcl_product_available(void);

FITCL_END_DECLARATIONS
#endif
