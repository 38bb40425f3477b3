/* The fitness functions of real genes, against their textbook formulas in long double. */
#include "trial.h"

#include "formats/number.h"

#include <math.h>

enum { GENES = 6, ROWS = 11, MOST_COLUMNS = 3, FUNCTIONS_IN_F64 = 3 };

/* The table has a target in its second column. Its cells are exact in any precision. */
static double cell(size_t row, size_t column)
{
    return (double)((row * 7 + column * column * 3) % 13) / 4 - 1;
}

static long double sum_of_squares(const double *x, size_t count, long double centre)
{
    long double sum = 0;
    for (size_t j = 0; j < count; j++)
        sum += powl(x[j] - centre, 2);
    return sum;
}

static long double sum_of_waves(const double *x)
{
    long double sum = 0;
    for (size_t j = 0; j < GENES; j++)
        sum += cosl(2 * M_PIl * x[j]);
    return sum;
}

static void sphere(const double *x, long double *score)
{
    *score = sum_of_squares(x, GENES, 0);
}

static void rastrigin(const double *x, long double *score)
{
    *score = 10 * GENES + sum_of_squares(x, GENES, 0) - 10 * sum_of_waves(x);
}

static void rosenbrock(const double *x, long double *score)
{
    *score = sum_of_squares(x, GENES - 1, 1);
    for (size_t j = 0; j + 1 < GENES; j++)
        *score += 100 * powl(x[j + 1] - powl(x[j], 2), 2);
}

static void ackley(const double *x, long double *score)
{
    *score = -20 * expl(-0.2L * sqrtl(sum_of_squares(x, GENES, 0) / GENES)) -
             expl(sum_of_waves(x) / GENES) + 20 + M_El;
}

static void griewank(const double *x, long double *score)
{
    long double product = 1;
    for (size_t j = 0; j < GENES; j++)
        product *= cosl(x[j] / sqrtl(j + 1));
    *score = sum_of_squares(x, GENES, 0) / 4000 - product + 1;
}

static void zdt1(const double *x, long double *score)
{
    long double height = 1;
    for (size_t j = 1; j < GENES; j++)
        height += 9.0L * x[j] / (GENES - 1);
    score[0] = x[0];
    score[1] = height - sqrtl(x[0] * height);
}

static void dtlz2(const double *x, long double *score)
{
    long double radius = 1 + sum_of_squares(x + 2, GENES - 2, 0.5);
    score[0] = radius * cosl(x[0] * M_PI_2l) * cosl(x[1] * M_PI_2l);
    score[1] = radius * cosl(x[0] * M_PI_2l) * sinl(x[1] * M_PI_2l);
    score[2] = radius * sinl(x[0] * M_PI_2l);
}

static void linear(const double *x, long double *score)
{
    *score = 0;
    for (size_t row = 0; row < ROWS; row++) {
        long double error = x[0] + (long double)x[1] * cell(row, 0) - cell(row, 1);
        for (size_t j = 2; j < GENES; j++)
            error += (long double)x[j] * cell(row, j);
        *score += error * error;
    }
}

static void kmeans(const double *x, long double *score)
{
    *score = 0;
    for (size_t row = 0; row < ROWS; row++) {
        long double nearest = INFINITY;
        for (size_t j = 0; j < GENES; j += 2)
            nearest = fminl(nearest, hypotl(x[j] - cell(row, 0), x[j + 1] - cell(row, 1)));
        *score += nearest * nearest;
    }
}

typedef struct textbook_problem {
    const char *name;
    void (*formula)(const double *x, long double *score);
    size_t table_columns;
    double pagmo[MOST_COLUMNS]; /* pagmo 2.18's fitness at PROBE, where it has the problem */
} textbook_problem;

static const double PROBE[GENES] = {0.125, 0.75, 0.375, 0.875, 0.0625, 0.5625};

static const textbook_problem PROBLEMS[] = {
    {"ackley", ackley, 0, {3.6709146970443425}},
    {"griewank", griewank, 0, {0.26342218973113485}},
    {"dtlz2", dtlz2, 0, {0.50728232820773977, 1.224687876711325, 0.26367676334992335}},
    {"sphere", sphere, 0, {0}},
    {"rastrigin", rastrigin, 0, {54.733619688134524}},
    {"rosenbrock", rosenbrock, 0, {194.13140869140625}},
    {"zdt1", zdt1, 0, {0.125, 4.8790537842155679}},
    {"linear", linear, GENES, {0}},
    {"kmeans", kmeans, 2, {0}},
};

static const char *write_table(size_t columns)
{
    const char *path;
    FILE *file = trial_create_file(&path);
    for (size_t row = 0; row < ROWS; row++)
        for (size_t column = 0; column < columns; column++)
            fprintf(file, "%.2f%c", cell(row, column), column + 1 < columns ? ',' : '\n');
    fclose(file);
    return path;
}

static void assert_near(const char *name, double score, long double expected, fitcl_type precision)
{
    long double tolerance = (precision == FITCL_F32 ? 2e-5 : 1e-13) * fmaxl(1, fabsl(expected));
    if (!(fabsl(score - expected) <= tolerance))
        ck_abort_msg("%s: %.17g is not %.17Lg", name, score, expected);
}

static void check_problem(const textbook_problem *book, fitcl_type precision, size_t count)
{
    trial subject;
    trial_open(
        &subject,
        (problem_request){.name = book->name,
                          .instance = book->table_columns ? write_table(book->table_columns) : NULL,
                          .column = book->formula == linear ? "2" : NULL});
    trial_start(&subject, GENES, precision, NULL);
    uint64_t seed = 3;
    float *singles = test_poisoned(count * GENES, sizeof *singles);
    double *doubles = test_poisoned(count * GENES, sizeof *doubles);
    for (size_t i = 0; i < count * GENES; i++) {
        double gene = seeded_uniform(&seed, subject.problem.low, subject.problem.high);
        singles[i] = (float)(i < GENES ? PROBE[i] : gene);
        doubles[i] = precision == FITCL_F32 || i < GENES ? singles[i] : gene;
    }

    void *scores =
        trial_score(&subject, precision == FITCL_F32 ? (void *)singles : doubles, count, 0);
    size_t columns = subject.problem.objectives;
    for (size_t i = 0; i < count; i++) {
        long double expected[MOST_COLUMNS] = {0};
        book->formula(doubles + i * GENES, expected);
        for (size_t column = 0; column < columns; column++) {
            double score = fitcl_element_value(precision, scores, i * columns + column);
            assert_near(book->name, score, expected[column], precision);
            if (i == 0 && book->pagmo[0] != 0)
                assert_near(book->name, score, book->pagmo[column], precision);
        }
    }
    const fitcl_device_statistics *device = fitcl_evaluator_device_statistics(subject.evaluator, 0);
    ck_assert_msg(device->device->gpu_variant || device->lanes > 1 || disguise.no_fp64, "%s",
                  device->reason);
    free(scores);
    free(doubles);
    free(singles);
    trial_close(&subject);
}

START_TEST(each_function_has_its_textbook_value_in_f64)
{
    check_problem(&PROBLEMS[_i], FITCL_F64, 131);
}
END_TEST

START_TEST(each_function_has_its_textbook_value_in_f32)
{
    check_problem(&PROBLEMS[_i], FITCL_F32, 3);
}
END_TEST

/* In plain C, one constant without its cast would bring in doubles. */
START_TEST(no_function_needs_fp64_in_f32)
{
    disguise.no_fp64 = true;
    check_problem(&PROBLEMS[_i], FITCL_F32, 3);
    disguise.no_fp64 = false;
}
END_TEST

/* Whole genes from -3 to 3 make every sum exact, in any order. */
static void check_long_genomes(const char *name, size_t genes, fitcl_type precision, size_t count)
{
    trial subject;
    trial_open(&subject, (problem_request){.name = name});
    trial_start(&subject, genes, precision, NULL);
    size_t stride = genes + 1, total = count * stride - 1, width = fitcl_type_bytes(precision, 1);
    void *genomes = test_poisoned(total, width);
    uint64_t seed = 4;
    for (size_t i = 0; i < total; i++) {
        double gene = i % stride == genes ? NAN : (double)seeded_below(&seed, 7) - 3;
        if (precision == FITCL_F32)
            ((float *)genomes)[i] = (float)gene;
        else
            ((double *)genomes)[i] = gene;
    }
    void *scores = trial_score(&subject, genomes, count, stride * width);
    bool valley = strcmp(name, "rosenbrock") == 0;
    for (size_t i = 0; i < count; i++) {
        double expected = 0;
        for (size_t at = i * stride; at < i * stride + genes - valley; at++) {
            double x = fitcl_element_value(precision, genomes, at);
            expected +=
                valley ? 100 * pow(fitcl_element_value(precision, genomes, at + 1) - x * x, 2) +
                             pow(x - 1, 2)
                       : x * x;
        }
        if (fitcl_element_value(precision, scores, i) != expected)
            ck_abort_msg("%s, individual %zu: not %g", name, i, expected);
    }
    free(scores);
    free(genomes);
    trial_close(&subject);
}

START_TEST(long_genomes_count_each_term_once)
{
    check_long_genomes("rosenbrock", 43, FITCL_F32, 9);
    check_long_genomes("sphere", 32, FITCL_F64, 9);
}
END_TEST

START_TEST(long_genomes_do_not_depend_on_the_split)
{
    check_long_genomes("rosenbrock", 43, FITCL_F32, 5003);
}
END_TEST

void add_real_tests(Suite *suite)
{
    /* Each function is a program to compile, so f64 is left to the first few, which have constants.
     */
    TCase *doubles = test_case(suite, "reals", "slow");
    tcase_add_loop_test(doubles, each_function_has_its_textbook_value_in_f64, 0, FUNCTIONS_IN_F64);
    tcase_add_loop_test(doubles, no_function_needs_fp64_in_f32, 0, FITCL_COUNT_OF(PROBLEMS));
    TCase *tiny = test_case(suite, "tiny reals", "grind");
    tcase_add_loop_test(tiny, each_function_has_its_textbook_value_in_f32, 0,
                        FITCL_COUNT_OF(PROBLEMS));
    tcase_add_test(tiny, long_genomes_count_each_term_once);
    tcase_add_test(test_case(suite, "split reals", "split"),
                   long_genomes_do_not_depend_on_the_split);
}
