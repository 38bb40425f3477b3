/*
 * What ranks say to each other. Rank 0 sends orders, and every other rank answers each in turn.
 * Structs travel as bytes: the ranks run one version of the library on one architecture.
 */
#ifndef FITCL_MPI_MESSAGES_H
#define FITCL_MPI_MESSAGES_H

#include "evaluator/delegate.h"

enum { FITCL_MPI_MAX_FEEDS = 16, FITCL_MPI_MAX_SINKS = FITCL_MAX_OUTPUTS + 1 };

/* A rank's first message. A card for each of its devices follows. The answer is an error record. */
typedef struct fitcl_mpi_greeting {
    fitcl_error error;
    char problem[256]; /* in words; the same on all ranks */
    fitcl_digest data[FITCL_MOST_DIGESTS];
    size_t data_count;
    size_t device_count;
    size_t wave;   /* individuals that give each compute unit of the rank a group */
    double weight; /* of its devices together */
} fitcl_mpi_greeting;

/* The strings of `statistics` and `info` are in the arrays. */
typedef struct fitcl_mpi_card {
    fitcl_device_statistics statistics;
    fitcl_device_info info;
    char name[256], vendor[128], platform[128], version[128], driver[128], extensions[8192];
    char reason[512], left_out[512];
} fitcl_mpi_card;

typedef enum fitcl_mpi_task { FITCL_MPI_SCORE, FITCL_MPI_REPLACE, FITCL_MPI_LEAVE } fitcl_mpi_task;

enum {
    FITCL_MPI_NAMES,   /* of the outputs, or of the data to replace; each with its terminator */
    FITCL_MPI_VALUES,  /* genomes without gaps, or that data */
    FITCL_MPI_INDICES, /* in the population; empty when they count up from `first` */
    FITCL_MPI_OFFSETS, /* of ragged genomes, give or take a constant */
    FITCL_MPI_FEEDS,   /* the first of a block for each */
    FITCL_MPI_BLOCKS = FITCL_MPI_FEEDS + FITCL_MPI_MAX_FEEDS
};

typedef struct fitcl_mpi_order {
    fitcl_mpi_task task;
    uint64_t generation, seed;
    size_t population, first, count;
    size_t sink_count;
    size_t sink_bytes[FITCL_MPI_MAX_SINKS];
    bool ragged[FITCL_MPI_MAX_SINKS];
    size_t block_bytes[FITCL_MPI_BLOCKS];
} fitcl_mpi_order;

/*
 * A fitcl_error follows a failure. After scoring, a tally for each device follows, and then a block
 * for each sink: its rows, or for a ragged one a uint32 length per individual and then the values.
 */
typedef struct fitcl_mpi_reply {
    fitcl_status status;
    double seconds; /* since the order's head arrived */
    size_t devices_lost;
    size_t block_bytes[FITCL_MPI_MAX_SINKS];
} fitcl_mpi_reply;

typedef struct fitcl_mpi_tally {
    size_t individuals, slices;
    double seconds, transfer_seconds;
    uint64_t allocations, allocated_bytes;
    bool left_out;
} fitcl_mpi_tally;

#endif
