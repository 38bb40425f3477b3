#include "cli/mpi/collective.h"

#include "base/clock.h"

#include <math.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

/* A rank looks again after a share of the time that it has waited. */
static const double PAUSE_SHARE = 0.0625, SHORTEST_PAUSE = 2e-5, LONGEST_PAUSE = 2e-3;

int collective_rank(void)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

int collective_ranks(void)
{
    int ranks;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    return ranks;
}

void collective_doze(MPI_Request request)
{
    double start = fitcl_now();
    for (int done; !MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE) && !done;) {
        double pause = fmin(PAUSE_SHARE * (fitcl_now() - start), LONGEST_PAUSE);
        if (pause < SHORTEST_PAUSE)
            sched_yield();
        else
            usleep((useconds_t)(1e6 * pause));
    }
}

void collective_broadcast(void *data, size_t bytes, int sender)
{
    MPI_Request request;
    MPI_Ibcast(data, (int)bytes, MPI_BYTE, sender, MPI_COMM_WORLD, &request);
    collective_doze(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

fitcl_status collective_agree(fitcl_status status, fitcl_error *error)
{
    int ranks = collective_ranks(), own = status ? collective_rank() : ranks, first;
    MPI_Request request;
    MPI_Iallreduce(&own, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD, &request);
    collective_doze(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (first == ranks)
        return FITCL_OK;
    if (own == first && first > 0) {
        char host[MPI_MAX_PROCESSOR_NAME];
        int length;
        MPI_Get_processor_name(host, &length);
        const fitcl_error cause = *error;
        (void)fitcl_fail(error, status, "rank %d on %s: %s", first, host, cause.message);
        memcpy(error->log, cause.log, sizeof error->log);
        error->individual = cause.individual;
    }
    collective_broadcast(error, sizeof *error, first);
    return error->status;
}
