/* Telling the author of a fitness function what is probably not what they meant. */
#ifndef FITCL_FUNCTION_ADVICE_H
#define FITCL_FUNCTION_ADVICE_H

#include "base/error.h"
#include "function/translation.h"

/* Logs code that compiles, but seldom means what it does. */
void fitcl_warn_of_slips(const translation *function, const fitcl_logger *logger);

/* Where the compiler refused a habit of C, appends what to write. `error` may be NULL. */
void fitcl_add_build_hint(fitcl_error *error);
/* Says why a source has no guards, or a CPU no vectors. */
void fitcl_note_forms(const translation *function, const fitcl_evaluator *evaluator,
                      const fitcl_logger *logger);

#endif
