/*
 * A steady-state GA on an array of structs. Each round replaces a quarter of an island and scores
 * only those members. There are two islands, so the host breeds one while the devices score the
 * other. Prints the best score and its genes.
 */
#include "chain.cl.h"

#include <fitcl/fitcl.h>
#include <stdio.h>

enum { GENES = 12, MEMBERS = 512, FAMILY = 4, CHANGED = MEMBERS / FAMILY, ROUNDS = 1000 };

typedef struct member {
    unsigned born;
    float genes[GENES];
    float score;
} member;

typedef struct island {
    member members[MEMBERS];
    uint32_t changed[CHANGED];
    fitcl_random random;
} island;

static void populate(island *self, uint32_t number)
{
    self->random = fitcl_random_start(1, 0, number, 0);
    for (size_t i = 0; i < MEMBERS; i++)
        for (size_t j = 0; j < GENES; j++)
            self->members[i].genes[j] = -fitcl_random_uniform(&self->random);
}

/* In each family, a child of the best and of a stranger replaces the worst. */
static void breed(island *self, unsigned round)
{
    member *members = self->members;
    for (uint32_t family = 0; family < CHANGED; family++) {
        uint32_t best = family * FAMILY, worst = best;
        for (uint32_t i = family * FAMILY; i < (family + 1) * FAMILY; i++) {
            best = members[i].score < members[best].score ? i : best;
            worst = members[i].score >= members[worst].score ? i : worst;
        }
        const member *mate = &members[fitcl_random_below(&self->random, MEMBERS)];
        for (size_t j = 0; j < GENES; j++) {
            float gene = members[best].genes[j], gap = mate->genes[j] - gene;
            members[worst].genes[j] =
                gene + gap * (0.3f + 0.5f * fitcl_random_normal(&self->random));
        }
        members[worst].born = round;
        self->changed[family] = worst;
    }
}

/* The island belongs to the evaluator until the matching fitcl_wait returns. */
static fitcl_status submit(fitcl_evaluator *evaluator, island *self, bool all, fitcl_error *error)
{
    return fitcl_submit(
        evaluator,
        FITCL_BATCH(.count = MEMBERS, .population = FITCL_MEMBER(self->members, genes),
                    .scores = FITCL_MEMBER(self->members, score),
                    .indices = all ? NULL : self->changed, .index_count = all ? 0 : CHANGED),
        error);
}

static fitcl_status evolve(fitcl_evaluator *evaluator, island islands[2], fitcl_error *error)
{
    fitcl_status status = FITCL_OK;
    for (uint32_t number = 0; number < 2 && !status; number++) {
        populate(&islands[number], number);
        status = submit(evaluator, &islands[number], true, error);
    }
    for (unsigned round = 0; round < ROUNDS && !status; round++) {
        status = fitcl_wait(evaluator, error); /* for the older batch, which is this island's */
        if (!status) {
            breed(&islands[round % 2], round);
            status = submit(evaluator, &islands[round % 2], false, error);
        }
    }
    for (int left = 2; left > 0 && !status; left--)
        status = fitcl_wait(evaluator, error);
    return status;
}

int main(void)
{
    fitcl_prepare_process();
    static island islands[2];
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        NULL, FITCL_FUNCTION(.source = chain_cl, .genes = GENES), &error);
    bool failed = !evaluator || evolve(evaluator, islands, &error);
    fitcl_evaluator_destroy(evaluator);
    if (failed) {
        fprintf(stderr, "%s\n%s", error.message, error.log);
        return 1;
    }

    const member *best = &islands[0].members[0];
    for (size_t number = 0; number < 2; number++)
        for (size_t i = 0; i < MEMBERS; i++)
            if (islands[number].members[i].score < best->score)
                best = &islands[number].members[i];
    printf("%.9g", best->score);
    for (size_t j = 0; j < GENES; j++)
        printf("\t%.9g", best->genes[j]);
    printf("\n");
    return 0;
}
