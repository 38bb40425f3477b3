/* The planner on made-up devices: nothing here touches OpenCL. */
#include "made_up.h"

void add_tests(Suite *suite)
{
    add_grid_tests(test_case(suite, "grids", ""));
    add_occupancy_tests(test_case(suite, "occupancy", ""));
    add_advice_tests(test_case(suite, "advice", ""));
    add_validator_tests(test_case(suite, "validator", ""));
    add_property_tests(test_case(suite, "property", ""));
}
