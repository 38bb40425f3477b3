/* Messages, and the way from the shared flags to a problem and its options. */
#include "cli/cli.h"

#include "base/checked.h"
#include "cli/suggest.h"
#include "formats/output.h"
#include "problems/fitness_file.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int cli_fail(const fitcl_error *error)
{
    fprintf(stderr, "fitcl: %s\n", error->message);
    /* The message already has the log's first line. */
    const char *rest = error->log + strcspn(error->log, "\n");
    rest += *rest == '\n';
    size_t length = strlen(rest);
    if (length)
        fprintf(stderr, "%s%s", rest, rest[length - 1] == '\n' ? "" : "\n");
    return CLI_FAILURE;
}

int cli_usage(const cli_call *call, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("fitcl: ", stderr);
    vfprintf(stderr, format, values);
    va_end(values);
    fprintf(stderr, "\nTry \"fitcl %s%s--help\".\n", call->command ? call->command->name : "",
            call->command ? " " : "");
    return CLI_USAGE;
}

bool cli_accept(cli_call *call, fitcl_status status, const fitcl_error *error)
{
    if (status == FITCL_ERROR_INVALID)
        call->status = cli_usage(call, "%s", error->message);
    else if (status)
        call->status = cli_fail(error);
    return !status;
}

void cli_note(const char *message, void *user)
{
    (void)user;
    fprintf(stderr, "fitcl: note: %s\n", message);
}

static fitcl_status check_name(const char *name, fitcl_error *error)
{
    suggestion guess = {.typed = name};
    const fitcl_registry *registry = problem_registry(error);
    if (!registry)
        return FITCL_ERROR_MEMORY;
    if (fitcl_registry_find(registry, name, NULL))
        return FITCL_OK;
    const fitcl_descriptor *entry;
    for (size_t index = 0; (entry = fitcl_registry_at(registry, index)); index++)
        suggestion_offer(&guess, entry->name);
    return fitcl_fail(error, FITCL_ERROR_INVALID, "unknown problem \"%s\"%s", name,
                      guess.text[0] ? guess.text : ": `fitcl problems` lists them");
}

static bool is_among(const char *name, const char *names)
{
    size_t length = strlen(name);
    for (const char *at = names; (at = strstr(at, name)); at += length)
        if ((at == names || at[-1] == ' ') && (at[length] == ',' || !at[length]))
            return true;
    return false;
}

/* A flag that was ignored would leave its user believing in a wrong result. */
static fitcl_status check_flags_apply(const problem_request *request, fitcl_error *error)
{
    const struct {
        bool given;
        const char *flag, *problems; /* NULL for a fitness file */
    } uses[] = {
        {request->index != 0, "--index", "knapsack"},
        {request->column != NULL, "--column", "linear, mlp, symbolic"},
        {request->hidden != 0, "--hidden", "mlp"},
        {request->objectives != 0, "--objectives", "dtlz2"},
        {request->entry != NULL, "--entry", NULL},
        {request->setup != NULL, "--setup", NULL},
        {request->define_count != 0, "-D", NULL},
        {request->folder_count != 0, "-I", NULL},
        {request->faults != NULL, "--faults", NULL},
        {request->unchecked, "--unchecked", NULL},
        {request->data_count != 0, "--data", NULL},
        {request->missing_as_nan, "--missing-as-nan", NULL},
        {request->gene_type != FITCL_TYPE_DEFAULT, "--gene-type", NULL},
    };
    for (size_t index = 0; index < FITCL_COUNT_OF(uses); index++) {
        const char *problems = uses[index].problems;
        if (uses[index].given &&
            (problems ? !request->name || !is_among(request->name, problems) : !request->fitness))
            return fitcl_fail(error, FITCL_ERROR_INVALID, "%s is only for %s%s", uses[index].flag,
                              problems ? "--problem " : "--fitness", problems ? problems : "");
    }
    if (request->fitness && request->instance)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "--instance is only for --problem: --fitness takes --data NAME=FILE");
    return FITCL_OK;
}

/* Finding no device is left for cli_options to report. */
static bool all_lack_fp64(const char *selection)
{
    fitcl_devices *devices = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = selection), NULL);
    bool lack = devices != NULL;
    for (size_t i = 0; lack && i < fitcl_devices_count(devices); i++)
        lack = !fitcl_devices_info(devices, i)->fp64;
    fitcl_devices_destroy(devices);
    return lack;
}

static fitcl_status check_includes_survive(const cli_call *call, fitcl_error *error)
{
    const included_files *includes = &call->problem.includes;
    for (size_t output = 0; output < call->output_count; output++)
        for (size_t i = 0; i < includes->count; i++)
            if (output_same_file(call->outputs[output], includes->paths[i]))
                return fitcl_fail(error, FITCL_ERROR_INVALID,
                                  "%s would be overwritten, but %s includes it",
                                  call->outputs[output], call->request.fitness);
    return FITCL_OK;
}

bool cli_open_problem(cli_call *call)
{
    const problem_request *request = &call->request;
    fitcl_error error;
    fitcl_status status = request->name ? check_name(request->name, &error) : FITCL_OK;
    if (!status && !request->name != !request->fitness)
        status = check_flags_apply(request, &error);
    if (!status)
        status = problem_open(&call->problem, request, &error);
    if (!status)
        status = check_includes_survive(call, &error);
    if (!status && request->name && call->problem.gene_type == FITCL_F64)
        call->problem.lacks_fp64 = all_lack_fp64(call->selection);
    if (!status && request->fitness) {
        fitness_file_set_precision(&call->problem, call->precision);
        cli_explain_crashes();
    }
    return cli_accept(call, status, &error);
}

bool cli_shape_problem(cli_call *call)
{
    fitcl_error error;
    fitcl_status status = problem_shape(&call->problem, call->genes, call->precision, &error);
    if (call->bounds_given) {
        call->problem.low = call->bounds[0];
        call->problem.high = call->bounds[1];
    }
    return cli_accept(call, status, &error);
}

/* A failed build is left to cli_fail, since the library may yet succeed in another way. */
static void print_log(fitcl_log_level level, const char *message, void *user)
{
    if (level == FITCL_LOG_WARNING)
        fprintf(stderr, "fitcl: warning: %s\n", message);
    else if (level == FITCL_LOG_NOTICE && isatty(STDERR_FILENO))
        cli_note(message, user);
}

bool cli_run_setup(cli_call *call)
{
    fitcl_error error;
    return !call->request.setup ||
           cli_accept(call, fitness_file_run_setup(&call->problem, &error), &error);
}

bool cli_prefer_cpu(cli_call *call)
{
    const char *from_environment = getenv("FITCL_DEVICES");
    call->prefers_cpu = true;
    if (call->selection || (from_environment && *from_environment))
        return false;
    fitcl_devices *usual = fitcl_devices_find(NULL, NULL);
    fitcl_devices *cpus = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = "cpu"), NULL);
    if (usual && cpus && fitcl_devices_info(usual, 0)->type != FITCL_DEVICE_CPU)
        call->selection = "cpu";
    fitcl_devices_destroy(usual);
    fitcl_devices_destroy(cpus);
    return call->selection != NULL;
}

bool cli_options(cli_call *call, fitcl_options *options)
{
    fitcl_error error;
    if (!cli_run_setup(call))
        return false;
    if (!call->devices)
        call->devices =
            fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = call->selection), &error);
    *options = *FITCL_OPTIONS(.devices = call->devices, .seed = call->seed,
                              .memory_limit = call->memory_limit, .log = print_log);
    return call->devices || cli_accept(call, error.status, &error);
}
