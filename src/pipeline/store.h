/* A device's queues, and memory on it that grows but is never allocated again for the same need. */
#ifndef FITCL_PIPELINE_STORE_H
#define FITCL_PIPELINE_STORE_H

#include "runtime/runtime.h"

#include <stdatomic.h>

/* A device with its own memory has two slices under way: one is copied while the other runs. */
enum { FITCL_SLOTS = 2 };
/* In the checking mode, the zone in front of a buffer. The one behind it is no smaller. */
enum { FITCL_ZONE_BYTES = 64 << 10 };

typedef struct fitcl_port {
    fitcl_queue queues[FITCL_SLOTS]; /* one per slot */
    bool staged;                     /* transfers go through pinned memory, and both slots serve */
    /*
     * A slice's store is one memory for both sides, and needs no copy commands, each of which costs
     * as much as a small launch.
     */
    bool coherent;
    bool checks;           /* the checking mode */
    uint64_t memory_limit; /* the caller's, or 0 */
    size_t pinnable_bytes; /* that are left; stores beyond them get ordinary memory */
    _Atomic uint64_t allocations, allocated_bytes;
} fitcl_port;

/* fitcl_port_close follows, also after a failure. */
fitcl_status fitcl_port_open(fitcl_port *port, fitcl_device *device, const fitcl_options *options,
                             fitcl_error *error);
void fitcl_port_close(fitcl_port *port);

typedef struct fitcl_store {
    cl_mem memory;
    size_t bytes;
    void *host; /* where its content is assembled or received */
    size_t host_bytes;
    fitcl_pinned pinned;
    cl_mem whole; /* in the checking mode: `memory` with its zones */
    size_t whole_bytes;
    bool is_one; /* `memory` wraps `host` */
} fitcl_store;

/* Both keep what is large enough, and otherwise lose the content. `format` is NULL or an image. */
fitcl_status fitcl_store_reserve(fitcl_port *port, fitcl_store *store, size_t bytes,
                                 const fitcl_argument *format, fitcl_error *error);
fitcl_status fitcl_store_reserve_host(fitcl_port *port, fitcl_store *store, size_t bytes,
                                      fitcl_error *error);
/* Both sides at once, on a coherent port. */
fitcl_status fitcl_store_reserve_one(fitcl_port *port, fitcl_store *store, size_t bytes,
                                     fitcl_error *error);
void fitcl_store_release(fitcl_port *port, fitcl_store *store);

/* Enqueue a copy of the first `bytes`, unless they are there already. */
fitcl_status fitcl_store_write(fitcl_queue *queue, const fitcl_store *store,
                               const fitcl_argument *format, const void *host, size_t bytes,
                               cl_event *event, fitcl_error *error);
fitcl_status fitcl_store_read(fitcl_queue *queue, const fitcl_store *store,
                              const fitcl_argument *format, void *host, size_t bytes,
                              cl_event *event, fitcl_error *error);

#endif
