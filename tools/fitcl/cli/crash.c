/*
 * On a CPU both a fitness function and the runtime's compiler run in this process. The place of a
 * crash tells which of them to blame.
 */
#include "cli/cli.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

#define BAD_INDEX                                                                                  \
    "an index in the fitness function that leaves its table, which has no guard under "            \
    "--unchecked or where the source runs as written"

static const void *failing_instruction(const ucontext_t *context)
{
    const void *address = NULL;
#if defined(__x86_64__)
    memcpy(&address, &context->uc_mcontext.gregs[REG_RIP], sizeof address);
#elif defined(__aarch64__)
    memcpy(&address, &context->uc_mcontext.pc, sizeof address);
#else
    (void)context;
#endif
    return address;
}

/* Without its folder. Empty for code that a runtime has put into memory. */
static const char *file_holding(const void *code)
{
    Dl_info found;
    if (!dladdr(code, &found) || !found.dli_fname)
        return "";
    const char *slash = strrchr(found.dli_fname, '/');
    return slash ? slash + 1 : found.dli_fname;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static void say(const char *text)
{
    ssize_t written = write(STDERR_FILENO, text, strlen(text));
    (void)written;
}

static void explain(int number, siginfo_t *information, void *context)
{
    static atomic_flag told = ATOMIC_FLAG_INIT;
    (void)number, (void)information;
    /* Several threads tend to fault at once. The first one speaks, and ends them all. */
    while (atomic_flag_test_and_set(&told))
        pause();
    const void *place = failing_instruction(context);
    const char *file = file_holding(place);
    /* PoCL names a kernel's file after the kernel. The C library serves kernels and compilers. */
    if (!*file ? place != NULL : starts_with(file, "fit_")) {
        say("fitcl: crashed on a bad memory access. The usual cause is " BAD_INDEX "\n");
    } else if (starts_with(file, "lib") && !starts_with(file, "libc.so")) {
        say("fitcl: the OpenCL runtime crashed in ");
        say(file);
        say(", outside the fitness function. Try another device, or another version of the "
            "runtime\n");
    } else {
        say("fitcl: crashed on a bad memory access. The cause is a fault of the OpenCL runtime or "
            "of fitcl, or else " BAD_INDEX "\n");
    }
    _exit(CLI_FAILURE);
}

void cli_explain_crashes(void)
{
    const struct sigaction action = {.sa_sigaction = explain, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}
