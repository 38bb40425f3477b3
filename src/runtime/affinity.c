/*
 * Gives each of PoCL's threads a core of its own. They sleep between launches, and Linux often
 * wakes two on one core and leaves them there for a millisecond or more, which halves the speed of
 * a short launch. POCL_AFFINITY=1 cures that too, but a library must not change the environment,
 * and that setting ignores the cores that the process is confined to.
 */
#include "base/cores.h"
#include "base/thread.h"
#include "runtime/device.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>

enum { MEETING_NANOSECONDS = 500000000 };

/* A command for each thread waits here for the others, so that no thread runs two of them. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t complete;
    struct timespec deadline;
    cpu_set_t allowed;
    int arrived;
    bool given_up;
} meeting = {.lock = PTHREAD_MUTEX_INITIALIZER, .complete = PTHREAD_COND_INITIALIZER};

static void CL_CALLBACK meet(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&meeting.lock);
    int place = meeting.arrived++;
    while (meeting.arrived < CPU_COUNT(&meeting.allowed) && !meeting.given_up)
        if (pthread_cond_timedwait(&meeting.complete, &meeting.lock, &meeting.deadline))
            meeting.given_up |= meeting.arrived < CPU_COUNT(&meeting.allowed);
    pthread_cond_broadcast(&meeting.complete);
    bool all_met = !meeting.given_up;
    pthread_mutex_unlock(&meeting.lock);
    if (all_met)
        fitcl_take_core(&meeting.allowed, place);
}

static void call_meeting(const fitcl_device *device)
{
    cl_command_queue queue = clCreateCommandQueue(device->context, device->id,
                                                  CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    if (!queue)
        return;
    clock_gettime(CLOCK_REALTIME, &meeting.deadline);
    long nanoseconds = meeting.deadline.tv_nsec + MEETING_NANOSECONDS;
    meeting.deadline = (struct timespec){meeting.deadline.tv_sec + nanoseconds / 1000000000,
                                         nanoseconds % 1000000000};
    char nothing = 0;
    for (unsigned i = 0; i < device->info.compute_units; i++)
        clEnqueueNativeKernel(queue, meet, &nothing, sizeof nothing, 0, NULL, NULL, 0, NULL, NULL);
    clFinish(queue);
    clReleaseCommandQueue(queue);
}

void fitcl_device_spread_threads(const fitcl_device *device)
{
    static atomic_flag tried = ATOMIC_FLAG_INIT; /* all of PoCL's devices share the threads */
    cpu_set_t allowed;
    if (!device->quirks.crowds_its_threads || device->callers_queue ||
        device->quirks.runs_in_callers_thread || getenv("POCL_AFFINITY"))
        return;
    fitcl_program_cores(&allowed);
    /* With fewer threads than cores, several processes would all choose the same ones. */
    unsigned threads = device->info.compute_units;
    if (threads < 2 || threads != (unsigned)CPU_COUNT(&allowed) || atomic_flag_test_and_set(&tried))
        return;
    meeting.allowed = allowed;
    call_meeting(device);
}
