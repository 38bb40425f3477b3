/*
 * fitcl evolve --mpi. Each rank has an evaluator of its own and some of the islands. Rank 0 runs
 * the command as ever, with a breeder that has all ranks make each of its calls.
 *
 * A rank that could not open the problem passes NULL for it, and says why in `error`.
 */
#ifndef CLI_MPI_ISLANDS_H
#define CLI_MPI_ISLANDS_H

#include "evolve/evolve.h"

/* On rank 0, like evolution_start. */
fitcl_status islands_lead(evolution *run, const problem *subject, fitcl_options options,
                          fitcl_error *error);
/* On the others. Returns when rank 0 has failed to start, or frees its run. */
void islands_follow(const problem *subject, fitcl_options options, fitcl_error *error);

#endif
