/* fitcl in another program's process: forks, signals, small stacks and troubled caches. */
#include "checksum.h"
#include "runtime/cache/cache.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void score_once(void)
{
    fitcl_evaluator *evaluator = checksum_evaluator(NULL, FITCL_I32, 8);
    population made = population_make(FITCL_I32, 8, 50, 0, 1);
    population_score(evaluator, &made);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}

static void await_success(pid_t child)
{
    int status;
    ck_assert(waitpid(child, &status, 0) == child && WIFEXITED(status));
    ck_assert_int_eq(WEXITSTATUS(status), 0);
}

START_TEST(a_forked_child_is_refused_at_once_and_the_parent_goes_on)
{
    fitcl_devices *devices = fitcl_devices_find(NULL, NULL);
    fitcl_evaluator *evaluator = checksum_evaluator(NULL, FITCL_I32, 8);
    fitcl_rle *coder = fitcl_rle_create(NULL, NULL);
    population made = population_make(FITCL_I32, 8, 5000, 0, 1);
    const fitcl_batch *batch = BATCH_OF(made, .indices = NULL);
    fitcl_error error;
    assert_ok(!fitcl_submit(evaluator, batch, &error), error);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        fitcl_error errors[7] = {0};
        fitcl_wait(evaluator, &errors[0]);
        fitcl_evaluate(evaluator, batch, &errors[1]);
        fitcl_submit(evaluator, batch, &errors[2]);
        fitcl_devices_find(NULL, &errors[3]);
        checksum_try(FITCL_OPTIONS(.devices = devices), FITCL_I32, 8, NULL, &errors[4]);
        fitcl_rle_create(FITCL_OPTIONS(.devices = devices), &errors[5]);
        fitcl_rle_encode(coder,
                         FITCL_RLE_ENCODING(.key_bits = 32, .keys.host = made.genomes, .count = 8),
                         NULL, &errors[6]);
        fitcl_cancel(evaluator);
        bool is_over = fitcl_poll(evaluator);
        fitcl_evaluator_destroy(evaluator);
        fitcl_rle_destroy(coder);
        fitcl_devices_destroy(devices);
        for (int i = 0; i < 7; i++)
            if (!strstr(errors[i].message, "Fork before"))
                _exit(10 + i);
        _exit(!is_over);
    }
    await_success(child);
    assert_ok(!fitcl_wait(evaluator, &error), error);
    population_check(&made);
    population_free(&made);
    fitcl_rle_destroy(coder);
    fitcl_evaluator_destroy(evaluator);
    fitcl_devices_destroy(devices);
}
END_TEST

START_TEST(a_child_scores_if_the_parent_had_started_no_threads)
{
    if (_i) {
        setenv("POCL_DEVICES", "basic", 1);
        score_once();
    }
    fitcl_prepare_process();
    pid_t child = fork();
    if (child == 0) {
        score_once();
        _exit(0);
    }
    await_success(child);
    score_once();
}
END_TEST

START_TEST(openmp_does_not_confine_the_runtime_but_the_program_can)
{
    cpu_set_t cores;
    ck_assert_int_eq(sched_getaffinity(0, sizeof cores, &cores), 0);
    setenv(_i == 1 ? "OMP_PLACES" : "OMP_PROC_BIND", _i == 1 ? "threads" : "true", 1);
    if (_i == 2) {
        CPU_ZERO(&cores);
        CPU_SET((size_t)sched_getcpu(), &cores);
        sched_setaffinity(0, sizeof cores, &cores);
    }
    char expected[32];
    snprintf(expected, sizeof expected, "1 %d", CPU_COUNT(&cores));
    ck_assert_str_eq(RUN(test_build_path("tests/process/openmp_host")).output, expected);
}
END_TEST

static volatile sig_atomic_t caught;
static sigjmp_buf escape;

static void catch_signal(int number)
{
    caught = number;
    if (number == SIGFPE)
        siglongjmp(escape, 1);
}

static void divide_by_zero(void)
{
    volatile int seven = 7, zero = 0;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero) */
    seven = seven / zero;
}

/* OpenCL lets a kernel divide by zero. */
static void assert_kernels_may_divide_by_zero(void)
{
    int genomes[4] = {5, 0, 0, 2}, scores[4];
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_create(
        FITCL_OPTIONS(.expected_seconds = 3600),
        FITCL_DESCRIPTOR(.source = "kernel void k(global const int *x, uint n, global int *s)"
                                   "{ size_t i = get_global_id(0); if (i < n) s[i] = 10 / x[i]; }",
                         .gene_type = FITCL_I32, .genes = 1,
                         .stages = FITCL_STAGES(
                             {.kernel = "k",
                              .arguments = FITCL_ARGUMENTS(
                                  FITCL_ARG("x", FITCL_GENOMES), FITCL_ARG("n", FITCL_COUNT),
                                  FITCL_ARG("s", FITCL_RESULT, .type = FITCL_I32))})),
        &error);
    for (int batch = 0; batch < 12; batch++) {
        assert_ok(evaluator &&
                      !fitcl_evaluate(
                          evaluator, FITCL_BATCH(.genomes = genomes, .count = 4, .fitness = scores),
                          &error),
                  error);
        ck_assert(scores[0] == 2 && scores[3] == 5);
    }
    fitcl_evaluator_destroy(evaluator);
}

START_TEST(the_programs_handlers_keep_running)
{
    static const int numbers[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2,
                                  SIGPIPE, SIGXCPU, SIGXFSZ, SIGTRAP, SIGSYS,  SIGFPE};
    const struct sigaction action = {.sa_handler = catch_signal};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaction(numbers[i], &action, NULL);
    if (_i)
        setenv("POCL_DEVICES", "basic", 1);
    fitcl_prepare_process();
    assert_kernels_may_divide_by_zero();
    for (const int *number = numbers; *number != SIGFPE; number++) {
        kill(getpid(), *number);
        ck_assert_int_eq(caught, *number);
    }
    if (!sigsetjmp(escape, true))
        divide_by_zero();
    ck_assert_int_eq(caught, SIGFPE);
    assert_kernels_may_divide_by_zero();
}
END_TEST

START_TEST(without_a_handler_its_own_division_by_zero_ends_it)
{
    signal(SIGFPE, SIG_DFL);
    score_once();
    divide_by_zero();
}
END_TEST

static void *score_deep_function(void *score)
{
    char source[4000] = "int fitness(const int *x) { return ", *end = strchr(source, '\0');
    for (int depth = 0; depth < 60; depth++)
        end = stpcpy(end, "(1 + ");
    end = stpcpy(end, "*x");
    stpcpy((char *)memset(end, ')', 60) + 60, "; }");
    fitcl_evaluator *evaluator =
        fitcl_evaluator_from_function(FITCL_OPTIONS(.expected_seconds = 3600),
                                      FITCL_FUNCTION(.source = source, .genes = 1), NULL);
    for (int batch = 0; batch < 12; batch++)
        fitcl_evaluate(evaluator, FITCL_BATCH(.genomes = &(int){5}, .count = 1, .fitness = score),
                       NULL);
    fitcl_evaluator_destroy(evaluator);
    return NULL;
}

START_TEST(a_thread_with_a_small_stack_can_create_and_score)
{
    fitcl_prepare_process();
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 128 << 10);
    pthread_t thread;
    int score = 0;
    ck_assert(!pthread_create(&thread, &attributes, score_deep_function, &score) &&
              !pthread_join(thread, NULL));
    ck_assert_int_eq(score, 65);
}
END_TEST

START_TEST(without_a_home_the_library_names_the_cache_and_the_command_works)
{
    unsetenv("POCL_CACHE_DIR");
    setenv("XDG_CACHE_HOME", "/dev/null/x", 1);
    setenv("TMPDIR", test_temporary(""), 1);
    test_process run =
        RUN_FITCL("eval", "--problem", "sphere", "--population", test_write_text("p.csv", "3,4\n"));
    ck_assert_msg(strcmp(run.output, "25\n") == 0, "%s", run.errors);
    fitcl_error error;
    ck_assert_ptr_null(fitcl_devices_find(NULL, &error));
    assert_contains(error.message, "cache folder /dev/null/x/pocl/kcache: Not a directory");
}
END_TEST

static int cut_files;

static int cut_in_half(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    const char *ending = strrchr(path + walk->base, '.');
    if (kind == FTW_F && ending && (strcmp(ending, ".so") == 0 || strcmp(ending, ".bc") == 0))
        cut_files += !truncate(path, status->st_size / 8 * 4);
    return 0;
}

START_TEST(files_of_the_runtimes_cache_that_were_cut_short_are_made_again)
{
    const char *folder = test_temporary("pocl"), *population = test_write_text("p.csv", "3,4\n");
    setenv("POCL_CACHE_DIR", folder, 1);
    setenv("XDG_CACHE_HOME", test_temporary("cache"), 1);
    setenv("FITCL_CACHE", _i ? "on" : "off", 1);
    for (int run = 0; run < 2; run++) {
        test_process process = RUN_FITCL("eval", "--problem", "sphere", "--population", population);
        ck_assert_msg(strcmp(process.output, "25\n") == 0, "%s", process.errors);
        cut_files = 0;
        nftw(folder, cut_in_half, 8, FTW_PHYS);
        ck_assert_int_ge(cut_files, 2);
    }
}
END_TEST

/* A file in the cache that takes no room on the disk. */
static const char *plant(const char *name, off_t bytes, time_t age)
{
    char relative[128];
    snprintf(relative, sizeof relative, "fitcl/%s", name);
    const char *path = test_write_text(relative, "");
    const struct timespec then = {time(NULL) - age, 0};
    ck_assert(!truncate(path, bytes) &&
              !utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, 0));
    return path;
}

START_TEST(the_cache_keeps_what_was_used_last_and_no_stale_drafts)
{
    setenv("XDG_CACHE_HOME", test_temporary(""), 1);
    unsetenv("FITCL_CACHE");
    ck_assert(fitcl_cache_store((fitcl_cache_key){1, 1}, "tuned", "a", 1));
#define KEY "0123456789abcdef0123456789abcde"
    const char *kept[] = {plant(KEY "0.program", 100 << 20, 10),
                          plant(KEY "1.program", 100 << 20, 20),
                          plant(KEY "2.program.AbCdEf", 9, 1), plant("notes.txt", 300 << 20, 9000)};
    const char *gone[] = {plant(KEY "3.program", 100 << 20, 30),
                          plant(KEY "4.program.AbCdEf", 9, 9000)};
    ck_assert(fitcl_cache_store((fitcl_cache_key){2, 2}, "tuned", "b", 1));
    for (size_t i = 0; i < 4; i++)
        ck_assert(access(kept[i], F_OK) == 0 && access(gone[i / 2], F_OK) != 0);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *caches = test_case(suite, "caches", "");
    tcase_add_test(caches, the_cache_keeps_what_was_used_last_and_no_stale_drafts);
    TCase *threads = test_case(suite, "threads", "");
    tcase_add_test(threads, a_forked_child_is_refused_at_once_and_the_parent_goes_on);
    if (!test_can_multiply_devices("a guest on PoCL"))
        return;
    tcase_add_loop_test(threads, a_child_scores_if_the_parent_had_started_no_threads, 0, 2);
    tcase_add_loop_test(threads, openmp_does_not_confine_the_runtime_but_the_program_can, 0, 3);
    tcase_add_test(caches, without_a_home_the_library_names_the_cache_and_the_command_works);
    /* A sanitizer has its own ideas of these. */
    TCase *rough = test_case(suite, "rough", "slow");
    tcase_add_test(rough, a_thread_with_a_small_stack_can_create_and_score);
    tcase_add_loop_test(rough, the_programs_handlers_keep_running, 0, 2);
    tcase_add_test_raise_signal(rough, without_a_handler_its_own_division_by_zero_ends_it, SIGFPE);
    tcase_add_loop_test(rough, files_of_the_runtimes_cache_that_were_cut_short_are_made_again, 0,
                        2);
}
