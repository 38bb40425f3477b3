/* What goes wrong on one rank must end as an error on rank 0, with all ranks still in step. */
#include "scenario.h"

#include <fitcl/function.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

void failed_creation_reaches_all_ranks(void)
{
    for (int culprit = 0; culprit < 3; culprit += 2) {
        probe broken = {.genes = 2,
                        .source = rank == culprit ? "kernel void probe() { oops; }" : NULL};
        probe_create(&broken);
        REQUIRE(fitcl_mpi_join(MPI_COMM_WORLD, broken.evaluator, &error) == FITCL_ERROR_BUILD);
        REQUIRE(strstr(error.log, "oops") && SAYS("rank 2 on ") == (culprit == 2));
        probe_close(&broken);
    }
    probe other = {.genes = rank == 1 ? 3 : 2};
    probe_create(&other);
    REQUIRE(fitcl_mpi_join(MPI_COMM_WORLD, other.evaluator, &error) == FITCL_ERROR_INVALID);
    REQUIRE(SAYS("rank 0 has 2 float32 genes") && SAYS("rank 1 has 3 float32 genes"));
    REQUIRE(fitcl_mpi_join(MPI_COMM_WORLD, rank == 1 ? NULL : other.evaluator, NULL));
    REQUIRE(fitcl_mpi_join(MPI_COMM_NULL, other.evaluator, &error) && SAYS("communicator"));
    probe_close(&other);

    const char *selection = rank == 1 ? "99" : NULL;
    fitcl_devices *devices =
        fitcl_mpi_devices(MPI_COMM_WORLD, FITCL_DEVICE_FILTER(.selection = selection), &error);
    REQUIRE(rank == 1 ? !devices && SAYS("no device 99") : fitcl_devices_count(devices) == 1);
    fitcl_devices_destroy(devices);
}

void different_data_is_refused_until_it_is_replaced(void)
{
    const double a[] = {1, rank == 2 ? 0 : 2}, b[] = {10}, c[] = {100}, changed[] = {200};
    const char *source = "double fitness(const double *x, int n, const double *a, const double *b,"
                         "const double *c) { return *x + a[1] + *b + *c; }";
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        FITCL_OPTIONS(.weights = EQUAL_WEIGHTS),
        FITCL_FUNCTION(.source = source, .genes = 1,
                       .data = FITCL_DATA_SETS(FITCL_DATA_SET("a", a, 2), FITCL_DATA_SET("b", b, 1),
                                               FITCL_DATA_SET("c", c, 1))),
        &error);
    REQUIRE(rank != 1 || !FITCL_SET_DATA(evaluator, "c", changed, 1, &error));
    REQUIRE(!fitcl_mpi_join(MPI_COMM_WORLD, evaluator, &error));
    static double genomes[9000], scores[9000];
    if (rank == 0) {
        REQUIRE(FITCL_SCORE(evaluator, genomes, 9000, scores, &error) && SAYS("\"c\": rank 1 has"));
        REQUIRE(!FITCL_SET_DATA(evaluator, "c", c, 1, &error));
        REQUIRE(FITCL_SCORE(evaluator, genomes, 9000, scores, &error) && SAYS("disagree on \"a\""));
        REQUIRE(!FITCL_SET_DATA(evaluator, "a", a, 2, &error));
        REQUIRE(!FITCL_SCORE(evaluator, genomes, 9000, scores, &error));
        for (size_t i = 0; i < 9000; i++)
            REQUIRE(scores[i] == 112);
    }
    fitcl_evaluator_destroy(evaluator);
}

/* In generation g below 3 rank g fails; in generation 3 all do. */
static fitcl_status fail_in_turn(const fitcl_slice *slice, fitcl_error *why)
{
    if (slice->generation == (uint64_t)rank || slice->generation == 3)
        return fitcl_fail(why, FITCL_ERROR_FILE, "the gate of %d is shut", rank);
    return FITCL_OK;
}

void failed_batch_reaches_rank_0(void)
{
    probe self = {
        .genes = 2, .count = 30000, .gate = fail_in_turn, .options.weights = EQUAL_WEIGHTS};
    if (!probe_lead(&self))
        return;
    REQUIRE(probe_evaluate(&self) == FITCL_ERROR_FILE && SAYS("gate of 0"));
    REQUIRE(probe_evaluate(&self) == FITCL_ERROR_FILE && SAYS("rank 1 on ") && SAYS("gate of 1"));
    REQUIRE(probe_evaluate(&self) == FITCL_ERROR_FILE && SAYS("rank 2 on ") && SAYS("gate of 2"));
    REQUIRE(!strcmp(error.kernel, "probe"));
    REQUIRE(probe_evaluate(&self) == FITCL_ERROR_FILE && SAYS("is shut"));
    REQUIRE(!probe_evaluate(&self) && probe_is_right(&self, self.scores));
    probe_close(&self);
}

static bool goes_on(size_t done, size_t total, void *user)
{
    (void)done, (void)total;
    return *(const bool *)user;
}

void cancelling_leaves_the_ranks_usable(void)
{
    bool allowed = false;
    probe self = {.genes = 2, .count = 400000, .options = {.progress = goes_on, .user = &allowed}};
    if (!probe_lead(&self))
        return;
    REQUIRE(probe_evaluate(&self) == FITCL_ERROR_CANCELLED);
    allowed = true;
    REQUIRE(!probe_evaluate(&self) && probe_is_right(&self, self.scores));
    /* Destroying cancels too. */
    REQUIRE(!fitcl_submit(
        self.evaluator,
        FITCL_BATCH(.genomes = self.genomes, .count = self.count, .fitness = self.scores), &error));
    probe_close(&self);
}

/* The linker sends this program's allocations here. The one that counts down to 0 fails. */
static atomic_int countdown;

void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t size);

void *__wrap_malloc(size_t bytes)
{
    return --countdown == 0 ? NULL : __real_malloc(bytes);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return --countdown == 0 ? NULL : __real_calloc(count, size);
}

static void replace_and_score(probe *self)
{
    const float table[2] = {0, self->offset = 2};
    if (fitcl_evaluator_set_data(self->evaluator, "table", table, sizeof table, &error)) {
        REQUIRE(error.status == FITCL_ERROR_MEMORY);
        REQUIRE(probe_evaluate(self) && SAYS("disagree on \"table\""));
        REQUIRE(!fitcl_evaluator_set_data(self->evaluator, "table", table, sizeof table, &error));
    }
    if (probe_evaluate(self))
        REQUIRE(error.status == FITCL_ERROR_MEMORY && !probe_evaluate(self));
    REQUIRE(probe_is_right(self, self->scores));
}

void each_allocation_may_fail(void)
{
    unsetenv("FITCL_CACHE"); /* the same program is built for each turn */
    for (int culprit = 0; culprit < 2; culprit++) {
        int turn = 0;
        for (int struck = true; struck;) {
            probe self = {.genes = 2, .count = 3000, .options.weights = EQUAL_WEIGHTS};
            probe_create(&self);
            countdown = rank == culprit ? turn + 1 : 0;
            if (fitcl_mpi_join(MPI_COMM_WORLD, self.evaluator, &error))
                REQUIRE(error.status == FITCL_ERROR_MEMORY);
            else if (rank == 0)
                replace_and_score(&self);
            struck = atomic_exchange(&countdown, 0) <= 0;
            probe_close(&self);
            MPI_Bcast(&struck, 1, MPI_INT, culprit, MPI_COMM_WORLD);
            turn++;
        }
        REQUIRE(turn > 10);
    }
}

void finalizing_releases_the_ranks(void)
{
    probe self = {.genes = 2, .count = 90, .options.weights = EQUAL_WEIGHTS};
    if (!probe_lead(&self))
        return;
    REQUIRE(!probe_evaluate(&self));
    MPI_Finalize();
    REQUIRE(!probe_evaluate(&self) && probe_is_right(&self, self.scores));
    REQUIRE(fitcl_evaluator_device_statistics(self.evaluator, 0)->individuals == self.count);
    REQUIRE(!fitcl_mpi_devices(MPI_COMM_WORLD, NULL, &error) && SAYS("MPI is not running"));
    probe_close(&self);
}

static fitcl_status kill_rank_2(const fitcl_slice *slice, fitcl_error *why)
{
    (void)slice, (void)why;
    if (rank == 2)
        raise(SIGKILL);
    return FITCL_OK;
}

void rank_dies(void)
{
    probe self = {.genes = 2, .count = 90, .gate = kill_rank_2, .options.weights = EQUAL_WEIGHTS};
    if (probe_lead(&self)) {
        probe_evaluate(&self);
        puts("the batch ended");
        probe_close(&self);
    }
}
