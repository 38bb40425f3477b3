/* Runs the scenarios of `ranks`, the command and the example on three ranks of this machine. */
#include "mpi/takes.h"
#include "support.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <unistd.h>

static const fitcl_device_type G = FITCL_DEVICE_GPU, C = FITCL_DEVICE_CPU,
                               A = FITCL_DEVICE_ACCELERATOR;

START_TEST(a_nodes_devices_are_shared_out)
{
    const struct {
        fitcl_device_type types[6];
        size_t count, ranks;
        const char *shares; /* the devices of each rank in turn */
    } nodes[] = {
        {{G, G, G, G}, 4, 1, "0123 "},     {{G, G, G, G}, 4, 2, "02 13 "},
        {{G, G, G, G}, 4, 3, "03 1 2 "},   {{G, G, G, G}, 4, 4, "0 1 2 3 "},
        {{G, G}, 2, 5, "0 1 0 1 0 "},      {{C}, 1, 3, "0 0 0 "},
        {{C, G, A}, 3, 2, "01 2 "},        {{C, G, G}, 3, 3, "1 2 0 "},
        {{C, G, G}, 3, 6, "1 2 0 1 2 1 "}, {{C, C}, 2, 3, "0 1 0 "},
    };
    for (size_t i = 0; i < sizeof nodes / sizeof *nodes; i++) {
        char shares[64] = "", *end = shares;
        for (size_t place = 0; place < nodes[i].ranks; place++, *end++ = ' ')
            for (size_t device = 0; device < nodes[i].count; device++)
                if (fitcl_mpi_takes(nodes[i].types, nodes[i].count, device, place, nodes[i].ranks))
                    *end++ = (char)('0' + device);
        ck_assert_str_eq(shares, nodes[i].shares);
    }
}
END_TEST

START_TEST(the_command_says_when_its_twin_is_missing)
{
    const char *alone = test_temporary("fitcl");
    ck_assert_int_eq(RUN("cp", test_build_path("fitcl"), alone).status, 0);
    test_process run = RUN(alone, "eval", "--mpi", "--problem", "sphere", "--population", "-");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.errors, "fitcl-mpi, which is not there");
    test_process libraries = RUN("ldd", alone);
    assert_contains(libraries.output, "libOpenCL");
    ck_assert_ptr_null(strstr(libraries.output, "libmpi"));
}
END_TEST

/* `arguments` start with the ranks and their program. */
static test_process run_mpi(const char *const *arguments, const char *input)
{
    const char *line[64] = {"mpirun", "--oversubscribe", "--bind-to", "none",      "--timeout",
                            "280",    "--mca",           "btl",       "self,vader"};
    size_t count = 9;
    /* Open MPI 5 would find no interface at all if this were a flag, and ignores the variable. */
    setenv("OMPI_MCA_oob_tcp_if_include", "lo", true);
    if (geteuid() == 0)
        line[count++] = "--allow-run-as-root";
    while (*arguments)
        line[count++] = *arguments++;
    setenv("POCL_MAX_PTHREAD_COUNT", "1", true);
    setenv("FITCL_TEST_SIGNAL", test_temporary("signal"), true);
    /* Open MPI leaks from plugins that it unloads, which no suppression can name. */
    setenv("LSAN_OPTIONS", "detect_leaks=0", true);
    return test_run(line, input);
}
#define RUN_MPI(input, ...) run_mpi((const char *const[]){__VA_ARGS__, NULL}, input)
#define EVAL_ON(ranks) "-n", ranks, test_build_path("fitcl"), "eval", "--mpi"

static void run_scenario(const char *name)
{
    test_process run = RUN_MPI(NULL, "-n", "3", test_build_path("tests/mpi/ranks"), name);
    ck_assert_msg(run.status == 0 && !strcmp(run.output, "passed\npassed\npassed\n"),
                  "%s: status %d\n%.2000s", name, run.status, run.errors);
}

static const char *const scenarios[] = {
    "statistics_cover_all_ranks",
    "work_goes_to_whoever_is_free",
    "data_and_generation_follow_rank_0",
    "rank_0_converts_and_applies_the_policy",
    "two_batches_are_in_flight",
    "large_batches_and_genomes_arrive",
    "idle_ranks_sleep",
    "failed_creation_reaches_all_ranks",
    "different_data_is_refused_until_it_is_replaced",
    "failed_batch_reaches_rank_0",
    "cancelling_leaves_the_ranks_usable",
    "each_allocation_may_fail",
    "finalizing_releases_the_ranks",
};

START_TEST(the_scenario_passes)
{
    run_scenario(scenarios[_i]);
}
END_TEST

START_TEST(any_ranks_give_the_same_bytes)
{
    run_scenario("any_ranks_give_the_same_bytes");
}
END_TEST

START_TEST(a_rank_that_dies_ends_the_job)
{
    test_process run = RUN_MPI(NULL, "-n", "3", test_build_path("tests/mpi/ranks"), "rank_dies");
    ck_assert_int_eq(run.status, 128 + 9);
    ck_assert_str_eq(run.output, "");
    assert_contains(run.errors, "rank 2");
}
END_TEST

static const char NOISY[] =
    "fit_real fitness(fit_genome g, global const float *shift)\n"
    "{ return fit_gene(g, 0) * fit_gene(g, 1) + shift[0] + fit_uniform(g, 0); }\n";

static const char *write_population(void)
{
    static char text[300 * 16];
    for (int i = 0, used = 0; i < 300; i++)
        used += sprintf(text + used, "%d,%d.5\n", i % 17, i % 5);
    return test_write_text("population.csv", text);
}

START_TEST(the_command_prints_what_one_process_prints)
{
    const char *population = write_population(), *fitness = test_write_text("noisy.cl", NOISY);
    const char *stats = test_temporary("stats.json");
    char data[4200];
    snprintf(data, sizeof data, "shift=%s", test_write_text("shift.csv", "7\n8\n"));
#define PROBLEM "--fitness", fitness, "--data", data, "--seed", "3", "--genes", "2"
    test_process alone = RUN_FITCL("eval", PROBLEM, "--population", population);
    ck_assert_msg(alone.status == 0, "%s", alone.errors);
    test_process spread =
        RUN_MPI(population, EVAL_ON("3"), PROBLEM, "--population", "-", "--stats", stats);
    ck_assert_msg(spread.status == 0, "%s", spread.errors);
    ck_assert_str_eq(spread.output, alone.output);

    cJSON *document = cJSON_Parse(test_read(stats, NULL));
    ck_assert_int_eq(cJSON_GetObjectItem(document, "ranks")->valueint, 3);
    int by_rank[3] = {0};
    const cJSON *device;
    cJSON_ArrayForEach(device, cJSON_GetObjectItem(document, "devices"))
        by_rank[cJSON_GetObjectItem(device, "rank")->valueint] +=
        cJSON_GetObjectItem(device, "individuals")->valueint;
    cJSON_Delete(document);
    ck_assert(by_rank[0] && by_rank[1] && by_rank[2]);
    ck_assert_int_eq(by_rank[0] + by_rank[1] + by_rank[2], 300);
}
END_TEST

static void assert_failure(test_process run, int status, const char *message)
{
    ck_assert_msg(run.status == status, "status %d\n%.2000s", run.status, run.errors);
    ck_assert_str_eq(run.output, "");
    assert_contains(run.errors, message);
    ck_assert_msg(!strstr(strstr(run.errors, message) + 1, message), "twice:\n%.2000s", run.errors);
}

START_TEST(a_failure_on_any_rank_ends_the_command)
{
    const char *population = write_population();
    const char *fitness = test_write_text("one.cl", "fit_real fitness(fit_genome g) { return 1; }");
    const char *other = test_write_text("two.cl", "fit_real fitness(fit_genome g) { return 2; }");
#define WITH(file) "--genes", "2", "--population", population, "--fitness", file
    assert_failure(RUN_MPI(NULL, EVAL_ON("3"), "--problem", "sphere", "--population", "absent.csv"),
                   1, "absent.csv");
    assert_failure(RUN_MPI(NULL, EVAL_ON("3"), WITH("-")), 2, "only the population");
    assert_failure(RUN_MPI(NULL, EVAL_ON("2"), WITH(fitness), ":", EVAL_ON("1"), WITH("absent.cl")),
                   1, "fitcl: rank 2 on ");
    assert_failure(RUN_MPI(NULL, EVAL_ON("1"), WITH(fitness), ":", EVAL_ON("2"), WITH(other)), 1,
                   "files differ");
}
END_TEST

START_TEST(a_fault_in_plain_c_names_its_individual_on_any_rank)
{
    const char *fitness = test_write_text("lookup.c", "int fitness(const int *x, int n)\n"
                                                      "{ return x[x[0]] + n; }\n");
    static char text[300 * 4 + 1];
    for (size_t i = 0; i < 300; i++)
        sprintf(text + 4 * i, "%d,5\n", i == 287 ? 2 : 1);
    const char *population = test_write_text("population.csv", text);
    assert_failure(RUN_MPI(NULL, EVAL_ON("3"), WITH(fitness)), 1,
                   "lookup.c:2: index 2 is outside `x`, which has length 2, for individual 287 ");
    const char *stats = test_temporary("stats.json");
    test_process run =
        RUN_MPI(NULL, EVAL_ON("3"), WITH(fitness), "--faults", "9", "--stats", stats);
    ck_assert_msg(run.status == 0, "%s", run.errors);
    for (size_t i = 0; i < 300; i++)
        ck_assert_int_eq(run.output[2 * i], i == 287 ? '9' : '7');
    assert_contains(test_read(stats, NULL), "\"faults\":\t1,");
}
END_TEST

#define EVOLVE_ON(ranks) "-n", ranks, test_build_path("fitcl"), "evolve", "--mpi"

START_TEST(islands_on_any_ranks_give_the_run_of_one_process)
{
    const char *fitness = test_write_text("noisy.cl", NOISY);
    const char *whole = test_temporary("whole"), *halves = test_temporary("halves");
    char data[4200];
    snprintf(data, sizeof data, "shift=%s", test_write_text("shift.csv", "7\n8\n"));
#define SEARCH PROBLEM, "--maximize", "--bounds", "-2,2", "--size", "19", "--islands", "4"
    test_process alone = RUN_FITCL("evolve", SEARCH, "--generations", "99", "--checkpoint", whole);
    ck_assert_msg(alone.status == 0, "%s", alone.errors);
    test_process spread =
        RUN_MPI(NULL, EVOLVE_ON("3"), SEARCH, "--generations", "40", "--checkpoint", halves);
    ck_assert_msg(spread.status == 0, "%s", spread.errors);
    spread = RUN_MPI(NULL, EVOLVE_ON("5"), SEARCH, "--generations", "99", "--resume", halves,
                     "--checkpoint", halves);
    ck_assert_str_eq(spread.output, alone.output);
    assert_contains(spread.errors, "1 of the 5 ranks have no island");
    ck_assert_int_eq(RUN("cmp", whole, halves).status, 0);
}
END_TEST

START_TEST(fronts_variables_starts_and_permutations_reach_every_rank)
{
    const char *whole = test_temporary("whole"), *halves = test_temporary("halves");
    const char *fitness =
        _i ? test_write_text("order.c", "int fitness(const float *x) { return x[0] - x[3]; }\n")
           : test_source_path("examples/welded_beam/beam.c");
    const char *start =
        test_write_text("start.csv", _i ? "0,1,2,3\n3,2,1,0\n" : "1,2,9,1\n1,3,9,2\n");
    const char *variables = test_source_path("examples/welded_beam/variables.csv");
#define OWN                                                                                        \
    "--fitness", fitness, "--start", start, "--size", "19", "--islands", "2",                      \
        _i ? "--genes" : "--variables", _i ? "4" : variables,                                      \
        _i ? "--permutation" : "--objectives=2", _i ? "--constraints=0" : "--constraints=4"
    test_process alone = RUN_FITCL("evolve", OWN, "--generations", "99", "--checkpoint", whole);
    ck_assert_msg(alone.status == 0, "%s", alone.errors);
    test_process spread =
        RUN_MPI(NULL, EVOLVE_ON("2"), OWN, "--generations", "40", "--checkpoint", halves);
    ck_assert_msg(spread.status == 0, "%s", spread.errors);
    spread = RUN_MPI(NULL, EVOLVE_ON("2"), OWN, "--generations", "99", "--resume", halves,
                     "--checkpoint", halves);
    ck_assert_str_eq(spread.output, alone.output);
    ck_assert_int_eq(RUN("cmp", whole, halves).status, 0);
}
END_TEST

START_TEST(a_fault_on_any_rank_leaves_what_one_process_leaves)
{
    const char *whole = test_temporary("whole"), *spread_out = test_temporary("spread");
    const char *fitness = test_write_text(
        "near.c", "#include <assert.h>\ndouble fitness(const double *x) {\n"
                  "double sum = x[0] * x[0] + x[1] * x[1];\nassert(sum > 1e-18);\nreturn sum; }\n");
#define NEAR                                                                                       \
    "--fitness", fitness, "--genes", "2", "--bounds", "-5,5", "--size", "19", "--islands", "5"
    test_process alone = RUN_FITCL("evolve", NEAR, "--checkpoint", whole);
    test_process spread = RUN_MPI(NULL, EVOLVE_ON("3"), NEAR, "--checkpoint", spread_out);
    ck_assert(alone.status == 1 && spread.status == 1 && alone.output[0]);
    assert_contains(alone.errors, "the genome that failed");
    assert_contains(spread.errors, strstr(alone.errors, "the genome that failed"));
    ck_assert_str_eq(spread.output, alone.output);
    ck_assert_int_eq(RUN("cmp", whole, spread_out).status, 0);
}
END_TEST

START_TEST(all_ranks_start_from_the_setup_of_the_first)
{
    const char *fitness = test_write_text(
        "stamp.c", "#include <stdio.h>\n#include <unistd.h>\nstatic int stamp;\n"
                   "void setup(void) { printf(\"stamp %d\\n\", stamp = getpid()); }\n"
                   "int fitness(const double *x) { return stamp; }\n");
#define STAMPED "--fitness", fitness, "--setup", "setup"
    const test_process runs[] = {
        RUN_MPI(NULL, EVAL_ON("2"), STAMPED, "--population", test_write_text("one", "1\n")),
        RUN_MPI(NULL, EVOLVE_ON("2"), STAMPED, "--genes", "1", "--bounds", "0,1", "--islands", "2",
                "--generations", "1")};
    for (size_t i = 0; i < 2; i++) {
        ck_assert_msg(runs[i].status == 0, "%s", runs[i].errors);
        assert_contains(runs[i].errors, "\nstamp ");
        char stamp[16];
        snprintf(stamp, sizeof stamp, "%ld",
                 strtol(strstr(runs[i].errors, "\nstamp ") + 7, NULL, 10));
        assert_contains(runs[i].output, stamp);
    }
}
END_TEST

START_TEST(a_failure_on_any_rank_ends_the_evolution)
{
#define SPHERE "--problem", "sphere", "--genes", "2", "--islands", "3"
    assert_failure(
        RUN_MPI(NULL, EVOLVE_ON("2"), SPHERE, ":", EVOLVE_ON("1"), SPHERE, "--memory-limit", "8K"),
        1, "fitcl: rank 2 on ");
    /* With this seed the first such draw is on the last island, in generation 10. */
    const char *fitness = test_write_text(
        "rare.c",
        "#include <assert.h>\n"
        "float fitness(const float *x) { assert(fit_uniform(x, 0) > 0.002f); return x[0]; }\n");
    test_process run =
        RUN_MPI(NULL, EVOLVE_ON("3"), "--fitness", fitness, "--genes", "1", "--bounds", "0,1",
                "--size", "4", "--islands", "3", "--generations", "10", "--seed", "8");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.errors, "rare.c:2");
    assert_contains(run.errors, "the genome that failed, in generation 10: 0.");
    assert_contains(run.errors, "fitcl: rank 2 on ");
    assert_contains(run.errors, "for individual 8 ");
}
END_TEST

START_TEST(the_example_finds_the_optimum)
{
    test_process run = RUN_MPI(NULL, "-n", "3", test_build_path("examples/mpi_ga/mpi_ga"));
    ck_assert_msg(run.status == 0, "%.2000s", run.errors);
    assert_contains(run.output, " on 3 ranks\n");
    ck_assert_double_lt(strtod(run.output + strlen("best"), NULL), 0.5);
}
END_TEST

START_TEST(ranks_share_out_the_devices)
{
    run_scenario("ranks_share_out_the_devices");
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *alone = test_case(suite, "alone", "");
    tcase_add_test(alone, a_nodes_devices_are_shared_out);
    tcase_add_test(alone, the_command_says_when_its_twin_is_missing);
    if (!WITH_MPI) {
        test_skip("ranks", "built without MPI");
        return;
    }
    tcase_add_loop_test(test_case(suite, "scenarios", ""), the_scenario_passes, 0,
                        sizeof scenarios / sizeof *scenarios);
    if (test_can_multiply_devices("ranks with several devices")) {
        TCase *several = test_case(suite, "several", "");
        tcase_add_test(several, ranks_share_out_the_devices);
        tcase_add_test(several, any_ranks_give_the_same_bytes);
    }
    TCase *programs = test_case(suite, "programs", "slow");
    tcase_add_test(programs, a_rank_that_dies_ends_the_job);
    tcase_add_test(programs, the_command_prints_what_one_process_prints);
    tcase_add_test(programs, a_failure_on_any_rank_ends_the_command);
    tcase_add_test(programs, a_fault_in_plain_c_names_its_individual_on_any_rank);
    tcase_add_test(programs, islands_on_any_ranks_give_the_run_of_one_process);
    tcase_add_loop_test(programs, fronts_variables_starts_and_permutations_reach_every_rank, 0, 2);
    tcase_add_test(programs, a_failure_on_any_rank_ends_the_evolution);
    tcase_add_test(test_case(suite, "faults", ""),
                   a_fault_on_any_rank_leaves_what_one_process_leaves);
    tcase_add_test(test_case(suite, "setup", "slow"), all_ranks_start_from_the_setup_of_the_first);
    if (WITH_EXAMPLES)
        tcase_add_test(programs, the_example_finds_the_optimum);
}
