/* The library's only calls of CLBlast, and the care that its process-wide state needs. */
#ifndef FITCL_PRIMITIVES_PRODUCT_BLAS_H
#define FITCL_PRIMITIVES_PRODUCT_BLAS_H

#include "runtime/runtime.h"

/* The form in which CLBlast's kernel takes matrices on a device without copying them first. */
typedef struct fitcl_blas_layout {
    size_t tile;          /* rows and columns are multiples of this */
    size_t inner_tile;    /* and the inner dimension of this */
    bool left_transposed; /* the rest is row-major */
} fitcl_blas_layout;

fitcl_blas_layout fitcl_blas_layout_for(const fitcl_queue *queue, fitcl_type type);

/* One user of CLBlast. It must stay at its address while it is open. */
typedef struct fitcl_blas {
    fitcl_type type;
    fitcl_blas_layout layout;
    cl_context context; /* NULL while closed */
    struct fitcl_blas *next;
} fitcl_blas;

/* Sets CLBlast's parameters for the device and has it compile. Close it also after a failure. */
fitcl_status fitcl_blas_open(fitcl_blas *blas, fitcl_queue *queue, fitcl_type type,
                             fitcl_error *error);
void fitcl_blas_close(fitcl_blas *blas);

/* `batches` dense matrices in each buffer, in the layout's form, with fewer than 2^31 elements. */
typedef struct fitcl_blas_call {
    cl_mem left, right, product;
    size_t rows, inner, columns, batches;
} fitcl_blas_call;

fitcl_status fitcl_blas_multiply(const fitcl_blas *blas, fitcl_queue *queue,
                                 const fitcl_blas_call *call, fitcl_error *error);

/* Products are enqueued between these two. The second passes on a `status` that is a failure. */
void fitcl_blas_begin(const fitcl_queue *queue);
fitcl_status fitcl_blas_end(fitcl_queue *queue, fitcl_status status, fitcl_error *error);

#endif
