/* The same bytes on any number of devices. tests/mpi runs these trials on several ranks. */
#include "support.h"
#include "trial.h"

enum { SUBJECTS = 4 * SUBJECT_KINDS };

static size_t count_devices(void)
{
    fitcl_error error;
    fitcl_devices *all = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = "all"), &error);
    assert_ok(all, error);
    /* Only devices of one kind promise the same bits. */
    size_t alike = 1;
    while (alike < fitcl_devices_count(all) &&
           !strcmp(fitcl_devices_info(all, alike)->name, fitcl_devices_info(all, 0)->name))
        alike++;
    if (strstr(fitcl_devices_info(all, 0)->platform, "Portable Computing Language"))
        ck_assert_uint_eq(alike, 4);
    fitcl_devices_destroy(all);
    return alike;
}

START_TEST(any_split_gives_the_same_bytes)
{
    setenv("POCL_DEVICES", "pthread pthread pthread pthread", true);
    const size_t devices = (size_t)1 << _i;
    if (count_devices() < devices)
        return;
    trial_coverage coverage = {0};
    for (uint64_t seed = 0; seed < SUBJECTS; seed++) {
        /* PoCL compiles for each device anew, so four get a third of the kinds. */
        if (devices == 4 && seed % 3 != 1)
            continue;
        for (uint64_t round = 0; round < (devices == 4 ? 2 : 1); round++) {
            const trial next = {seed,     100 * seed + 10 * devices + round, devices, NULL, true,
                                &coverage};
            fitcl_error error;
            assert_ok(!trial_run(&next, &error), error);
        }
    }
    ck_assert_uint_gt(coverage.chunked, coverage.batches / 10);
    ck_assert_uint_gt(coverage.deduplicated, coverage.batches / 20);
    if (devices > 1)
        ck_assert_uint_gt(coverage.on_several_devices, coverage.batches / 4);
}
END_TEST

void add_tests(Suite *suite)
{
    tcase_add_loop_test(test_case(suite, "identity", ""), any_split_gives_the_same_bytes, 0, 3);
}
