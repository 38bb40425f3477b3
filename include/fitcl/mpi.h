/**
 * @file
 * Spreading an evaluator's batches over the ranks of a communicator.
 *
 * Link with libfitcl-mpi. Both calls are collective.
 */
#ifndef FITCL_MPI_H
#define FITCL_MPI_H

#include <fitcl/evaluator.h>
#include <mpi.h>

FITCL_BEGIN_DECLARATIONS

/**
 * Finds devices as fitcl_devices_find() does, but the ranks of a node share them out.
 * A rank that gets NULL still calls fitcl_mpi_join(), which tells the others.
 */
FITCL_API fitcl_devices *fitcl_mpi_devices(MPI_Comm communicator, const fitcl_device_filter *filter,
                                           fitcl_error *error);

/**
 * Lets the evaluator of rank 0 use the devices of all ranks.
 * Every rank brings an evaluator of the same problem, or else NULL and the `error` that says why it
 * has none. In that case the call fails on all ranks with that error. If their data differs,
 * batches are refused until rank 0 has replaced it.
 *
 * Rank 0 returns once all have joined. From then on its evaluator uses their devices, and lists
 * them in its statistics. The calls that evaluate, submit, poll, wait, set data and destroy it use
 * MPI, on the caller's thread.
 *
 * The other ranks score what they are sent, and return when rank 0 destroys its evaluator. Each
 * rank destroys its own.
 */
FITCL_API fitcl_status fitcl_mpi_join(MPI_Comm communicator, fitcl_evaluator *evaluator,
                                      fitcl_error *error);

FITCL_END_DECLARATIONS
#endif
