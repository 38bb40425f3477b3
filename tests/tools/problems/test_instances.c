/* The readers of instances and solutions, on text written here. Nothing touches OpenCL. */
#include "support.h"

#include "base/checked.h"
#include "problems/instances.h"

#include <stdio.h>

static fitcl_error error;

/* Valid until the next call. */
static const input_file *text_file(const char *name, const char *text)
{
    static input_file file;
    input_free(&file);
    assert_ok(!input_from_memory(&file, name, text, strlen(text), &error), error);
    assert_ok(!input_decode_text(&file, &error), error);
    return &file;
}

static tsp_instance read_tsp(const char *text)
{
    tsp_instance instance;
    assert_ok(!tsp_parse(text_file("t.tsp", text), &instance, &error), error);
    return instance;
}

static const struct {
    const char *type, *from, *to;
    int64_t distance;
} METRICS[] = {
    {"EUC_2D", "0 0", "1.5 2", 3}, /* 2.5 rounds up */
    {"EUC_3D", "1 1 1", "3 4 7", 7},
    {"MAN_2D", "0 0", "-1.3 2.3", 4},
    {"MAN_3D", "0 0 0", "1 -2 3.5", 7},
    {"MAX_2D", "0 0", "1.4 -2.4", 2},
    {"MAX_3D", "0 0 0", "1 2 -8.5", 9},
    {"CEIL_2D", "0 0", "3 4", 5},
    {"CEIL_2D", "0 0", "3 4.001", 6},
    {"ATT", "0 0", "10 0", 4},
    {"ATT", "0 0", "10 30", 10},
    {"GEO", "0 0.50", "0 -0.50", 186},
    {"GEO", "90 0", "90 100", 1},
    {"EUC_2D", "-1e11 0", "1e11 0", 200000000000},
    /* A quarter and a 360th of a circle of 6,378,388 m, rounded up. */
    {"GEOM", "0 0", "90 17", 10019149},
    {"GEOM", "0 179.5", "0 -179.5", 111324},
};

START_TEST(each_metric_rounds_as_tsplib_defines)
{
    char text[200];
    snprintf(text, sizeof text,
             "DIMENSION: 2\nEDGE_WEIGHT_TYPE: %s\nNODE_COORD_SECTION\n1 %s\n2 %s\n",
             METRICS[_i].type, METRICS[_i].from, METRICS[_i].to);
    tsp_instance instance = read_tsp(text);
    ck_assert_int_eq(tsp_distance(&instance, 0, 1), METRICS[_i].distance);
    ck_assert_int_eq(tsp_distance(&instance, 1, 0), METRICS[_i].distance);
    ck_assert_int_eq(tsp_distance(&instance, 1, 1), 0);
    tsp_free(&instance);
}
END_TEST

/* The distance between cities 1 and 3 is 13. */
static const char *const LAYOUTS[][2] = {
    {"FULL_MATRIX", "9 12 13 14\n12 9 23 24 13 23\n9 34 14 24 34 99999999999999"},
    {"UPPER_ROW", "12 13 14 23 24 34"},
    {"LOWER_ROW", "12 13 23 14 24 34"},
    {"UPPER_DIAG_ROW", "0 12 13 14 0 23 24 0 34 0"},
    {"LOWER_DIAG_ROW", "0 12 0 13 23 0 14 24 34 0"},
    {"UPPER_COL", "12 13 23 14 24 34"},
    {"LOWER_COL", "12 13 14 23 24 3.4e+01"},
    {"UPPER_DIAG_COL", "0 12 0 13 23 0 14 24 34 0"},
    {"LOWER_DIAG_COL", "0 12 13 14 0 23 24 0 34 0"},
};

START_TEST(each_matrix_layout_gives_the_same_distances)
{
    char text[300];
    snprintf(text, sizeof text,
             "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: %s\n"
             "NODE_COORD_TYPE: NO_COORDS\nEDGE_WEIGHT_SECTION\n%s\n"
             "DISPLAY_DATA_SECTION\n1 0 0\n2 0 1\n3 5 6\n4 1 1\nEOF\n",
             LAYOUTS[_i][0], LAYOUTS[_i][1]);
    tsp_instance instance = read_tsp(text);
    for (size_t i = 1; i <= 4; i++)
        for (size_t j = 1; j <= 4; j++)
            ck_assert_int_eq(tsp_distance(&instance, i - 1, j - 1),
                             i == j ? 0 : 10 * fitcl_min(i, j) + fitcl_max(i, j));
    ck_assert(instance.symmetric);
    ck_assert(instance.points[2].x == 5 && instance.points[2].y == 6);
    tsp_free(&instance);
}
END_TEST

#define PLANE "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\n"
#define TRIANGLE "NODE_COORD_SECTION\n1 0 0\n2 30 0\n3 30 40\n"
#define MATRIX "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"

static const char *const TRIANGLES[] = {
    PLANE "FIXED_EDGES_SECTION\n1 2\n-1\n" TRIANGLE "EOF\nremarks",
    PLANE "FIXED_EDGES :\n1 2\n-1\n" TRIANGLE,
    PLANE TRIANGLE "DISPLAY_DATA_SECTION\n1 7 7\n2 8 8\n3 9 9\nDEMAND_SECTION\n1 0\n",
    PLANE "NODE_COORD_SECTION:\n3 30 40\n1 0 0\n\n2 30,0 0\n",
    PLANE "NODE_COORD_SECTION\n0 0 0\n1 30 0\n2 30 40",
    "\xef\xbb\xbfname a\r\ntype : tsp (x)\r\nBEST_KNOWN: 120\r\nDimension\t3\r\n" TRIANGLE
    "edge_weight_type:euc_2d\r\n",
};

START_TEST(spelling_order_and_other_sections_change_nothing)
{
    tsp_instance instance = read_tsp(TRIANGLES[_i]);
    ck_assert_int_eq(tsp_distance(&instance, 0, 1), 30);
    ck_assert_int_eq(tsp_distance(&instance, 1, 2), 40);
    ck_assert_int_eq(tsp_distance(&instance, 2, 0), 50);
    tsp_free(&instance);
}
END_TEST

START_TEST(an_asymmetric_matrix_goes_from_row_to_column)
{
    tsp_instance instance = read_tsp("TYPE: ATSP\n" MATRIX "EDGE_WEIGHT_SECTION\n0 -1\n2 0\n");
    ck_assert(!instance.symmetric && !instance.points);
    ck_assert_int_eq(tsp_distance(&instance, 0, 1), -1);
    ck_assert_int_eq(tsp_distance(&instance, 1, 0), 2);
    tsp_free(&instance);
}
END_TEST

static const char *const TWO_TOURS[] = {
    "TYPE: TOUR\nDIMENSION: 3\nTOUR_SECTION\n2\n3\n1\n-1\n1 3 2 -1\n-1\nEOF\n",
    "NAME: no dimension\nTOUR_SECTION 2 3 1 -1 1 3 2",
    "TOUR_SECTION\n1 2 0 1 -1\nEOF\nNAME: joined\nTOUR_SECTION\n0 2 1\nEOF\n",
};

START_TEST(tours_are_read_in_each_form)
{
    tsp_tours tours;
    const input_file *file = text_file("t.tour", TWO_TOURS[_i]);
    ck_assert(tsp_is_tour(file));
    assert_ok(!tsp_tours_parse(file, &tours, &error), error);
    ck_assert(tours.count == 2 && tours.cities == 3);
    ck_assert(memcmp(tours.order, ((uint32_t[]){1, 2, 0, 0, 2, 1}), 6 * sizeof(uint32_t)) == 0);
    tsp_tours_free(&tours);
    ck_assert(!tsp_is_tour(text_file("t.csv", "name,type\n0,1\n")));
}
END_TEST

static const char *const QAPS[] = {
    "2\n\n1 2\n3 4\n\n5 6\n7 -8\n",
    "  2 99\n1 2 3\n4 5 6 7 -8",
    "2 0 99\r\n1,2\r\n3,4\r\n5;6\r\n7;-8\r\n",
    "2 1 2 3 4 5 6 7 -8.0",
};

START_TEST(qap_matrices_are_read_in_each_form)
{
    qap_instance instance;
    assert_ok(!qap_parse(text_file("q.dat", QAPS[_i]), &instance, &error), error);
    ck_assert_int_eq(qap_cost(&instance, (uint32_t[]){0, 1}), 5 + 12 + 21 - 32);
    ck_assert_int_eq(qap_cost(&instance, (uint32_t[]){1, 0}), -8 + 14 + 18 + 20);
    qap_free(&instance);
}
END_TEST

static const char *const SOLUTIONS[] = {
    "3 15\n2 3 1\n", "3 15\n1 2 0",    "3 15\n2,3,\n1\n",
    "3\n15\n2 3 1",  "3 15 14\n2 3 1", "3 15 2 3 1",
};

START_TEST(qap_solutions_are_read_in_each_form)
{
    qap_solution solution;
    assert_ok(!qap_solution_parse(text_file("q.sln", SOLUTIONS[_i]), &solution, &error), error);
    ck_assert(solution.size == 3 && solution.has_cost && solution.cost == 15);
    ck_assert(memcmp(solution.permutation, ((uint32_t[]){1, 2, 0}), 3 * sizeof(uint32_t)) == 0);
    qap_solution_free(&solution);
}
END_TEST

/* The clauses are (1 -3), (2) and (-2). */
static const struct {
    const char *text;
    uint64_t weights[3];
} FORMULAS[] = {
    {"c x\np cnf 3  3 \n 1 -3 0\nc between\n2\n0 -2 0\n%\n0\n", {1, 1, 1}},
    {"p cnf 3 3\r\n1\t-3 0 c remark\r\n2 0\r\n-2 0\r\n0\r\n", {1, 1, 1}},
    {"p cnf 3 3\n1 -3 0 2 0 -2", {1, 1, 1}},
    {"p wcnf 3 3\n5 1 -3 0\n0 2 0\n7 -2 0\n", {5, 0, 7}},
    {"p wcnf 3 3 10\n10 1 -3 0\n9 2 0\n11 -2 0\n", {CNF_HARD, 9, CNF_HARD}},
    {"p wcnf 3 3 18446744073709551615\n18446744073709551615 1 -3 0\n9223372036854775809 2 0\n"
     "1 -2 0\n",
     {CNF_HARD, 9223372036854775809U, 1}},
    {"c{\nc}\nh 1 -3 0\n4294967297 2 0\nh -2 0\n", {CNF_HARD, 4294967297, CNF_HARD}},
};

START_TEST(formulas_are_read_in_each_form)
{
    cnf_formula formula;
    assert_ok(!cnf_parse(text_file("f.wcnf", FORMULAS[_i].text), &formula, &error), error);
    ck_assert(formula.variables == 3 && formula.clauses == 3);
    ck_assert(memcmp(formula.starts, ((uint32_t[]){0, 2, 3, 4}), 4 * sizeof(uint32_t)) == 0);
    ck_assert(memcmp(formula.literals, ((uint32_t[]){0, 5, 2, 3}), 4 * sizeof(uint32_t)) == 0);
    ck_assert(memcmp(formula.weights, FORMULAS[_i].weights, sizeof FORMULAS[_i].weights) == 0);
    ck_assert_int_eq(formula.unterminated, _i == 2);
    cnf_free(&formula);
}
END_TEST

static const struct {
    const char *text;
    size_t index;
    bool solved;
} KNAPSACKS[] = {
    {"2 50\r\n10 20\r\n30 40\r\n0 1 \r\n", 1, true},
    {"My items\n2\n50\n10\t20\n\n30 40", 1, false},
    {"2,50\n10, 20\n\"30\",\"40\"\n,\n", 1, false},
    {"2\n 1 10 20\n 2 30 40\n50\n", 1, false},
    {"a\nn 1\nc 9\nz 1\ntime 0.00\n1,1,1,1\n-----\n\nb\nn 2\nc 50\nz 30\ntime 0.00\n1,10,20,0\n"
     "2,30,40,1\n-----\n",
     2, true},
    {"b;;;\nn 2;;;\nc 50;;;\nz 30;;;\n1;10;20;0\n2;30;40;1\n-----;;;\n;;;\n", 1, true},
};

START_TEST(knapsacks_are_read_in_each_layout)
{
    knapsack_instance instance;
    assert_ok(
        !knapsack_parse(text_file("k", KNAPSACKS[_i].text), KNAPSACKS[_i].index, &instance, &error),
        error);
    ck_assert(instance.items == 2 && instance.capacity == 50);
    ck_assert(instance.value_scale == 1 && instance.weight_scale == 1);
    ck_assert(memcmp(instance.values, ((int64_t[]){10, 30}), 2 * sizeof(int64_t)) == 0);
    ck_assert(memcmp(instance.weights, ((int64_t[]){20, 40}), 2 * sizeof(int64_t)) == 0);
    ck_assert_int_eq(instance.solution != NULL, KNAPSACKS[_i].solved);
    ck_assert(!instance.solution || (!instance.solution[0] && instance.solution[1]));
    knapsack_free(&instance);
}
END_TEST

START_TEST(real_items_become_whole_numbers_of_a_unit)
{
    knapsack_instance instance;
    const input_file *file = text_file("k", "2 0,5\n0,125126 0.33333333333333331\n19,3 1e-3\n");
    assert_ok(!knapsack_parse(file, 1, &instance, &error), error);
    ck_assert(instance.capacity == 0.5 && instance.value_scale == 1e6);
    ck_assert(instance.values[0] == 125126 && instance.values[1] == 19300000);
    ck_assert((double)instance.weights[0] / instance.weight_scale == 1.0 / 3);
    ck_assert_double_eq_tol((double)instance.weights[1] / instance.weight_scale, 1e-3, 1e-18);
    knapsack_free(&instance);
}
END_TEST

/* The file's name, its text, and part of the message. */
static const char *const FAULTS[][3] = {
    {"k.txt", "value,weight\n60,5\n100,4\n", "line 1: this heads a table of items"},
    {"t.tsp", "", "needs DIMENSION"},
    {"t.tsp", "1 0 0\n", "line 1: expected a TSPLIB line"},
    {"t.tsp", "TYPE: CVRP\n", "\"CVRP\" is not supported"},
    {"t.tsp", "EDGE_WEIGHT_TYPE: XRAY1\n", "\"XRAY1\" is not supported"},
    {"t.tsp", "EDGE_WEIGHT_FORMAT: EDGE_LIST\n", "\"EDGE_LIST\" is not supported"},
    {"t.tsp", "SCALE: 100\n", "SCALE is not supported"},
    {"t.tsp", "DIMENSION: 1000000000\n", "from 1 to 10000000"},
    {"t.tsp", "DIMENSION: 9000000\n" TRIANGLE, "too short"},
    {"t.tsp", "DIMENSION: 10001\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION",
     "10000 cities"},
    {"t.tsp", "DIMENSION: 9999\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION 1", "too short"},
    {"t.tsp", TRIANGLE, "DIMENSION must come before"},
    {"t.tsp", "DIMENSION: 3\n" TRIANGLE, "needs EDGE_WEIGHT_TYPE"},
    {"t.tsp", PLANE TRIANGLE "DIMENSION: 4\n", "DIMENSION was 3"},
    {"t.tsp", PLANE TRIANGLE TRIANGLE, "comes twice"},
    {"t.tsp", PLANE TRIANGLE "4 1 1\n", "more cities follow"},
    {"t.tsp", PLANE "NODE_COORD_SECTION\n1 0 0\n2 1 1\nEOF\n", "end after 2 cities"},
    {"t.tsp", PLANE "NODE_COORD_SECTION\n1 0 0\n1 1 1\n3 2 2\n", "line 5: city 1 is listed twice"},
    {"t.tsp", PLANE "NODE_COORD_SECTION\n0 0 0\n1 1 1\n3 2 2\n", "both from 0 and up to 3"},
    {"t.tsp", PLANE "NODE_COORD_SECTION\n1 0 0\n2 1\n3 2 2\n", "line 5: expected 2 coordinates"},
    {"t.tsp", PLANE "NODE_COORD_SECTION\n1 0 0\n2 1 nan\n3 2 2\n", "not finite"},
    {"t.tsp", PLANE "NODE_COORD_SECTION\n1 0 0\n2 1 1e12\n3 2 2\n", "limit of 1e11"},
    {"t.tsp", "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_3D\n" TRIANGLE, "takes 3 coordinates"},
    {"t.tsp", MATRIX "EDGE_WEIGHT_SECTION\n0 1 1\nEOF", "takes 4 weights, but there are fewer"},
    {"t.tsp", MATRIX "EDGE_WEIGHT_SECTION\n0 1 1 0 0", "takes 4 weights, but there are more"},
    {"t.tsp", MATRIX "EDGE_WEIGHT_SECTION\n0 1.5 1 0", "\"1.5\" is not a whole number"},
    {"t.tour", "TYPE: TOUR\n", "no TOUR_SECTION"},
    {"t.tour", "DIMENSION: 4\nTOUR_SECTION\n1 2 3 -1", "3 cities, where 4"},
    {"t.tour", "TOUR_SECTION\n1 2 2 -1", "lists 2 twice"},
    {"t.tour", "TOUR_SECTION\n1 2 4 -1", "permutation of 1 to 3: it lists 4"},
    {"q.dat", "1000000000\n", "from 1 to 5000"},
    {"q.dat", "5000\n1 2\n", "take 50000000 numbers, but there are 2"},
    {"q.dat", "2 99\n1 2 3 4 5 6 7\n", "take 8 numbers, but there are 7"},
    {"q.dat", "2\n1 2 3 4 5 6 7 8 9\n", "take 8 numbers, but there are 9"},
    {"q.dat", "1\n1\nx\n", "line 3: expected an entry"},
    {"q.dat", "1\n1\n2.5\n", "not a whole number"},
    {"q.dat", "2\n2e9 2e9 2e9 2e9 2e9 2e9 2e9 2e9\n", "could exceed"},
    {"q.sln", "3 1\n2 3\n", "has 2 entries"},
    {"q.sln", "3 15\n2 3 3\n", "lists 3 twice"},
    {"f.cnf", "c nothing\n", "no \"p cnf\" line"},
    {"f.cnf", "1 2 0\n", "no \"p cnf\" line"},
    {"f.cnf", "p sat 1\n", "\"sat\" is not supported"},
    {"f.cnf", "p cnf 1000000000 1\n", "from 1 to 50000000"},
    {"f.cnf", "p cnf 1 200000000\n1 0\n", "declares 200000000 clauses, but the file has 1"},
    {"f.cnf", "p cnf 2 1\n1 0\n2 0\n", "line 3: the header declares 1 clauses"},
    {"f.cnf", "p cnf 2 1\n1 3 0\n", "variable 3 is beyond the 2"},
    {"f.cnf", "p cnf 2 1\nx1 2 0\n", "expected a literal"},
    {"f.wcnf", "1 1 0\np wcnf 1 1\n", "before all clauses"},
    {"f.wcnf", "-1 2 0\n", "expected a weight"},
    {"f.wcnf", "0.8 -1 -2 0\n", "a weight must be a whole number"},
    {"f.wcnf", "p wcnf 2 1 9.5\n", "a weight must be a whole number"},
    {"f.wcnf", "h 1 2", "ends inside a clause"},
    {"f.wcnf", "10000000000000000000 1 0\n10000000000000000000 1 0\n", "add up to"},
    {"k.txt", "only words\n", "no knapsack instance"},
    {"k.txt", "1000000000 5\n", "from 1 to 1000000"},
    {"k.txt", "2 5\n1 1\n", "item 2 of 2"},
    {"k.txt", "2 5\n1 1\n2 2\n3 3\n", "goes on after the 2 items"},
    {"k.txt", "1 5\n1 -1\n", "must not be negative"},
    {"k.txt", "2 5\n9e18 1\n9e18 1\n", "add up to 2^63"},
    {"k.txt", "a\nn 1\nz 3\n1,1,1,0\n", "expected the capacity"},
    {"k.txt", "a\nn 1\nc 3\n1,1,1,0\n2,1,1,0\n", "goes on after the 1 items"},
};

static fitcl_status parse_by_extension(const input_file *file)
{
    union {
        tsp_instance tsp;
        tsp_tours tours;
        qap_instance qap;
        qap_solution solution;
        cnf_formula formula;
        knapsack_instance knapsack;
    } result;
    if (strstr(file->name, ".tsp"))
        return tsp_parse(file, &result.tsp, &error);
    if (strstr(file->name, ".tour"))
        return tsp_tours_parse(file, &result.tours, &error);
    if (strstr(file->name, ".dat"))
        return qap_parse(file, &result.qap, &error);
    if (strstr(file->name, ".sln"))
        return qap_solution_parse(file, &result.solution, &error);
    if (strstr(file->name, "cnf"))
        return cnf_parse(file, &result.formula, &error);
    return knapsack_parse(file, 1, &result.knapsack, &error);
}

START_TEST(a_faulty_file_is_refused_by_name_and_cause)
{
    for (size_t i = 0; i < FITCL_COUNT_OF(FAULTS); i++) {
        ck_assert_msg(parse_by_extension(text_file(FAULTS[i][0], FAULTS[i][1])) == FITCL_ERROR_FILE,
                      "accepted: %s", FAULTS[i][1]);
        assert_contains(error.message, FAULTS[i][0]);
        assert_contains(error.message, FAULTS[i][2]);
    }
    knapsack_instance instance;
    ck_assert(knapsack_parse(text_file("k", KNAPSACKS[4].text), 3, &instance, &error));
    assert_contains(error.message, "no instance 3; it holds 2");
}
END_TEST

#define ADD_TABLE_TEST(test, table) tcase_add_loop_test(readers, test, 0, FITCL_COUNT_OF(table))

void add_tests(Suite *suite)
{
    TCase *readers = test_case(suite, "readers", "");
    ADD_TABLE_TEST(each_metric_rounds_as_tsplib_defines, METRICS);
    ADD_TABLE_TEST(each_matrix_layout_gives_the_same_distances, LAYOUTS);
    ADD_TABLE_TEST(spelling_order_and_other_sections_change_nothing, TRIANGLES);
    tcase_add_test(readers, an_asymmetric_matrix_goes_from_row_to_column);
    ADD_TABLE_TEST(tours_are_read_in_each_form, TWO_TOURS);
    ADD_TABLE_TEST(qap_matrices_are_read_in_each_form, QAPS);
    ADD_TABLE_TEST(qap_solutions_are_read_in_each_form, SOLUTIONS);
    ADD_TABLE_TEST(formulas_are_read_in_each_form, FORMULAS);
    ADD_TABLE_TEST(knapsacks_are_read_in_each_layout, KNAPSACKS);
    tcase_add_test(readers, real_items_become_whole_numbers_of_a_unit);
    tcase_add_test(readers, a_faulty_file_is_refused_by_name_and_cause);
}
