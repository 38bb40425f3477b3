/* What the parts of the preprocessor share. */
#ifndef FITCL_COMPILER_FRONT_PREPROCESSOR_H
#define FITCL_COMPILER_FRONT_PREPROCESSOR_H

#include "compiler/front/preprocess/preprocess.h"
#include "compiler/lexical/macros.h"

enum { DEEPEST_CONDITION = 256 };

typedef enum branch { BRANCH_TAKEN, BRANCH_AWAITED, BRANCH_PASSED } branch;

/* From an #if to its #endif. */
typedef struct group {
    branch branch;
    const source_obstacle
        *doubt; /* gcc may have taken another branch here, or in a group around it */
} group;

/* What pragmas have set. Each end of a block, or `pop`, goes back to an outer one. */
typedef struct pragma_state {
    struct pragma_state *outer;
    size_t braces;
    bool unfused;
    unsigned char packing;
    const source_obstacle *obstacle;
} pragma_state;

struct preprocessor {
    workspace *space;
    const language *language;
    unsigned short unit;
    macro_table macros;
    group groups[DEEPEST_CONDITION + 1]; /* entry 0 is the file itself */
    size_t depth, braces;
    int skipped_brackets; /* open in the branches that are in doubt and not taken */

    pragma_state current, *blocks, *options, *packings;
    const source_obstacle *lasting; /* for the rest of the source */

    bool generic_math;
    macro_table standard;  /* the macros of all headers, included or not */
    macro_table undefined; /* the names that the source has given to #undef */
    struct section *sections;
    struct inclusion *inclusions, *earlier_inclusions; /* the second of the files before */
    const struct implied_macro *implied;
    struct installed_file *installed;
    const char *folders; /* of those, each with a blank behind it */
    size_t searches;
};

/* preprocess.c. Memory comes from the arena, whose failure is checked at the end. */
__attribute__((format(printf, 3, 4))) const source_obstacle *
fitcl_new_obstacle(preprocessor *state, const token *at, const char *format, ...);
/* The tokens' text, with a blank where they had any. */
const char *fitcl_spell(preprocessor *state, const token *first, const token *end);

/* condition.c: for #if, #elif and their kin. Sets `*doubt` if gcc may know better. */
bool fitcl_condition_holds(preprocessor *state, const token *directive, const token *end,
                           const source_obstacle **doubt);

/* pragma.c. `word` is the first behind `pragma`. */
void fitcl_follow_pragma(preprocessor *state, const token *word, const token *end);
/* Follows the `_Pragma("...")` that ends the list, if one does, and takes it off. */
bool fitcl_follow_pragma_operator(preprocessor *state, token_list *output);
void fitcl_leave_braces(preprocessor *state);

/* header.c */
/* Reads the definitions that follow `#pragma fitcl header NAMES`. Returns the token behind them. */
const token *fitcl_read_section(preprocessor *state, const token *names, const token *end);
/* For the next file, which has included nothing yet. */
void fitcl_forget_includes(preprocessor *state);
/* `header` follows `include`. */
void fitcl_follow_include(preprocessor *state, const token *header, const token *end);
/* Its macros are not defined, but may be to gcc. */
void fitcl_doubt_include(preprocessor *state, const token *header, const token *end);
bool fitcl_has_include(preprocessor *state, const token *header, const token *end);
/* Notes what a header would make of a name that is no macro. */
void fitcl_imply_macro(preprocessor *state, const token *name);
/* The included header that may define this name to gcc, or NULL. */
const char *fitcl_header_defining(preprocessor *state, const token *name, bool has_default);

/* installed.c: the system's headers, which are never compiled, only searched. */
bool fitcl_is_installed(preprocessor *state, const char *header);
/* Whether it, or any file that it includes, has a #define of the name under any condition. */
bool fitcl_installed_defines(preprocessor *state, const char *header, const char *name);
/* The same for any mention outside comments. */
bool fitcl_installed_mentions(preprocessor *state, const char *header, const char *name);

#endif
