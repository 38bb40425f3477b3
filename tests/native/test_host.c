/* How a setup fails, and the hosts in which it must work. */
#include "command.h"

#include <dirent.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADERS "#include <stdio.h>\n#include <stdlib.h>\n"
#define ENTRY "\ndouble fitness(const double *x) { return x[0]; }\n"
#define SCALED                                                                                     \
    HEADERS "static double scale;\n"                                                               \
            "void setup(void) { fscanf(fopen(\"scale.txt\", \"r\"), \"%lf\", &scale);\n"           \
            "    fputs(\"x\", fopen(\"runs\", \"a\")); printf(\"read %g\\n\", scale); }\n"         \
            "double fitness(const double *x) { return scale * x[0] * x[0]; }\n"

static size_t entries_in(const char *path)
{
    size_t count = 0;
    DIR *folder = opendir(path);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count - 2;
}

static void enter_folder(void)
{
    ck_assert(!chdir(test_temporary("")) && !mkdir("-temporary", S_IRWXU));
    test_write_text("scale.txt", "3");
    test_write_text("scaled.c", SCALED);
}

static fitcl_status try_setup(const char *source, const char *name, fitcl_error *error)
{
    void *state = NULL;
    fitcl_status status = fitcl_function_run_setup(
        NULL, FITCL_FUNCTION(.source = source, .path = "own.c", .genes = 1, .setup = name), &state,
        &(size_t){0}, error);
    ck_assert(!status != !state);
    free(state);
    return status;
}

static const struct {
    const char *source;
    fitcl_status status;
    const char *message;
} failures[] = {
    {HEADERS "void setup(void) { puts(\"no file\"); exit(0); }" ENTRY, FITCL_ERROR_FAULT,
     "the setup setup() exited with status 0, after printing:\nno file"},
    {HEADERS "int *none; void setup(void) { printf(\"so far\"); *none = 1; }" ENTRY,
     FITCL_ERROR_FAULT, "crashed (Segmentation fault), after printing:\nso far"},
    {HEADERS
     "void setup(void) { for (int i = 0; i < 30000; i++) printf(\"%40d\\n\", i); abort(); }" ENTRY,
     FITCL_ERROR_FAULT, "  29999"},
    {HEADERS "void *twice; void setup(void) { free(twice = malloc(1)); free(twice); }" ENTRY,
     FITCL_ERROR_FAULT, "was freed before"},
    {"void missing(void); void setup(void) { missing(); }" ENTRY, FITCL_ERROR_FAULT,
     "undefined symbol: missing"},
    {HEADERS "void *vast; void setup(void) { vast = malloc((1 << 30) + 1); }" ENTRY,
     FITCL_ERROR_LIMIT, "limit of 1024 MiB"},
    {"\nvoid setup(void) { nothing = 1; }" ENTRY, FITCL_ERROR_BUILD, "own.c:2:"},
    {"void set_up(void) {}" ENTRY, FITCL_ERROR_SIGNATURE, "no file defines a function setup()"},
    {"void setup(int size) {}" ENTRY, FITCL_ERROR_SIGNATURE, "`void setup(void)`"},
    {"void setup(void) {} fit_real fitness(fit_genome g) { return 0; }", FITCL_ERROR_UNSUPPORTED,
     "needs plain C"},
};

START_TEST(a_failure_names_its_cause_and_leaves_nothing)
{
    enter_folder();
    setenv("TMPDIR", "./-temporary", true);
    signal(SIGCHLD, _i % 2 ? SIG_IGN : SIG_DFL);
    const size_t descriptors = entries_in("/proc/self/fd");
    fitcl_error error;
    ck_assert_int_eq(try_setup(failures[_i].source, "setup", &error), failures[_i].status);
    assert_contains(error.message, failures[_i].message);
    ck_assert(entries_in("-temporary") == 0 && entries_in("/proc/self/fd") == descriptors);
}
END_TEST

START_TEST(old_c_builds_under_new_compilers)
{
    fitcl_error error;
    assert_ok(!try_setup("static count; void setup(void) { double *p = &count; count = later(); }"
                         "int later(void) { return 2; }" ENTRY,
                         "setup", &error),
              error);
}
END_TEST

static void *run_in_thread(void *error)
{
    return try_setup(SCALED, "setup", error) ? error : NULL;
}

START_TEST(threads_of_a_daemon_run_setups_at_once)
{
    enter_folder();
    signal(SIGCHLD, SIG_IGN);
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    pthread_t threads[2];
    fitcl_error errors[2];
    for (size_t i = 0; i < 2; i++)
        ck_assert(!pthread_create(&threads[i], NULL, run_in_thread, &errors[i]));
    for (size_t i = 0; i < 2; i++) {
        void *failure;
        pthread_join(threads[i], &failure);
        assert_ok(!failure, errors[i]);
    }
    ck_assert_str_eq(test_read("runs", NULL), "xx");
}
END_TEST

START_TEST(a_state_serves_without_a_compiler)
{
    enter_folder();
    fitcl_error error;
    fitcl_function function = *FITCL_FUNCTION(.path = "scaled.c", .genes = 1, .setup = "setup");
    void *state;
    size_t bytes;
    assert_ok(!fitcl_function_run_setup(NULL, &function, &state, &bytes, &error), error);
    setenv("CC", "no-such-compiler", true);
    ck_assert_ptr_null(fitcl_evaluator_from_function(NULL, &function, &error));
    assert_contains(error.message, "the setup needs a C compiler, but `no-such-compiler`");
    function.state = state;
    function.state_bytes = bytes;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(NULL, &function, &error);
    free(state);
    double score = 0;
    assert_ok(evaluator &&
                  !fitcl_evaluate(
                      evaluator,
                      FITCL_BATCH(.genomes = &(double){2}, .count = 1, .fitness = &score), &error),
              error);
    ck_assert(score == 12);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(odd_names_stay_names_and_the_setup_runs_once)
{
    enter_folder();
    test_write_text("-x.c", SCALED);
    test_write_text("@x $(touch y) \".c",
                    "#include <own.h>\nconst char text[] = TEXT;\nown other;");
    test_write_text("-temporary/own.h", "typedef int own;");
    test_write_text("genomes", "1\n2\n");
    test_process process = RUN_FITCL("eval", "--fitness=-x.c", "--fitness", "@x $(touch y) \".c",
                                     "-I-temporary", "-DTEXT=\"; touch y\"", "--setup", "setup",
                                     "--population", "genomes", "--tolerance", "0");
    assert_prints(process, "3\n12\n");
    assert_contains(process.errors, "the setup printed:\nread 3\n");
    assert_contains(process.errors, "0 of 2 individuals differ between fitcl and the native build");
    ck_assert_str_eq(test_read("runs", NULL), "x");
    ck_assert(access("y", F_OK));
}
END_TEST

START_TEST(a_checkpoint_knows_the_state)
{
#define EVOLVE                                                                                     \
    "evolve --fitness scaled.c --setup setup --genes 1 --bounds 1,2 --size 16 --islands 2 "
    enter_folder();
    ck_assert_int_eq(run_line(EVOLVE "--generations 2 --checkpoint saved", NULL).status, 0);
    ck_assert_str_eq(test_read("runs", NULL), "x");
    ck_assert_int_eq(run_line(EVOLVE "--generations 4 --resume saved", NULL).status, 0);
    test_write_text("scale.txt", "4");
    assert_refused(run_line(EVOLVE "--resume saved", NULL), 1, "the setup has left another state");
}
END_TEST

/* Returns how many units the compiler had to make. */
static size_t score_three_files(const char *expected)
{
    test_write_text("calls", "");
    const test_process process = run_line("eval --fitness a.c b.c --fitness c.c "
                                          "--setup setup --population one.csv",
                                          NULL);
    ck_assert_msg(!process.status, "%s", process.errors);
    ck_assert_str_eq(process.output, expected);
    return strlen(test_read("calls", NULL));
}

START_TEST(only_what_has_changed_is_compiled_again)
{
    enter_folder();
    setenv("FITCL_CACHE", "on", true);
    setenv("XDG_CACHE_HOME", test_temporary("cache"), true);
    test_write_text("counting-cc",
                    "case \"$*\" in *' -E '*) ;; *' -c '*) printf x >>calls ;; esac\n"
                    "exec gcc -isystem system \"$@\"\n");
    setenv("CC", "sh counting-cc", true);
    ck_assert(!mkdir("system", S_IRWXU));
    test_write_text("system/unit.h", "enum { UNIT = 1 };\n");
    test_write_text("one.csv", "1\n");
    test_write_text("a.c", "double scale; double fitness(const double *x) { return scale * *x; }");
    test_write_text("b.c", "#include <unit.h>\nint unit(void) { return UNIT; }");
    test_write_text("c.c", "extern double scale; int unit(void);\n"
                           "void setup(void) { scale = 3 * unit(); }");
    ck_assert_uint_eq(score_three_files("3\n"), 3);
    ck_assert_uint_eq(score_three_files("3\n"), 0);
    test_write_text("system/unit.h", "enum { UNIT = 2 };\n");
    ck_assert_uint_eq(score_three_files("6\n"), 1);
    setenv("CC", "sh counting-cc -O1", true);
    ck_assert_uint_eq(score_three_files("6\n"), 3);

    test_write_text("b.c", "\nint unit(void) { return first; }");
    test_write_text("c.c", "void setup(void) { second = 1; }");
    assert_refused(run_line("eval --fitness a.c --fitness b.c --fitness c.c --setup setup "
                            "--population one.csv",
                            NULL),
                   1, "for the setup: b.c:2:");
}
END_TEST

/* The compiler dies while it writes the file that the pattern names. */
static const char *const halved_files[] = {"*/0.o", "*/guest"};

START_TEST(a_killed_compiler_leaves_nothing_in_the_cache)
{
    enter_folder();
    setenv("FITCL_CACHE", "on", true);
    setenv("XDG_CACHE_HOME", test_temporary("cache"), true);
    test_write_text("dying-cc", "gcc \"$@\" || exit\n"
                                "for made; do :; done\n"
                                "case $made in $HALVED) truncate -s 200 $made; kill -9 $$; esac\n");
    setenv("CC", "sh dying-cc", true);
    setenv("HALVED", halved_files[_i], true);
    fitcl_error error;
    ck_assert_int_eq(try_setup(SCALED, "setup", &error), FITCL_ERROR_BUILD);
    assert_contains(error.message, "cannot build the files for the setup");
    unsetenv("HALVED");
    assert_ok(!try_setup(SCALED, "setup", &error), error);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *setups = test_case(suite, "setups", "");
    tcase_add_loop_test(setups, a_failure_names_its_cause_and_leaves_nothing, 0,
                        sizeof failures / sizeof *failures);
    tcase_add_test(setups, old_c_builds_under_new_compilers);
    tcase_add_test(setups, a_state_serves_without_a_compiler);
    tcase_add_loop_test(setups, a_killed_compiler_leaves_nothing_in_the_cache, 0,
                        sizeof halved_files / sizeof *halved_files);
    tcase_add_test(test_case(suite, "daemon", "threads"), threads_of_a_daemon_run_setups_at_once);
    TCase *command = test_case(suite, "command", "");
    tcase_add_test(command, odd_names_stay_names_and_the_setup_runs_once);
    tcase_add_test(command, a_checkpoint_knows_the_state);
    tcase_add_test(command, only_what_has_changed_is_compiled_again);
}
