/*
 * A simulation of GPUs: a layer over PoCL that a program links or preloads. Kernels still run on
 * the CPU, so it says nothing of speed or of a vendor's compiler. It is strict where PoCL is
 * lenient:
 *
 *   - the devices have a vendor's limits, and memory of their own that can run out;
 *   - nothing starts until its queue is flushed;
 *   - once a kernel has killed a context, every call on it fails, and so it does in a forked child.
 *
 * The environment sets it up, before the first OpenCL call:
 *
 *   STAND_IN_GPUS     1 to 8; default 1
 *   STAND_IN_CPU      1 for the CPU behind up to 6 of them, as after fitcl_prepare_process
 *   STAND_IN_VENDOR   nvidia (default), amd, or intel for one that shares the host's memory
 *                     and offers no correctly rounded division; only its events and blocking
 *                     transfers tell that a context is dead
 *   STAND_IN_MEMORY   bytes per device; default 4 GiB
 *   STAND_IN_BUS      bytes per second that transfers take, one at a time; default no time
 *   STAND_IN_SLOWDOWN a wait lasts until this many times the modelled time has passed; default 0
 *   STAND_IN_REPORT   a file that receives a line "BYTES WAITS LAUNCHES" per device at the exit
 */
#ifndef TESTS_STAND_IN_STAND_IN_H
#define TESTS_STAND_IN_STAND_IN_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { STAND_IN_MOST_GPUS = 8 };

typedef struct stand_in_gpu {
    atomic_size_t bytes;          /* over the bus, either way */
    atomic_size_t pageable_bytes; /* those of them that did not use pinned memory */
    atomic_size_t early_bytes;    /* those sent while an earlier launch had not been waited for */
    atomic_size_t largest_transfer, largest_launch; /* bytes, and work-items */
    atomic_size_t waits, launches, writes, reads, other_commands;
    atomic_size_t events, profiled_commands;
    atomic_size_t modelled_nanoseconds; /* of all these: see costs.c */
    atomic_size_t pinned_bytes, most_pinned_bytes, allocated_bytes;
    atomic_size_t buffers; /* ever made */
    atomic_size_t contexts, deaths;
} stand_in_gpu;

typedef struct stand_in_state {
    stand_in_gpu gpus[STAND_IN_MOST_GPUS];
    atomic_int builds, most_builds; /* at the same time */
    atomic_int rounding_builds;     /* those that asked for correctly rounded quotients and roots */

    /* A test sets these. */
    atomic_int fatal_launches; /* this many of the next launches kill their context */
    atomic_size_t taken_bytes; /* of each device's memory, by other programs */
} stand_in_state;

extern stand_in_state stand_in;

#endif
