/* What every rank but 0 does once it has joined. */
#ifndef FITCL_MPI_SERVE_H
#define FITCL_MPI_SERVE_H

#include "mpi/feeds.h"
#include "mpi/wire.h"

/* Carries out orders until it is told to leave. Its failures go to rank 0. */
void fitcl_mpi_serve(MPI_Comm wire, fitcl_evaluator *evaluator, const fitcl_mpi_feeds *feeds);

#endif
