/* The run-length stage, as the host and later stages see it. */
#include "base/checked.h"
#include "reference.h"

/* Each individual's score is the sum of value times squared length over its runs. */
static const char source[] =
    "kernel void weigh(global const uchar *values, global const uint *lengths,\n"
    "    global const uint *offsets, uint segments, uint count, global uint *scores) {\n"
    "    uint i = get_global_id(0), sum = 0;\n"
    "    if (i >= count) return;\n"
    "    for (uint r = offsets[i * segments]; r < offsets[(i + 1) * segments]; r++)\n"
    "        sum += (values[r] + 1) * lengths[r] * lengths[r];\n"
    "    scores[i] = sum;\n"
    "}\n"
    "kernel void halve(global const uchar *genomes, uint genes, uint count, global uchar *halves) "
    "{\n"
    "    uint i = get_global_id(0);\n"
    "    for (uint g = i * genes; i < count && g < (i + 1) * genes; g++)\n"
    "        halves[g] = genomes[g] / 2;\n"
    "}\n";

#define WEIGH(segment_count)                                                                       \
    {                                                                                              \
        .kernel = "weigh", .work = FITCL_WORK(.group = {1, {8, 1, 1}}),                            \
        .arguments = FITCL_ARGUMENTS(                                                              \
            FITCL_ARG("values", FITCL_INPUT), FITCL_ARG("lengths", FITCL_INPUT),                   \
            FITCL_ARG("offsets", FITCL_INPUT),                                                     \
            FITCL_ARG("segments", FITCL_SCALAR, .number = (double)(segment_count)),                \
            FITCL_ARG("count", FITCL_COUNT), FITCL_ARG("scores", FITCL_RESULT, .type = FITCL_U32)) \
    }

enum { GENOMES = 300, ROWS = 6, COLUMNS = 7, GENES = ROWS * COLUMNS };

/* Scores `batch` in several slices, and compares its scores and runs with those of `keys`. */
static void check_stages(fitcl_descriptor descriptor, fitcl_batch batch,
                         const fitcl_rle_encoding *keys)
{
    reference_runs expected = reference_encode(keys);
    const size_t segments = expected.segments / GENOMES;
    descriptor.source = source;
    fitcl_error error;
    fitcl_evaluator *evaluator =
        fitcl_evaluator_create(FITCL_OPTIONS(.memory_limit = 40000), &descriptor, &error);
    assert_ok(evaluator, error);

    uint32_t scores[GENOMES], *lengths = test_poisoned(expected.runs, sizeof *lengths);
    uint8_t *values = test_poisoned(expected.runs, 1);
    size_t offsets[2][GENOMES + 1];
    batch.count = GENOMES;
    batch.fitness = scores;
    batch.outputs = FITCL_OUTPUTS({"values", values, expected.runs, offsets[0]},
                                  {"lengths", lengths, expected.runs, offsets[1]});
    assert_ok(!fitcl_evaluate(evaluator, &batch, &error), error);
    ck_assert_uint_gt(fitcl_evaluator_statistics(evaluator)->chunks, 1);
    ck_assert(memcmp(values, expected.values, expected.runs) == 0);
    ck_assert(memcmp(lengths, expected.lengths, expected.runs * sizeof *lengths) == 0);
    for (size_t i = 0; i < GENOMES; i++) {
        const uint32_t first = expected.offsets[i * segments],
                       end = expected.offsets[(i + 1) * segments];
        uint32_t score = 0;
        for (uint32_t run = first; run < end; run++)
            score += (expected.values[run] + 1U) * expected.lengths[run] * expected.lengths[run];
        ck_assert_msg(scores[i] == score && offsets[0][i] == first && offsets[1][i + 1] == end,
                      "individual %zu", i);
    }
    fitcl_evaluator_destroy(evaluator);
    reference_free(&expected);
    free(values);
    free(lengths);
}

START_TEST(fixed_genomes_become_runs)
{
    const fitcl_rle_segments along = (fitcl_rle_segments)(_i % 3);
    const bool bits = _i / 3, non_trivial = _i == 1;
    const size_t segments[] = {1, ROWS, COLUMNS}, stride = bits ? 8 : GENES + (size_t)_i;
    const fitcl_rle_policy policy = {.group_size = _i % 2 ? TEST_GROUP : 0};
    uint8_t *genomes = make_keys(bits ? 1 : 8, GENOMES * stride * (bits ? 8 : 1), 3, 1);
    check_stages(*FITCL_DESCRIPTOR(.gene_type = bits ? FITCL_BIT : FITCL_U8, .genes = GENES,
                                   .stages = FITCL_STAGES(
                                       FITCL_RLE_RUNS(.segments = along, .columns = COLUMNS,
                                                      .non_trivial = non_trivial, .policy = policy),
                                       WEIGH(segments[along]))),
                 *FITCL_BATCH(.genomes = genomes, .stride = stride),
                 FITCL_RLE_ENCODING(.key_bits = bits ? 1 : 8, .keys.host = genomes,
                                    .count = GENOMES * GENES, .non_trivial = non_trivial,
                                    .genomes = GENOMES, .stride = stride, .segments = along,
                                    .columns = COLUMNS));
    free(genomes);
}
END_TEST

START_TEST(ragged_genomes_become_runs)
{
    size_t offsets[GENOMES + 1] = {0};
    uint32_t narrow[GENOMES + 1] = {0};
    uint64_t seed = 1;
    for (size_t i = 0; i < GENOMES; i++)
        offsets[i + 1] = narrow[i + 1] =
            narrow[i] + (i % 7 ? (uint32_t)seeded_below(&seed, 100) : 0);
    uint8_t *genomes = make_keys(8, offsets[GENOMES], 4, 1);
    check_stages(*FITCL_DESCRIPTOR(.gene_type = FITCL_U8, .ragged = true,
                                   .stages = FITCL_STAGES(FITCL_RLE_RUNS(), WEIGH(1))),
                 *FITCL_BATCH(.genomes = genomes, .offsets = offsets),
                 FITCL_RLE_ENCODING(.key_bits = 8, .keys.host = genomes, .count = offsets[GENOMES],
                                    .genomes = GENOMES, .genome_offsets.host = narrow));
    free(genomes);
}
END_TEST

START_TEST(an_earlier_stages_buffer_becomes_runs)
{
    uint8_t *genomes = make_keys(8, GENOMES * GENES, 2, 1), halves[GENOMES * GENES];
    for (size_t i = 0; i < sizeof halves; i++)
        halves[i] = genomes[i] / 2;
    const fitcl_stage halve = {
        .kernel = "halve",
        .work = FITCL_WORK(.group = {1, {8, 1, 1}}),
        .arguments = FITCL_ARGUMENTS(
            FITCL_ARG("genomes", FITCL_GENOMES), FITCL_ARG("genes", FITCL_SCALAR, .number = GENES),
            FITCL_ARG("count", FITCL_COUNT),
            _i ? (fitcl_argument)FITCL_ARG("halves", FITCL_SCRATCH, .size.per_gene = 1)
               : (fitcl_argument)FITCL_ARG("halves", FITCL_RESULT, .type = FITCL_U8,
                                           .columns = GENES)),
    };
    check_stages(*FITCL_DESCRIPTOR(.gene_type = FITCL_U8, .genes = GENES,
                                   .stages = FITCL_STAGES(halve,
                                                          FITCL_RLE_RUNS(.input = "halves",
                                                                         .segments = FITCL_RLE_ROWS,
                                                                         .columns = COLUMNS),
                                                          WEIGH(ROWS))),
                 *FITCL_BATCH(.genomes = genomes),
                 FITCL_RLE_ENCODING(.key_bits = 8, .keys.host = halves, .count = sizeof halves,
                                    .genomes = GENOMES, .segments = FITCL_RLE_ROWS,
                                    .columns = COLUMNS));
    free(genomes);
}
END_TEST

/* The values of non-trivial runs can repeat, and only the device knows how many there are. */
START_TEST(a_ragged_result_becomes_runs)
{
    uint8_t *genomes = make_keys(1, GENOMES * 64, 2, 1);
    reference_runs first = reference_encode(
        FITCL_RLE_ENCODING(.key_bits = 1, .keys.host = genomes, .count = GENOMES * GENES,
                           .non_trivial = true, .genomes = GENOMES));
    check_stages(
        *FITCL_DESCRIPTOR(.gene_type = FITCL_BIT, .genes = GENES,
                          .stages = FITCL_STAGES(
                              FITCL_RLE_RUNS(.non_trivial = true, .values = "a", .lengths = "b",
                                             .offsets = "c"),
                              FITCL_RLE_RUNS(.input = "a",
                                             .policy = {.items_per_work_item = 32,
                                                        .group_size = _i ? TEST_GROUP : 1}),
                              WEIGH(1))),
        *FITCL_BATCH(.genomes = genomes),
        FITCL_RLE_ENCODING(.key_bits = 8, .keys.host = first.values, .count = first.runs,
                           .genomes = GENOMES, .genome_offsets.host = first.offsets));
    reference_free(&first);
    free(genomes);
}
END_TEST

START_TEST(wrong_stages_are_refused_by_their_cause)
{
    const struct {
        fitcl_stage stage;
        bool ragged;
        const char *message;
    } cases[] = {
        {FITCL_RLE_RUNS(.segments = FITCL_RLE_ROWS, .columns = 5), false, "rows of 5"},
        {FITCL_RLE_RUNS(.segments = FITCL_RLE_ROWS, .columns = 7), true, "no rows or columns"},
        {FITCL_RLE_RUNS(.input = "nothing"), false, "\"nothing\""},
        {FITCL_RLE_RUNS(.policy.patience = 100000), false, "patience"},
    };
    for (size_t i = 0; i < FITCL_COUNT_OF(cases); i++) {
        fitcl_error error;
        ck_assert_ptr_null(fitcl_evaluator_create(
            NULL,
            FITCL_DESCRIPTOR(.source = source, .gene_type = FITCL_U8,
                             .genes = cases[i].ragged ? 0 : GENES, .ragged = cases[i].ragged,
                             .stages = FITCL_STAGES(cases[i].stage, WEIGH(1))),
            &error));
        assert_contains(error.message, cases[i].message);
    }
}
END_TEST

void add_stage_cases(Suite *suite)
{
    TCase *stage = test_case(suite, "stage", "");
    tcase_add_loop_test(stage, fixed_genomes_become_runs, 0, 6);
    tcase_add_loop_test(stage, an_earlier_stages_buffer_becomes_runs, 0, 2);
    tcase_add_loop_test(stage, a_ragged_result_becomes_runs, 0, 2);
    tcase_add_test(stage, wrong_stages_are_refused_by_their_cause);
    TCase *split = test_case(suite, "stage on devices", "split");
    tcase_add_test(split, ragged_genomes_become_runs);
    tcase_add_loop_test(split, fixed_genomes_become_runs, 2, 3);
}
