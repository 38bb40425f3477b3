/* The fitcl command: finds the subcommand, runs it and cleans up after it. */
#include "cli/cli.h"

#include "base/checked.h"
#include "base/clock.h"
#include "cli/stats.h"
#include "cli/suggest.h"
#include "formats/output.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

extern const cli_command command_devices, command_problems, command_eval, command_evolve,
    command_rle, command_occupancy, command_plan, command_tune;

static const cli_command *const commands[] = {
    &command_devices, &command_problems,  &command_eval, &command_evolve,
    &command_rle,     &command_occupancy, &command_plan, &command_tune,
};

static void print_overview(void)
{
    puts("fitcl: score populations of a genetic algorithm on OpenCL devices\n\n"
         "Usage:\n  fitcl COMMAND [FLAG]...\n  fitcl COMMAND --help\n  fitcl --version\n\n"
         "Commands:");
    for (size_t index = 0; index < FITCL_COUNT_OF(commands); index++)
        cli_print_wrapped(commands[index]->summary, printf("  %s", commands[index]->name), 14);
    puts("\nExamples:\n"
         "  echo 1,2,3 | fitcl eval --problem sphere --population -\n"
         "  fitcl eval --fitness model.c --data xy=points.csv --population genomes.npy\n"
         "  fitcl evolve --problem tsp --instance berlin52.tsp --time-limit 5\n\n"
         "Results go to standard output and all else to standard error.\n"
         "The exit status is 0, 1 for a failure, or 2 for wrong usage.");
}

static int run_command(cli_call *call)
{
    double start = fitcl_now();
    int status = call->command->run(call);
    if (status != CLI_SUCCESS || !call->stats_path || call->stats_written)
        return status;
    cJSON *stats = cJSON_CreateObject();
    json_add_real(stats, "seconds", fitcl_now() - start);
    return stats_write(call, stats);
}

static int dispatch(cli_call *call, const char *name)
{
    suggestion guess = {.typed = name};
    for (size_t index = 0; index < FITCL_COUNT_OF(commands); index++) {
        if (strcmp(commands[index]->name, name) == 0) {
            call->command = commands[index];
            return run_command(call);
        }
        suggestion_offer(&guess, commands[index]->name);
    }
    suggestion_offer(&guess, "--help");
    suggestion_offer(&guess, "--version");
    if (name[0] == '-' && !guess.text[0])
        return cli_usage(call, "a command must come before %s", name);
    return cli_usage(call, "unknown command \"%s\"%s", name, guess.text);
}

static int run(cli_call *call, char **arguments)
{
    const char *name = arguments[0];
    if (!name)
        return cli_usage(call, "a command is missing, such as eval, evolve or devices");
    if (strcmp(name, "--version") == 0) {
        printf("fitcl %s\n", fitcl_version());
        return CLI_SUCCESS;
    }
    if (strcmp(name, "--help") != 0 && strcmp(name, "-h") != 0 && strcmp(name, "help") != 0) {
        call->arguments = arguments + 1;
        return dispatch(call, name);
    }
    if (!arguments[1]) {
        print_overview();
        return CLI_SUCCESS;
    }
    static char help[] = "--help";
    static char *only_help[] = {help, NULL};
    call->arguments = only_help;
    return dispatch(call, arguments[1]);
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN); /* so that a file size limit is an error like a full disk */
    fitcl_prepare_process();
    json_watch_allocations();
    input_note = cli_note;

    cli_call call = {0};
    int status = run(&call, argv + (argc > 0));
    fitcl_error error;
    if (status == CLI_SUCCESS && output_write("-", NULL, 0, &error))
        status = cli_fail(&error);

    problem_close(&call.problem);
    fitcl_devices_destroy(call.devices);
    for (size_t index = 0; index < call.request.table_count; index++)
        free(call.request.tables[index].path);
    free(call.request.tables);
    free(call.fitness.items);
    free(call.defines.items);
    free(call.folders.items);
    free(call.data.items);
    free(call.header.items);
    free(call.skip_rows.items);
    free(call.skip_columns.items);
    return status;
}
