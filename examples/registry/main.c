/* registry [NAME]: one hill climber for several problems, of which the command line picks one. */
#include "bit_problems.cl.h"

#include <fitcl/fitcl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BITS = 48, COUNT = 256 };

static fitcl_status add_problem(fitcl_registry *registry, const char *name,
                                const fitcl_argument *data, fitcl_error *error)
{
    fitcl_argument arguments[4] = {FITCL_ARG("genomes", FITCL_GENOMES),
                                   FITCL_ARG("count", FITCL_COUNT),
                                   FITCL_ARG("scores", FITCL_RESULT, .type = FITCL_I32)};
    if (data)
        arguments[3] = *data;
    const fitcl_stage stage = {.kernel = name, .arguments = FITCL_LIST(arguments, data ? 4 : 3)};
    return fitcl_registry_add(registry,
                              FITCL_DESCRIPTOR(.name = name, .source = bit_problems_cl,
                                               .gene_type = FITCL_U8, .genes = BITS,
                                               .stages = FITCL_STAGES(stage)),
                              error);
}

/* The registry copies each descriptor with its data, so these may be local variables. */
static bool add_problems(fitcl_registry *registry, fitcl_error *error)
{
    uint8_t stripes[BITS];
    for (int j = 0; j < BITS; j++)
        stripes[j] = j / 4 % 2;
    const fitcl_argument pattern =
        FITCL_ARG("pattern", FITCL_DATA, FITCL_VALUES(stripes), .size.fixed = BITS);
    return !add_problem(registry, "ones", NULL, error) &&
           !add_problem(registry, "leading_ones", NULL, error) &&
           !add_problem(registry, "matches", &pattern, error);
}

static bool climb(fitcl_evaluator *evaluator, fitcl_error *error)
{
    static uint8_t genomes[COUNT][BITS];
    int32_t scores[COUNT] = {0};
    int best = 0;
    while (scores[best] < BITS) {
        for (int i = 0; i < COUNT; i++) {
            if (i == best)
                continue;
            memcpy(genomes[i], genomes[best], BITS);
            genomes[i][rand() % BITS] ^= 1;
        }
        if (FITCL_SCORE(evaluator, genomes, COUNT, scores, error))
            return false;
        for (int i = 0; i < COUNT; i++)
            best = scores[i] > scores[best] ? i : best;
    }
    for (int j = 0; j < BITS; j++)
        putchar('0' + genomes[best][j]);
    putchar('\n');
    return true;
}

int main(int argc, char **argv)
{
    fitcl_prepare_process();
    fitcl_error error;
    fitcl_registry *registry = fitcl_registry_create(&error);
    /* For a name that it does not know, the registry's message lists those that it does. */
    const fitcl_descriptor *chosen =
        registry && add_problems(registry, &error)
            ? fitcl_registry_find(registry, argc > 1 ? argv[1] : "ones", &error)
            : NULL;
    fitcl_evaluator *evaluator = chosen ? fitcl_evaluator_create(NULL, chosen, &error) : NULL;
    bool succeeded = evaluator && climb(evaluator, &error);
    if (!succeeded)
        fprintf(stderr, "%s\n", error.message);
    fitcl_evaluator_destroy(evaluator);
    fitcl_registry_destroy(registry);
    return !succeeded;
}
