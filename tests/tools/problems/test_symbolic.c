#include "fixtures.h"
#include "problems/symbolic.h"

#include <math.h>

enum { FEATURES = 3 };
static const symbolic_variables POSITIONS = {FEATURES, NULL};

static symbolic_population parse(const char *text, symbolic_variables variables,
                                 fitcl_type precision)
{
    symbolic_population population;
    fitcl_error error;
    assert_ok(!symbolic_population_parse(&population, text, strlen(text), "programs", variables,
                                         precision, &error),
              error);
    return population;
}

static symbolic_program program_at(const symbolic_population *population, size_t index)
{
    size_t first = population->offsets[index];
    return (symbolic_program){(char *)population->genes +
                                  fitcl_type_bytes(population->precision, first),
                              population->offsets[index + 1] - first, population->precision};
}

static fitcl_batch batch_of(const symbolic_population *population)
{
    return *FITCL_BATCH(.genomes = population->genes, .count = population->count,
                        .offsets = population->offsets);
}

/* The value of the subtree that ends before `*end`, which moves to its start. */
static double reference_value(symbolic_program program, size_t *end, const float *row)
{
    symbolic_instruction instruction = symbolic_load(program.genes, program.precision, --*end);
    unsigned arity = symbolic_arity(instruction.operation);
    if (arity == 0)
        return instruction.operation == SYMBOLIC_CONSTANT ? instruction.operand
                                                          : row[(size_t)instruction.operand];
    double b = reference_value(program, end, row);
    double a = arity == 2 ? reference_value(program, end, row) : 0;
    const double values[] = {-b,     fabs(b), b * b, sqrt(b), sin(b), cos(b), exp(b),
                             log(b), tanh(b), a + b, a - b,   a * b,  a / b};
    return values[instruction.operation - SYMBOLIC_FIRST_UNARY];
}

static double reference_error(const table_problem *self, symbolic_program program)
{
    if (!symbolic_is_well_formed(program, self->features))
        return NAN;
    double error = 0;
    for (size_t i = 0; i < self->rows; i++) {
        const float *row = self->table + i * (self->features + 1);
        size_t end = program.gene_count / SYMBOLIC_GENES_PER_INSTRUCTION;
        error += pow(reference_value(program, &end, row) - row[self->features], 2);
    }
    return error;
}

/* Returns how many scores are finite. */
static size_t check_programs(const table_problem *self, const symbolic_population *population)
{
    fitcl_batch batch = batch_of(population);
    void *errors = evaluate_poisoned(self->evaluator, &batch);
    size_t finite = 0;
    for (size_t i = 0; i < population->count; i++) {
        double expected = reference_error(self, program_at(population, i));
        double got = fitcl_element_value(population->precision, errors, i);
        double tolerance = population->precision == FITCL_F64 ? 1e-11 : 1e-4;
        ck_assert_msg(isfinite(expected) ? fabs(got - expected) <= tolerance * expected
                                         : !isfinite(got) && isnan(got) == isnan(expected),
                      "program %zu: %.17g, not %.17g", i, got, expected);
        finite += isfinite(got) != 0;
    }
    ck_assert_uint_eq(fitcl_evaluator_statistics(self->evaluator)->non_finite,
                      population->count - finite);
    assert_same_in_parts(self->evaluator, &batch, errors);
    free(errors);
    return finite;
}

/* Each operation, the binary ones with a constant, a variable and a subtree on the right. */
static const char EVERY_STEP[] =
    "()\n1.5\nx2\nx0 neg\nx1 abs sqrt\nx0 square 1 + log\nx0 9 * sin\nx1 1e6 * 0 * cos x1 cos +\n"
    "x2 exp\nx2 3 * tanh\nx0 0.5 +\nx0 0.5 -\nx0 0.5 *\nx0 0.5 /\nx0 x1 +\nx0 x1 -\nx0 x1 *\n"
    "x0 x1 /\nx0 x1 exp +\nx0 x1 exp -\nx0 x1 exp *\nx0 x1 exp /\n1 2 3 x0 x1 - - - -\n"
    "1 0 /\nx0 abs neg log\n+\nx0 +\nsin\nx0 x1\nx0 ?\n()\n";
enum { FINITE_STEPS = 22 };

static void open_symbolic(table_problem *self, size_t rows, fitcl_type precision, bool gpu_variant)
{
    table_problem_open(self, (problem_request){.name = "symbolic"}, rows, FEATURES, precision);
    table_problem_start(self, FITCL_OPTIONS(.force_gpu_variant = gpu_variant));
}

static void check_every_step(size_t rows, fitcl_type precision, bool gpu_variant)
{
    table_problem self;
    open_symbolic(&self, rows, precision, gpu_variant);
    symbolic_population population = parse(EVERY_STEP, POSITIONS, precision);
    ck_assert_uint_eq(check_programs(&self, &population), FINITE_STEPS);
    symbolic_population_free(&population);
    table_problem_close(&self);
}

START_TEST(every_step_matches_plain_c_for_any_split)
{
    check_every_step(9001, FITCL_F32, false);
}
END_TEST

START_TEST(every_form_matches_plain_c)
{
    static const size_t rows[] = {1, 2051, 128, 301, 4100, 1111};
    check_every_step(rows[_i], _i >= 4 ? FITCL_F64 : FITCL_F32, _i % 2 == 1);
}
END_TEST

START_TEST(a_long_table_is_summed_accurately)
{
    table_problem self;
    open_symbolic(&self, 300007, FITCL_F32, false);
    symbolic_population population = parse("x0 3 +", POSITIONS, FITCL_F32);
    fitcl_batch batch = batch_of(&population);
    float *error = evaluate_poisoned(self.evaluator, &batch);
    ck_assert_double_eq_tol(*error / reference_error(&self, program_at(&population, 0)), 1, 1e-6);
    free(error);
    symbolic_population_free(&population);
    table_problem_close(&self);
}
END_TEST

typedef struct genome_list {
    float genes[40000];
    size_t offsets[600], count, end;
} genome_list;

static void add_genes(genome_list *list, float operation, float operand, size_t repeats)
{
    for (size_t i = 0; i < repeats; i++) {
        list->genes[list->end++] = operation;
        list->genes[list->end++] = operand;
    }
}

static void end_genome(genome_list *list)
{
    list->offsets[++list->count] = list->end;
}

static size_t check_list(genome_list *list, size_t rows)
{
    table_problem self;
    open_symbolic(&self, rows, FITCL_F32, false);
    size_t finite = check_programs(
        &self, &(symbolic_population){FITCL_F32, list->count, list->offsets, list->genes});
    table_problem_close(&self);
    return finite;
}

START_TEST(malformed_genes_score_nan)
{
    static genome_list list;
    const float wrong[] = {-1, 0.5F, 1.5F, 16, 1e10F, -1e30F, INFINITY, NAN};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        add_genes(&list, wrong[i], 0, 1), end_genome(&list);
        add_genes(&list, SYMBOLIC_VARIABLE, wrong[i], 1), end_genome(&list);
    }
    add_genes(&list, SYMBOLIC_VARIABLE, FEATURES, 1), end_genome(&list);
    add_genes(&list, SYMBOLIC_CONSTANT, 1, 2), list.end--, end_genome(&list);
    for (size_t depth = SYMBOLIC_MAX_DEPTH; depth <= SYMBOLIC_MAX_DEPTH + 1; depth++) {
        add_genes(&list, SYMBOLIC_VARIABLE, 1, depth);
        add_genes(&list, SYMBOLIC_NEGATE, 0, 1);
        add_genes(&list, SYMBOLIC_ADD, 0, depth - 1), end_genome(&list);
    }
    ck_assert_uint_eq(check_list(&list, 5), 1);
}
END_TEST

START_TEST(a_table_of_several_segments_stays_in_bounds)
{
    static genome_list list;
    add_genes(&list, SYMBOLIC_VARIABLE, 2, 1), add_genes(&list, SYMBOLIC_TANH, 0, 1);
    end_genome(&list);
    ck_assert_uint_eq(check_list(&list, 1027), 1);
}
END_TEST

START_TEST(the_longest_program_runs_and_a_longer_one_does_not)
{
    static genome_list list;
    for (size_t extra = 0; extra < 2; extra++) {
        add_genes(&list, SYMBOLIC_VARIABLE, 0, 1);
        add_genes(&list, SYMBOLIC_NEGATE, 0, SYMBOLIC_MAX_INSTRUCTIONS - 1 + extra);
        end_genome(&list);
    }
    ck_assert_uint_eq(check_list(&list, 70), 1);
}
END_TEST

START_TEST(a_population_without_genes_scores_nan)
{
    static genome_list list = {.count = 5};
    ck_assert_uint_eq(check_list(&list, 3), 0);
}
END_TEST

START_TEST(random_words_match_plain_c)
{
    static const symbolic_operation words[] = {
        SYMBOLIC_VARIABLE, SYMBOLIC_VARIABLE, SYMBOLIC_CONSTANT, SYMBOLIC_SIN,     SYMBOLIC_NEGATE,
        SYMBOLIC_TANH,     SYMBOLIC_ADD,      SYMBOLIC_SUBTRACT, SYMBOLIC_MULTIPLY};
    static genome_list list;
    uint64_t seed = 11;
    while (list.count < 500) {
        bool careful = seeded_below(&seed, 2);
        size_t depth = 0;
        for (size_t left = seeded_below(&seed, 16); left > 0 || (careful && depth > 1);) {
            symbolic_operation word = left ? words[seeded_below(&seed, 9)] : SYMBOLIC_SUBTRACT;
            if (careful && depth < symbolic_arity(word))
                continue;
            add_genes(&list, (float)word, (float)seeded_below(&seed, FEATURES), 1);
            depth = depth + 1 - symbolic_arity(word);
            left -= left > 0;
        }
        end_genome(&list);
    }
    size_t finite = check_list(&list, 131);
    ck_assert(finite > 200 && finite < 400);
}
END_TEST

START_TEST(the_published_formula_fits_its_table)
{
    const char *programs =
        test_write_text("programs.txt", "20 x - x y * 1 0.5 x square * + / -\n20 x0 -\nx +\n");
    test_process run =
        RUN_FITCL("eval", "--problem", "symbolic", "--instance", test_data("tables/d_bacres1.txt"),
                  "--column", "1", "--population", programs);
    ck_assert_msg(run.status == 0, "%s", run.errors);
    char *rest;
    ck_assert_double_lt(strtod(run.output, &rest), 1e-20);
    ck_assert_double_gt(strtod(rest, &rest), 1);
    ck_assert_str_eq(rest, "\nnan\n");
}
END_TEST

static void assert_written(const char *text, symbolic_variables variables, bool as_formula,
                           const char *expected)
{
    for (fitcl_type precision = FITCL_F32; precision <= FITCL_F64; precision++) {
        symbolic_population population = parse(text, variables, precision);
        char *written;
        size_t size;
        FILE *file = open_memstream(&written, &size);
        for (size_t i = 0; i < population.count; i++)
            (as_formula ? symbolic_write_formula : symbolic_write)(file, program_at(&population, i),
                                                                   variables);
        fclose(file);
        ck_assert_str_eq(written, expected);
        free(written);
        symbolic_population_free(&population);
    }
}

START_TEST(text_reads_back)
{
    const char *clean = "x0 2.5 * sin\n()\n-3 x2 - neg\nx1 ? +\n";
    assert_written(clean, POSITIONS, false, clean);
    assert_written(
        "\xef\xbb\xbfsep=,\r\n# best\r\nx0,2.5,*,SIN,,\r\n\r\n()\r\n\"-3\";x2;-;neg # odd\r\n"
        " x1\t? +",
        POSITIONS, false, clean);
    const symbolic_variables named = {2, (const char *const[]){"speed", "t.max"}};
    assert_written("x1 speed /", named, false, "t.max speed /\n");
    const symbolic_variables from_one = {2, (const char *const[]){"x1", "x2"}};
    assert_written("x1 x2 /", from_one, true, "x1 / x2\n");
}
END_TEST

START_TEST(formulas_keep_the_order_of_operations)
{
    assert_written("x0 x1 x2 - -\nx0 x1 - x2 -\nx0 1 + x1 2 * sin / neg\nx0 x1", POSITIONS, true,
                   "x0 - (x1 - x2)\nx0 - x1 - x2\n-((x0 + 1) / sin(x1 * 2))\nmalformed: x0 x1\n");
}
END_TEST

START_TEST(an_awkward_name_is_mended_and_the_others_stay)
{
    const char *const second[][2] = {
        {"b", "b"},           {"flow rate", "flow_rate"}, {"x1", "feature_1"},  {"", "feature_1"},
        {"sin", "feature_1"}, {"1e3", "feature_1"},       {"nan", "feature_1"}, {"-", "_"}};
    for (size_t i = 0; i < sizeof second / sizeof *second; i++) {
        char *names[] = {strdup("x1"), strdup(second[i][0])};
        ck_assert(symbolic_mend_names(&(problem){0}, names, 2));
        ck_assert_str_eq(names[0], "x1");
        ck_assert_str_eq(names[1], second[i][1]);
        free(names[0]);
        free(names[1]);
    }
}
END_TEST

START_TEST(wrong_text_is_refused_by_line)
{
    const char *const cases[][2] = {
        {"x0\nx0 x3 +", "line 2: \"x3\""}, {"x0 cosh", "features are x0 to x2"},
        {"sin(x0)", "is postfix"},         {"x0 2,5 *", "decimal point"},
        {"x0;2,5;*", "decimal point"},     {"\n# nothing\n", "holds no program"},
        {"\x93NUMPY\1", "not as .npy"},    {"x99999999999999999999999", "not a number"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        symbolic_population population;
        fitcl_error error;
        ck_assert_int_eq(symbolic_population_parse(&population, cases[i][0], strlen(cases[i][0]),
                                                   "programs", POSITIONS, FITCL_F64, &error),
                         FITCL_ERROR_FILE);
        assert_contains(error.message, cases[i][1]);
        symbolic_population_free(&population);
    }
}
END_TEST

START_TEST(without_fp64_only_the_default_precision_changes)
{
    static const char *const names[] = {"symbolic", "mlp", "linear"};
    const char *table = test_write_text("table.csv", "1,2\n3,4\n");
    for (size_t i = 0; i < 2 * sizeof names / sizeof *names; i++) {
        problem subject;
        fitcl_error error;
        const problem_request request = {.name = names[i / 2], .instance = table, .hidden = 1};
        assert_ok(!problem_open(&subject, &request, &error), error);
        subject.lacks_fp64 = true;
        assert_ok(!problem_shape(&subject, 0, i % 2 ? FITCL_F64 : 0, &error), error);
        ck_assert_int_eq(subject.gene_type, i % 2 ? FITCL_F64 : FITCL_F32);
        problem_close(&subject);
    }
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *text = test_case(suite, "text", "");
    tcase_add_test(text, text_reads_back);
    tcase_add_test(text, formulas_keep_the_order_of_operations);
    tcase_add_test(text, an_awkward_name_is_mended_and_the_others_stay);
    tcase_add_test(text, wrong_text_is_refused_by_line);
    tcase_add_test(text, without_fp64_only_the_default_precision_changes);
    tcase_add_test(test_case(suite, "splits", "split"), every_step_matches_plain_c_for_any_split);
    TCase *bounds = test_case(suite, "bounds", "grind");
    tcase_add_test(bounds, malformed_genes_score_nan);
    tcase_add_test(bounds, a_table_of_several_segments_stays_in_bounds);
    TCase *forms = test_case(suite, "forms", "slow");
    tcase_add_loop_test(forms, every_form_matches_plain_c, 0, 6);
    tcase_add_test(forms, a_long_table_is_summed_accurately);
    tcase_add_test(forms, the_longest_program_runs_and_a_longer_one_does_not);
    tcase_add_test(forms, a_population_without_genes_scores_nan);
    tcase_add_test(forms, random_words_match_plain_c);
    if (test_data("tables/d_bacres1.txt"))
        tcase_add_test(forms, the_published_formula_fits_its_table);
    else
        test_skip("the_published_formula_fits_its_table", "tables/d_bacres1.txt is missing");
}
