/* The checking mode names a hand-written kernel's mistakes, and lets sound ones pass. */
#include "base/checked.h"
#include "mistakes.cl.h"
#include "support.h"

enum { GENES = 8, COUNT = 11, CULPRIT = 5 };

static fitcl_evaluator *create(const fitcl_options *options, const char *fitness,
                               fitcl_error *error)
{
    return fitcl_evaluator_create(
        options,
        FITCL_DESCRIPTOR(.source = mistakes_cl, .gene_type = FITCL_I32, .genes = GENES,
                         .fitness_result = fitness,
                         .stages = FITCL_STAGES({
                             .kernel = "sum",
                             .work = FITCL_WORK(.kind = FITCL_WORK_GROUP_PER_INDIVIDUAL,
                                                .group = {1, {GENES, 1, 1}}),
                             .arguments = FITCL_ARGUMENTS(
                                 FITCL_ARG("genomes", FITCL_GENOMES),
                                 FITCL_ARG("parts", FITCL_LOCAL, .size.per_item = 1),
                                 FITCL_ARG("copies", FITCL_SCRATCH, .size.per_individual = 1),
                                 FITCL_ARG("firsts", FITCL_RESULT, .type = FITCL_I32),
                                 FITCL_ARG("sums", FITCL_RESULT, .type = FITCL_I32)),
                         })),
        error);
}

static int genomes[COUNT][GENES], sums[COUNT], firsts[COUNT];

/* Individual i sums to -i, so that one's score has the bits of a pattern. */
static fitcl_status score(fitcl_evaluator *evaluator, int mistake, fitcl_error *error)
{
    for (int i = 0; i < COUNT; i++) {
        genomes[i][0] = i == CULPRIT ? mistake : 20;
        genomes[i][GENES - 1] = -i - genomes[i][0];
    }
    memset(sums, 0xa5, sizeof sums);
    return fitcl_evaluate(
        evaluator,
        FITCL_BATCH(.genomes = genomes, .count = COUNT, .fitness = sums,
                    .outputs = FITCL_OUTPUTS({.name = "firsts", .values = firsts})),
        error);
}

static void assert_sound(fitcl_evaluator *evaluator)
{
    fitcl_error error;
    assert_ok(!score(evaluator, 0, &error), error);
    for (int i = 0; i < COUNT; i++)
        ck_assert(sums[i] == -i && firsts[i] == genomes[i][0]);
}

START_TEST(each_mistake_is_named_with_its_argument)
{
    static const char *const causes[][2] = {
        {"argument 1 (parts)", "writes element 15 of this local memory, but its size gives it 8"},
        {"argument 3 (sums)", "column 0 of individual 5 (counted from 0) differs between two runs"},
        {"argument 3 (sums)", "column 0 of individual 5 (counted from 0) is never written"},
        {"argument 4 (firsts)", "column 0 of individual 5 (counted from 0) is never written"},
        {"argument 3 (sums)",
         "writes element 11, but there are 11, ending with those of individual 10"},
        {"argument 2 (copies)", "writes element -2"},
    };
    if (_i)
        setenv("FITCL_CHECK", "1", 1);
    fitcl_error error;
    fitcl_devices *one = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = "0"), NULL);
    fitcl_evaluator *evaluator = create(
        FITCL_OPTIONS(.devices = one, .check_kernels = !_i, .force_staging = _i), "sums", &error);
    assert_ok(evaluator, error);
    for (size_t i = 0; i < FITCL_COUNT_OF(causes); i++) {
        assert_sound(evaluator);
        ck_assert_msg(score(evaluator, (int)i + 1, &error) == FITCL_ERROR_FAULT, "not found: %s",
                      causes[i][1]);
        ck_assert_str_eq(error.kernel, "sum");
        assert_contains(error.message, causes[i][0]);
        assert_contains(error.message, causes[i][1]);
    }
    fitcl_evaluator_destroy(evaluator);
    fitcl_devices_destroy(one);
}
END_TEST

START_TEST(a_sound_kernel_passes)
{
    fitcl_error error;
    fitcl_evaluator *evaluator = create(FITCL_OPTIONS(.check_kernels = true), "sums", &error);
    assert_ok(evaluator, error);
    assert_sound(evaluator);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(the_fitness_is_the_named_result_or_the_kernels_last)
{
    fitcl_error error;
    ck_assert_ptr_null(create(NULL, "copies", &error));
    assert_contains(error.message, "`fitness_result` is \"copies\"");
    fitcl_evaluator *evaluator = create(NULL, NULL, &error);
    assert_ok(evaluator && !score(evaluator, 0, &error), error);
    ck_assert_mem_eq(sums, firsts, sizeof sums);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *mistakes = test_case(suite, "mistakes", "");
    tcase_add_loop_test(mistakes, each_mistake_is_named_with_its_argument, 0, 2);
    tcase_add_test(mistakes, the_fitness_is_the_named_result_or_the_kernels_last);
    tcase_add_test(test_case(suite, "sound", "grind"), a_sound_kernel_passes);
}
