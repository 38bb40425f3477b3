/*
 * What commands would cost on an NVIDIA H200 with driver 580, beside the work of the kernels. The
 * model adds up a price for each, which together give these measured times, in microseconds:
 *
 *                                                     with profiling   without
 *   a small write, a launch, a small read and a wait        26           13.5
 *   the same with a further write and read                  41           17
 *   one launch among many                                    4            4
 *   the same with an event                                  11            5
 *
 * 256 MiB crossed the bus in 4,850 from pinned memory, and in 27,400 from other memory. Markers,
 * barriers and the events of other commands were not measured, and are priced like a small copy and
 * an event without profiling.
 */
#include "base/clock.h"
#include "layer.h"

#include <math.h>
#include <pthread.h>

/* Nanoseconds, without and with profiling. */
static const double SMALL_COPY[] = {1750, 7500}, LAUNCH = 4000, EVENT[] = {1000, 7000},
                    WAIT[] = {6000, 7000};
static const double PINNED_BYTE = 4850e3 / (256 << 20), PAGEABLE_BYTE = 27400e3 / (256 << 20);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static double busy_until[STAND_IN_MOST_GPUS];

static bool is_profiled(cl_command_queue queue)
{
    cl_command_queue_properties properties = 0;
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    return properties & CL_QUEUE_PROFILING_ENABLE;
}

/* Returns when the slowed device will be done with it. */
static double charge(stand_in_gpu *gpu, double nanoseconds)
{
    gpu->modelled_nanoseconds += (size_t)nanoseconds;
    const double seconds = 1e-9 * nanoseconds * (double)layer_setting("STAND_IN_SLOWDOWN", 0);
    double *until = &busy_until[gpu - stand_in.gpus];
    pthread_mutex_lock(&lock);
    const double end = *until = fmax(*until, fitcl_now()) + seconds;
    pthread_mutex_unlock(&lock);
    return end;
}

void layer_charge_command(cl_command_queue queue, command_kind kind, bool has_event)
{
    stand_in_gpu *gpu = layer_gpu(layer_context(queue));
    const bool profiles = is_profiled(queue), launches = kind == COMMAND_LAUNCH;
    atomic_size_t *const counts[] = {[COMMAND_LAUNCH] = &gpu->launches,
                                     [COMMAND_WRITE] = &gpu->writes,
                                     [COMMAND_READ] = &gpu->reads,
                                     [COMMAND_OTHER] = &gpu->other_commands};
    ++*counts[kind];
    gpu->events += has_event;
    gpu->profiled_commands += profiles;
    charge(gpu, (launches ? LAUNCH : SMALL_COPY[profiles && kind != COMMAND_OTHER]) +
                    (has_event ? EVENT[profiles && launches] : 0));
}

void layer_charge_bytes(stand_in_gpu *gpu, size_t bytes, bool is_pinned)
{
    gpu->bytes += bytes;
    gpu->pageable_bytes += is_pinned ? 0 : bytes;
    charge(gpu, (double)bytes * (is_pinned ? PINNED_BYTE : PAGEABLE_BYTE));
}

void layer_charge_wait(cl_command_queue queue)
{
    stand_in_gpu *gpu = layer_gpu(layer_context(queue));
    gpu->waits++;
    layer_sleep_until(charge(gpu, WAIT[is_profiled(queue)]));
}

void layer_sleep_until(double moment)
{
    const time_t whole = (time_t)moment;
    if (moment > fitcl_now())
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
                        &(struct timespec){whole, (long)(1e9 * (moment - (double)whole))}, NULL);
}
