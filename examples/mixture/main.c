/* Fits a Gaussian mixture to 40,000 rows, and checks the scores against plain C. */
#include "mixture.c.h"

#include <fitcl/fitcl.h>
#include <math.h>
#include <stdio.h>

enum { GENES = 6, COUNT = 250, ROWS = 40000, GENERATIONS = 40, SAMPLE = 10 };

static float x[ROWS], genomes[COUNT][GENES], scores[COUNT][2];

static void reference(const void *genome, size_t genes, size_t index, double *columns, void *user)
{
    (void)index, (void)user;
    const float *gene = genome;
    columns[0] = 0;
    columns[1] = -INFINITY;
    for (int row = 0; row < ROWS; row++) {
        double density = 0, weights = 0;
        for (size_t j = 0; j < genes; j += 3) {
            double weight = expf(gene[j]), width = expf(gene[j + 2]);
            density += weight / width * exp(-0.5 * pow((x[row] - gene[j + 1]) / width, 2));
            weights += weight;
        }
        double surprise = log(sqrt(2 * M_PI) * weights / (density + 1e-30));
        columns[0] += surprise / ROWS;
        columns[1] = fmax(columns[1], surprise);
    }
}

/* Keeps the best individual in place 0, and makes the others its mutants. */
static void breed(fitcl_random *random, float reach)
{
    int best = 0;
    for (int i = 1; i < COUNT; i++)
        best = scores[i][0] < scores[best][0] ? i : best;
    for (int i = 0; i < COUNT; i++)
        for (int j = 0; j < GENES; j++)
            genomes[i][j] =
                i ? genomes[0][j] + reach * fitcl_random_normal(random) : genomes[best][j];
}

int main(void)
{
    fitcl_prepare_process();
    fitcl_random random = fitcl_random_start(1, 0, 0, 0);
    for (int row = 0; row < ROWS; row++)
        x[row] = row % 4 ? 2 + fitcl_random_normal(&random) : -2 + fitcl_random_normal(&random) / 2;
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        NULL,
        FITCL_FUNCTION(.source = mixture_c, .path = "mixture.c", .genes = GENES,
                       .data = FITCL_DATA_SETS(FITCL_DATA_SET("x", x, ROWS))),
        &error);
    const fitcl_batch *batch = FITCL_BATCH(.count = COUNT, .population = FITCL_ARRAY(genomes),
                                           .scores = FITCL_ARRAY(scores));

    bool failed = !evaluator;
    for (int generation = 0; generation < GENERATIONS && !failed; generation++) {
        breed(&random, powf(0.88F, (float)generation));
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
    const float *fit = genomes[0];
    for (int j = 0; j < GENES; j += 3)
        printf("weight %.2f, mean %.1f, width %.1f\n", expf(fit[j]) / (expf(fit[0]) + expf(fit[3])),
               fit[j + 1], expf(fit[j + 2]));
    printf("worst relative difference from C: %.1g\n", worst.relative);
    return 0;
}
