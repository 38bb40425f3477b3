/* Batches of every size and layout, and what comes back. */
#include "checksum.h"

#include <math.h>

static const fitcl_options *path_options(int staged)
{
    static fitcl_options options;
    options = *FITCL_OPTIONS(.force_staging = staged);
    return &options;
}

START_TEST(any_count_works_in_any_order)
{
    fitcl_evaluator *evaluator = checksum_evaluator(path_options(_i), FITCL_I32, 5);
    const size_t counts[] = {0, 1, 331, 2, 0, 1009, 3, 64, 1};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        population made = population_make(FITCL_I32, 5, counts[i], 0, i);
        population_score(evaluator, &made);
        ck_assert_uint_eq(fitcl_evaluator_statistics(evaluator)->evaluated, counts[i]);
        ck_assert_uint_eq(fitcl_evaluator_statistics(evaluator)->generation, i);
        population_free(&made);
    }
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(every_gene_type_reaches_the_kernel)
{
    fitcl_evaluator *evaluator = checksum_evaluator(NULL, (fitcl_type)_i, 67);
    population made = population_make((fitcl_type)_i, 67, 101, 0, 1);
    population_score(evaluator, &made);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(strided_and_pointer_genomes_give_the_same_scores)
{
    fitcl_evaluator *evaluator = checksum_evaluator(path_options(_i), FITCL_I32, 7);
    /* A gap of 3 leaves most genomes misaligned. */
    for (size_t gap = 3; gap <= 12; gap += 9) {
        population made = population_make(FITCL_I32, 7, 641, gap, gap);
        population_score(evaluator, &made);

        const void *pointers[641];
        for (size_t i = 0; i < made.count; i++)
            pointers[i] = made.genomes + i * made.stride;
        population_poison(&made);
        fitcl_error error;
        assert_ok(!fitcl_evaluate(evaluator,
                                  FITCL_BATCH(.pointers = pointers, .count = made.count,
                                              .fitness = made.scores),
                                  &error),
                  error);
        population_check(&made);
        population_free(&made);
    }
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(an_array_of_structs_is_scored_in_place)
{
    struct {
        char tag;
        int32_t genes[2];
        int64_t score[CHECKSUM_COLUMNS];
    } people[97];
    memset(people, 'x', sizeof people);
    for (int i = 0; i < 97; i++) {
        people[i].genes[0] = i;
        people[i].genes[1] = -3 * i;
    }
    fitcl_evaluator *evaluator = checksum_evaluator(path_options(_i), FITCL_I32, 2);
    fitcl_error error;
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = people[0].genes, .count = 97,
                                          .fitness = people[0].score, .stride = sizeof *people,
                                          .fitness_stride = sizeof *people),
                              &error),
              error);
    for (int64_t i = 0; i < 97; i++)
        ck_assert(people[i].tag == 'x' && people[i].score[0] == -5 * i &&
                  people[i].score[2] == -3 * i);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(an_index_list_scores_only_its_individuals)
{
    fitcl_evaluator *evaluator = checksum_evaluator(path_options(_i), FITCL_I32, 3);
    population made = population_make(FITCL_I32, 3, 100, 0, 5);
    const uint32_t indices[] = {99, 0, 41, 7, 8};
    fitcl_error error;
    assert_ok(
        !fitcl_evaluate(evaluator, BATCH_OF(made, .indices = indices, .index_count = 5), &error),
        error);
    for (size_t i = 0; i < made.count; i++) {
        bool listed = i == 99 || i == 0 || i == 41 || i == 7 || i == 8;
        ck_assert(listed ? population_is_scored(&made, i)
                         : made.scores[3 * i] == (int64_t)0xa5a5a5a5a5a5a5a5);
    }
    ck_assert_uint_eq(fitcl_evaluator_statistics(evaluator)->individuals, 5);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_steady_generation_allocates_nothing)
{
    fitcl_evaluator *evaluator = checksum_evaluator(path_options(_i), FITCL_I32, 16);
    population made = population_make(FITCL_I32, 16, 20011, 0, 2);
    uint64_t after_first = 0;
    for (int generation = 0; generation < 30; generation++) {
        population_score(evaluator, &made);
        uint64_t allocations = 0;
        for (size_t i = 0; fitcl_evaluator_device_statistics(evaluator, i); i++)
            allocations += fitcl_evaluator_device_statistics(evaluator, i)->allocations;
        after_first = generation ? after_first : allocations;
        ck_assert(allocations > 0 && allocations == after_first);
    }
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_device_that_shares_memory_holds_no_copy_of_the_genomes)
{
    fitcl_evaluator *evaluator = checksum_evaluator(NULL, FITCL_I32, 5000);
    population made = population_make(FITCL_I32, 5000, 200, 8, 2);
    population_score(evaluator, &made);
    const fitcl_device_statistics *device = fitcl_evaluator_device_statistics(evaluator, 0);
    if (device->device->shares_host_memory && !getenv("FITCL_STAGING"))
        ck_assert_uint_eq(device->allocated_bytes, 200 * CHECKSUM_COLUMNS * sizeof(int64_t));
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(statistics_add_up_over_the_devices)
{
    fitcl_evaluator *evaluator = checksum_evaluator(path_options(_i), FITCL_I32, 64);
    population made = population_make(FITCL_I32, 64, 5003, 0, 3);
    population_score(evaluator, &made);
    const fitcl_statistics *whole = fitcl_evaluator_statistics(evaluator);
    size_t individuals = 0, chunks = 0;
    for (size_t i = 0; i < whole->devices; i++) {
        const fitcl_device_statistics *device = fitcl_evaluator_device_statistics(evaluator, i);
        ck_assert(device->individuals > 0 && device->seconds > 0 &&
                  device->seconds <= whole->seconds);
        individuals += device->individuals;
        chunks += device->chunks;
    }
    ck_assert(individuals == 5003 && chunks == whole->chunks &&
              !fitcl_evaluator_device_statistics(evaluator, whole->devices));
    ck_assert(whole->fitness_type == FITCL_I64 && whole->fitness_columns == CHECKSUM_COLUMNS);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_wrong_batch_is_refused_by_its_cause_and_does_no_harm)
{
    fitcl_evaluator *evaluator = checksum_evaluator(NULL, FITCL_I32, 4);
    population made = population_make(FITCL_I32, 4, 3, 0, 3);
    const struct {
        const fitcl_batch *batch;
        const char *cause;
    } cases[] = {
        {NULL, "NULL"},
        {&(fitcl_batch){.count = 3}, "FITCL_ macro"},
        {FITCL_BATCH(.count = 3, .fitness = made.scores), "exactly one of"},
        {FITCL_BATCH(.genomes = made.genomes, .count = 3), "`fitness`"},
        {FITCL_BATCH(.genomes = made.genomes, .count = 3, .fitness = made.scores, .stride = 15),
         "less than the 16 bytes"},
        {FITCL_BATCH(.genomes = made.genomes, .count = (size_t)1 << 32, .fitness = made.scores),
         "2^32 - 1"},
        {FITCL_BATCH(.pointers = (const void *[]){made.genomes, NULL}, .count = 2,
                     .fitness = made.scores),
         "pointers[1] is NULL"},
        {BATCH_OF(made, .indices = (uint32_t[]){0, 3}, .index_count = 2), "indices[1] is 3"},
        {BATCH_OF(made, .indices = (uint32_t[]){2, 0, 2}, .index_count = 3), "individual 2 twice"},
        {BATCH_OF(made, .gene_type = FITCL_TYPE_OF(1.0F)),
         "are float32, but the evaluator's `gene_type` is int32"},
        {BATCH_OF(made, .fitness_type = FITCL_BIT), "is bit, but the scores are int64"},
        {FITCL_BATCH(.genomes = made.scores, .count = 2, .fitness = made.scores + 2, .stride = 40),
         "would overwrite genomes"},
        {FITCL_BATCH(.genomes = made.scores + 3, .count = 2, .fitness = made.scores, .stride = 40),
         "would overwrite genomes"},
        {BATCH_OF(made, .offsets = (size_t[]){0, 1, 2, 3}), "not ragged"},
        {BATCH_OF(made, .outputs = FITCL_OUTPUTS({.name = "nothing", .values = made.scores})),
         "\"nothing\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fitcl_error error;
        ck_assert(fitcl_evaluate(evaluator, cases[i].batch, &error));
        assert_contains(error.message, cases[i].cause);
        ck_assert(fitcl_evaluate(evaluator, cases[i].batch, NULL));
    }
    population_score(evaluator, &made);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

static fitcl_evaluator *copier(const fitcl_options *options, fitcl_descriptor descriptor)
{
    descriptor.source =
        "kernel void copy(global const float2 *in, uint n, global float2 *out)"
        "{ if (get_global_id(0) < n) out[get_global_id(0)] = in[get_global_id(0)]; }";
    descriptor.genes = 2;
    descriptor.stages =
        FITCL_STAGES({.kernel = "copy",
                      .arguments = FITCL_ARGUMENTS(
                          FITCL_ARG("in", FITCL_GENOMES), FITCL_ARG("n", FITCL_COUNT),
                          FITCL_ARG("out", FITCL_RESULT, .type = FITCL_F32, .columns = 2))});
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_create(options, &descriptor, &error);
    assert_ok(evaluator, error);
    return evaluator;
}

START_TEST(non_finite_scores_are_counted_and_follow_the_policy)
{
    float genomes[101][2] = {[3] = {NAN, INFINITY}, [50] = {3e38F, -3e38F}, [100] = {1, -INFINITY}},
          scores[101][2];
    fitcl_evaluator *evaluator =
        copier(FITCL_OPTIONS(.non_finite = (fitcl_non_finite)_i, .replacement = 7),
               *FITCL_DESCRIPTOR(.name = NULL));
    fitcl_error error;
    fitcl_status status = fitcl_evaluate(
        evaluator, FITCL_BATCH(.genomes = genomes, .count = 101, .fitness = scores), &error);
    ck_assert_uint_eq(fitcl_evaluator_statistics(evaluator)->non_finite, 2);
    ck_assert_int_eq(status, _i == FITCL_NON_FINITE_FAIL ? FITCL_ERROR_NON_FINITE : FITCL_OK);
    if (_i == FITCL_NON_FINITE_FAIL)
        assert_contains(error.message, "individual 3 ");
    else if (_i == FITCL_NON_FINITE_REPLACE)
        ck_assert(scores[3][0] == 7 && scores[3][1] == 7 && scores[100][0] == 1 &&
                  scores[100][1] == 7);
    else
        ck_assert(isnan(scores[3][0]) && scores[100][1] == -INFINITY);

    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = genomes[4], .count = 96, .fitness = scores),
                              &error),
              error);
    ck_assert_uint_eq(fitcl_evaluator_statistics(evaluator)->non_finite, 0);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_single_non_finite_score_is_found_at_every_place)
{
    enum { MOST = 35 };
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        NULL,
        FITCL_FUNCTION(.source = _i ? "double fitness(const float *x) { return x[0]; }"
                                    : "float fitness(const float *x) { return x[0]; }",
                       .genes = 1),
        &error);
    assert_ok(evaluator, error);
    float genomes[MOST + 1] = {0};
    double scores[MOST];
    for (size_t count = 1; count <= MOST; count += count < 3 ? 1 : 16)
        for (size_t odd = 0; odd <= count; odd++) {
            genomes[odd] = odd % 2 ? NAN : -INFINITY;
            const fitcl_batch batch = {
                .struct_size = sizeof batch, .genomes = genomes, .count = count, .fitness = scores};
            assert_ok(!fitcl_evaluate(evaluator, &batch, &error), error);
            ck_assert_uint_eq(fitcl_evaluator_statistics(evaluator)->non_finite, odd < count);
            genomes[odd] = 0;
        }
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(scores_are_converted_for_an_array_of_doubles)
{
    const float genomes[5][2] = {{0.1F, -2}, {NAN, 3}, {7, 7}, {0.1F, -2}, {4, 5}};
    double scores[5][2] = {[2] = {-1, -1}};
    fitcl_evaluator *evaluator =
        copier(FITCL_OPTIONS(.non_finite = FITCL_NON_FINITE_REPLACE, .replacement = 1e300,
                             .remove_duplicates = true, .force_staging = _i),
               *FITCL_DESCRIPTOR(.name = NULL));
    fitcl_error error;
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = genomes, .count = 5, .fitness = scores,
                                          .indices = (uint32_t[]){0, 1, 3, 4}, .index_count = 4,
                                          .gene_type = FITCL_TYPE_OF(genomes[0][0]),
                                          .fitness_type = FITCL_TYPE_OF(scores[0][0])),
                              &error),
              error);
    const double expected[5][2] = {{0.1F, -2}, {1e300, 3}, {-1, -1}, {0.1F, -2}, {4, 5}};
    for (size_t i = 0; i < 5; i++)
        ck_assert(scores[i][0] == expected[i][0] && scores[i][1] == expected[i][1]);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

static void divide_columns(const void *result, void *fitness, size_t index, void *user)
{
    const float *columns = result;
    *(double *)fitness = (double)columns[0] / columns[1] + (double)index * *(const double *)user;
}

START_TEST(a_host_callback_turns_results_into_fitness)
{
    double weight = 100, scores[3];
    /* One float in, the genomes are not aligned for float2. */
    _Alignas(8) const float genomes[] = {0, 1, 2, 5, 0, 9, 3};
    fitcl_evaluator *evaluator =
        copier(NULL, *FITCL_DESCRIPTOR(.convert = divide_columns, .fitness_type = FITCL_F64,
                                       .fitness_columns = 1, .user = &weight));
    fitcl_error error;
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = genomes + 1, .count = 3, .fitness = scores),
                              &error),
              error);
    ck_assert(scores[0] == 0.5 && isinf(scores[1]) && scores[2] == 203);
    ck_assert_uint_eq(fitcl_evaluator_statistics(evaluator)->non_finite, 1);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(the_example_places_its_queens)
{
    test_process run = RUN(test_build_path("examples/kernel_ga/kernel_ga"));
    ck_assert_msg(run.status == 0, "%s", run.errors);
    assert_contains(run.output, "rows:");
    char *at = strstr(run.output, "rows:") + strlen("rows:");
    long rows[32];
    for (long a = 0; a < 32; a++) {
        rows[a] = strtol(at, &at, 10);
        for (long b = 0; b < a; b++)
            ck_assert(rows[a] != rows[b] && labs(rows[a] - rows[b]) != a - b);
    }
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *layouts = test_case(suite, "layouts", "split grind");
    tcase_add_loop_test(layouts, any_count_works_in_any_order, 0, 2);
    tcase_add_loop_test(layouts, strided_and_pointer_genomes_give_the_same_scores, 0, 2);
    tcase_add_loop_test(layouts, an_array_of_structs_is_scored_in_place, 0, 2);
    tcase_add_loop_test(layouts, an_index_list_scores_only_its_individuals, 0, 2);

    TCase *memory = test_case(suite, "memory", "split");
    tcase_add_loop_test(memory, a_steady_generation_allocates_nothing, 0, 2);
    tcase_add_test(memory, a_device_that_shares_memory_holds_no_copy_of_the_genomes);
    tcase_add_loop_test(memory, statistics_add_up_over_the_devices, 0, 2);

    TCase *results = test_case(suite, "results", "");
    tcase_add_loop_test(results, every_gene_type_reaches_the_kernel, FITCL_F32, FITCL_BIT + 1);
    tcase_add_test(results, a_wrong_batch_is_refused_by_its_cause_and_does_no_harm);
    tcase_add_loop_test(results, non_finite_scores_are_counted_and_follow_the_policy, 0, 3);
    tcase_add_loop_test(results, a_single_non_finite_score_is_found_at_every_place, 0, 2);
    tcase_add_loop_test(results, scores_are_converted_for_an_array_of_doubles, 0, 2);
    tcase_add_test(results, a_host_callback_turns_results_into_fitness);
    tcase_add_test(results, the_example_places_its_queens);
}
