#include "fixtures.h"

#include <fitcl/opencl.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

typedef enum source { GENOMES, SHARED, SLICED } source;

typedef struct product_case {
    source left, right;
    fitcl_product shape;
} product_case;

#define CASE(left, right, ...)                                                                     \
    {                                                                                              \
        left, right,                                                                               \
        {                                                                                          \
            sizeof(fitcl_product), .rows = __VA_ARGS__                                             \
        }                                                                                          \
    }

/* Every buffer has this many elements, per individual unless it is shared. */
enum { ELEMENTS = 2503, MOST_CASES = 16 };

static const product_case CASES[] = {
    CASE(GENOMES, SHARED, 5, 7, 29, .left_offset = 3),
    CASE(SHARED, GENOMES, 26, 9, 3, .left_offset = 1, .right_offset = 11, .right_transposed = true),
    CASE(GENOMES, GENOMES, 3, 10, 9, .right_offset = 30, .left_transposed = true),
    CASE(GENOMES, SHARED, 1, 1, 1),
    CASE(SHARED, GENOMES, 40, 33, 1),
    CASE(SHARED, SLICED, 2, 3, 17, .right_stride = 19),
    CASE(SLICED, SHARED, 4, 50, 31, .left_transposed = true, .right_transposed = true,
         .left_stride = 6, .right_stride = 53),
    /* Whole tiles at an offset, which CLBlast itself would ignore. */
    CASE(GENOMES, SLICED, 48, 32, 48, .left_offset = 8, .right_offset = 16),
    CASE(SLICED, GENOMES, 25, 17, 49, .left_stride = 20, .right_offset = 5),
};
enum { CASE_COUNT = sizeof CASES / sizeof *CASES };

typedef struct operands {
    fitcl_type type;
    size_t count, elements;
    void *values[3]; /* by source */
} operands;

static operands make_operands(fitcl_type type, size_t count, size_t elements)
{
    return (operands){type,
                      count,
                      elements,
                      {random_reals(type, count * elements, 1), random_reals(type, elements, 2),
                       random_reals(type, count * elements, 3)}};
}

static void free_operands(operands *self)
{
    for (int i = 0; i < 3; i++)
        free(self->values[i]);
}

static double element(const operands *data, source from, size_t individual, size_t index)
{
    return fitcl_element_value(data->type, data->values[from],
                               (from == SHARED ? 0 : individual * data->elements) + index);
}

static size_t position(size_t row, size_t column, size_t rows, size_t columns, size_t stride,
                       bool transposed)
{
    return transposed ? column * (stride ? stride : rows) + row
                      : row * (stride ? stride : columns) + column;
}

static void assert_product(const product_case *test, const operands *data, const void *product)
{
    const fitcl_product *shape = &test->shape;
    size_t cells = shape->rows * shape->columns;
    double tolerance = (data->type == FITCL_F64 ? 1e-15 : 5e-7) * (double)shape->inner;
    for (size_t i = 0; i < data->count * cells; i++) {
        size_t individual = i / cells, row = i % cells / shape->columns,
               column = i % shape->columns;
        double sum = 0;
        for (size_t k = 0; k < shape->inner; k++)
            sum +=
                element(data, test->left, individual,
                        shape->left_offset + position(row, k, shape->rows, shape->inner,
                                                      shape->left_stride, shape->left_transposed)) *
                element(data, test->right, individual,
                        shape->right_offset + position(k, column, shape->inner, shape->columns,
                                                       shape->right_stride,
                                                       shape->right_transposed));
        double got = fitcl_element_value(data->type, product, i);
        if (!(fabs(got - sum) <= tolerance))
            ck_abort_msg("%zu x %zu x %zu, individual %zu, cell (%zu, %zu): %g, not %g",
                         shape->rows, shape->inner, shape->columns, individual, row, column, got,
                         sum);
    }
}

/* The first stage that uses a source declares it, and the others take it as an input. */
static fitcl_argument operand(const char *name, source from, const operands *data, bool *declared)
{
    fitcl_argument argument = FITCL_ARG(name, from == GENOMES ? FITCL_GENOMES : FITCL_INPUT);
    if (from == GENOMES)
        return argument;
    argument.buffer = from == SHARED ? "shared" : "sliced";
    if (declared[from])
        return argument;
    declared[from] = true;
    argument.kind = from == SHARED ? FITCL_DATA : FITCL_GENERATION_DATA;
    argument.type = data->type;
    argument.values = data->values[from];
    *(from == SHARED ? &argument.size.fixed : &argument.size.per_individual) = data->elements;
    return argument;
}

static const char *const NAMES[MOST_CASES] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};

/* One evaluator with a stage for each case. */
static fitcl_evaluator *create(const product_case *cases, size_t count, const operands *data,
                               const fitcl_options *options)
{
    fitcl_stage stages[MOST_CASES];
    fitcl_argument arguments[MOST_CASES][3];
    bool declared[3] = {false};
    for (size_t i = 0; i < count; i++) {
        arguments[i][0] = operand("left", cases[i].left, data, declared);
        arguments[i][1] = operand("right", cases[i].right, data, declared);
        arguments[i][2] = (fitcl_argument)FITCL_ARG("product", FITCL_RESULT, .buffer = NAMES[i]);
        stages[i] = (fitcl_stage){.arguments = FITCL_LIST(arguments[i], 3),
                                  .operation = fitcl_product_operation(),
                                  .parameters = &cases[i].shape};
    }
    fitcl_error error;
    fitcl_evaluator *evaluator =
        fitcl_evaluator_create(options,
                               FITCL_DESCRIPTOR(.gene_type = data->type, .genes = data->elements,
                                                .stages = FITCL_LIST(stages, count)),
                               &error);
    assert_ok(evaluator, error);
    return evaluator;
}

static void check_cases(const product_case *cases, size_t count, operands data,
                        const fitcl_options *options)
{
    fitcl_evaluator *evaluator = create(cases, count, &data, options);
    fitcl_output outputs[MOST_CASES] = {0};
    for (size_t i = 0; i + 1 < count; i++)
        outputs[i] = (fitcl_output){
            .name = NAMES[i],
            .values = test_poisoned(data.count * cases[i].shape.rows * cases[i].shape.columns, 8)};
    outputs[count - 1].values = evaluate_poisoned(
        evaluator, FITCL_BATCH(.genomes = data.values[GENOMES], .count = data.count,
                               .outputs = FITCL_LIST(outputs, count - 1)));
    for (size_t i = 0; i < count; i++) {
        assert_product(&cases[i], &data, outputs[i].values);
        free(outputs[i].values);
    }
    fitcl_evaluator_destroy(evaluator);
    free_operands(&data);
}

START_TEST(every_pairing_and_layout_matches_plain_c)
{
    check_cases(CASES, CASE_COUNT, make_operands(_i == 1 ? FITCL_F64 : FITCL_F32, 37, ELEMENTS),
                FITCL_OPTIONS(.force_gpu_variant = _i == 2));
}
END_TEST

/* Slices of ever new sizes on several devices are what PoCL 3 aborts on. */
START_TEST(devices_share_populations_of_many_sizes)
{
    operands data = make_operands(FITCL_F32, 300, ELEMENTS);
    fitcl_evaluator *evaluator = create(CASES, 1, &data, NULL);
    size_t bytes = CASES->shape.rows * CASES->shape.columns * sizeof(float);
    const fitcl_batch *whole = FITCL_BATCH(.genomes = data.values[GENOMES], .count = data.count);
    void *expected = evaluate_poisoned(evaluator, whole);
    assert_product(CASES, &data, expected);
    for (size_t count = 1; count < data.count; count++) {
        void *product =
            evaluate_poisoned(evaluator, FITCL_BATCH(.genomes = whole->genomes, .count = count));
        ck_assert(memcmp(product, expected, count * bytes) == 0);
        free(product);
    }
    fitcl_evaluator_destroy(evaluator);
    free(expected);
    free_operands(&data);
}
END_TEST

START_TEST(products_of_several_panels_match_plain_c)
{
    const product_case cases[] = {CASE(GENOMES, SHARED, 150, 1100, 130),
                                  CASE(SHARED, GENOMES, 400, 1100, 50),
                                  CASE(GENOMES, GENOMES, 140, 1100, 100, .right_offset = 7)};
    check_cases(cases, 3, make_operands(FITCL_F32, 3, 400 * 1100), NULL);
}
END_TEST

START_TEST(populations_of_several_passes_match_plain_c)
{
    const product_case cases[] = {CASE(GENOMES, SHARED, 1, 2, 3), CASE(SHARED, GENOMES, 2, 3, 1)};
    check_cases(cases, 2, make_operands(FITCL_F32, 200003, 6),
                FITCL_OPTIONS(.launch_seconds = 100));
}
END_TEST

START_TEST(no_split_changes_a_bit)
{
    operands data = make_operands(FITCL_F32, 150, ELEMENTS);
    const fitcl_batch *batch = FITCL_BATCH(.genomes = data.values[GENOMES], .count = data.count);
    fitcl_evaluator *whole = create(&CASES[_i], 1, &data, NULL);
    /* A GPU pads to larger tiles, and with its own memory also holds the genomes. */
    const fitcl_device_info *device = fitcl_evaluator_device_statistics(whole, 0)->device;
    size_t limit = device->type == FITCL_DEVICE_CPU ? 100000
                   : device->shares_host_memory     ? 400000
                                                    : 500000;
    fitcl_evaluator *limited = create(&CASES[_i], 1, &data, FITCL_OPTIONS(.memory_limit = limit));
    void *product = evaluate_poisoned(whole, batch);
    assert_product(&CASES[_i], &data, product);
    assert_same_in_parts(whole, batch, product);
    fitcl_evaluator_destroy(whole);
    assert_same_in_parts(limited, batch, product);
    ck_assert_uint_gt(fitcl_evaluator_statistics(limited)->chunks, 1);
    fitcl_evaluator_destroy(limited);
    free(product);
    free_operands(&data);
}
END_TEST

/* The genome is a 1 x 2 vector and a 2 x 2 matrix. Both products are exact. */
static fitcl_evaluator *create_two_layers(const fitcl_options *options)
{
    static const float first_layer[] = {1, 2, 3, 4};
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_create(
        options,
        FITCL_DESCRIPTOR(.genes = 6,
                         .stages = FITCL_STAGES(
                             FITCL_PRODUCT(
                                 FITCL_ARGUMENTS(
                                     FITCL_ARG("left", FITCL_GENOMES),
                                     FITCL_ARG("right", FITCL_DATA, .type = FITCL_F32,
                                               .values = first_layer, .rows = 2, .columns = 2),
                                     FITCL_ARG("product", FITCL_SCRATCH, .buffer = "hidden")),
                                 .rows = 1, .inner = 2, .columns = 2),
                             FITCL_PRODUCT(
                                 FITCL_ARGUMENTS(FITCL_ARG("left", FITCL_INPUT, .buffer = "hidden"),
                                                 FITCL_ARG("right", FITCL_GENOMES),
                                                 FITCL_ARG("product", FITCL_RESULT)),
                                 .rows = 1, .inner = 2, .columns = 2, .right_offset = 2))),
        &error);
    assert_ok(evaluator, error);
    return evaluator;
}

START_TEST(a_product_takes_an_earlier_one_and_follows_new_data)
{
    fitcl_evaluator *evaluator = create_two_layers(NULL);
    const float genomes[][7] = {{NAN, INFINITY, 1, 1, 1, 1}, {1, 1, 1, 0, 2, -1, NAN}};
    float *scores = evaluate_poisoned(
        evaluator, FITCL_BATCH(.genomes = genomes, .count = 2, .stride = sizeof *genomes));
    ck_assert(isnan(scores[0]) && isnan(scores[1]));
    ck_assert(scores[2] == 16 && scores[3] == -6);
    free(scores);

    /* The NaN that is left in the blocks must not reach the next product. */
    fitcl_error error;
    const float identity[] = {1, 0, 0, 1};
    assert_ok(!fitcl_evaluator_set_data(evaluator, "right", identity, sizeof identity, &error),
              error);
    scores = evaluate_poisoned(evaluator, FITCL_BATCH(.genomes = genomes[1], .count = 1));
    ck_assert(scores[0] == 3 && scores[1] == -1);
    free(scores);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

static void count_notices(fitcl_log_level level, const char *message, void *user)
{
    *(_Atomic int *)user += level == FITCL_LOG_NOTICE && strstr(message, "CLBlast");
}

START_TEST(only_the_first_compile_is_announced)
{
    /* A new folder for fitcl's cache, once the runtime has settled on its own. */
    fitcl_evaluator_destroy(create_two_layers(NULL));
    setenv("XDG_CACHE_HOME", test_temporary("cache"), 1);
    unsetenv("FITCL_CACHE");
    for (int round = 0; round < 2; round++) {
        _Atomic int notices = 0;
        fitcl_evaluator_destroy(
            create_two_layers(FITCL_OPTIONS(.log = count_notices, .user = (void *)&notices)));
        ck_assert_int_eq(notices > 0, round == 0);
    }
}
END_TEST

START_TEST(the_last_evaluator_lets_go_of_the_context)
{
    fitcl_evaluator *evaluator = create_two_layers(NULL);
    cl_context context;
    ck_assert(!clGetCommandQueueInfo(fitcl_evaluator_queue(evaluator, 0), CL_QUEUE_CONTEXT,
                                     sizeof context, &context, NULL));
    clRetainContext(context);
    fitcl_evaluator_destroy(evaluator);
    /* On a busy machine the runtime may drop a reference of its own a moment later. */
    cl_uint references = 0;
    for (int tries = 0; tries < 5000 && references != 1; tries++) {
        usleep(tries ? 1000 : 0);
        ck_assert(!clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof references,
                                    &references, NULL));
    }
    ck_assert_uint_eq(references, 1);
    clReleaseContext(context);
}
END_TEST

/* Two matrices of 11 columns side by side in a padded block, whose patches are not whole. */
enum { MATRIX_ROWS = 35, MATRIX_COLUMNS = 11, CELLS = MATRIX_ROWS * MATRIX_COLUMNS, SIDE = 40 };

/* `user` says whether the matrices are stored transposed. */
static fitcl_status build_round_trip(fitcl_target *target, void *user, fitcl_error *error)
{
    bool transposed = *(bool *)user, gpu = fitcl_target_device(target)->gpu_variant;
    const uint64_t across[8] = {
        0, MATRIX_COLUMNS, 2, MATRIX_COLUMNS, transposed ? MATRIX_ROWS : 1, CELLS};
    const uint64_t down[8] = {0, SIDE, 1, MATRIX_ROWS, transposed ? 1 : MATRIX_COLUMNS};
    fitcl_argument packing[] = {
        FITCL_ARG("loose", FITCL_GENOMES),
        FITCL_ARG("block", FITCL_RESULT, .type = FITCL_F32, .columns = SIDE * SIDE),
        FITCL_ARG("across", FITCL_SCALAR, .type = FITCL_U64, .values = across, .size.fixed = 8),
        FITCL_ARG("down", FITCL_SCALAR, .type = FITCL_U64, .values = down, .size.fixed = 8),
        FITCL_ARG("width", FITCL_SCALAR, .number = SIDE),
        FITCL_ARG("lines", FITCL_SCALAR, .number = SIDE)};
    const fitcl_stage pack = {
        .kernel = "pack",
        .source = "#include <fitcl/repack.cl>\n",
        .defines = FITCL_DEFINES({"REAL", .text = "float"}, {"REAL8", .text = "float8"},
                                 {"PATCH_LINES", .value = 16}, {"PATCH_WIDTH", .value = 32}),
        .work = FITCL_WORK(.kind = FITCL_WORK_FIXED, .extent = {2, {gpu ? 64 : 2, gpu ? 16 : 3, 1}},
                           .group = {2, {gpu ? 32 : 1, gpu ? 8 : 1, 1}}),
        .arguments = FITCL_LIST(packing, 6)};
    fitcl_stage unpack = pack;
    unpack.kernel = "unpack";
    unpack.arguments = FITCL_ARGUMENTS(
        FITCL_ARG("loose", FITCL_RESULT, .type = FITCL_F32, .columns = 2 * CELLS),
        FITCL_ARG("block", FITCL_INPUT), packing[2], packing[3], packing[4], packing[5]);
    return fitcl_target_build(target, FITCL_STAGES(pack, unpack), error);
}

/* Oclgrind would take minutes over one tile of CLBlast's, so it gets the copies alone. */
START_TEST(packing_pads_with_zeros_and_unpacking_undoes_it)
{
    bool transposed = _i;
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_create(
        NULL,
        FITCL_DESCRIPTOR(.genes = 2 * CELLS, .specialize = build_round_trip, .user = &transposed),
        &error);
    assert_ok(evaluator, error);
    float *loose = random_reals(FITCL_F32, 2 * CELLS, 4), *block = test_poisoned(SIDE * SIDE, 4);
    float *back = evaluate_poisoned(
        evaluator, FITCL_BATCH(.genomes = loose, .count = 1,
                               .outputs = FITCL_OUTPUTS({.name = "block", .values = block})));
    for (size_t i = 0; i < SIDE * SIDE; i++) {
        size_t row = i / SIDE, matrix = i % SIDE / MATRIX_COLUMNS;
        size_t cell =
            position(row, i % SIDE % MATRIX_COLUMNS, MATRIX_ROWS, MATRIX_COLUMNS, 0, transposed);
        ck_assert(block[i] == (row < MATRIX_ROWS && matrix < 2 ? loose[matrix * CELLS + cell] : 0));
    }
    ck_assert_mem_eq(back, loose, 2 * CELLS * sizeof *loose);
    fitcl_evaluator_destroy(evaluator);
    free(back);
    free(block);
    free(loose);
}
END_TEST

static const float TABLE[12];
#define LEFT FITCL_ARG("left", FITCL_GENOMES)
#define RIGHT(...) FITCL_ARG("right", FITCL_DATA, .values = TABLE, __VA_ARGS__)
#define RIGHT_3_BY_4 RIGHT(.type = FITCL_F32, .rows = 3, .columns = 4)
#define RESULT FITCL_ARG("product", FITCL_RESULT)
#define GOOD_ARGUMENTS FITCL_ARGUMENTS(LEFT, RIGHT_3_BY_4, RESULT)

static void assert_refused(const fitcl_descriptor *descriptor, fitcl_status status,
                           const char *message)
{
    fitcl_error error;
    ck_assert_msg(!fitcl_evaluator_create(NULL, descriptor, &error), "accepted: %s", message);
    assert_contains(error.message, message);
    ck_assert_int_eq(error.status, status);
}

START_TEST(wrong_shapes_and_wiring_are_refused)
{
    const struct {
        fitcl_stage stage;
        const char *message;
    } cases[] = {
        {FITCL_PRODUCT(GOOD_ARGUMENTS, 2, 3, 0), "at least 1"},
        {FITCL_PRODUCT(GOOD_ARGUMENTS, 3, 3, 4), "needs 9 elements, but an individual has 6"},
        {FITCL_PRODUCT(GOOD_ARGUMENTS, 2, 3, 4, .left_offset = 1), "needs 7 elements"},
        {FITCL_PRODUCT(GOOD_ARGUMENTS, 2, 3, 4, .left_offset = SIZE_MAX), "an individual has 6"},
        {FITCL_PRODUCT(GOOD_ARGUMENTS, 2, 3, 4, .right_stride = 5), "the buffer has 12"},
        {FITCL_PRODUCT(GOOD_ARGUMENTS, 2, 3, 4, .left_stride = 2), "a stride of 2"},
        {FITCL_PRODUCT(GOOD_ARGUMENTS, 2, 3, 4, .right_transposed = true), "table has 4 columns"},
        {FITCL_PRODUCT(FITCL_ARGUMENTS(LEFT, RESULT), 2, 3, 4), "\"right\" is missing"},
        {FITCL_PRODUCT(FITCL_ARGUMENTS(LEFT, FITCL_ARG("b", FITCL_GENOMES), RESULT), 2, 3, 2),
         "\"b\" is not expected"},
        {FITCL_PRODUCT(FITCL_ARGUMENTS(LEFT, FITCL_ARG("right", FITCL_INPUT), RESULT), 2, 3, 4),
         "no earlier stage"},
        {FITCL_PRODUCT(FITCL_ARGUMENTS(LEFT, FITCL_ARG("right", FITCL_COUNT), RESULT), 2, 3, 4),
         "genomes, data or an input"},
        {FITCL_PRODUCT(FITCL_ARGUMENTS(LEFT, RIGHT(.type = FITCL_I32, .size.fixed = 12), RESULT), 2,
                       3, 4),
         "not int32"},
        {FITCL_PRODUCT(FITCL_ARGUMENTS(LEFT, RIGHT(.type = FITCL_F64, .size.fixed = 3), RESULT), 2,
                       3, 1),
         "\"left\" is float32, but \"right\" is float64"},
        {FITCL_PRODUCT(FITCL_ARGUMENTS(FITCL_ARG("left", FITCL_DATA, .type = FITCL_F32,
                                                 .values = TABLE, .size.fixed = 6),
                                       RIGHT_3_BY_4, RESULT),
                       2, 3, 4),
         "depends on the individual"},
        {FITCL_PRODUCT(
             FITCL_ARGUMENTS(LEFT, RIGHT_3_BY_4, FITCL_ARG("product", FITCL_RESULT, .columns = 7)),
             2, 3, 4),
         "has 8 float32 elements"},
        {FITCL_PRODUCT(FITCL_ARGUMENTS(LEFT, RIGHT_3_BY_4, FITCL_ARG("product", FITCL_GENOMES)), 2,
                       3, 4),
         "scratch or a result"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(FITCL_DESCRIPTOR(.genes = 6, .stages = FITCL_LIST(&cases[i].stage, 1)),
                       FITCL_ERROR_INVALID, cases[i].message);

    const fitcl_stages good = FITCL_STAGES(FITCL_PRODUCT(GOOD_ARGUMENTS, 2, 3, 4));
    assert_refused(FITCL_DESCRIPTOR(.ragged = true, .stages = good), FITCL_ERROR_INVALID, "ragged");
    if (!fitcl_product_available())
        assert_refused(FITCL_DESCRIPTOR(.genes = 6, .stages = good), FITCL_ERROR_UNSUPPORTED,
                       "no CLBlast");
    const fitcl_stages huge = FITCL_STAGES(FITCL_PRODUCT(
        FITCL_ARGUMENTS(LEFT, FITCL_ARG("right", FITCL_GENOMES), RESULT), 50000, 1, 50000));
    assert_refused(FITCL_DESCRIPTOR(.genes = 50000, .stages = huge), FITCL_ERROR_LIMIT, "2^31");
}
END_TEST

void add_tests(Suite *suite)
{
    tcase_add_test(test_case(suite, "refusals", ""), wrong_shapes_and_wiring_are_refused);
    tcase_add_loop_test(test_case(suite, "copies", "grind"),
                        packing_pads_with_zeros_and_unpacking_undoes_it, 0, 2);
    if (!fitcl_product_available()) {
        test_skip("products", "built without CLBlast");
        return;
    }
    TCase *layouts = test_case(suite, "layouts", "slow");
    tcase_add_loop_test(layouts, every_pairing_and_layout_matches_plain_c, 0, 3);
    tcase_add_test(layouts, products_of_several_panels_match_plain_c);
    tcase_add_test(layouts, populations_of_several_passes_match_plain_c);
    tcase_add_loop_test(layouts, no_split_changes_a_bit, 0, 3);
    tcase_add_test(test_case(suite, "splits", "split"), devices_share_populations_of_many_sizes);
    TCase *lifetime = test_case(suite, "lifetime", "");
    tcase_add_test(lifetime, a_product_takes_an_earlier_one_and_follows_new_data);
    tcase_add_test(lifetime, the_last_evaluator_lets_go_of_the_context);
    tcase_add_test(test_case(suite, "notice", "slow"), only_the_first_compile_is_announced);
}
