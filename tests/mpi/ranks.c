/* Runs the scenario that its argument names. test_mpi starts it on three ranks. */
#include "scenario.h"
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int rank;
fitcl_error error;

void fail_at(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: rank %d: not %s; the last error: %s\n", file, line, rank, condition,
            error.message);
    _exit(1);
}

static MPI_Comm group;

static fitcl_status join_group(fitcl_evaluator *evaluator, fitcl_error *why)
{
    return fitcl_mpi_join(group, evaluator, why);
}

/* Each rank draws options of its own. The last ones form the group, whose rank 0 leads. */
static void run_trials(int ranks)
{
    const int place = rank - (3 - ranks);
    MPI_Comm_split(MPI_COMM_WORLD, place < 0 ? MPI_UNDEFINED : 0, rank, &group);
    if (place < 0)
        return;
    trial_coverage coverage = {0};
    for (uint64_t seed = 0; seed < (ranks == 1 ? 1 : 2) * (uint64_t)SUBJECT_KINDS; seed++) {
        const trial next = {seed,
                            1000 * seed + 10 * (uint64_t)ranks + (uint64_t)place,
                            seed % 3 == (uint64_t)place ? 2 : 1,
                            join_group,
                            place == 0,
                            &coverage};
        REQUIRE(!trial_run(&next, &error));
    }
    REQUIRE(place > 0 || coverage.on_last_device > coverage.batches / 4);
    REQUIRE(place > 0 || (coverage.chunked > 0 && coverage.deduplicated > 0));
    MPI_Comm_free(&group);
}

static void any_ranks_give_the_same_bytes(void)
{
    setenv("POCL_DEVICES", "pthread pthread", true);
    for (int ranks = 1; ranks <= 3; ranks++) {
        /* One rank fills the compile caches while the others sleep. */
        MPI_Request request;
        MPI_Ibarrier(MPI_COMM_WORLD, &request);
        for (int done; !MPI_Test(&request, &done, MPI_STATUS_IGNORE) && !done;)
            usleep(5000);
        run_trials(ranks);
    }
}

static void ranks_share_out_the_devices(void)
{
    setenv("POCL_DEVICES", "pthread pthread pthread pthread", true);
    fitcl_devices *devices = fitcl_mpi_devices(
        MPI_COMM_WORLD, FITCL_DEVICE_FILTER(.selection = "all", .keep_duplicates = true), &error);
    REQUIRE(fitcl_devices_count(devices) == (rank == 0 ? 2 : 1));
    REQUIRE(fitcl_devices_info(devices, 0)->index == (unsigned)rank);
    REQUIRE(rank > 0 || fitcl_devices_info(devices, 1)->index == 3);
    fitcl_devices_destroy(devices);
}

#define SCENARIO(name)                                                                             \
    {                                                                                              \
#name, name                                                                                \
    }

static const struct {
    const char *name;
    void (*run)(void);
} scenarios[] = {
    SCENARIO(any_ranks_give_the_same_bytes),
    SCENARIO(ranks_share_out_the_devices),
    SCENARIO(statistics_cover_all_ranks),
    SCENARIO(work_goes_to_whoever_is_free),
    SCENARIO(data_and_generation_follow_rank_0),
    SCENARIO(rank_0_converts_and_applies_the_policy),
    SCENARIO(two_batches_are_in_flight),
    SCENARIO(large_batches_and_genomes_arrive),
    SCENARIO(idle_ranks_sleep),
    SCENARIO(failed_creation_reaches_all_ranks),
    SCENARIO(different_data_is_refused_until_it_is_replaced),
    SCENARIO(failed_batch_reaches_rank_0),
    SCENARIO(cancelling_leaves_the_ranks_usable),
    SCENARIO(each_allocation_may_fail),
    SCENARIO(finalizing_releases_the_ranks),
    SCENARIO(rank_dies),
};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    setenv("FITCL_DEVICES", "0", true);
    size_t found = 0, count = sizeof scenarios / sizeof *scenarios;
    while (found < count && argc == 2 && strcmp(scenarios[found].name, argv[1]) != 0)
        found++;
    REQUIRE(argc == 2 && found < count);
    scenarios[found].run();
    int finalized;
    MPI_Finalized(&finalized);
    if (!finalized)
        MPI_Finalize();
    puts("passed");
    return 0;
}
