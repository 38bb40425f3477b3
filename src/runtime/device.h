/* The runtime's own view of a device and of a list of them. */
#ifndef FITCL_RUNTIME_DEVICE_H
#define FITCL_RUNTIME_DEVICE_H

#include "base/arena.h"
#include "runtime/runtime.h"

#include <pthread.h>
#include <stdatomic.h>

/* Of OpenCL 2.0, so NULL with an older loader. */
__attribute__((weak)) cl_int CL_API_CALL clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index,
                                                                  const void *pointer);

struct fitcl_device {
    atomic_size_t references;
    cl_device_id id;
    cl_platform_id platform;
    fitcl_device_info info;
    fitcl_arena strings;
    bool usable;          /* available, with a compiler for OpenCL C 1.2 */
    uint64_t bus_address; /* tells one card seen through two platforms; 0 when unknown */
    fitcl_quirks quirks;
    fitcl_device *companion; /* owned */
    bool is_companion;

    pthread_mutex_t lock; /* for the context, which the first queue creates */
    cl_context context;
    cl_command_queue callers_queue;
};

struct fitcl_devices {
    size_t count;
    fitcl_device *reserve; /* owned */
    fitcl_device *items[];
};

fitcl_status fitcl_device_create(cl_device_id id, unsigned index, fitcl_device **device,
                                 fitcl_error *error);
fitcl_device *fitcl_device_retain(fitcl_device *device);
void fitcl_device_release(fitcl_device *device);
/* Once per process, pins PoCL's threads to one core each. The device must have its context. */
void fitcl_device_spread_threads(const fitcl_device *device);

/* An empty list with room for `capacity` devices. */
fitcl_devices *fitcl_devices_allocate(size_t capacity, fitcl_error *error);

/* NULL without NVIDIA's driver or a card, and if the user has named the loader's vendors. */
cl_platform_id fitcl_nvidia_platform(void);
/* Whether there are cards that only PoCL can show. This starts no driver, so fork() may follow. */
bool fitcl_nvidia_needs_pocl(void);

#endif
