/* MaxSAT and knapsack on generated instances, against a loop over clauses or items. */
#include "trial.h"

#include <inttypes.h>

static uint64_t seed = 2;

static bool bit_of(const uint32_t *genome, size_t bit)
{
    return genome[bit / 32] >> bit % 32 & 1;
}

static void add_clauses(const cnf_formula *formula, const uint32_t *genome, uint64_t *sums)
{
    for (size_t clause = 0; clause < formula->clauses; clause++) {
        bool satisfied = false;
        for (size_t at = formula->starts[clause]; at < formula->starts[clause + 1]; at++)
            satisfied |= bit_of(genome, formula->literals[at] / 2) != formula->literals[at] % 2;
        if (!satisfied && formula->weights[clause] == CNF_HARD)
            sums[1]++;
        else if (!satisfied)
            sums[0] += formula->weights[clause];
    }
}

static void add_items(const knapsack_instance *knapsack, const uint32_t *genome, uint64_t *sums)
{
    for (size_t item = 0; item < knapsack->items; item++)
        if (bit_of(genome, item)) {
            sums[0] += (uint64_t)knapsack->values[item];
            sums[1] += (uint64_t)knapsack->weights[item];
        }
}

/* The genomes have gaps between them and stray bits after their last gene. The first is all ones.
 */
static void check_population(const char *name, const char *path, size_t count,
                             const fitcl_options *options)
{
    trial subject;
    trial_open(&subject, (problem_request){.name = name, .instance = path});
    trial_start(&subject, 0, FITCL_TYPE_DEFAULT, options);
    size_t words = fitcl_divide_up(subject.problem.genes, 32), stride = words + 1;
    uint32_t *genomes = test_poisoned(count * stride - 1, sizeof *genomes);
    for (size_t i = 0; i < count * stride - 1; i++)
        genomes[i] = i < words ? UINT32_MAX : (uint32_t)seeded_bits(&seed);

    uint64_t *scores = trial_score(&subject, genomes, count, stride * sizeof *genomes);
    for (size_t i = 0; i < count; i++) {
        uint64_t sums[2] = {0};
        if (problem_maxsat(&subject.problem))
            add_clauses(problem_maxsat(&subject.problem), genomes + i * stride, sums);
        else
            add_items(problem_knapsack(&subject.problem), genomes + i * stride, sums);
        for (size_t column = 0; column < 2; column++)
            if (scores[2 * i + column] != sums[column])
                ck_abort_msg("%zu genes, individual %zu, column %zu: %" PRIu64 " is not %" PRIu64,
                             subject.problem.genes, i, column, scores[2 * i + column],
                             sums[column]);
    }
    free(scores);
    free(genomes);
    trial_close(&subject);
}

typedef struct formula_recipe {
    size_t variables, clauses;
    uint64_t heaviest; /* a third of the soft clauses weigh 1, the others from 0 to this */
    uint64_t hard_percent;
} formula_recipe;

static const char *write_formula(formula_recipe formula)
{
    const char *path;
    FILE *file = trial_create_file(&path);
    fprintf(file, "p wcnf %zu %zu\n", formula.variables, formula.clauses);
    for (size_t clause = 0; clause < formula.clauses; clause++) {
        if (seeded_below(&seed, 100) < formula.hard_percent)
            fputs("h", file);
        else
            fprintf(file, "%" PRIu64, clause % 3 ? seeded_below(&seed, formula.heaviest + 1) : 1);
        for (size_t length = clause % 29 == 28 ? 20 : seeded_below(&seed, 5); length > 0; length--)
            fprintf(file, " %s%" PRIu64, seeded_below(&seed, 2) ? "-" : "",
                    1 + seeded_below(&seed, formula.variables));
        fputs(" 0\n", file);
    }
    fclose(file);
    return path;
}

static const formula_recipe FORMULAS[] = {
    {70, 300, 1000, 30}, {1, 0, 1, 0},      {1, 7, 1, 0},
    {32, 1000, 1, 0},    {33, 100, 1, 100}, {250, 64, UINT64_MAX / 40, 10},
};

START_TEST(assignments_lose_exactly_the_weight_of_their_unsatisfied_clauses)
{
    for (size_t i = 0; i < FITCL_COUNT_OF(FORMULAS); i++)
        check_population("maxsat", write_formula(FORMULAS[i]), i % 2 ? 1031 : 512, NULL);
    check_population("maxsat", write_formula((formula_recipe){200000, 500, 9, 10}), 33, NULL);
}
END_TEST

START_TEST(soft_weights_use_all_64_bits)
{
    const char *path =
        test_write_text("f.wcnf", "9223372036854775807 1 0\n9223372036854775807 2 0\n");
    check_population("maxsat", path, 40, NULL);
}
END_TEST

/* Most items are the largest that `bits` can hold, so that every carry happens. */
static const char *write_items(size_t items, unsigned bits)
{
    const char *path;
    FILE *file = trial_create_file(&path);
    fprintf(file, "%zu 100\n", items);
    for (size_t i = 0; i < 2 * items; i++)
        fprintf(file, "%" PRIu64 "%c",
                (i % 200 < 130 ? UINT64_MAX : seeded_bits(&seed)) >> (64 - bits),
                i % 2 ? '\n' : ' ');
    fclose(file);
    return path;
}

START_TEST(selections_have_their_exact_value_and_weight)
{
    check_population("knapsack", write_items(1, 62), 1, NULL);
    check_population("knapsack", write_items(256, 12), 8, NULL);
    check_population("knapsack", write_items(257, 13), 67, NULL);
    check_population("knapsack", write_items(9001, 49), 6, NULL);
    disguise.float_lanes = 16;
    check_population("knapsack", write_items(1100, 25), 5, NULL);
    disguise.float_lanes = 0;
}
END_TEST

START_TEST(real_items_add_up_as_decimals_do)
{
    trial subject;
    const char *path = test_write_text("k", "3 0.3\n7 0.1\n8 0.2\n9 0.25\n");
    trial_open(&subject, (problem_request){.name = "knapsack", .instance = path});
    fitcl_error error;
    disguise.no_fp64 = true;
    ck_assert_ptr_null(problem_evaluator(&subject.problem, NULL, &error));
    assert_contains(error.message, "fp64");
    disguise.no_fp64 = false;

    trial_start(&subject, 0, FITCL_TYPE_DEFAULT, NULL);
    double *scores = trial_score(&subject, (uint32_t[]){3, 6}, 2, 0);
    ck_assert(scores[0] == 15 && scores[1] == 0.3 && scores[2] == 17 && scores[3] == 0.45);
    ck_assert(scores[1] <= subject.problem.constraint_limit);
    free(scores);
    trial_close(&subject);
}
END_TEST

START_TEST(the_gpu_forms_give_the_same_sums)
{
    const fitcl_options *options = FITCL_OPTIONS(.force_gpu_variant = true);
    check_population("maxsat", write_formula(FORMULAS[0]), 67, options);
    check_population("knapsack", write_items(9001, 49), 5, options);
}
END_TEST

START_TEST(sums_do_not_depend_on_the_split)
{
    check_population("maxsat", write_formula(FORMULAS[0]), 4099, NULL);
    check_population("knapsack", write_items(300, 20), 1009, NULL);
}
END_TEST

START_TEST(tiny_bit_strings_stay_in_bounds)
{
    check_population("maxsat", write_formula((formula_recipe){35, 45, 5, 25}), 34, NULL);
    check_population("knapsack", write_items(290, 13), 5, NULL);
}
END_TEST

void add_bit_tests(Suite *suite)
{
    TCase *exact = test_case(suite, "bits", "");
    tcase_add_test(exact, assignments_lose_exactly_the_weight_of_their_unsatisfied_clauses);
    tcase_add_test(exact, soft_weights_use_all_64_bits);
    tcase_add_test(exact, selections_have_their_exact_value_and_weight);
    tcase_add_test(exact, real_items_add_up_as_decimals_do);
    tcase_add_test(exact, the_gpu_forms_give_the_same_sums);
    tcase_add_test(test_case(suite, "split bits", "split"), sums_do_not_depend_on_the_split);
    tcase_add_test(test_case(suite, "tiny bits", "grind"), tiny_bit_strings_stay_in_bounds);
}
