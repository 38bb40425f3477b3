/* A batch's typed arrays become the addresses, strides and types that the rest works with. */
#ifndef FITCL_EVALUATOR_ARRAYS_H
#define FITCL_EVALUATOR_ARRAYS_H

#include "slice/job.h"

/* Moves `population` and `scores` into the untyped fields. `pointers` may back those. */
fitcl_status fitcl_batch_take_arrays(fitcl_batch *batch, const fitcl_statistics *shape,
                                     fitcl_spare *pointers, fitcl_error *error);

#endif
