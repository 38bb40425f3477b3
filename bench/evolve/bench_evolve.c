/*
 * The evolvers. The workloads are quality (or one of its rows, such as nug12), sga and thread_bfe.
 *
 * quality: seeds 1 to 10 with the defaults of `fitcl evolve`, each until its target or its time
 * limit. A time runs from the creation of the evaluator, so the first includes compiling when the
 * caches are cold. The floor is nine seeds in ten.
 *
 * sga: whole generations of 4,096 x 128 Rastrigin, against pagmo's sga with its defaults, which
 * uses one thread and float64. Each run goes on from turn to turn, and turns are about as long.
 * `taskset -c 0` gives fitcl one thread too.
 *
 * thread_bfe: scoring 65,536 x 128 Rastrigin from and to host memory, in float64 on both sides.
 */
#include "bench.h"

#include "base/checked.h"
#include "base/clock.h"
#include "evolve/evolve.h"
#include "made_instances.h"
#include "pagmo_peer.h"
#include "seeded.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { SEEDS = 10, SEEDS_NEEDED = 9, GENES = 128, MEMBERS = 4096, BATCH = 65536 };
enum { OUR_GENERATIONS = 200, SGA_GENERATIONS = 10 }; /* in a turn */
static const double LOOK_SECONDS = 0.1;               /* the command's, for short generations */

typedef struct quality_row {
    const char *name, *problem, *file;
    double optimum, tolerance, seconds;
    instance_maker make; /* stands in for a file that is not there */
    size_t size;
} quality_row;

static const quality_row ROWS[] = {
    {"berlin52", "tsp", "tsplib/berlin52.tsp", 7542, 0, 10, make_lattice_tour, 52},
    {"kroA100", "tsp", "tsplib/kroA100.tsp", 21282, 0.01, 20, make_lattice_tour, 100},
    {"ch150", "tsp", "tsplib/ch150.tsp", 6528, 0.01, 20, make_lattice_tour, 150},
    {"nug12", "qap", "qaplib/nug12.dat", 578, 0, 10, make_assignment, 12},
    {"uf50-01", "maxsat", "cnf/uf50-01.cnf", 0, 0, 10, make_formula, 50},
    {"knapPI_1_100_1000_1", "knapsack", "knapsack/knapPI_1_100_1000_1", 9147, 0, 10, make_knapsack,
     100},
    {"rastrigin-30", "rastrigin", NULL, 1e-3, 0, 10, NULL, 30},
};

static void open_shaped(problem *subject, const char *name, const char *instance, size_t genes,
                        fitcl_type precision)
{
    fitcl_error error;
    bench_require(
        !problem_open(subject, &(problem_request){.name = name, .instance = instance}, &error) &&
            !problem_shape(subject, genes, precision, &error),
        &error);
}

static void start_run(evolution *run, const problem *subject, evolve_settings settings)
{
    fitcl_error error;
    *run = (evolution){0};
    settings.low = subject->low;
    settings.high = subject->high;
    bench_require(!evolve_state_plan(&run->state, subject, settings, &error) &&
                      !evolution_start(run, subject, *FITCL_OPTIONS(.seed = 0), &error) &&
                      !evolution_advance(run, 0, &error),
                  &error);
}

static void report_seeds(const quality_row *row, const problem *subject, double target, bool made)
{
    int reached = 0;
    double total = 0, slowest = 0, generations = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        double start = fitcl_now();
        evolution run;
        fitcl_error error;
        start_run(&run, subject, (evolve_settings){.seed = seed});
        run.state.goal.target = target;
        while (!evolution_is_at_target(&run) && fitcl_now() - start < row->seconds)
            bench_require(!evolution_advance(&run, LOOK_SECONDS, &error), &error);
        double seconds = fitcl_now() - start;
        reached += ranking_reaches(&run.order, run.state.best, target) && seconds <= row->seconds;
        total += seconds;
        slowest = fmax(slowest, seconds);
        generations += (double)run.state.generation;
        evolution_free(&run);
    }
    printf("  %-20s %8g %5.0f s %4d/%d %7.3f s %7.3f s %11.0f%s%s\n", row->name, target,
           row->seconds, reached, SEEDS, total / SEEDS, slowest, generations / SEEDS,
           reached < SEEDS_NEEDED ? "  MISSED" : "",
           made ? "  (a generated instance of its size)" : "");
    fflush(stdout);
}

static void bench_quality(const quality_row *row)
{
    const char *instance = row->file ? bench_data(row->file) : NULL;
    bool made = row->file && !instance;
    double optimum = row->optimum;
    char path[] = "/tmp/fitcl-bench-XXXXXX";
    if (made) {
        FILE *file = fdopen(mkstemp(path), "w");
        bench_require(file != NULL, &(fitcl_error){.message = "cannot write a temporary file"});
        optimum = row->make(file, row->size);
        fclose(file);
        instance = path;
    }
    problem subject;
    open_shaped(&subject, row->problem, instance, row->size, FITCL_TYPE_DEFAULT);
    if (made)
        unlink(path);
    report_seeds(row, &subject, optimum + floor(optimum * row->tolerance), made);
    problem_close(&subject);
}

#if HAVE_PAGMO
static void run_generations(void *user)
{
    evolution *run = user;
    fitcl_error error;
    run->state.goal.generations = run->state.generation + OUR_GENERATIONS;
    while (run->state.generation < run->state.goal.generations)
        bench_require(!evolution_advance(run, LOOK_SECONDS, &error), &error);
    bench_require(!evolution_fetch(run, false, &error), &error);
}

static void bench_sga(void)
{
    static const struct {
        const char *name;
        evolve_method method;
        fitcl_type precision;
        double floor;
    } OURS[] = {{"fitcl ga, float64 (like sga)", EVOLVE_GENETIC, FITCL_F64, 0},
                {"fitcl ga, float32", EVOLVE_GENETIC, FITCL_F32, 20},
                {"fitcl de, float32 (the default)", EVOLVE_DIFFERENTIAL, FITCL_F32, 20}};
    enum { COUNT = FITCL_COUNT_OF(OURS) };
    static problem subjects[COUNT];
    static evolution runs[COUNT];
    pagmo_peer *peer = pagmo_peer_create(GENES, MEMBERS, SGA_GENERATIONS, NULL, 0);
    bench_contender contenders[COUNT + 1] = {
        [COUNT] = {"pagmo sga", pagmo_peer_evolve, peer, .seconds = 0}};
    for (size_t i = 0; i < COUNT; i++) {
        open_shaped(&subjects[i], "rastrigin", NULL, GENES, OURS[i].precision);
        start_run(&runs[i], &subjects[i],
                  (evolve_settings){.method = OURS[i].method, .size = MEMBERS});
        contenders[i] = (bench_contender){OURS[i].name, run_generations, &runs[i], .seconds = 0};
    }
    printf("sga: %d x %d Rastrigin, %d generations of fitcl and %d of pagmo\n", MEMBERS, GENES,
           OUR_GENERATIONS, SGA_GENERATIONS);
    bench_race(contenders, COUNT + 1, 5);
    printf("  pagmo sga has reached %.0f\n", pagmo_peer_best(peer));
    for (size_t i = 0; i < COUNT; i++) {
        printf("  %s has reached %.0f after %llu generations\n", OURS[i].name,
               ranking_objective(&runs[i].order, runs[i].state.best),
               (unsigned long long)runs[i].state.generation);
        bench_report_ratio("  its generations per second over sga's",
                           (contenders[COUNT].seconds / SGA_GENERATIONS) /
                               (contenders[i].seconds / OUR_GENERATIONS),
                           OURS[i].floor);
        evolution_free(&runs[i]);
        problem_close(&subjects[i]);
    }
    pagmo_peer_destroy(peer);
}

typedef struct scoring {
    fitcl_evaluator *evaluator;
    double *genomes, *scores;
} scoring;

static void run_scoring(void *user)
{
    const scoring *job = user;
    fitcl_error error;
    bench_require(!fitcl_evaluate(
                      job->evaluator,
                      FITCL_BATCH(.genomes = job->genomes, .count = BATCH, .fitness = job->scores),
                      &error),
                  &error);
}

static void bench_thread_bfe(void)
{
    problem subject;
    fitcl_error error;
    open_shaped(&subject, "rastrigin", NULL, GENES, FITCL_F64);
    scoring job = {problem_evaluator(&subject, NULL, &error),
                   bench_allocate((size_t)BATCH * GENES, sizeof(double)),
                   bench_allocate(BATCH, sizeof(double))};
    bench_require(job.evaluator != NULL, &error);
    uint64_t seed = 1;
    for (size_t i = 0; i < (size_t)BATCH * GENES; i++)
        job.genomes[i] = seeded_uniform(&seed, subject.low, subject.high);
    pagmo_peer *peer = pagmo_peer_create(GENES, 0, 0, job.genomes, BATCH);

    printf("thread_bfe: %d x %d Rastrigin, float64\n", BATCH, GENES);
    bench_contender contenders[] = {{"fitcl", run_scoring, &job, .seconds = 0},
                                    {"pagmo thread_bfe", pagmo_peer_score, peer, .seconds = 0}};
    bench_race(contenders, 2, 7);
    for (size_t i = 0; i < BATCH; i++)
        bench_require(fabs(job.scores[i] / pagmo_peer_scores(peer)[i] - 1) < 1e-12,
                      &(fitcl_error){.message = "fitcl and pagmo disagree"});
    bench_report_ratio("fitcl over thread_bfe", contenders[1].seconds / contenders[0].seconds, 0);
    pagmo_peer_destroy(peer);
    fitcl_evaluator_destroy(job.evaluator);
    problem_close(&subject);
    free(job.genomes);
    free(job.scores);
}
#endif

int main(int argc, char **argv)
{
    bench_print_devices();
    bool headed = false;
    for (size_t i = 0; i < FITCL_COUNT_OF(ROWS); i++) {
        if (!bench_selected(argc, argv, "quality") && !bench_selected(argc, argv, ROWS[i].name))
            continue;
        if (!headed)
            puts("quality:                 target   limit reached      mean   slowest generations");
        headed = true;
        bench_quality(&ROWS[i]);
    }
#if HAVE_PAGMO
    if (bench_selected(argc, argv, "sga"))
        bench_sga();
    if (bench_selected(argc, argv, "thread_bfe"))
        bench_thread_bfe();
#else
    puts("sga and thread_bfe are left out: this build has no pagmo");
#endif
    return 0;
}
