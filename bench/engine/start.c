/*
 * From the start of a process to its first scores: a fitness function through fitcl, beside a bare
 * OpenCL program that loads one binary. A cold start has neither fitcl's cache nor the runtime's.
 */
#include "engine.h"

#include "squares_function.c.h"

#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 64, GENES = 4 };

static char folder[] = "/tmp/fitcl-bench-XXXXXX";

int first_score(const char *how, const char *binary_path)
{
    workload made = workload_make(COUNT, GENES);
    if (strcmp(how, "bare") == 0) {
        bare opened = bare_open(&made, COUNT, binary_path);
        bare_run(&opened);
    } else {
        fitcl_error error;
        made.evaluator = fitcl_evaluator_from_function(
            NULL, FITCL_FUNCTION(.source = squares_function_c, .genes = GENES), &error);
        bench_require(made.evaluator, &error);
        workload_run(&made);
    }
    workload_check(&made);
    _exit(0); /* what comes after the first score is not timed */
}

static void start_process(void *user)
{
    static int cold_starts;
    const char *how = user;
    char cache[64], binary[64];
    snprintf(cache, sizeof cache, "%s/cache-%d", folder,
             strcmp(how, "cold") == 0 ? ++cold_starts : 0);
    snprintf(binary, sizeof binary, "%s/bare.bin", folder);
    const char *variables[] = {"XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
        setenv(variables[i], cache, 1);
    const char *arguments[] = {"/proc/self/exe", "--first-score", how, binary, NULL};
    pid_t child;
    int status = 1;
    if (posix_spawn(&child, arguments[0], NULL, NULL, (char *const *)arguments, environ) ||
        waitpid(child, &status, 0) < 0 || status)
        exit(1);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void bench_start(void)
{
    printf("start: from a new process to its first scores\n");
    if (!mkdtemp(folder)) {
        perror(folder);
        exit(1);
    }
    bench_contender contenders[] = {
        {.name = "fitcl, warm cache", .run = start_process, .user = "warm"},
        {.name = "bare program with a binary", .run = start_process, .user = "bare"},
        {.name = "fitcl, cold cache", .run = start_process, .user = "cold"}};
    bench_race(contenders, 2, 21);
    bench_race(contenders + 2, 1, 3);
    printf("  warm start over the bare program: %.2fx (at most 1.25x)\n",
           contenders[0].seconds / contenders[1].seconds);
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
