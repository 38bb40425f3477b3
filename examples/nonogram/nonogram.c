/*
 * Draws a random picture, takes its clues with fitcl_rle_encode, and evolves a picture that fits
 * them. Each row is always laid out from its clues, so only the columns need scoring.
 *
 *     nonogram [SEED]
 */
#include "nonogram_rules.cl.h"

#include <fitcl/fitcl.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 15, CELLS = SIDE * SIDE, POPULATION = 256, GENERATIONS = 20000, PATIENCE = 60 };

typedef struct picture {
    uint8_t cells[SIDE][SIDE];
} picture;

/* For each line the lengths of its filled runs, then zeros. */
typedef struct clues {
    uint32_t lines[SIDE][SIDE];
} clues;

static picture draw_discs(fitcl_random *random)
{
    picture drawn = {0};
    for (int disc = 0; disc < 7; disc++) {
        const int x = (int)fitcl_random_below(random, SIDE),
                  y = (int)fitcl_random_below(random, SIDE);
        const int square = 3 + (int)fitcl_random_below(random, 12);
        for (int row = 0; row < SIDE; row++)
            for (int column = 0; column < SIDE; column++)
                drawn.cells[row][column] |=
                    (row - y) * (row - y) + (column - x) * (column - x) <= square;
    }
    return drawn;
}

static fitcl_status take_clues(fitcl_rle *rle, const picture *from, fitcl_rle_segments segments,
                               clues *taken, fitcl_error *error)
{
    uint8_t values[CELLS];
    uint32_t lengths[CELLS], offsets[SIDE + 1];
    const fitcl_status status = fitcl_rle_encode(
        rle,
        FITCL_RLE_ENCODING(.key_bits = 8, .keys.host = from, .count = CELLS, .values.host = values,
                           .lengths.host = lengths, .capacity = CELLS, .genomes = 1,
                           .segments = segments, .columns = SIDE, .offsets.host = offsets),
        NULL, error);
    *taken = (clues){0};
    for (int line = 0; !status && line < SIDE; line++)
        for (uint32_t run = offsets[line], count = 0; run < offsets[line + 1]; run++)
            if (values[run])
                taken->lines[line][count++] = lengths[run];
    return status;
}

static fitcl_evaluator *create_evaluator(const clues *columns, fitcl_error *error)
{
    const fitcl_stage score = {
        .kernel = "distance_from_clues",
        .source = nonogram_rules_cl,
        .defines = FITCL_DEFINES({.name = "SIDE", .value = SIDE}),
        .arguments = FITCL_ARGUMENTS(
            FITCL_ARG("values", FITCL_INPUT), FITCL_ARG("lengths", FITCL_INPUT),
            FITCL_ARG("offsets", FITCL_INPUT),
            FITCL_ARG("clues", FITCL_DATA, FITCL_VALUES(columns->lines), .size.fixed = CELLS),
            FITCL_ARG("count", FITCL_COUNT),
            FITCL_ARG("distances", FITCL_RESULT, .type = FITCL_U32)),
    };
    const fitcl_stages stages =
        FITCL_STAGES(FITCL_RLE_RUNS(.segments = FITCL_RLE_COLUMNS, .columns = SIDE), score);
    return fitcl_evaluator_create(
        NULL, FITCL_DESCRIPTOR(.gene_type = FITCL_U8, .genes = CELLS, .stages = stages), error);
}

/* Any of the layouts that fit the clues, each as likely as the next. */
static void lay_out_row(uint8_t *cells, const uint32_t *clue, fitcl_random *random)
{
    uint32_t blocks = 0, spare = SIDE + 1;
    for (; clue[blocks]; blocks++)
        spare -= clue[blocks] + 1;
    for (int at = 0; at < SIDE; cells[at++] = 0) {
        if (fitcl_random_below(random, blocks + spare) >= blocks) {
            spare--;
            continue;
        }
        for (uint32_t filled = 0; filled < *clue; filled++)
            cells[at++] = 1;
        clue++;
        blocks--;
        if (at == SIDE)
            break;
    }
}

/* The best child replaces its parent. A line that has stopped improving starts afresh. */
static fitcl_status solve(fitcl_evaluator *evaluator, const clues *rows, fitcl_random *random,
                          picture *parent, fitcl_error *error)
{
    static picture children[POPULATION];
    uint32_t distances[POPULATION], record = UINT32_MAX;
    for (int generation = 0, stale = PATIENCE; generation < GENERATIONS; generation++) {
        if (stale == PATIENCE) {
            for (int row = 0; row < SIDE; row++)
                lay_out_row(parent->cells[row], rows->lines[row], random);
            record = UINT32_MAX;
        }
        for (int i = 0; i < POPULATION; i++) {
            children[i] = *parent;
            for (int change = 0; change <= i % 2; change++) {
                const uint32_t row = fitcl_random_below(random, SIDE);
                lay_out_row(children[i].cells[row], rows->lines[row], random);
            }
        }
        const fitcl_status status = fitcl_evaluate(
            evaluator,
            FITCL_BATCH(.count = POPULATION, .population = FITCL_MEMBER(children, cells),
                        .scores = FITCL_ARRAY(distances)),
            error);
        if (status)
            return status;
        int best = 0;
        for (int i = 1; i < POPULATION; i++)
            if (distances[i] < distances[best])
                best = i;
        *parent = children[best];
        if (distances[best] == 0) {
            printf("solved in %d generations\n", generation + 1);
            return FITCL_OK;
        }
        stale = distances[best] < record ? 0 : stale + 1;
        record = stale ? record : distances[best];
    }
    return fitcl_fail(error, FITCL_ERROR_LIMIT, "no solution in %d generations", GENERATIONS);
}

static void print_side_by_side(const picture *left, const picture *right)
{
    printf("%-*s  found\n", SIDE, "drawn");
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++)
            putchar(".#"[left->cells[row][column]]);
        printf("  ");
        for (int column = 0; column < SIDE; column++)
            putchar(".#"[right->cells[row][column]]);
        putchar('\n');
    }
}

int main(int argc, char **argv)
{
    fitcl_prepare_process();
    fitcl_random random = fitcl_random_start(argc > 1 ? strtoull(argv[1], NULL, 10) : 1, 0, 0, 0);
    picture drawn = draw_discs(&random), found;
    clues rows, columns;
    fitcl_error error;
    fitcl_rle *rle = fitcl_rle_create(NULL, &error);
    fitcl_evaluator *evaluator = NULL;
    const bool solved = rle && !take_clues(rle, &drawn, FITCL_RLE_ROWS, &rows, &error) &&
                        !take_clues(rle, &drawn, FITCL_RLE_COLUMNS, &columns, &error) &&
                        (evaluator = create_evaluator(&columns, &error)) &&
                        !solve(evaluator, &rows, &random, &found, &error);
    fitcl_evaluator_destroy(evaluator);
    fitcl_rle_destroy(rle);
    if (solved)
        print_side_by_side(&drawn, &found);
    else
        fprintf(stderr, "%s\n%s", error.message, error.log);
    return !solved;
}
