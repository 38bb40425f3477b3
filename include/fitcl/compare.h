/**
 * @file
 * Checking scores against a second opinion, on a sample of a batch.
 *
 * Each call scores `sample` evenly spaced individuals of `batch`, or all of them for 0. Its genomes
 * must be in host memory. Its fitness and outputs are neither needed nor written. A difference is
 * no error: the caller judges it.
 */
#ifndef FITCL_COMPARE_H
#define FITCL_COMPARE_H

#include <fitcl/function.h>

FITCL_BEGIN_DECLARATIONS

/**
 * The worst relative difference.
 * Two NaNs are equal, and a non-finite score is infinitely far from any other.
 */
typedef struct fitcl_difference {
    size_t struct_size; /**< Set this with FITCL_INIT(). */
    size_t compared;    /**< This many individuals were compared. */
    size_t different;   /**< This many of them have a column that is not exactly equal. */
    size_t individual;  /**< This one, counted from 0, has the worst difference. */
    size_t column;      /**< It is in this column, counted from 0. */
    double value;       /**< The evaluator gave this score. */
    double expected;    /**< The second opinion gave this one. */
    double absolute;    /**< This is the distance between the two. */
    double relative;    /**< This is `absolute / max(|value|, |expected|)`. */
    size_t lanes;       /**< The evaluator that gave `value` has this many lanes. */
} fitcl_difference;

/** Writes the columns that individual `index` should get. It runs on the calling thread. */
typedef void (*fitcl_reference)(const void *genome, size_t genes, size_t index, double *columns,
                                void *user);

/** Compares the form that fitcl would run with the form that scores one individual at a time. */
FITCL_API fitcl_status fitcl_compare_forms(const fitcl_options *options,
                                           const fitcl_function *function, const fitcl_batch *batch,
                                           size_t sample, fitcl_difference *worst,
                                           fitcl_error *error);

/**
 * Compares fitcl's scores with those of the function's files as `$CC` or `cc` builds them.
 * Each individual starts from the same globals as in fitcl, and gets the same random draws. A crash
 * of the native code fails with #FITCL_ERROR_FAULT, and names the individual. Without a C compiler,
 * or for a function that takes a `fit_genome`, it fails with #FITCL_ERROR_UNSUPPORTED.
 */
FITCL_API fitcl_status fitcl_compare_native(const fitcl_options *options,
                                            const fitcl_function *function,
                                            const fitcl_batch *batch, size_t sample,
                                            fitcl_difference *worst, fitcl_error *error);

/** Compares any evaluator with a C function. This counts as one generation of that evaluator. */
FITCL_API fitcl_status fitcl_compare_reference(fitcl_evaluator *evaluator,
                                               fitcl_reference reference, void *user,
                                               const fitcl_batch *batch, size_t sample,
                                               fitcl_difference *worst, fitcl_error *error);

FITCL_END_DECLARATIONS
#endif
