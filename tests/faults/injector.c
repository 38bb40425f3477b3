#include "injector.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

injector inject;

static bool allocation_fails(void)
{
    return inject.armed && inject.calls++ == inject.failing;
}

/* Alternates between a code that invites a retry with less memory and one that does not. */
static cl_int injected(void)
{
    if (!inject.armed)
        return CL_SUCCESS;
    size_t call = inject.calls++;
    if (call != inject.failing && !(inject.and_later && call > inject.failing))
        return CL_SUCCESS;
    return inject.failing % 3 ? CL_INVALID_OPERATION : CL_OUT_OF_HOST_MEMORY;
}

#define WRAP(result, name, parameters)                                                             \
    result __real_##name parameters;                                                               \
    result __wrap_##name parameters

#define WRAP_ALLOCATOR(name, parameters, arguments)                                                \
    WRAP(void *, name, parameters)                                                                 \
    {                                                                                              \
        return allocation_fails() ? NULL : __real_##name arguments;                                \
    }
WRAP_ALLOCATOR(malloc, (size_t a), (a))
WRAP_ALLOCATOR(calloc, (size_t a, size_t b), (a, b))
WRAP_ALLOCATOR(realloc, (void *a, size_t b), (a, b))
WRAP_ALLOCATOR(aligned_alloc, (size_t a, size_t b), (a, b))

WRAP(int, pthread_create, (pthread_t * a, const pthread_attr_t *b, void *(*c)(void *), void *d))
{
    return allocation_fails() ? EAGAIN : __real_pthread_create(a, b, c, d);
}

#define WRAP_CALL(name, parameters, arguments)                                                     \
    WRAP(cl_int, name, parameters)                                                                 \
    {                                                                                              \
        cl_int code = injected();                                                                  \
        return code ? code : __real_##name arguments;                                              \
    }
#define QUERY cl_uint what, size_t size, void *value, size_t *needed
#define ASKED what, size, value, needed
WRAP_CALL(clGetProgramInfo, (cl_program a, QUERY), (a, ASKED))
WRAP_CALL(clGetProgramBuildInfo, (cl_program a, cl_device_id b, QUERY), (a, b, ASKED))
WRAP_CALL(clGetKernelInfo, (cl_kernel a, QUERY), (a, ASKED))
WRAP_CALL(clGetKernelArgInfo, (cl_kernel a, cl_uint b, QUERY), (a, b, ASKED))
WRAP_CALL(clGetKernelWorkGroupInfo, (cl_kernel a, cl_device_id b, QUERY), (a, b, ASKED))
WRAP_CALL(clGetEventInfo, (cl_event a, QUERY), (a, ASKED))
WRAP_CALL(clGetEventProfilingInfo, (cl_event a, QUERY), (a, ASKED))
WRAP_CALL(clSetKernelArg, (cl_kernel a, cl_uint b, size_t c, const void *d), (a, b, c, d))
WRAP_CALL(clWaitForEvents, (cl_uint a, const cl_event *b), (a, b))
WRAP_CALL(clFlush, (cl_command_queue a), (a))

/* A single failure leaves the commands running; those of a device that is gone have ended. */
WRAP(cl_int, clFinish, (cl_command_queue queue))
{
    cl_int code = injected();
    cl_int real = !code || inject.and_later ? __real_clFinish(queue) : CL_SUCCESS;
    return code ? code : real;
}

#define WRAP_COMMAND(name, own_failure, parameters, arguments)                                     \
    WRAP(cl_int, name, parameters)                                                                 \
    {                                                                                              \
        cl_int code = (own_failure) ? CL_DEVICE_NOT_AVAILABLE : injected();                        \
        code = code ? code : __real_##name arguments;                                              \
        inject.objects += !code && event;                                                          \
        return code;                                                                               \
    }
#define EVENTS cl_uint count, const cl_event *list, cl_event *event
#define WAITS count, list, event
#define TRANSFER cl_command_queue q, cl_mem a, cl_bool b, size_t c, size_t d, void *e, EVENTS
#define PIXELS                                                                                     \
    cl_command_queue q, cl_mem a, cl_bool b, const size_t *c, const size_t *d, size_t e, size_t f, \
        void *g, EVENTS
WRAP_COMMAND(clEnqueueReadBuffer, false, (TRANSFER), (q, a, b, c, d, e, WAITS))
WRAP_COMMAND(clEnqueueWriteBuffer, false, (TRANSFER), (q, a, b, c, d, e, WAITS))
WRAP_COMMAND(clEnqueueReadImage, false, (PIXELS), (q, a, b, c, d, e, f, g, WAITS))
WRAP_COMMAND(clEnqueueWriteImage, false, (PIXELS), (q, a, b, c, d, e, f, g, WAITS))
WRAP_COMMAND(clEnqueueMarkerWithWaitList, false, (cl_command_queue q, EVENTS), (q, WAITS))
WRAP_COMMAND(clEnqueueBarrierWithWaitList, false, (cl_command_queue q, EVENTS), (q, WAITS))
WRAP_COMMAND(clEnqueueNDRangeKernel, q == inject.dead_queue,
             (cl_command_queue q, cl_kernel a, cl_uint b, const size_t *c, const size_t *d,
              const size_t *e, EVENTS),
             (q, a, b, c, d, e, WAITS))

#define WRAP_CREATOR(name, own_failure, parameters, arguments)                                     \
    WRAP(void *, name, parameters)                                                                 \
    {                                                                                              \
        cl_int failure = (own_failure) ? CL_MEM_OBJECT_ALLOCATION_FAILURE : injected();            \
        if (failure && code)                                                                       \
            *code = failure;                                                                       \
        void *object = failure ? NULL : __real_##name arguments;                                   \
        inject.objects += object != NULL;                                                          \
        return object;                                                                             \
    }

static bool refuses_buffer(cl_mem_flags flags, size_t bytes)
{
    if ((flags & CL_MEM_USE_HOST_PTR) && (flags & CL_MEM_READ_ONLY)) /* the caller's genomes */
        return false;
    inject.buffers_with_storage++;
    return inject.largest_buffer && bytes > inject.largest_buffer;
}

WRAP_CREATOR(clCreateContext, false,
             (const void *a, cl_uint b, const void *c, void *d, void *e, cl_int *code),
             (a, b, c, d, e, code))
WRAP_CREATOR(clCreateCommandQueue, false, (cl_context a, cl_device_id b, cl_ulong c, cl_int *code),
             (a, b, c, code))
WRAP_CREATOR(clCreateBuffer, refuses_buffer(b, c),
             (cl_context a, cl_mem_flags b, size_t c, void *d, cl_int *code), (a, b, c, d, code))
WRAP_CREATOR(clCreateImage, false,
             (cl_context a, cl_mem_flags b, const void *c, const void *d, void *e, cl_int *code),
             (a, b, c, d, e, code))
WRAP_CREATOR(clCreateProgramWithSource, false,
             (cl_context a, cl_uint b, const char **c, const size_t *d, cl_int *code),
             (a, b, c, d, code))
WRAP_CREATOR(clCreateProgramWithBinary, false,
             (cl_context a, cl_uint b, const void *c, const size_t *d, const void *e, cl_int *f,
              cl_int *code),
             (a, b, c, d, e, f, code))
WRAP_CREATOR(clCreateKernel, false, (cl_program a, const char *b, cl_int *code), (a, b, code))

WRAP(void *, clEnqueueMapBuffer,
     (cl_command_queue q, cl_mem a, cl_bool b, cl_map_flags c, size_t d, size_t e, EVENTS,
      cl_int *code))
{
    *code = injected();
    return *code ? NULL : __real_clEnqueueMapBuffer(q, a, b, c, d, e, WAITS, code);
}

WRAP(cl_int, clCreateKernelsInProgram,
     (cl_program program, cl_uint count, cl_kernel *kernels, cl_uint *needed))
{
    cl_int code = injected();
    code = code ? code : __real_clCreateKernelsInProgram(program, count, kernels, needed);
    inject.objects += code ? 0 : count;
    return code;
}

WRAP(cl_int, clBuildProgram,
     (cl_program a, cl_uint b, const cl_device_id *c, const char *d, void *e, void *f))
{
    cl_int code = inject.builds_to_fail-- > 0 ? CL_BUILD_PROGRAM_FAILURE : injected();
    return code ? code : __real_clBuildProgram(a, b, c, d, e, f);
}

#define WRAP_RELEASE(name)                                                                         \
    WRAP(cl_int, name, (void *object))                                                             \
    {                                                                                              \
        inject.objects--;                                                                          \
        return __real_##name(object);                                                              \
    }
WRAP_RELEASE(clReleaseContext)
WRAP_RELEASE(clReleaseCommandQueue)
WRAP_RELEASE(clReleaseMemObject)
WRAP_RELEASE(clReleaseProgram)
WRAP_RELEASE(clReleaseKernel)
WRAP_RELEASE(clReleaseEvent)

/* The second platform is the first under another handle. */
static cl_platform_id first_platform, listed_platform;
static const cl_platform_id SECOND_PLATFORM = (cl_platform_id)&first_platform;

WRAP(cl_int, clGetPlatformIDs, (cl_uint capacity, cl_platform_id *platforms, cl_uint *count))
{
    cl_int code = injected();
    code = code ? code : __real_clGetPlatformIDs(capacity, platforms, count);
    if (!code && inject.second_platform) {
        first_platform = platforms[0];
        platforms[1] = SECOND_PLATFORM;
        *count = 2;
    }
    return code;
}

static cl_platform_id real_platform(cl_platform_id platform)
{
    return platform == SECOND_PLATFORM ? first_platform : platform;
}

WRAP_CALL(clGetPlatformInfo, (cl_platform_id platform, QUERY), (real_platform(platform), ASKED))
WRAP_CALL(clGetDeviceIDs,
          (cl_platform_id platform, cl_device_type a, cl_uint b, cl_device_id *c, cl_uint *d),
          (real_platform(listed_platform = platform), a, b, c, d))

WRAP(cl_int, clGetDeviceInfo, (cl_device_id device, QUERY))
{
    cl_int code = injected();
    code = code ? code : __real_clGetDeviceInfo(device, ASKED);
    if (!code && what == CL_DEVICE_PLATFORM && listed_platform == SECOND_PLATFORM)
        *(cl_platform_id *)value = SECOND_PLATFORM;
    char *fp64 =
        !code && value && what == CL_DEVICE_EXTENSIONS ? strstr(value, "cl_khr_fp64") : NULL;
    if (fp64 && inject.fp64_to_hide-- > 0)
        *fp64 = 'x';
    return code;
}
