/* Calls that all ranks make together. MPI's own would spin for as long as another rank works. */
#ifndef CLI_MPI_COLLECTIVE_H
#define CLI_MPI_COLLECTIVE_H

#include <fitcl/base.h>
#include <mpi.h>

int collective_rank(void);
int collective_ranks(void);

/* Sleeps until the request can be completed without waiting. */
void collective_doze(MPI_Request request);
void collective_broadcast(void *data, size_t bytes, int sender);
/* Fails on all ranks with the error of the first that has failed. */
fitcl_status collective_agree(fitcl_status status, fitcl_error *error);

#endif
