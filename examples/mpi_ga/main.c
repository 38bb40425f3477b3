/* A GA on rank 0 whose fitness is scored by all ranks:  mpirun -n 4 mpi_ga */
#include "rastrigin.c.h"

#include <fitcl/function.h>
#include <fitcl/mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GENES = 16, COUNT = 2048, GENERATIONS = 200 };

static float parents[COUNT][GENES], children[COUNT][GENES], scores[COUNT];

static float between(float low, float high)
{
    return low + (high - low) * (float)rand() / (float)RAND_MAX;
}

static const float *tournament(void)
{
    int a = rand() % COUNT, b = rand() % COUNT;
    return parents[scores[a] < scores[b] ? a : b];
}

static void breed(void)
{
    for (int i = 0; i < COUNT; i++) {
        const float *mother = tournament(), *father = tournament();
        for (int j = 0; j < GENES; j++)
            children[i][j] = rand() % 2 ? mother[j] : father[j];
        if (i % 4 == 0)
            children[i][rand() % GENES] += between(-1, 1);
    }
    memcpy(parents, children, sizeof parents);
}

/* Nothing in here knows of MPI. */
static fitcl_status evolve(fitcl_evaluator *evaluator, fitcl_error *error)
{
    for (int i = 0; i < COUNT; i++)
        for (int j = 0; j < GENES; j++)
            parents[i][j] = between(-5, 5);
    float best = 1e30f;
    for (int generation = 0; generation < GENERATIONS; generation++) {
        if (FITCL_SCORE(evaluator, parents, COUNT, scores, error))
            return error->status;
        for (int i = 0; i < COUNT; i++)
            best = scores[i] < best ? scores[i] : best;
        breed();
    }
    printf("best %g on %zu ranks\n", best, fitcl_evaluator_statistics(evaluator)->ranks);
    return FITCL_OK;
}

int main(int argc, char **argv)
{
    fitcl_prepare_process();
    int provided, rank;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    fitcl_error error;
    fitcl_evaluator *evaluator = NULL;
    fitcl_devices *devices = fitcl_mpi_devices(MPI_COMM_WORLD, NULL, &error);
    if (devices)
        evaluator = fitcl_evaluator_from_function(
            FITCL_OPTIONS(.devices = devices),
            FITCL_FUNCTION(.source = rastrigin_c, .genes = GENES), &error);

    /* The other ranks stay in this call until rank 0 destroys its evaluator. */
    fitcl_status status = fitcl_mpi_join(MPI_COMM_WORLD, evaluator, &error);
    if (rank == 0 && (status || (status = evolve(evaluator, &error))))
        fprintf(stderr, "%s\n%s", error.message, error.log);

    fitcl_evaluator_destroy(evaluator);
    fitcl_devices_destroy(devices);
    MPI_Finalize();
    return status != FITCL_OK;
}
