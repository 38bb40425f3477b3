/* OpenCL's calls for the benchmarks that keep genomes on the device. A failure ends the program. */
#ifndef BENCH_SUPPORT_BUFFERS_H
#define BENCH_SUPPORT_BUFFERS_H

#include "bench.h"

#include <fitcl/opencl.h>

static inline void require(cl_int code, const char *call)
{
    fitcl_error error;
    bench_require(code == CL_SUCCESS || !fitcl_fail_opencl(&error, code, call), &error);
}

static inline cl_mem create_buffer(cl_command_queue queue, cl_mem_flags flags, size_t bytes,
                                   void *host)
{
    cl_context context;
    require(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL),
            "clGetCommandQueueInfo");
    cl_int code;
    cl_mem buffer = clCreateBuffer(context, flags, bytes, host, &code);
    require(code, "clCreateBuffer");
    return buffer;
}

#endif
