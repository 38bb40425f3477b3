/* Telling the author of a fitness function what is probably not what they meant. */
#ifndef FITCL_FUNCTION_ADVICE_H
#define FITCL_FUNCTION_ADVICE_H

#include "base/error.h"
#include "function/translation.h"

/* Fails where the entry should return a score and has no `return` at all. */
fitcl_status fitcl_check_return(const translation *function, fitcl_error *error);

/* Logs code that compiles, but seldom means what it does. */
void fitcl_warn_of_slips(const translation *function, const fitcl_logger *logger);
/* Logs why a CPU of `evaluator` runs the source as written, unless that was asked for. */
void fitcl_note_slow_form(const translation *function, const fitcl_evaluator *evaluator,
                          const fitcl_logger *logger);

/* Where the compiler refused a habit of C, appends what to write. `error` may be NULL. */
void fitcl_add_build_hint(fitcl_error *error);

#endif
