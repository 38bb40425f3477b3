/* A run that is watched on a terminal, interrupted or killed. */
#include "evolve_tests.h"

#include "evolve/checkpoint.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The output goes to the temporary file "output". */
static pid_t start(const char *errors, const char *const *words)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, test_temporary("output"),
                                     O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors, O_WRONLY | O_CREAT | O_NOCTTY,
                                     0600);
    pid_t child;
    ck_assert_int_eq(posix_spawn(&child, words[0], &files, NULL, (char *const *)words, environ), 0);
    posix_spawn_file_actions_destroy(&files);
    return child;
}

/* `flags` end with a NULL. */
static pid_t start_evolve(const char *errors, const char *const *flags)
{
    const char *words[24] = {test_build_path("fitcl"), "evolve", RASTRIGIN};
    for (size_t count = 6; *flags; count++)
        words[count] = *flags++;
    return start(errors, words);
}

static int wait_for(pid_t child)
{
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return status;
}

static uint64_t saved_generation(const char *path)
{
    evolve_state state;
    fitcl_error error;
    assert_ok(!checkpoint_read(&state, path, &error), error);
    uint64_t generation = state.generation;
    evolve_state_free(&state);
    return generation;
}

/* Reads the checkpoint over and over, so it must be whole at every one of those moments. */
static void await_checkpoint(pid_t child, const char *path, uint64_t generation)
{
    while (access(path, F_OK) != 0 || saved_generation(path) < generation) {
        ck_assert_int_eq(waitpid(child, NULL, WNOHANG), 0);
        usleep(2000);
    }
}

static void assert_resumes_like_an_unbroken_run(const char *path)
{
    char generations[32];
    snprintf(generations, sizeof generations, "%llu",
             (unsigned long long)saved_generation(path) + 10);
    const char *unbroken = test_temporary("unbroken");
    test_process run =
        run_evolve(WORDS(RASTRIGIN, "--generations", generations), WORDS("--checkpoint", unbroken));
    assert_succeeded(run);
    run = run_evolve(WORDS(RASTRIGIN, "--generations", generations),
                     WORDS("--resume", path, "--checkpoint", path));
    assert_succeeded(run);
    assert_same_file(unbroken, path);
}

START_TEST(an_interrupt_keeps_the_best_and_the_checkpoint)
{
    const char *saved = test_temporary("saved"), *best = test_temporary("best.csv");
    pid_t child = start_evolve(test_temporary("errors"),
                               WORDS("--time-limit", "600", "--checkpoint", saved, "--best", best));
    await_checkpoint(child, saved, 0);
    usleep(20000);
    kill(child, _i ? SIGTERM : SIGINT);
    ck_assert_int_eq(wait_for(child), 0);
    const char *errors = test_read(test_temporary("errors"), NULL);
    ck_assert_msg(!*errors || strstr(errors, "a second Ctrl-C"), "%s", errors);
    test_process scored =
        RUN_FITCL("eval", "--problem", "rastrigin", "--precision", "f32", "--population", best);
    ck_assert_str_eq(scored.output, test_read(test_temporary("output"), NULL));
    assert_resumes_like_an_unbroken_run(saved);
}
END_TEST

START_TEST(a_launch_that_never_ends_takes_a_second_interrupt)
{
    const char *errors = test_write_text("errors", "");
    const char *source = test_write_text(
        "endless.c",
        "float fitness(const float *x) { float v = *x; while (v < 9) v /= 2; return v; }");
    const char *words[] = {test_build_path("fitcl"),
                           "evolve",
                           "--fitness",
                           source,
                           "--genes",
                           "1",
                           "--bounds",
                           "0,1",
                           NULL};
    pid_t child = start(errors, words);
    /* The signal must not come before the command has blocked it. */
    char status[64];
    snprintf(status, sizeof status, "/proc/%d/task", (int)child);
    for (struct stat threads = {0}; threads.st_nlink < 5; usleep(2000))
        ck_assert(waitpid(child, NULL, WNOHANG) == 0 && stat(status, &threads) == 0);
    kill(child, SIGINT);
    while (!strstr(test_read(errors, NULL), "a second Ctrl-C ends the process")) {
        ck_assert_int_eq(waitpid(child, NULL, WNOHANG), 0);
        usleep(50000);
    }
    kill(child, SIGINT);
    ck_assert_int_eq(WEXITSTATUS(wait_for(child)), 128 + SIGINT);
}
END_TEST

START_TEST(a_killed_run_leaves_a_checkpoint_from_its_middle)
{
    const char *saved = test_temporary("saved");
    pid_t child =
        start_evolve(test_temporary("errors"), WORDS("--time-limit", "600", "--checkpoint", saved));
    await_checkpoint(child, saved, 1);
    kill(child, SIGKILL);
    ck_assert(WIFSIGNALED(wait_for(child)));
    assert_resumes_like_an_unbroken_run(saved);
}
END_TEST

START_TEST(a_terminal_shows_progress)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    pid_t child = start_evolve(ptsname(terminal), WORDS("--time-limit", "0.15"));
    ck_assert_int_eq(wait_for(child), 0);
    char shown[4096] = "";
    ssize_t got;
    for (size_t used = 0; (got = read(terminal, shown + used, sizeof shown - 1 - used)) > 0;)
        used += (size_t)got;
    close(terminal);
    assert_contains(shown, "\rgeneration 0  best ");
    assert_contains(shown, " s left");
    assert_contains(shown, " gen/s  time is up after ");
}
END_TEST

void add_process_tests(Suite *suite)
{
    TCase *process = test_case(suite, "process", "");
    tcase_add_loop_test(process, an_interrupt_keeps_the_best_and_the_checkpoint, 0, 2);
    tcase_add_test(process, a_launch_that_never_ends_takes_a_second_interrupt);
    /* A bare chroot has none. */
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal >= 0 && close(terminal) == 0)
        tcase_add_test(process, a_terminal_shows_progress);
    else
        test_skip("a_terminal_shows_progress", "it needs a pseudo-terminal");
    tcase_add_test(test_case(suite, "killed", "slow"),
                   a_killed_run_leaves_a_checkpoint_from_its_middle);
}
