/* What the stand-in's files share. */
#ifndef TESTS_STAND_IN_LAYER_H
#define TESTS_STAND_IN_LAYER_H

#include "stand_in.h"

#include <CL/cl.h>
#include <dlfcn.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

typedef struct gpu_model {
    const char *key, *name, *vendor;
    size_t group, warp, local_bytes;
    bool shares_memory;
    bool allocates_late;  /* a buffer that does not fit fails the launch, and not its creation */
    bool divides_roughly; /* it offers no correctly rounded float quotients and roots */
    bool fails_quietly;   /* only events and blocking transfers tell of a dead context */
} gpu_model;

/* devices.c */
const gpu_model *layer_model(void);
size_t layer_setting(const char *name, size_t otherwise);
size_t layer_memory_bytes(void);
stand_in_gpu *layer_gpu(cl_context context);
bool layer_is_cpu(const stand_in_gpu *gpu);
bool layer_is_dead(cl_context context);
void layer_kill(cl_context context);

/* memory.c */
bool layer_is_pinned(const void *host);
bool layer_is_overdrawn(const stand_in_gpu *gpu);

/* costs.c: each counts, and adds to the modelled time. */
typedef enum command_kind {
    COMMAND_LAUNCH,
    COMMAND_WRITE,
    COMMAND_READ,
    COMMAND_OTHER
} command_kind;
void layer_charge_command(cl_command_queue queue, command_kind kind, bool has_event);
void layer_charge_bytes(stand_in_gpu *gpu, size_t bytes, bool is_pinned);
/* Sleeps, if the device is slowed down. */
void layer_charge_wait(cl_command_queue queue);
void layer_sleep_until(double moment);

/* queues.c */
/* Both return what the call must fail with, or CL_SUCCESS. */
cl_int layer_begin_command(cl_command_queue queue, command_kind kind, const cl_event *event);
/* Also holds the queue back for as long as the bus would. */
cl_int layer_begin_transfer(cl_command_queue queue, command_kind kind, const cl_event *event,
                            const void *host, size_t bytes);
/* Ends an enqueue that returned `code`. */
cl_int layer_end_command(cl_command_queue queue, cl_int code, bool blocking);

static inline cl_context layer_context(cl_command_queue queue)
{
    cl_context context = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    return context;
}

#endif
