#ifndef FITCL_COMPILER_FRONT_PREPROCESS_H
#define FITCL_COMPILER_FRONT_PREPROCESS_H

#include "compiler/front/language.h"
#include "compiler/lexical/tokens.h"

/* Ends a sentence about C++. */
#define ONLY_C "and fitcl reads only C; put the function into a C file"

typedef struct preprocessor preprocessor;

/*
 * Runs the preprocessor over `texts`, up to a NULL, whose includes are already pasted in. The first
 * is the library, and each of the others starts from the macros that it leaves. For OpenCL C it
 * also refuses whatever the device's compiler might read differently. The caller frees `expanded`.
 */
preprocessor *fitcl_preprocess(workspace *space, const char *const *texts, const language *rules,
                               token_list *expanded, fitcl_refusal *refusal);

/* What a header would make of a name that is used without it, up to a TOKEN_END; or NULL. */
const token *fitcl_implied_value(const preprocessor *state, const token *name);
/* Whether gcc may know the name from a header that some file includes, and that is not read. */
bool fitcl_header_may_declare(preprocessor *state, const token *name);

#endif
