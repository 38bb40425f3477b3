/* Fitness functions: write the score of one individual, and fitcl makes the kernels. */
#ifndef FITCL_FUNCTION_H
#define FITCL_FUNCTION_H

#include <fitcl/evaluator.h>

FITCL_BEGIN_DECLARATIONS

/* A row-major table that the function takes as a `const T *`. It is copied. Structs are given as
 * their bytes: FITCL_U8, with their number as `rows` and their size as `columns`. */
typedef struct fitcl_data_set {
    const char *name; /* gives NAME_rows and NAME_cols, and serves fitcl_evaluator_set_data */
    fitcl_type
        type; /* of `values`, which are converted to T; default T, or FITCL_F32 with fit_genome */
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
    fitcl_type gene_type; /* default: what plain C declares, or else FITCL_F32 */
    size_t genes;
    fitcl_type precision; /* of fit_real and of draws: FITCL_F64 for f64 genes, else FITCL_F32 */
    fitcl_data_sets data;
    fitcl_defines defines;
    const char *options; /* for the OpenCL compiler */
    size_t
        lanes; /* on CPUs: 1 scores one at a time, 2 interleaves two; else vectors of 4, 8... 128 */
    const char *entry;  /* the function that scores; default "fitness" or "term" */
    uint64_t unchecked; /* true drops the guards on indices, and assert */
} fitcl_function;
#define FITCL_FUNCTION(...) FITCL_STRUCT(fitcl_function, __VA_ARGS__)

/* Like fitcl_evaluator_create. */
FITCL_API fitcl_evaluator *fitcl_evaluator_from_function(const fitcl_options *options,
                                                         const fitcl_function *function,
                                                         fitcl_error *error);

/*
 * The type that a plain C function declares its genes to have, for a caller who has yet to make
 * them; FITCL_TYPE_DEFAULT for one that takes a fit_genome. `genes` and `data` may still be
 * missing.
 */
FITCL_API fitcl_status fitcl_function_gene_type(const fitcl_function *function, fitcl_type *type,
                                                fitcl_error *error);

FITCL_END_DECLARATIONS
#endif
