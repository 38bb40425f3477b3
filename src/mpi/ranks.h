/* Rank 0's view of the other ranks, and its evaluator's delegate. All on the caller's thread. */
#ifndef FITCL_MPI_RANKS_H
#define FITCL_MPI_RANKS_H

#include "mpi/feeds.h"
#include "mpi/wire.h"

/* A rank's next order travels while it works on one. */
enum { FITCL_MPI_ORDERS_AWAY = 2 };

/* An order that has not been answered, with the memory that its sends read. */
typedef struct fitcl_mpi_parcel {
    fitcl_job *job;
    fitcl_range range;
    double sent; /* 0 if the rank was busy then */
    fitcl_mpi_order order;
    fitcl_spare blocks[FITCL_MPI_BLOCKS], requests;
    int request_count;
} fitcl_mpi_parcel;

typedef struct fitcl_mpi_rank {
    fitcl_scorer scorer;
    int rank;
    size_t device_count;
    fitcl_mpi_card *cards;
    fitcl_mpi_tally *tallies[FITCL_JOBS], *latest; /* by device */
    size_t devices_lost[FITCL_JOBS];
    fitcl_mpi_parcel parcels[FITCL_MPI_ORDERS_AWAY];
    size_t oldest, away;
} fitcl_mpi_rank;

typedef struct fitcl_mpi_ranks {
    fitcl_delegate delegate;
    fitcl_evaluator *evaluator;
    MPI_Comm wire; /* MPI_COMM_NULL once the others have left */
    int finalize_key;
    fitcl_arena arena;
    fitcl_mpi_feeds feeds;
    fitcl_mpi_rank *items; /* from rank 1 on */
    size_t count;

    size_t away;
    MPI_Request listening; /* for `reply`, while anything is away */
    fitcl_mpi_reply reply;
    fitcl_spare rows;
    double last_event;
} fitcl_mpi_ranks;

/* ranks.c */
/* Hands them, and the wire with them, to their evaluator. */
void fitcl_mpi_ranks_install(fitcl_mpi_ranks *ranks);
/* For those that were not installed. Accepts NULL. */
void fitcl_mpi_ranks_free(fitcl_mpi_ranks *ranks);

/* orders.c */
/* How much of the start of `range` goes into one order. */
size_t fitcl_mpi_order_length(const fitcl_mpi_ranks *ranks, const fitcl_scorer *rank,
                              const fitcl_job *job, fitcl_range range);
/* Starts to send the parcel's range of its job. Sends nothing when it fails. */
fitcl_status fitcl_mpi_order_post(const fitcl_mpi_ranks *ranks, int rank, fitcl_mpi_parcel *parcel,
                                  fitcl_error *error);
/* Receives what follows `ranks->reply`, and puts the results where the job wants them. */
fitcl_status fitcl_mpi_reply_receive(fitcl_mpi_ranks *ranks, fitcl_mpi_rank *other,
                                     const fitcl_mpi_parcel *parcel, fitcl_error *error);
/* Has every rank replace data. Returns the first failure. */
fitcl_status fitcl_mpi_order_replacement(const fitcl_mpi_ranks *ranks, const char *name,
                                         const void *values, size_t bytes, fitcl_error *error);

#endif
