/* Whether a run goes to the CPU or to a GPU. */
#include "trial.h"

#include "evolve/placement.h"
#include "problems/fitness_file.h"

static const char FITNESS[] = "float fitness(const float *x) { return x[0] * x[0] + x[1]; }";
static const char TERM[] = "float term(const float *x, int row, const float *t)\n"
                           "{ return x[0] * t[row] + x[1]; }";
static const char ORDER[] = "int fitness(const int *x) { return x[0]; }";

/* The fewest members that go to a GPU. */
static size_t least_members(problem_request request, size_t genes, bool permutes)
{
    problem subject;
    fitcl_error error;
    assert_ok(!problem_open(&subject, &request, &error) &&
                  (!permutes || !fitness_file_permute(&subject, genes, &error)) &&
                  !problem_shape(&subject, genes, FITCL_TYPE_DEFAULT, &error),
              error);
    size_t members = EVOLVE_LEAST_SIZE;
    while (placement_prefers_cpu(&subject, members))
        members *= 2;
    problem_close(&subject);
    return members;
}

static problem_request file_of(const char *source)
{
    return (problem_request){.fitness = test_write_text("fitness.c", source)};
}

START_TEST(only_problems_with_a_thread_for_each_child_need_many_members)
{
    const size_t expected[SCENARIO_COUNT] = {2, 1024, 2, 16384, 2, 2, 16384};
    for (size_t i = 0; i < SCENARIO_COUNT; i++) {
        scenario each = SCENARIOS[i];
        problem_request request = {
            .name = each.problem,
            .instance = each.make ? made_instance("instance", each.make, each.genes, NULL) : NULL};
        ck_assert_uint_eq(least_members(request, each.genes, false), expected[i]);
    }
    ck_assert_uint_eq(least_members(file_of(FITNESS), 2, false), 2048);
    ck_assert_uint_eq(least_members(file_of(ORDER), 9, true), 4096);

    char data[4096];
    snprintf(data, sizeof data, "t=%s:z", made_instance("table.csv", make_table, 32, NULL));
    problem_request term = file_of(TERM);
    term.data = (const char *[]){data};
    term.data_count = 1;
    ck_assert_uint_eq(least_members(term, 2, false), 2048 / 32);
}
END_TEST

static const struct {
    bool has_cpu;
    const char *size, *flag, *variable;
    bool on_gpu;
} CHOICES[] = {
    {true, "16", NULL, NULL, false},    {true, "1024", NULL, NULL, true},
    {true, "16", "gpu", NULL, true},    {true, "16", NULL, "0", true},
    {true, "1024", "cpu", NULL, false}, {false, "16", NULL, NULL, true},
};

START_TEST(the_rule_yields_to_the_user_and_to_a_machine_without_a_cpu)
{
    double optimum;
    const char *instance = made_instance("instance", make_knapsack, 6, &optimum);
    const char *report = test_temporary("report");
    setenv("LD_PRELOAD", test_build_path("tests/stand_in/libstand-in.so"), true);
    setenv("STAND_IN_REPORT", report, true);
    setenv("STAND_IN_CPU", CHOICES[_i].has_cpu ? "1" : "0", true);
    setenv("FITCL_DEVICES", CHOICES[_i].variable ? CHOICES[_i].variable : "", true);
    const char *flag = CHOICES[_i].flag;
    test_process run = run_evolve(
        WORDS("--problem", "knapsack", "--instance", instance),
        WORDS("--size", CHOICES[_i].size, "--generations", "40", flag ? "--devices" : NULL, flag));
    assert_succeeded(run);
    ck_assert_double_eq(strtod(run.output, NULL), optimum);
    char *counts = (char *)test_read(report, NULL);
    size_t launches = 0;
    for (int column = 0; column < 3; column++)
        launches = strtoul(counts, &counts, 10);
    ck_assert_int_eq(launches > 0, CHOICES[_i].on_gpu);
}
END_TEST

void add_placement_tests(Suite *suite)
{
    tcase_add_test(test_case(suite, "placement", ""),
                   only_problems_with_a_thread_for_each_child_need_many_members);
    /* Slow also because ASan wants to be the first library. */
    if (test_can_multiply_devices("placement on the stand-in"))
        tcase_add_loop_test(test_case(suite, "placement_beside_a_gpu", "slow"),
                            the_rule_yields_to_the_user_and_to_a_machine_without_a_cpu, 0,
                            FITCL_COUNT_OF(CHOICES));
}
