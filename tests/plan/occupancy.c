#include "made_up.h"
#include "plan/registers.h"

#include <stdio.h>

static const char CASES[] = "occupancy/cases.csv";

static fitcl_occupancy occupancy_of(const fitcl_device_info *device,
                                    const fitcl_kernel_info *kernel, size_t group_size)
{
    fitcl_occupancy occupancy = FITCL_INIT(occupancy);
    fitcl_error error;
    assert_ok(!fitcl_occupancy_compute(device, kernel, group_size, &occupancy, &error), error);
    return occupancy;
}

static fitcl_occupancy on_nvidia(unsigned capability, size_t block, unsigned registers,
                                 size_t bytes)
{
    fitcl_device_info device = nvidia_gpu;
    device.capability = capability;
    return occupancy_of(&device, FITCL_KERNEL_INFO(.registers = registers, .local_bytes = bytes),
                        block);
}

START_TEST(matches_the_cuda_calculator)
{
    size_t cases = 0;
    const char *line = strchr(test_read(test_data(CASES), NULL), '\n');
    for (; line && line[1]; line = strchr(line + 1, '\n'), cases++) {
        unsigned major, minor, registers;
        size_t block, bytes, blocks;
        char limiter[40];
        ck_assert_int_eq(sscanf(line, "%u.%u,%zu,%u,%zu,%zu,%39s", &major, &minor, &block,
                                &registers, &bytes, &blocks, limiter),
                         7);
        fitcl_occupancy got = on_nvidia(10 * major + minor, block, registers, bytes);
        ck_assert_msg(got.exact && got.active_groups == blocks &&
                          !strcmp(got.limiter_text, limiter),
                      "case %zu: %zu by %s, not %zu by %s", cases + 1, got.active_groups,
                      got.limiter_text, blocks, limiter);
    }
    ck_assert_uint_ge(cases, 300);
}
END_TEST

START_TEST(each_resource_can_be_the_limit)
{
    /* 100 threads are 4 warps, of 48. */
    fitcl_occupancy got = on_nvidia(89, 100, 32, 0);
    ck_assert(got.active_groups == 12 && got.limiters == FITCL_LIMITER_WARPS && got.fraction == 1);
    /* A warp takes 1,536 registers, so a partition holds 10 and the unit 40. */
    got = on_nvidia(89, 256, 41, 0);
    ck_assert(got.active_groups == 5 && got.limiters == FITCL_LIMITER_REGISTERS);
    ck_assert(got.active_warps == 40 && got.max_warps == 48);
    /* 228 KiB over 16 + 1 KiB. */
    got = on_nvidia(90, 64, 0, 16384);
    ck_assert(got.active_groups == 13 && got.limiters == FITCL_LIMITER_LOCAL_MEMORY);
    got = on_nvidia(75, 32, 32, 0);
    ck_assert(got.active_groups == 16 && got.limiters == FITCL_LIMITER_GROUPS);
    ck_assert_double_eq(got.fraction, 0.5);
}
END_TEST

START_TEST(impossible_blocks_are_never_active)
{
    for (size_t chip = 0; known_capabilities[chip]; chip++) {
        const unsigned capability = known_capabilities[chip];
        ck_assert(on_nvidia(capability, 32, 0, 0).exact);
        ck_assert_uint_eq(on_nvidia(capability, 1025, 0, 0).active_groups, 0);
        ck_assert_uint_eq(on_nvidia(capability, 32, 0, 49153).active_groups, 0);
        ck_assert_uint_eq(on_nvidia(capability, 32, 257, 0).active_groups, 0);
        ck_assert_uint_eq(on_nvidia(capability, SIZE_MAX, UINT32_MAX, SIZE_MAX).active_groups, 0);
    }
    fitcl_occupancy occupancy = FITCL_INIT(occupancy);
    ck_assert_int_eq(fitcl_occupancy_compute(&nvidia_gpu, NULL, 0, &occupancy, NULL),
                     FITCL_ERROR_INVALID);
}
END_TEST

START_TEST(other_devices_get_the_generic_rule)
{
    const fitcl_kernel_info *kernel = FITCL_KERNEL_INFO(.group_multiple = 64, .local_bytes = 30000);
    fitcl_occupancy got = occupancy_of(&amd_gpu, kernel, 128);
    ck_assert(!got.exact && got.active_groups == 2 && got.active_warps == 4);
    ck_assert_str_eq(got.limiter_text, "shared");
    ck_assert_uint_eq(occupancy_of(&amd_gpu, NULL, 512).active_groups, 0);
    ck_assert_double_eq(occupancy_of(&many_core_cpu, kernel, 3).fraction, 1);
}
END_TEST

START_TEST(generic_rule_promises_no_more_than_known_chips_hold)
{
    for (size_t chip = 0; known_capabilities[chip]; chip++)
        for (size_t block = 16; block <= 1024; block += 16)
            for (size_t bytes = 0; bytes <= 49152; bytes += 6007) {
                fitcl_occupancy unknown = on_nvidia(130, block, 0, bytes);
                fitcl_occupancy known = on_nvidia(known_capabilities[chip], block, 0, bytes);
                ck_assert(!unknown.exact && unknown.active_groups >= 1 &&
                          unknown.active_groups <= known.active_groups);
            }
}
END_TEST

START_TEST(registers_come_from_the_kernels_own_part_of_the_log)
{
    const char *log = "ptxas info    : 0 bytes gmem\n"
                      "ptxas info    : Compiling entry function 'score_rows' for 'sm_89'\n"
                      "ptxas info    : Function properties for score_rows\n"
                      "ptxas         .     0 bytes stack frame, 0 bytes spill stores\n"
                      "ptxas info    : Used 72 registers, used 1 barriers, 4096 bytes smem\n"
                      "ptxas info    : Compiling entry function 'silent' for 'sm_89'\n"
                      "ptxas info    : Compiling entry function 'score' for 'sm_89'\r\n"
                      "ptxas info    : Used 9 registers, 376 bytes cmem[0]\r\n"
                      "ptxas info    : Compiling entry function 'cut' for 'sm_89'\n"
                      "ptxas info    : Used 1";
    ck_assert_uint_eq(fitcl_registers_from_log(log, "score_rows"), 72);
    ck_assert_uint_eq(fitcl_registers_from_log(log, "score"), 9);
    ck_assert_uint_eq(fitcl_registers_from_log(log, "silent"), 0);
    ck_assert_uint_eq(fitcl_registers_from_log(log, "cut"), 0);
    ck_assert_uint_eq(fitcl_registers_from_log(log, "sco"), 0);
    ck_assert_uint_eq(fitcl_registers_from_log(NULL, "score"), 0);
}
END_TEST

void add_occupancy_tests(TCase *tests)
{
    if (test_data(CASES))
        tcase_add_test(tests, matches_the_cuda_calculator);
    else
        test_skip("matches_the_cuda_calculator", "occupancy/cases.csv is missing");
    tcase_add_test(tests, each_resource_can_be_the_limit);
    tcase_add_test(tests, impossible_blocks_are_never_active);
    tcase_add_test(tests, other_devices_get_the_generic_rule);
    tcase_add_test(tests, generic_rule_promises_no_more_than_known_chips_hold);
    tcase_add_test(tests, registers_come_from_the_kernels_own_part_of_the_log);
}
