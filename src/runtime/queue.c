/* Queues and events. */
#include "base/crew.h"
#include "runtime/device.h"

static fitcl_status ensure_context(fitcl_device *device, cl_context *context, fitcl_error *error)
{
    cl_int code = CL_SUCCESS;
    pthread_mutex_lock(&device->lock);
    /* A loader refuses CL_CONTEXT_PLATFORM for a platform that it has not found itself. */
    if (!device->context)
        device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &code);
    *context = device->context;
    pthread_mutex_unlock(&device->lock);
    return fitcl_check_call(code, "clCreateContext", error);
}

fitcl_status fitcl_queue_open(fitcl_queue *queue, fitcl_device *device, const fitcl_logger *logger,
                              bool separate, fitcl_error *error)
{
    *queue = (fitcl_queue){0};
    cl_context context;
    fitcl_status status = fitcl_require_unforked(error);
    if (status || (status = ensure_context(device, &context, error)))
        return status;
    fitcl_device_spread_threads(device);
    /* Profiling doubles the time of a GPU's round trip, even where no command has an event. */
    const bool is_cpu = device->info.type == FITCL_DEVICE_CPU;
    cl_command_queue_properties properties =
        is_cpu && !device->is_companion ? CL_QUEUE_PROFILING_ENABLE : 0;
    cl_int code = CL_SUCCESS;
    cl_command_queue handle = separate ? NULL : device->callers_queue;
    if (handle)
        code = clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                     NULL);
    else
        handle = clCreateCommandQueue(context, device->id, properties, &code);
    if ((status = fitcl_check_call(code, "clCreateCommandQueue", error)))
        return status;
    const bool has_profiling = properties & CL_QUEUE_PROFILING_ENABLE;
    fitcl_crew_hold();
    *queue = (fitcl_queue){
        .device = fitcl_device_retain(device),
        .info = device->info,
        .logger = logger ? *logger : (fitcl_logger){0},
        .id = device->id,
        .context = context,
        .handle = handle,
        .current = handle,
        .has_profiling = has_profiling,
        .times_freely = has_profiling && is_cpu,
        .quirks = device->quirks,
        .is_companion = device->is_companion,
    };
    return FITCL_OK;
}

void fitcl_queue_close(fitcl_queue *queue)
{
    if (!queue->handle)
        return;
    fitcl_queue_finish(queue, NULL);
    fitcl_pinned_release(queue, &queue->pieces);
    fitcl_crew_release();
    if (queue->twin)
        clReleaseCommandQueue(queue->twin);
    if (queue->handle != queue->device->callers_queue)
        clReleaseCommandQueue(queue->handle);
    fitcl_device_release(queue->device);
    *queue = (fitcl_queue){0};
}

fitcl_status fitcl_queue_flush(fitcl_queue *queue, fitcl_error *error)
{
    fitcl_thread_runs_kernel = true;
    cl_int code = clFlush(queue->current);
    fitcl_thread_runs_kernel = false;
    return fitcl_check_call(code, "clFlush", error);
}

static cl_int finish(cl_command_queue handle)
{
    fitcl_thread_runs_kernel = true;
    cl_int code = clFinish(handle);
    fitcl_thread_runs_kernel = false;
    /* The call itself may have failed, with commands still using the caller's memory. */
    if (code != CL_SUCCESS)
        clFinish(handle);
    return code;
}

static fitcl_status check_event(cl_event event, fitcl_error *error)
{
    cl_int state = CL_COMPLETE;
    cl_int code =
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    if (code != CL_SUCCESS)
        return fitcl_check_call(code, "clGetEventInfo", error);
    return state < 0 ? fitcl_check_call(state, "a command on the device", error) : FITCL_OK;
}

fitcl_status fitcl_queue_finish(fitcl_queue *queue, fitcl_error *error)
{
    /* It fails with the commands in front of it, which need no events of their own. */
    cl_event last = NULL;
    fitcl_status status =
        queue->quirks.may_fail_quietly ? fitcl_queue_mark(queue, &last, error) : FITCL_OK;
    /* After a failure, nothing is sure to hold the one behind the other. */
    const cl_int first = queue->uses_twin ? finish(queue->twin) : CL_SUCCESS;
    const cl_int second = finish(queue->handle);
    queue->uses_twin = queue->current == queue->twin;
    queue->uses_pieces = false;
    if (!status)
        status = fitcl_check_call(first ? first : second, "clFinish", error);
    if (!status && last)
        status = check_event(last, error);
    fitcl_event_release(last);
    return status;
}

/* An event in another queue may be waited for only once that queue has been flushed. */
static fitcl_status go_on_in(fitcl_queue *queue, cl_command_queue next, fitcl_error *error)
{
    cl_event so_far = NULL;
    fitcl_status status = fitcl_queue_mark(queue, &so_far, error);
    if (!status)
        status = fitcl_queue_flush(queue, error);
    queue->current = next;
    if (!status)
        status = fitcl_queue_await(queue, so_far, error);
    fitcl_event_release(so_far);
    return status;
}

fitcl_status fitcl_queue_start_timing(fitcl_queue *queue, fitcl_error *error)
{
    if (queue->has_profiling)
        return FITCL_OK;
    cl_int code = CL_SUCCESS;
    if (!queue->twin)
        queue->twin =
            clCreateCommandQueue(queue->context, queue->id, CL_QUEUE_PROFILING_ENABLE, &code);
    queue->uses_twin = queue->twin;
    return queue->twin ? go_on_in(queue, queue->twin, error)
                       : fitcl_check_call(code, "clCreateCommandQueue", error);
}

fitcl_status fitcl_queue_stop_timing(fitcl_queue *queue, fitcl_error *error)
{
    return queue->current == queue->handle ? FITCL_OK : go_on_in(queue, queue->handle, error);
}

bool fitcl_queue_responds(fitcl_queue *queue)
{
    const cl_uint word = 0;
    cl_int code;
    cl_mem memory = clCreateBuffer(queue->context, CL_MEM_READ_WRITE, sizeof word, NULL, &code);
    if (code == CL_SUCCESS) {
        code = clEnqueueWriteBuffer(queue->handle, memory, CL_TRUE, 0, sizeof word, &word, 0, NULL,
                                    NULL);
        clReleaseMemObject(memory);
    }
    return code == CL_SUCCESS || code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
           code == CL_OUT_OF_HOST_MEMORY;
}

fitcl_status fitcl_queue_await(fitcl_queue *queue, cl_event event, fitcl_error *error)
{
    return fitcl_check_call(clEnqueueBarrierWithWaitList(queue->current, 1, &event, NULL),
                            "clEnqueueBarrierWithWaitList", error);
}

fitcl_status fitcl_queue_mark(fitcl_queue *queue, cl_event *event, fitcl_error *error)
{
    return fitcl_check_call(clEnqueueMarkerWithWaitList(queue->current, 0, NULL, event),
                            "clEnqueueMarkerWithWaitList", error);
}

fitcl_status fitcl_event_times(cl_event event, double *start, double *end, fitcl_error *error)
{
    fitcl_status status = check_event(event, error);
    if (status)
        return status;
    cl_ulong began = 0, ended = 0;
    if (clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof began, &began, NULL) ||
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof ended, &ended, NULL))
        began = ended = 0;
    /* Some clocks count from 1970, which leaves a double no nanoseconds: keep 52 days of it. */
    const cl_ulong mask = ((cl_ulong)1 << 52) - 1;
    *start = 1e-9 * (double)(began & mask);
    *end = *start + 1e-9 * (double)(ended > began ? ended - began : 0);
    return FITCL_OK;
}

fitcl_status fitcl_event_wait(cl_event event, fitcl_error *error)
{
    return fitcl_check_call(clWaitForEvents(1, &event), "clWaitForEvents", error);
}

bool fitcl_event_has_ended(cl_event event)
{
    cl_int state = CL_COMPLETE;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state <= CL_COMPLETE;
}

void fitcl_event_release(cl_event event)
{
    if (event)
        clReleaseEvent(event);
}
