/* NVIDIA's driver without an ICD file, and small batches beside it. A library stands in for it. */
#include "checksum.h"

#include <dlfcn.h>
#include <errno.h>
#include <fitcl/opencl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

__typeof__(access) __real_access, __wrap_access;
int __wrap_access(const char *path, int mode)
{
    return strcmp(path, "/dev/nvidiactl") == 0 ? 0 : __real_access(path, mode);
}

/* Once it is loaded, its name finds it. */
static void install_driver(void)
{
    char program[4096], path[4200];
    snprintf(program, sizeof program, "%s", program_invocation_name);
    snprintf(path, sizeof path, "%s/libnvidia-opencl.so.1", dirname(program));
    ck_assert_ptr_nonnull(dlopen(path, RTLD_LAZY));
}

static void name_vendors(void)
{
    mkdir(test_temporary("vendors"), 0700);
    setenv("OCL_ICD_VENDORS", test_temporary("vendors"), 1);
}

/* The loader reads its folder once. */
static void remove_icd_files(void)
{
    name_vendors();
    cl_uint count = 0;
    clGetPlatformIDs(0, NULL, &count);
    ck_assert_uint_eq(count, 0);
    unsetenv("OCL_ICD_VENDORS");
}

static size_t count_devices(void)
{
    fitcl_devices *devices =
        fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = "all", .keep_duplicates = true), NULL);
    size_t count = fitcl_devices_count(devices);
    fitcl_devices_destroy(devices);
    return count;
}

START_TEST(a_driver_without_an_icd_file_scores)
{
    remove_icd_files();
    ck_assert_uint_eq(count_devices(), 0);
    install_driver();
    ck_assert_uint_eq(count_devices(), 1);
    fitcl_evaluator *evaluator = checksum_evaluator(NULL, FITCL_I32, 8);
    population made = population_make(FITCL_I32, 8, 101, 0, 1);
    population_score(evaluator, &made);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_driver_that_the_loader_has_is_listed_once_and_one_without_a_card_not_at_all)
{
    if (_i)
        setenv("STAND_IN_LACKS_CARD", "1", 1);
    size_t before = count_devices();
    ck_assert_uint_gt(before, 0);
    install_driver();
    ck_assert_uint_eq(count_devices(), before);
}
END_TEST

START_TEST(vendors_that_the_user_has_named_are_the_only_ones)
{
    install_driver();
    name_vendors();
    ck_assert_uint_eq(count_devices(), 0);
}
END_TEST

static bool gets_callers_thread(void)
{
    unsetenv("POCL_DEVICES");
    fitcl_prepare_process();
    return getenv("POCL_DEVICES") != NULL;
}

START_TEST(the_callers_thread_is_given_up_only_if_that_could_hide_a_card)
{
    ck_assert(!gets_callers_thread());
    install_driver();
    ck_assert(gets_callers_thread());
    name_vendors();
    test_write_text("vendors/first.icd", "libpocl.so.2\n");
    ck_assert(!gets_callers_thread());
    const char *file = test_write_text("vendors/second.icd", "libnvidia-opencl.so.1\n");
    ck_assert(gets_callers_thread());
    remove(file);
    remove(test_temporary("vendors/first.icd"));
}
END_TEST

void add_tests(Suite *suite)
{
    if (!test_is_on_pocl("NVIDIA's driver"))
        return;
    if (getenv("OCL_ICD_VENDORS") || getenv("OCL_ICD_FILENAMES") ||
        dlopen("libnvidia-opencl.so.1", RTLD_LAZY)) {
        test_skip("NVIDIA's driver", "needs the system's vendors, without the real driver");
        return;
    }
    TCase *driver = test_case(suite, "driver", "");
    tcase_add_test(driver, a_driver_without_an_icd_file_scores);
    tcase_add_loop_test(
        driver, a_driver_that_the_loader_has_is_listed_once_and_one_without_a_card_not_at_all, 0,
        2);
    tcase_add_test(driver, vendors_that_the_user_has_named_are_the_only_ones);
    tcase_add_test(driver, the_callers_thread_is_given_up_only_if_that_could_hide_a_card);
}
