/* An array of integers takes any scores that fit it. */
#include "support.h"

static fitcl_evaluator *passing_on(const char *type)
{
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        NULL,
        FITCL_FUNCTION(.source = "T fitness(const T *x) { return *x; }", .genes = 1,
                       .defines = FITCL_DEFINES({"T", .text = type})),
        &error);
    assert_ok(evaluator, error);
    return evaluator;
}

START_TEST(wide_integers_are_narrowed_into_structs_and_exactly)
{
    fitcl_evaluator *evaluator = passing_on("long");
    struct {
        int64_t gene;
        int16_t score, neighbour;
    } members[] = {{-32768, 1, 7}, {INT64_MAX, 1, 7}, {32767, 1, 7}};
    fitcl_batch batch = *FITCL_BATCH(.genomes = members, .stride = sizeof *members, .count = 3,
                                     .fitness = &members->score, .fitness_stride = sizeof *members,
                                     .fitness_type = FITCL_TYPE_OF(members->score),
                                     .indices = (uint32_t[]){2, 0}, .index_count = 2);
    fitcl_error error;
    assert_ok(!fitcl_evaluate(evaluator, &batch, &error), error);
    ck_assert(members[0].score == -32768 && members[1].score == 1 && members[2].score == 32767);
    ck_assert(members[0].neighbour == 7 && members[2].neighbour == 7);
    members[2].gene++;
    ck_assert_int_eq(fitcl_evaluate(evaluator, &batch, &error), FITCL_ERROR_INVALID);
    assert_contains(error.message,
                    "individual 2 (counted from 0) scores 32768, which an array of int16 cannot");

    uint64_t score = 0;
    batch = *FITCL_BATCH(.genomes = &members[1], .count = 1, .fitness = &score,
                         .fitness_type = FITCL_U64);
    assert_ok(!fitcl_evaluate(evaluator, &batch, &error), error);
    ck_assert_uint_eq(score, INT64_MAX);
    members[1].gene = -1;
    ck_assert_int_eq(fitcl_evaluate(evaluator, &batch, &error), FITCL_ERROR_INVALID);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(reals_must_be_whole)
{
    fitcl_evaluator *evaluator = passing_on("float");
    float genomes[] = {-3, 1e9f};
    int64_t scores[2];
    const fitcl_batch *batch =
        FITCL_BATCH(.genomes = genomes, .count = 2, .fitness = scores, .fitness_type = FITCL_I64);
    fitcl_error error;
    assert_ok(!fitcl_evaluate(evaluator, batch, &error), error);
    ck_assert(scores[0] == -3 && scores[1] == 1000000000);
    genomes[1] = 2.5f;
    ck_assert_int_eq(fitcl_evaluate(evaluator, batch, &error), FITCL_ERROR_INVALID);
    assert_contains(error.message, "scores 2.5");
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *integers = test_case(suite, "integers", "");
    tcase_add_test(integers, wide_integers_are_narrowed_into_structs_and_exactly);
    tcase_add_test(integers, reals_must_be_whole);
}
