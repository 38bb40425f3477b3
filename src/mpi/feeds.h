/*
 * Feeds: the per-generation data that is given as `values`. The caller changes it on rank 0 alone,
 * so it travels with the genomes.
 */
#ifndef FITCL_MPI_FEEDS_H
#define FITCL_MPI_FEEDS_H

#include "evaluator/evaluator.h"
#include "mpi/messages.h"

typedef struct fitcl_mpi_feed {
    const char *values; /* as this rank's descriptor has them */
    size_t bytes;       /* of one individual's if `per_individual`; else of all, with any gaps */
    bool per_individual;
} fitcl_mpi_feed;

/* In the order of their arguments. */
typedef struct fitcl_mpi_feeds {
    fitcl_mpi_feed items[FITCL_MPI_MAX_FEEDS];
    size_t count;
} fitcl_mpi_feeds;

fitcl_status fitcl_mpi_feeds_find(const fitcl_evaluator *evaluator, fitcl_mpi_feeds *feeds,
                                  fitcl_error *error);

#endif
