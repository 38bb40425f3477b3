/* The stand-in's memory, and the transfers to and from it. */
#include "layer.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

enum { WRAP_MULTIPLE = 64 };

typedef struct allocation {
    struct allocation *next;
    cl_mem memory;
    atomic_size_t *account;
    size_t bytes;
    const void *mapped; /* only if it is pinned */
} allocation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static allocation *allocations;

bool layer_is_pinned(const void *host)
{
    pthread_mutex_lock(&lock);
    const allocation *at = allocations;
    while (at && !(at->mapped && (uintptr_t)host - (uintptr_t)at->mapped < at->bytes))
        at = at->next;
    pthread_mutex_unlock(&lock);
    return at != NULL;
}

bool layer_is_overdrawn(const stand_in_gpu *gpu)
{
    return gpu->allocated_bytes + stand_in.taken_bytes > layer_memory_bytes();
}

static void forget(cl_mem memory, void *user)
{
    (void)memory;
    pthread_mutex_lock(&lock);
    allocation *doomed = user, **link = &allocations;
    while (*link != doomed)
        link = &(*link)->next;
    *link = doomed->next;
    pthread_mutex_unlock(&lock);
    *doomed->account -= doomed->bytes;
    free(doomed);
}

static void remember(cl_mem memory, atomic_size_t *account, size_t bytes)
{
    allocation *added = malloc(sizeof *added);
    if (!added)
        abort();
    pthread_mutex_lock(&lock);
    *added = (allocation){allocations, memory, account, bytes, NULL};
    allocations = added;
    pthread_mutex_unlock(&lock);
    *account += bytes;
    clSetMemObjectDestructorCallback(memory, forget, added);
}

static cl_mem refuse(cl_int why, cl_int *code)
{
    if (code)
        *code = why;
    return NULL;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                      cl_int *code)
{
    const gpu_model *model = layer_model();
    stand_in_gpu *gpu = layer_gpu(context);
    if (layer_is_dead(context))
        return refuse(CL_OUT_OF_RESOURCES, code);
    if (bytes > layer_memory_bytes() / 4)
        return refuse(CL_INVALID_BUFFER_SIZE, code);
    if (flags & CL_MEM_USE_HOST_PTR) {
        if (layer_is_cpu(gpu) ||
            (model->shares_memory && ((uintptr_t)host | bytes) % WRAP_MULTIPLE == 0))
            return REAL(clCreateBuffer)(context, flags, bytes, host, code);
        flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
    }
    cl_mem memory = REAL(clCreateBuffer)(context, flags, bytes, host, code);
    if (!memory)
        return NULL;
    gpu->buffers++;
    if (flags & CL_MEM_COPY_HOST_PTR)
        layer_charge_bytes(gpu, bytes, false);
    remember(memory, flags & CL_MEM_ALLOC_HOST_PTR ? &gpu->pinned_bytes : &gpu->allocated_bytes,
             bytes);
    if (gpu->pinned_bytes > gpu->most_pinned_bytes)
        gpu->most_pinned_bytes = gpu->pinned_bytes;
    if (model->allocates_late || !layer_is_overdrawn(gpu))
        return memory;
    clReleaseMemObject(memory);
    return refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE, code);
}

#define EVENTS cl_uint count, const cl_event *list, cl_event *event
#define WAITS count, list, event

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t bytes, EVENTS, cl_int *code)
{
    cl_mem_flags kind = 0;
    clGetMemObjectInfo(memory, CL_MEM_FLAGS, sizeof kind, &kind, NULL);
    bool is_pinned = kind & CL_MEM_ALLOC_HOST_PTR;
    cl_int result = is_pinned ? layer_begin_command(queue, COMMAND_OTHER, event)
                              : layer_begin_transfer(queue, COMMAND_READ, event, NULL, bytes);
    void *host = result ? NULL
                        : REAL(clEnqueueMapBuffer)(queue, memory, CL_FALSE, flags, offset, bytes,
                                                   WAITS, &result);
    if ((result = layer_end_command(queue, result, blocking)))
        return refuse(result, code);
    pthread_mutex_lock(&lock);
    for (allocation *at = allocations; at && is_pinned; at = at->next)
        at->mapped = at->memory == memory ? (char *)host - offset : at->mapped;
    pthread_mutex_unlock(&lock);
    refuse(CL_SUCCESS, code);
    return host;
}

#define TRANSFER(name, kind, host_type)                                                            \
    cl_int name(cl_command_queue queue, cl_mem memory, cl_bool blocking, size_t offset,            \
                size_t bytes, host_type host, EVENTS)                                              \
    {                                                                                              \
        cl_int code = layer_begin_transfer(queue, kind, event, host, bytes);                       \
        code = code ? code : REAL(name)(queue, memory, CL_FALSE, offset, bytes, host, WAITS);      \
        return layer_end_command(queue, code, blocking);                                           \
    }
TRANSFER(clEnqueueReadBuffer, COMMAND_READ, void *)
TRANSFER(clEnqueueWriteBuffer, COMMAND_WRITE, const void *)

#define IMAGE_TRANSFER(name, kind, host_type)                                                      \
    cl_int name(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,      \
                const size_t *region, size_t row, size_t slice, host_type host, EVENTS)            \
    {                                                                                              \
        size_t pixel = 0;                                                                          \
        clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL);                  \
        cl_int code = layer_begin_transfer(queue, kind, event, host,                               \
                                           pixel * region[0] * region[1] * region[2]);             \
        code = code ? code                                                                         \
                    : REAL(name)(queue, image, CL_FALSE, origin, region, row, slice, host, WAITS); \
        return layer_end_command(queue, code, blocking);                                           \
    }
IMAGE_TRANSFER(clEnqueueReadImage, COMMAND_READ, void *)
IMAGE_TRANSFER(clEnqueueWriteImage, COMMAND_WRITE, const void *)
