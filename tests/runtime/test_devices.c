/* Finding and choosing devices. Each test is a process of its own, so it can set up PoCL. */
#include "support.h"

#include "runtime/device.h"

#include <dirent.h>
#include <sched.h>
#include <sys/stat.h>

static size_t count_devices(const fitcl_device_filter *filter)
{
    fitcl_devices *devices = fitcl_devices_find(filter, NULL);
    size_t count = fitcl_devices_count(devices);
    fitcl_devices_destroy(devices);
    return count;
}

static void use_three_devices(void)
{
    setenv("POCL_DEVICES", "pthread pthread basic", 1);
    unsetenv("FITCL_DEVICES");
}

START_TEST(a_device_reports_its_limits)
{
    fitcl_error error;
    fitcl_devices *devices = fitcl_devices_find(NULL, &error);
    assert_ok(devices, error);
    const fitcl_device_info *info = fitcl_devices_info(devices, 0);
    cl_ulong local_bytes;
    char name[256];
    cl_device_id id = fitcl_devices_at(devices, 0)->id;
    clGetDeviceInfo(id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL);
    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof name, name, NULL);
    ck_assert_uint_eq(info->local_bytes, local_bytes);
    assert_contains(name, info->name);
    ck_assert(info->compute_units && info->max_group_size && info->max_group_extent[2] &&
              info->max_allocation_bytes);
    ck_assert_ptr_null(fitcl_devices_info(devices, fitcl_devices_count(devices)));
    fitcl_devices_destroy(devices);
}
END_TEST

static bool has_index(const fitcl_device_info *device, void *user)
{
    return device->index == *(unsigned *)user;
}

START_TEST(each_filter_narrows_the_list)
{
    use_three_devices();
    fitcl_devices *all = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = "all"), NULL);
    ck_assert_uint_ge(fitcl_devices_count(all), 1);
    const fitcl_device_info *first = fitcl_devices_info(all, 0);
    size_t same_vendor = 0, same_name = 0, same_type = 0, with_fp64 = 0;
    for (size_t i = 0; i < fitcl_devices_count(all); i++) {
        const fitcl_device_info *device = fitcl_devices_info(all, i);
        same_vendor += strstr(device->vendor, first->vendor) != NULL;
        same_name += strstr(device->name, first->name) != NULL;
        same_type += device->type == first->type;
        with_fp64 += device->fp64;
    }
    unsigned index = first->index;
    ck_assert_uint_eq(
        count_devices(FITCL_DEVICE_FILTER(.selection = "all", .vendor = first->vendor)),
        same_vendor);
    ck_assert_uint_eq(count_devices(FITCL_DEVICE_FILTER(.selection = "all", .name = first->name)),
                      same_name);
    ck_assert_uint_eq(count_devices(FITCL_DEVICE_FILTER(.types = first->type)), same_type);
    ck_assert_uint_eq(count_devices(FITCL_DEVICE_FILTER(.selection = "all", .fp64 = true)),
                      with_fp64);
    ck_assert_uint_eq(
        count_devices(FITCL_DEVICE_FILTER(.selection = "all", .extension = "cl_khr_fp64")),
        with_fp64);
    ck_assert_uint_eq(
        count_devices(FITCL_DEVICE_FILTER(.selection = "all", .extension = "cl_khr_fp6")), 0);
    ck_assert_uint_eq(count_devices(FITCL_DEVICE_FILTER(.vendor = "no such vendor")), 0);
    ck_assert_uint_eq(count_devices(FITCL_DEVICE_FILTER(.accept = has_index, .user = &index)), 1);
    fitcl_devices_destroy(all);
}
END_TEST

START_TEST(the_environment_selects_unless_the_caller_does)
{
    use_three_devices();
    size_t all = count_devices(FITCL_DEVICE_FILTER(.selection = "all"));
    setenv("FITCL_DEVICES", all >= 3 ? "2, 0" : "0", 1);
    fitcl_devices *devices = fitcl_devices_find(NULL, NULL);
    ck_assert_uint_eq(fitcl_devices_count(devices), all >= 3 ? 2 : 1);
    ck_assert_uint_eq(fitcl_devices_info(devices, 0)->index, all >= 3 ? 2 : 0);
    ck_assert_uint_eq(count_devices(FITCL_DEVICE_FILTER(.selection = "all")), all);
    fitcl_devices_destroy(devices);
}
END_TEST

START_TEST(a_wrong_selection_is_refused_by_its_cause)
{
    const char *cases[][2] = {{"fast", "expected all, gpu, cpu"},
                              {"0,", "expected all"},
                              {"-1", "expected all"},
                              {"0,0", "named twice"},
                              {"99", "no device 99"},
                              {"99999999999999999999", "there is no device"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fitcl_error error;
        setenv("FITCL_DEVICES", cases[i][0], 1);
        ck_assert_ptr_null(fitcl_devices_find(NULL, &error));
        assert_contains(error.message, "FITCL_DEVICES");
        assert_contains(error.message, cases[i][1]);
    }
}
END_TEST

START_TEST(without_opencl_the_message_says_what_to_install)
{
    const char *empty = test_temporary("vendors");
    ck_assert_int_eq(mkdir(empty, 0700), 0);
    setenv("OCL_ICD_VENDORS", empty, 1);
    fitcl_error error;
    ck_assert_ptr_null(fitcl_devices_find(NULL, &error));
    ck_assert_int_eq(error.status, FITCL_ERROR_NO_DEVICE);
    assert_contains(error.message, "pocl-opencl-icd");
}
END_TEST

/* The cores that have a thread pinned to them. */
static int count_taken_cores(void)
{
    cpu_set_t taken, own;
    CPU_ZERO(&taken);
    DIR *threads = opendir("/proc/self/task");
    ck_assert_ptr_nonnull(threads);
    for (const struct dirent *thread; threads && (thread = readdir(threads));)
        if (!sched_getaffinity((pid_t)strtol(thread->d_name, NULL, 10), sizeof own, &own) &&
            CPU_COUNT(&own) == 1)
            CPU_OR(&taken, &taken, &own);
    if (threads)
        closedir(threads);
    return CPU_COUNT(&taken);
}

START_TEST(pocls_threads_get_a_core_each_unless_the_user_decides)
{
    cpu_set_t before, after;
    ck_assert_int_eq(sched_getaffinity(0, sizeof before, &before), 0);
    ck_assert_int_eq(_i ? setenv("POCL_AFFINITY", "0", 1) : unsetenv("POCL_AFFINITY"), 0);
    fitcl_devices *devices = fitcl_devices_find(NULL, NULL);
    fitcl_queue queue;
    ck_assert(!fitcl_queue_open(&queue, fitcl_devices_at(devices, 0), NULL, false, NULL));
    int cores = CPU_COUNT(&before);
    bool pins =
        !_i && queue.quirks.crowds_its_threads && queue.info.compute_units == (unsigned)cores;
    ck_assert(cores == 1 || !queue.quirks.crowds_its_threads ||
              count_taken_cores() == (pins ? cores : 0));
    ck_assert(!sched_getaffinity(0, sizeof after, &after) && CPU_EQUAL(&before, &after));
    fitcl_queue_close(&queue);
    fitcl_devices_destroy(devices);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *devices = test_case(suite, "devices", "");
    tcase_add_test(devices, a_device_reports_its_limits);
    tcase_add_test(devices, each_filter_narrows_the_list);
    tcase_add_test(devices, the_environment_selects_unless_the_caller_does);
    tcase_add_test(devices, a_wrong_selection_is_refused_by_its_cause);
    tcase_add_loop_test(devices, pocls_threads_get_a_core_each_unless_the_user_decides, 0, 2);
    tcase_add_test(devices, without_opencl_the_message_says_what_to_install);
}
