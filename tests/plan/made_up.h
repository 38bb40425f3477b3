/* Devices that are not there, and the parts of the planner's tests. */
#ifndef TESTS_PLAN_MADE_UP_H
#define TESTS_PLAN_MADE_UP_H

#include "support.h"

extern const fitcl_device_info nvidia_gpu, amd_gpu, intel_gpu, many_core_cpu, tiny_accelerator;
/* The NVIDIA capabilities with exact rules, then 0. */
static const unsigned known_capabilities[] = {75, 80, 86, 89, 90, 100, 120, 0};

void assert_grid(fitcl_grid grid, const char *expected);

void add_grid_tests(TCase *tests);
void add_occupancy_tests(TCase *tests);
void add_advice_tests(TCase *tests);
void add_validator_tests(TCase *tests);
void add_property_tests(TCase *tests);

#endif
