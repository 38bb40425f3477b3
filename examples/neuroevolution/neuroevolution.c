/*
 * Evolves small networks that tell the inside of a circle from the outside. The first layer of the
 * whole population is one matrix product. Usage: neuroevolution [GENERATIONS]
 */
#include "output_layer.cl.h"

#include <fitcl/fitcl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { INPUTS = 3, HIDDEN = 8, POINTS = 200, GENES = HIDDEN * INPUTS + HIDDEN, NETWORKS = 64 };

static float points[POINTS][INPUTS], labels[POINTS];

static void show_notice(fitcl_log_level level, const char *message, void *user)
{
    (void)user;
    if (level <= FITCL_LOG_NOTICE)
        fprintf(stderr, "%s\n", message);
}

static fitcl_evaluator *create_evaluator(fitcl_error *error)
{
    const fitcl_stages stages = FITCL_STAGES(
        FITCL_PRODUCT(FITCL_ARGUMENTS(FITCL_ARG("left", FITCL_GENOMES),
                                      FITCL_ARG("right", FITCL_DATA, FITCL_VALUES(points),
                                                .rows = POINTS, .columns = INPUTS),
                                      FITCL_ARG("product", FITCL_SCRATCH, .buffer = "sums")),
                      .rows = HIDDEN, .inner = INPUTS, .columns = POINTS, .right_transposed = true),
        {.kernel = "output_layer",
         .source = output_layer_cl,
         .defines = FITCL_DEFINES({"HIDDEN", .value = HIDDEN}, {"POINTS", .value = POINTS}),
         .arguments = FITCL_ARGUMENTS(
             FITCL_ARG("genomes", FITCL_GENOMES), FITCL_ARG("count", FITCL_COUNT),
             FITCL_ARG("sums", FITCL_INPUT),
             FITCL_ARG("labels", FITCL_DATA, FITCL_VALUES(labels), .size.fixed = POINTS),
             FITCL_ARG("errors", FITCL_RESULT, .type = FITCL_F32))});
    return fitcl_evaluator_create(FITCL_OPTIONS(.log = show_notice),
                                  FITCL_DESCRIPTOR(.genes = GENES, .stages = stages), error);
}

/* The same score in plain C. */
static double reference_error(const float *genome)
{
    double error = 0;
    for (int point = 0; point < POINTS; point++) {
        double output = 0;
        for (int unit = 0; unit < HIDDEN; unit++) {
            double sum = 0;
            for (int input = 0; input < INPUTS; input++)
                sum += genome[unit * INPUTS + input] * points[point][input];
            output += genome[HIDDEN * INPUTS + unit] * fmax(sum, 0);
        }
        error += pow(output - labels[point], 2);
    }
    return error / POINTS;
}

/* ---- The caller's own algorithm: the best network stays, and its mutants replace the rest. ----
 */

static float random_between(double low, double high)
{
    return (float)(low + (high - low) * drand48());
}

static void breed(float (*genomes)[GENES], int best)
{
    for (int gene = 0; gene < GENES; gene++) {
        float parent = genomes[0][gene] = genomes[best][gene];
        for (int child = 1; child < NETWORKS; child++)
            genomes[child][gene] = parent + random_between(-0.2, 0.2) * (float)child / NETWORKS;
    }
}

int main(int argc, char **argv)
{
    fitcl_prepare_process();
    for (int i = 0; i < POINTS; i++) {
        points[i][0] = random_between(-1, 1);
        points[i][1] = random_between(-1, 1);
        points[i][2] = 1; /* its weight is the unit's bias */
        labels[i] = hypotf(points[i][0], points[i][1]) < 0.8F ? 1 : -1;
    }
    static float genomes[NETWORKS][GENES], errors[NETWORKS];
    fitcl_error error;
    fitcl_evaluator *evaluator = create_evaluator(&error);
    fitcl_status status = evaluator ? FITCL_OK : error.status;
    long generations = argc > 1 ? strtol(argv[1], NULL, 10) : 500;
    int best = 0;
    for (long generation = 0; !status && generation <= generations; generation++) {
        breed(genomes, best);
        status = FITCL_SCORE(evaluator, genomes, NETWORKS, errors, &error);
        for (int i = best = 0; i < NETWORKS; i++)
            best = errors[i] < errors[best] ? i : best;
    }
    fitcl_evaluator_destroy(evaluator);
    if (status) {
        fprintf(stderr, "%s\n%s", error.message, error.log);
        return 1;
    }
    printf("error %.6f, in plain C %.6f\n", errors[best], reference_error(genomes[best]));
    return 0;
}
