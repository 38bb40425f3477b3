/* Stands between the library and both OpenCL and the allocator, and makes calls fail. */
#ifndef TESTS_FAULTS_INJECTOR_H
#define TESTS_FAULTS_INJECTOR_H

#include <fitcl/opencl.h>
#include <stdatomic.h>

typedef struct injector {
    /* Counts OpenCL calls and allocations while `armed`, and fails the one numbered `failing`. */
    atomic_bool armed;
    atomic_size_t calls;
    size_t failing;
    bool and_later; /* all OpenCL calls after it too */

    _Atomic(cl_command_queue) dead_queue; /* whose launches fail */
    size_t largest_buffer;                /* 0 for no limit */
    atomic_int builds_to_fail;
    int fp64_to_hide;     /* from this many devices */
    bool second_platform; /* shows the same devices again */

    atomic_long objects; /* OpenCL objects created and not released */
    atomic_size_t buffers_with_storage;
} injector;

extern injector inject;

#endif
