/* On a CPU a fitness function runs in this process, so an index without a guard can be a crash of
 * the command. */
#include "cli/cli.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static void explain(int number)
{
    static const char message[] =
        "fitcl: crashed on a bad memory access. The usual cause is an index in the fitness "
        "function that leaves its table, which has no guard under --unchecked or where the source "
        "runs as written\n";
    static atomic_flag told = ATOMIC_FLAG_INIT;
    (void)number;
    /* Several threads tend to fault at once. The first one speaks, and ends them all. */
    while (atomic_flag_test_and_set(&told))
        pause();
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    _exit(CLI_FAILURE);
}

void cli_explain_crashes(void)
{
    const struct sigaction action = {.sa_handler = explain};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}
