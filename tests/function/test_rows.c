/* term(): reductions over the rows of a table. */
#include "scoring.h"

#include <math.h>

enum { COLUMNS = 4 };

static const char source[] =
    "#define FIT_COLUMNS 4\n"
    "#define FIT_REDUCE FIT_SUM, FIT_MEAN, FIT_MIN, FIT_MAX\n"
    "void term(fit_genome g, int row, fit_real *score, global const float *x) {\n"
    "    for (int column = 0; column < 4; column++)\n"
    "        score[column] = fit_gene(g, 0) * x[row];\n"
    "}\n";

static fitcl_evaluator *reducer(const float *x, size_t rows, bool gpu)
{
    return evaluator_for(FITCL_FUNCTION(.source = source, .genes = 1,
                                        .data = FITCL_DATA_SETS({"x", .values = x, .rows = rows})),
                         gpu);
}

static void assert_reduced(fitcl_evaluator *evaluator, const float *genomes, size_t count,
                           const float *x, size_t rows)
{
    float *scores = scores_of(evaluator, genomes, count);
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        float least = INFINITY, most = -INFINITY;
        for (size_t row = 0; row < rows; row++) {
            float share = genomes[i] * x[row];
            sum += share;
            least = share < least ? share : least;
            most = share > most ? share : most;
        }
        const float *score = scores + i * COLUMNS;
        ck_assert_double_eq_tol(score[0] / sum, 1, 3e-7);
        ck_assert_double_eq_tol(score[1] * (double)rows / sum, 1, 3e-7);
        ck_assert(score[2] == least && score[3] == most);
    }
    free(scores);
}

START_TEST(rows_are_reduced_and_can_be_replaced)
{
    enum { ROWS = 2101, COUNT = 3 };
    float *x = random_reals(FITCL_F32, 2 * ROWS, 1, 2), genomes[COUNT] = {1, -2, 0.3F};
    fitcl_evaluator *evaluator = reducer(x, ROWS, _i);
    assert_reduced(evaluator, genomes, COUNT, x, ROWS);
    fitcl_error error;
    assert_ok(!fitcl_evaluator_set_data(evaluator, "x", x + ROWS, ROWS * sizeof *x, &error), error);
    assert_reduced(evaluator, genomes, COUNT, x + ROWS, ROWS);

    for (int nan = 0; nan < 2; nan++) {
        x[ROWS / 3] = nan ? NAN : INFINITY;
        assert_ok(!fitcl_evaluator_set_data(evaluator, "x", x, ROWS * sizeof *x, &error), error);
        float *scores = scores_of(evaluator, genomes, 1);
        for (size_t column = 0; column < COLUMNS; column++)
            ck_assert(nan           ? isnan(scores[column])
                      : column == 2 ? scores[column] < 2
                                    : scores[column] == INFINITY);
        free(scores);
    }
    fitcl_evaluator_destroy(evaluator);
    free(x);
}
END_TEST

START_TEST(floats_stay_accurate_over_ten_million_rows)
{
    enum { ROWS = 10000019 };
    float *x = random_reals(FITCL_F32, ROWS, 0.1, 0.1001), genomes[] = {1, 0.7F};
    fitcl_evaluator *evaluator = reducer(x, ROWS, _i);
    assert_reduced(evaluator, genomes, 2, x, ROWS);
    fitcl_evaluator_destroy(evaluator);
    free(x);
}
END_TEST

START_TEST(the_order_depends_on_neither_lanes_nor_slices)
{
    enum { ROWS = 2101, COUNT = 101 };
    float *x = random_reals(FITCL_F32, ROWS, -1, 1),
          *genomes = random_reals(FITCL_F32, COUNT, -9, 9);
    fitcl_evaluator *evaluator = reducer(x, ROWS, false);
    float *together = scores_of(evaluator, genomes, COUNT);
    for (size_t i = 0; i < COUNT; i += 10) {
        float *alone = scores_of(evaluator, genomes + i, 1);
        assert_same_reals(alone, together + i * COLUMNS, FITCL_F32, 1, COLUMNS);
        free(alone);
    }
    float *written =
        score_once(FITCL_FUNCTION(.source = source, .genes = 1, .lanes = 1,
                                  .data = FITCL_DATA_SETS({"x", .values = x, .rows = ROWS})),
                   false, genomes, COUNT);
    assert_same_reals(written, together, FITCL_F32, COUNT, COLUMNS);
    fitcl_evaluator_destroy(evaluator);
    free(written);
    free(together);
    free(genomes);
    free(x);
}
END_TEST

START_TEST(a_short_table_is_summed_by_default)
{
    static const char plain[] = "fit_real term(fit_genome g, int row, constant short *x) {\n"
                                "    return fit_gene(g, 0) * x[row * x_cols + 1];\n"
                                "}\n";
    const double x[] = {1, 2, 3, 4, 5, 6}, genomes[] = {0.5, -3};
    double *scores = score_once(FITCL_FUNCTION(.source = plain, .gene_type = FITCL_F64, .genes = 1,
                                               .data = FITCL_DATA_SETS({"x", FITCL_F64, x, 3, 2})),
                                _i, genomes, 2);
    ck_assert(scores[0] == 6 && scores[1] == -36);
    free(scores);
}
END_TEST

/* Parameters of the library's own kernels have these names. */
START_TEST(data_sets_of_any_name_can_be_replaced)
{
    static const char *const names[] = {"rows", "blocks", "first"};
    const float old[] = {1, 2}, fresh[] = {10, 30}, genome = 2;
    fitcl_evaluator *evaluator = evaluator_for(
        FITCL_FUNCTION(.source = "#define FIT_REDUCE FIT_MEAN\n"
                                 "float term(const float *x, int row, const float *rows,"
                                 "           const float *blocks, const float *first)"
                                 "{ return *x * (rows[row] + *blocks + *first); }",
                       .genes = 1,
                       .data = FITCL_DATA_SETS({names[0], .values = old, .rows = 2},
                                               {names[1], .values = old, .rows = 1},
                                               {names[2], .values = old, .rows = 2})),
        false);
    fitcl_error error;
    for (size_t i = 0; i < 3; i++)
        assert_ok(!fitcl_evaluator_set_data(evaluator, names[i], fresh,
                                            i == 1 ? sizeof *fresh : sizeof fresh, &error),
                  error);
    float score = NAN;
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = &genome, .count = 1, .fitness = &score),
                              &error),
              error);
    ck_assert_float_eq(score, 80);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

void add_tests(Suite *suite)
{
    tcase_add_test(test_case(suite, "small", "grind"), rows_are_reduced_and_can_be_replaced);
    tcase_add_test(test_case(suite, "order", "split"),
                   the_order_depends_on_neither_lanes_nor_slices);
    TCase *forms = test_case(suite, "forms", "");
    tcase_add_loop_test(forms, rows_are_reduced_and_can_be_replaced, 1, 2);
    tcase_add_test(forms, data_sets_of_any_name_can_be_replaced);
    tcase_add_loop_test(forms, a_short_table_is_summed_by_default, 0, 2);
    tcase_add_loop_test(test_case(suite, "long", "slow"),
                        floats_stay_accurate_over_ten_million_rows, 0, 2);
}
