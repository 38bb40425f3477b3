#include "support.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SECONDS_PER_TEST = 300 }; /* cold compiles on a busy machine */

static int skipped;

TCase *test_case(Suite *suite, const char *name, const char *tags)
{
    TCase *added = tcase_create(name);
    tcase_set_timeout(added, SECONDS_PER_TEST);
    tcase_set_tags(added, tags);
    suite_add_tcase(suite, added);
    return added;
}

void test_skip(const char *name, const char *reason)
{
    if (getenv("CK_INCLUDE_TAGS"))
        return;
    printf("skipped %s: %s\n", name, reason);
    skipped++;
}

/* A child asks, so that this process stays clear of OpenCL. */
static bool first_device_is(const char *name, bool needs_cpu, bool needs_pocl)
{
    pid_t child = fork();
    if (child == 0) {
        fitcl_devices *all = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = "all"), NULL);
        if (all && !needs_pocl)
            _exit(!fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = "cpu"), NULL));
        const fitcl_device_info *first = all ? fitcl_devices_info(all, 0) : NULL;
        _exit(first && ((needs_cpu && first->type != FITCL_DEVICE_CPU) ||
                        !strstr(first->platform, "Portable Computing Language")));
    }
    int status = 0;
    bool is_other = waitpid(child, &status, 0) > 0 && WIFEXITED(status) && WEXITSTATUS(status) == 1;
    if (is_other)
        test_skip(name, needs_pocl ? "needs several of PoCL's devices" : "needs a CPU");
    return !is_other;
}

bool test_can_multiply_devices(const char *name)
{
    return first_device_is(name, true, true);
}

bool test_is_on_pocl(const char *name)
{
    return first_device_is(name, false, true);
}

bool test_has_cpu(const char *name)
{
    return first_device_is(name, true, false);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int main(int argc, char **argv)
{
    (void)argc;
    char folder[4096];
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/fitcl-test-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(folder) || setenv("FITCL_TEST_FOLDER", folder, 1)) {
        perror(folder);
        return 1;
    }

    const char *slash = strrchr(argv[0], '/');
    Suite *suite = suite_create(slash ? slash + 1 : argv[0]);
    add_tests(suite);
    fflush(stdout);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    printf("cases: %d passed, %d failed, %d skipped\n", srunner_ntests_run(runner) - failed, failed,
           skipped);
    /* A run by tags covers all programs, so the script that starts it judges the total. */
    bool none_matched = !srunner_ntests_run(runner) && !skipped && !getenv("CK_INCLUDE_TAGS") &&
                        !getenv("CK_EXCLUDE_TAGS");
    if (none_matched)
        puts("no case matched");
    srunner_free(runner);
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return failed || none_matched;
}
