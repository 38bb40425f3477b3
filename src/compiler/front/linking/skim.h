/* What can be told of code from its tokens, without parsing it. */
#ifndef FITCL_COMPILER_FRONT_LINKING_SKIM_H
#define FITCL_COMPILER_FRONT_LINKING_SKIM_H

#include "compiler/front/parser.h"

bool fitcl_starts_initializer(const token *brace);
bool fitcl_is_prefix(const token *at, const char *sign);
/* As in `fitness(NULL, 0)` or `fitness(x, -1)`, which asks it to load its data. */
bool fitcl_passes_no_genome(const token *name);
/* The name that a declarator declares, which is its last before any bracket of a length. */
const token *fitcl_declared_name(const token *at);
const token *fitcl_end_of_scope(const token *at);
/* The last token of `if (0) ...`, as a macro may leave it, or some token within. Otherwise `at`. */
const token *fitcl_pass_disabled(parser *state, const token *at);

#endif
