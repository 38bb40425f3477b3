/* What the engine itself costs: bench_engine [overhead] [balance] [bounds] [start] */
#include "engine.h"

#include "engine.cl.h"
#include "seeded.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

workload workload_make(size_t count, size_t genes)
{
    workload made = {NULL, count, genes, bench_allocate(count * genes, sizeof(float)),
                     bench_allocate(count, sizeof(float))};
    uint64_t seed = 1;
    for (size_t i = 0; i < count * genes; i++)
        made.genomes[i] = (float)seeded_uniform(&seed, -1, 1);
    return made;
}

void workload_free(workload *made)
{
    fitcl_evaluator_destroy(made->evaluator);
    free(made->genomes);
    free(made->scores);
}

static fitcl_status specialize(fitcl_target *target, void *user, fitcl_error *error)
{
    const int *rounds = user;
    return fitcl_target_build(
        target,
        FITCL_STAGES({
            .kernel = "squares",
            .defines =
                FITCL_DEFINES({.name = "ROUNDS",
                               .value = rounds ? rounds[fitcl_target_device(target)->index] : 1}),
            .arguments = FITCL_ARGUMENTS(FITCL_ARG("genomes", FITCL_GENOMES),
                                         FITCL_ARG("count", FITCL_COUNT),
                                         FITCL_ARG("scores", FITCL_RESULT, .type = FITCL_F32)),
        }),
        error);
}

fitcl_evaluator *squares_evaluator(const fitcl_options *options, size_t genes, const int *rounds)
{
    fitcl_error error;
    fitcl_evaluator *evaluator =
        fitcl_evaluator_create(options,
                               FITCL_DESCRIPTOR(.source = engine_cl, .genes = genes,
                                                .specialize = specialize, .user = (void *)rounds),
                               &error);
    bench_require(evaluator, &error);
    return evaluator;
}

void workload_run(void *user)
{
    const workload *made = user;
    fitcl_error error;
    bench_require(!fitcl_evaluate(made->evaluator,
                                  FITCL_BATCH(.genomes = made->genomes, .count = made->count,
                                              .fitness = made->scores),
                                  &error),
                  &error);
}

void workload_check(const workload *made)
{
    for (size_t i = 0; i < made->count; i++) {
        double sum = 0;
        for (const float *gene = made->genomes + i * made->genes;
             gene < made->genomes + (i + 1) * made->genes; gene++)
            sum += (double)*gene * *gene;
        if (!(fabs(made->scores[i] - sum) <= 1e-4 * sum)) {
            fprintf(stderr, "individual %zu scores %g, and %g in plain C\n", i, made->scores[i],
                    sum);
            exit(1);
        }
    }
}

int main(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[1], "--first-score") == 0)
        return first_score(argv[2], argv[3]);
    bench_print_devices();
    if (bench_selected(argc, argv, "overhead"))
        bench_overhead();
    if (bench_selected(argc, argv, "balance"))
        bench_balance();
    if (bench_selected(argc, argv, "bounds"))
        bench_bounds();
    if (bench_selected(argc, argv, "start"))
        bench_start();
    return 0;
}
