/* Policies as values, on made-up devices. */
#include "reference.h"

static fitcl_device_info made_up(bool gpu, size_t max_group_size, uint64_t local_bytes)
{
    return *FITCL_DEVICE_INFO(.gpu_variant = gpu, .compute_units = 8,
                              .max_group_size = max_group_size, .local_bytes = local_bytes);
}

static fitcl_rle_policy completed(fitcl_rle_policy policy, fitcl_device_info device, unsigned bits)
{
    fitcl_error error;
    assert_ok(!fitcl_rle_policy_complete(&policy, &device, bits, &error), error);
    assert_ok(!fitcl_rle_policy_check(&policy, &error), error);
    return policy;
}

START_TEST(defaults_fit_common_devices_with_little_scratch)
{
    const unsigned widths[] = {1, 8, 16, 32, 64, 128};
    for (size_t i = 0; i < 12; i++) {
        const bool gpu = i % 2;
        const fitcl_device_info device = made_up(gpu, 256, 32768);
        const fitcl_rle_policy policy = completed((fitcl_rle_policy){0}, device, widths[i / 2]);
        const size_t tile = fitcl_rle_policy_tile_keys(&policy);
        /* A GPU's tile keeps several warps busy; a CPU's fits in a core's second-level cache. */
        ck_assert(gpu ? policy.group_size % 64 == 0 && tile >= 1024
                      : policy.group_size == 1 && tile * widths[i / 2] / 8 <= 256 << 10);
        ck_assert_uint_le(fitcl_rle_policy_local_bytes(&policy, widths[i / 2]), 32768);
        ck_assert_int_eq(policy.form, gpu ? FITCL_RLE_MULTI_PASS : FITCL_RLE_SINGLE_PASS);
        ck_assert_uint_lt(policy.dense_window, policy.window);
        /* A tile's summary has 64 bits. */
        ck_assert_uint_lt(64 * 20, tile * widths[i / 2]);
        const fitcl_rle_policy again = completed(policy, device, widths[i / 2]);
        ck_assert(fitcl_rle_policy_equal(&policy, &again));
    }
}
END_TEST

START_TEST(local_memory_holds_a_tile_of_keys)
{
    const fitcl_rle_policy policy = completed(
        (fitcl_rle_policy){FITCL_RLE_SINGLE_PASS, .items_per_work_item = 8, .staging_depth = 1},
        made_up(1, 256, 65536), 8);
    ck_assert_uint_eq(fitcl_rle_policy_tile_keys(&policy), 2048);
    const size_t more =
        fitcl_rle_policy_local_bytes(&policy, 128) - fitcl_rle_policy_local_bytes(&policy, 64);
    ck_assert_uint_ge(more, 2048 * 8);
    ck_assert_uint_le(more, 2200 * 8);
}
END_TEST

START_TEST(policy_steps_down_to_a_floor_and_no_further)
{
    const bool gpu = _i % 2;
    const fitcl_rle_policy given = {.form = _i / 2 ? FITCL_RLE_MULTI_PASS : FITCL_RLE_SINGLE_PASS};
    fitcl_rle_policy last = {0}, policy = given;
    fitcl_device_info device = made_up(gpu, 1024, 65536);
    fitcl_error error;
    for (; !fitcl_rle_policy_complete(&policy, &device, 128, &error); device.local_bytes -= 16) {
        ck_assert(fitcl_rle_policy_local_bytes(&policy, 128) <= device.local_bytes &&
                  !fitcl_rle_policy_check(&policy, NULL));
        last = policy;
        policy = given;
    }
    ck_assert_int_eq(error.status, FITCL_ERROR_LIMIT);
    assert_contains(error.message, "local memory");
    ck_assert_uint_lt(device.local_bytes, 2048);
    ck_assert_uint_eq(fitcl_rle_policy_tile_keys(&last), !gpu ? 1024 : _i / 2 ? 512 : 32);
    ck_assert(fitcl_rle_policy_equal(&policy, &given));
    ck_assert_uint_eq(completed(policy, made_up(true, 64, 65536), 32).group_size, 64);
    ck_assert_uint_eq(completed(policy, made_up(true, 1, 65536), 32).group_size, 1);
}
END_TEST

START_TEST(broken_invariants_are_named)
{
    const struct {
        fitcl_rle_policy policy;
        const char *message;
    } cases[] = {
        {{.form = (fitcl_rle_form)3}, "form is 3"},
        {{.group_size = 1025}, "group_size is 1025"},
        {{.items_per_work_item = 33}, "items_per_work_item is 33, but must be from 1 to 32"},
        {{.items_per_work_item = 48, .group_size = 1}, "a multiple of 32"},
        {{.group_size = 1, .staging_depth = 8}, "staging_depth is 8"},
        {{.window = 2000}, "window is 2000"},
        {{.window = 4, .dense_window = 5}, "dense_window is 5, but must be from 1 to 4"},
        {{.dense_threshold = 1026}, "dense_threshold"},
        {{.head_mask_threshold = 1026}, "head_mask_threshold"},
        {{.patience = 65537}, "patience"},
    };
    const fitcl_device_info device = made_up(true, 1024, 49152);
    fitcl_error error;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fitcl_rle_policy policy = cases[i].policy;
        ck_assert_int_eq(fitcl_rle_policy_complete(&policy, &device, 32, &error),
                         FITCL_ERROR_INVALID);
        assert_contains(error.message, cases[i].message);
    }
    ck_assert_int_eq(
        fitcl_rle_policy_complete(&(fitcl_rle_policy){.reserved[6] = 1}, &device, 32, &error),
        FITCL_ERROR_UNSUPPORTED);
    ck_assert(fitcl_rle_policy_check(&(fitcl_rle_policy){0}, &error));
    ck_assert(fitcl_rle_policy_complete(&(fitcl_rle_policy){0}, &device, 24, &error));
    assert_contains(error.message, "key_bits is 24");
}
END_TEST

START_TEST(policies_print_and_compare_by_every_field)
{
    const fitcl_rle_policy policy = {FITCL_RLE_MULTI_PASS, 3, 64, 4, 9, 5, 6, 7, 8, {0}};
    const char *expected = "{.form = FITCL_RLE_MULTI_PASS, .items_per_work_item = 3, .group_size = "
                           "64, .staging_depth = 4, .window = 9, .dense_window = 5, "
                           ".dense_threshold = 6, .head_mask_threshold = 7, .patience = 8}";
    char text[512];
    ck_assert_uint_eq(fitcl_rle_policy_print(&policy, NULL, 0), strlen(expected));
    fitcl_rle_policy_print(&policy, text, sizeof text);
    ck_assert_str_eq(text, expected);
    for (size_t byte = 0; byte < offsetof(fitcl_rle_policy, reserved); byte += sizeof(unsigned)) {
        fitcl_rle_policy other = policy;
        ck_assert(fitcl_rle_policy_equal(&policy, &other));
        ((uint8_t *)&other)[byte] ^= 1;
        ck_assert(!fitcl_rle_policy_equal(&policy, &other));
    }
}
END_TEST

void add_policy_cases(Suite *suite)
{
    TCase *policy = test_case(suite, "policy", "");
    tcase_add_test(policy, defaults_fit_common_devices_with_little_scratch);
    tcase_add_test(policy, local_memory_holds_a_tile_of_keys);
    tcase_add_loop_test(policy, policy_steps_down_to_a_floor_and_no_further, 0, 4);
    tcase_add_test(policy, broken_invariants_are_named);
    tcase_add_test(policy, policies_print_and_compare_by_every_field);
}
