/* What a run costs on the stand-in for discrete GPUs, start-up and results included. */
#include "evolve_tests.h"

enum { GENERATIONS = 480, MOST_BYTES = 4000 };

static const struct {
    const char *vendor, *gpus, *islands;
    size_t busy;
} MACHINES[] = {{"nvidia", "1", "1", 1}, {"nvidia", "2", "1", 1}, {"amd", "2", "2", 2}};

START_TEST(a_generation_costs_few_bytes_and_a_fraction_of_a_wait)
{
    const char *report = test_temporary("report");
    setenv("LD_PRELOAD", test_build_path("tests/stand_in/libstand-in.so"), true);
    setenv("STAND_IN_VENDOR", MACHINES[_i].vendor, true);
    setenv("STAND_IN_GPUS", MACHINES[_i].gpus, true);
    setenv("STAND_IN_REPORT", report, true);
    /* Rival forms are timed once, and whether that falls within the run depends on the clock. */
    setenv("FITCL_TEAM", "1", true);
    test_process run = run_evolve(
        WORDS("--problem", "rastrigin", "--genes", "20", "--size", "8192", "--devices", "gpu"),
        WORDS("--islands", MACHINES[_i].islands, "--generations", "480"));
    assert_succeeded(run);
    /* The best of the first population scores about 200. */
    ck_assert_double_lt(strtod(run.output, NULL), 50);

    size_t busy = 0;
    for (char *line = (char *)test_read(report, NULL); *line; line++) {
        size_t bytes = strtoul(line, &line, 10), waits = strtoul(line, &line, 10);
        busy += strtoul(line, &line, 10) >= GENERATIONS;
        ck_assert_uint_le(bytes, (size_t)GENERATIONS * MOST_BYTES);
        ck_assert_uint_le(waits, GENERATIONS / 4);
    }
    ck_assert_uint_eq(busy, MACHINES[_i].busy);
}
END_TEST

void add_traffic_tests(Suite *suite)
{
    /* Slow also because ASan wants to be the first library. */
    if (test_can_multiply_devices("traffic on the stand-in"))
        tcase_add_loop_test(test_case(suite, "traffic", "slow"),
                            a_generation_costs_few_bytes_and_a_fraction_of_a_wait, 0,
                            FITCL_COUNT_OF(MACHINES));
}
