/*
 * The ranks of fitcl-mpi. Rank 0 opens the problem and reads the population first, so that a
 * mistake which all ranks would meet is reported once. Only rank 0 prints errors and results.
 */
#include "cli/ranks.h"

#include "base/checked.h"
#include "cli/mpi/collective.h"
#include "cli/mpi/islands.h"
#include "problems/fitness_file.h"

#include <fitcl/mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum rank_task { GO_HOME, SCORE, EVOLVE } rank_task;

/* What the other ranks learn from rank 0's files. */
typedef struct briefing {
    rank_task task;
    bool maximize, permutes, prefers_cpu;
    size_t genes;
    fitcl_type gene_type;
    uint64_t fingerprint;
    size_t state_bytes; /* of the setup, which only rank 0 runs; they follow */
} briefing;

static bool briefed;

static void brief(briefing *news)
{
    collective_broadcast(news, sizeof *news, 0);
    briefed = true;
}

static uint64_t fingerprint_of(const problem *opened)
{
    uint64_t all = opened->fingerprint;
    for (size_t i = 0; i < opened->includes.count; i++)
        all = 31 * all + opened->includes.hashes[i];
    return all;
}

static void share_state(void *state, size_t bytes)
{
    enum { PIECE_BYTES = 1 << 28 };
    for (size_t sent = 0; sent < bytes; sent += PIECE_BYTES)
        collective_broadcast((char *)state + sent, fitcl_min(bytes - sent, PIECE_BYTES), 0);
}

static void *receive_state(size_t bytes)
{
    void *state = bytes ? malloc(bytes) : NULL;
    if (bytes && !state) {
        fputs("fitcl: a rank has no memory for the setup's state\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, CLI_FAILURE);
    }
    share_state(state, bytes);
    return state;
}

static void brief_on(const cli_call *call, rank_task task)
{
    const problem *opened = &call->problem;
    const fitcl_function function =
        opened->request.setup ? fitness_file_function(opened) : (fitcl_function){0};
    brief(&(briefing){task, opened->maximize, opened->genome == GENOME_PERMUTATION,
                      call->prefers_cpu, opened->genes, opened->gene_type, fingerprint_of(opened),
                      function.state_bytes});
    share_state((void *)function.state, function.state_bytes);
}

static bool share_devices(cli_call *call, fitcl_error *error)
{
    fitcl_devices_destroy(call->devices);
    call->devices =
        fitcl_mpi_devices(MPI_COMM_WORLD, FITCL_DEVICE_FILTER(.selection = call->selection), error);
    return call->devices != NULL;
}

/* Takes over `*state` if it gets that far. */
static fitcl_status open_copy(cli_call *call, const briefing *news, void **state,
                              fitcl_error *error)
{
    call->request.note = NULL;
    fitcl_status status = problem_open(&call->problem, &call->request, error);
    if (!status && call->request.fitness)
        fitness_file_set_precision(&call->problem, call->precision);
    if (!status && news->maximize && !call->problem.maximize)
        problem_maximize(&call->problem);
    if (!status && news->permutes && call->request.fitness)
        status = fitness_file_permute(&call->problem, news->genes, error);
    if (!status)
        status = problem_shape(&call->problem, news->genes, news->gene_type, error);
    if (!status && *state && call->request.fitness) {
        fitness_file_take_state(&call->problem, *state, news->state_bytes);
        *state = NULL;
    }
    if (!status && fingerprint_of(&call->problem) != news->fingerprint)
        return fitcl_fail(error, FITCL_ERROR_FILE,
                          "the problem's files differ from those that rank 0 has read");
    return status;
}

static void follow(cli_call *call)
{
    call->stats_path = NULL;
    briefing news;
    brief(&news);
    void *state = receive_state(news.state_bytes);
    if (news.prefers_cpu)
        (void)cli_prefer_cpu(call);
    fitcl_error error;
    fitcl_options options = {0};
    bool ready = news.task != GO_HOME && share_devices(call, &error) &&
                 !open_copy(call, &news, &state, &error) && cli_options(call, &options);
    free(state);
    if (news.task == EVOLVE) {
        islands_follow(ready ? &call->problem : NULL, options, &error);
    } else if (news.task == SCORE) {
        fitcl_evaluator *evaluator =
            ready ? problem_evaluator(&call->problem, &options, &error) : NULL;
        fitcl_mpi_join(MPI_COMM_WORLD, evaluator, &error);
        fitcl_evaluator_destroy(evaluator);
    }
    collective_broadcast(&call->status, sizeof call->status, 0);
}

static bool reads_standard_input(const problem_request *request)
{
    for (size_t i = 0; i < request->data_count; i++) {
        const char *equals = strchr(request->data[i], '=');
        if (equals && strcmp(equals, "=-") == 0)
            return true;
    }
    for (size_t i = 0; i < request->further_file_count; i++)
        if (strcmp(request->further_files[i], "-") == 0)
            return true;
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
    brief_on(call, SCORE);
    bool has_devices = share_devices(call, error);
    options->devices = call->devices;
    fitcl_evaluator *evaluator =
        has_devices ? problem_evaluator(&call->problem, options, error) : NULL;
    if (!fitcl_mpi_join(MPI_COMM_WORLD, evaluator, error))
        return evaluator;
    fitcl_evaluator_destroy(evaluator);
    return NULL;
}

static fitcl_status start_evolution(cli_call *call, evolution *run, fitcl_options options,
                                    fitcl_error *error)
{
    brief_on(call, EVOLVE);
    bool has_devices = share_devices(call, error);
    options.devices = call->devices;
    return islands_lead(run, has_devices ? &call->problem : NULL, options, error);
}

static void end(int status)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        /* mpirun ends all ranks as soon as one has failed. */
        fflush(stdout);
        if (!briefed)
            brief(&(briefing){.task = GO_HOME});
        collective_broadcast(&status, sizeof status, 0);
    }
    MPI_Finalize();
}

const ranks_backend ranks_on_mpi = {begin, create_evaluator, start_evolution, end};
