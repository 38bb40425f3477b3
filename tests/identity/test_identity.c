/* The same bytes on any number of devices. tests/mpi runs these trials on several ranks. */
#include "support.h"
#include "trial.h"

#include <sys/wait.h>
#include <unistd.h>

enum { SUBJECTS = 4 * SUBJECT_KINDS };

static int count_devices(void)
{
    fitcl_devices *all = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = "all"), NULL);
    if (!all)
        return 0;
    /* Only devices of one kind promise the same bits. */
    size_t alike = 1;
    while (alike < fitcl_devices_count(all) &&
           !strcmp(fitcl_devices_info(all, alike)->name, fitcl_devices_info(all, 0)->name))
        alike++;
    fitcl_devices_destroy(all);
    return (int)alike;
}

/* A child asks, so that this process stays clear of OpenCL. */
static bool has_devices(int wanted)
{
    pid_t child = fork();
    if (child == 0)
        _exit(count_devices() < wanted);
    int status = 0;
    return waitpid(child, &status, 0) < 0 || !WIFEXITED(status) || !WEXITSTATUS(status);
}

START_TEST(any_split_gives_the_same_bytes)
{
    const size_t devices = (size_t)1 << _i;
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
    setenv("POCL_DEVICES", "pthread pthread pthread pthread", true);
    const int splits = has_devices(4) ? 3 : has_devices(2) ? 2 : 1;
    if (splits < 3)
        test_skip(splits < 2 ? "the splits over two and four devices"
                             : "the split over four devices",
                  "needs that many of one kind");
    tcase_add_loop_test(test_case(suite, "identity", ""), any_split_gives_the_same_bytes, 0,
                        splits);
}
