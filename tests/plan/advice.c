#include "made_up.h"
#include "plan/groups.h"

static fitcl_advice advise(const fitcl_device_info *device, const fitcl_kernel_info *kernel,
                           const fitcl_work *work, size_t count)
{
    fitcl_advice advice = FITCL_INIT(advice);
    fitcl_error error;
    assert_ok(!fitcl_advise(device, kernel, work, count, &advice, &error), error);
    return advice;
}

static void assert_group(const fitcl_device_info *device, const fitcl_kernel_info *kernel,
                         const fitcl_work *work, const char *group)
{
    assert_grid(advise(device, kernel, work, 0).launch.group, group);
}

static void assert_refused(const fitcl_device_info *device, const fitcl_kernel_info *kernel,
                           const fitcl_work *work, fitcl_status status, const char *cause)
{
    fitcl_advice advice = FITCL_INIT(advice);
    fitcl_error error;
    ck_assert_int_eq(fitcl_advise(device, kernel, work, 10, &advice, &error), status);
    assert_contains(error.message, cause);
}

START_TEST(the_hint_sizes_groups_on_a_gpu)
{
    assert_group(&nvidia_gpu, NULL, FITCL_WORK(.workload = FITCL_WORKLOAD_COMPUTE), "64");
    assert_group(&nvidia_gpu, NULL, FITCL_WORK(.workload = FITCL_WORKLOAD_MEMORY), "256");
    fitcl_advice advice = advise(&nvidia_gpu, NULL, NULL, 1000001);
    assert_grid(advice.launch.global, "1000064");
    ck_assert_double_eq(advice.occupancy, 1);
    assert_contains(advice.reason, "Groups of 128");
    assert_contains(advice.reason, "Occupancy 100%, limited by warps");
}
END_TEST

START_TEST(small_populations_spread_over_the_units_in_whole_warps)
{
    assert_grid(advise(&nvidia_gpu, NULL, NULL, 8192).launch.group, "64");
    assert_grid(advise(&nvidia_gpu, NULL, NULL, 100).launch.group, "32");
    assert_grid(advise(&amd_gpu, FITCL_KERNEL_INFO(.group_multiple = 64), NULL, 100).launch.group,
                "64");
    assert_grid(advise(&many_core_cpu, NULL, NULL, 20).launch.group, "1");
}
END_TEST

START_TEST(group_size_and_local_memory_are_solved_together)
{
    /* Two groups of 40,000 bytes fit, so only 1,024 and 512 keep 32 warps. */
    fitcl_advice advice = advise(&nvidia_gpu, FITCL_KERNEL_INFO(.local_bytes = 40000), NULL, 0);
    assert_grid(advice.launch.group, "512");
    ck_assert_uint_eq(advice.spare_local_bytes, 49152 - 40000);

    advice = advise(&nvidia_gpu, FITCL_KERNEL_INFO(.local_bytes = 100, .local_bytes_per_item = 700),
                    FITCL_WORK(.workload = FITCL_WORKLOAD_LOCAL_MEMORY), 0);
    assert_grid(advice.launch.group, "64");
    ck_assert_uint_eq(advice.local_bytes, 44900);
    ck_assert_int_eq(advice.access, FITCL_ACCESS_TILED);

    assert_refused(&nvidia_gpu,
                   FITCL_KERNEL_INFO(.local_bytes = 49000, .local_bytes_per_item = 200), NULL,
                   FITCL_ERROR_LIMIT, "49200 bytes of local memory, but the device has 49152");
}
END_TEST

START_TEST(spare_local_memory_is_the_most_that_keeps_the_occupancy)
{
    const fitcl_device_info *devices[] = {&nvidia_gpu, &amd_gpu, &intel_gpu};
    const fitcl_work *work = FITCL_WORK(.group = fitcl_grid_1d(128));
    for (size_t bytes = 0; bytes < 20000; bytes += 1777) {
        const fitcl_device_info *device = devices[bytes % 3];
        fitcl_advice advice = advise(device, FITCL_KERNEL_INFO(.local_bytes = bytes), work, 0);
        size_t most = bytes + advice.spare_local_bytes;
        ck_assert(advise(device, FITCL_KERNEL_INFO(.local_bytes = most), work, 0).occupancy ==
                  advice.occupancy);
        ck_assert(advise(device, FITCL_KERNEL_INFO(.local_bytes = most + 1), work, 0).occupancy <
                  advice.occupancy);
    }
}
END_TEST

START_TEST(the_access_pattern_follows_what_fits_the_cache)
{
    const fitcl_kernel_info *table =
        FITCL_KERNEL_INFO(.data_bytes = 2 << 20, .individual_bytes = 64);
    const fitcl_kernel_info *genomes = FITCL_KERNEL_INFO(.individual_bytes = 1024);
    ck_assert_int_eq(advise(&nvidia_gpu, table, NULL, 0).access, FITCL_ACCESS_CACHE_RESIDENT);
    ck_assert_int_eq(advise(&intel_gpu, table, NULL, 0).access, FITCL_ACCESS_STREAMED);
    ck_assert_int_eq(advise(&nvidia_gpu, genomes, NULL, 4096).access, FITCL_ACCESS_CACHE_RESIDENT);
    ck_assert_int_eq(advise(&nvidia_gpu, genomes, NULL, 4097).access, FITCL_ACCESS_STREAMED);
    ck_assert_int_eq(advise(&nvidia_gpu, genomes, NULL, 0).access, FITCL_ACCESS_STREAMED);
    const fitcl_work *tiled = FITCL_WORK(.tile.interior = fitcl_grid_1d(64));
    ck_assert_int_eq(advise(&nvidia_gpu, table, tiled, 0).access, FITCL_ACCESS_TILED);
}
END_TEST

START_TEST(pinned_groups_stay_or_are_refused)
{
    fitcl_tile tile = {fitcl_grid_2d(32, 16), 1};
    const fitcl_kernel_info *required =
        FITCL_KERNEL_INFO(.required_group = fitcl_grid_3d(48, 1, 1));
    assert_group(&nvidia_gpu, NULL, FITCL_WORK(.group = fitcl_grid_1d(7), .axis = 1), "7 x 1");
    assert_group(&nvidia_gpu, NULL, FITCL_WORK(.tile = tile), "32 x 16");
    assert_group(&amd_gpu, NULL, FITCL_WORK(.tile = tile, .group = fitcl_grid_2d(32, 4)), "32 x 4");
    assert_group(&intel_gpu, required, NULL, "48");
    assert_refused(&amd_gpu, NULL, FITCL_WORK(.tile = tile), FITCL_ERROR_LIMIT, "allows 256");
    assert_refused(&intel_gpu, required, FITCL_WORK(.group = fitcl_grid_1d(64)),
                   FITCL_ERROR_INVALID, "reqd_work_group_size");
}
END_TEST

START_TEST(groups_take_the_shape_of_the_work)
{
    assert_group(&nvidia_gpu, NULL, FITCL_WORK(.axis = 1), "1 x 128");
    assert_group(&nvidia_gpu, NULL, FITCL_WORK(.axis = 2), "1 x 1 x 64");
    assert_group(&nvidia_gpu, NULL, FITCL_WORK(.extent = fitcl_grid_1d(4), .axis = 1), "4 x 32");
    assert_group(&nvidia_gpu, NULL, FITCL_WORK(.extent = fitcl_grid_2d(130, 64), .axis = 2),
                 "32 x 4 x 1");
    assert_group(&nvidia_gpu, NULL, FITCL_WORK(.kind = FITCL_WORK_FIXED), "1");
    assert_group(&nvidia_gpu, NULL, FITCL_WORK(.kind = FITCL_WORK_GROUP_PER_INDIVIDUAL, .axis = 1),
                 "128 x 1");
}
END_TEST

static size_t group_size(const fitcl_device_info *device, const fitcl_work *work)
{
    return fitcl_grid_total(advise(device, NULL, work, 0).launch.group);
}

START_TEST(cpus_get_small_groups_that_fit_the_stack)
{
    /* 128 individuals reach each of the 16 cores, one to a work-item or eight. */
    for (size_t pack = 1; pack <= 8; pack *= 2)
        ck_assert_uint_le(
            16 * pack * group_size(&many_core_cpu, FITCL_WORK(.individuals_per_unit = pack)), 128);
    /* A compiler that vectorises across work-items needs whole vectors of them. */
    ck_assert_uint_eq(group_size(&many_core_cpu, NULL) % many_core_cpu.float_lanes, 0);
    ck_assert_uint_gt(group_size(&many_core_cpu, FITCL_WORK(.workload = FITCL_WORKLOAD_MEMORY)),
                      group_size(&many_core_cpu, NULL));

    /* The manual promises 256 KiB of stack, also for a GPU's kernel. A GPU has no such bound. */
    fitcl_device_info forced = many_core_cpu;
    forced.gpu_variant = true;
    for (size_t bytes = 1000; bytes <= 256 << 10; bytes *= 3) {
        const fitcl_work *work = FITCL_WORK(.private_bytes = bytes);
        ck_assert_uint_le(group_size(&many_core_cpu, work) * bytes, 256 << 10);
        ck_assert_uint_le(group_size(&forced, work) * bytes, 256 << 10);
        ck_assert_uint_eq(group_size(&nvidia_gpu, work), group_size(&nvidia_gpu, NULL));
    }
    ck_assert_uint_gt(group_size(&forced, NULL), group_size(&many_core_cpu, NULL));
    assert_refused(&many_core_cpu, NULL,
                   FITCL_WORK(.group = fitcl_grid_1d(4096), .private_bytes = 4096),
                   FITCL_ERROR_LIMIT, "16777216 bytes of private memory");
}
END_TEST

START_TEST(nonsense_is_refused_by_name)
{
    const struct {
        const fitcl_work *work;
        const char *cause;
    } cases[] = {
        {FITCL_WORK(.axis = 3), "work.axis"},
        {FITCL_WORK(.kind = (fitcl_work_kind)9), "work.kind"},
        {FITCL_WORK(.workload = (fitcl_workload)9), "work.workload"},
        {FITCL_WORK(.extent = fitcl_grid_2d(4, 0)), "work.extent"},
        {FITCL_WORK(.group.size = {64}), "work.group has rank 0"},
        {FITCL_WORK(.tile.halo = 1), "no interior"},
        {&(fitcl_work){0}, "FITCL_ macro"},
    };
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++)
        assert_refused(&amd_gpu, NULL, cases[at].work, FITCL_ERROR_INVALID, cases[at].cause);
    assert_refused(NULL, NULL, NULL, FITCL_ERROR_INVALID, "no device");
    assert_refused(FITCL_DEVICE_INFO(.name = "blank"), NULL, NULL, FITCL_ERROR_INVALID,
                   "max_group_size");
}
END_TEST

START_TEST(an_older_result_struct_is_not_overrun)
{
    fitcl_advice advice = {.struct_size = offsetof(fitcl_advice, local_bytes), .local_bytes = 77};
    ck_assert(!fitcl_advise(&nvidia_gpu, NULL, NULL, 0, &advice, NULL));
    assert_grid(advice.launch.group, "128");
    ck_assert_uint_eq(advice.local_bytes, 77);
}
END_TEST

START_TEST(candidates_are_whole_warps_or_the_pinned_group)
{
    fitcl_grid groups[16];
    const fitcl_kernel_info *kernel = FITCL_KERNEL_INFO(.group_multiple = 64);
    ck_assert_uint_eq(fitcl_group_candidates(&amd_gpu, kernel, NULL, groups, 16), 3);
    assert_grid(groups[0], "64");
    assert_grid(groups[2], "256");
    const fitcl_work *pinned = FITCL_WORK(.group = fitcl_grid_1d(5));
    ck_assert_uint_eq(fitcl_group_candidates(&amd_gpu, kernel, pinned, groups, 16), 1);
    assert_grid(groups[0], "5");
}
END_TEST

START_TEST(a_flat_group_can_be_reshaped_unless_pinned)
{
    fitcl_grid shapes[16], flat = fitcl_grid_3d(32, 4, 1);
    fitcl_work work = *FITCL_WORK(.extent = fitcl_grid_2d(96, 96), .axis = 2);
    ck_assert_uint_eq(fitcl_group_reshapes(&amd_gpu, NULL, &work, flat, shapes, 16), 4);
    assert_grid(shapes[2], "8 x 16 x 1");
    work.group = flat;
    ck_assert_uint_eq(fitcl_group_reshapes(&amd_gpu, NULL, &work, flat, shapes, 16), 1);
    ck_assert_uint_eq(fitcl_group_reshapes(&amd_gpu, NULL, NULL, fitcl_grid_1d(64), shapes, 16), 1);
}
END_TEST

void add_advice_tests(TCase *tests)
{
    tcase_add_test(tests, the_hint_sizes_groups_on_a_gpu);
    tcase_add_test(tests, small_populations_spread_over_the_units_in_whole_warps);
    tcase_add_test(tests, group_size_and_local_memory_are_solved_together);
    tcase_add_test(tests, spare_local_memory_is_the_most_that_keeps_the_occupancy);
    tcase_add_test(tests, the_access_pattern_follows_what_fits_the_cache);
    tcase_add_test(tests, pinned_groups_stay_or_are_refused);
    tcase_add_test(tests, groups_take_the_shape_of_the_work);
    tcase_add_test(tests, cpus_get_small_groups_that_fit_the_stack);
    tcase_add_test(tests, nonsense_is_refused_by_name);
    tcase_add_test(tests, an_older_result_struct_is_not_overrun);
    tcase_add_test(tests, a_flat_group_can_be_reshaped_unless_pinned);
    tcase_add_test(tests, candidates_are_whole_warps_or_the_pinned_group);
}
