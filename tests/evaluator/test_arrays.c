/* Arrays that are passed with their types are read rightly, converted or refused. */
#include "support.h"

static const char WEIGHTED[] = "double fitness(const double *x, int n, const double *w)"
                               "{ return x[0] * w[0] + x[1] * w[1]; }";
static fitcl_evaluator *evaluator;
static fitcl_error error;

#define SUCCEEDS(call) assert_ok(!(call), error)
#define REFUSED(call, part) refused((call), (part))

static void refused(fitcl_status status, const char *part)
{
    ck_assert_int_ne(status, FITCL_OK);
    assert_contains(error.message, part);
}

static fitcl_status create(const char *source, fitcl_data_set set)
{
    evaluator = fitcl_evaluator_from_function(
        NULL, FITCL_FUNCTION(.source = source, .genes = 2, .data = FITCL_LIST(&set, 1)), &error);
    return evaluator ? FITCL_OK : error.status;
}

static void create_weighted(void)
{
    const int weights[] = {10, 1};
    SUCCEEDS(create(WEIGHTED, FITCL_DATA_SET("w", weights, 2)));
}

static void destroy(void)
{
    fitcl_evaluator_destroy(evaluator);
}

static void expect_12_and_34(fitcl_array population)
{
    struct {
        float scores[2];
        int behind[2];
    } place = {{-1, -1}, {7, 7}};
    SUCCEEDS(fitcl_evaluate(
        evaluator,
        FITCL_BATCH(.count = 2, .population = population, .scores = FITCL_ARRAY(place.scores)),
        &error));
    ck_assert(place.scores[0] == 12 && place.scores[1] == 34);
    ck_assert(place.behind[0] == 7 && place.behind[1] == 7);
}

START_TEST(every_layout_gives_the_same_scores)
{
    create_weighted();
    const double flat[] = {1, 2, 3, 4}, *pointer = flat, *const pointers[] = {flat, flat + 2};
    double padded[2][3] = {{1, 2, 9}, {3, 4, 9}},
           deep[2][1][1][1][1][2] = {{{{{{1, 2}}}}}, {{{{{3, 4}}}}}};
    struct {
        char flag;
        double genes[3];
        const double *elsewhere;
        short score;
    } people[] = {{0, {1, 2, 9}, flat, 0}, {0, {3, 4, 9}, flat + 2, 0}};
    expect_12_and_34(FITCL_ARRAY(flat));
    expect_12_and_34(FITCL_ARRAY(pointer));
    expect_12_and_34(FITCL_ARRAY(pointers));
    expect_12_and_34(FITCL_ARRAY(padded));
    expect_12_and_34(FITCL_ARRAY(deep));
    expect_12_and_34(FITCL_MEMBER(people, genes));
    expect_12_and_34(FITCL_MEMBER(people, elsewhere));
    SUCCEEDS(fitcl_evaluate(evaluator,
                            FITCL_BATCH(.count = 2, .population = FITCL_MEMBER(people, genes),
                                        .scores = FITCL_MEMBER(people, score)),
                            &error));
    ck_assert(people[0].score == 12 && people[1].score == 34);
    destroy();
}
END_TEST

START_TEST(what_does_not_fit_is_refused)
{
    create_weighted();
    float floats[4] = {0};
    double genomes[3][2] = {{1e300, 0}}, narrow[4][1] = {{0}}, islands[1][2][2] = {{{0}}};
    double scores[2], *places[] = {scores, scores + 1};
    const double fixed[2] = {0};
    REFUSED(FITCL_SCORE(evaluator, floats, 2, scores, &error), "the genes are float32");
    REFUSED(FITCL_SCORE(evaluator, genomes, 3, scores, &error),
            "`scores` has room for 2 individuals");
    REFUSED(FITCL_SCORE(evaluator, genomes, 4, floats, &error), "`population` has room for 3");
    REFUSED(FITCL_SCORE(evaluator, narrow, 2, scores, &error),
            "holds 1 value, but an individual has 2 genes");
    REFUSED(FITCL_SCORE(evaluator, islands, 2, scores, &error), "holds 4 values");
    REFUSED(FITCL_SCORE(evaluator, genomes, 2, fixed, &error), "const");
    REFUSED(FITCL_SCORE(evaluator, genomes, 2, places, &error), "not pointers");
    REFUSED(FITCL_SCORE(evaluator, genomes, 2, floats, &error), "an array of float32 cannot hold");
    REFUSED(FITCL_SET_DATA(evaluator, "w", floats, 3, &error), "another shape");
    REFUSED(FITCL_SET_DATA(evaluator, "w", floats, 5, &error), "no more than its array holds");
    REFUSED(FITCL_SET_DATA(evaluator, "v", floats, 2, &error), "no static data");
    destroy();
}
END_TEST

static void weigh(const void *genome, size_t genes, size_t index, double *columns, void *user)
{
    (void)genes, (void)index, (void)user;
    const double *x = genome;
    *columns = 2 * x[0] + 3 * x[1];
}

START_TEST(replaced_data_is_converted_and_comparisons_follow_the_arrays)
{
    create_weighted();
    const signed char weights[] = {2, 3};
    SUCCEEDS(FITCL_SET_DATA(evaluator, "w", weights, 2, &error));
    double genes[] = {1, 2, 3, 4}, *pointers[] = {genes + 2, genes};
    fitcl_difference worst = FITCL_INIT(worst);
    SUCCEEDS(fitcl_compare_reference(evaluator, weigh, NULL,
                                     FITCL_BATCH(.count = 2, .population = FITCL_ARRAY(pointers)),
                                     0, &worst, &error));
    ck_assert(worst.compared == 2 && worst.different == 0 && worst.value == 18);
    destroy();
}
END_TEST

START_TEST(structs_go_only_to_structs)
{
    const struct {
        int count;
        double price;
    } items[] = {{2, 1.5}, {3, 10}};
    REFUSED(create(WEIGHTED, FITCL_DATA_SET("w", items, 2)),
            "holds structs, but the function takes it as float64");
    SUCCEEDS(create("struct item { int count; double price; };"
                    "double fitness(const double *x, int n, const struct item *w)"
                    "{ return x[0] * w[0].count * w[0].price + x[1] * w[w_rows - 1].price; }",
                    FITCL_DATA_SET("w", items, 2)));
    double genome[] = {1, 2}, score = 0;
    SUCCEEDS(FITCL_SCORE(evaluator, genome, 1, &score, &error));
    ck_assert(score == 23);
    destroy();
}
END_TEST

START_TEST(a_data_set_takes_its_shape_from_the_array)
{
    const bool table[3][2][2] = {{{0}}};
    const long flat[6] = {0};
    fitcl_data_set set = FITCL_DATA_SET("t", table, 3);
    ck_assert(set.type == FITCL_U8 && set.rows == 3 && set.columns == 4);
    set = FITCL_DATA_TABLE("t", flat, 2, 3);
    ck_assert(set.type == FITCL_I64 && set.rows == 2 && set.columns == 3);
    REFUSED(create(WEIGHTED, FITCL_DATA_TABLE("w", flat, 3, 3)), "no more than its array holds");
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *arrays = test_case(suite, "arrays", "");
    tcase_add_test(arrays, every_layout_gives_the_same_scores);
    tcase_add_test(arrays, what_does_not_fit_is_refused);
    tcase_add_test(arrays, replaced_data_is_converted_and_comparisons_follow_the_arrays);
    tcase_add_test(arrays, structs_go_only_to_structs);
    tcase_add_test(arrays, a_data_set_takes_its_shape_from_the_array);
}
