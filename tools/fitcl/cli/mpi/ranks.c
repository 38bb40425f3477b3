/*
 * The ranks of fitcl-mpi. Rank 0 opens the problem and reads the population first, so that a
 * mistake which all ranks would meet is reported once. Only rank 0 prints errors and results.
 */
#include "cli/ranks.h"

#include "problems/fitness_file.h"

#include <fitcl/mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { PAUSE_MICROSECONDS = 2000 };

/* What the other ranks learn from rank 0's files. */
typedef struct briefing {
    bool goes_on;
    size_t genes;
    fitcl_type gene_type;
    uint64_t fingerprint;
} briefing;

static bool briefed;

/* MPI_Bcast would spin on every rank for as long as rank 0 reads or writes. */
static void broadcast(void *data, size_t bytes)
{
    MPI_Request request;
    MPI_Ibcast(data, (int)bytes, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
    for (int done; !MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE) && !done;)
        usleep(PAUSE_MICROSECONDS);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void brief(briefing *news)
{
    broadcast(news, sizeof *news);
    briefed = true;
}

static bool share_devices(cli_call *call, fitcl_error *error)
{
    fitcl_devices_destroy(call->devices);
    call->devices =
        fitcl_mpi_devices(MPI_COMM_WORLD, FITCL_DEVICE_FILTER(.selection = call->selection), error);
    return call->devices != NULL;
}

static fitcl_status open_copy(cli_call *call, const briefing *news, fitcl_error *error)
{
    call->request.note = NULL;
    fitcl_status status = problem_open(&call->problem, &call->request, error);
    if (!status && call->request.fitness)
        fitness_file_set_precision(&call->problem, call->precision);
    if (!status)
        status = problem_shape(&call->problem, news->genes, news->gene_type, error);
    if (!status && call->problem.fingerprint != news->fingerprint)
        return fitcl_fail(error, FITCL_ERROR_FILE,
                          "the problem's files differ from those that rank 0 has read");
    return status;
}

static void follow(cli_call *call)
{
    call->stats_path = NULL;
    briefing news;
    brief(&news);
    if (news.goes_on) {
        fitcl_error error;
        fitcl_options options;
        fitcl_evaluator *evaluator = NULL;
        if (share_devices(call, &error) && !open_copy(call, &news, &error) &&
            cli_options(call, &options))
            evaluator = problem_evaluator(&call->problem, &options, &error);
        fitcl_mpi_join(MPI_COMM_WORLD, evaluator, &error);
        fitcl_evaluator_destroy(evaluator);
    }
    broadcast(&call->status, sizeof call->status);
}

static bool reads_standard_input(const problem_request *request)
{
    for (size_t i = 0; i < request->data_count; i++) {
        const char *equals = strchr(request->data[i], '=');
        if (equals && strcmp(equals, "=-") == 0)
            return true;
    }
    const char *path = request->fitness ? request->fitness : request->instance;
    return path && strcmp(path, "-") == 0;
}

static bool begin(cli_call *call)
{
    /* OpenCL's threads and the library's never call MPI. */
    int provided, rank, ranks;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank > 0) {
        follow(call);
        return false;
    }
    if (ranks == 1 || !reads_standard_input(&call->request))
        return true;
    call->status = cli_usage(call, "with --mpi only the population can come from standard input: "
                                   "every rank reads the problem's files");
    return false;
}

static fitcl_evaluator *create_evaluator(cli_call *call, fitcl_options *options, fitcl_error *error)
{
    const problem *opened = &call->problem;
    brief(&(briefing){true, opened->genes, opened->gene_type, opened->fingerprint});
    bool has_devices = share_devices(call, error);
    options->devices = call->devices;
    fitcl_evaluator *evaluator = has_devices ? problem_evaluator(opened, options, error) : NULL;
    if (!fitcl_mpi_join(MPI_COMM_WORLD, evaluator, error))
        return evaluator;
    fitcl_evaluator_destroy(evaluator);
    return NULL;
}

static void end(int status)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        /* mpirun ends all ranks as soon as one has failed. */
        fflush(stdout);
        if (!briefed)
            brief(&(briefing){.goes_on = false});
        broadcast(&status, sizeof status);
    }
    MPI_Finalize();
}

const ranks_backend ranks_on_mpi = {begin, create_evaluator, end};
