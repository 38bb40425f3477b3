/* A GA loop on a fitness function: fits a * exp(-b t) * sin(c t) to a table. */
#include <fitcl/fitcl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { GENES = 3, COUNT = 1024, GENERATIONS = 200, ROWS = 200 };

static const char source[] =
    "float term(const float *x, int row, const float *t, const float *y) {\n"
    "    float miss = x[0] * expf(-x[1] * t[row]) * sinf(x[2] * t[row]) - y[row];\n"
    "    return miss * miss;\n"
    "}\n";

static float genomes[COUNT][GENES], children[COUNT][GENES], errors[COUNT], t[ROWS], y[ROWS];

int main(void)
{
    fitcl_prepare_process();
    for (int row = 0; row < ROWS; row++) {
        t[row] = 0.025F * (float)row;
        y[row] = 2 * expf(-0.5F * t[row]) * sinf(3 * t[row]);
    }
    fitcl_data_sets data =
        FITCL_DATA_SETS(FITCL_DATA_SET("t", t, ROWS), FITCL_DATA_SET("y", y, ROWS));
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        NULL, FITCL_FUNCTION(.source = source, .genes = GENES, .data = data), &error);

    fitcl_random random = fitcl_random_start(1, 0, 0, 0);
    for (int i = 0; i < COUNT * GENES; i++)
        children[i / GENES][i % GENES] = 5 * fitcl_random_uniform(&random);
    for (int generation = 0; generation < GENERATIONS; generation++) {
        memcpy(genomes, children, sizeof genomes);
        if (!evaluator || FITCL_SCORE(evaluator, genomes, COUNT, errors, &error)) {
            fprintf(stderr, "%s\n", error.message);
            fitcl_evaluator_destroy(evaluator);
            return 1;
        }
        /* Each child mutates the winner of a tournament, by less and less. */
        float reach = 0.5F * powf(0.96F, (float)generation);
        for (int i = 0; i < COUNT; i++) {
            uint32_t a = fitcl_random_below(&random, COUNT), b = fitcl_random_below(&random, COUNT);
            const float *parent = genomes[errors[a] < errors[b] ? a : b];
            for (int j = 0; j < GENES; j++)
                children[i][j] = fabsf(parent[j] + reach * fitcl_random_normal(&random));
        }
    }
    int best = 0;
    for (int i = 1; i < COUNT; i++)
        best = errors[i] < errors[best] ? i : best;
    const float *fit = genomes[best];
    printf("%.2f exp(-%.2f t) sin(%.2f t), error %.1g\n", fit[0], fit[1], fit[2], errors[best]);
    fitcl_evaluator_destroy(evaluator);
    return 0;
}
