/* Queues and events. */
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
    cl_int code = CL_SUCCESS;
    cl_command_queue handle = separate ? NULL : device->callers_queue;
    if (!handle)
        handle = clCreateCommandQueue(context, device->id,
                                      device->is_companion ? 0 : CL_QUEUE_PROFILING_ENABLE, &code);
    if ((status = fitcl_check_call(code, "clCreateCommandQueue", error)))
        return status;
    *queue = (fitcl_queue){
        .device = fitcl_device_retain(device),
        .info = device->info,
        .logger = logger ? *logger : (fitcl_logger){0},
        .id = device->id,
        .context = context,
        .handle = handle,
        .quirks = device->quirks,
        .is_companion = device->is_companion,
    };
    return FITCL_OK;
}

fitcl_device *fitcl_queue_companion(const fitcl_queue *queue)
{
    return queue->device->companion;
}

void fitcl_queue_close(fitcl_queue *queue)
{
    if (!queue->handle)
        return;
    clFinish(queue->handle);
    if (queue->handle != queue->device->callers_queue)
        clReleaseCommandQueue(queue->handle);
    fitcl_device_release(queue->device);
    *queue = (fitcl_queue){0};
}

fitcl_status fitcl_queue_flush(fitcl_queue *queue, fitcl_error *error)
{
    fitcl_thread_runs_kernel = true;
    cl_int code = clFlush(queue->handle);
    fitcl_thread_runs_kernel = false;
    return fitcl_check_call(code, "clFlush", error);
}

fitcl_status fitcl_queue_finish(fitcl_queue *queue, fitcl_error *error)
{
    fitcl_thread_runs_kernel = true;
    cl_int code = clFinish(queue->handle);
    fitcl_thread_runs_kernel = false;
    /* The call itself may have failed, with commands still using the caller's memory. */
    if (code != CL_SUCCESS)
        clFinish(queue->handle);
    return fitcl_check_call(code, "clFinish", error);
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
    return fitcl_check_call(clEnqueueBarrierWithWaitList(queue->handle, 1, &event, NULL),
                            "clEnqueueBarrierWithWaitList", error);
}

fitcl_status fitcl_queue_mark(fitcl_queue *queue, cl_event *event, fitcl_error *error)
{
    return fitcl_check_call(clEnqueueMarkerWithWaitList(queue->handle, 0, NULL, event),
                            "clEnqueueMarkerWithWaitList", error);
}

fitcl_status fitcl_event_times(cl_event event, double *start, double *end, fitcl_error *error)
{
    cl_int state = CL_COMPLETE;
    cl_int code =
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    if (code != CL_SUCCESS)
        return fitcl_check_call(code, "clGetEventInfo", error);
    if (state < 0)
        return fitcl_check_call(state, "a command on the device", error);

    /* A caller's queue may have profiling switched off. */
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
