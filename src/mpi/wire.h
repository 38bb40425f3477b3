/*
 * Blocks of bytes between ranks, and waiting for them without holding a core. The communicator is
 * the library's own, on which a failure of MPI ends the job, so nothing here returns one.
 */
#ifndef FITCL_MPI_WIRE_H
#define FITCL_MPI_WIRE_H

#include <fitcl/mpi.h>

/* A message is a head, which gives the sizes of the blocks that follow it. */
typedef enum fitcl_wire_tag { FITCL_WIRE_HEAD = 1, FITCL_WIRE_BLOCK } fitcl_wire_tag;

/* Collective: the library's own copy of the caller's communicator. */
fitcl_status fitcl_wire_open(MPI_Comm callers, MPI_Comm *own, fitcl_error *error);

/* How long to sleep before looking again, when nothing has happened for `quiet_seconds`. */
double fitcl_wire_pause(double quiet_seconds);
void fitcl_wire_sleep(double seconds);
void fitcl_wire_await(MPI_Request *request);

/* The requests that posting `bytes` takes. An empty block takes none. */
size_t fitcl_wire_requests(size_t bytes);
/* Starts to send, and returns the first request that is still unused. */
MPI_Request *fitcl_wire_post(MPI_Comm wire, int rank, fitcl_wire_tag tag, const void *data,
                             size_t bytes, MPI_Request *requests);
void fitcl_wire_send(MPI_Comm wire, int rank, fitcl_wire_tag tag, const void *data, size_t bytes);
/* With `data` NULL the bytes are dropped, so that a lack of memory leaves both sides in step. */
void fitcl_wire_receive(MPI_Comm wire, int rank, fitcl_wire_tag tag, void *data, size_t bytes);

/* Puts this rank's number and host in front of the message. */
void fitcl_wire_sign(MPI_Comm wire, fitcl_error *error);

#endif
