/* A fitness function's files, built with the system's compiler. */
#ifndef FITCL_NATIVE_PROGRAM_H
#define FITCL_NATIVE_PROGRAM_H

#include "base/error.h"
#include "compiler/interface.h"
#include "native/guest/protocol.h"
#include "native/process.h"

/* Starts as zeros, but for the first two fields. */
typedef struct native_program {
    const fitcl_logger *logger;
    const char *purpose;                          /* for messages, such as "the setup" */
    memory_file guest, library, question, answer; /* the library is mapped */
    fitcl_text output;
} native_program;

/* build.c: neither leaves a file behind. `addition` may be the text of one more unit. */
fitcl_status fitcl_build_library(native_program *self, const compile_request *request,
                                 const function_interface *interface, const char *addition,
                                 fitcl_error *error);
/* `task` is code that defines guest_task. It finds the guest's files as <fitcl/NAME>. */
fitcl_status fitcl_build_guest(native_program *self, const char *task, fitcl_error *error);

/* run.c: runs the guest, logs its output, and maps `answer`. The first argument is set here. */
fitcl_status fitcl_native_run(native_program *self, const char **arguments, fitcl_error *error);
/* The error for a guest that did not reach STAGE_DONE while it ran `subject`. */
fitcl_status fitcl_native_failure(const native_program *self, const char *subject,
                                  fitcl_error *error);
void fitcl_native_free(native_program *self);

static inline const guest_report *fitcl_native_report(const native_program *self)
{
    return (const void *)self->answer.bytes;
}

#endif
