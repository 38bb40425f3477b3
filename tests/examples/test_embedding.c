/* The examples that put fitcl inside another GA. */
#include "base/checked.h"
#include "support.h"

#include <math.h>
#include <unistd.h>

/* Runs an example, which must print exactly `count` numbers. */
static void run_example(const char *name, double *numbers, size_t count)
{
    test_process run = RUN(test_build_path(name));
    ck_assert_msg(run.status == 0, "status %d: %s", run.status, run.errors);
    char *rest = (char *)run.output;
    for (size_t i = 0; i < count; i++) {
        const char *start = rest;
        numbers[i] = strtod(start, &rest);
        ck_assert_ptr_ne(rest, start);
    }
    ck_assert_str_eq(rest, "\n");
}

START_TEST(the_asynchronous_loop_finds_the_hanging_chain)
{
    enum { JOINTS = 12 };
    double printed[1 + JOINTS], energy = 0, previous = 0;
    run_example("examples/async/async", printed, 1 + JOINTS);
    for (int j = 0; j < JOINTS; j++) {
        double height = printed[1 + j];
        ck_assert_double_eq_tol(height, -(j + 1) * (JOINTS - j) / 64.0, 0.02);
        energy += 16 * (height - previous) * (height - previous) + height;
        previous = height;
    }
    ck_assert_double_eq_tol(printed[0], energy + 16 * previous * previous, 1e-5);
}
END_TEST

START_TEST(galib_finds_the_bottom_of_the_valley)
{
    enum { VALLEY_GENES = 8 };
    double printed[1 + VALLEY_GENES], sum = 0;
    run_example("examples/galib/galib", printed, 1 + VALLEY_GENES);
    for (int j = 0; j < VALLEY_GENES; j++)
        sum += (j + 1) * pow(printed[1 + j] - (double)j / VALLEY_GENES, 2);
    ck_assert_double_eq_tol(printed[0], sum, 1e-6);
    ck_assert_double_lt(sum, 1e-3);
}
END_TEST

START_TEST(nsga2_spreads_along_the_front_of_zdt1)
{
    double front[100][2], least = 1, most = 0;
    run_example("examples/pagmo/nsga2", &front[0][0], sizeof front / sizeof(double));
    for (size_t i = 0; i < FITCL_COUNT_OF(front); i++) {
        double above = front[i][1] - (1 - sqrt(front[i][0]));
        ck_assert_msg(above > -1e-3 && above < 0.1, "%g is %g above the front", front[i][0], above);
        least = fmin(least, front[i][0]);
        most = fmax(most, front[i][0]);
    }
    ck_assert(least < 0.02 && most > 0.9);
}
END_TEST

START_TEST(the_registry_gives_each_problem_by_its_name)
{
    const char *program = test_build_path("examples/registry/registry");
    ck_assert_str_eq(RUN(program, "matches").output,
                     "000011110000111100001111000011110000111100001111\n");
    ck_assert_uint_eq(strspn(RUN(program, "leading_ones").output, "1"), 48);
    ck_assert_uint_eq(strspn(RUN(program).output, "1"), 48);
    assert_contains(RUN(program, "trap").errors, "registered are ones, leading_ones, matches");
}
END_TEST

START_TEST(the_resident_climbers_reach_the_minimum)
{
    test_process run = RUN(test_build_path("examples/resident/resident"));
    assert_contains(run.output, "generation 600 on ");
    ck_assert_double_lt(strtod(strrchr(run.output, ' '), NULL), 0.5); /* from 28 */
}
END_TEST

void add_tests(Suite *suite)
{
    const struct {
        const char *program;
        const TTest *test;
    } examples[] = {{"examples/registry/registry", the_registry_gives_each_problem_by_its_name},
                    {"examples/async/async", the_asynchronous_loop_finds_the_hanging_chain},
                    {"examples/galib/galib", galib_finds_the_bottom_of_the_valley},
                    {"examples/pagmo/nsga2", nsga2_spreads_along_the_front_of_zdt1}};
    if (access(test_build_path("examples/resident/resident"), X_OK) == 0)
        tcase_add_test(test_case(suite, "resident", "split vendors"),
                       the_resident_climbers_reach_the_minimum);
    TCase *embedding = test_case(suite, "embedding", "vendors");
    for (size_t i = 0; i < FITCL_COUNT_OF(examples); i++)
        if (access(test_build_path(examples[i].program), X_OK) == 0)
            tcase_add_test(embedding, examples[i].test);
        else
            test_skip(examples[i].test->name, "its example was not built");
}
