/* Callers whose structs end before or after the library's, as those of other releases would. */
#include "support.h"

/* Exactly `size` bytes on the heap, where AddressSanitizer sees any access beyond them. */
static void *cut(const void *full, size_t size)
{
    size_t *shorter = memcpy(test_poisoned(size, 1), full, size);
    *shorter = size;
    return shorter;
}
#define CUT(full, Type, first_missing) cut(full, offsetof(Type, first_missing))

static void *cut_items(const void *items, size_t count, size_t full_stride, size_t stride)
{
    char *shorter = test_poisoned(count, stride);
    for (size_t i = 0; i < count; i++)
        memcpy(shorter + i * stride, (const char *)items + i * full_stride, stride);
    return shorter;
}

static void expect_doubling(fitcl_evaluator *evaluator)
{
    float genomes[] = {1, 2, 3}, scores[3];
    fitcl_batch *batch =
        CUT(FITCL_BATCH(.genomes = genomes, .count = 3, .fitness = scores), fitcl_batch, stride);
    fitcl_error error;
    assert_ok(!fitcl_evaluate(evaluator, batch, &error), error);
    ck_assert(scores[0] == 2 && scores[1] == 4 && scores[2] == 6);
    free(batch);
    fitcl_evaluator_destroy(evaluator);
}

START_TEST(a_descriptor_of_shorter_structs_works)
{
    const fitcl_argument full_arguments[] = {FITCL_ARG("in", FITCL_GENOMES),
                                             FITCL_ARG("n", FITCL_COUNT),
                                             FITCL_ARG("out", FITCL_RESULT, .type = FITCL_F32)};
    const size_t argument_size = offsetof(fitcl_argument, buffer),
                 stage_size = offsetof(fitcl_stage, operation);
    void *arguments = cut_items(full_arguments, 3, sizeof *full_arguments, argument_size);
    void *work = CUT(FITCL_WORK(.individuals_per_unit = 1), fitcl_work, extent);
    const fitcl_stage full_stage = {
        .kernel = "twice", .work = work, .arguments = {arguments, 3, argument_size}};
    void *stages = cut_items(&full_stage, 1, sizeof full_stage, stage_size);
    void *descriptor = CUT(
        FITCL_DESCRIPTOR(.source =
                             "kernel void twice(global const float *in, uint n, global float *out)"
                             "{ if (get_global_id(0) < n) out[get_global_id(0)] = 2 * "
                             "in[get_global_id(0)]; }",
                         .genes = 1, .stages = {stages, 1, stage_size}),
        fitcl_descriptor, specialize);
    fitcl_error error;
    void *filter = CUT(FITCL_DEVICE_FILTER(.selection = NULL), fitcl_device_filter, types);
    fitcl_devices *devices = fitcl_devices_find(filter, &error);
    assert_ok(devices, error);
    void *options = CUT(FITCL_OPTIONS(.devices = devices), fitcl_options, weights);
    fitcl_evaluator *evaluator = fitcl_evaluator_create(options, descriptor, &error);
    assert_ok(evaluator, error);
    void *all[] = {arguments, work, stages, descriptor, filter, options};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        free(all[i]);
    fitcl_devices_destroy(devices);
    expect_doubling(evaluator);
}
END_TEST

START_TEST(a_function_of_a_shorter_struct_works)
{
    void *function = CUT(
        FITCL_FUNCTION(.source = "fit_real fitness(fit_genome g) { return 2 * fit_gene(g, 0); }",
                       .genes = 1),
        fitcl_function, precision);
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(NULL, function, &error);
    assert_ok(evaluator, error);
    free(function);
    expect_doubling(evaluator);
}
END_TEST

START_TEST(a_shorter_result_is_filled_only_to_its_end)
{
    fitcl_occupancy *occupancy = CUT(&(fitcl_occupancy){0}, fitcl_occupancy, active_warps);
    fitcl_error error;
    const fitcl_device_info *hopper =
        FITCL_DEVICE_INFO(.type = FITCL_DEVICE_GPU, .capability = 90, .compute_units = 1,
                          .max_group_size = 1024, .max_group_extent = {1024, 1024, 64},
                          .local_bytes = 49152);
    assert_ok(!fitcl_occupancy_compute(hopper, NULL, 256, occupancy, &error), error);
    ck_assert_uint_eq(occupancy->active_groups, 2048 / 256);
    free(occupancy);
}
END_TEST

START_TEST(shorter_parameters_of_operations_get_their_defaults)
{
    fitcl_stage stages[] = {FITCL_RLE_RUNS(.columns = 7, .values = "lost"),
                            FITCL_PRODUCT(FITCL_ARGUMENTS(FITCL_ARG("left", FITCL_GENOMES)),
                                          .rows = 2, .left_offset = 9)};
    void *runs = CUT(stages[0].parameters, fitcl_rle_runs, non_trivial);
    void *product = CUT(stages[1].parameters, fitcl_product, left_offset);
    stages[0].parameters = runs;
    stages[1].parameters = product;
    fitcl_error error;
    fitcl_registry *registry = fitcl_registry_create(&error);
    assert_ok(!fitcl_registry_add(
                  registry,
                  FITCL_DESCRIPTOR(.name = "both", .genes = 1, .stages = FITCL_LIST(stages, 2)),
                  &error),
              error);
    free(runs);
    free(product);
    const fitcl_stage *copies = fitcl_registry_at(registry, 0)->stages.items;
    const fitcl_rle_runs *full_runs = copies[0].parameters;
    const fitcl_product *full_product = copies[1].parameters;
    ck_assert(full_runs->columns == 7 && !full_runs->values && !full_runs->policy.window);
    ck_assert(full_product->rows == 2 && !full_product->left_offset && !full_product->right_stride);
    fitcl_registry_destroy(registry);
}
END_TEST

static void count_release(void *user)
{
    ++*(int *)user;
}

START_TEST(an_unknown_field_is_refused_and_the_user_pointer_is_released)
{
    int releases = 0;
    struct {
        fitcl_descriptor known;
        size_t appended;
    } newer = {{.struct_size = sizeof newer, .user = &releases, .release = count_release}, 1};
    fitcl_error error;
    ck_assert(!fitcl_evaluator_create(NULL, &newer.known, &error));
    ck_assert_int_eq(error.status, FITCL_ERROR_UNSUPPORTED);
    ck_assert_int_eq(releases, 1);
}
END_TEST

START_TEST(a_result_without_its_size_names_the_macro)
{
    fitcl_error error;
    ck_assert(fitcl_advise(FITCL_DEVICE_INFO(.max_group_size = 64), NULL, NULL, 0,
                           &(fitcl_advice){0}, &error));
    assert_contains(error.message, "start it with FITCL_INIT");
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *older = test_case(suite, "older", "");
    tcase_add_test(older, a_descriptor_of_shorter_structs_works);
    tcase_add_test(older, a_function_of_a_shorter_struct_works);
    tcase_add_test(older, a_shorter_result_is_filled_only_to_its_end);
    tcase_add_test(older, shorter_parameters_of_operations_get_their_defaults);

    TCase *others = test_case(suite, "others", "");
    tcase_add_test(others, an_unknown_field_is_refused_and_the_user_pointer_is_released);
    tcase_add_test(others, a_result_without_its_size_names_the_macro);
}
