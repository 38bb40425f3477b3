/*
 * The whole of mlp against OpenBLAS doing the first layer's product alone. OpenBLAS gets the faster
 * of two ways: one product on all its threads, or one per network from OpenMP's threads. Its sums,
 * finished in double precision, check fitcl's scores.
 */
#include "learning.h"

#include <cblas.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NETWORKS = 256, ROWS = 1024 };

typedef struct networks {
    size_t inputs, hidden, genes;
    float *table, *genomes;
    float *weights; /* the first layers, without gaps */
    float *sums;    /* networks x hidden x rows */
} networks;

static void multiply(const networks *self, size_t first, size_t count)
{
    int inputs = (int)self->inputs;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)(count * self->hidden), ROWS, inputs,
                1, self->weights + first * self->hidden * self->inputs, inputs, self->table,
                inputs + 1, 0, self->sums + first * self->hidden * ROWS, ROWS);
}

static void run_one_product(void *user)
{
    multiply(user, 0, NETWORKS);
}

static void run_product_per_network(void *user)
{
    int threads = openblas_get_num_threads();
    openblas_set_num_threads(1);
#pragma omp parallel for
    for (size_t network = 0; network < NETWORKS; network++)
        multiply(user, network, 1);
    openblas_set_num_threads(threads);
}

static double finish(const networks *self, size_t network)
{
    const float *biases = self->genomes + network * self->genes + self->hidden * self->inputs;
    const float *sums = self->sums + network * self->hidden * ROWS;
    double error = 0;
    for (size_t row = 0; row < ROWS; row++) {
        double miss = biases[2 * self->hidden] - self->table[(row + 1) * (self->inputs + 1) - 1];
        for (size_t unit = 0; unit < self->hidden; unit++)
            miss += biases[self->hidden + unit] * tanhf(sums[unit * ROWS + row] + biases[unit]);
        error += miss * miss;
    }
    return error;
}

static networks make_networks(size_t inputs, size_t hidden)
{
    size_t genes = hidden * (inputs + 2) + 1, layer = hidden * inputs;
    networks self = {inputs,
                     hidden,
                     genes,
                     random_floats(ROWS * (inputs + 1), 1, 3),
                     random_floats(NETWORKS * genes, 0.25, 4),
                     bench_allocate(NETWORKS * layer, sizeof(float)),
                     bench_allocate(NETWORKS * hidden * ROWS, sizeof(float))};
    for (size_t network = 0; network < NETWORKS; network++)
        memcpy(self.weights + network * layer, self.genomes + network * genes,
               layer * sizeof(float));
    return self;
}

void bench_mlp(size_t inputs, size_t hidden, double floor)
{
    printf("mlp: %d networks of %zu inputs and %zu hidden units, %d rows, float32\n", NETWORKS,
           inputs, hidden, ROWS);
    networks data = make_networks(inputs, hidden);
    problem mlp;
    open_on_table(&mlp, (problem_request){.name = "mlp", .hidden = hidden}, data.table, ROWS,
                  inputs + 1, FITCL_F32);
    size_t methods = fitcl_product_available() ? 2 : 1;
    float errors[2][NETWORKS];
    evaluation runs[2];
    for (size_t i = 0; i < methods; i++) {
        fitcl_error error;
        mlp.request.forces_product = i == 1;
        runs[i] = (evaluation){
            problem_evaluator(&mlp, NULL, &error),
            *FITCL_BATCH(.genomes = data.genomes, .count = NETWORKS, .fitness = errors[i])};
        bench_require(runs[i].evaluator != NULL, &error);
    }
    bench_contender contenders[] = {
        {.name = "OpenBLAS, one product", run_one_product, &data},
        {.name = "OpenBLAS, a product per network", run_product_per_network, &data, .openmp = true},
        {.name = "mlp", run_evaluation, &runs[0]},
        {.name = "mlp, forced onto the product stage", run_evaluation, &runs[1]}};
    bench_race(contenders, 2 + methods, 5);
    for (size_t network = 0; network < NETWORKS; network++) {
        double expected = finish(&data, network);
        for (size_t i = 0; i < methods; i++)
            require_agreement(fabs(errors[i][network] / expected - 1) < 1e-4, "mlp");
    }
    double openblas = fmin(contenders[0].seconds, contenders[1].seconds);
    bench_report_ratio("mlp over OpenBLAS", openblas / contenders[2].seconds, floor);
    if (methods == 2)
        bench_report_ratio("forced, over OpenBLAS", openblas / contenders[3].seconds, 0);
    for (size_t i = 0; i < methods; i++)
        fitcl_evaluator_destroy(runs[i].evaluator);
    problem_close(&mlp);
    free(data.table);
    free(data.genomes);
    free(data.weights);
    free(data.sums);
}
