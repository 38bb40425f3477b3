/*
 * Two ranks against one, and the overheads behind the cost model of docs/mpi.md.
 *
 * The program starts itself under mpirun on two ranks, each bound to a core and with one PoCL
 * thread: once over shared memory and once over TCP on loopback. Both contenders run on rank 0: an
 * evaluator that is alone, and one that rank 1 has joined. Their scores must be the same bytes.
 *
 *   scaling    a heavy fitness, and the same on shorter batches
 *   overheads  with a kernel that does next to nothing, and fixed weights: what rank 1 adds to a
 *              batch of two; rank 0's processor time for each order; and the rate at which genomes
 *              reach rank 1
 */
#include "bench.h"
#include "first_gene.cl.h"
#include "seeded.h"
#include "waves.c.h"

#include <fitcl/mpi.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WAVE_GENES = 16, POINTS = 1024, TURNS = 9 };

static const char UNDER_MPIRUN[] = "BENCH_MPI_RANK";
static int rank;

typedef struct scorer {
    fitcl_evaluator *evaluator;
    float *genomes, *scores;
    size_t count;
    double seconds, kernel_seconds[2], individuals[2]; /* over all batches; the arrays by rank */
} scorer;

static void score(void *user)
{
    scorer *self = user;
    fitcl_error error;
    bench_require(!fitcl_evaluate(self->evaluator,
                                  FITCL_BATCH(.genomes = self->genomes, .count = self->count,
                                              .fitness = self->scores),
                                  &error),
                  &error);
    const fitcl_statistics *overall = fitcl_evaluator_statistics(self->evaluator);
    self->seconds += overall->seconds;
    for (size_t i = 0; i < overall->ranks; i++) {
        const fitcl_device_statistics *device =
            fitcl_evaluator_device_statistics(self->evaluator, i);
        self->kernel_seconds[i] += device->seconds;
        self->individuals[i] += (double)device->individuals;
    }
}

static float *draw(size_t count)
{
    float *values = bench_allocate(count, sizeof *values);
    uint64_t state = count;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)seeded_uniform(&state, -3, 3);
    return values;
}

static fitcl_evaluator *waves_evaluator(void)
{
    float *points = draw(2 * POINTS);
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        NULL,
        FITCL_FUNCTION(.source = waves_c, .genes = WAVE_GENES,
                       .data = FITCL_DATA_SETS(
                           {.name = "points", .values = points, .rows = POINTS, .columns = 2})),
        &error);
    bench_require(evaluator != NULL, &error);
    free(points);
    return evaluator;
}

static fitcl_evaluator *idle_evaluator(size_t genes, double weight, double launch_seconds)
{
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_create(
        FITCL_OPTIONS(.weights = &weight, .launch_seconds = launch_seconds),
        FITCL_DESCRIPTOR(.source = first_gene_cl, .genes = genes,
                         .stages = FITCL_STAGES(
                             {.kernel = "first_gene",
                              .arguments = FITCL_ARGUMENTS(
                                  FITCL_ARG("genomes", FITCL_GENOMES),
                                  FITCL_ARG("stride", FITCL_GENOME_STRIDE),
                                  FITCL_ARG("count", FITCL_COUNT),
                                  FITCL_ARG("scores", FITCL_RESULT, .type = FITCL_F32))})),
        &error);
    bench_require(evaluator != NULL, &error);
    return evaluator;
}

/* The two contenders. */
typedef struct pair {
    scorer alone, joined;
    double alone_seconds, joined_seconds;
} pair;

/* Rank 1 serves, and returns false once rank 0 has called `part`. */
static bool join(pair *self, fitcl_evaluator *alone, fitcl_evaluator *joined)
{
    *self = (pair){.alone.evaluator = alone, .joined.evaluator = joined};
    fitcl_error error;
    bench_require(!fitcl_mpi_join(MPI_COMM_WORLD, joined, &error), &error);
    return rank == 0;
}

static void populate(pair *self, size_t count)
{
    free(self->alone.genomes);
    free(self->alone.scores);
    free(self->joined.scores);
    self->alone = (scorer){.evaluator = self->alone.evaluator, .count = count};
    self->joined = (scorer){.evaluator = self->joined.evaluator, .count = count};
    self->alone.genomes = self->joined.genomes =
        draw(count * fitcl_evaluator_statistics(self->alone.evaluator)->genes);
    self->alone.scores = bench_allocate(count, sizeof(float));
    self->joined.scores = bench_allocate(count, sizeof(float));
}

static void part(pair *self)
{
    fitcl_evaluator_destroy(self->alone.evaluator);
    fitcl_evaluator_destroy(self->joined.evaluator);
    free(self->alone.genomes);
    free(self->alone.scores);
    free(self->joined.scores);
}

static void race(pair *self, size_t count)
{
    populate(self, count);
    bench_contender contenders[] = {{.name = "one rank", .run = score, .user = &self->alone},
                                    {.name = "two ranks", .run = score, .user = &self->joined}};
    bench_race(contenders, 2, TURNS);
    self->alone_seconds = contenders[0].seconds;
    self->joined_seconds = contenders[1].seconds;
    fitcl_error error;
    fitcl_fail(&error, FITCL_ERROR_INVALID, "one rank and two disagree");
    const void *alone = self->alone.scores, *joined = self->joined.scores;
    bench_require(memcmp(alone, joined, count * sizeof(float)) == 0, &error);
}

/* Tells time lost to the spreading from cores that run slower together, as shared ones do. */
static void report_use(const pair *self)
{
    const scorer *joined = &self->joined;
    const double rate_alone = self->alone.individuals[0] / self->alone.kernel_seconds[0];
    for (size_t i = 0; i < 2; i++)
        if (joined->individuals[i] > 0)
            printf("  rank %zu: in kernels %.0f%% of the time, at %.2f of the speed of one alone\n",
                   i, 100 * joined->kernel_seconds[i] / joined->seconds,
                   joined->individuals[i] / joined->kernel_seconds[i] / rate_alone);
}

static void measure_scaling(void)
{
    pair both;
    const size_t counts[] = {131072, 32768, 4096, 256};
    bool leads = join(&both, waves_evaluator(), waves_evaluator());
    for (size_t i = 0; leads && i < sizeof counts / sizeof *counts; i++) {
        printf("%zu individuals, %d waves over %d points\n", counts[i], WAVE_GENES / 2, POINTS);
        race(&both, counts[i]);
        bench_report_ratio("two ranks over one", both.alone_seconds / both.joined_seconds,
                           i == 0 ? 1.8 : 0);
        report_use(&both);
    }
    part(&both);
}

static void measure_batch_overhead(void)
{
    pair both;
    if (join(&both, idle_evaluator(1, 1, 0), idle_evaluator(1, 1, 0))) {
        puts("a batch of two individuals");
        race(&both, 2);
        printf("  added by rank 1: %.0f us a batch\n",
               1e6 * (both.joined_seconds - both.alone_seconds));
    }
    part(&both);
}

static double thread_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

/* Rank 0 weighs next to nothing, and its time limit cuts rank 1's share into the least orders. */
static void measure_order_overhead(void)
{
    pair both;
    if (join(&both, idle_evaluator(1, 1, 0), idle_evaluator(1, rank ? 1 : 1e-9, rank ? 0 : 1e-9))) {
        populate(&both, 200000);
        score(&both.joined);
        double start = thread_seconds();
        score(&both.joined);
        double used = thread_seconds() - start;
        double orders = (double)fitcl_evaluator_device_statistics(both.joined.evaluator, 1)->chunks;
        printf("%.0f least orders\n  each: %.0f us in all, %.1f us of rank 0's processor time\n",
               orders, 1e6 * fitcl_evaluator_statistics(both.joined.evaluator)->seconds / orders,
               1e6 * used / orders);
    }
    part(&both);
}

static void measure_bandwidth(void)
{
    enum { GENES = 1024, COUNT = 32768 };
    pair both;
    if (join(&both, idle_evaluator(GENES, 1, 0), idle_evaluator(GENES, rank ? 1 : 1e-9, 0))) {
        printf("%zu MiB of genomes, all for rank 1\n", sizeof(float) * GENES * COUNT >> 20);
        race(&both, COUNT);
        printf("  %.2f GB/s\n", 1e-9 * sizeof(float) * GENES * COUNT / both.joined_seconds);
    }
    part(&both);
}

static int launch(const char *transports, char **argv)
{
    const char *line[64] = {"mpirun",
                            "-n",
                            "2",
                            "--oversubscribe",
                            "--map-by",
                            "hwthread",
                            "--bind-to",
                            "hwthread",
                            "--mca",
                            "btl",
                            transports,
                            "--mca",
                            "btl_tcp_if_include",
                            "lo",
                            "--use-hwthread-cpus"};
    size_t count = 15;
    /* Open MPI 5 would find no interface at all if this were a flag, and ignores the variable. */
    setenv("OMPI_MCA_oob_tcp_if_include", "lo", true);
    if (geteuid() == 0)
        line[count++] = "--allow-run-as-root";
    for (; *argv && count + 1 < sizeof line / sizeof *line; argv++)
        line[count++] = *argv;
    printf("== transports: %s\n", transports);
    fflush(stdout);
    pid_t child;
    int status = 1;
    if (posix_spawnp(&child, line[0], NULL, NULL, (char *const *)line, environ) != 0)
        fputs("cannot run mpirun\n", stderr);
    else
        waitpid(child, &status, 0);
    return status != 0;
}

int main(int argc, char **argv)
{
    if (!getenv(UNDER_MPIRUN)) {
        setenv(UNDER_MPIRUN, "1", true);
        setenv("POCL_MAX_PTHREAD_COUNT", "1", true);
        setenv("FITCL_DEVICES", "cpu", true);
        return launch("self,vader", argv) || launch("self,tcp", argv);
    }
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        bench_print_devices();
    if (bench_selected(argc, argv, "scaling"))
        measure_scaling();
    if (bench_selected(argc, argv, "overheads")) {
        measure_batch_overhead();
        measure_order_overhead();
        measure_bandwidth();
    }
    MPI_Finalize();
    return 0;
}
