/* The stand-in's queues. A gate, which a flush opens, stands in front of each run of commands. */
#include "base/clock.h"
#include "layer.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct queue_state {
    struct queue_state *next;
    cl_command_queue queue;
    cl_context context;
    cl_event gate;
    atomic_bool has_commands, has_launches; /* since the last wait for all of it */
} queue_state;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static queue_state *states;

/* One thread at a time uses a queue, so only the list needs the lock. */
static queue_state *state_of(cl_command_queue queue)
{
    pthread_mutex_lock(&lock);
    queue_state *state = states;
    while (state && state->queue != queue)
        state = state->next;
    if (!state) {
        if (!(state = malloc(sizeof *state)))
            abort();
        *state = (queue_state){.next = states, .queue = queue};
        states = state;
    }
    state->context = layer_context(queue); /* a new queue may have an old one's address */
    pthread_mutex_unlock(&lock);
    return state;
}

static cl_int health_of(cl_command_queue queue)
{
    return layer_is_dead(layer_context(queue)) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

/* For a call that the standard lets succeed although a command has failed. */
static cl_int admitted_health_of(cl_command_queue queue)
{
    return layer_model()->fails_quietly ? CL_SUCCESS : health_of(queue);
}

static cl_event hold_back(cl_command_queue queue)
{
    cl_event gate = clCreateUserEvent(layer_context(queue), NULL);
    REAL(clEnqueueBarrierWithWaitList)(queue, 1, &gate, NULL);
    return gate;
}

static void open_gate(cl_event gate)
{
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
}

cl_int layer_begin_command(cl_command_queue queue, command_kind kind, const cl_event *event)
{
    queue_state *state = state_of(queue);
    cl_int code = admitted_health_of(queue);
    if (code || layer_is_cpu(layer_gpu(state->context)))
        return code;
    if (!state->gate)
        state->gate = hold_back(queue);
    state->has_commands = true;
    layer_charge_command(queue, kind, event);
    return CL_SUCCESS;
}

typedef struct bus_trip {
    cl_event gate;
    size_t gpu;
    double seconds, arrival;
} bus_trip;

static void *ride_bus(void *argument)
{
    bus_trip *trip = argument;
    layer_sleep_until(trip->arrival);
    open_gate(trip->gate);
    free(trip);
    return NULL;
}

static void board_bus(cl_event turn, cl_int state, void *argument)
{
    (void)turn, (void)state;
    static double free_at[STAND_IN_MOST_GPUS];
    bus_trip *trip = argument;
    const double now = fitcl_now();
    pthread_mutex_lock(&lock);
    trip->arrival = free_at[trip->gpu] =
        (now > free_at[trip->gpu] ? now : free_at[trip->gpu]) + trip->seconds;
    pthread_mutex_unlock(&lock);
    pthread_t thread;
    if (pthread_create(&thread, NULL, ride_bus, trip) || pthread_detach(thread))
        abort();
}

static bool has_launches(cl_context context)
{
    bool found = false;
    pthread_mutex_lock(&lock);
    for (const queue_state *state = states; state; state = state->next)
        found |= state->context == context && state->has_launches;
    pthread_mutex_unlock(&lock);
    return found;
}

cl_int layer_begin_transfer(cl_command_queue queue, command_kind kind, const cl_event *event,
                            const void *host, size_t bytes)
{
    cl_int code = layer_begin_command(queue, kind, event);
    if (code)
        return code;
    stand_in_gpu *gpu = layer_gpu(layer_context(queue));
    layer_charge_bytes(gpu, bytes, layer_is_pinned(host));
    /* Behind a launch of its own queue, it would not overlap with anything. */
    gpu->early_bytes +=
        has_launches(layer_context(queue)) && !state_of(queue)->has_launches ? bytes : 0;
    if (bytes > gpu->largest_transfer)
        gpu->largest_transfer = bytes;
    size_t rate = layer_setting("STAND_IN_BUS", 0);
    bus_trip *trip = rate ? malloc(sizeof *trip) : NULL;
    if (!trip)
        return CL_SUCCESS;
    /* A marker needs one of PoCL's threads, which a copy engine would not: avoid it where possible.
     */
    cl_event turn = state_of(queue)->gate;
    if (state_of(queue)->has_launches)
        REAL(clEnqueueMarkerWithWaitList)(queue, 0, NULL, &turn);
    else
        clRetainEvent(turn);
    *trip = (bus_trip){hold_back(queue), (size_t)(gpu - stand_in.gpus),
                       (double)bytes / (double)rate, 0};
    clSetEventCallback(turn, CL_COMPLETE, board_bus, trip);
    return clReleaseEvent(turn);
}

cl_int layer_end_command(cl_command_queue queue, cl_int code, bool blocking)
{
    return code || !blocking || (code = clFinish(queue)) ? code : health_of(queue);
}

cl_int clFlush(cl_command_queue queue)
{
    queue_state *state = state_of(queue);
    if (state->gate)
        open_gate(state->gate);
    state->gate = NULL;
    return REAL(clFlush)(queue);
}

cl_int clFinish(cl_command_queue queue)
{
    queue_state *state = state_of(queue);
    clFlush(queue);
    if (state->has_commands)
        layer_charge_wait(queue);
    state->has_commands = state->has_launches = false;
    cl_int code = REAL(clFinish)(queue);
    return code ? code : admitted_health_of(queue);
}

cl_int clReleaseCommandQueue(cl_command_queue queue)
{
    clFlush(queue);
    return REAL(clReleaseCommandQueue)(queue);
}

static cl_command_queue queue_of(cl_event event)
{
    cl_command_queue queue = NULL;
    REAL(clGetEventInfo)(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL);
    return queue;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    cl_command_queue queue = NULL;
    bool waits = false;
    for (cl_uint i = 0; i < count; i++) {
        cl_int state = CL_COMPLETE;
        REAL(clGetEventInfo)
        (events[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
        waits |= state > CL_COMPLETE;
        if (queue_of(events[i]))
            clFlush(queue = queue_of(events[i]));
    }
    cl_int code = REAL(clWaitForEvents)(count, events);
    if (code || !queue)
        return code;
    if (waits)
        layer_charge_wait(queue);
    return health_of(queue) ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS;
}

cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t size, void *value, size_t *needed)
{
    cl_int code = REAL(clGetEventInfo)(event, what, size, value, needed);
    if (!code && value && what == CL_EVENT_COMMAND_EXECUTION_STATUS && queue_of(event) &&
        health_of(queue_of(event)))
        *(cl_int *)value = CL_OUT_OF_RESOURCES;
    return code;
}

#define EVENTS cl_uint count, const cl_event *list, cl_event *event
#define WAITS count, list, event

static size_t count_items(cl_uint rank, const size_t *sizes)
{
    size_t items = 1;
    for (cl_uint axis = 0; sizes && axis < rank; axis++)
        items *= sizes[axis];
    return items;
}

static cl_int check_launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                           const size_t *group)
{
    cl_device_id device = NULL;
    cl_ulong local_bytes = 0;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                             &local_bytes, NULL);
    if (count_items(rank, group) > layer_model()->group)
        return CL_INVALID_WORK_GROUP_SIZE;
    return local_bytes > layer_model()->local_bytes ||
                   layer_is_overdrawn(layer_gpu(layer_context(queue)))
               ? CL_OUT_OF_RESOURCES
               : CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                              const size_t *offset, const size_t *global, const size_t *group,
                              EVENTS)
{
    cl_int code;
    if ((code = check_launch(queue, kernel, rank, group)) ||
        (code = layer_begin_command(queue, COMMAND_LAUNCH, event)) ||
        (code = REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, global, group, WAITS)))
        return code;
    state_of(queue)->has_launches = true;
    stand_in_gpu *gpu = layer_gpu(layer_context(queue));
    if (count_items(rank, global) > gpu->largest_launch)
        gpu->largest_launch = count_items(rank, global);
    if (stand_in.fatal_launches > 0 && stand_in.fatal_launches-- > 0)
        layer_kill(layer_context(queue));
    return CL_SUCCESS;
}

#define COMMAND(name, parameters, arguments)                                                       \
    cl_int name parameters                                                                         \
    {                                                                                              \
        cl_int code = layer_begin_command(queue, COMMAND_OTHER, event);                            \
        return code ? code : REAL(name) arguments; /* NOLINT(bugprone-macro-parentheses) */        \
    }
COMMAND(clEnqueueMarkerWithWaitList, (cl_command_queue queue, EVENTS), (queue, WAITS))
COMMAND(clEnqueueBarrierWithWaitList, (cl_command_queue queue, EVENTS), (queue, WAITS))
COMMAND(clEnqueueCopyBuffer,
        (cl_command_queue queue, cl_mem from, cl_mem to, size_t a, size_t b, size_t bytes, EVENTS),
        (queue, from, to, a, b, bytes, WAITS))
COMMAND(clEnqueueCopyBufferRect,
        (cl_command_queue queue, cl_mem from, cl_mem to, const size_t *a, const size_t *b,
         const size_t *region, size_t c, size_t d, size_t e, size_t f, EVENTS),
        (queue, from, to, a, b, region, c, d, e, f, WAITS))
COMMAND(clEnqueueFillBuffer,
        (cl_command_queue queue, cl_mem to, const void *pattern, size_t a, size_t b, size_t c,
         EVENTS),
        (queue, to, pattern, a, b, c, WAITS))
