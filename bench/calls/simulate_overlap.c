/*
 * Whether uploads overlap with kernels within one batch, on the tests' stand-in for a GPU. Its bus
 * is a model, set here so that the upload takes as long as the kernel. Without any overlap a batch
 * then takes the sum of the two, and with a perfect one half of that.
 */
#include "bench.h"
#include "stand_in.h"

#include <stdio.h>
#include <stdlib.h>

/* Longer genomes make slices beyond the pinned pieces, whose reuse waits for PoCL's one thread. */
enum { COUNT = 327680, GENES = 200, RUNS = 3 };

static double best_seconds(fitcl_evaluator *evaluator, const float *genomes, double *in_kernels)
{
    static float scores[COUNT];
    double best = 0;
    for (int run = 0; run < RUNS; run++) {
        fitcl_error error;
        bench_require(
            !fitcl_evaluate(evaluator,
                            FITCL_BATCH(.genomes = genomes, .count = COUNT, .fitness = scores),
                            &error),
            &error);
        if (run && fitcl_evaluator_statistics(evaluator)->seconds > best)
            continue;
        best = fitcl_evaluator_statistics(evaluator)->seconds;
        *in_kernels = fitcl_evaluator_device_statistics(evaluator, 0)->seconds;
    }
    for (size_t i = 0; i < COUNT; i++)
        if (scores[i] != (float)(i % 7 * GENES))
            exit(1);
    return best;
}

int main(void)
{
    /* One thread plays the GPU, which leaves another core for the host's copy. */
    setenv("POCL_MAX_PTHREAD_COUNT", "1", 1);
    static const char source[] =
        "float fitness(const float *x, int n) { float sum = 0;"
        "for (int j = 0; j < n; j++) sum += sqrtf(x[j] * x[j]); return sum; }";
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        NULL, FITCL_FUNCTION(.source = source, .genes = GENES), &error);
    bench_require(evaluator, &error);
    float *genomes = bench_allocate((size_t)COUNT * GENES, sizeof *genomes);
    for (size_t i = 0; i < (size_t)COUNT * GENES; i++)
        genomes[i] = (float)(i / GENES % 7);

    double kernels, without_bus = best_seconds(evaluator, genomes, &kernels), bus = kernels;
    char rate[32];
    snprintf(rate, sizeof rate, "%.0f", sizeof(float) * COUNT * GENES / bus);
    setenv("STAND_IN_BUS", rate, 1);
    double with_bus = best_seconds(evaluator, genomes, &kernels);
    printf("%d x %d float32 on a simulated GPU, with %zu MiB pinned, in %zu slices\n", COUNT, GENES,
           (size_t)stand_in.gpus->most_pinned_bytes >> 20,
           fitcl_evaluator_statistics(evaluator)->chunks);
    printf("  a batch with a bus that takes no time: %.0f ms\n", 1e3 * without_bus);
    printf("  with a bus that takes %.0f ms: %.0f ms, of which %.0f ms in kernels\n", 1e3 * bus,
           1e3 * with_bus, 1e3 * kernels);
    printf("  share of the bus's time that is hidden: %.0f%%\n",
           100 * (1 - (with_bus - without_bus) / bus));
    fitcl_evaluator_destroy(evaluator);
    free(genomes);
    return 0;
}
