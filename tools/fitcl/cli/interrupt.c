/*
 * PoCL and Intel's runtime install their own handlers for these signals, which take down their
 * handler for a kernel's division by zero. So the signals are blocked in every thread, and one
 * thread of ours waits for them.
 */
#include "cli/interrupt.h"

#include "base/clock.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

/* timeout(1) and some shells send one request twice: to the process and to its group. */
static const double SAME_REQUEST_SECONDS = 1;

static sigset_t signals;
static pthread_t watcher;
static atomic_bool requested, finished;

static void *watch(void *unused)
{
    (void)unused;
    double first = 0;
    for (int number; sigwait(&signals, &number) == 0 && !finished;) {
        if (!atomic_exchange(&requested, true))
            first = fitcl_now();
        else if (fitcl_now() - first > SAME_REQUEST_SECONDS)
            _exit(128 + number); /* the way out of a fitness that never returns */
    }
    return NULL;
}

fitcl_status interrupt_watch(fitcl_error *error)
{
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    int code = pthread_sigmask(SIG_BLOCK, &signals, NULL);
    if (!code)
        code = pthread_create(&watcher, NULL, watch, NULL);
    return code ? fitcl_fail(error, FITCL_ERROR_MEMORY, "cannot watch for Ctrl-C: %s",
                             strerror(code))
                : FITCL_OK;
}

bool interrupt_requested(void)
{
    return requested;
}

void interrupt_unwatch(void)
{
    finished = true;
    pthread_kill(watcher, SIGINT);
    pthread_join(watcher, NULL);
}
