/*
 * bench_call FILE GENES COUNT CALLS: the C side of overhead.py. For each line of its input it makes
 * that many calls on genes that are all 0.5, and prints their seconds and the first score.
 */
#include "base/clock.h"
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 5)
        return fputs("usage: bench_call FILE GENES COUNT CALLS\n", stderr), 2;
    fitcl_prepare_process();
    const size_t genes = strtoul(argv[2], NULL, 10), count = strtoul(argv[3], NULL, 10),
                 calls = strtoul(argv[4], NULL, 10);
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        BENCH_OPTIONS(), FITCL_FUNCTION(.path = argv[1], .genes = genes), &error);
    bench_require(evaluator, &error);
    float *genomes = bench_allocate(count * genes, sizeof *genomes);
    float *scores = bench_allocate(count, sizeof *scores);
    for (size_t i = 0; i < count * genes; i++)
        genomes[i] = 0.5F;
    const fitcl_batch *batch = FITCL_BATCH(.genomes = genomes, .count = count, .fitness = scores,
                                           .gene_type = FITCL_F32, .fitness_type = FITCL_F32);
    while (getchar() == '\n') {
        const double start = fitcl_now();
        for (size_t call = 0; call < calls; call++)
            bench_require(!fitcl_evaluate(evaluator, batch, &error), &error);
        printf("%.9f %.9g\n", fitcl_now() - start, scores[0]);
        fflush(stdout);
    }
    fitcl_evaluator_destroy(evaluator);
    free(genomes);
    free(scores);
}
