#ifndef FITCL_COMPILER_FRONT_PREPROCESS_H
#define FITCL_COMPILER_FRONT_PREPROCESS_H

#include "compiler/interface.h"
#include "compiler/lexical/tokens.h"

/* Ends a sentence about C++. */
#define ONLY_C "and fitcl reads only C; put the function into a C file"

/* What a header would make of a name that the source uses without including the header. */
typedef struct implied_macro {
    const struct implied_macro *next;
    const char *name;
    const token *value; /* up to a TOKEN_END */
} implied_macro;

/*
 * Runs the preprocessor over `texts`, up to a NULL, whose includes are already pasted in. The first
 * is the library, and each of the others starts from the macros that it leaves. For OpenCL C it
 * also refuses whatever the device's compiler might read differently. The caller frees `expanded`.
 */
const implied_macro *fitcl_preprocess(workspace *space, const char *const *texts, bool is_plain_c,
                                      machine_kind machine, token_list *expanded,
                                      fitcl_refusal *refusal);

#endif
