/* Buffers and copies. */
#include "base/checked.h"
#include "runtime/runtime.h"

static fitcl_status create(fitcl_queue *queue, cl_mem_flags flags, size_t bytes, const void *host,
                           cl_mem *memory, fitcl_error *error)
{
    *memory = NULL;
    if (bytes > queue->info.max_allocation_bytes)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "a buffer of %zu bytes is above the device's largest, %llu bytes", bytes,
                          (unsigned long long)queue->info.max_allocation_bytes);
    cl_int code;
    /* No runtime accepts an empty buffer. */
    *memory = clCreateBuffer(queue->context, flags, fitcl_max(bytes, 1), (void *)host, &code);
    fitcl_status status = fitcl_check_call(code, "clCreateBuffer", error);
    if (code != CL_OUT_OF_RESOURCES)
        return status;
    if (error)
        error->status = FITCL_ERROR_MEMORY;
    return FITCL_ERROR_MEMORY;
}

fitcl_status fitcl_memory_create(fitcl_queue *queue, size_t bytes, cl_mem *memory,
                                 fitcl_error *error)
{
    return create(queue, CL_MEM_READ_WRITE, bytes, NULL, memory, error);
}

fitcl_status fitcl_memory_part(cl_mem whole, size_t offset, size_t bytes, cl_mem *part,
                               fitcl_error *error)
{
    const cl_buffer_region region = {offset, fitcl_max(bytes, 1)};
    cl_int code;
    *part =
        clCreateSubBuffer(whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    return fitcl_check_call(code, "clCreateSubBuffer", error);
}

fitcl_status fitcl_memory_wrap(fitcl_queue *queue, const void *host, size_t bytes, bool writable,
                               cl_mem *memory, fitcl_error *error)
{
    if (!bytes)
        return fitcl_memory_create(queue, 0, memory, error);
    /* What this adds lies in the same cache line, and no kernel touches it. */
    if ((uintptr_t)host % queue->quirks.wrap_multiple == 0)
        bytes = fitcl_round_up(bytes, queue->quirks.wrap_multiple);
    cl_mem_flags access = writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    return create(queue, access | CL_MEM_USE_HOST_PTR, bytes, host, memory, error);
}

fitcl_status fitcl_memory_show(fitcl_queue *queue, const void *host, size_t bytes, bool writable,
                               fitcl_memory *memory, fitcl_error *error)
{
    *memory = (fitcl_memory){.host = bytes && queue->quirks.takes_host_pointers ? host : NULL};
    return memory->host ? FITCL_OK
                        : fitcl_memory_wrap(queue, host, bytes, writable, &memory->buffer, error);
}

void fitcl_memory_release(cl_mem memory)
{
    if (memory)
        clReleaseMemObject(memory);
}

fitcl_status fitcl_memory_describe(cl_mem memory, size_t *bytes, cl_context *context,
                                   fitcl_error *error)
{
    cl_int code = clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof *bytes, bytes, NULL);
    if (code == CL_SUCCESS)
        code = clGetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof *context, context, NULL);
    return fitcl_check_call(code, "clGetMemObjectInfo", error);
}

/* PoCL 7 refuses a transfer of no bytes. */
static fitcl_status copy_nothing(cl_event *event)
{
    if (event)
        *event = NULL;
    return FITCL_OK;
}

fitcl_status fitcl_memory_write(fitcl_queue *queue, cl_mem memory, size_t offset, const void *host,
                                size_t bytes, cl_event *event, fitcl_error *error)
{
    if (!bytes)
        return copy_nothing(event);
    cl_int code =
        clEnqueueWriteBuffer(queue->current, memory, CL_FALSE, offset, bytes, host, 0, NULL, event);
    return fitcl_check_call(code, "clEnqueueWriteBuffer", error);
}

fitcl_status fitcl_memory_read(fitcl_queue *queue, cl_mem memory, size_t offset, void *host,
                               size_t bytes, cl_event *event, fitcl_error *error)
{
    if (!bytes)
        return copy_nothing(event);
    cl_int code =
        clEnqueueReadBuffer(queue->current, memory, CL_FALSE, offset, bytes, host, 0, NULL, event);
    return fitcl_check_call(code, "clEnqueueReadBuffer", error);
}

fitcl_status fitcl_memory_copy_rows(fitcl_queue *queue, fitcl_rows to, fitcl_rows from,
                                    size_t row_bytes, size_t rows, fitcl_error *error)
{
    if (!row_bytes || !rows)
        return FITCL_OK;
    if (to.stride == row_bytes && from.stride == row_bytes) {
        cl_int code =
            clEnqueueCopyBuffer(queue->current, from.memory, to.memory, from.first_row * row_bytes,
                                to.first_row * row_bytes, rows * row_bytes, 0, NULL, NULL);
        return fitcl_check_call(code, "clEnqueueCopyBuffer", error);
    }
    const size_t source[] = {0, from.first_row, 0}, destination[] = {0, to.first_row, 0};
    const size_t region[] = {row_bytes, rows, 1};
    cl_int code =
        clEnqueueCopyBufferRect(queue->current, from.memory, to.memory, source, destination, region,
                                from.stride, 0, to.stride, 0, 0, NULL, NULL);
    return fitcl_check_call(code, "clEnqueueCopyBufferRect", error);
}

fitcl_status fitcl_pinned_create(fitcl_queue *queue, size_t bytes, fitcl_pinned *pinned,
                                 fitcl_error *error)
{
    *pinned = (fitcl_pinned){0};
    fitcl_status status = create(queue, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL,
                                 &pinned->memory, error);
    if (status)
        return status;
    cl_int code;
    pinned->host =
        clEnqueueMapBuffer(queue->handle, pinned->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           fitcl_max(bytes, 1), 0, NULL, NULL, &code);
    if ((status = fitcl_check_call(code, "clEnqueueMapBuffer", error)))
        fitcl_pinned_release(queue, pinned);
    return status;
}

void fitcl_pinned_release(fitcl_queue *queue, fitcl_pinned *pinned)
{
    if (pinned->host) {
        clEnqueueUnmapMemObject(queue->handle, pinned->memory, pinned->host, 0, NULL, NULL);
        clFinish(queue->handle);
    }
    fitcl_memory_release(pinned->memory);
    *pinned = (fitcl_pinned){0};
}
