/*
 * Python may exit while the OpenCL runtime still compiles, for an interrupted call or for a daemon
 * thread. PoCL then crashes, because exit() destroys LLVM's static objects under it. Waiting is no
 * cure, since a kernel may never end, so such a process ends without those destructors.
 */
#include "native.h"

#include <stdatomic.h>
#include <unistd.h>

static atomic_int unfinished;

void count_unfinished_work(int change)
{
    unfinished += change;
}

static void end_at_once(int status, void *Py_UNUSED(unused))
{
    fflush(NULL);
    _exit(status);
}

void prepare_for_exit(void)
{
    /* The handler that is registered last runs first. */
    if (unfinished)
        on_exit(end_at_once, NULL);
}
