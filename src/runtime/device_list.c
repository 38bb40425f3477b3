/* Lists of devices, and making one from the caller's queues. */
#include "base/checked.h"
#include "runtime/device.h"

#include <stdlib.h>

fitcl_devices *fitcl_devices_allocate(size_t capacity, fitcl_error *error)
{
    size_t items = fitcl_saturating_multiply(capacity, sizeof(fitcl_device *));
    fitcl_devices *devices = items < PTRDIFF_MAX / 2 ? calloc(1, sizeof *devices + items) : NULL;
    if (!devices)
        fitcl_fail_memory(error);
    return devices;
}

fitcl_devices *fitcl_devices_copy(const fitcl_devices *devices, fitcl_error *error)
{
    fitcl_devices *copy = fitcl_devices_allocate(devices->count, error);
    for (size_t i = 0; copy && i < devices->count; i++)
        copy->items[copy->count++] = fitcl_device_retain(devices->items[i]);
    if (copy && devices->reserve)
        copy->reserve = fitcl_device_retain(devices->reserve);
    return copy;
}

size_t fitcl_devices_count(const fitcl_devices *devices)
{
    return devices ? devices->count : 0;
}

fitcl_device *fitcl_devices_at(const fitcl_devices *devices, size_t index)
{
    return index < fitcl_devices_count(devices) ? devices->items[index] : NULL;
}

fitcl_device *fitcl_devices_reserve(const fitcl_devices *devices)
{
    return devices->reserve;
}

const fitcl_device_info *fitcl_devices_info(const fitcl_devices *devices, size_t index)
{
    const fitcl_device *device = fitcl_devices_at(devices, index);
    return device ? &device->info : NULL;
}

void fitcl_devices_destroy(fitcl_devices *devices)
{
    for (size_t i = 0; i < fitcl_devices_count(devices); i++)
        fitcl_device_release(devices->items[i]);
    fitcl_device_release(devices ? devices->reserve : NULL);
    free(devices);
}

static fitcl_status adopt_queue(fitcl_devices *devices, cl_command_queue queue, fitcl_error *error)
{
    cl_device_id id = NULL;
    cl_context context = NULL;
    cl_command_queue_properties properties = 0;
    cl_int code = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof id, &id, NULL);
    if (!code)
        code = clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    if (!code)
        code =
            clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    if (code)
        return fitcl_check_call(code, "clGetCommandQueueInfo", error);
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "queue %zu runs out of order; fitcl needs in-order queues",
                          devices->count);

    fitcl_device *device = NULL;
    fitcl_status status = fitcl_device_create(id, (unsigned)devices->count, &device, error);
    if (status)
        return status;
    devices->items[devices->count++] = device;
    if ((status = fitcl_check_call(clRetainContext(context), "clRetainContext", error)))
        return status;
    device->context = context;
    if (!(status = fitcl_check_call(clRetainCommandQueue(queue), "clRetainCommandQueue", error)))
        device->callers_queue = queue;
    return status;
}

fitcl_devices *fitcl_devices_from_queues(const cl_command_queue *queues, size_t count,
                                         fitcl_error *error)
{
    if (!queues || !count) {
        fitcl_fail(error, FITCL_ERROR_INVALID, "a list of devices needs at least one queue");
        return NULL;
    }
    fitcl_devices *devices =
        fitcl_require_unforked(error) ? NULL : fitcl_devices_allocate(count, error);
    for (size_t i = 0; devices && i < count; i++) {
        if (adopt_queue(devices, queues[i], error)) {
            fitcl_devices_destroy(devices);
            return NULL;
        }
    }
    return devices;
}
