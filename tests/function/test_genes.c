/* Genes of every type and number reach the function, and nothing behind them is read. */
#include "base/element.h"
#include "scoring.h"

/* Three streams through the genome, and a gene chosen by a gene. The sums are exact. */
static const char source[] =
    "#define FIT_COLUMNS 3\n"
    "void fitness(fit_genome g, fit_real *score) {\n"
    "    for (int j = 0; j < FIT_GENES; j++) {\n"
    "        score[0] += fit_gene(g, j) * (j % 7 + 1) - fit_gene(g, (j + FIT_GENES / 2) % "
    "FIT_GENES);\n"
    "        score[1] += (fit_int_gene(g, FIT_GENES - 1 - j) & 15) * (j % 3);\n"
    "    }\n"
    "    score[2] = fit_gene(g, (fit_int_gene(g, 0) & 63) * 5 % FIT_GENES);\n"
    "}\n";

static const struct shape {
    fitcl_type type;
    size_t genes, count;
    bool gpu;
} shapes[] = {
    /* Tiny enough for Oclgrind, where the GPU form takes them directly, by tile and transposed. */
    {FITCL_U8, 7, 21, false},    {FITCL_I16, 37, 67, false},     {FITCL_F32, 301, 5, false},
    {FITCL_I8, 1103, 45, false}, {FITCL_BIT, 171, 45, false},    {FITCL_U32, 3, 45, false},
    {FITCL_F64, 21, 45, false},  {FITCL_F32, 100000, 35, false}, {FITCL_U16, 37, 131, true},
    {FITCL_BIT, 71, 45, true},   {FITCL_F32, 100000, 35, true},
};

static void fill(void *genomes, const struct shape *shape, size_t bytes)
{
    uint64_t state = 3;
    if (shape->type != FITCL_F32 && shape->type != FITCL_F64)
        for (size_t i = 0; i < bytes; i++)
            ((uint8_t *)genomes)[i] = (uint8_t)seeded_bits(&state);
    else
        for (size_t i = 0; i < shape->count * shape->genes; i++)
            set_real(genomes, shape->type, i, (double)seeded_below(&state, 4000) / 4 - 500);
}

static void reference(const void *genome, size_t genes, size_t index, double *score, void *user)
{
    (void)index;
    fitcl_type type = *(const fitcl_type *)user;
    ck_assert_uint_gt(genes, 0);
    score[0] = score[1] = 0;
    for (size_t j = 0; j < genes; j++) {
        score[0] += fitcl_element_value(type, genome, j) * (double)(j % 7 + 1) -
                    fitcl_element_value(type, genome, (j + genes / 2) % genes);
        score[1] += (double)(((int64_t)fitcl_element_value(type, genome, genes - 1 - j) & 15) *
                             (int64_t)(j % 3));
    }
    score[2] = fitcl_element_value(
        type, genome, (size_t)((int64_t)fitcl_element_value(type, genome, 0) & 63) * 5 % genes);
}

static void assert_exact(fitcl_evaluator *evaluator, fitcl_type type, const fitcl_batch *batch)
{
    fitcl_difference worst = FITCL_INIT(worst);
    fitcl_error error;
    double *scores = test_poisoned(batch->count * 3, sizeof *scores), expected[3];
    fitcl_batch whole = *batch;
    whole.fitness = scores;
    assert_ok(!fitcl_evaluate(evaluator, &whole, &error), error);
    size_t genes = fitcl_evaluator_statistics(evaluator)->genes;
    for (size_t i = 0; i < batch->count; i++) {
        reference((const char *)batch->genomes + i * batch->stride, genes, i, expected, &type);
        assert_same_reals(scores + 3 * i, expected, FITCL_F64, 1, 3);
    }
    assert_ok(!fitcl_compare_reference(evaluator, reference, &type, batch, 3, &worst, &error),
              error);
    ck_assert_uint_eq(worst.different, 0);
    free(scores);
}

START_TEST(genes_arrive_from_packed_and_strided_genomes)
{
    const struct shape *shape = &shapes[_i];
    size_t size = fitcl_type_bytes(shape->type, shape->genes), bytes = shape->count * size;
    char *genomes = fenced_memory(bytes);
    fill(genomes, shape, bytes);

    fitcl_evaluator *evaluator =
        evaluator_for(FITCL_FUNCTION(.source = source, .gene_type = shape->type,
                                     .genes = shape->genes, .precision = FITCL_F64),
                      shape->gpu);
    ck_assert(!runs_cpu_form(evaluator) ||
              fitcl_evaluator_device_statistics(evaluator, 0)->lanes > 1);
    assert_exact(evaluator, shape->type,
                 FITCL_BATCH(.genomes = genomes, .count = shape->count, .stride = size));
    assert_exact(
        evaluator, shape->type,
        FITCL_BATCH(.genomes = genomes, .count = shape->count / 2 + 1, .stride = 2 * size));
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_large_private_array_stays_on_vectors)
{
    enum { GENES = 100000, COUNT = 3 };
    static const char copying[] = "fit_real fitness(fit_genome g) {\n"
                                  "    fit_real x[FIT_GENES];\n"
                                  "    for (int j = 0; j < FIT_GENES; j++) x[j] = fit_gene(g, j);\n"
                                  "    return x[(int)x[0]];\n"
                                  "}\n";
    float *genomes = random_reals(FITCL_F32, COUNT * GENES, 0, GENES - 1);
    fitcl_evaluator *evaluator =
        evaluator_for(FITCL_FUNCTION(.source = copying, .genes = GENES), false);
    float *scores = scores_of(evaluator, genomes, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        ck_assert_float_eq(scores[i], genomes[i * GENES + (size_t)genomes[i * GENES]]);
    assert_contains(fitcl_evaluator_device_statistics(evaluator, 0)->reason,
                    runs_cpu_form(evaluator) ? "vector lane" : "GPU");
    fitcl_evaluator_destroy(evaluator);
    free(scores);
    free(genomes);
}
END_TEST

START_TEST(a_lookup_in_lanes_reaches_each_element_and_nothing_else)
{
    static const char looking[] =
        "#define FIT_COLUMNS 5\n"
        "constant short grid[][3] = {{1, 2, 3}, {4, 5, 6}};\n"
        "void fitness(fit_genome g, fit_real *score, global const float *t) {\n"
        "    int k = fit_int_gene(g, 0);\n"
        "    fit_real own[6];\n"
        "    for (int j = 0; j < 6; j++) own[j] = 2 * fit_gene(g, j);\n"
        "    score[0] = t[k], score[1] = grid[k / 3][k % 3], score[2] = own[k];\n"
        "    score[3] = fit_gene(g, k);\n"
        "    score[4] = score[k % 4];\n"
        "}\n";
    enum { GENES = 6, COUNT = GENES + 3, COLUMNS = 5 };
    const int32_t keys[COUNT] = {0, 1, 2, 3, 4, 5, -1, INT32_MAX, INT32_MIN};
    const float table[GENES] = {10, 11, 12, 13, 14, 15};
    int32_t *genomes = fenced_memory(sizeof(int32_t[COUNT][GENES]));
    for (int i = 0; i < COUNT * GENES; i++)
        genomes[i] = i % GENES ? 100 + i : keys[i / GENES];
    fitcl_evaluator *evaluator =
        evaluator_for(FITCL_FUNCTION(.source = looking, .gene_type = FITCL_I32, .genes = GENES,
                                     .data = FITCL_DATA_SETS({"t", FITCL_F32, table, 2, 3})),
                      false);
    for (size_t outside = GENES; outside < COUNT; outside++)
        assert_faults(evaluator, genomes + outside * GENES, 1, "outside");
    float *scores = scores_of(evaluator, genomes, GENES);
    for (int k = 0; k < GENES; k++) {
        float gene = (float)genomes[k * GENES + k];
        float expected[COLUMNS] = {table[k], (float)k + 1, 2 * gene, gene};
        expected[4] = expected[k % 4];
        assert_same_reals(scores + k * COLUMNS, expected, FITCL_F32, 1, COLUMNS);
    }
    fitcl_evaluator_destroy(evaluator);
    free(scores);
}
END_TEST

void add_tests(Suite *suite)
{
    tcase_add_loop_test(test_case(suite, "small", "grind"),
                        genes_arrive_from_packed_and_strided_genomes, 0, 3);
    TCase *large = test_case(suite, "large", "");
    tcase_add_loop_test(large, genes_arrive_from_packed_and_strided_genomes, 3,
                        sizeof shapes / sizeof *shapes);
    tcase_add_test(large, a_lookup_in_lanes_reaches_each_element_and_nothing_else);
    tcase_add_test(large, a_large_private_array_stays_on_vectors);
}
