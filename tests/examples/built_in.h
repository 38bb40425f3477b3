/* One built-in problem at a time, in float64, for C++: problems/problem.h is C only. */
#ifndef TESTS_EXAMPLES_BUILT_IN_H
#define TESTS_EXAMPLES_BUILT_IN_H

#include <fitcl/fitcl.h>

FITCL_BEGIN_DECLARATIONS

fitcl_evaluator *open_built_in(const char *name, size_t genes, fitcl_error *error);
/* Once the evaluator is destroyed. */
void close_built_in(void);

FITCL_END_DECLARATIONS
#endif
