/*
 * fitcl evolve on problems as users bring them. The workloads are optima, fronts and large, or one
 * of their rows. Seeds 1 to 10 run the command itself with its defaults, so a time includes
 * starting it, and the first includes compiling when the caches are cold. The floor is nine seeds
 * in ten within ten seconds each.
 *
 * optima: until a target that lies a tolerance above the known optimum.
 *
 * fronts: 1,000 generations, against pagmo's NSGA-II with its defaults and the same population in
 * ten times as long. IGD is the mean distance from a point of the true front to the nearest found.
 *
 * large: the time of a generation of 10,000 members, and of 1,000 to show how it grows.
 */
#include "bench.h"

#include "base/checked.h"
#include "base/clock.h"
#include "pagmo_peer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SEEDS = 10, SEEDS_NEEDED = 9, LIMIT_SECONDS = 10, SIZE = 256, PAGMO_FACTOR = 10 };
enum { MOST_NUMBERS = 1 << 15, TRUE_STEPS = 8000, SPHERE_POINTS = 5000 };

typedef struct numbers {
    double values[MOST_NUMBERS];
    size_t count;
} numbers;

/* Returns the seconds that it took. `input` is a command whose output it gets. */
static double evolve(const char *input, const char *flags, int seed, numbers *printed)
{
    char command[1024];
    snprintf(command, sizeof command,
             "cd \"$BENCH_SOURCE\" && %s | \"$BENCH_FITCL\" evolve %s --seed %d",
             input ? input : ":", flags, seed);
    double start = fitcl_now();
    FILE *output = popen(command, "r"); /* NOLINT(cert-env33-c) */
    char word[64];
    for (printed->count = 0; output && fscanf(output, "%63s", word) == 1;)
        if (printed->count < MOST_NUMBERS)
            printed->values[printed->count++] = strtod(word, NULL);
    bench_require(output && pclose(output) == 0 && printed->count > 0,
                  &(fitcl_error){.message = "fitcl evolve failed"});
    return fitcl_now() - start;
}

static int ascending(const void *first, const void *second)
{
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

/* Sorts them. */
static double median_of(double values[SEEDS])
{
    qsort(values, SEEDS, sizeof *values, ascending);
    return (values[SEEDS / 2 - 1] + values[SEEDS / 2]) / 2;
}

typedef struct optimum_row {
    const char *name, *input, *flags;
    size_t constraints;
    double optimum, tolerance;
} optimum_row;

#define OWN(name)                                                                                  \
    "--fitness bench/evolve/problems/" name ".c --variables bench/evolve/problems/" name ".csv"
#define SHOP(seed)                                                                                 \
    "job_shop_" #seed, "examples/job_shop/make-instance " #seed,                                   \
        "--fitness examples/job_shop/shop.c --data operations=- --permutation --genes 100", 0

/* The shops' optima were proved by the CP-SAT solver of OR-Tools 9.15. */
static const optimum_row OPTIMA[] = {
    {"welded_beam", NULL, OWN("welded_beam"), 7, 1.724852, 0.001},
    {"pressure_vessel", NULL, OWN("pressure_vessel"), 4, 6059.714335, 0.001},
    {SHOP(1), 852, 0.03},
    {SHOP(2), 866, 0.03},
    {SHOP(3), 837, 0.03},
};

static void bench_optimum(const optimum_row *row)
{
    static numbers score;
    char flags[512];
    double target = row->optimum * (1 + row->tolerance), seconds[SEEDS];
    snprintf(flags, sizeof flags, "%s --constraints %zu --target %.17g --time-limit %d", row->flags,
             row->constraints, target, LIMIT_SECONDS);
    int reached = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
        double taken = seconds[seed - 1] = evolve(row->input, flags, seed, &score);
        bool feasible = true;
        for (size_t k = 1; k < score.count; k++)
            feasible &= score.values[k] <= 0;
        bench_require(!feasible || score.values[0] > row->optimum * (1 - 1e-6),
                      &(fitcl_error){.message = "a score is below the known optimum"});
        reached += feasible && score.values[0] <= target && taken <= LIMIT_SECONDS;
    }
    double median = median_of(seconds);
    printf("%-16s within %g%% of %g: %d/%d, median %.2f s, slowest %.2f s%s\n", row->name,
           100 * row->tolerance, row->optimum, reached, SEEDS, median, seconds[SEEDS - 1],
           reached < SEEDS_NEEDED ? "  MISSED" : "");
}

#if HAVE_PAGMO
typedef struct front_row {
    const char *name, *flags;
    unsigned number, genes, objectives; /* of a ZDT problem with two objectives, or else a DTLZ */
} front_row;

static const front_row FRONTS[] = {
    {"zdt1", "--problem zdt1 --genes 30", 1, 30, 2},
    {"zdt3", "--fitness bench/evolve/problems/zdt3.c --genes 30 --bounds 0,1 --objectives 2", 3, 30,
     2},
    {"dtlz2", "--problem dtlz2 --genes 12", 2, 12, 3},
};

/* Even steps of the first objective, or an even spiral over an eighth of the sphere. */
static void find_true_front(const front_row *row, numbers *truth)
{
    double *next = truth->values, lowest = INFINITY;
    for (int step = 0; row->objectives == 2 && step <= TRUE_STEPS; step++) {
        double x = (double)step / TRUE_STEPS;
        double y = 1 - sqrt(x) - (row->number == 3 ? x * sin(10 * M_PI * x) : 0);
        if (y < lowest) {
            *next++ = x;
            *next++ = lowest = y;
        }
    }
    for (int step = 0; row->objectives == 3 && step < SPHERE_POINTS; step++) {
        double z = (step + 0.5) / SPHERE_POINTS, angle = M_PI_2 * fmod(step * (sqrt(5) - 1) / 2, 1);
        *next++ = sqrt(1 - z * z) * cos(angle);
        *next++ = sqrt(1 - z * z) * sin(angle);
        *next++ = z;
    }
    truth->count = (size_t)(next - truth->values);
}

static double igd_of(const numbers *found, const numbers *truth, size_t objectives)
{
    double sum = 0;
    for (size_t i = 0; i < truth->count; i += objectives) {
        double nearest = INFINITY;
        for (size_t j = 0; j < found->count; j += objectives) {
            double squares = 0;
            for (size_t k = 0; k < objectives; k++)
                squares += pow(truth->values[i + k] - found->values[j + k], 2);
            nearest = fmin(nearest, squares);
        }
        sum += sqrt(nearest);
    }
    return sum * (double)objectives / (double)truth->count;
}

static void bench_front(const front_row *row)
{
    static numbers truth, found;
    find_true_front(row, &truth);
    double ours[SEEDS], theirs[SEEDS], seconds[SEEDS], generations[SEEDS];
    int won = 0;
    for (int i = 0; i < SEEDS; i++) {
        seconds[i] = evolve(NULL, row->flags, i + 1, &found);
        ours[i] = igd_of(&found, &truth, row->objectives);
        pagmo_front_run run = {row->number, row->genes,      row->objectives,
                               SIZE,        (unsigned)i + 1, PAGMO_FACTOR * seconds[i]};
        generations[i] = pagmo_peer_front(&run, found.values);
        found.count = (size_t)SIZE * row->objectives;
        theirs[i] = igd_of(&found, &truth, row->objectives);
        won += ours[i] <= theirs[i] && seconds[i] <= LIMIT_SECONDS;
    }
    printf("%-16s as close as NSGA-II: %d/%d; medians: IGD %.5f in %.2f s, against %.5f after %.0f "
           "generations%s\n",
           row->name, won, SEEDS, median_of(ours), median_of(seconds), median_of(theirs),
           median_of(generations), won < SEEDS_NEEDED ? "  MISSED" : "");
}

/* The difference of two runs leaves out the start, and the first generations' small front. */
static void bench_large(const front_row *row, unsigned size)
{
    enum { EARLY = 200, LATE = 700, PAGMO_SECONDS = 5 };
    static numbers found;
    static const int LENGTHS[] = {0, EARLY, LATE};
    double seconds[FITCL_COUNT_OF(LENGTHS)];
    for (size_t i = 0; i < FITCL_COUNT_OF(LENGTHS); i++) {
        char flags[512];
        snprintf(flags, sizeof flags, "%s --size %u --generations %d", row->flags, size,
                 LENGTHS[i]);
        seconds[i] = evolve(NULL, flags, 1, &found);
    }
    pagmo_front_run run = {row->number, row->genes, row->objectives, size, 1, PAGMO_SECONDS};
    double start = fitcl_now(), generations = pagmo_peer_front(&run, found.values);
    printf("%-16s a generation of %u: %.2f ms, NSGA-II %.0f ms\n", row->name, size,
           1e3 * (seconds[2] - seconds[1]) / (LATE - EARLY),
           1e3 * (fitcl_now() - start) / generations);
}
#endif

int main(int argc, char **argv)
{
    setenv("BENCH_SOURCE", BENCH_SOURCE, 1);
    setenv("BENCH_FITCL", BENCH_FITCL, 1);
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t i = 0; i < FITCL_COUNT_OF(OPTIMA); i++)
        if (bench_selected(argc, argv, "optima") || bench_selected(argc, argv, OPTIMA[i].name))
            bench_optimum(&OPTIMA[i]);
#if HAVE_PAGMO
    for (size_t i = 0; i < FITCL_COUNT_OF(FRONTS); i++)
        if (bench_selected(argc, argv, "fronts") || bench_selected(argc, argv, FRONTS[i].name))
            bench_front(&FRONTS[i]);
    for (size_t i = 0; bench_selected(argc, argv, "large") && i < FITCL_COUNT_OF(FRONTS); i += 2) {
        bench_large(&FRONTS[i], 1000);
        bench_large(&FRONTS[i], 10000);
    }
#else
    puts("fronts and large are left out: this build has no pagmo");
#endif
    return 0;
}
