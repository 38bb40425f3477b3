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
 * It is copied. FITCL_DATA_SET() makes one from a typed array.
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

/** @cond It serves the two macros below. A set that is larger than its array gets no rows. */
static inline fitcl_data_set fitcl_data_set_of(const char *name, fitcl_array array, size_t rows,
                                               size_t items_per_row)
{
    const size_t width = array.type == FITCL_STRUCTS ? 1 : fitcl_type_bytes(array.type, 1);
    const bool fits = items_per_row && rows <= array.bytes / array.stride / items_per_row;
    const fitcl_data_set set = {name, array.type, array.first, fits ? rows : 0,
                                items_per_row * array.stride / width};
    return set;
}
/** @endcond */

/**
 * Makes a fitcl_data_set from `rows` items of an array, or of a pointer to its first item.
 * An item is a number, a struct without pointers, or an array of either, and is one row.
 */
#define FITCL_DATA_SET(name, array, rows) FITCL_DATA_TABLE(name, array, rows, 1)
/** Does the same for a flat array, of which `columns` items make a row. */
#define FITCL_DATA_TABLE(name, array, rows, columns)                                               \
    fitcl_data_set_of(                                                                             \
        (name),                                                                                    \
        FITCL_DESCRIBE(array, FITCL_TAKES_STRUCTS, __builtin_object_size(FITCL_START(array), 0)),  \
        (rows), (columns))

/** A list of data sets. Those that name no parameter or global fill the parameters in order. */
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
/** @cond FITCL_ITEMS() needs one word for the type. */
typedef const char *fitcl_string;
/** @endcond */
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
     * This fixes the form, which by default fitcl chooses. On a CPU, 1 scores one individual at a
     * time, 2 interleaves two, and a power of two from 4 to 128 uses vectors. On a GPU, 1 rules out
     * teams.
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
    /** This may be what fitcl_function_run_setup() gave. The setup then does not run again. */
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
 * Does what fitcl_evaluator_set_data() does for each set, but converts its values first.
 * A value that does not fit fails the call before any set is replaced.
 */
FITCL_API fitcl_status fitcl_evaluator_set_typed_data(fitcl_evaluator *evaluator,
                                                      fitcl_data_sets data, fitcl_error *error);
/** Replaces data by as many values from an array, which is given as to FITCL_DATA_SET(). */
#define FITCL_SET_DATA(evaluator, name, array, rows, error)                                        \
    fitcl_evaluator_set_typed_data((evaluator),                                                    \
                                   FITCL_DATA_SETS(FITCL_DATA_SET(name, array, rows)), (error))

/**
 * Finds the type that a plain C function declares its genes to have.
 * It is for a caller who must read genomes to learn their length, and so cannot ask an evaluator's
 * statistics yet. It needs no device, and `genes` and `data` may still be missing. A function that
 * takes a `fit_genome` gives #FITCL_TYPE_DEFAULT. A failure leaves `type` as it was.
 */
FITCL_API fitcl_status fitcl_function_gene_type(const fitcl_function *function, fitcl_type *type,
                                                fitcl_error *error);

/**
 * Runs the function's `setup`, and gives the state that it leaves.
 * That serves several evaluators, also in other processes and on other machines of the same kind.
 * It needs no device, and uses only the log of `options`, which may be NULL. Release `*state` with
 * `free`. A failure leaves `state` and `state_bytes` as they were.
 */
FITCL_API fitcl_status fitcl_function_run_setup(const fitcl_options *options,
                                                const fitcl_function *function, void **state,
                                                size_t *state_bytes, fitcl_error *error);

FITCL_END_DECLARATIONS
#endif
