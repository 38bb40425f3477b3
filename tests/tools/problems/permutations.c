/* TSP and QAP on generated instances, against sums taken on the host. */
#include "trial.h"

#include <inttypes.h>

static uint64_t seed = 1;

static void shuffle(uint32_t *order, size_t size)
{
    for (uint32_t i = 0; i < size; i++) {
        size_t other = seeded_below(&seed, i + 1);
        order[i] = other == i ? i : order[other];
        order[other] = i;
    }
}

static int64_t score_on_host(const problem *subject, const uint32_t *order)
{
    if (problem_qap(subject))
        return qap_cost(problem_qap(subject), order);
    int64_t length = 0;
    for (size_t i = 0; i < subject->genes; i++)
        length += tsp_distance(problem_tsp(subject), order[i], order[(i + 1) % subject->genes]);
    return length;
}

/* The genomes have gaps between them. Individual 1 is garbage, which must harm nobody. */
static void check_population(const char *name, const char *path, size_t count,
                             const fitcl_options *options)
{
    trial subject;
    trial_open(&subject, (problem_request){.name = name, .instance = path});
    trial_start(&subject, 0, FITCL_TYPE_DEFAULT, options);
    size_t genes = subject.problem.genes, width = fitcl_type_bytes(subject.problem.gene_type, 1);
    size_t stride = genes + 3;
    void *genomes = test_poisoned((count - 1) * stride + genes, width);
    uint32_t *order = test_poisoned(genes, sizeof *order);
    int64_t *expected = test_poisoned(count, sizeof *expected);
    for (size_t i = 0; i < count; i++) {
        shuffle(order, genes);
        expected[i] = score_on_host(&subject.problem, order);
        for (size_t j = 0; j < genes; j++) {
            uint32_t gene = i == 1 ? (uint32_t)seeded_bits(&seed) | -(uint32_t)(j % 2) : order[j];
            if (width == sizeof(uint16_t))
                ((uint16_t *)genomes)[i * stride + j] = (uint16_t)gene;
            else
                ((uint32_t *)genomes)[i * stride + j] = gene;
        }
    }
    int64_t *scores = trial_score(&subject, genomes, count, stride * width);
    for (size_t i = 0; i < count; i++)
        if (i != 1 && scores[i] != expected[i])
            ck_abort_msg("%zu genes, individual %zu: %" PRId64 " is not %" PRId64, genes, i,
                         scores[i], expected[i]);
    free(scores);
    free(expected);
    free(order);
    free(genomes);
    trial_close(&subject);
}

typedef struct map_recipe {
    const char *type;
    size_t cities;
    double extent;
    int decimals;
} map_recipe;

/* The first two cities are opposite corners, so the longest distance occurs. */
static const char *write_map(map_recipe map)
{
    const char *path;
    FILE *file = trial_create_file(&path);
    fprintf(file, "DIMENSION: %zu\nEDGE_WEIGHT_TYPE: %s\n", map.cities, map.type);
    if (strcmp(map.type, "EXPLICIT") == 0) {
        fputs("EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n", file);
        for (size_t i = 0; i < map.cities * map.cities; i++)
            fprintf(file, "%.0f\n", seeded_uniform(&seed, -map.extent / 8, map.extent));
    } else {
        fputs("NODE_COORD_SECTION", file);
        for (size_t i = 0; i < map.cities; i++) {
            fprintf(file, "\n%zu", i + 1);
            for (int axis = strstr(map.type, "3D") ? 3 : 2; axis > 0; axis--) {
                double share = i < 2 ? (double)i : seeded_uniform(&seed, 0, 1);
                fprintf(file, " %.*f", map.decimals, share * map.extent - 7);
            }
        }
    }
    fclose(file);
    return path;
}

static const map_recipe MAPS[] = {
    /* On a lattice, up to its largest; small ones are rich in exact roots. */
    {"EUC_2D", 1, 9, 0},
    {"EUC_2D", 2, 32767, 0},
    {"CEIL_2D", 3, 32767, 0},
    {"EUC_2D", 16, 30, 0},
    {"CEIL_2D", 601, 30, 0},
    {"EUC_2D", 1025, 32767, 0},
    {"CEIL_2D", 1023, 32767, 0},
    /* As a matrix, of 16 and of 32 bits. */
    {"EUC_2D", 17, 32768, 0},
    {"GEO", 47, 90, 2},
    {"GEOM", 9, 90, 2},
    {"MAX_2D", 2, 65535, 0},
    {"MAX_2D", 2, 65536, 0},
    {"EXPLICIT", 33, 2e9, 0},
    /* From points, as the distances outgrow 32 bits or the matrix a cache. */
    {"EUC_2D", 31, 1e10, 3},
    {"EUC_3D", 32, 1e10, 3},
    {"MAN_2D", 15, 1e10, 1},
    {"MAN_3D", 50, 1e10, 1},
    {"MAX_2D", 50, 1e10, 1},
    {"MAX_3D", 50, 1e10, 1},
    {"ATT", 2100, 40, 0},
    {"CEIL_2D", 2100, 40, 1},
    {"EUC_2D", 2100, 40, 1},
};

START_TEST(tours_have_their_exact_length_in_every_form)
{
    for (size_t i = 0; i < FITCL_COUNT_OF(MAPS); i++)
        check_population("tsp", write_map(MAPS[i]), 67, NULL);
}
END_TEST

START_TEST(more_than_65536_cities_take_32_bit_genes)
{
    check_population("tsp", write_map((map_recipe){"EUC_2D", 65537, 1e6, 0}), 3, NULL);
}
END_TEST

START_TEST(a_matrix_beyond_the_memory_limit_gives_way_to_points)
{
    check_population("tsp", write_map((map_recipe){"EUC_2D", 1000, 1e3, 2}), 5,
                     FITCL_OPTIONS(.memory_limit = 1 << 20));
}
END_TEST

START_TEST(without_fp64_lengths_stay_exact_or_the_device_is_left_out)
{
    disguise.no_fp64 = true;
    check_population("tsp", write_map((map_recipe){"EUC_2D", 2100, 1e3, 2}), 5, NULL);
    trial subject;
    const char *path = write_map((map_recipe){"EUC_2D", 5, 1e10, 2});
    trial_open(&subject, (problem_request){.name = "tsp", .instance = path});
    fitcl_error error;
    ck_assert_ptr_null(problem_evaluator(&subject.problem, NULL, &error));
    assert_contains(error.message, "fp64");
    trial_close(&subject);
    disguise.no_fp64 = false;
}
END_TEST

typedef struct qap_recipe {
    size_t size;
    bool symmetric[2];
    int64_t largest[2];
} qap_recipe;

static const char *write_qap(qap_recipe qap)
{
    const char *path;
    FILE *file = trial_create_file(&path);
    fprintf(file, "%zu\n", qap.size);
    for (size_t matrix = 0; matrix < 2; matrix++)
        for (size_t i = 0; i < qap.size; i++)
            for (size_t j = 0; j < qap.size; j++) {
                bool mirrored = qap.symmetric[matrix] && j < i;
                uint64_t cell = (mirrored ? j * qap.size + i : i * qap.size + j) << 1 | matrix;
                uint64_t largest = (uint64_t)qap.largest[matrix];
                fprintf(file, "%" PRId64 "\n",
                        (int64_t)(largest - seeded_below(&cell, largest + largest / 4)));
            }
    fclose(file);
    return path;
}

static const qap_recipe QAPS[] = {
    {1, {true, true}, {9, 9}},
    {50, {false, false}, {1000000, 1000000}},
    {47, {true, false}, {1000, 1000000000}},
    {13, {false, true}, {1000000000, 1000}},
    {8, {true, true}, {99, 99}},
    {9, {true, false}, {1000, INT32_MAX}}, /* b plus its transpose would overflow */
};

START_TEST(assignments_have_their_exact_cost_whatever_is_symmetric)
{
    for (size_t i = 0; i < FITCL_COUNT_OF(QAPS); i++)
        check_population("qap", write_qap(QAPS[i]), 67, NULL);
    check_population("qap", write_qap((qap_recipe){257, {true, true}, {99, 99}}), 3, NULL);
}
END_TEST

START_TEST(the_gpu_forms_give_the_same_scores)
{
    const fitcl_options *options = FITCL_OPTIONS(.force_gpu_variant = true);
    check_population("tsp", write_map(MAPS[5]), 9, options);
    check_population("qap", write_qap(QAPS[1]), 9, options);
    check_population("qap", write_qap(QAPS[2]), 9, options);
}
END_TEST

START_TEST(scores_do_not_depend_on_the_split)
{
    check_population("tsp", write_map(MAPS[4]), 1009, NULL);
    check_population("qap", write_qap(QAPS[3]), 1009, NULL);
}
END_TEST

START_TEST(tiny_permutations_stay_in_bounds)
{
    check_population("tsp", write_map((map_recipe){"CEIL_2D", 35, 99, 0}), 3, NULL);
    check_population("tsp", write_map((map_recipe){"EXPLICIT", 19, 1e6, 0}), 3, NULL);
    check_population("tsp", write_map((map_recipe){"GEO", 5, 90, 2}), 3, NULL);
    check_population("tsp", write_map((map_recipe){"EUC_3D", 19, 1e10, 1}), 3, NULL);
    check_population("qap", write_qap(QAPS[3]), 3, NULL);
    check_population("qap", write_qap(QAPS[5]), 3, NULL);
}
END_TEST

void add_permutation_tests(Suite *suite)
{
    TCase *exact = test_case(suite, "permutations", "");
    tcase_add_test(exact, tours_have_their_exact_length_in_every_form);
    tcase_add_test(exact, more_than_65536_cities_take_32_bit_genes);
    tcase_add_test(exact, a_matrix_beyond_the_memory_limit_gives_way_to_points);
    tcase_add_test(exact, without_fp64_lengths_stay_exact_or_the_device_is_left_out);
    tcase_add_test(exact, assignments_have_their_exact_cost_whatever_is_symmetric);
    tcase_add_test(exact, the_gpu_forms_give_the_same_scores);
    tcase_add_test(test_case(suite, "split permutations", "split"),
                   scores_do_not_depend_on_the_split);
    tcase_add_test(test_case(suite, "tiny permutations", "grind"),
                   tiny_permutations_stay_in_bounds);
}
