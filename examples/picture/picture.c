/*
 * Approximates a picture with translucent ellipses. Candidates are painted and compared on the
 * device; only the winner's pixels come back. Usage: picture WINNER.png [GENERATIONS [TARGET.png]]
 */
#include "ellipses.cl.h"
#include "image.h"

#include <fitcl/fitcl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHAPES = 24, GENES = 8 * SHAPES, CANDIDATES = 8 };

static fitcl_evaluator *create_evaluator(const image *target, fitcl_error *error)
{
    size_t width = target->width, height = target->height;
    const fitcl_defines shape =
        FITCL_DEFINES({"WIDTH", .value = target->width}, {"HEIGHT", .value = target->height});
    const fitcl_stages stages = FITCL_STAGES(
        {.kernel = "paint",
         .defines = shape,
         .work = FITCL_WORK(.extent = {2, {width, height, 1}}, .axis = 1),
         .arguments = FITCL_ARGUMENTS(
             FITCL_ARG("genomes", FITCL_GENOMES), FITCL_ARG("count", FITCL_COUNT),
             FITCL_ARG("canvas", FITCL_RESULT, .type = FITCL_U8, .rows = height, .columns = width,
                       .channels = FITCL_CHANNELS_RGBA, .normalized = true))},
        {.kernel = "compare",
         .defines = shape,
         .work = FITCL_WORK(.kind = FITCL_WORK_GROUP_PER_INDIVIDUAL),
         .arguments = FITCL_ARGUMENTS(FITCL_ARG("canvas", FITCL_INPUT),
                                      FITCL_ARG("target", FITCL_DATA, FITCL_VALUES(target->pixels),
                                                .rows = height, .columns = width,
                                                .channels = FITCL_CHANNELS_RGBA),
                                      FITCL_ARG("sums", FITCL_LOCAL, .size.per_item = 1),
                                      FITCL_ARG("errors", FITCL_RESULT, .type = FITCL_F32))});
    return fitcl_evaluator_create(
        NULL, FITCL_DESCRIPTOR(.source = ellipses_cl, .genes = GENES, .stages = stages), error);
}

/* The same score in plain C. */
static double reference_error(const float *genome, const image *target)
{
    unsigned pixels = target->width * target->height;
    double sum = 0;
    for (unsigned i = 0; i < pixels; i++) {
        unsigned row = i / target->width;
        double x = (i % target->width + 0.5) / target->width, y = (row + 0.5) / target->height;
        double colour[3] = {0.5, 0.5, 0.5};
        for (const float *shape = genome; shape < genome + GENES; shape += 8) {
            double inside = 1 - pow((x - shape[0]) / (shape[2] * shape[2] + 0.01), 2) -
                            pow((y - shape[1]) / (shape[3] * shape[3] + 0.01), 2);
            for (int channel = 0; channel < 3 && inside > 0; channel++)
                colour[channel] +=
                    (shape[4 + channel] - colour[channel]) * shape[7] * fmin(8 * inside, 1);
        }
        for (int channel = 0; channel < 3; channel++)
            sum += pow(rint(255 * colour[channel]) - target->pixels[i][channel], 2);
    }
    return sum / (3.0 * pixels);
}

/* ---- The caller's own algorithm: a hill climber that changes one shape at a time. ---- */

static void mutate(float *genome)
{
    float *shape = genome + 8 * (lrand48() % SHAPES);
    double reach = pow(drand48(), 2);
    for (int gene = 0; gene < 8; gene++)
        if (drand48() < 0.4)
            shape[gene] = (float)fmin(fmax(shape[gene] + reach * (drand48() - 0.5), 0), 1);
}

static fitcl_status climb(fitcl_evaluator *evaluator, float *best, long generations,
                          fitcl_error *error)
{
    float genomes[CANDIDATES][GENES], errors[CANDIDATES], least = INFINITY;
    for (long generation = 0; generation < generations; generation++) {
        for (int i = 0; i < CANDIDATES; i++)
            mutate(memcpy(genomes[i], best, sizeof genomes[i]));
        if (FITCL_SCORE(evaluator, genomes, CANDIDATES, errors, error))
            return error->status;
        for (int i = 0; i < CANDIDATES; i++) {
            if (errors[i] <= least)
                memcpy(best, genomes[i], sizeof genomes[i]);
            least = fminf(least, errors[i]);
        }
    }
    return FITCL_OK;
}

int main(int argc, char **argv)
{
    fitcl_prepare_process();
    static image target, winner;
    if (argc < 2 || argc > 4) {
        fputs("usage: picture WINNER.png [GENERATIONS [TARGET.png]]\n", stderr);
        return 2;
    }
    if (argc < 4)
        image_generate(&target);
    else if (!image_read(&target, argv[3]))
        return 1;
    winner = target;

    float best[GENES], score;
    for (int gene = 0; gene < GENES; gene++)
        best[gene] = (float)drand48() * (gene % 4 < 2 ? 1 : 0.7F);
    fitcl_error error;
    fitcl_evaluator *evaluator = create_evaluator(&target, &error);
    bool failed =
        !evaluator || climb(evaluator, best, argc > 2 ? strtol(argv[2], NULL, 10) : 3000, &error) ||
        fitcl_evaluate(
            evaluator,
            FITCL_BATCH(.count = 1, .population = FITCL_ARRAY(best), .scores = FITCL_ARRAY(&score),
                        .outputs = FITCL_OUTPUTS({.name = "canvas", .values = winner.pixels})),
            &error);
    fitcl_evaluator_destroy(evaluator);
    if (failed) {
        fprintf(stderr, "%s\n%s", error.message, error.log);
        return 1;
    }
    printf("error %.6f, in plain C %.6f\n", score, reference_error(best, &target));
    return image_write(&winner, argv[1]) ? 0 : 1;
}
