/* A fitness function in the two forms that a device may run. */
#ifndef FITCL_FUNCTION_TRANSLATION_H
#define FITCL_FUNCTION_TRANSLATION_H

#include "function/data_sets.h"
#include "function/syntax.h"

enum { STANDARD_LANES = 16, MOST_LANES = 128 };

/* Starts as zeros. Each text is what follows cl/function/function_kernel.cl in a program. */
typedef struct translation {
    fitcl_arena arena;
    token_list tokens;
    fitcl_type gene_type, precision;
    size_t genes, wanted_lanes;
    const char *options;       /* for the compiler */
    const char *option_macros; /* the -D and -U of the given options, as directives */
    function_interface interface;
    fitcl_data_set data[MOST_DATA_SETS];

    fitcl_text as_written[2]; /* by `gpu_variant` */
    fitcl_text vector_form;   /* unless there is a refusal */
    fitcl_refusal refusal;
    syntax_tree tree;
    bool is_parsed; /* the tree is whole, whether or not it has a vector form */
} translation;

/* The values of `data` point to the caller's arrays or into `converted`. */
fitcl_status fitcl_translate(translation *self, const fitcl_function *function,
                             fitcl_arena *converted, fitcl_error *error);
void fitcl_translation_free(translation *self);

/* Sets `options` and `option_macros`. False when memory runs out. */
bool fitcl_read_options(translation *self, const char *given);

/* Fails where the entry plainly reads beyond its genome or a data set. */
fitcl_status fitcl_check_reads(const translation *self, size_t sets, fitcl_error *error);

/* The descriptor's `specialize`, for a translation. */
fitcl_status fitcl_function_specialize(fitcl_target *target, void *user, fitcl_error *error);

#endif
