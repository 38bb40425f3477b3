/* Nonograms: the rows and the columns of a picture are encoded, and compared with the clues. */
#include "base/checked.h"
#include "formats/nonogram_file.h"
#include "nonogram.cl.h"
#include "problems/problem.h"

#include <stdlib.h>

static size_t clue_count(const nonogram_puzzle *puzzle)
{
    return puzzle->offsets[puzzle->height + puzzle->width];
}

static fitcl_status open_puzzle(problem *self, fitcl_error *error)
{
    nonogram_puzzle *puzzle = self->state = calloc(1, sizeof *puzzle);
    if (!puzzle)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory");
    input_file file;
    fitcl_status status = input_read_text(&file, self->request.instance, error);
    if (!status)
        status = nonogram_parse(&file, puzzle, error);
    input_free(&file);
    if (status)
        return status;

    self->genome = GENOME_BITS;
    self->gene_type = FITCL_BIT;
    self->genes = puzzle->width * puzzle->height;
    self->grid_columns = puzzle->width;
    self->has_perfect_score = true;
    problem_fingerprint(self, &puzzle->width, sizeof puzzle->width);
    problem_fingerprint(self, puzzle->offsets,
                        (puzzle->height + puzzle->width + 1) * sizeof *puzzle->offsets);
    problem_fingerprint(self, puzzle->clues, clue_count(puzzle) * sizeof *puzzle->clues);
    return FITCL_OK;
}

static fitcl_status specialize(fitcl_target *target, void *user, fitcl_error *error)
{
    const nonogram_puzzle *puzzle = ((const problem *)user)->state;
    const fitcl_device_info *device = fitcl_target_device(target);
    const size_t lanes = device->gpu_variant ? fitcl_min(32, device->max_group_size) : 1;
    const fitcl_stage compare = {
        .kernel = "nonogram",
        .source = nonogram_cl,
        .path = "nonogram.cl",
        .work = FITCL_WORK(.kind = FITCL_WORK_GROUP_PER_INDIVIDUAL, .group = {1, {lanes, 1, 1}}),
        .arguments = FITCL_ARGUMENTS(
            FITCL_ARG("row_values", FITCL_INPUT), FITCL_ARG("row_lengths", FITCL_INPUT),
            FITCL_ARG("row_offsets", FITCL_INPUT), FITCL_ARG("column_values", FITCL_INPUT),
            FITCL_ARG("column_lengths", FITCL_INPUT), FITCL_ARG("column_offsets", FITCL_INPUT),
            FITCL_ARG("clues", FITCL_DATA, .type = FITCL_U32, .values = puzzle->clues,
                      .size.fixed = fitcl_max(clue_count(puzzle), 1)),
            FITCL_ARG("clue_offsets", FITCL_DATA, .type = FITCL_U32, .values = puzzle->offsets,
                      .size.fixed = puzzle->height + puzzle->width + 1),
            FITCL_ARG("width", FITCL_SCALAR, .number = (double)puzzle->width),
            FITCL_ARG("height", FITCL_SCALAR, .number = (double)puzzle->height),
            FITCL_ARG("count", FITCL_COUNT),
            FITCL_ARG("distances", FITCL_RESULT, .type = FITCL_U32)),
    };
    return fitcl_target_build(
        target,
        FITCL_STAGES(FITCL_RLE_RUNS(.segments = FITCL_RLE_ROWS, .columns = puzzle->width,
                                    .values = "row_values", .lengths = "row_lengths",
                                    .offsets = "row_offsets"),
                     FITCL_RLE_RUNS(.segments = FITCL_RLE_COLUMNS, .columns = puzzle->width,
                                    .values = "column_values", .lengths = "column_lengths",
                                    .offsets = "column_offsets"),
                     compare),
        error);
}

static void close_puzzle(problem *self)
{
    if (self->state)
        nonogram_free(self->state);
    free(self->state);
}

const problem_kind nonogram_problem = {
    .name = "nonogram",
    .instance = ".non puzzle",
    .genome = "bits, row-major",
    .columns = "distance of the runs from the clues; 0 when solved",
    .open = open_puzzle,
    .close = close_puzzle,
    .specialize = specialize,
};
