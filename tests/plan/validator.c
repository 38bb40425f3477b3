#include "made_up.h"
#include "plan/validate.h"

#define GRID(...)                                                                                  \
    {                                                                                              \
        sizeof(size_t[]){__VA_ARGS__} / sizeof(size_t),                                            \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

/* Each launch breaks exactly one rule on the NVIDIA GPU. */
static const struct {
    fitcl_rule rule;
    fitcl_launch launch;
    const char *words;
    fitcl_kernel_info kernel;
} single_faults[] = {
    {FITCL_RULE_GLOBAL_GRID, {GRID(0), GRID(64)}, "global size is 0", {0}},
    {FITCL_RULE_GROUP_GRID, {GRID(65536), {0}}, "group has rank 0", {0}},
    {FITCL_RULE_RANK, {GRID(65536, 4), GRID(64)}, "rank 2", {0}},
    {FITCL_RULE_DIVISIBLE, {GRID(65536, 5), GRID(32, 2)}, "dimension 1", {0}},
    {FITCL_RULE_GROUP_EXTENT, {GRID(512, 1, 128), GRID(1, 1, 128)}, "allows 64", {0}},
    {FITCL_RULE_DEVICE_GROUP_SIZE, {GRID(65536, 64), GRID(64, 32)}, "2048", {0}},
    {FITCL_RULE_KERNEL_GROUP_SIZE, {GRID(65536), GRID(512)}, "256", {.max_group_size = 256}},
    {FITCL_RULE_REQUIRED_GROUP, {GRID(65536), GRID(64)}, "8 x 8", {.required_group = GRID(8, 8)}},
    {FITCL_RULE_LOCAL_MEMORY, {GRID(65536), GRID(256)}, "51200", {.local_bytes_per_item = 200}},
    {FITCL_RULE_LOW_OCCUPANCY,
     {GRID(65536), GRID(32)},
     "4%, limited by shared",
     {.local_bytes = 40000}},
    {FITCL_RULE_PARTIAL_WARP, {GRID(100000), GRID(100)}, "warp of 32", {0}},
    {FITCL_RULE_FEW_GROUPS, {GRID(1024), GRID(256)}, "4 of 128", {0}},
};

static fitcl_findings validate(const fitcl_device_info *device, const fitcl_kernel_info *kernel,
                               fitcl_launch launch)
{
    fitcl_findings findings = FITCL_INIT(findings);
    fitcl_error error;
    assert_ok(!fitcl_launch_validate(device, kernel, &launch, &findings, &error), error);
    return findings;
}

START_TEST(each_rule_is_found_alone)
{
    fitcl_kernel_info kernel = single_faults[_i].kernel;
    kernel.struct_size = sizeof kernel;
    fitcl_findings findings = validate(&nvidia_gpu, &kernel, single_faults[_i].launch);
    bool is_error = single_faults[_i].rule < FITCL_RULE_LOW_OCCUPANCY;
    ck_assert_uint_eq(findings.errors, is_error);
    ck_assert_uint_eq(findings.warnings, !is_error);
    ck_assert_int_eq(findings.items[0].rule, single_faults[_i].rule);
    assert_contains(findings.items[0].message, single_faults[_i].words);

    fitcl_error error;
    fitcl_status status =
        fitcl_launch_check(&nvidia_gpu, &kernel, &single_faults[_i].launch, &error);
    ck_assert_int_eq(status != FITCL_OK, is_error);
    if (status)
        ck_assert_str_eq(error.message, findings.items[0].message);
}
END_TEST

START_TEST(all_faults_are_listed_errors_first)
{
    const fitcl_kernel_info *kernel =
        FITCL_KERNEL_INFO(.required_group = fitcl_grid_1d(4), .local_bytes_per_item = SIZE_MAX);
    fitcl_launch launch = {fitcl_grid_3d(3, 3, 3), fitcl_grid_3d(2001, 2001, 2001)};
    fitcl_findings findings = validate(&nvidia_gpu, kernel, launch);
    ck_assert_uint_eq(findings.errors, 9);
    ck_assert_uint_eq(findings.warnings, 2);
    ck_assert_int_eq(findings.items[8].rule, FITCL_RULE_LOCAL_MEMORY);
    ck_assert_int_eq(findings.items[9].rule, FITCL_RULE_PARTIAL_WARP);
}
END_TEST

START_TEST(launches_at_the_limits_pass)
{
    fitcl_launch launch = {fitcl_grid_3d(2048, 1, 64), fitcl_grid_3d(16, 1, 64)};
    fitcl_findings findings =
        validate(&nvidia_gpu, FITCL_KERNEL_INFO(.local_bytes = 49152), launch);
    ck_assert_uint_eq(findings.errors + findings.warnings, 0);
    launch = (fitcl_launch){fitcl_grid_1d(48), fitcl_grid_1d(3)};
    findings = validate(&many_core_cpu, FITCL_KERNEL_INFO(.group_multiple = 8), launch);
    ck_assert_uint_eq(findings.errors + findings.warnings, 0);
    ck_assert_int_eq(fitcl_launch_check(&nvidia_gpu, NULL, NULL, NULL), FITCL_ERROR_INVALID);
}
END_TEST

void add_validator_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_rule_is_found_alone, 0,
                        sizeof single_faults / sizeof *single_faults);
    tcase_add_test(tests, all_faults_are_listed_errors_first);
    tcase_add_test(tests, launches_at_the_limits_pass);
}
