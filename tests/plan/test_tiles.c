/* Launches of every rank, the tile helpers and their example, on a real device. */
#include "stencil.cl.h"
#include "support.h"

#include <unistd.h>

enum { CLAMP, WRAP, CONSTANT, EDGES, OUTSIDE = -7, INDIVIDUALS = 3 };

/* No tile divides its space. With a `group`, one group walks over all tiles of an individual. */
static const struct layout {
    fitcl_grid space;
    fitcl_tile tile;
    fitcl_grid group;
} layouts[] = {
    {{1, {21, 1, 1}}, {{1, {8, 1, 1}}, 3}, {0}},
    {{2, {13, 6, 1}}, {{2, {8, 4, 1}}, 1}, {0}},
    {{3, {5, 4, 3}}, {{3, {4, 3, 2}}, 1}, {1, {7, 1, 1}}},
    {{2, {2, 1, 1}}, {{2, {3, 2, 1}}, 3}, {2, {4, 4, 1}}}, /* the halo wraps more than once */
};

static int32_t cell_at(const int32_t *space, fitcl_grid size, const long position[3], int edge)
{
    long index = 0;
    for (int dimension = 2; dimension >= 0; dimension--) {
        long extent = (long)size.size[dimension], at = position[dimension];
        if (edge == CONSTANT && (at < 0 || at >= extent))
            return OUTSIDE;
        while (at < 0)
            at += edge == WRAP ? extent : 1;
        while (at >= extent)
            at -= edge == WRAP ? extent : 1;
        index = index * extent + at;
    }
    return space[index];
}

static int32_t sum_around(const struct layout *layout, const int32_t *space, long cell, int edge)
{
    long width = (long)layout->space.size[0], height = (long)layout->space.size[1];
    long reach_x = (long)layout->tile.halo;
    long reach_y = layout->space.rank >= 2 ? reach_x : 0;
    long reach_z = layout->space.rank >= 3 ? reach_x : 0;
    int32_t sum = 0, weight = 1;
    for (long dz = -reach_z; dz <= reach_z; dz++)
        for (long dy = -reach_y; dy <= reach_y; dy++)
            for (long dx = -reach_x; dx <= reach_x; dx++) {
                long position[3] = {cell % width + dx, cell / width % height + dy,
                                    cell / width / height + dz};
                sum += weight++ * cell_at(space, layout->space, position, edge);
            }
    return sum;
}

static fitcl_evaluator *create_filter(const struct layout *layout, fitcl_error *error)
{
    size_t cells = fitcl_grid_total(layout->space);
    const fitcl_work *walking = FITCL_WORK(.kind = FITCL_WORK_GROUP_PER_INDIVIDUAL,
                                           .group = layout->group, .tile = layout->tile);
    const fitcl_work *spread =
        FITCL_WORK(.extent = layout->space, .axis = layout->space.rank, .tile = layout->tile);
    fitcl_stages stages = FITCL_STAGES(
        {.kernel = "filter",
         .defines = FITCL_DEFINES({.name = "WIDTH", .value = (int64_t)layout->space.size[0]},
                                  {.name = "HEIGHT", .value = (int64_t)layout->space.size[1]},
                                  {.name = "DEPTH", .value = (int64_t)layout->space.size[2]},
                                  {.name = "WALK", .value = layout->group.rank}),
         .work = layout->group.rank ? walking : spread,
         .arguments = FITCL_ARGUMENTS(
             FITCL_ARG("spaces", FITCL_GENOMES),
             FITCL_ARG("tile", FITCL_LOCAL, .size.per_tile_cell = 1),
             FITCL_ARG("sums", FITCL_RESULT, .type = FITCL_I32, .columns = EDGES * cells))});
    return fitcl_evaluator_create(NULL,
                                  FITCL_DESCRIPTOR(.source = stencil_cl, .gene_type = FITCL_I32,
                                                   .genes = cells, .stages = stages),
                                  error);
}

START_TEST(tiles_match_plain_c_at_every_edge)
{
    const struct layout *layout = &layouts[_i];
    size_t cells = fitcl_grid_total(layout->space);
    int32_t *spaces = test_poisoned(INDIVIDUALS * cells, sizeof *spaces);
    int32_t *sums = test_poisoned(INDIVIDUALS * EDGES * cells, sizeof *sums);
    uint64_t state = 5;
    for (size_t at = 0; at < INDIVIDUALS * cells; at++)
        spaces[at] = (int32_t)seeded_below(&state, 100000);
    fitcl_error error;
    fitcl_evaluator *evaluator = create_filter(layout, &error);
    assert_ok(evaluator, error);
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = spaces, .count = INDIVIDUALS, .fitness = sums),
                              &error),
              error);
    for (size_t at = 0; at < INDIVIDUALS * EDGES * cells; at++)
        ck_assert_int_eq(sums[at], sum_around(layout, spaces + at / cells / EDGES * cells,
                                              (long)(at % cells), (int)(at / cells % EDGES)));
    fitcl_evaluator_destroy(evaluator);
    free(spaces);
    free(sums);
}
END_TEST

START_TEST(a_tile_beyond_local_memory_is_refused)
{
    struct layout huge = {fitcl_grid_2d(4, 4), {fitcl_grid_2d(4, 4), 4000}, fitcl_grid_1d(4)};
    fitcl_error error;
    ck_assert_ptr_null(create_filter(&huge, &error));
    assert_contains(error.message, "local memory");
}
END_TEST

/* Each work-item marks its own place in its individual's row with the rank that it saw. */
static const char marking_source[] =
    "kernel void mark(global const int *genomes, uint count, global int *marks) {\n"
    "    uint rank = get_work_dim();\n"
    "    size_t x = rank > 1 ? get_global_id(0) : 0, y = rank > 2 ? get_global_id(1) : 0;\n"
    "    size_t width = rank > 1 ? 37 : 1, height = rank > 2 ? 3 : 1;\n"
    "    size_t individual = get_global_id(rank - 1);\n"
    "    if (x < width && y < height && individual < count)\n"
    "        marks[(individual * height + y) * width + x] = genomes[individual] + rank;\n"
    "}\n";

START_TEST(planned_launches_cover_the_work_in_every_rank)
{
    enum { COUNT = 7 };
    const fitcl_grid extents[] = {fitcl_grid_1d(1), fitcl_grid_1d(37), fitcl_grid_2d(37, 3)};
    size_t columns = fitcl_grid_total(extents[_i]);
    fitcl_stages stages = FITCL_STAGES(
        {.kernel = "mark",
         .work = FITCL_WORK(.extent = extents[_i], .axis = (unsigned)_i),
         .arguments = FITCL_ARGUMENTS(
             FITCL_ARG("genomes", FITCL_GENOMES), FITCL_ARG("count", FITCL_COUNT),
             FITCL_ARG("marks", FITCL_RESULT, .type = FITCL_I32, .columns = columns))});
    fitcl_error error;
    fitcl_evaluator *evaluator =
        fitcl_evaluator_create(NULL,
                               FITCL_DESCRIPTOR(.source = marking_source, .gene_type = FITCL_I32,
                                                .genes = 1, .stages = stages),
                               &error);
    assert_ok(evaluator, error);
    const int32_t genomes[COUNT] = {10, 20, 30, 40, 50, 60, 70};
    int32_t *marks = test_poisoned(COUNT * columns, sizeof *marks);
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = genomes, .count = COUNT, .fitness = marks),
                              &error),
              error);
    for (size_t at = 0; at < COUNT * columns; at++)
        ck_assert_int_eq(marks[at], genomes[at / columns] + _i + 1);
    fitcl_evaluator_destroy(evaluator);
    free(marks);
}
END_TEST

#define RUN_AUTOMATON(...) RUN(test_build_path("examples/automaton/automaton"), __VA_ARGS__)

START_TEST(the_example_recovers_life)
{
    test_process run = RUN_AUTOMATON("150", "101");
    ck_assert_msg(run.status == 0, "%s", run.errors);
    ck_assert_str_eq(run.output, "24 scores agree with plain C\nB3/S23 gets 0 cells wrong\n");
    ck_assert_int_eq(RUN_AUTOMATON("0", "5").status, 2);
}
END_TEST

START_TEST(the_example_agrees_with_plain_c_on_a_sliver)
{
    test_process run = RUN_AUTOMATON("33", "2", "1");
    ck_assert_msg(run.status == 0, "%s", run.errors);
    assert_contains(run.output, "24 scores agree with plain C\n");
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *kernels = test_case(suite, "kernels", "grind");
    tcase_add_loop_test(kernels, tiles_match_plain_c_at_every_edge, 0,
                        sizeof layouts / sizeof *layouts);
    tcase_add_loop_test(kernels, planned_launches_cover_the_work_in_every_rank, 0, 3);
    tcase_add_test(test_case(suite, "limits", ""), a_tile_beyond_local_memory_is_refused);

    if (access(test_build_path("examples/automaton/automaton"), X_OK) != 0) {
        test_skip("the automaton example", "the examples are not built");
        return;
    }
    tcase_add_test(test_case(suite, "example", ""), the_example_recovers_life);
    tcase_add_test(test_case(suite, "example kernel", "grind"),
                   the_example_agrees_with_plain_c_on_a_sliver);
}
