#include "pipeline/store.h"

#include "base/checked.h"
#include "descriptor/argument.h"

#include <stdlib.h>

enum {
    HOST_ALIGNMENT = 4096,        /* what runtimes want before they wrap memory without a copy */
    MOST_PINNED_BYTES = 32 << 20, /* per device, beside as many for its queues' pieces */
};

fitcl_status fitcl_port_open(fitcl_port *port, fitcl_device *device, const fitcl_options *options,
                             fitcl_error *error)
{
    const fitcl_logger logger = {options->log, options->user};
    const char *staging = getenv("FITCL_STAGING");
    const fitcl_queue *first = &port->queues[0];
    port->memory_limit = options->memory_limit;
    port->pinnable_bytes = MOST_PINNED_BYTES;
    for (unsigned slot = 0; slot < (port->staged ? FITCL_SLOTS : 1); slot++) {
        fitcl_status status =
            fitcl_queue_open(&port->queues[slot], device, &logger, slot > 0, error);
        if (status)
            return status;
        port->queues[slot].info.gpu_variant |= options->force_gpu_variant;
        port->staged = !first->info.shares_host_memory || options->force_staging ||
                       (staging && strcmp(staging, "1") == 0);
    }
    const char *check = getenv("FITCL_CHECK");
    port->checks = options->check_kernels || (check && strcmp(check, "1") == 0);
    port->coherent = !port->staged && !port->checks && first->quirks.works_in_wraps;
    return FITCL_OK;
}

void fitcl_port_close(fitcl_port *port)
{
    for (unsigned slot = 0; slot < FITCL_SLOTS; slot++)
        fitcl_queue_close(&port->queues[slot]);
}

static bool is_image(const fitcl_argument *format)
{
    return format && format->channels;
}

static size_t image_rows(const fitcl_argument *format, size_t bytes)
{
    size_t row_bytes =
        fitcl_type_bytes(format->type, format->columns * fitcl_channel_count(format->channels));
    return bytes / fitcl_max(row_bytes, 1);
}

static void release_device(fitcl_port *port, fitcl_store *store)
{
    fitcl_memory_release(store->memory);
    port->allocated_bytes -= store->bytes;
    fitcl_memory_release(store->whole);
    store->memory = store->whole = NULL;
    store->is_one = false;
    store->bytes = 0;
}

static void release_host(fitcl_port *port, fitcl_store *store)
{
    if (store->pinned.memory) {
        fitcl_pinned_release(&port->queues[0], &store->pinned);
        port->pinnable_bytes += store->host_bytes;
    } else {
        free(store->host);
    }
    store->host = NULL;
    store->host_bytes = 0;
}

/* The zone behind is wide enough for a kernel that takes the elements for twice their size. */
static fitcl_status create_with_zones(fitcl_queue *queue, fitcl_store *store, size_t bytes,
                                      fitcl_error *error)
{
    store->whole_bytes = 2 * (FITCL_ZONE_BYTES + bytes);
    fitcl_status status = fitcl_memory_create(queue, store->whole_bytes, &store->whole, error);
    return status ? status
                  : fitcl_memory_part(store->whole, FITCL_ZONE_BYTES, bytes, &store->memory, error);
}

fitcl_status fitcl_store_reserve(fitcl_port *port, fitcl_store *store, size_t bytes,
                                 const fitcl_argument *format, fitcl_error *error)
{
    if (store->memory && bytes <= store->bytes)
        return FITCL_OK;
    release_device(port, store);
    fitcl_queue *queue = &port->queues[0];
    fitcl_status status =
        is_image(format)
            ? fitcl_image_create(queue, format, image_rows(format, bytes), &store->memory, error)
        : port->checks && format && (format->kind == FITCL_SCRATCH || format->kind == FITCL_RESULT)
            ? create_with_zones(queue, store, bytes, error)
            : fitcl_memory_create(queue, bytes, &store->memory, error);
    if (status)
        return status;
    store->bytes = bytes;
    port->allocations++;
    port->allocated_bytes += bytes;
    return FITCL_OK;
}

fitcl_status fitcl_store_reserve_host(fitcl_port *port, fitcl_store *store, size_t bytes,
                                      fitcl_error *error)
{
    if (store->host && bytes <= store->host_bytes)
        return FITCL_OK;
    release_host(port, store);
    if (port->staged && bytes <= port->pinnable_bytes) {
        fitcl_status status = fitcl_pinned_create(&port->queues[0], bytes, &store->pinned, error);
        if (status)
            return status;
        store->host = store->pinned.host;
        port->pinnable_bytes -= bytes;
    } else if (!(store->host = aligned_alloc(
                     HOST_ALIGNMENT, fitcl_round_up(fitcl_max(bytes, 1), HOST_ALIGNMENT)))) {
        return fitcl_fail_memory(error);
    }
    store->host_bytes = bytes;
    port->allocations++;
    return FITCL_OK;
}

fitcl_status fitcl_store_reserve_one(fitcl_port *port, fitcl_store *store, size_t bytes,
                                     fitcl_error *error)
{
    fitcl_store_release(port, store);
    fitcl_status status = fitcl_store_reserve_host(port, store, bytes, error);
    if (status || (status = fitcl_memory_wrap(&port->queues[0], store->host, fitcl_max(bytes, 1),
                                              true, &store->memory, error)))
        return status;
    store->is_one = true;
    store->bytes = bytes;
    port->allocated_bytes += bytes;
    return FITCL_OK;
}

void fitcl_store_release(fitcl_port *port, fitcl_store *store)
{
    release_device(port, store);
    release_host(port, store);
}

fitcl_status fitcl_store_write(fitcl_queue *queue, const fitcl_store *store,
                               const fitcl_argument *format, const void *host, size_t bytes,
                               cl_event *event, fitcl_error *error)
{
    if (store->is_one && host == store->host)
        return FITCL_OK;
    if (is_image(format))
        return fitcl_image_write(queue, store->memory, format->columns, image_rows(format, bytes),
                                 host, event, error);
    return fitcl_memory_write(queue, store->memory, 0, host, bytes, event, error);
}

fitcl_status fitcl_store_read(fitcl_queue *queue, const fitcl_store *store,
                              const fitcl_argument *format, void *host, size_t bytes,
                              cl_event *event, fitcl_error *error)
{
    if (store->is_one && host == store->host)
        return FITCL_OK;
    if (is_image(format))
        return fitcl_image_read(queue, store->memory, format->columns, image_rows(format, bytes),
                                host, event, error);
    return fitcl_memory_read(queue, store->memory, 0, host, bytes, event, error);
}
