/*
 * Evolves a four-week shift roster under rules on consecutive shifts (roster_rules.cl). A stage
 * turns each nurse's days into runs on the device, so the rules read like the staff agreement.
 */
#include "roster_rules.cl.h"

#include <fitcl/fitcl.h>
#include <stdio.h>

enum { NURSES = 9, DAYS = 28, SHIFTS = 4, POPULATION = 256, GENERATIONS = 20000 };

typedef struct roster {
    uint8_t shifts[NURSES][DAYS];
} roster;

static fitcl_evaluator *create_evaluator(fitcl_error *error)
{
    const fitcl_stage rules = {
        .kernel = "roster",
        .source = roster_rules_cl,
        .defines =
            FITCL_DEFINES({.name = "NURSES", .value = NURSES}, {.name = "DAYS", .value = DAYS}),
        .arguments =
            FITCL_ARGUMENTS(FITCL_ARG("genomes", FITCL_GENOMES), FITCL_ARG("values", FITCL_INPUT),
                            FITCL_ARG("lengths", FITCL_INPUT), FITCL_ARG("offsets", FITCL_INPUT),
                            FITCL_ARG("count", FITCL_COUNT),
                            FITCL_ARG("penalties", FITCL_RESULT, .type = FITCL_U32)),
    };
    const fitcl_stages stages =
        FITCL_STAGES(FITCL_RLE_RUNS(.segments = FITCL_RLE_ROWS, .columns = DAYS), rules);
    return fitcl_evaluator_create(
        NULL, FITCL_DESCRIPTOR(.gene_type = FITCL_U8, .genes = sizeof(roster), .stages = stages),
        error);
}

/* Over a stretch of days, gives one nurse a new shift or swaps the shifts of two. */
static void mutate(roster *child, fitcl_random *random)
{
    uint8_t *one = child->shifts[fitcl_random_below(random, NURSES)];
    uint8_t *other = child->shifts[fitcl_random_below(random, NURSES)];
    const bool swap = fitcl_random_below(random, 2);
    const uint8_t shift = (uint8_t)fitcl_random_below(random, SHIFTS);
    const uint32_t first = fitcl_random_below(random, DAYS);
    const uint32_t end = first + 1 + fitcl_random_below(random, swap ? DAYS : 3);
    for (uint32_t day = first; day < end && day < DAYS; day++) {
        const uint8_t old = one[day];
        one[day] = swap ? other[day] : shift;
        if (swap)
            other[day] = old;
    }
}

static void print_roster(const roster *best)
{
    for (int nurse = 0; nurse < NURSES; nurse++) {
        printf("nurse %d  ", nurse + 1);
        for (int day = 0; day < DAYS; day++)
            putchar(".ELN"[best->shifts[nurse][day]]);
        putchar('\n');
    }
}

int main(void)
{
    fitcl_prepare_process();
    static roster children[POPULATION];
    uint32_t penalties[POPULATION], penalty = UINT32_MAX;
    roster parent = {0};
    fitcl_random random = fitcl_random_start(1, 0, 0, 0);
    fitcl_error error;
    fitcl_evaluator *evaluator = create_evaluator(&error);
    bool failed = !evaluator;

    /* The best child replaces its parent even when it is worse, which leads out of dead ends. */
    int generation = 0;
    for (; !failed && penalty > 0 && generation < GENERATIONS; generation++) {
        for (int i = 0; i < POPULATION; i++) {
            children[i] = parent;
            do
                mutate(&children[i], &random);
            while (fitcl_random_below(&random, 3) == 0);
        }
        failed = fitcl_evaluate(evaluator,
                                FITCL_BATCH(.count = POPULATION,
                                            .population = FITCL_MEMBER(children, shifts),
                                            .scores = FITCL_ARRAY(penalties)),
                                &error);
        int best = 0;
        for (int i = 1; !failed && i < POPULATION; i++)
            if (penalties[i] < penalties[best])
                best = i;
        parent = children[best];
        penalty = failed ? penalty : penalties[best];
    }
    fitcl_evaluator_destroy(evaluator);
    if (failed) {
        fprintf(stderr, "%s\n%s", error.message, error.log);
        return 1;
    }
    print_roster(&parent);
    printf("penalty %u after %d generations\n", penalty, generation);
    return penalty > 0;
}
