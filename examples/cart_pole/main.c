/* Evolves a controller in a noisy simulation, and repeats that simulation in plain C. */
#include "cart_pole.c.h"

#include <fitcl/fitcl.h>
#include <math.h>
#include <stdio.h>

enum { GENES = 4, COUNT = 128, GENERATIONS = 15, SEED = 7, SAMPLE = 16 };
enum { EPISODES = 64, STEPS = 100 };
static const double TICK = 0.02;

static float genomes[COUNT][GENES], seconds[COUNT];

/* The host can make the same draws from the seed, the generation and the individual. */
static void reference(const void *genome, size_t genes, size_t index, double *columns, void *user)
{
    (void)genes, (void)user;
    const float *gain = genome;
    fitcl_random starts = fitcl_random_start(SEED, GENERATIONS, 0, FITCL_STREAM_SHARED);
    fitcl_random gusts =
        fitcl_random_start(SEED, GENERATIONS, (uint32_t)index, FITCL_STREAM_FITNESS);
    columns[0] = 0;
    for (uint32_t episode = 0; episode < EPISODES; episode++) {
        double place = 0, speed = 0, spin = 0, angle = 0.2 * fitcl_random_uniform(&starts) - 0.1;
        gusts.draw = episode * STEPS;
        for (int tick = 0; tick < STEPS; tick++) {
            double push = gain[0] * place + gain[1] * speed + gain[2] * angle + gain[3] * spin;
            push = fmin(fmax(push, -10), 10) + fitcl_random_normal(&gusts);
            place += TICK * speed;
            speed += TICK * push;
            spin += TICK * (9.8 * sin(angle) - push * cos(angle));
            angle += TICK * spin;
            if (fabs(angle) >= 0.2 || fabs(place) >= 2.4)
                break;
            columns[0] += TICK / EPISODES;
        }
    }
}

/* Keeps the best individual in place 0, and makes the others its mutants. */
static void breed(fitcl_random *random)
{
    int best = 0;
    for (int i = 1; i < COUNT; i++)
        best = seconds[i] > seconds[best] ? i : best;
    for (int i = 0; i < COUNT; i++)
        for (int j = 0; j < GENES; j++)
            genomes[i][j] = i ? genomes[0][j] + 3 * fitcl_random_normal(random) : genomes[best][j];
}

int main(void)
{
    fitcl_prepare_process();
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        FITCL_OPTIONS(.seed = SEED),
        FITCL_FUNCTION(.source = cart_pole_c, .path = "cart_pole.c", .genes = GENES), &error);
    const fitcl_batch *batch = FITCL_BATCH(.count = COUNT, .population = FITCL_ARRAY(genomes),
                                           .scores = FITCL_ARRAY(seconds));

    fitcl_random random = fitcl_random_start(SEED, 0, 0, 0);
    bool failed = !evaluator;
    for (int generation = 0; generation < GENERATIONS && !failed; generation++) {
        breed(&random);
        failed = fitcl_evaluate(evaluator, batch, &error);
    }
    fitcl_difference worst = FITCL_INIT(worst);
    failed = failed ||
             fitcl_compare_reference(evaluator, reference, NULL, batch, SAMPLE, &worst, &error);
    fitcl_evaluator_destroy(evaluator);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const float *gain = genomes[0];
    printf("gains %.1f %.1f %.1f %.1f: up for %.1f of %.1f seconds\n", gain[0], gain[1], gain[2],
           gain[3], seconds[0], STEPS * TICK);
    printf("worst relative difference from C: %.1g\n", worst.relative);
    return 0;
}
