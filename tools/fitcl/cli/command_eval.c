/* fitcl eval */
#include "cli/cli.h"

#include "base/checked.h"
#include "base/clock.h"
#include "cli/population.h"
#include "cli/ranks.h"
#include "cli/stats.h"
#include "formats/npy.h"
#include "formats/number.h"
#include "formats/output.h"
#include "problems/fitness_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { REPEAT_LIMIT = 10000000, CHECK_SAMPLE = 256 };

typedef struct eval_job {
    cli_call *call;
    const char *population_path, *output_path, *non_finite;
    size_t repeat;
    bool dedup, mpi, check, has_tolerance;
    double tolerance;

    fitcl_options options;
    population_file population;
    fitcl_evaluator *evaluator;
    fitcl_batch batch;
    cJSON *stats;
} eval_job;

static bool parse_flags(eval_job *job)
{
    const cli_flag flags[] = {
        FLAG("--population", "FILE",
             "read a genome from each row of this text or .npy file; - is standard input",
             .text = &job->population_path, .input = true, .table = true, .required = true),
        FLAG("--output", "FILE", "write the scores here; a name that ends in .npy gives an array",
             .text = &job->output_path, .output = true),
        FLAG("--repeat", "N", "time N whole evaluations after one warm-up; see --stats",
             .count = &job->repeat, .minimum = 1, .maximum = REPEAT_LIMIT),
        FLAG("--dedup", NULL, "score equal genomes once", .on = &job->dedup),
        FLAG("--mpi", NULL, "under mpirun, spread the work over the ranks; rank 0 prints",
             .on = &job->mpi),
        FLAG("--non-finite", "keep|fail|VALUE",
             "keep a score that is nan or infinite, fail on it, or replace it; the default is keep",
             .text = &job->non_finite),
        FLAG("--check", NULL,
             "score a sample with the native build of --fitness too, and report the worst "
             "difference",
             .on = &job->check),
        FLAG("--tolerance", "RELATIVE", "do as --check does, and fail beyond this difference",
             .real = &job->tolerance, .given = &job->has_tolerance),
        FLAGS_END,
    };
    if (!cli_parse(job->call, flags))
        return false;
    job->check |= job->has_tolerance;
    const char *mistake = job->check && job->call->request.name ? "--check is only for --fitness"
                          : job->tolerance < 0                  ? "--tolerance must not be negative"
                                                                : NULL;
    if (mistake)
        job->call->status = cli_usage(job->call, "%s", mistake);
    return !mistake;
}

static fitcl_status choose_policy(const char *text, fitcl_options *options, fitcl_error *error)
{
    if (strcmp(text, "fail") == 0)
        options->non_finite = FITCL_NON_FINITE_FAIL;
    else if (number_parse_real(span_of(text), '.', &options->replacement))
        options->non_finite = FITCL_NON_FINITE_REPLACE;
    else if (strcmp(text, "keep") != 0)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "--non-finite takes keep, fail or a number, not \"%s\"", text);
    return FITCL_OK;
}

/* All that can be wrong with the command line or the files, and then the devices. */
static bool prepare(eval_job *job)
{
    cli_call *call = job->call;
    fitcl_error error;
    fitcl_options policy = {0};
    if (!parse_flags(job) || (job->mpi && !ranks_begin(call)) ||
        !cli_accept(call, choose_policy(job->non_finite, &policy, &error), &error) ||
        !cli_open_problem(call))
        return false;
    fitcl_status status = population_read(&job->population, job->population_path, &call->problem,
                                          call->genes, call->precision, NULL, &error);
    if (!cli_accept(call, status, &error) || !cli_options(call, &job->options))
        return false;
    job->options.non_finite = policy.non_finite;
    job->options.replacement = policy.replacement;
    if (call->request.fitness)
        fitness_file_set_faults(&call->problem, &job->options);
    job->options.remove_duplicates = job->dedup;
    /* The repeats stand for the batches of a long run. */
    job->options.expected_seconds = job->repeat ? INFINITY : 0;
    job->batch = *FITCL_BATCH(.genomes = job->population.genomes, .count = job->population.count,
                              .offsets = job->population.offsets);
    return true;
}

/* Each evaluation is generation 0, so that random draws do not depend on --repeat. */
static fitcl_status evaluate_once(const eval_job *job, double *seconds, fitcl_error *error)
{
    fitcl_evaluator_set_generation(job->evaluator, 0);
    double start = fitcl_now();
    fitcl_status status = fitcl_evaluate(job->evaluator, &job->batch, error);
    *seconds = fitcl_now() - start;
    return status;
}

static fitcl_status evaluate(eval_job *job, fitcl_error *error)
{
    const fitcl_statistics *shape = fitcl_evaluator_statistics(job->evaluator);
    size_t timed = fitcl_max(job->repeat, 1);
    job->batch.fitness = calloc(fitcl_max(job->batch.count, 1),
                                fitcl_type_bytes(shape->fitness_type, shape->fitness_columns));
    double *seconds = calloc(timed, sizeof *seconds);
    fitcl_status status = job->batch.fitness && seconds
                              ? evaluate_once(job, seconds, error)
                              : fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory");
    for (size_t turn = 0; !status && turn < job->repeat; turn++)
        status = evaluate_once(job, &seconds[turn], error);
    if (!status) {
        stats_add_times(job->stats, seconds, timed);
        stats_add_evaluation(job->stats, job->evaluator);
    }
    if (!status && job->repeat)
        stats_tell_median(job->call, seconds, timed, job->batch.count, "individuals");
    free(seconds);
    return status;
}

static void report_difference(const fitcl_difference *worst, bool is_native)
{
    fprintf(stderr, "fitcl: check: %zu of %zu individuals differ between ", worst->different,
            worst->compared);
    if (is_native)
        fputs("fitcl and the native build", stderr);
    else
        fprintf(stderr, "%zu lane%s and the scalar form", worst->lanes,
                worst->lanes == 1 ? "" : "s");
    fputs("; worst difference ", stderr);
    if (worst->different)
        fprintf(stderr, "%.3g relative, %.3g absolute, in row %zu, column %zu: %.17g, not %.17g\n",
                worst->relative, worst->absolute, worst->individual + 1, worst->column + 1,
                worst->value, worst->expected);
    else
        fputs("0\n", stderr);
}

static fitcl_status check_sample(const eval_job *job, fitcl_error *error)
{
    fitcl_function function = fitness_file_function(&job->call->problem);
    fitcl_difference worst = FITCL_INIT(worst);
    fitcl_options options = job->options;
    options.log = NULL; /* what there is to say about the function has been said */
    fitcl_status status =
        fitcl_compare_native(&options, &function, &job->batch, CHECK_SAMPLE, &worst, error);
    const bool is_native = status != FITCL_ERROR_UNSUPPORTED;
    if (!is_native) {
        problem_note(&job->call->problem, "there is no native build to compare with: %s",
                     error->message);
        status = fitcl_compare_forms(&options, &function, &job->batch, CHECK_SAMPLE, &worst, error);
    }
    if (status)
        return status;
    report_difference(&worst, is_native);
    cJSON *check = cJSON_AddObjectToObject(job->stats, "check");
    cJSON_AddBoolToObject(check, "native", is_native);
    json_add_count(check, "compared", worst.compared);
    json_add_count(check, "different", worst.different);
    json_add_real(check, "relative", worst.relative);
    json_add_real(check, "absolute", worst.absolute);
    if (job->has_tolerance && worst.relative > job->tolerance)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "the difference is beyond --tolerance %g",
                          job->tolerance);
    return FITCL_OK;
}

static fitcl_status write_scores(const eval_job *job, fitcl_error *error)
{
    const fitcl_statistics *shape = fitcl_evaluator_statistics(job->evaluator);
    fitcl_type type = shape->fitness_type;
    size_t rows = job->batch.count, columns = shape->fitness_columns;
    if (npy_is_name(job->output_path)) {
        npy_array array = columns > 1 ? npy_matrix(type, job->batch.fitness, rows, columns)
                                      : npy_vector(type, job->batch.fitness, rows);
        return npy_write(job->output_path, &array, error);
    }
    output_file file;
    fitcl_status status = output_open(&file, job->output_path, error);
    if (status)
        return status;
    number_print_rows(file.stream, type, job->batch.fitness, rows, columns, '\t');
    return output_commit(&file, error);
}

static int score(eval_job *job)
{
    fitcl_error error;
    job->evaluator = ranks_evaluator(job->call, &job->options, &error);
    if (!job->evaluator)
        return cli_fail(&error);
    job->stats = cJSON_CreateObject();
    if (evaluate(job, &error) || (job->check && check_sample(job, &error)) ||
        write_scores(job, &error)) {
        cJSON_Delete(job->stats);
        return cli_fail(&error);
    }
    return stats_write(job->call, job->stats);
}

static int run(cli_call *call)
{
    eval_job job = {.call = call, .output_path = "-", .non_finite = "keep"};
    int status = prepare(&job) ? score(&job) : call->status;
    fitcl_evaluator_destroy(job.evaluator);
    population_free(&job.population);
    free(job.batch.fitness);
    return ranks_end(status);
}

const cli_command command_eval = {
    .name = "eval",
    .summary = "score the genomes of a file",
    .usage = "fitcl eval PROBLEM --population FILE [FLAG]...\n",
    .details = "It prints a line per individual in input order, with tabs between the columns\n"
               "and enough digits to read each number back exactly.\n"
               "A TSPLIB tour and a QAPLIB .sln are populations of one. In other files,\n"
               "permutations count from 0.\n",
    .examples = "echo 1,2,3 | fitcl eval --problem sphere --population -\n"
                "fitcl eval --problem tsp --instance berlin52.tsp --population tours.csv\n"
                "fitcl eval --fitness model.c --data xy=points.csv \\\n"
                "           --population genomes.npy --output scores.txt\n",
    .takes_problem = true,
    .run = run,
};
