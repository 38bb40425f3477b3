/* Keeping the OpenCL runtime from surprising the program that it lives in. */
#ifndef FITCL_RUNTIME_PROCESS_H
#define FITCL_RUNTIME_PROCESS_H

#include <fitcl/base.h>
#include <signal.h>

/* Whether POCL_DEVICES is as fitcl_prepare_process sets it, here or in a parent. */
bool fitcl_process_is_prepared(void);

/*
 * Makes the runtime's first call, if nothing of the library's has yet. The runtime's threads
 * inherit their cores, name and signal mask from it. One thread at a time may call this.
 */
fitcl_status fitcl_runtime_start(void *(*first_call)(void *), fitcl_error *error);

/* Notes that threads exist which a child of fork() would wait for in vain. */
void fitcl_process_note_threads(void);
/* Fails in such a child. */
fitcl_status fitcl_require_unforked(fitcl_error *error);

/* The program's signal handlers, to put back after a runtime has installed its own. */
typedef struct fitcl_handlers {
    struct sigaction actions[SIGSYS + 1];
} fitcl_handlers;
void fitcl_handlers_save(fitcl_handlers *saved);
void fitcl_handlers_restore(const fitcl_handlers *saved);

/* Set while a kernel may be running in the calling thread. */
extern _Thread_local bool fitcl_thread_runs_kernel;

#endif
