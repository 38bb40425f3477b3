#include "inputs.h"

#include "bench.h"
#include "seeded.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CACHE_LINE = 64 };

static double draw_normal(uint64_t *state)
{
    double radius = sqrt(-2 * log(1 - seeded_uniform(state, 0, 1)));
    return radius * cos(seeded_uniform(state, 0, 2 * M_PI));
}

static void draw_permutation(uint64_t *state, double *values, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        size_t other = seeded_below(state, i + 1);
        values[i] = values[other];
        values[other] = (double)i;
    }
}

static double dot(const double *left, const double *right, size_t width)
{
    double sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += left[i] * right[i];
    return sum;
}

/* Gram-Schmidt on normal rows. */
static void draw_rotation(uint64_t *state, double *matrix, size_t width)
{
    for (double *row = matrix; row < matrix + width * width; row += width) {
        for (size_t i = 0; i < width; i++)
            row[i] = draw_normal(state);
        for (const double *earlier = matrix; earlier < row; earlier += width) {
            double overlap = dot(row, earlier, width);
            for (size_t i = 0; i < width; i++)
                row[i] -= overlap * earlier[i];
        }
        double length = sqrt(dot(row, row, width));
        for (size_t i = 0; i < width; i++)
            row[i] /= length;
    }
}

static void draw(uint64_t *state, const recipe *how, double *values, size_t length)
{
    switch (how->kind) {
    case RECIPE_UNIFORM:
        for (size_t i = 0; i < length; i++)
            values[i] = seeded_uniform(state, how->low, how->high);
        break;
    case RECIPE_BOUNDED:
        for (size_t i = 0; i < length; i++)
            values[i] = seeded_uniform(state, how->lows[i], how->highs[i]);
        break;
    case RECIPE_INTEGERS:
        for (size_t i = 0; i < length; i++)
            values[i] = floor(seeded_uniform(state, how->low, how->high + 1));
        break;
    case RECIPE_PERMUTATION:
        for (size_t i = 0; i < length; i += how->width)
            draw_permutation(state, values + i, how->width);
        break;
    case RECIPE_WALK:
        for (size_t i = 0; i < length; i++)
            values[i] = (i ? values[i - 1] : how->start) + how->step * draw_normal(state);
        break;
    case RECIPE_ROTATION:
        draw_rotation(state, values, how->width);
        break;
    }
}

static void store(void *values, fitcl_type type, size_t index, double value)
{
    if (type == FITCL_U8)
        ((uint8_t *)values)[index] = (uint8_t)value;
    else if (type == FITCL_I32)
        ((int32_t *)values)[index] = (int32_t)value;
    else if (type == FITCL_F32)
        ((float *)values)[index] = (float)value;
    else
        ((double *)values)[index] = value;
}

/* Aligned, so that no contender's time depends on where the allocator put its input. */
static void *allocate_aligned(size_t bytes)
{
    void *memory = aligned_alloc(CACHE_LINE, (bytes / CACHE_LINE + 1) * CACHE_LINE);
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

static void *draw_arrays(uint64_t *state, const recipe *how, fitcl_type type, size_t count,
                         size_t length)
{
    void *arrays = allocate_aligned(fitcl_type_bytes(type, count * length));
    double *values = bench_allocate(length, sizeof *values);
    for (size_t array = 0; array < count; array++) {
        draw(state, how, values, length);
        for (size_t i = 0; i < length; i++)
            store(arrays, type, array * length + i, values[i]);
    }
    free(values);
    return arrays;
}

inputs inputs_make(const problem *task)
{
    const baseline *function = task->plain;
    uint64_t state = 1;
    inputs made = {.task = task};
    made.genomes =
        draw_arrays(&state, &task->genes, function->gene_type, task->count, function->genes);
    for (size_t i = 0; i < MOST_TABLES && task->tables[i].name; i++) {
        const table *wanted = &task->tables[i];
        made.tables[made.table_count++] = draw_arrays(
            &state, &wanted->values, function->table_types[i], 1, wanted->rows * wanted->columns);
    }
    return made;
}

void inputs_free(inputs *given)
{
    free(given->genomes);
    for (size_t i = 0; i < given->table_count; i++)
        free(given->tables[i]);
}
