/* Checking scores against a second opinion, on a sample of a batch. */
#ifndef FITCL_COMPARE_H
#define FITCL_COMPARE_H

#include <fitcl/function.h>

FITCL_BEGIN_DECLARATIONS

/*
 * The worst relative difference. Start it with FITCL_INIT. Two NaNs are equal; a non-finite score
 * is infinitely far from any other.
 */
typedef struct fitcl_difference {
    size_t struct_size;
    size_t compared;           /* individuals */
    size_t different;          /* of those, the ones with a column that is not exactly equal */
    size_t individual, column; /* where; both count from 0 */
    double value, expected;
    double absolute;
    double relative; /* absolute / max(|value|, |expected|) */
    size_t lanes;    /* of the evaluator that gave `value` */
} fitcl_difference;

/* Writes the columns that individual `index` should get. Runs on the calling thread. */
typedef void (*fitcl_reference)(const void *genome, size_t genes, size_t index, double *columns,
                                void *user);

/*
 * Both calls score `sample` evenly spaced individuals of `batch`, or all of them for 0. Its genomes
 * must be in host memory; its fitness and outputs are not needed and not written. A difference is
 * no error: the caller judges it.
 */

/* The form that fitcl would run, against one individual at a time. */
FITCL_API fitcl_status fitcl_compare_forms(const fitcl_options *options,
                                           const fitcl_function *function, const fitcl_batch *batch,
                                           size_t sample, fitcl_difference *worst,
                                           fitcl_error *error);

/* Any evaluator against a C function. It counts as one generation of that evaluator. */
FITCL_API fitcl_status fitcl_compare_reference(fitcl_evaluator *evaluator,
                                               fitcl_reference reference, void *user,
                                               const fitcl_batch *batch, size_t sample,
                                               fitcl_difference *worst, fitcl_error *error);

FITCL_END_DECLARATIONS
#endif
