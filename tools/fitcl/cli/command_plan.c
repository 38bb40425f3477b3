/* fitcl plan */
#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>

static int print_plan(fitcl_evaluator *evaluator, size_t size)
{
    size_t capacity = fitcl_evaluator_describe(evaluator, size, NULL, 0) + 1;
    char *text = malloc(capacity);
    if (!text) {
        fitcl_error error;
        fitcl_fail(&error, FITCL_ERROR_MEMORY, "out of host memory");
        return cli_fail(&error);
    }
    fitcl_evaluator_describe(evaluator, size, text, capacity);
    fputs(text, stdout);
    free(text);
    return CLI_SUCCESS;
}

static int run(cli_call *call)
{
    size_t size = 0;
    const cli_flag flags[] = {
        FLAG("--size", "N", "plan for a population of N individuals", .count = &size, .minimum = 1,
             .maximum = UINT32_MAX, .required = true),
        FLAGS_END,
    };
    fitcl_options options;
    if (!cli_parse(call, flags) || !cli_open_problem(call) || !cli_shape_problem(call) ||
        !cli_options(call, &options))
        return call->status;
    fitcl_error error;
    fitcl_evaluator *evaluator = problem_evaluator(&call->problem, &options, &error);
    if (!evaluator)
        return cli_fail(&error);
    int status = print_plan(evaluator, size);
    fitcl_evaluator_destroy(evaluator);
    return status;
}

const cli_command command_plan = {
    .name = "plan",
    .summary = "show the launches chosen on each device, and why",
    .usage = "fitcl plan PROBLEM --size N\n",
    .details = "The kernels are compiled, but nothing is scored.\n",
    .examples = "fitcl plan --problem rastrigin --genes 128 --size 65536\n"
                "fitcl plan --fitness model.c --data xy=points.csv --genes 4 --size 1000\n",
    .takes_problem = true,
    .run = run,
};
