/* A GA loop on a kernel of its own: places 32 queens so that none attacks another. */
#include "queens.cl.h"

#include <fitcl/fitcl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { QUEENS = 32, COUNT = 1024, GENERATIONS = 2000 };

static uint8_t boards[COUNT][QUEENS], children[COUNT][QUEENS];
static int32_t attacks[COUNT];

static int tournament(void)
{
    int a = rand() % COUNT, b = rand() % COUNT;
    return attacks[a] < attacks[b] ? a : b;
}

static void breed(int best)
{
    memcpy(children[0], boards[best], QUEENS);
    for (int i = 1; i < COUNT; i++) {
        memcpy(children[i], boards[i % 4 ? tournament() : best], QUEENS);
        int a = rand() % QUEENS, b = rand() % QUEENS;
        uint8_t row = children[i][a];
        children[i][a] = children[i][b];
        children[i][b] = row;
    }
    memcpy(boards, children, sizeof boards);
}

int main(void)
{
    fitcl_prepare_process();
    const fitcl_descriptor *descriptor = FITCL_DESCRIPTOR(
            .source = queens_cl, .path = "queens.cl", .gene_type = FITCL_U8, .genes = QUEENS,
            .stages = FITCL_STAGES({
                .kernel = "attacks",
                .work = FITCL_WORK(.kind = FITCL_WORK_GROUP_PER_INDIVIDUAL),
                .arguments = FITCL_ARGUMENTS(FITCL_ARG("boards", FITCL_GENOMES),
                                             FITCL_ARG("counts", FITCL_LOCAL, .size.per_item = 1),
                                             FITCL_ARG("scores", FITCL_RESULT, .type = FITCL_I32)),
            }));
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_create(NULL, descriptor, &error);
    bool failed = !evaluator;

    for (int i = 0; i < COUNT; i++)
        for (int column = 0; column < QUEENS; column++)
            boards[i][column] = (uint8_t)((column + i) % QUEENS);
    for (int generation = 1; !failed; generation++) {
        failed = FITCL_SCORE(evaluator, boards, COUNT, attacks, &error);
        int best = 0;
        for (int i = 1; i < COUNT; i++)
            best = attacks[i] <= attacks[best] ? i : best;
        if (!failed && (attacks[best] == 0 || generation == GENERATIONS)) {
            printf("%d attacks after %d generations; rows:", attacks[best], generation);
            for (int column = 0; column < QUEENS; column++)
                printf(" %d", boards[best][column]);
            printf("\n");
            break;
        }
        breed(best);
    }
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    fitcl_evaluator_destroy(evaluator);
    return failed;
}
