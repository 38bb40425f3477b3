/* The signals are blocked in every thread, and one thread waits for them. */
#include "cli/interrupt.h"

#include "base/clock.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* timeout(1) and some shells send one request twice: to the process and to its group. */
static const double SAME_REQUEST_SECONDS = 0.9;

static sigset_t signals;
static pthread_t watcher;
static atomic_bool requested, finished;

static void *watch(void *unused)
{
    int number;
    if (sigwait(&signals, &number) || finished)
        return unused;
    requested = true;
    const double end = fitcl_now() + SAME_REQUEST_SECONDS;
    for (double left; !finished && (left = end - fitcl_now()) > 0;)
        sigtimedwait(&signals, NULL, &(struct timespec){0, (long)(1e9 * left)});
    if (!finished)
        fputs("fitcl: still stopping, since a launch cannot be cut short; a second Ctrl-C ends the "
              "process at once\n",
              stderr);
    if (!finished && sigwait(&signals, &number) == 0 && !finished)
        _exit(128 + number); /* the way out of a fitness that never returns */
    return unused;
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
