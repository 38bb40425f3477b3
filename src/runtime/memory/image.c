/* 2-D images. */
#include "runtime/runtime.h"

static cl_channel_type channel_type(fitcl_type type, bool normalized)
{
    switch (type) {
    case FITCL_I8:
        return normalized ? CL_SNORM_INT8 : CL_SIGNED_INT8;
    case FITCL_U8:
        return normalized ? CL_UNORM_INT8 : CL_UNSIGNED_INT8;
    case FITCL_I16:
        return normalized ? CL_SNORM_INT16 : CL_SIGNED_INT16;
    case FITCL_U16:
        return normalized ? CL_UNORM_INT16 : CL_UNSIGNED_INT16;
    case FITCL_I32:
        return CL_SIGNED_INT32;
    case FITCL_U32:
        return CL_UNSIGNED_INT32;
    default:
        return CL_FLOAT;
    }
}

fitcl_status fitcl_image_create(fitcl_queue *queue, const fitcl_argument *format, size_t rows,
                                cl_mem *image, fitcl_error *error)
{
    static const struct {
        cl_channel_order order;
        const char *name;
    } orders[] = {
        [FITCL_CHANNELS_R] = {CL_R, "R"},
        [FITCL_CHANNELS_RG] = {CL_RG, "RG"},
        [FITCL_CHANNELS_RGBA] = {CL_RGBA, "RGBA"},
        [FITCL_CHANNELS_BGRA] = {CL_BGRA, "BGRA"},
    };
    *image = NULL;
    const fitcl_device_info *device = &queue->info;
    if (format->columns > device->max_image_width || rows > device->max_image_height)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "an image of %zu x %zu pixels is above the device's largest, %zu x %zu",
                          format->columns, rows, device->max_image_width, device->max_image_height);

    const cl_image_format pixels = {orders[format->channels].order,
                                    channel_type(format->type, format->normalized)};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = format->columns, .image_height = rows};
    cl_int code;
    *image = clCreateImage(queue->context, CL_MEM_READ_WRITE, &pixels, &shape, NULL, &code);
    if (code == CL_IMAGE_FORMAT_NOT_SUPPORTED || code == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR ||
        (code == CL_INVALID_OPERATION && queue->quirks.misreports_image_formats))
        return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                          "the device has no %s images of %s%s; every device has RGBA",
                          orders[format->channels].name, format->normalized ? "normalized " : "",
                          fitcl_type_name(format->type));
    return fitcl_check_call(code, "clCreateImage", error);
}

fitcl_status fitcl_image_write(fitcl_queue *queue, cl_mem image, size_t columns, size_t rows,
                               const void *host, cl_event *event, fitcl_error *error)
{
    const size_t origin[3] = {0}, region[] = {columns, rows, 1};
    cl_int code = clEnqueueWriteImage(queue->current, image, CL_FALSE, origin, region, 0, 0, host,
                                      0, NULL, event);
    return fitcl_check_call(code, "clEnqueueWriteImage", error);
}

fitcl_status fitcl_image_read(fitcl_queue *queue, cl_mem image, size_t columns, size_t rows,
                              void *host, cl_event *event, fitcl_error *error)
{
    const size_t origin[3] = {0}, region[] = {columns, rows, 1};
    cl_int code = clEnqueueReadImage(queue->current, image, CL_FALSE, origin, region, 0, 0, host, 0,
                                     NULL, event);
    return fitcl_check_call(code, "clEnqueueReadImage", error);
}
