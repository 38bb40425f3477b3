/* Philox4x32-10 on the host, in kernels and in fitness functions. */
#include "scoring.h"

#include <math.h>

#define VECTORS "philox/philox4x32-10.txt"
static const uint64_t SEED = 0x123456789abcdef;

START_TEST(the_published_vectors_come_out)
{
    char *at = (char *)test_read(test_data(VECTORS), NULL);
    int checked = 0;
    for (; (at = strstr(at, "philox4x32 10")); checked++) {
        uint32_t given[10], words[4];
        at += strlen("philox4x32 10");
        for (size_t i = 0; i < 10; i++)
            given[i] = (uint32_t)strtoul(at, &at, 16);
        fitcl_random random = {given[4] | (uint64_t)given[5] << 32, given[0], given[1], given[2],
                               given[3]};
        fitcl_random_bits(&random, words);
        ck_assert_mem_eq(words, given + 6, sizeof words);
    }
    ck_assert_int_eq(checked, 3);
}
END_TEST

START_TEST(draws_have_the_right_moments)
{
    enum { DRAWS = 200000, FACES = 6 };
    fitcl_random random = fitcl_random_start(SEED, 1, 2, 3);
    double uniform = 0, normal = 0, squares = 0, fourths = 0, faces[FACES] = {0};
    for (int i = 0; i < DRAWS; i++) {
        double z = fitcl_random_normal(&random);
        normal += z;
        squares += z * z;
        fourths += z * z * z * z;
        uniform += fitcl_random_uniform(&random);
        faces[fitcl_random_below(&random, FACES)]++;
    }
    ck_assert_uint_eq(random.draw, 3 * DRAWS);
    ck_assert_double_eq_tol(uniform / DRAWS, 0.5, 0.003);
    ck_assert_double_eq_tol(normal / DRAWS, 0, 0.01);
    ck_assert_double_eq_tol(squares / DRAWS, 1, 0.015);
    ck_assert_double_eq_tol(fourths / DRAWS, 3, 0.1);
    for (int face = 0; face < FACES; face++)
        ck_assert_double_eq_tol(faces[face] / DRAWS, 1.0 / FACES, 0.004);
}
END_TEST

START_TEST(a_kernel_draws_like_the_host)
{
    static const char source[] =
        "#include <fitcl/random.cl>\n"
        "kernel void draw(global const float *g, uint count, ulong seed, global float *out) {\n"
        "    uint i = get_global_id(0);\n"
        "    if (i >= count) return;\n"
        "    fitcl_random random = fitcl_random_start(seed, 5, g[i], 9);\n"
        "    out[3 * i] = fitcl_random_uniform(&random);\n"
        "    out[3 * i + 1] = fitcl_random_below(&random, 1000);\n"
        "    out[3 * i + 2] = fitcl_random_normal(&random);\n"
        "}\n";
    const fitcl_stage stage = {
        .kernel = "draw",
        .arguments =
            FITCL_ARGUMENTS(FITCL_ARG("g", FITCL_GENOMES), FITCL_ARG("count", FITCL_COUNT),
                            FITCL_ARG("seed", FITCL_SEED),
                            FITCL_ARG("out", FITCL_RESULT, .type = FITCL_F32, .columns = 3))};
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_create(
        FITCL_OPTIONS(.seed = SEED),
        FITCL_DESCRIPTOR(.source = source, .genes = 1, .stages = FITCL_LIST(&stage, 1)), &error);
    assert_ok(evaluator, error);
    const float individuals[] = {0, 1, 77777};
    float *scores = scores_of(evaluator, individuals, 3);
    for (size_t i = 0; i < 3; i++) {
        fitcl_random random = fitcl_random_start(SEED, 5, (uint32_t)individuals[i], 9);
        ck_assert_float_eq(scores[3 * i], fitcl_random_uniform(&random));
        ck_assert_float_eq(scores[3 * i + 1], (float)fitcl_random_below(&random, 1000));
        ck_assert_float_eq_tol(scores[3 * i + 2], fitcl_random_normal(&random), 1e-5F);
    }
    fitcl_evaluator_destroy(evaluator);
    free(scores);
}
END_TEST

enum { COLUMNS = 5, COUNT = 67, GENERATION = 41 };

static void assert_draws(const float *score, uint32_t individual, float gene)
{
    fitcl_random own = fitcl_random_start(SEED, GENERATION, individual, FITCL_STREAM_FITNESS);
    fitcl_random shared = fitcl_random_start(SEED, GENERATION, 0, FITCL_STREAM_SHARED);
    ck_assert_float_eq(score[0], fitcl_random_uniform(&own));
    ck_assert_float_eq_tol(score[1], fitcl_random_normal(&own), 1e-5F);
    ck_assert_float_eq(score[2], fitcl_random_uniform(&shared));
    ck_assert_float_eq_tol(score[3], fitcl_random_normal(&shared), 1e-5F);
    shared.draw = (uint32_t)gene;
    ck_assert_float_eq(score[4], fitcl_random_uniform(&shared));
}

/* _i: the default form, the source as written, the GPU form. */
START_TEST(a_function_draws_by_its_place_in_the_population)
{
    static const char source[] = "#define FIT_COLUMNS 5\n"
                                 "void fitness(fit_genome g, fit_real *score) {\n"
                                 "    score[0] = fit_uniform(g, 0);\n"
                                 "    score[1] = fit_normal(g, 1);\n"
                                 "    score[2] = fit_shared_uniform(g, 0);\n"
                                 "    score[3] = fit_shared_normal(g, 1);\n"
                                 "    score[4] = fit_shared_uniform(g, fit_int_gene(g, 0));\n"
                                 "}\n";
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        FITCL_OPTIONS(.seed = SEED, .force_gpu_variant = _i == 2),
        FITCL_FUNCTION(.source = source, .genes = 1, .lanes = _i == 1), &error);
    assert_ok(evaluator, error);
    ck_assert(_i || !runs_cpu_form(evaluator) ||
              fitcl_evaluator_device_statistics(evaluator, 0)->lanes > 1);
    float *genomes = random_reals(FITCL_F32, COUNT, 0, 1000);
    fitcl_evaluator_set_generation(evaluator, GENERATION);
    float *scores = scores_of(evaluator, genomes, COUNT);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_draws(scores + i * COLUMNS, i, genomes[i]);

    const uint32_t chosen[] = {66, 3, 40};
    memset(scores, 0, sizeof(float[COUNT][COLUMNS]));
    fitcl_evaluator_set_generation(evaluator, GENERATION);
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = genomes, .count = COUNT, .fitness = scores,
                                          .indices = chosen, .index_count = 3),
                              &error),
              error);
    for (size_t i = 0; i < 3; i++)
        assert_draws(scores + chosen[i] * COLUMNS, chosen[i], genomes[chosen[i]]);
    fitcl_evaluator_destroy(evaluator);
    free(scores);
    free(genomes);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *host = test_case(suite, "host", "");
    if (test_data(VECTORS))
        tcase_add_test(host, the_published_vectors_come_out);
    else
        test_skip("the_published_vectors_come_out", "the public data is not there");
    tcase_add_test(host, draws_have_the_right_moments);
    tcase_add_test(test_case(suite, "kernel", "grind"), a_kernel_draws_like_the_host);
    tcase_add_test(test_case(suite, "function", "grind split"),
                   a_function_draws_by_its_place_in_the_population);
    tcase_add_loop_test(test_case(suite, "forms", ""),
                        a_function_draws_by_its_place_in_the_population, 1, 3);
}
