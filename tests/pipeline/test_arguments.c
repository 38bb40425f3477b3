/* Every kind of loader, built-in and allocator, in its stock and its callback form. */
#include "support.h"

#include "arguments.cl.h"

#include <stdatomic.h>

enum { COUNT = 53, LOADER_COLUMNS = 10, ALLOCATOR_COLUMNS = 5 };

static const float genomes[COUNT];
static int32_t bonus, own[COUNT][2];
static atomic_int static_loads;
static bool loader_fails;

static size_t five(const fitcl_slice *slice, void *user)
{
    (void)slice, (void)user;
    return 5;
}

static fitcl_status load_static(const fitcl_slice *slice, void *destination, size_t bytes,
                                void *user, fitcl_error *error)
{
    (void)user, (void)error;
    ck_assert(bytes == 5 * sizeof(int32_t) && slice->device->name && slice->kernel->max_group_size);
    ((int32_t *)destination)[4] = 44;
    static_loads++;
    return FITCL_OK;
}

static size_t index_of(const fitcl_slice *slice, size_t i)
{
    return slice->indices ? slice->indices[i] : slice->first + i;
}

static fitcl_status load_made(const fitcl_slice *slice, void *destination, size_t bytes, void *user,
                              fitcl_error *error)
{
    (void)user;
    if (loader_fails)
        return fitcl_fail(error, FITCL_ERROR_FILE, "the sensor is unplugged");
    for (size_t i = 0; i < bytes / sizeof(int32_t); i++)
        ((int32_t *)destination)[i] = (int32_t)(1000 * slice->generation + index_of(slice, i));
    return FITCL_OK;
}

static fitcl_status load_first(const fitcl_slice *slice, void *destination, size_t bytes,
                               void *user, fitcl_error *error)
{
    (void)bytes, (void)user, (void)error;
    *(int32_t *)destination = (int32_t)slice->first;
    return FITCL_OK;
}

static fitcl_evaluator *loaders(const fitcl_options *options, fitcl_error *error)
{
    const int32_t grid[2][4] = {{1, 2, 3, -1}, {4, 5, 6, -1}};
    return fitcl_evaluator_create(
        options,
        FITCL_DESCRIPTOR(
                .source = arguments_cl, .genes = 1,
                .stages = FITCL_STAGES({
                    .kernel = "loaders",
                    .options = "-DLOADERS",
                    .arguments = FITCL_ARGUMENTS(
                        FITCL_ARG("count", FITCL_COUNT), FITCL_ARG("generation", FITCL_GENERATION),
                        FITCL_ARG("seed", FITCL_SEED), FITCL_ARG("indices", FITCL_INDICES),
                        FITCL_ARG("grid", FITCL_DATA, .type = FITCL_I32, .values = grid, .rows = 2,
                                  .columns = 3, .row_stride = sizeof *grid),
                        FITCL_ARG("loaded", FITCL_DATA, .type = FITCL_I32, .count = five,
                                  .load = load_static),
                        FITCL_ARG("bonus", FITCL_GENERATION_DATA, .type = FITCL_I32,
                                  .values = &bonus, .size.fixed = 1),
                        FITCL_ARG("own", FITCL_GENERATION_DATA, .type = FITCL_I32, .values = own,
                                  .size.per_individual = 2),
                        FITCL_ARG("made", FITCL_GENERATION_DATA, .type = FITCL_I32,
                                  .size.per_individual = 1, .load = load_made),
                        FITCL_ARG("factor", FITCL_SCALAR, .number = -7),
                        FITCL_ARG("first", FITCL_SCALAR, .type = FITCL_I32, .load = load_first),
                        FITCL_ARG("out", FITCL_RESULT, .type = FITCL_I64,
                                  .columns = LOADER_COLUMNS)),
                })),
        error);
}

START_TEST(loaders_and_built_ins_reach_each_slice)
{
    fitcl_error error;
    fitcl_evaluator *evaluator =
        loaders(FITCL_OPTIONS(.seed = (uint64_t)1 << 40, .memory_limit = 2000, .force_staging = _i),
                &error);
    assert_ok(evaluator, error);
    fitcl_evaluator_set_generation(evaluator, 8);
    for (int64_t generation = 8; generation < 11; generation++) {
        bonus = (int32_t)-generation;
        for (int i = 0; i < COUNT; i++)
            own[i][1] = i * (int32_t)generation;
        if (generation == 10) {
            assert_ok(
                !fitcl_evaluator_set_data(evaluator, "grid", (int32_t[6]){[5] = 60}, 24, &error),
                error);
            assert_ok(!fitcl_evaluator_set_data(evaluator, "factor", &(int32_t){9}, 4, &error),
                      error);
        }
        int64_t out[COUNT][LOADER_COLUMNS];
        memset(out, 0xa5, sizeof out);
        assert_ok(!fitcl_evaluate(evaluator,
                                  FITCL_BATCH(.genomes = genomes, .count = COUNT, .fitness = out),
                                  &error),
                  error);
        ck_assert_uint_ge(fitcl_evaluator_statistics(evaluator)->chunks, 3);
        for (int64_t i = 0; i < COUNT; i++) {
            const int64_t expected[] = {generation,
                                        (int64_t)1 << 40,
                                        i,
                                        generation == 10 ? 60 : 6,
                                        44,
                                        -generation,
                                        i * generation,
                                        1000 * generation + i,
                                        generation == 10 ? 9 : -7,
                                        i};
            ck_assert_mem_eq(out[i], expected, sizeof expected);
        }
    }
    ck_assert_uint_eq((size_t)static_loads, fitcl_evaluator_statistics(evaluator)->devices);

    int64_t out[COUNT][LOADER_COLUMNS];
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = genomes, .count = COUNT, .fitness = out,
                                          .indices = (uint32_t[]){50, 3}, .index_count = 2),
                              &error),
              error);
    ck_assert(out[50][2] == 50 && out[50][6] == 500 && out[3][2] == 3 && out[3][7] == 11003);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_loaders_error_comes_through_and_the_evaluator_works_again)
{
    fitcl_error error;
    fitcl_evaluator *evaluator = loaders(NULL, &error);
    assert_ok(evaluator, error);
    int64_t out[COUNT][LOADER_COLUMNS];
    const fitcl_batch *batch = FITCL_BATCH(.genomes = genomes, .count = COUNT, .fitness = out);
    loader_fails = true;
    ck_assert_int_eq(fitcl_evaluate(evaluator, batch, &error), FITCL_ERROR_FILE);
    assert_contains(error.message, "argument 8 (made): the sensor is unplugged");
    ck_assert_int_eq(fitcl_evaluator_data_type(evaluator, "grid"), FITCL_I32);
    ck_assert_int_eq(fitcl_evaluator_data_type(evaluator, "gird"), FITCL_TYPE_DEFAULT);
    ck_assert_int_eq(fitcl_evaluator_data_type(NULL, "grid"), FITCL_TYPE_DEFAULT);
    ck_assert(fitcl_evaluator_set_data(evaluator, "grid", own, 28, &error));
    assert_contains(error.message, "has 24 bytes of int32, not 28");
    ck_assert(fitcl_evaluator_set_data(evaluator, "gird", own, 24, &error));
    assert_contains(error.message, "\"gird\"");
    loader_fails = false;
    assert_ok(!fitcl_evaluate(evaluator, batch, &error), error);
    ck_assert_int_eq(out[COUNT - 1][7], 1000 + COUNT - 1);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(duplicates_are_not_removed_for_a_fitness_that_draws_random_numbers)
{
    fitcl_error error;
    ck_assert_ptr_null(loaders(FITCL_OPTIONS(.remove_duplicates = true), &error));
    assert_contains(error.message, "duplicates cannot be removed");
}
END_TEST

static size_t whole_vectors(const fitcl_slice *slice, void *user)
{
    (void)user;
    return (slice->count + 15) / 16 * 16;
}

START_TEST(duplicates_are_not_removed_when_a_callback_sizes_data_by_the_slice)
{
    fitcl_error error;
    for (int by_slice = 0; by_slice < 2; by_slice++) {
        fitcl_evaluator *evaluator = fitcl_evaluator_create(
            FITCL_OPTIONS(.remove_duplicates = true),
            FITCL_DESCRIPTOR(.source = "kernel void k(global const int *made, global int *out) {}",
                             .genes = 1,
                             .stages = FITCL_STAGES({
                                 .kernel = "k",
                                 .arguments = FITCL_ARGUMENTS(
                                     FITCL_ARG("made", FITCL_GENERATION_DATA, .type = FITCL_I32,
                                               .count = by_slice ? whole_vectors : five,
                                               .load = load_made),
                                     FITCL_ARG("out", FITCL_RESULT, .type = FITCL_I32)),
                             })),
            &error);
        ck_assert_int_eq(evaluator == NULL, by_slice);
        fitcl_evaluator_destroy(evaluator);
    }
    assert_contains(error.message, "reads data per individual");
}
END_TEST

/* Returns the row of the last individual. */
static const int32_t *allocate(const fitcl_work *work, fitcl_argument each, fitcl_argument scratch,
                               fitcl_argument result, size_t *local_bytes)
{
    fitcl_error error;
    fitcl_devices *first = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = "0"), &error);
    fitcl_evaluator *evaluator = fitcl_evaluator_create(
        FITCL_OPTIONS(.devices = first),
        FITCL_DESCRIPTOR(.source = arguments_cl, .genes = 3,
                         .stages = FITCL_STAGES({
                             .kernel = "allocators",
                             .work = work,
                             .arguments = FITCL_ARGUMENTS(
                                 FITCL_ARG("count", FITCL_COUNT), each,
                                 FITCL_ARG("each_length", FITCL_LENGTH, .buffer = "each"),
                                 FITCL_ARG("rest", FITCL_LOCAL, .size.device_maximum = true),
                                 FITCL_ARG("rest_length", FITCL_LENGTH, .buffer = "rest"), scratch,
                                 FITCL_ARG("scratch_length", FITCL_LENGTH, .buffer = "scratch"),
                                 result),
                         })),
        &error);
    assert_ok(evaluator, error);
    static int32_t out[7][ALLOCATOR_COLUMNS];
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = genomes, .count = 7, .fitness = out), &error),
              error);
    *local_bytes = fitcl_devices_info(first, 0)->local_bytes;
    fitcl_evaluator_destroy(evaluator);
    fitcl_devices_destroy(first);
    return out[6];
}

START_TEST(stock_sizes_are_the_sum_of_their_terms)
{
    size_t local_bytes;
    const int32_t *seen = allocate(
        FITCL_WORK(.kind = FITCL_WORK_GROUP_PER_INDIVIDUAL, .group = {1, {4, 1, 1}}),
        (fitcl_argument)FITCL_ARG("each", FITCL_LOCAL,
                                  .size = {.fixed = 100, .per_item = 2, .per_gene = 10}),
        (fitcl_argument)FITCL_ARG(
            "scratch", FITCL_SCRATCH,
            .size = {.fixed = 1, .per_individual = 10, .per_item = 100, .per_group = 1000}),
        (fitcl_argument)FITCL_ARG("out", FITCL_RESULT, .type = FITCL_I32,
                                  .columns = ALLOCATOR_COLUMNS),
        &local_bytes);
    ck_assert_int_eq(seen[0], 100 + 2 * 4 + 10 * 3);
    size_t used = (size_t)seen[1] + 138 * sizeof(int32_t);
    ck_assert(used <= local_bytes && used + 512 > local_bytes);
    ck_assert_int_eq(seen[2], 1 + 10 * 7 + 100 * 28 + 1000 * 7);
    ck_assert(seen[3] == 4 && seen[4] == 28);
}
END_TEST

static size_t thrice_the_group(const fitcl_slice *slice, void *user)
{
    (void)user;
    return 3 * slice->launch.group.size[0];
}

static size_t five_each(const fitcl_slice *slice, void *user)
{
    return five(slice, user) * slice->count;
}

static fitcl_status groups_of_two(const fitcl_slice *slice, fitcl_launch *launch, void *user,
                                  fitcl_error *error)
{
    (void)user, (void)error;
    *launch = (fitcl_launch){fitcl_grid_1d(2 * slice->count), fitcl_grid_1d(2)};
    return FITCL_OK;
}

START_TEST(callbacks_can_give_every_size_and_the_launch)
{
    size_t local_bytes;
    const int32_t *seen = allocate(
        FITCL_WORK(.kind = FITCL_WORK_FIXED, .compute = groups_of_two),
        (fitcl_argument)FITCL_ARG("each", FITCL_LOCAL, .count = thrice_the_group),
        (fitcl_argument)FITCL_ARG("scratch", FITCL_SCRATCH, .count = five_each),
        (fitcl_argument)FITCL_ARG("out", FITCL_RESULT, .type = FITCL_I32, .count = five_each),
        &local_bytes);
    ck_assert(seen[0] == 6 && seen[2] == 35 && seen[3] == 2 && seen[4] == 14);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *loading = test_case(suite, "loading", "split grind");
    tcase_add_loop_test(loading, loaders_and_built_ins_reach_each_slice, 0, 2);
    tcase_add_test(loading, a_loaders_error_comes_through_and_the_evaluator_works_again);

    TCase *allocating = test_case(suite, "allocating", "grind");
    tcase_add_test(allocating, duplicates_are_not_removed_for_a_fitness_that_draws_random_numbers);
    tcase_add_test(allocating, duplicates_are_not_removed_when_a_callback_sizes_data_by_the_slice);
    tcase_add_test(allocating, stock_sizes_are_the_sum_of_their_terms);
    tcase_add_test(allocating, callbacks_can_give_every_size_and_the_launch);
}
