/* Which of a node's devices each of its ranks takes. */
#ifndef FITCL_MPI_TAKES_H
#define FITCL_MPI_TAKES_H

#include <fitcl/device.h>

/*
 * Whether the rank at `place`, of `ranks` that see the same `count` devices, takes `device`. The
 * devices are dealt out in turn, CPUs last. Ranks that would go without double up on the GPUs and
 * accelerators, or on the CPUs when there are none.
 */
bool fitcl_mpi_takes(const fitcl_device_type *types, size_t count, size_t device, size_t place,
                     size_t ranks);

#endif
