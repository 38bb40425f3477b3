/* fitcl tune */
#include "cli/cli.h"

#include "cli/random_population.h"

#include <stdio.h>

/* `user` points to the device whose heading was printed last. */
static void print_trial(const fitcl_trial *trial, void *user)
{
    const fitcl_device_info **heading = user;
    if (*heading != trial->device)
        printf("device %u: %s\n", trial->device->index, trial->device->name);
    *heading = trial->device;
    const char *settings = trial->settings[0] ? trial->settings : "(nothing to tune)";
    if (trial->rejected)
        printf("  %13s  %s: %s\n", "rejected", settings, trial->rejected);
    else
        printf("  %10.4f ms  %s%s%s\n", 1e3 * trial->seconds, settings,
               trial->untuned ? "  [untuned]" : "", trial->winner ? "  [winner]" : "");
    if (trial->winner && !trial->remembered)
        cli_note("the winner is not remembered: the cache is off or cannot be written", NULL);
}

static int tune(cli_call *call, const fitcl_batch *batch, double seconds)
{
    fitcl_options options;
    if (!cli_options(call, &options))
        return call->status;
    fitcl_error error;
    fitcl_evaluator *evaluator = problem_evaluator(&call->problem, &options, &error);
    if (!evaluator)
        return cli_fail(&error);
    const fitcl_device_info *heading = NULL;
    fitcl_status status = fitcl_tune(
        evaluator, batch, FITCL_TUNING(.seconds = seconds, .report = print_trial, .user = &heading),
        &error);
    fitcl_evaluator_destroy(evaluator);
    return status ? cli_fail(&error) : CLI_SUCCESS;
}

/* Reads the genomes from `path`, or else draws `size` of them. */
static bool get_population(cli_call *call, const char *path, size_t size, population_file *genomes)
{
    fitcl_error error;
    if (!path && !cli_shape_problem(call))
        return false;
    fitcl_status status = path ? population_read(genomes, path, &call->problem, call->genes,
                                                 call->precision, NULL, &error)
                               : population_draw(genomes, &call->problem, size, call->seed, &error);
    return cli_accept(call, status, &error);
}

static int run(cli_call *call)
{
    size_t size = 0;
    const char *path = NULL;
    double seconds = 0;
    const cli_flag flags[] = {
        FLAG("--size", "N", "time this many random individuals", .count = &size, .minimum = 1,
             .maximum = UINT32_MAX),
        FLAG("--population", "FILE", "time these genomes instead", .text = &path, .input = true,
             .table = true),
        FLAG("--time-limit", "SECONDS",
             "take about this long for all devices together; the default is 20", .real = &seconds,
             .positive = true),
        FLAGS_END,
    };
    if (!cli_parse(call, flags))
        return call->status;
    if (!size == !path)
        return cli_usage(call, "give either --size N or --population FILE");
    population_file population = {0};
    if (cli_open_problem(call) && get_population(call, path, size, &population))
        call->status = tune(call,
                            FITCL_BATCH(.genomes = population.genomes, .count = population.count,
                                        .offsets = population.offsets),
                            seconds);
    population_free(&population);
    return call->status;
}

const cli_command command_tune = {
    .name = "tune",
    .summary = "time a problem's settings, and remember the fastest",
    .usage = "fitcl tune PROBLEM --size N [--time-limit SECONDS]\n"
             "fitcl tune PROBLEM --population FILE [--time-limit SECONDS]\n",
    .details =
        "Each device scores the whole population under each setting. Later runs of the same\n"
        "problem on that device take the winner from the cache. Scores stay the same.\n",
    .examples = "fitcl tune --problem rastrigin --genes 128 --size 65536\n"
                "fitcl tune --fitness model.c --genes 4 --bounds 0,2 --size 1000\n",
    .takes_problem = true,
    .run = run,
};
