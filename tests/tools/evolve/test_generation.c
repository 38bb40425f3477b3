/* What a generation sends to a GPU, by the stand-in's counts. */
#include "evolve/evolve.h"
#include "stand_in.h"
#include "support.h"

START_TEST(a_generation_is_three_bare_launches)
{
    enum { GENERATIONS = EVOLVE_EXCHANGE_PERIOD, MOST_LOOKS = 100 };
    problem subject;
    evolution run = {0};
    fitcl_error error;
    assert_ok(!problem_open(&subject, &(problem_request){.name = "rastrigin"}, &error) &&
                  !problem_shape(&subject, 30, FITCL_TYPE_DEFAULT, &error),
              error);
    const evolve_settings settings = {.size = 256, .low = subject.low, .high = subject.high};
    assert_ok(!evolve_state_plan(&run.state, &subject, settings, &error) &&
                  !evolution_start(&run, &subject, *FITCL_OPTIONS(), &error),
              error);
    while (run.state.generation < GENERATIONS)
        assert_ok(!evolution_advance(&run, 1000, &error), error);
    stand_in_gpu *gpu = stand_in.gpus;
    /* Now and then the library times a launch, so this goes on to a look without such a sample. */
    for (int look = 0; look == 0 || (gpu->events && look < MOST_LOOKS); look++) {
        gpu->launches = gpu->writes = gpu->reads = gpu->other_commands = gpu->events =
            gpu->profiled_commands = gpu->modelled_nanoseconds = 0;
        assert_ok(!evolution_advance(&run, 1000, &error), error);
    }
    ck_assert_uint_eq(run.stride, GENERATIONS);
    ck_assert_uint_eq(gpu->launches, 3 * (size_t)GENERATIONS);
    ck_assert_uint_eq(gpu->writes + gpu->other_commands + gpu->events + gpu->profiled_commands, 0);
    ck_assert_uint_eq(gpu->reads, 2);
    ck_assert_uint_le(gpu->modelled_nanoseconds, 22000 * (size_t)GENERATIONS);
    evolution_free(&run);
    problem_close(&subject);
}
END_TEST

void add_tests(Suite *suite)
{
    if (test_is_on_pocl("the stand-in for GPUs"))
        tcase_add_test(test_case(suite, "generation", ""), a_generation_is_three_bare_launches);
}
