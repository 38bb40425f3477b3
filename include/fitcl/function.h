/**
 * @file
 * Fitness functions: you write the score of one individual, and fitcl makes the kernels.
 */
#ifndef FITCL_FUNCTION_H
#define FITCL_FUNCTION_H

#include <fitcl/evaluator.h>

FITCL_BEGIN_DECLARATIONS

/**
 * A row-major table that the function takes as a `const T *`.
 * It is copied. Give an array of structs as its bytes: the type is #FITCL_U8, `rows` is the number
 * of structs, and `columns` is the size of one.
 */
typedef struct fitcl_data_set {
    /**
     * This is the parameter or the global that takes it. It also gives the function `NAME_rows` and
     * `NAME_cols`, and serves to replace the values.
     */
    const char *name;
    /**
     * The values have this type, and are converted to `T`. The default is `T` for plain C, and
     * #FITCL_F32 for a function that takes a `fit_genome`.
     */
    fitcl_type type;
    const void *values; /**< These are the rows, without gaps. */
    size_t rows;        /**< The table has this many rows. */
    size_t columns;     /**< A row has this many values. The default is 1. */
} fitcl_data_set;

/** A list of data sets. Those whose names tell no place go to the parameters in this order. */
typedef struct fitcl_data_sets {
    const fitcl_data_set *items; /**< This is the first one. */
    size_t count;                /**< The list has this many items. */
    size_t stride;               /**< They are this many bytes apart. */
} fitcl_data_sets;
/** Makes a fitcl_data_sets from an initialiser for each item. */
#define FITCL_DATA_SETS(...) FITCL_ITEMS(fitcl_data_sets, fitcl_data_set, __VA_ARGS__)

/** A list of strings. */
typedef struct fitcl_strings {
    const char *const *items; /**< This is the first one. */
    size_t count;             /**< The list has this many items. */
    size_t stride;            /**< They are this many bytes apart. */
} fitcl_strings;
/** An item of a fitcl_strings. */
typedef const char *fitcl_string;
/** Makes a fitcl_strings from its strings. */
#define FITCL_STRINGS(...) FITCL_ITEMS(fitcl_strings, fitcl_string, __VA_ARGS__)

/** A fitness function with its data. It is copied, with all that it points to. */
typedef struct fitcl_function {
    size_t struct_size;   /**< FITCL_FUNCTION() sets this. */
    const char *source;   /**< This is plain C, or OpenCL C that takes a `fit_genome`. */
    const char *path;     /**< This file is read, or only names `source` in a build log. */
    fitcl_type gene_type; /**< The default is what plain C declares, or else #FITCL_F32. */
    size_t genes;         /**< A genome has this many genes. */
    /**
     * This is the type of `fit_real` and of random draws. The default is #FITCL_F64 for genes of
     * that type, and otherwise #FITCL_F32.
     */
    fitcl_type precision;
    fitcl_data_sets data;  /**< The function takes these after the genome. */
    fitcl_defines defines; /**< The source sees these macros. */
    const char *options;   /**< These may be -D, -U and -I, and the OpenCL compiler's. */
    /**
     * This fixes the form on a CPU: 1 scores one individual at a time, 2 interleaves two, and a
     * power of two from 4 to 128 uses vectors. On a GPU, 1 rules out teams. By default fitcl
     * chooses.
     */
    size_t lanes;
    const char *entry; /**< This function scores. The default is "fitness" or "term". */
    /** Any value but 0 drops the guards on indices, and `assert`. A bad index may then crash. */
    uint64_t unchecked;
    /**
     * These are further files of plain C, or all of them if there is no `source` or `path`. Each is
     * a translation unit, and they are linked as C links them.
     */
    fitcl_strings paths;
    /** This may give the text for each of `paths`, as `source` does. A NULL item is read. */
    fitcl_strings sources;
    /**
     * This function without parameters runs once, natively, in a process of its own. Every
     * individual starts from the globals that it leaves, and from all that they point to. It needs
     * the C compiler `$CC` or `cc`.
     */
    const char *setup;
    /** This is what fitcl_function_run_setup() gave. With it, the setup does not run again. */
    const void *state;
    size_t state_bytes; /**< The state has this size. */
} fitcl_function;
/** Makes a fitcl_function from the fields that are named. */
#define FITCL_FUNCTION(...) FITCL_STRUCT(fitcl_function, __VA_ARGS__)

/** Compiles the function for every device, as fitcl_evaluator_create() does for a descriptor. */
FITCL_API fitcl_evaluator *fitcl_evaluator_from_function(const fitcl_options *options,
                                                         const fitcl_function *function,
                                                         fitcl_error *error);

/**
 * Finds the type that a plain C function declares its genes to have.
 * It is for a caller who must read genomes to learn their length, and so cannot ask an evaluator's
 * statistics yet. It needs no device, and `genes` and `data` may still be missing. A function that
 * takes a `fit_genome` gives #FITCL_TYPE_DEFAULT. A failure leaves `type` as it was.
 */
FITCL_API fitcl_status fitcl_function_gene_type(const fitcl_function *function, fitcl_type *type,
                                                fitcl_error *error);

/** Receives a file's path and its text, which are valid only during the call. */
typedef void (*fitcl_include_callback)(const char *path, const char *text, void *user);
/**
 * Shows `visit` each file that fitcl reads for an `#include` of the function, as often as it does.
 * It is for a caller who must notice when the function changes. A file counts whatever an `#if`
 * says of it, and the system's headers do not. This needs as little as fitcl_function_gene_type().
 */
FITCL_API fitcl_status fitcl_function_visit_includes(const fitcl_function *function,
                                                     fitcl_include_callback visit, void *user,
                                                     fitcl_error *error);

/**
 * Finds whether the function is a `term`, whose rows run in parallel as well as the individuals.
 * It is for a caller who chooses devices by that, and needs as little as
 * fitcl_function_gene_type().
 */
FITCL_API fitcl_status fitcl_function_is_term(const fitcl_function *function, bool *is_term,
                                              fitcl_error *error);

/**
 * Runs the function's `setup`, and gives the state that it leaves.
 * That serves several evaluators, also in other processes and on other machines of the same kind.
 * It needs no device, and uses only the log of `options`. Release `*state` with `free`. A failure
 * leaves `state` and `state_bytes` as they were.
 */
FITCL_API fitcl_status fitcl_function_run_setup(const fitcl_options *options,
                                                const fitcl_function *function, void **state,
                                                size_t *state_bytes, fitcl_error *error);

FITCL_END_DECLARATIONS
#endif
