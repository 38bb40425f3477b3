#include "made_up.h"

START_TEST(missing_dimensions_are_one)
{
    fitcl_grid line = fitcl_grid_1d(7), plane = fitcl_grid_2d(7, 5);
    ck_assert(line.rank == 1 && line.size[1] == 1 && line.size[2] == 1);
    ck_assert(plane.rank == 2 && plane.size[1] == 5 && plane.size[2] == 1);
    ck_assert_uint_eq(fitcl_grid_total(fitcl_grid_3d(7, 5, 3)), 105);
    ck_assert_uint_eq(fitcl_grid_total((fitcl_grid){1, {64}}), 64);
}
END_TEST

START_TEST(bad_grids_are_refused_with_the_cause)
{
    const size_t half = (size_t)1 << (4 * sizeof(size_t));
    const struct {
        fitcl_grid grid;
        const char *cause;
    } cases[] = {
        {fitcl_grid_1d(0), "zero"},
        {fitcl_grid_3d(4, 4, 0), "4 x 4 x 0"},
        {{0}, "rank 0"},
        {{4, {1, 1, 1}}, "rank 4"},
        {{1, {8, 8}}, "raise the rank"},
        {fitcl_grid_2d(half, half), "overflows"},
        {fitcl_grid_3d(half + 1, 2, half), "overflows"},
    };
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++) {
        fitcl_error error;
        ck_assert(fitcl_grid_check(cases[at].grid, &error));
        assert_contains(error.message, cases[at].cause);
        ck_assert_uint_eq(fitcl_grid_total(cases[at].grid), 0);
    }
    ck_assert_uint_eq(fitcl_grid_total(fitcl_grid_2d(half, half - 1)), SIZE_MAX - half + 1);
}
END_TEST

START_TEST(equality_and_hash_agree)
{
    enum { SIDE = 8, COUNT = SIDE * SIDE * SIDE + 2 };
    fitcl_grid grids[COUNT] = {fitcl_grid_1d(8), fitcl_grid_2d(8, 1)};
    for (size_t at = 0; at + 2 < COUNT; at++)
        grids[at + 2] = fitcl_grid_3d(1 + at % SIDE, 1 + at / SIDE % SIDE, 1 + at / SIDE / SIDE);
    size_t equal = 0, same_hash = 0;
    for (size_t a = 0; a < COUNT; a++)
        for (size_t b = 0; b < COUNT; b++) {
            equal += fitcl_grid_equal(grids[a], grids[b]);
            same_hash += fitcl_grid_hash(grids[a]) == fitcl_grid_hash(grids[b]);
        }
    ck_assert_uint_eq(equal, COUNT);
    ck_assert_uint_eq(same_hash, COUNT);
    fitcl_grid sparse = {1, {8}};
    ck_assert(fitcl_grid_equal(sparse, grids[0]));
    ck_assert_uint_eq(fitcl_grid_hash(sparse), fitcl_grid_hash(grids[0]));
}
END_TEST

START_TEST(text_form_shows_the_used_dimensions)
{
    assert_grid(fitcl_grid_1d(9), "9");
    assert_grid(fitcl_grid_3d(640, 480, 1), "640 x 480 x 1");
    assert_grid((fitcl_grid){0}, "none");
    assert_grid(fitcl_grid_3d(SIZE_MAX, SIZE_MAX, SIZE_MAX),
                "18446744073709551615 x 18446744073709551615 x 18446744073709551615");
}
END_TEST

START_TEST(groups_round_up_in_integers)
{
    fitcl_grid groups, items;
    ck_assert(!fitcl_grid_groups(fitcl_grid_1d(16777217), fitcl_grid_1d(1024), &groups, NULL));
    assert_grid(groups, "16385");
    ck_assert(!fitcl_grid_items(groups, fitcl_grid_1d(1024), &items, NULL));
    assert_grid(items, "16778240");
    ck_assert(!fitcl_grid_groups(fitcl_grid_3d(33, 16, 5), fitcl_grid_2d(16, 16), &groups, NULL));
    assert_grid(groups, "3 x 1 x 5");
    ck_assert(!fitcl_grid_groups(fitcl_grid_1d(SIZE_MAX - 1), fitcl_grid_1d(4), &groups, NULL));
    ck_assert_uint_eq(groups.size[0], SIZE_MAX / 4 + 1);
    ck_assert_int_eq(fitcl_grid_items(groups, fitcl_grid_1d(4), &items, NULL), FITCL_ERROR_LIMIT);
    ck_assert_int_eq(fitcl_grid_groups(items, fitcl_grid_1d(0), &groups, NULL),
                     FITCL_ERROR_INVALID);
    ck_assert_int_eq(fitcl_grid_groups(items, items, NULL, NULL), FITCL_ERROR_INVALID);
}
END_TEST

START_TEST(halo_pads_only_the_used_dimensions)
{
    assert_grid(fitcl_tile_padded((fitcl_tile){fitcl_grid_1d(64), 3}), "70");
    assert_grid(fitcl_tile_padded((fitcl_tile){fitcl_grid_2d(16, 1), 2}), "20 x 5");
    fitcl_tile box = {fitcl_grid_3d(8, 4, 2), 1};
    ck_assert_uint_eq(fitcl_tile_cells((fitcl_tile){fitcl_grid_1d(64), 3}), 70);
    ck_assert_uint_eq(fitcl_tile_cells(box), 240);
    ck_assert_uint_eq(fitcl_tile_bytes(box, FITCL_F64), 1920);
    ck_assert_uint_eq(fitcl_tile_bytes(box, FITCL_BIT), 32);
}
END_TEST

START_TEST(bad_tiles_have_no_size)
{
    ck_assert_uint_eq(fitcl_tile_cells((fitcl_tile){fitcl_grid_2d(0, 4), 1}), 0);
    ck_assert_uint_eq(fitcl_tile_cells((fitcl_tile){.halo = 1}), 0);
    ck_assert_uint_eq(fitcl_tile_cells((fitcl_tile){fitcl_grid_1d(4), SIZE_MAX / 2}), 0);
    ck_assert_uint_eq(fitcl_tile_bytes((fitcl_tile){fitcl_grid_1d(SIZE_MAX / 2), 0}, FITCL_F32), 0);
}
END_TEST

START_TEST(launches_follow_the_kind_of_work)
{
    const struct {
        const fitcl_work *work;
        fitcl_grid group;
        const char *global;
    } cases[] = {
        {NULL, fitcl_grid_1d(64), "128"},
        {FITCL_WORK(.individuals_per_unit = 16), fitcl_grid_1d(4), "8"},
        {FITCL_WORK(.extent = fitcl_grid_1d(3)), fitcl_grid_1d(8), "304"},
        {FITCL_WORK(.extent = fitcl_grid_2d(33, 9), .axis = 2), fitcl_grid_2d(16, 4),
         "48 x 12 x 100"},
        {FITCL_WORK(.axis = 1), fitcl_grid_1d(1), "1 x 100"},
        {FITCL_WORK(.kind = FITCL_WORK_GROUP_PER_INDIVIDUAL), fitcl_grid_2d(8, 4), "800 x 4"},
        {FITCL_WORK(.kind = FITCL_WORK_GROUP_PER_INDIVIDUAL, .extent = fitcl_grid_1d(3), .axis = 1),
         fitcl_grid_1d(32), "96 x 100"},
        {FITCL_WORK(.kind = FITCL_WORK_FIXED, .extent = fitcl_grid_1d(10)), fitcl_grid_1d(4), "12"},
    };
    fitcl_launch launch;
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++) {
        ck_assert(!fitcl_work_launch(cases[at].work, cases[at].group, 100, &launch, NULL));
        assert_grid(launch.global, cases[at].global);
        ck_assert_uint_eq(launch.group.rank, launch.global.rank);
    }
    ck_assert_int_eq(fitcl_work_launch(NULL, fitcl_grid_1d(4), 0, &launch, NULL),
                     FITCL_ERROR_INVALID);
    ck_assert_int_eq(
        fitcl_work_launch(cases[2].work, fitcl_grid_1d(4), SIZE_MAX / 2, &launch, NULL),
        FITCL_ERROR_LIMIT);
}
END_TEST

void add_grid_tests(TCase *tests)
{
    tcase_add_test(tests, missing_dimensions_are_one);
    tcase_add_test(tests, bad_grids_are_refused_with_the_cause);
    tcase_add_test(tests, equality_and_hash_agree);
    tcase_add_test(tests, text_form_shows_the_used_dimensions);
    tcase_add_test(tests, groups_round_up_in_integers);
    tcase_add_test(tests, halo_pads_only_the_used_dimensions);
    tcase_add_test(tests, bad_tiles_have_no_size);
    tcase_add_test(tests, launches_follow_the_kind_of_work);
}
