/* Several kernels that share buffers, on ragged genomes. */
#include "support.h"

#include "stages.cl.h"

enum { COUNT = 157, LONGEST = 40, FACTOR = -3 };

static int16_t genes[COUNT * LONGEST + 5];
static size_t offsets[COUNT + 1], scaled_offsets[COUNT + 1];
static int32_t scores[COUNT], sums[COUNT], scaled[COUNT * LONGEST];

static void make_genomes(void)
{
    uint64_t seed = 4;
    offsets[0] = 5;
    for (size_t i = 0; i < COUNT; i++) {
        /* A stretch of empty genomes makes whole slices empty. */
        offsets[i + 1] = offsets[i] + (i > 60 && i < 120 ? 0 : seeded_below(&seed, LONGEST));
        for (size_t j = offsets[i]; j < offsets[i + 1]; j++)
            genes[j] = (int16_t)((int)seeded_below(&seed, 2001) - 1000);
    }
    memset(scores, 0xa5, sizeof scores);
}

static fitcl_evaluator *create(const fitcl_options *options, fitcl_argument wire,
                               fitcl_error *error)
{
    const fitcl_argument count = FITCL_ARG("count", FITCL_COUNT),
                         starts = FITCL_ARG("starts", FITCL_INPUT);
    const fitcl_stage stages[] = {
        {.kernel = "scale",
         .arguments = FITCL_ARGUMENTS(
             FITCL_ARG("genomes", FITCL_GENOMES), FITCL_ARG("offsets", FITCL_OFFSETS), count,
             FITCL_ARG("factor", FITCL_DATA, .type = FITCL_I32, .values = &(int32_t){FACTOR},
                       .size.fixed = 1),
             FITCL_ARG("scaled", FITCL_RESULT, .type = FITCL_I32, .size.per_gene = 1,
                       .offsets = "starts"),
             FITCL_ARG("starts", FITCL_SCRATCH, .size = {.fixed = 1, .per_individual = 1}))},
        {.kernel = "add",
         .arguments = FITCL_ARGUMENTS(wire, starts, count,
                                      FITCL_ARG("sums", FITCL_RESULT, .type = FITCL_I32))},
        {.kernel = "finish",
         .arguments =
             FITCL_ARGUMENTS(FITCL_ARG("factor", FITCL_INPUT), FITCL_ARG("sums", FITCL_INPUT),
                             starts, count, FITCL_ARG("length", FITCL_LENGTH, .buffer = "scaled"),
                             FITCL_ARG("scores", FITCL_RESULT, .type = FITCL_I32))},
    };
    return fitcl_evaluator_create(options,
                                  FITCL_DESCRIPTOR(.source = stages_cl, .gene_type = FITCL_I16,
                                                   .ragged = true, .stages = FITCL_LIST(stages, 3)),
                                  error);
}

static const fitcl_argument RIGHT_WIRE = FITCL_ARG("scaled", FITCL_INPUT);

static fitcl_status evaluate(fitcl_evaluator *evaluator, size_t capacity, const uint32_t *indices,
                             size_t index_count, fitcl_error *error)
{
    return fitcl_evaluate(
        evaluator,
        FITCL_BATCH(.genomes = genes, .count = COUNT, .fitness = scores, .offsets = offsets,
                    .indices = indices, .index_count = index_count,
                    .outputs = FITCL_OUTPUTS({.name = "sums", .values = sums},
                                             {"scaled", scaled, capacity, scaled_offsets})),
        error);
}

static void check_individual(size_t i)
{
    int32_t sum = 0;
    ck_assert_uint_eq(scaled_offsets[i + 1] - scaled_offsets[i], offsets[i + 1] - offsets[i]);
    for (size_t j = 0; j < offsets[i + 1] - offsets[i]; j++) {
        ck_assert_int_eq(scaled[scaled_offsets[i] + j], genes[offsets[i] + j] * FACTOR);
        sum += genes[offsets[i] + j] * FACTOR;
    }
    ck_assert(sums[i] == sum && scores[i] == sum + FACTOR);
}

START_TEST(later_stages_and_the_host_read_earlier_results)
{
    make_genomes();
    fitcl_error error;
    fitcl_evaluator *evaluator =
        create(FITCL_OPTIONS(.memory_limit = _i & 1 ? 2400 : 0, .remove_duplicates = _i == 3,
                             .force_staging = _i & 2),
               RIGHT_WIRE, &error);
    assert_ok(evaluator, error);
    assert_ok(!evaluate(evaluator, COUNT * LONGEST, NULL, 0, &error), error);
    for (size_t i = 0; i < COUNT; i++)
        check_individual(i);
    for (size_t i = 0; _i & 1 && fitcl_evaluator_device_statistics(evaluator, i); i++)
        ck_assert_uint_le(fitcl_evaluator_device_statistics(evaluator, i)->allocated_bytes, 2400);

    assert_ok(!evaluate(evaluator, COUNT * LONGEST, (uint32_t[]){150, 70, 2}, 3, &error), error);
    check_individual(150);
    check_individual(2);
    ck_assert_uint_eq(scaled_offsets[COUNT], offsets[151] - offsets[150] + offsets[3] - offsets[2]);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(too_little_capacity_reports_the_size_needed)
{
    make_genomes();
    fitcl_error error;
    fitcl_evaluator *evaluator = create(NULL, RIGHT_WIRE, &error);
    ck_assert_int_eq(evaluate(evaluator, 10, NULL, 0, &error), FITCL_ERROR_CAPACITY);
    ck_assert_uint_eq(error.needed, offsets[COUNT] - offsets[0]);
    offsets[9] = offsets[10] + 1;
    ck_assert_int_eq(evaluate(evaluator, 10, NULL, 0, &error), FITCL_ERROR_INVALID);
    assert_contains(error.message, "at individual 9");
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_wrong_wiring_is_refused_at_creation)
{
    const struct {
        fitcl_argument wire;
        const char *cause;
    } cases[] = {
        {FITCL_ARG("scaled", FITCL_INPUT, .buffer = "scores"),
         "no earlier stage declares a buffer \"scores\"; so far there are factor, scaled, starts"},
        {FITCL_ARG("scaled", FITCL_INPUT, .buffer = "sums"),
         "no earlier stage declares a buffer \"sums\""},
        {FITCL_ARG("scaled", FITCL_INPUT, .buffer = "starts"),
         "declared global const int*, but the buffer that it reads is uint32"},
        {FITCL_ARG("scaled", FITCL_DATA, .type = FITCL_I32, .values = sums, .size.fixed = 1),
         "declared already"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fitcl_error error;
        ck_assert_ptr_null(create(NULL, cases[i].wire, &error));
        assert_contains(error.message, cases[i].cause);
        ck_assert_str_eq(error.kernel, "add");
    }
}
END_TEST

void add_tests(Suite *suite)
{
    tcase_add_loop_test(test_case(suite, "sharing", "split grind"),
                        later_stages_and_the_host_read_earlier_results, 0, 4);

    TCase *refusals = test_case(suite, "refusals", "");
    tcase_add_test(refusals, too_little_capacity_reports_the_size_needed);
    tcase_add_test(refusals, a_wrong_wiring_is_refused_at_creation);
}
