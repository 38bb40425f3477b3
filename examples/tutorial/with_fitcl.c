/* The same program with fitcl. Run it in the folder of model.c. */
#include "ga.h"

#include <fitcl/fitcl.h>
#include <stdio.h>
#include <stdlib.h>

static struct day record[DAYS];
static fitcl_evaluator *evaluator;

static void fail(const fitcl_error *error)
{
    fprintf(stderr, "%s\n", error->message);
    exit(EXIT_FAILURE);
}

static void create_evaluator(void)
{
    fitcl_error error;
    evaluator = fitcl_evaluator_from_function(
        FITCL_OPTIONS(.log = fitcl_log_to_stderr),
        FITCL_FUNCTION(.path = "model.c", .entry = "misfit", .genes = GENES,
                       .data = FITCL_DATA_SETS({"record", FITCL_U8, record, DAYS, sizeof *record})),
        &error);
    if (!evaluator)
        fail(&error);
}

static void score_population(struct individual *population)
{
    fitcl_error error;
    const fitcl_batch *batch =
        FITCL_BATCH(.count = SIZE, .genomes = population->genes, .stride = sizeof *population,
                    .fitness = &population->score, .fitness_stride = sizeof *population);
    if (fitcl_evaluate(evaluator, batch, &error))
        fail(&error);
}

static void score_in_c(const void *genome, size_t genes, size_t index, double *score, void *user)
{
    (void)genes, (void)index;
    *score = misfit(genome, user);
}

static void check_scores(const struct individual *population)
{
    fitcl_error error;
    fitcl_difference worst = FITCL_INIT(worst);
    const fitcl_batch *batch =
        FITCL_BATCH(.count = SIZE, .genomes = population->genes, .stride = sizeof *population);
    if (fitcl_compare_reference(evaluator, score_in_c, record, batch, 200, &worst, &error))
        fail(&error);
    printf("%zu of %zu scores differ from C's, by at most %.1g of their size\n", worst.different,
           worst.compared, worst.relative);
    if (worst.relative > 1e-9)
        exit(EXIT_FAILURE);
}

int main(void)
{
    fitcl_prepare_process();
    static struct individual population[SIZE];
    make_record(record);
    create_evaluator();
    randomize(population);
    check_scores(population);
    evolve(population, score_population);
    fitcl_evaluator_destroy(evaluator);
}
