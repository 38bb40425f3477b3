#include "runtime/process.h"

#include "base/error.h"
#include "base/thread.h"
#include "runtime/cache/pocl.h"
#include "runtime/device.h"

#include <fitcl/device.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

/* PoCL ignores the last word, which tells this setting from a user's own. */
static const char PREPARED_DEVICES[] = "pthread basic fitcl";
static const char THREAD_NAME[] = "fitcl-runtime";

void fitcl_prepare_process(void)
{
    /* Naming PoCL's CPU devices would hide its CUDA devices. */
    if (!fitcl_nvidia_needs_pocl())
        setenv("POCL_DEVICES", PREPARED_DEVICES, false);
    fitcl_pocl_cache_provide();
}

bool fitcl_process_is_prepared(void)
{
    const char *devices = getenv("POCL_DEVICES");
    return devices && strcmp(devices, PREPARED_DEVICES) == 0;
}

/* ---- fork ---- */

static atomic_bool is_forked;

static void note_fork(void)
{
    is_forked = true;
}

void fitcl_process_note_threads(void)
{
    static atomic_flag watching = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&watching))
        pthread_atfork(NULL, NULL, note_fork);
}

fitcl_status fitcl_require_unforked(fitcl_error *error)
{
    if (!is_forked)
        return FITCL_OK;
    return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                      "this process was forked after OpenCL had started, and the runtime's threads "
                      "do not survive fork(). Fork before fitcl first looks for devices, or start "
                      "the worker with exec or posix_spawn");
}

/* ---- Signals ---- */

_Thread_local bool fitcl_thread_runs_kernel;
static struct sigaction programs_division, runtimes_division;

/* PoCL's handler steps over a kernel's division by zero, as OpenCL demands, but also the program's.
 */
static void route_division(int number, siginfo_t *information, void *context)
{
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    bool is_kernels =
        information->si_code > 0 && (fitcl_thread_runs_kernel || strcmp(name, THREAD_NAME) == 0);
    const struct sigaction *action = is_kernels ? &runtimes_division : &programs_division;
    if (action->sa_flags & SA_SIGINFO) {
        action->sa_sigaction(number, information, context);
    } else if (action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN) {
        action->sa_handler(number);
    } else {
        sigaction(number, action, NULL);
        raise(number);
    }
}

void fitcl_handlers_save(fitcl_handlers *saved)
{
    *saved = (fitcl_handlers){0};
    for (int number = 1; number <= SIGSYS; number++)
        sigaction(number, NULL, &saved->actions[number]);
}

void fitcl_handlers_restore(const fitcl_handlers *saved)
{
    for (int number = 1; number <= SIGSYS; number++) {
        struct sigaction now, wanted = saved->actions[number];
        if (sigaction(number, NULL, &now) || now.sa_handler == wanted.sa_handler)
            continue;
        /* LLVM's own handler for it, which only ends the process, takes no siginfo. */
        if (number == SIGFPE && now.sa_flags & SA_SIGINFO &&
            wanted.sa_sigaction != route_division) {
            programs_division = wanted;
            runtimes_division = now;
            wanted.sa_sigaction = route_division;
            wanted.sa_flags =
                (wanted.sa_flags & (SA_ONSTACK | SA_NODEFER | SA_RESTART)) | SA_SIGINFO;
        }
        sigaction(number, &wanted, NULL);
    }
}

/* ---- The runtime's start ---- */

static void *(*runtimes_first_call)(void *);

static void *start_runtime(void *unused)
{
    prctl(PR_SET_NAME, THREAD_NAME);
    return runtimes_first_call(unused);
}

fitcl_status fitcl_runtime_start(void *(*first_call)(void *), fitcl_error *error)
{
    if (runtimes_first_call)
        return FITCL_OK;
    runtimes_first_call = first_call;
    fitcl_handlers handlers;
    fitcl_handlers_save(&handlers);
    pthread_t thread;
    if (!fitcl_thread_start(&thread, start_runtime, NULL)) {
        runtimes_first_call = NULL;
        return fitcl_fail(error, FITCL_ERROR_MEMORY,
                          "cannot start a thread for the OpenCL runtime");
    }
    pthread_join(thread, NULL);
    fitcl_handlers_restore(&handlers);
    return FITCL_OK;
}
