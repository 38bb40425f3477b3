/* Every row of the public data's expected.tsv files, where that data is present. */
#include "trial.h"

#include "formats/table.h"

#include <math.h>

enum { MOST_FIELDS = 8 };

typedef struct expectation {
    const char *folder;
    char *file, *solution, *expected;
    char *more[MOST_FIELDS - 4]; /* the columns after `source` */
} expectation;

static const char *path_in(const char *folder, const char *file)
{
    char name[256];
    snprintf(name, sizeof name, "%s/%s", folder, file);
    return test_data(name);
}

static problem_request request_for(const expectation *row)
{
    problem_request request = {.name = "knapsack", .instance = path_in(row->folder, row->file)};
    if (strcmp(row->folder, "tables") == 0) {
        bool linear = strncmp(row->more[0], "linear", 6) == 0;
        request.name = linear ? "linear" : "kmeans";
        request.column = linear ? strchr(row->more[0], '=') + 1 : NULL;
    } else if (strstr(row->file, "tsp")) {
        request.name = "tsp";
    } else if (strstr(row->file, ".dat")) {
        request.name = "qap";
    } else if (strstr(row->file, "cnf")) {
        request.name = "maxsat";
    } else {
        request.index = strtoul(row->more[2], NULL, 10);
    }
    return request;
}

static void read_listed_order(const trial *subject, const char *path, double *genes)
{
    input_file file;
    tsp_tours tours = {0};
    qap_solution solution = {0};
    fitcl_error error;
    assert_ok(!input_read_text(&file, path, &error), error);
    bool tour = tsp_is_tour(&file);
    assert_ok(tour ? !tsp_tours_parse(&file, &tours, &error)
                   : !qap_solution_parse(&file, &solution, &error),
              error);
    ck_assert_uint_eq(tour ? tours.cities : solution.size, subject->problem.genes);
    for (size_t j = 0; j < subject->problem.genes; j++)
        genes[j] = tour ? tours.order[j] : solution.permutation[j];
    problem_check_qap_solution(&subject->problem, &solution, path);
    tsp_tours_free(&tours);
    qap_solution_free(&solution);
    input_free(&file);
}

static number_table read_genome(const trial *subject, const expectation *row)
{
    const char *path = path_in(row->folder, row->solution), *word = row->solution;
    size_t count = subject->problem.genes;
    number_table table = {.name = word, .type = FITCL_F64, .rows = 1, .columns = count};
    fitcl_error error;
    if (strstr(word, ".csv")) {
        assert_ok(!table_read(&table, path, NULL, &error), error);
    } else {
        double *genes = table.values = test_poisoned(count, sizeof *genes);
        for (size_t j = 0; j < count; j++)
            genes[j] = strcmp(word, "identity") == 0 ? (double)j
                       : strcmp(word, "embedded") == 0
                           ? problem_knapsack(&subject->problem)->solution[j]
                           : strcmp(word, "ones") == 0;
        if (path)
            read_listed_order(subject, path, genes);
    }
    assert_ok(!table_convert(&table, subject->problem.gene_type, &error), error);
    return table;
}

static void assert_column(const expectation *row, const int64_t *scores, size_t column,
                          const char *expected)
{
    ck_assert_msg(scores[column] == strtoll(expected, NULL, 10), "%s with %s: %lld is not %s",
                  row->file, row->solution, (long long)scores[column], expected);
}

static void check_scores(const trial *subject, const expectation *row, const void *scores)
{
    if (strcmp(row->folder, "tables") == 0) {
        double expected = strtod(row->expected, NULL);
        ck_assert_double_eq_tol(*(const double *)scores, expected, 1e-9 * expected);
    } else if (strcmp(row->folder, "cnf") == 0) {
        assert_column(row, scores, 0, row->more[1]);
        assert_column(row, scores, 1, row->more[0]);
    } else {
        assert_column(row, scores, 0, row->expected);
    }
    if (problem_knapsack(&subject->problem)) {
        assert_column(row, scores, 1, row->more[0]);
        ck_assert(subject->problem.constraint_limit == strtod(row->more[1], NULL));
    }
    bool inverse =
        strcmp(row->solution, "kra30a.sln") == 0 || strcmp(row->solution, "inverse.sln") == 0;
    ck_assert_int_eq(strstr(subject->notes, "the inverse of") != NULL, inverse);
    ck_assert_int_eq(strstr(subject->notes, "scale the coordinates") != NULL,
                     strcmp(row->file, "unit_square.tsp") == 0);
}

static void check_refusal(const expectation *row)
{
    problem subject;
    problem_request request = request_for(row);
    fitcl_error error;
    ck_assert_int_eq(problem_open(&subject, &request, &error), FITCL_ERROR_FILE);
    assert_contains(error.message, "the header declares");
    problem_close(&subject);
}

/* Rows of one instance follow each other, and share `subject`. */
static void check_row(trial *subject, const expectation *row)
{
    problem_request request = request_for(row);
    const problem_request *last = &subject->problem.request;
    if (!last->instance || strcmp(last->instance, request.instance) != 0 ||
        last->index != request.index) {
        trial_close(subject);
        trial_open(subject, request);
    }
    number_table genome = read_genome(subject, row);
    if (!subject->evaluator)
        trial_start(subject, genome.columns, FITCL_TYPE_DEFAULT, NULL);
    void *scores = trial_score(subject, genome.values, 1, 0);
    check_scores(subject, row, scores);
    subject->notes[0] = '\0';
    free(scores);
    table_free(&genome);
}

static const char *const FOLDERS[] = {"quirks", "qaplib", "cnf", "tsplib", "knapsack", "tables"};

START_TEST(each_expected_score_comes_out)
{
    char *text = strdup(test_read(path_in(FOLDERS[_i], "expected.tsv"), NULL)), *rest = text;
    trial subject = {0};
    size_t rows = 0;
    strsep(&rest, "\n");
    for (char *line; (line = strsep(&rest, "\n")) && *line; rows++) {
        char *field[MOST_FIELDS];
        for (size_t i = 0; i < MOST_FIELDS; i++)
            field[i] = strsep(&line, "\t");
        expectation row = {
            FOLDERS[_i], field[0], field[1], field[2], {field[4], field[5], field[6]}};
        /* Its type is GEOM, which the list takes for unknown. This is the haversine formula's sum.
         */
        char geom_length[] = "648513";
        if (strcmp(row.file, "unknown_type.tsp") == 0)
            row.expected = geom_length;
        if (strcmp(row.expected, "error") == 0)
            check_refusal(&row);
        else if (strncmp(row.more[0], "formula", 7) != 0) /* the symbolic problem's own test */
            check_row(&subject, &row);
    }
    ck_assert_uint_ge(rows, 5);
    trial_close(&subject);
    free(text);
}
END_TEST

START_TEST(the_command_scores_the_largest_tour_in_under_500_mb)
{
    test_process run =
        RUN_FITCL("eval", "--problem", "tsp", "--instance", test_data("tsplib/pla33810.tsp"),
                  "--population", test_data("tsplib/pla33810.opt.tour"));
    ck_assert_str_eq(run.output, "66048945\n");
    ck_assert_uint_lt(run.peak_bytes, 500000000);
}
END_TEST

START_TEST(the_command_says_when_a_stated_cost_is_that_of_the_inverse)
{
    test_process run =
        RUN_FITCL("eval", "--problem", "qap", "--instance", test_data("qaplib/kra30a.dat"),
                  "--population", test_data("qaplib/kra30a.sln"));
    ck_assert_str_eq(run.output, "134770\n");
    assert_contains(run.errors, "88900, which belongs to the inverse");
}
END_TEST

void add_published_tests(Suite *suite)
{
    if (!test_data("tsplib/expected.tsv")) {
        test_skip("published scores", "the public data is not there");
        return;
    }
    tcase_add_loop_test(test_case(suite, "quirks", ""), each_expected_score_comes_out, 0, 1);
    TCase *published = test_case(suite, "published", "slow");
    tcase_add_loop_test(published, each_expected_score_comes_out, 1, FITCL_COUNT_OF(FOLDERS));
    tcase_add_test(published, the_command_scores_the_largest_tour_in_under_500_mb);
    tcase_add_test(published, the_command_says_when_a_stated_cost_is_that_of_the_inverse);
}
