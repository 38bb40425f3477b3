/* What the two halves of the emitter share. */
#ifndef FITCL_FUNCTION_EMITTER_H
#define FITCL_FUNCTION_EMITTER_H

#include "function/syntax.h"

typedef struct emitter {
    fitcl_text *output;
    fitcl_type precision;
    const variable *entry;
    const gene_walk *walk;
    bool walking; /* within the walk's body */
    unsigned temporaries;
    unsigned mask; /* the temporary that holds the lanes which would get here; 0 for all */
    unsigned loops;
    bool looks_ahead; /* some read of a gene already prefetches */
} emitter;

#define EMIT(state, ...) fitcl_text_printf((state)->output, __VA_ARGS__)

void fitcl_emit_type(emitter *state, value_type type, bool varies);
void fitcl_emit_name(emitter *state, const variable *named);
/* With `as_vector`, a value that all lanes share is copied to each of them. */
void fitcl_emit_value(emitter *state, const node *value, bool as_vector);

#endif
