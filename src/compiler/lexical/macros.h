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
    bool exhausted;    /* one of the limits above was hit */
    bool hides;        /* new macros expand, but do not count as defined */
    bool in_condition; /* the operands of `defined` and `__has_include` stay as they are */
    unsigned counter;
    struct macro *saved;

    /* Is shown the output each time it has grown, outside of arguments. May be NULL. */
    void (*watch)(void *user, token_list *output);
    void *user;
} macro_table;

/* Gives a table that was copied macros of its own, so that the original stays as it is. */
void fitcl_macros_detach(macro_table *table);
/* `name` to `end` is the rest of a #define line. */
void fitcl_macro_define(macro_table *table, const token *name, const token *end);
void fitcl_macro_undefine(macro_table *table, const token *name);
bool fitcl_macro_is_defined(macro_table *table, const token *name);
/* Hidden ones count too. */
bool fitcl_macro_exists(macro_table *table, const token *name);
/* Makes it a macro whose definition is not known: it expands to a barrier. */
void fitcl_macro_doubt(macro_table *table, const token *name, const source_obstacle *cause);
/* NULL for any other name. */
const source_obstacle *fitcl_macro_doubt_about(macro_table *table, const token *name);
/* #pragma push_macro and pop_macro. The name's text has to last. */
void fitcl_macro_save(macro_table *table, const token *name);
void fitcl_macro_restore(macro_table *table, const token *name);
void fitcl_macros_expand(macro_table *table, const token *first, size_t count, token_list *output);

#endif
