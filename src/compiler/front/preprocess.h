#ifndef FITCL_COMPILER_FRONT_PREPROCESS_H
#define FITCL_COMPILER_FRONT_PREPROCESS_H

#include "compiler/lexical/tokens.h"

/* A macro that expands to nothing once <tgmath.h> is included. */
#define GENERIC_MATH "fit_without_tgmath"

/*
 * Runs the preprocessor over `source`, whose includes are already pasted in. For OpenCL C it also
 * refuses whatever the device's compiler might read differently. The caller frees `expanded`.
 */
void fitcl_preprocess(workspace *space, const char *source, bool is_plain_c, token_list *expanded,
                      fitcl_refusal *refusal);

#endif
