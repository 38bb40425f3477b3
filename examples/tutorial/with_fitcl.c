/* The same program with fitcl. Run it in the folder of its files. */
#include "ga.h"

#include <fitcl/fitcl.h>
#include <stdio.h>
#include <stdlib.h>

static fitcl_evaluator *evaluator;

static void fail(const fitcl_error *error)
{
    fprintf(stderr, "%s\n", error->message);
    exit(EXIT_FAILURE);
}

static void create_evaluator(const fitcl_function *function)
{
    fitcl_error error;
    evaluator =
        fitcl_evaluator_from_function(FITCL_OPTIONS(.log = fitcl_log_to_stderr), function, &error);
    if (!evaluator)
        fail(&error);
}

static void score_population(struct individual *population)
{
    fitcl_error error;
    const fitcl_batch *batch =
        FITCL_BATCH(.count = SIZE, .population = FITCL_MEMBER(population, genes),
                    .scores = FITCL_MEMBER(population, score));
    if (fitcl_evaluate(evaluator, batch, &error))
        fail(&error);
}

static void check_scores(const fitcl_function *function, const struct individual *population)
{
    fitcl_error error;
    fitcl_difference worst = FITCL_INIT(worst);
    const fitcl_batch *batch =
        FITCL_BATCH(.count = SIZE, .population = FITCL_MEMBER(population, genes));
    if (fitcl_compare_native(NULL, function, batch, 200, &worst, &error))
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
    const fitcl_function *function =
        FITCL_FUNCTION(.paths = FITCL_STRINGS("model.c", "record.c"), .setup = "read_record",
                       .entry = "misfit", .genes = GENES);
    create_evaluator(function);
    randomize(population);
    check_scores(function, population);
    evolve(population, score_population);
    fitcl_evaluator_destroy(evaluator);
}
