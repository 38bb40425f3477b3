#include "ga.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const struct {
    const char *name;
    double low, high;
} parameters[GENES] = {
    {"thaw", -3, 3},        {"melt rate", 1, 8},   {"capacity", 50, 400},
    {"shape", 1, 5},        {"drying", 0.05, 0.5}, {"seepage", 0.2, 4},
    {"flood level", 5, 50}, {"fast", 0.02, 0.4},   {"slow", 0.005, 0.1},
};

static double uniform(double low, double high)
{
    static unsigned short state[3] = {1, 2, 3};
    return low + (high - low) * erand48(state);
}

void randomize(struct individual *population)
{
    for (int i = 0; i < SIZE; i++)
        for (int j = 0; j < GENES; j++)
            population[i].genes[j] = uniform(parameters[j].low, parameters[j].high);
}

static const struct individual *best_of(const struct individual *population)
{
    const struct individual *best = population;
    for (int i = 1; i < SIZE; i++)
        if (population[i].score < best->score)
            best = &population[i];
    return best;
}

static const double *tournament(const struct individual *population)
{
    const struct individual *first = &population[(int)uniform(0, SIZE)];
    const struct individual *second = &population[(int)uniform(0, SIZE)];
    return first->score < second->score ? first->genes : second->genes;
}

/* The best survives, and each other place goes to a blend of two parents. */
static void breed(struct individual *population)
{
    static struct individual children[SIZE];
    children[0] = *best_of(population);
    for (int i = 1; i < SIZE; i++) {
        const double *mother = tournament(population), *father = tournament(population);
        for (int j = 0; j < GENES; j++) {
            double gene = mother[j] + uniform(-0.4, 1.4) * (father[j] - mother[j]);
            children[i].genes[j] = fmin(fmax(gene, parameters[j].low), parameters[j].high);
        }
    }
    memcpy(population, children, sizeof children);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void evolve(struct individual *population, void (*score_population)(struct individual *))
{
    double seconds = 0;
    for (int generation = 0; generation < GENERATIONS; generation++) {
        if (generation > 0)
            breed(population);
        double start = now();
        score_population(population);
        seconds += now() - start;
    }
    const struct individual *best = best_of(population);
    for (int j = 0; j < GENES; j++)
        printf("%s %.3g%s", parameters[j].name, best->genes[j], j + 1 < GENES ? ", " : "\n");
    printf("misfit %.4f mm, after %.2f s of scoring\n", best->score, seconds);
}
