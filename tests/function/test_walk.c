/* A loop over neighbouring genes, which a CPU keeps in registers, reads the right ones. */
#include "base/element.h"
#include "scoring.h"
#include "walks.cl.h"

static const struct walk {
    fitcl_type type;
    int genes, count;
    const char *counter;
    int first, behind, ahead;
} walks[] = {
    {FITCL_F32, 67, 19, "int", -6, 1, 0},
    {FITCL_F64, 1001, 45, "long", -1, 2, 2},
    {FITCL_U32, 258, 33, "size_t", 3, 0, 0},
    {FITCL_F32, 20002, 37, "int", 0, 3, -1},
};

static double reference(const struct walk *walk, const void *genome)
{
    double total = fitcl_element_value(walk->type, genome, (size_t)walk->genes - 1);
    for (int j = walk->first; j < walk->genes + 2; j++) {
        if (j % 5 == 3)
            continue;
        int back = j - walk->behind, front = j + walk->ahead;
        if (back >= 0 && back < walk->genes)
            total += fitcl_element_value(walk->type, genome, (size_t)back) * (j & 7);
        if (front >= 0 && front < walk->genes)
            total -= fitcl_element_value(walk->type, genome, (size_t)front) * (j & 3);
        if (j == walk->genes)
            break;
    }
    return total;
}

START_TEST(a_walk_matches_plain_c)
{
    const struct walk *walk = &walks[_i];
    size_t genes = (size_t)walk->genes, count = (size_t)walk->count;
    size_t size = fitcl_type_bytes(walk->type, genes);
    char *genomes = fenced_memory(count * size);
    uint64_t state = 5;
    for (size_t i = 0; i < count * genes; i++)
        fitcl_element_store(walk->type, genomes, i, (double)seeded_below(&state, 100));

    fitcl_evaluator *evaluator = evaluator_for(
        FITCL_FUNCTION(.source = walks_cl, .gene_type = walk->type, .genes = genes,
                       .defines = FITCL_DEFINES(
                           {"COUNTER", .text = walk->counter}, {"FIRST", .value = walk->first},
                           {"BEHIND", .value = walk->behind}, {"AHEAD", .value = walk->ahead})),
        false);
    char plan[4096];
    fitcl_evaluator_describe(evaluator, count, plan, sizeof plan);
    const char *platform = fitcl_evaluator_device_statistics(evaluator, 0)->device->platform;
    if (runs_cpu_form(evaluator) && (size > 4096 || !strstr(platform, "Intel")))
        assert_contains(plan, "loads = walk");

    /* All individuals, and then every other one. */
    for (size_t step = 1; step <= 2; step++) {
        size_t scored = (count - 1) / step + 1;
        double *scores = test_poisoned(scored, sizeof *scores);
        fitcl_error error;
        assert_ok(
            !fitcl_evaluate(evaluator,
                            FITCL_BATCH(.genomes = genomes, .count = scored, .fitness = scores,
                                        .stride = step * size, .fitness_type = FITCL_F64),
                            &error),
            error);
        for (size_t i = 0; i < scored; i++)
            ck_assert_double_eq(scores[i], reference(walk, genomes + i * step * size));
        free(scores);
    }
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

void add_tests(Suite *suite)
{
    tcase_add_loop_test(test_case(suite, "small", "grind"), a_walk_matches_plain_c, 0, 1);
    tcase_add_loop_test(test_case(suite, "large", ""), a_walk_matches_plain_c, 1,
                        sizeof walks / sizeof *walks);
}
