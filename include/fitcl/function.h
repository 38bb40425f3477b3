/* Fitness functions: write the score of one individual, and fitcl makes the kernels. */
#ifndef FITCL_FUNCTION_H
#define FITCL_FUNCTION_H

#include <fitcl/evaluator.h>

FITCL_BEGIN_DECLARATIONS

/* A row-major table that the function takes as a `global const T *`. It is copied. */
typedef struct fitcl_data_set {
    const char *name; /* gives NAME_rows and NAME_cols, and serves fitcl_evaluator_set_data */
    fitcl_type type;  /* of `values`; default FITCL_F32. They are converted to T */
    const void *values;
    size_t rows;
    size_t columns; /* default 1 */
} fitcl_data_set;

typedef struct fitcl_data_sets {
    const fitcl_data_set *items;
    size_t count, stride;
} fitcl_data_sets;
#define FITCL_DATA_SETS(...) FITCL_ITEMS(fitcl_data_sets, fitcl_data_set, __VA_ARGS__)

/* Copied, with all that it points to. */
typedef struct fitcl_function {
    size_t struct_size;
    const char *source;
    const char *path;     /* the file to read, or only the name that a build log gives `source` */
    fitcl_type gene_type; /* default FITCL_F32 */
    size_t genes;
    fitcl_type precision; /* of fit_real and the scores: FITCL_F64 for f64 genes, else FITCL_F32 */
    fitcl_data_sets data;
    fitcl_defines defines;
    const char *options; /* for the OpenCL compiler */
    size_t lanes;        /* on CPUs: 1 runs the source as written; else 4, 8... 128 */
} fitcl_function;
#define FITCL_FUNCTION(...) FITCL_STRUCT(fitcl_function, __VA_ARGS__)

/* Like fitcl_evaluator_create. */
FITCL_API fitcl_evaluator *fitcl_evaluator_from_function(const fitcl_options *options,
                                                         const fitcl_function *function,
                                                         fitcl_error *error);

FITCL_END_DECLARATIONS
#endif
