/* fitcl problems */
#include "cli/cli.h"

#include <stdio.h>

static int run(cli_call *call)
{
    enum { INDENT = 14 };
    const cli_flag flags[] = {FLAGS_END};
    if (!cli_parse(call, flags))
        return call->status;
    fitcl_error error;
    const fitcl_registry *registry = problem_registry(&error);
    if (!registry)
        return cli_fail(&error);
    const fitcl_descriptor *entry;
    for (size_t index = 0; (entry = fitcl_registry_at(registry, index)); index++) {
        const problem_kind *kind = entry->user;
        printf("%s\n", kind->name);
        cli_print_wrapped(kind->instance, printf("    instance"), INDENT);
        cli_print_wrapped(kind->genome, printf("    genome"), INDENT);
        cli_print_wrapped(kind->columns, printf("    columns"), INDENT);
    }
    return CLI_SUCCESS;
}

const cli_command command_problems = {
    .name = "problems",
    .summary = "list the built-in problems with their genomes and columns",
    .usage = "fitcl problems\n",
    .examples = "fitcl problems | grep -A3 knapsack\n",
    .run = run,
};
