/* Scoring individuals with the native build. */
#ifndef FITCL_NATIVE_CHECK_H
#define FITCL_NATIVE_CHECK_H

#include "native/program.h"
#include "native/symbols.h"

/* Starts as zeros, but for the first three fields, which must outlast it. */
typedef struct native_check {
    const compile_request *request;
    const function_interface *interface;
    const fitcl_data_set *data; /* in the types of the interface */

    program_state state;
    native_program program;
    symbol_table symbols;
    const native_symbol *entry;
    fitcl_text question;
} native_check;

/* Fails with FITCL_ERROR_UNSUPPORTED without a compiler, and for a source that is not plain C. */
fitcl_status fitcl_check_build(native_check *self, const fitcl_logger *logger, fitcl_error *error);
void fitcl_check_add(native_check *self, size_t index, const void *genome);
/* Gives the columns of the individuals that were added, as generation 0, until it is freed. */
fitcl_status fitcl_check_run(native_check *self, uint64_t seed, const double **scores,
                             fitcl_error *error);
void fitcl_check_free(native_check *self);

/* caller.c: appends what guest/guest.h says that the host writes. */
fitcl_status fitcl_write_caller(native_check *check, fitcl_text *text, fitcl_error *error);

#endif
