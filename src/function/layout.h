/* How a fitness function is laid out on one device. */
#ifndef FITCL_FUNCTION_LAYOUT_H
#define FITCL_FUNCTION_LAYOUT_H

#include "function/translation.h"

/* The values of FIT_LOADS in cl/function/function_common.cl. */
typedef enum load_kind {
    LOAD_DIRECT,
    LOAD_WHOLE,
    LOAD_WINDOW,
    LOAD_TILE,
    LOAD_SEVERAL,
    LOAD_WALK,
} load_kind;

/* What a GPU's threads look up in local memory. */
typedef enum lookup_home { LOOKUPS_IN_PLACE, LOOKUPS_TABLES, LOOKUPS_LOCAL } lookup_home;

enum {
    FEWEST_LANES = 4,
    STACK_BUDGET = 1100 << 10, /* of a CPU's thread, for private arrays */
    WINDOW_BYTES = 512,        /* for the genes of one individual, where they are not kept whole */
};

typedef struct function_layout {
    code_form form;
    bool as_written;
    load_kind loads;
    size_t group;                    /* 0 leaves it to the planner */
    size_t elements, pitch;          /* of a genome, and of its row in a tile */
    size_t rows, block_rows, blocks; /* for term() */
    unsigned early_halves;           /* see cl/function/function_transpose.cl */
    bool is_light;                   /* little work for each gene */
    bool keeps_together;             /* a GPU's threads meet, though each has its own individual */
    size_t private_bytes;
    char reason[600];
    fitcl_text loops; /* what a team makes of each; the layout's user frees it */
} function_layout;

/* With at most `most_lanes` individuals per work-item. Offers the alternatives to the tuner. */
function_layout fitcl_choose_layout(const translation *function, fitcl_target *target,
                                    size_t most_lanes);

/* In the reason for a CPU's form, where that is a close call. */
#define TIMED_AS_FASTER ", which was timed as faster"
#define LEFT_TO_TIMING "; so close a call is settled by timing"

/* form.c: sets the kind of the form and the reason for it, on a CPU. */
void fitcl_choose_form(function_layout *layout, const translation *function, fitcl_target *target,
                       size_t most_lanes);
/* How many individuals have room for their arrays: in `bytes`, on a stack, or on one core at all.
 */
size_t fitcl_individuals_in(const function_traits *traits, size_t bytes, size_t beside_each);
size_t fitcl_individuals_on_stack(const translation *function);
size_t fitcl_individuals_with_scratch(const translation *function, const fitcl_target *target);
/* What one lane needs of the stack, apart from its genes and arrays. */
size_t fitcl_bytes_beside_arrays(const translation *function);
__attribute__((format(printf, 2, 3))) void fitcl_give_reason(function_layout *layout,
                                                             const char *format, ...);

/* gpu_form.c: all that is left to choose on a GPU. With `most_lanes` of 1 there is no team. */
void fitcl_lay_out_for_gpu(function_layout *layout, const translation *function,
                           fitcl_target *target, size_t most_lanes);

/* Gives the statistics and the plan their words, once the stages are built. */
void fitcl_explain_layout(const function_layout *layout, fitcl_target *target);

#endif
