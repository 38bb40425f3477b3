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
    LOAD_TRANSPOSED,
    LOAD_WALK,
} load_kind;

typedef struct function_layout {
    size_t lanes;
    load_kind loads;
    size_t group;                    /* 0 leaves it to the planner */
    size_t elements, pitch;          /* of a genome, and of its row in a tile */
    size_t rows, block_rows, blocks; /* for term() */
    unsigned early_halves;           /* see cl/function/function_transpose.cl */
    bool is_light;                   /* little work for each gene */
    size_t private_bytes;
    const char *reason;
} function_layout;

/* With at most `most_lanes` individuals per work-item. Offers the alternatives to the tuner. */
function_layout fitcl_choose_layout(const translation *function, fitcl_target *target,
                                    size_t most_lanes);

/* Gives the statistics and the plan their words, once the stages are built. */
void fitcl_explain_layout(const function_layout *layout, fitcl_target *target);

#endif
