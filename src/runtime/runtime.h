/* Queues, programs, memory and launches: the library's only way to OpenCL. */
#ifndef FITCL_RUNTIME_RUNTIME_H
#define FITCL_RUNTIME_RUNTIME_H

#include "base/error.h"
#include "runtime/process.h"
#include "runtime/quirks.h"

#include <fitcl/opencl.h>
#include <string.h>

/* FITCL_OK for CL_SUCCESS; otherwise fills `error`. */
static inline fitcl_status fitcl_check_call(cl_int code, const char *call, fitcl_error *error)
{
    if (code == CL_SUCCESS)
        return FITCL_OK;
    return fitcl_fail_opencl(error, code, call) == FITCL_ERROR_MEMORY ? FITCL_ERROR_MEMORY
                                                                      : FITCL_ERROR_DEVICE;
}

/* One device with its context, shared by reference count. */
typedef struct fitcl_device fitcl_device;
fitcl_device *fitcl_devices_at(const fitcl_devices *devices, size_t index);
/* The CPU, if the list has GPUs that the user has not chosen; otherwise NULL. */
fitcl_device *fitcl_devices_reserve(const fitcl_devices *devices);
/* The same CPU as a device that works in the caller's thread; NULL if there is none. */
fitcl_device *fitcl_device_companion(const fitcl_device *device);
/* Another list of the same devices. */
fitcl_devices *fitcl_devices_copy(const fitcl_devices *devices, fitcl_error *error);

/* Host memory that a device with its own memory can copy from and to while it computes. */
typedef struct fitcl_pinned {
    cl_mem memory;
    void *host;
} fitcl_pinned;

/* An in-order queue on a device. One thread at a time may use it. */
typedef struct fitcl_queue {
    fitcl_device *device;
    fitcl_device_info info; /* a copy, so that its owner can force the GPU variant */
    fitcl_logger logger;
    cl_device_id id;
    cl_context context;
    cl_command_queue handle;  /* never changes, so it can be lent */
    cl_command_queue twin;    /* with profiling, for one without; NULL until it is needed */
    cl_command_queue current; /* the one of them that takes commands */
    bool has_profiling, uses_twin;
    bool times_freely; /* timing every command costs little */
    fitcl_quirks quirks;
    bool is_companion;

    fitcl_pinned pieces; /* see memory/transfer.c */
    size_t piece_room;
    bool uses_pieces; /* like `uses_twin`, until the next finish */
} fitcl_queue;

/* Uses the caller's own queue where the device came with one, unless `separate` is set. */
fitcl_status fitcl_queue_open(fitcl_queue *queue, fitcl_device *device, const fitcl_logger *logger,
                              bool separate, fitcl_error *error);
/* Waits for its commands. Accepts a queue that is all zero. */
void fitcl_queue_close(fitcl_queue *queue);
fitcl_status fitcl_queue_flush(fitcl_queue *queue, fitcl_error *error);
fitcl_status fitcl_queue_finish(fitcl_queue *queue, fitcl_error *error);
/*
 * The events of the commands between these two have times. The commands keep their order with all
 * others. The second call must follow also after a failure, and does nothing without the first.
 */
fitcl_status fitcl_queue_start_timing(fitcl_queue *queue, fitcl_error *error);
fitcl_status fitcl_queue_stop_timing(fitcl_queue *queue, fitcl_error *error);
/* Whether the device still carries out a small command. It waits for that. */
bool fitcl_queue_responds(fitcl_queue *queue);
/* Holds later commands back until `event`, from another flushed queue of the context, is complete.
 */
fitcl_status fitcl_queue_await(fitcl_queue *queue, cl_event event, fitcl_error *error);
/* An event that completes with all that was enqueued so far. */
fitcl_status fitcl_queue_mark(fitcl_queue *queue, cl_event *event, fitcl_error *error);

/* Of a complete command: fails if it did; otherwise its times by the device's clock, or zeros. */
fitcl_status fitcl_event_times(cl_event event, double *start, double *end, fitcl_error *error);
/* Its queue must have been flushed, here and below. */
fitcl_status fitcl_event_wait(cl_event event, fitcl_error *error);
/* Also true after a failure. */
bool fitcl_event_has_ended(cl_event event);
void fitcl_event_release(cl_event event);

/* What a kernel takes for a pointer: a buffer, or host memory. {0} is a null pointer. */
typedef struct fitcl_memory {
    cl_mem buffer;
    const void *host; /* only where the device `takes_host_pointers` */
} fitcl_memory;

/* ---- Programs ---- */

typedef struct fitcl_program fitcl_program;

/*
 * Builds a stage's source or file, with its options and defines, through the cache. `prelude` is
 * NULL or #define lines; those that the source mentions go in front. FIT_GPU is defined as 0 or 1,
 * and <fitcl/NAME> includes cl/NAME. Equal programs of one queue are built once and shared.
 */
fitcl_status fitcl_program_build(fitcl_queue *queue, const fitcl_stage *stage, const char *prelude,
                                 fitcl_program **program, fitcl_error *error);
/* Builds the same source with `addition` behind it. */
fitcl_status fitcl_program_extend(fitcl_queue *queue, const fitcl_program *original,
                                  const char *addition, fitcl_program **program,
                                  fitcl_error *error);
bool fitcl_program_prints(const fitcl_program *program);
void fitcl_program_destroy(fitcl_program *program);
/* A new reference, for the caller to release. */
fitcl_status fitcl_program_share(const fitcl_program *program, cl_program *handle,
                                 fitcl_error *error);
/* Asks the compiler, because PoCL accepts a struct argument of any size. */
fitcl_status fitcl_program_type_has_size(fitcl_queue *queue, const fitcl_program *program,
                                         const char *type_name, size_t bytes, bool *has_size,
                                         fitcl_error *error);

enum { FITCL_NAME_BYTES = 128 };

typedef struct fitcl_parameter {
    char kernel[FITCL_NAME_BYTES];
    char name[FITCL_NAME_BYTES];
    char type_name[FITCL_NAME_BYTES]; /* without the star */
    cl_kernel_arg_address_qualifier address_space;
    cl_kernel_arg_access_qualifier access;
    fitcl_type type; /* FITCL_TYPE_DEFAULT for structs, void and images */
    unsigned vector_width;
    bool is_const;
    bool is_image;
} fitcl_parameter;

typedef struct fitcl_kernel {
    cl_kernel handle;
    char name[FITCL_NAME_BYTES];
    fitcl_kernel_info info;            /* `local_bytes` is what the source itself declares */
    const fitcl_parameter *parameters; /* owned by the program, which must outlive the kernel */
    unsigned parameter_count;
} fitcl_kernel;

fitcl_status fitcl_kernel_open(fitcl_kernel *kernel, fitcl_queue *queue,
                               const fitcl_program *program, const char *name, fitcl_error *error);
/* Accepts a kernel that is all zero. */
void fitcl_kernel_close(fitcl_kernel *kernel);
/* As clSetKernelArg: `value` is NULL for local memory. */
fitcl_status fitcl_kernel_set(const fitcl_kernel *kernel, unsigned index, size_t bytes,
                              const void *value, fitcl_error *error);
fitcl_status fitcl_kernel_set_memory(const fitcl_kernel *kernel, unsigned index,
                                     fitcl_memory memory, fitcl_error *error);
/* The local memory of one group, with the arguments as they are set now. */
fitcl_status fitcl_kernel_local_bytes(const fitcl_kernel *kernel, const fitcl_queue *queue,
                                      size_t *bytes, fitcl_error *error);
/* Enqueues only. `event` may be NULL. */
fitcl_status fitcl_kernel_launch(const fitcl_kernel *kernel, fitcl_queue *queue,
                                 const fitcl_launch *launch, cl_event *event, fitcl_error *error);

/* ---- Memory. Copies only enqueue, and do nothing for 0 bytes. `event` may be NULL. ---- */

fitcl_status fitcl_memory_create(fitcl_queue *queue, size_t bytes, cl_mem *memory,
                                 fitcl_error *error);
fitcl_status fitcl_memory_part(cl_mem whole, size_t offset, size_t bytes, cl_mem *part,
                               fitcl_error *error);
/* Makes host memory visible to kernels without storage of its own, on devices that share it. */
fitcl_status fitcl_memory_wrap(fitcl_queue *queue, const void *host, size_t bytes, bool writable,
                               cl_mem *memory, fitcl_error *error);
/* The same in the way that suits the device. Release `memory->buffer` afterwards. */
fitcl_status fitcl_memory_show(fitcl_queue *queue, const void *host, size_t bytes, bool writable,
                               fitcl_memory *memory, fitcl_error *error);
/* Accepts NULL. */
void fitcl_memory_release(cl_mem memory);
/* The size and context of a caller's buffer. */
fitcl_status fitcl_memory_describe(cl_mem memory, size_t *bytes, cl_context *context,
                                   fitcl_error *error);
fitcl_status fitcl_memory_write(fitcl_queue *queue, cl_mem memory, size_t offset, const void *host,
                                size_t bytes, cl_event *event, fitcl_error *error);
/* Reading a writable wrap into its own host memory is how that memory becomes current. */
fitcl_status fitcl_memory_read(fitcl_queue *queue, cl_mem memory, size_t offset, void *host,
                               size_t bytes, cl_event *event, fitcl_error *error);

/* What is sent: an array, unless it has `pack`. */
typedef struct fitcl_origin {
    const void *content;
    /* Puts those of its bytes at `to`. Several threads call it at once. */
    void (*pack)(const void *content, size_t offset, size_t bytes, char *to);
    /* Where to put the event of a copy, or NULL. May itself be NULL. */
    cl_event *(*next_event)(const void *content);
} fitcl_origin;
/*
 * Through pinned memory, to or from the start of a buffer. Both are done with the host's memory
 * when they return. They first wait for the queue if it has sent since its last finish.
 */
fitcl_status fitcl_memory_send(fitcl_queue *queue, cl_mem memory, const fitcl_origin *origin,
                               size_t bytes, fitcl_error *error);
fitcl_status fitcl_memory_receive(fitcl_queue *queue, cl_mem memory, void *host, size_t bytes,
                                  fitcl_error *error);

/* Rows of equal length in a buffer. */
typedef struct fitcl_rows {
    cl_mem memory;
    size_t first_row;
    size_t stride; /* bytes */
} fitcl_rows;
fitcl_status fitcl_memory_copy_rows(fitcl_queue *queue, fitcl_rows to, fitcl_rows from,
                                    size_t row_bytes, size_t rows, fitcl_error *error);

fitcl_status fitcl_pinned_create(fitcl_queue *queue, size_t bytes, fitcl_pinned *pinned,
                                 fitcl_error *error);
void fitcl_pinned_release(fitcl_queue *queue, fitcl_pinned *pinned);

/* `format` gives channels, type and width; the image is `rows` high. */
fitcl_status fitcl_image_create(fitcl_queue *queue, const fitcl_argument *format, size_t rows,
                                cl_mem *image, fitcl_error *error);
fitcl_status fitcl_image_write(fitcl_queue *queue, cl_mem image, size_t columns, size_t rows,
                               const void *host, cl_event *event, fitcl_error *error);
fitcl_status fitcl_image_read(fitcl_queue *queue, cl_mem image, size_t columns, size_t rows,
                              void *host, cl_event *event, fitcl_error *error);

#endif
