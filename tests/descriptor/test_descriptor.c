/* Descriptors are checked against the kernel's signature; registries keep copies of them. */
#include "support.h"

#include "descriptor.cl.h"

enum { GENOMES, COUNT, WEIGHTS, WORK, TABLE, OFFSETS, SCORES, ARGUMENTS };

static float weights[1] = {2};
static int32_t table[1 << 20] = {3}, offsets[3] = {0, 0, 4};

typedef struct draft {
    fitcl_argument arguments[ARGUMENTS + 1];
    fitcl_stage stage;
    fitcl_descriptor descriptor;
} draft;

static void draft_fill(draft *right)
{
    *right = (draft){
        .arguments = {
            FITCL_ARG("genomes", FITCL_GENOMES),
            {.index = 1, .kind = FITCL_COUNT},
            FITCL_ARG("weights", FITCL_DATA, .type = FITCL_F32, .values = weights, .size.fixed = 1),
            FITCL_ARG("work", FITCL_LOCAL, .size.per_item = 1),
            FITCL_ARG("table", FITCL_DATA, .type = FITCL_I32, .values = table, .size.fixed = 1),
            FITCL_ARG("offsets", FITCL_SCALAR, .type = FITCL_I32, .values = offsets,
                      .size.fixed = 3),
            FITCL_ARG("scores", FITCL_RESULT, .type = FITCL_F32),
        }};
    right->stage =
        (fitcl_stage){.kernel = "score", .arguments = FITCL_LIST(right->arguments, ARGUMENTS)};
    right->descriptor = *FITCL_DESCRIPTOR(.name = "sum", .source = descriptor_cl, .genes = 1,
                                          .stages = FITCL_LIST(&right->stage, 1));
}

static fitcl_error refusal(const draft *wrong, fitcl_status status, const char *message)
{
    fitcl_error error;
    ck_assert_ptr_null(fitcl_evaluator_create(NULL, &wrong->descriptor, &error));
    assert_contains(error.message, message);
    ck_assert_int_eq(error.status, status);
    return error;
}

static void expect_refusal(size_t index, fitcl_argument argument, fitcl_status status,
                           const char *message)
{
    draft wrong;
    draft_fill(&wrong);
    wrong.arguments[index] = argument;
    wrong.stage.arguments.count += index == ARGUMENTS;
    refusal(&wrong, status, message);
}
#define REFUSED(index, status, message, ...)                                                       \
    expect_refusal(index, (fitcl_argument)FITCL_ARG(__VA_ARGS__), status, message)

START_TEST(an_unbound_argument_is_named)
{
    draft wrong;
    draft_fill(&wrong);
    wrong.stage.arguments.count--;
    fitcl_error error = refusal(&wrong, FITCL_ERROR_SIGNATURE,
                                "kernel \"score\", argument 6 (scores): it is not bound");
    ck_assert(error.argument == 6 && strcmp(error.kernel, "score") == 0);
}
END_TEST

START_TEST(a_doubly_bound_or_unknown_argument_is_named)
{
    REFUSED(ARGUMENTS, FITCL_ERROR_SIGNATURE, "argument 1 (count): it is bound twice", "count",
            FITCL_COUNT);
    REFUSED(COUNT, FITCL_ERROR_SIGNATURE, "no argument \"cuont\"; it has genomes, count", "cuont",
            FITCL_COUNT);
    REFUSED(COUNT, FITCL_ERROR_SIGNATURE, "no argument 7; it has 7", NULL, FITCL_COUNT, .index = 7);
}
END_TEST

START_TEST(a_wrong_address_space_is_named)
{
    REFUSED(WEIGHTS, FITCL_ERROR_SIGNATURE,
            "declared global const float*, but its allocator gives memory in the local", "weights",
            FITCL_LOCAL, .size.fixed = 1);
    REFUSED(WORK, FITCL_ERROR_SIGNATURE,
            "declared local real*, but the genomes are memory in the global", "work",
            FITCL_GENOMES);
    REFUSED(WEIGHTS, FITCL_ERROR_SIGNATURE, "writable memory", "weights", FITCL_RESULT,
            .type = FITCL_F32);
    REFUSED(WEIGHTS, FITCL_ERROR_SIGNATURE, "passed by value", "weights", FITCL_SCALAR);
    REFUSED(WEIGHTS, FITCL_ERROR_SIGNATURE, "needs an image2d_t", "weights", FITCL_DATA,
            .type = FITCL_F32, .values = weights, .rows = 1, .columns = 1,
            .channels = FITCL_CHANNELS_R);
}
END_TEST

START_TEST(a_wrong_element_type_is_named)
{
    REFUSED(WEIGHTS, FITCL_ERROR_SIGNATURE,
            "kernel \"score\", argument 2 (weights): declared global const float*, but its loader "
            "gives int32",
            "weights", FITCL_DATA, .type = FITCL_I32, .values = table, .size.fixed = 1);
    REFUSED(WORK, FITCL_ERROR_SIGNATURE, "declared local real*, but its allocator gives uint8",
            "work", FITCL_LOCAL, .type = FITCL_U8, .size.fixed = 1);
    REFUSED(OFFSETS, FITCL_ERROR_SIGNATURE, "declared triple, whose size is not the 8 bytes",
            "offsets", FITCL_SCALAR, .type = FITCL_I32, .values = offsets, .size.fixed = 2);
    REFUSED(OFFSETS, FITCL_ERROR_SIGNATURE, "the built-in is an int, uint, long or ulong",
            "offsets", FITCL_SEED);
    REFUSED(COUNT, FITCL_ERROR_INVALID, "uint32 cannot hold the number -1", "count", FITCL_SCALAR,
            .number = -1);
    draft wrong;
    draft_fill(&wrong);
    wrong.descriptor.gene_type = FITCL_U16;
    refusal(&wrong, FITCL_ERROR_SIGNATURE, "but the genomes are uint16");
}
END_TEST

START_TEST(too_much_local_or_constant_memory_is_named)
{
    REFUSED(WORK, FITCL_ERROR_LIMIT, "local memory", "work", FITCL_LOCAL, .size.fixed = 1 << 28);
    REFUSED(WORK, FITCL_ERROR_LIMIT, "local memory", "work", FITCL_LOCAL,
            .size.per_item = SIZE_MAX / 2);
    fitcl_devices *devices = fitcl_devices_find(NULL, NULL);
    size_t elements = fitcl_devices_info(devices, 0)->constant_bytes / sizeof(int32_t) + 1;
    fitcl_devices_destroy(devices);
    if (elements <= sizeof table / sizeof *table) /* on AMD's GPUs any buffer can be constant */
        REFUSED(TABLE, FITCL_ERROR_LIMIT, "argument 4 (table): constant memory comes to", "table",
                FITCL_DATA, .type = FITCL_I32, .values = table, .size.fixed = elements);
}
END_TEST

START_TEST(an_incomplete_argument_says_what_it_lacks)
{
    REFUSED(WEIGHTS, FITCL_ERROR_INVALID, "no kind", "weights", 0);
    REFUSED(WEIGHTS, FITCL_ERROR_INVALID, "`values` or a `load`", "weights", FITCL_DATA,
            .type = FITCL_F32, .size.fixed = 1);
    REFUSED(WEIGHTS, FITCL_ERROR_INVALID, "no size", "weights", FITCL_DATA, .type = FITCL_F32,
            .values = weights);
    REFUSED(WEIGHTS, FITCL_ERROR_INVALID, "have a fixed size", "weights", FITCL_DATA,
            .type = FITCL_F32, .values = weights, .size.per_individual = 1);
    REFUSED(SCORES, FITCL_ERROR_INVALID, "`type`", "scores", FITCL_RESULT);
    REFUSED(SCORES, FITCL_ERROR_INVALID, "no stage has a FITCL_RESULT", "scores", FITCL_SCRATCH,
            .size.per_individual = 1);
    REFUSED(WORK, FITCL_ERROR_INVALID, "no `tile`", "work", FITCL_LOCAL, .size.per_tile_cell = 1);
}
END_TEST

static void count_release(void *user)
{
    ++*(int *)user;
}

START_TEST(an_incomplete_descriptor_is_refused_and_released)
{
    int released = 0;
    fitcl_error error;
    ck_assert_ptr_null(fitcl_evaluator_create(NULL, NULL, &error));
    assert_contains(error.message, "`genes` or `ragged`");
    ck_assert_ptr_null(fitcl_evaluator_create(
        NULL, FITCL_DESCRIPTOR(.genes = 1, .user = &released, .release = count_release), &error));
    assert_contains(error.message, "`stages` or a `specialize`");
    ck_assert_int_eq(released, 1);
}
END_TEST

START_TEST(a_registry_keeps_copies_and_finds_them_by_name)
{
    fitcl_error error;
    fitcl_registry *registry = fitcl_registry_create(&error);
    draft right;
    draft_fill(&right);
    assert_ok(!fitcl_registry_add(registry, &right.descriptor, &error), error);
    ck_assert(fitcl_registry_add(registry, &right.descriptor, &error));
    assert_contains(error.message, "already registered");
    right.descriptor.name = "second";
    assert_ok(!fitcl_registry_add(registry, &right.descriptor, &error), error);
    memset(&right, 0xa5, sizeof right);
    weights[0] = 1000;

    ck_assert_str_eq(fitcl_registry_at(registry, 1)->name, "second");
    ck_assert_ptr_null(fitcl_registry_at(registry, 2));
    ck_assert_ptr_null(fitcl_registry_find(registry, "third", &error));
    assert_contains(error.message, "registered are sum, second");
    fitcl_evaluator *evaluator =
        fitcl_evaluator_create(NULL, fitcl_registry_find(registry, "sum", &error), &error);
    assert_ok(evaluator, error);
    fitcl_registry_destroy(registry);
    float score;
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = &(float){0.5F}, .count = 1, .fitness = &score),
                              &error),
              error);
    ck_assert_float_eq(score, 10.5F);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *checks = test_case(suite, "checks", "");
    tcase_add_test(checks, an_unbound_argument_is_named);
    tcase_add_test(checks, a_doubly_bound_or_unknown_argument_is_named);
    tcase_add_test(checks, a_wrong_address_space_is_named);
    tcase_add_test(checks, a_wrong_element_type_is_named);
    tcase_add_test(checks, too_much_local_or_constant_memory_is_named);
    tcase_add_test(checks, an_incomplete_argument_says_what_it_lacks);
    tcase_add_test(checks, an_incomplete_descriptor_is_refused_and_released);
    tcase_add_test(checks, a_registry_keeps_copies_and_finds_them_by_name);
}
