/* The examples of fitness functions find their known answers. */
#include "support.h"

static const char *output_of(const char *program)
{
    test_process process = RUN(test_build_path(program));
    ck_assert_msg(process.status == 0 && !process.errors[0], "%s", process.errors);
    return process.output;
}

static double difference_from_c(const char *output)
{
    assert_contains(output, "from C: ");
    return strtod(strrchr(output, ':') + 1, NULL);
}

START_TEST(the_ga_recovers_the_wave)
{
    assert_contains(output_of("examples/function_ga/function_ga"), "2.00 exp(-0.50 t) sin(3.00 t)");
}
END_TEST

START_TEST(the_mixture_finds_both_components)
{
    const char *output = output_of("examples/mixture/mixture");
    assert_contains(output, "weight 0.25, mean -2.0, width 0.5");
    assert_contains(output, "weight 0.75, mean 2.0, width 1.0");
    ck_assert_double_lt(difference_from_c(output), 1e-5);
}
END_TEST

START_TEST(the_pole_stays_up)
{
    const char *output = output_of("examples/cart_pole/cart_pole");
    assert_contains(output, "up for 2.0 of 2.0 seconds");
    /* Rounding may let a pole fall one step earlier. */
    ck_assert_double_lt(difference_from_c(output), 2e-3);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *examples = test_case(suite, "examples", "slow vendors");
    tcase_add_test(examples, the_ga_recovers_the_wave);
    tcase_add_test(examples, the_pole_stays_up);
    tcase_add_test(test_case(suite, "mixture", "slow"), the_mixture_finds_both_components);
}
