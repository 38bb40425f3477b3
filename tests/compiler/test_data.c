/* Data sets go to parameters and globals by their names. */
#include "base/checked.h"
#include "forms.h"

#define ENTRY "double fitness(const double *x, int n"

static const double tens[] = {10, 20, 30}, halves[] = {0.5, 1.5, 2.5, 3.5, 4.5, 5.5}, two = 2;

static void assert_scores(fitcl_evaluator *evaluator, double first, double second)
{
    double *scores = scores_of(evaluator, (const double[]){1, 2}, 2);
    ck_assert_double_eq(scores[0], first);
    ck_assert_double_eq(scores[1], second);
    free(scores);
}

static fitcl_data_set set_of(const char *name)
{
    static const struct {
        double weight;
        int count;
    } items[] = {{1.5, 2}, {2.5, 4}, {3.5, 8}};
    if (strcmp(name, "items") == 0 || strcmp(name, "item") == 0)
        return (fitcl_data_set){name, FITCL_U8, items, name[4] ? 3 : 1, sizeof *items};
    return *name == 't'   ? (fitcl_data_set){name, FITCL_F64, tens, 3, 1}
           : *name == 'h' ? (fitcl_data_set){name, FITCL_F64, halves, 3, 2}
                          : (fitcl_data_set){name, FITCL_F64, &two, 1, 1};
}

/* A name that starts with t stands for the tens, with h for the halves, and otherwise for 2. */
typedef struct binding {
    const char *source, *names[4];
    double first, second; /* the scores of the genomes 1 and 2 */
    const char *cause;
} binding;

static fitcl_function function_of(const binding *given, fitcl_data_set *sets)
{
    size_t count = 0;
    for (; count < FITCL_COUNT_OF(given->names) && given->names[count]; count++)
        sets[count] = set_of(given->names[count]);
    return *FITCL_FUNCTION(.source = given->source, .genes = 1, .data = FITCL_LIST(sets, count));
}

#define ITEM "struct item { double weight; int count; };"

static const binding bound[] = {
    {ENTRY ", const double *t, const float *other, const double h[][2]) {"
           "return t[(int)*x] - h[(int)*x][1] * *other; }",
     {"h", "k", "t"},
     13,
     19,
     NULL},
    {"double term(const double *x, int row, const double *t, const double *k) {"
     "return t[row] * *k * *x; }",
     {"k", "t"},
     120,
     240,
     NULL},
    {"double fitness(fit_genome g, global const double *t, global const double *k) {"
     "return t[1] - *k * fit_gene(g, 0) * dot((float2)(1, 0), (float2)(1, 0)); }",
     {"k", "t"},
     18,
     16,
     NULL},
    {ITEM ENTRY ", int k, int unused, float scale, struct item item) {"
                "scale += *x; return k * scale + item.count * item.weight; }",
     {"item", "by_position", "k"},
     9,
     11,
     NULL},
    {"double fitness(const double *x, int k) { return *x * k; }", {"k"}, 2, 4, NULL},
    /* A set that a parameter needs goes there, whatever global has its name. */
    {"double t[3];" ENTRY ", const double *times) { return times[(int)*x]; }", {"t"}, 20, 30, NULL},
    {"static double t[100] = {7}, *inner = t + 1; const int k = 5; float (*h)[2];" ENTRY
     ", const double *own) { return inner[(int)*x - 1] * k + h[(int)*x][0] + *own; }",
     {"t", "scale", "k", "h"},
     44.5,
     66.5,
     NULL},
    {"extern int t[]; extern double *h, k; int *last = &t[2];" ENTRY ") {"
     "return t[(int)*x] + *last + h[(int)*x] * k; }",
     {"h", "k", "t"},
     53,
     65,
     NULL},
    /* Each individual writes to a copy of its own. */
    {ITEM "struct item items[3]; double *t; long k;" ENTRY
          ") { int i = *x; t[i] += ++k; t[0] += t[1];"
          "items[i].count++; return t[0] + items[1].count * items[i].weight; }",
     {"items", "t", "k"},
     45.5,
     44,
     NULL},
    {ITEM "struct item item; struct item *items;" ENTRY ") {"
          "return items[(int)*x].count * item.weight; }",
     {"item", "items"},
     6,
     12,
     NULL},
};

START_TEST(each_set_finds_its_place)
{
    fitcl_data_set sets[4];
    fitcl_function function = function_of(&bound[_i], sets);
    function.gene_type = FITCL_F64;
    bool runs_as_written = strstr(function.source, "fit_genome");
    fitcl_evaluator *evaluator = evaluator_in_form(&function,
                                                   runs_as_written ? ONE_LANE
                                                   : _i % 2        ? ON_GPU
                                                                   : EIGHT_LANES,
                                                   NULL);
    assert_scores(evaluator, bound[_i].first, bound[_i].second);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_global_and_a_scalar_can_be_replaced)
{
    const binding given = {"double t[3]; int k;" ENTRY ", double scale) {"
                           "return t[(int)*x] * k + scale; }",
                           .names = {"t", "k", "scale"}};
    fitcl_data_set sets[4];
    const fitcl_function function = function_of(&given, sets);
    fitcl_evaluator *evaluator = evaluator_in_form(&function, EIGHT_LANES, NULL);
    assert_scores(evaluator, 42, 62);
    fitcl_error error;
    assert_ok(!fitcl_evaluator_set_data(evaluator, "t", halves, sizeof tens, &error) &&
                  !fitcl_evaluator_set_data(evaluator, "k", &(int){10}, sizeof(int), &error) &&
                  !fitcl_evaluator_set_data(evaluator, "scale", tens, sizeof *tens, &error),
              error);
    assert_scores(evaluator, 25, 35);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(an_integer_that_gives_a_size_cannot_be_replaced)
{
    const binding given = {
        ITEM
        "int k, *t; struct item item;" ENTRY ", int shift) { double **rows = malloc(k * 8);"
        "for (int i = 0; i < k; i++) { rows[i] = calloc(t[1], 8); rows[i][t[1] - 1] = i + *x; }"
        "int v[item.count]; v[(int)*x - 1] = shift; return rows[(int)*x - 1][19] + v[(int)*x - 1]; "
        "}",
        .names = {"k", "t", "item", "shift"}};
    fitcl_data_set sets[4];
    const fitcl_function function = function_of(&given, sets);
    fitcl_evaluator *evaluator = evaluator_in_form(&function, _i, NULL);
    assert_scores(evaluator, 3, 5);
    fitcl_error error;
    assert_ok(!fitcl_evaluator_set_data(evaluator, "shift", &(int){7}, sizeof(int), &error), error);
    assert_scores(evaluator, 8, 10);
    assert_ok(!fitcl_evaluator_set_data(evaluator, "k", &(int){3}, sizeof(int), &error), error);
    assert_faults(evaluator, &(double){1}, 1, "follows from the 2 in data set k");
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(an_array_ends_where_its_values_do)
{
    const binding given = {"double t[100];" ENTRY ") { return t[(int)*x]; }", .names = {"t"}};
    fitcl_data_set sets[4];
    const fitcl_function function = function_of(&given, sets);
    fitcl_evaluator *evaluator = evaluator_in_form(&function, EIGHT_LANES, NULL);
    assert_faults(evaluator, &(double){3}, 1, "`t`, which has length 3");
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

static const binding refused[] = {
    {"double t[2];" ENTRY ") { return *t; }",
     {"t"},
     .cause = "room for 2 values, but data set t has 3"},
    {ENTRY ", double t) { return t; }", {"t"}, .cause = "room for 1 value,"},
    {"double h[2][3];" ENTRY ") { return **h; }", {"h"}, .cause = "a row of `h` has 3 values"},
    {"struct { double *p; } t;" ENTRY ") { return *t.p; }", {"t"}, .cause = "in a setup"},
    {"long double t[3];" ENTRY ") { return 0; }", {"t"}, .cause = "`long double`"},
    {"const double k = 5, square = k * k;" ENTRY ") { return k + square; }",
     {"k"},
     .cause = "computed from its initialiser"},
    {"int t(void);" ENTRY ") { return 0; }", {"t"}, .cause = "no global of that name"},
    {ENTRY ", const double *k, const double *t) { return *k; }", {"t"}, .cause = "none for `k`"},
    {"void fitness(double *x, double *f, int nx, int mx) { *f = *x * nx * mx; }",
     {0},
     .cause = "`double adapter(double *x, int n) { double score; fitness(x, &score, n, mx); "
              "return score; }`"},
    {"double fitness(unsigned n, const float *x, void *user) { return *x; }",
     {0},
     .cause = "`double adapter(float *x, int n) { return fitness(n, x, user); }`"},
    {"double fitness(double a, double b) { return a * b; }",
     {0},
     .cause = "return fitness(x[0], x[1]);"},
};

START_TEST(a_set_without_a_place_is_refused)
{
    fitcl_data_set sets[4];
    const fitcl_function function = function_of(&refused[_i], sets);
    fitcl_error error;
    ck_assert_ptr_null(fitcl_evaluator_from_function(NULL, &function, &error));
    ck_assert_int_eq(error.status, FITCL_ERROR_SIGNATURE);
    assert_contains(error.message, refused[_i].cause);
}
END_TEST

#define SUM(step, count)                                                                           \
    "{ double sum = 0; for (int i = 0; i < " count "; i++) sum += *x * " step "; return sum; }"
#define PAIR "struct pair { double a, b; };"

static const struct {
    const char *source;
    fitcl_type type;
    size_t rows, columns; /* of the halves, as t */
    double score;         /* of the genome 1 */
    const char *cause;
} shapes[] = {
    {ENTRY ", const double *t)" SUM("t[i]", "t_rows"), FITCL_F64, 1, 6, 0, "shape (1, 6)"},
    {ENTRY ", const double *t)" SUM("t[i + 1]", "t_rows - 1"), FITCL_F64, 1, 6, 0, "shape (1, 6)"},
    {"double *t;" ENTRY ")" SUM("t[i]", "t_rows"), FITCL_F64, 1, 6, 0, "shape (1, 6)"},
    {"double term(const double *x, int row, const double *t) { return t[row]; }", FITCL_F64, 1, 6,
     0, "shape (1, 6)"},
    {ENTRY ", const double *t)" SUM("t[i]", "t_cols"), FITCL_F64, 1, 6, 18, NULL},
    {ENTRY ", const double *t)" SUM("t[6 * i + 2]", "t_rows"), FITCL_F64, 1, 6, 2.5, NULL},
    {ENTRY ", const double t[][6])" SUM("t[i][0]", "t_rows"), FITCL_F64, 1, 6, 0.5, NULL},
    {ENTRY ", const double *t) { return *t * *x; }", FITCL_F64, 1, 6, 0.5, NULL},
    {PAIR ENTRY ", const struct pair *t)" SUM("t[i].a", "t_rows"), FITCL_F64, 1, 2, 0.5, NULL},
    {PAIR ENTRY ", const struct pair *t)" SUM("t[i].a", "t_rows"), FITCL_F64, 2, 3, 0,
     "structs of 2 values, but a row of data set t has 3"},
    {PAIR ENTRY ", const struct pair *t)" SUM("t[i].a", "t_rows"), FITCL_U8, 2, 24, 0,
     "structs of 16 bytes, but a row of data set t has 24"},
    {PAIR ENTRY ", const struct pair t[][3])" SUM("t[0][i].b", "3"), FITCL_F64, 1, 6, 10.5, NULL},
};

START_TEST(a_shape_that_the_function_would_misread_is_refused)
{
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        NULL,
        FITCL_FUNCTION(.source = shapes[_i].source, .genes = 1,
                       .data = FITCL_DATA_SETS(
                           {"t", shapes[_i].type, halves, shapes[_i].rows, shapes[_i].columns})),
        &error);
    if (shapes[_i].cause) {
        ck_assert(!evaluator && error.status == FITCL_ERROR_SIGNATURE);
        assert_contains(error.message, shapes[_i].cause);
        return;
    }
    assert_ok(evaluator, error);
    assert_scores(evaluator, shapes[_i].score, 2 * shapes[_i].score);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *names = test_case(suite, "names", "");
    tcase_add_loop_test(names, each_set_finds_its_place, 0, FITCL_COUNT_OF(bound));
    tcase_add_loop_test(test_case(suite, "shapes", ""),
                        a_shape_that_the_function_would_misread_is_refused, 0,
                        FITCL_COUNT_OF(shapes));
    tcase_add_test(names, a_global_and_a_scalar_can_be_replaced);
    tcase_add_loop_test(names, an_integer_that_gives_a_size_cannot_be_replaced, EIGHT_LANES, FORMS);
    tcase_add_test(names, an_array_ends_where_its_values_do);
    tcase_add_loop_test(names, a_set_without_a_place_is_refused, 0, FITCL_COUNT_OF(refused));
}
