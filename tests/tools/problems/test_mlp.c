#include "fixtures.h"

#include <math.h>

typedef struct mlp_case {
    size_t rows, inputs, hidden;
    fitcl_type precision;
    bool gpu_variant, forces_product;
} mlp_case;

static double reference_error(const table_problem *self, const void *genome)
{
    size_t inputs = self->features, hidden = self->problem.request.hidden;
    fitcl_type type = self->problem.gene_type;
    double error = 0;
    for (size_t i = 0; i < self->rows; i++) {
        const float *row = self->table + i * (inputs + 1);
        double output = fitcl_element_value(type, genome, hidden * (inputs + 2));
        for (size_t unit = 0; unit < hidden; unit++) {
            double sum = fitcl_element_value(type, genome, hidden * inputs + unit);
            for (size_t input = 0; input < inputs; input++)
                sum += fitcl_element_value(type, genome, unit * inputs + input) * row[input];
            output += fitcl_element_value(type, genome, hidden * (inputs + 1) + unit) * tanh(sum);
        }
        error += pow(output - row[inputs], 2);
    }
    return error;
}

static void check_networks(mlp_case test, size_t count)
{
    table_problem self;
    table_problem_open(&self, (problem_request){.name = "mlp", .hidden = test.hidden}, test.rows,
                       test.inputs, test.precision);
    ck_assert_uint_eq(self.problem.genes, test.hidden * (test.inputs + 2) + 1);
    self.problem.request.forces_product = test.forces_product;
    table_problem_start(&self, FITCL_OPTIONS(.force_gpu_variant = test.gpu_variant));

    size_t genes = self.problem.genes + 3, stride = fitcl_type_bytes(test.precision, genes);
    char *genomes = random_reals(test.precision, count * genes, 7);
    const fitcl_batch *batch = FITCL_BATCH(.genomes = genomes, .count = count, .stride = stride);
    void *errors = evaluate_poisoned(self.evaluator, batch);
    for (size_t i = 0; i < count; i++)
        ck_assert_double_eq_tol(fitcl_element_value(test.precision, errors, i) /
                                    reference_error(&self, genomes + i * stride),
                                1, test.precision == FITCL_F64 ? 1e-12 : 2e-5);
    assert_same_in_parts(self.evaluator, batch, errors);
    free(errors);
    free(genomes);
    table_problem_close(&self);
}

START_TEST(networks_match_plain_c_for_any_split)
{
    check_networks((mlp_case){2501, 5, 13, FITCL_F32, false, false}, 41);
}
END_TEST

START_TEST(a_small_network_matches_plain_c)
{
    check_networks((mlp_case){1027, 2, 1, FITCL_F32, false, false}, 1);
}
END_TEST

static const mlp_case FORMS[] = {
    {1, 5, 13, FITCL_F32, false, false},   {333, 19, 24, FITCL_F64, false, false},
    {2051, 5, 13, FITCL_F32, true, false}, {333, 70, 9, FITCL_F64, true, false},
    {1101, 5, 13, FITCL_F32, true, true},
};

START_TEST(every_form_matches_plain_c)
{
    check_networks(FORMS[_i], 9);
}
END_TEST

START_TEST(the_command_scores_a_known_network)
{
    const char *table = test_write_text("table.csv", "y,a,b\n1,0,0\n3,1,-1\n");
    const char *network = test_write_text("network.csv", "0.5,0.25,0,2,1\n");
    test_process run = RUN_FITCL("eval", "--problem", "mlp", "--instance", table, "--column", "y",
                                 "--hidden", "1", "--population", network);
    ck_assert_msg(run.status == 0, "%s", run.errors);
    ck_assert_double_eq_tol(strtod(run.output, NULL), pow(2 * tanh(0.25) + 1 - 3, 2), 1e-14);
}
END_TEST

static void assert_refused(const char *table, size_t hidden, const char *message)
{
    problem self;
    fitcl_error error;
    const problem_request request = {
        .name = "mlp", .instance = test_write_text("table.csv", table), .hidden = hidden};
    ck_assert(problem_open(&self, &request, &error));
    assert_contains(error.message, message);
    problem_close(&self);
}

START_TEST(impossible_networks_are_refused)
{
    assert_refused("1,2\n3,4\n", 0, "needs --hidden");
    assert_refused("1,2\n3,4\n", SIZE_MAX, "need more than");
    assert_refused("1\n3\n", 2, "a numeric column besides the target");
}
END_TEST

void add_tests(Suite *suite)
{
    tcase_add_test(test_case(suite, "refusals", ""), impossible_networks_are_refused);
    tcase_add_test(test_case(suite, "splits", ""), networks_match_plain_c_for_any_split);
    tcase_add_test(test_case(suite, "small", "grind slow"), a_small_network_matches_plain_c);
    TCase *forms = test_case(suite, "forms", "slow");
    tcase_add_loop_test(forms, every_form_matches_plain_c, 0, fitcl_product_available() ? 5 : 4);
    tcase_add_test(forms, the_command_scores_a_known_network);
}
