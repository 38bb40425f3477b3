/* Every form of a fitness function gives the scores of its scalar reading. */
#include "evaluator/evaluator.h"
#include "language.cl.h"
#include "opencl_only.cl.h"
#include "scoring.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <tgmath.h>
#include <unistd.h>

enum { GENES = 7, COUNT = 203 };

typedef float fit_real;
typedef const float *fit_genome;
#define fit_gene(g, j) ((g)[j])
#define FIT_GENES 7
#define table_cols 2
#define global
#define constant static const
#include "language.cl"

static const float table[] = {0.3F, 1.7F, -2.1F, 0.9F, 3.5F, 6};
static const int steps[] = {0, 4, 2000000000};

static fitcl_function language(size_t lanes)
{
    /* Given as doubles, to be converted. */
    static const double wide_steps[] = {0, 4, 2000000000};
    static const fitcl_data_set data[] = {{"table", FITCL_F32, table, 3, 2},
                                          {"steps", FITCL_F64, wide_steps, 3, 1}};
    return *FITCL_FUNCTION(.source = language_cl, .genes = GENES, .data = FITCL_LIST(data, 2),
                           .lanes = lanes);
}

static void assert_scores_of_c(const float *genomes, const float *scores, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float expected[FIT_COLUMNS] = {0};
        fitness(genomes + i * GENES, expected, table, steps);
        for (size_t column = 0; column < FIT_COLUMNS; column++)
            if (!(fabs(scores[i * FIT_COLUMNS + column] - expected[column]) <=
                  1e-5 * (1 + fabs(expected[column]))))
                ck_abort_msg("individual %zu, column %zu: %g, in C %g", i, column,
                             scores[i * FIT_COLUMNS + column], expected[column]);
    }
}

static int capture_errors(void)
{
    int before = dup(STDERR_FILENO), file = open(test_write_text("errors", ""), O_WRONLY);
    ck_assert_int_eq(dup2(file, STDERR_FILENO), STDERR_FILENO);
    close(file);
    return before;
}

static const char *captured_errors(int before)
{
    dup2(before, STDERR_FILENO);
    close(before);
    return test_read(test_temporary("errors"), NULL);
}

START_TEST(all_lane_counts_give_the_bits_of_the_source_as_written)
{
    float *genomes = random_reals(FITCL_F32, COUNT * GENES, -4, 4);
    fitcl_function function = language(1);
    int before = capture_errors();
    float *written = score_once(&function, false, genomes, COUNT);
    assert_scores_of_c(genomes, written, COUNT);

    function.lanes = 0;
    fitcl_evaluator *evaluator = evaluator_for(&function, false);
    size_t lanes = fitcl_evaluator_device_statistics(evaluator, 0)->lanes;
    ck_assert(runs_cpu_form(evaluator) ? lanes > 1 : lanes == 1);
    /* Each start gives every individual another lane and other neighbours. */
    for (size_t first = 0; first < COUNT; first += 29) {
        float *scores = scores_of(evaluator, genomes + first * GENES, COUNT - first);
        assert_same_reals(scores, written + first * FIT_COLUMNS, FITCL_F32, COUNT - first,
                          FIT_COLUMNS);
        free(scores);
    }

    fitcl_settings narrowest = evaluator->workers->pipeline->settings;
    for (size_t i = 0; i < narrowest.count; i++)
        narrowest.items[i].value = narrowest.items[i].candidates[0];
    fitcl_error error;
    assert_ok(!fitcl_worker_settle(evaluator->workers, &narrowest, &error), error);
    float *scores = scores_of(evaluator, genomes, COUNT);
    ck_assert(fitcl_evaluator_device_statistics(evaluator, 0)->lanes < lanes || lanes == 1);
    assert_same_reals(scores, written, FITCL_F32, COUNT, FIT_COLUMNS);
    ck_assert_str_eq(captured_errors(before), "");
    fitcl_evaluator_destroy(evaluator);
    free(scores);
    free(written);
    free(genomes);
}
END_TEST

/* With _i = 1 in the GPU form. */
START_TEST(the_language_agrees_with_c)
{
    enum { FEW = 19 };
    float *genomes = random_reals(FITCL_F32, FEW * GENES, -4, 4);
    fitcl_function function = language(0);
    float *scores = score_once(&function, _i, genomes, FEW);
    assert_scores_of_c(genomes, scores, FEW);
    free(scores);
    free(genomes);
}
END_TEST

static void opencl_only(const void *genome, size_t genes, size_t index, double *score, void *user)
{
    (void)genes, (void)index, (void)user;
    double x = ((const double *)genome)[0], y = ((const double *)genome)[1], k = floor(x);
    double t = fmin(fmax((y + 1) / 2, 0), 1);
    score[0] = fmax(x, 0) + fmin(1, y) + fmin(fmax(x, -1), 1) + fmax(y, 0.5);
    score[1] = sqrt(2) * x + pow(2, y) + M_PI;
    score[2] = x + (y - x) / 4 + (x >= 0) + t * t * (3 - 2 * t) + copysign(1, x);
    score[3] = (unsigned)(int)(fabs(k) + fmin(k, 1) + fmin(fmax(k, -1), 2) +
                               __builtin_popcount((unsigned)(k + 8)) + 3 * k);
    score[4] = x * x * x + y * exp2(k);
    score[5] = x < 0 ? 1 : y < 0 ? 2 : 3;
    score[6] = asinh(x) + erfc(y) + cos(M_PI * x);
    score[7] = x < 0;
    score[8] = (k ? 2 : 1) + k + (y > 0 ? x : 0);
    score[9] = x * y + 1 + x * x + y + fdim(x, y) + copysign(2, x);
    score[10] = exp(x) + 1 / sqrt(fabs(y) + 1) + x * 180 / M_PI + y * M_PI / 180;
    score[11] = 0.1 * x;
}

START_TEST(built_ins_take_mixed_arguments_on_vectors)
{
    double *genomes = random_reals(FITCL_F64, COUNT * 2, -4, 4);
    const fitcl_function *function =
        FITCL_FUNCTION(.source = opencl_only_cl, .gene_type = FITCL_F64, .genes = 2, .lanes = 8);
    const fitcl_batch *batch = FITCL_BATCH(.genomes = genomes, .count = COUNT);
    fitcl_difference worst = FITCL_INIT(worst);
    fitcl_error error;
    assert_ok(!fitcl_compare_forms(NULL, function, batch, 0, &worst, &error), error);
    size_t lanes = worst.lanes;
    ck_assert_uint_eq(worst.compared, COUNT);
    ck_assert_msg(!worst.different, "column %zu: %a and %a", worst.column, worst.value,
                  worst.expected);

    for (int gpu = 0; gpu < 2; gpu++) {
        fitcl_evaluator *evaluator = evaluator_for(function, gpu);
        assert_ok(!fitcl_compare_reference(evaluator, opencl_only, NULL, batch, 0, &worst, &error),
                  error);
        ck_assert(gpu || lanes == (runs_cpu_form(evaluator) ? 8 : 1));
        ck_assert_msg(worst.relative < 1e-11, "column %zu: %.15g and %.15g", worst.column,
                      worst.value, worst.expected);
        fitcl_evaluator_destroy(evaluator);
    }
    free(genomes);
}
END_TEST

static void spoiled(const void *genome, size_t genes, size_t index, double *score, void *user)
{
    (void)genes;
    float x = *(const float *)genome;
    score[0] = x > 1 ? x : 0;
    score[1] = x < 0 ? 2 * x * x : 0.1F;
    score[2] = sizeof(float) * SCHAR_MAX;
    score[1] += index == 30 ? *(double *)user : 0;
}

START_TEST(other_source_runs_as_written_and_says_why)
{
    test_write_text("pair.h", "typedef struct { float2 both; } pair;\n#define count SCHAR_MAX\n");
    const char *path = test_write_text(
        "odd.cl", "#include \"pair.h\"\n"
                  "void fitness(fit_genome g, fit_real *score) {\n"
                  "    fit_real x = fit_gene(g, 0);\n"
                  "    pair p = {(float2)(x, x)};\n"
                  "    score[0] = ((x > 1) + (x > 0)) == 2 ? x : 0;\n"
                  "    if (x < 0) score[1] = dot(fmin(p.both, 0), p.both); else score[1] = 0.1;\n"
                  "    score[2] = sizeof 0.1 * count;\n"
                  "}\n");
    int before = capture_errors();
    fitcl_evaluator *evaluator =
        evaluator_for(FITCL_FUNCTION(.path = path, .genes = 1,
                                     .defines = FITCL_DEFINES({"FIT_COLUMNS", .value = 3})),
                      false);
    ck_assert_str_eq(captured_errors(before), "");
    ck_assert_uint_eq(fitcl_evaluator_device_statistics(evaluator, 0)->lanes, 1);
    assert_contains(fitcl_evaluator_device_statistics(evaluator, 0)->reason,
                    runs_cpu_form(evaluator) ? "pair.h:1: `float2`" : "runs as written");

    float *genomes = random_reals(FITCL_F32, 100, -4, 4);
    const fitcl_batch *batch = FITCL_BATCH(.genomes = genomes, .count = 100);
    fitcl_difference worst = FITCL_INIT(worst);
    fitcl_error error;
    assert_ok(!fitcl_compare_reference(evaluator, spoiled, &(double){0}, batch, 0, &worst, &error),
              error);
    ck_assert_double_le(worst.relative, 2e-7);

    assert_ok(
        !fitcl_compare_reference(evaluator, spoiled, &(double){50}, batch, 10, &worst, &error),
        error);
    ck_assert_uint_eq(worst.compared, 10);
    ck_assert(worst.individual == 30 && worst.column == 1 && worst.different >= 1);
    ck_assert_double_eq_tol(worst.absolute, 50, 1e-4);
    ck_assert_double_eq_tol(worst.relative, 50 / worst.expected, 1e-6);
    assert_ok(
        !fitcl_compare_reference(evaluator, spoiled, &(double){NAN}, batch, 10, &worst, &error),
        error);
    ck_assert(isinf(worst.relative));
    fitcl_evaluator_destroy(evaluator);
    free(genomes);
}
END_TEST

START_TEST(a_true_term_counts_as_one)
{
    static const char source[] = "bool term(fit_genome g, int row, global const float *t) {\n"
                                 "    return fit_gene(g, 0) > t[row];\n"
                                 "}\n";
    float *scores =
        score_once(FITCL_FUNCTION(.source = source, .genes = 1, .lanes = 4,
                                  .data = FITCL_DATA_SETS({"t", .values = table, .rows = 6})),
                   false, (const float[]){1, -3}, 2);
    ck_assert(scores[0] == 3 && scores[1] == 0);
    free(scores);
}
END_TEST

START_TEST(a_build_error_names_the_users_line)
{
    static const char *const mistakes[] = {
        "    return sin(missing);\n", "    const fit_real x = 1; return x = fit_gene(g, 0);\n"};
    char source[200];
    snprintf(source, sizeof source, "// one\nfit_real fitness(fit_genome g) {\n%s}\n",
             mistakes[_i]);
    fitcl_error error;
    int before = capture_errors();
    ck_assert_ptr_null(fitcl_evaluator_from_function(
        NULL, FITCL_FUNCTION(.source = source, .path = "mine.cl", .genes = 1), &error));
    captured_errors(before);
    ck_assert_int_eq(error.status, FITCL_ERROR_BUILD);
    assert_contains(error.message, "mine.cl:3:");
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *forms = test_case(suite, "forms", "");
    tcase_add_test(forms, all_lane_counts_give_the_bits_of_the_source_as_written);
    tcase_add_loop_test(forms, the_language_agrees_with_c, 1, 2);
    tcase_add_test(forms, a_true_term_counts_as_one);
    tcase_add_loop_test(forms, a_build_error_names_the_users_line, 0, 2);
    TCase *opencl = test_case(suite, "OpenCL's own", "vendors");
    tcase_add_test(opencl, built_ins_take_mixed_arguments_on_vectors);
    tcase_add_test(opencl, other_source_runs_as_written_and_says_why);
    tcase_add_test(test_case(suite, "small", "grind"), the_language_agrees_with_c);
}
