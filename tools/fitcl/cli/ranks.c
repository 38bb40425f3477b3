#include "cli/ranks.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char SIBLING[] = "fitcl-mpi";

static const ranks_backend *backend;

/* Returns only when it fails. */
static void hand_over(const cli_call *call, fitcl_error *error)
{
    char path[PATH_MAX + sizeof SIBLING] = "";
    char *slash = readlink("/proc/self/exe", path, PATH_MAX) > 0 ? strrchr(path, '/') : NULL;
    memcpy(slash ? slash + 1 : path, SIBLING, sizeof SIBLING);

    size_t count = 0;
    while (call->arguments[count])
        count++;
    const char **arguments = calloc(count + 3, sizeof *arguments);
    if (!arguments) {
        fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory");
        return;
    }
    arguments[0] = path;
    arguments[1] = call->command->name;
    memcpy(arguments + 2, call->arguments, count * sizeof *arguments);
    execvp(path, (char *const *)arguments);
    if (errno == ENOENT)
        fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                   "--mpi needs %s, which is not there: install the package fitcl-mpi, or install "
                   "MPI (Debian: libopenmpi-dev) and build fitcl with -Dmpi=enabled",
                   path);
    else
        fitcl_fail(error, FITCL_ERROR_FILE, "cannot run %s: %s", path, strerror(errno));
    free(arguments);
}

bool ranks_begin(cli_call *call)
{
    backend = &ranks_on_mpi;
    if (backend)
        return backend->begin(call);
    fitcl_error error;
    hand_over(call, &error);
    call->status = cli_fail(&error);
    return false;
}

fitcl_evaluator *ranks_evaluator(cli_call *call, fitcl_options *options, fitcl_error *error)
{
    return backend ? backend->evaluator(call, options, error)
                   : problem_evaluator(&call->problem, options, error);
}

fitcl_status ranks_evolution(cli_call *call, evolution *run, fitcl_options options,
                             fitcl_error *error)
{
    return backend ? backend->evolution(call, run, options, error)
                   : evolution_start(run, &call->problem, options, error);
}

int ranks_end(int status)
{
    if (backend)
        backend->end(status);
    return status;
}
