/*
 * Preloaded under Oclgrind, which gives a released buffer's address to the next one but keeps the
 * old size for its record of what is initialised, and then reports reads beyond that size.
 */
#include <CL/cl.h>
#include <stdlib.h>

cl_int clReleaseMemObject(cl_mem memobj)
{
    (void)memobj;
    return CL_SUCCESS;
}

/* A copy into a part of a buffer shrinks that record to the part, so this writes all of it. */
cl_int clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                           size_t src_offset, size_t dst_offset, size_t size,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event)
{
    size_t whole = 0;
    clGetMemObjectInfo(dst_buffer, CL_MEM_SIZE, sizeof whole, &whole, NULL);
    char *bytes = size > 0 && dst_offset + size <= whole ? malloc(whole) : NULL;
    if (!bytes)
        return CL_INVALID_VALUE;
    cl_int code = clEnqueueReadBuffer(command_queue, dst_buffer, CL_TRUE, 0, whole, bytes,
                                      num_events_in_wait_list, event_wait_list, NULL);
    if (!code)
        code = clEnqueueReadBuffer(command_queue, src_buffer, CL_TRUE, src_offset, size,
                                   bytes + dst_offset, 0, NULL, NULL);
    if (!code)
        code = clEnqueueWriteBuffer(command_queue, dst_buffer, CL_TRUE, 0, whole, bytes, 0, NULL,
                                    event);
    free(bytes);
    return code;
}
