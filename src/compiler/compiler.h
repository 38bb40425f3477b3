/* Source text in, OpenCL C out. The compiler knows no device and no evaluator: see
 * docs/compiler.md. */
#ifndef FITCL_COMPILER_COMPILER_H
#define FITCL_COMPILER_COMPILER_H

#include "compiler/front/front.h"

/* Starts as zeros, and stays where it is. All that it gives lasts until it is freed. */
typedef struct compilation {
    workspace space;
    program code;
    front_end front;
    function_interface interface;

    /* Why a `fit_genome` source has to run as written; empty if it need not. */
    char as_written[512];
    function_traits traits;

    /* After fitcl_emit. */
    const fault_site **sites;
    size_t site_count;
    size_t scratch_bytes; /* for each work-item */
} compilation;

/* Reads no more than the entry's parameters. The request's `genes` may be 0. */
fitcl_status fitcl_compile_signature(compilation *self, const compile_request *request,
                                     fitcl_error *error);
/* Runs the passes that all forms share. */
fitcl_status fitcl_compile(compilation *self, const compile_request *request, fitcl_error *error);
/* How many times as fast as scalars FORM_LANES is estimated to be. */
double fitcl_compilation_gain(const compilation *self, size_t vector_bytes);
/* Once for each compilation: appends what follows cl/function/function_kernel.cl in a program. */
fitcl_status fitcl_emit(compilation *self, const code_form *form, fitcl_text *output,
                        fitcl_error *error);
void fitcl_compilation_free(compilation *self);

#endif
