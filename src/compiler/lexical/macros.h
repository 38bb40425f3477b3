/* Macros and their expansion. */
#ifndef FITCL_COMPILER_LEXICAL_MACROS_H
#define FITCL_COMPILER_LEXICAL_MACROS_H

#include "compiler/lexical/tokens.h"

enum { MACRO_BUCKETS = 4096, LONGEST_EXPANSION = 1 << 23, DEEPEST_EXPANSION = 256 };

/* Starts as zeros with `arena` and `refusal`. It points into the tokens of the definitions. */
typedef struct macro_table {
    fitcl_arena *arena;
    fitcl_refusal *refusal;
    struct macro *buckets[MACRO_BUCKETS];
    size_t work, depth;
    bool exhausted; /* one of the limits above was hit */
} macro_table;

/* `name` to `end` is the rest of a #define line. */
void fitcl_macro_define(macro_table *table, const token *name, const token *end);
void fitcl_macro_undefine(macro_table *table, const token *name);
bool fitcl_macro_is_defined(macro_table *table, const token *name);
void fitcl_macros_expand(macro_table *table, const token *first, size_t count, token_list *output);

#endif
