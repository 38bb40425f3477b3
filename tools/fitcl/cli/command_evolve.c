/* fitcl evolve */
#include "cli/cli.h"

#include "base/checked.h"
#include "base/clock.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/ranks.h"
#include "cli/stats.h"
#include "evolve/best.h"
#include "evolve/checkpoint.h"
#include "evolve/evolve.h"
#include "evolve/plot.h"
#include "formats/npy.h"
#include "formats/output.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_GENERATIONS = 1000, DEFAULT_TARGET_GENERATIONS = 20000 };
/* Checkpoints come this often, or so seldom that writing them takes only that share of the time. */
static const double CHECKPOINT_SECONDS = 1, CHECKPOINT_SHARE = 0.02;
/* Each look lets the devices run dry, so it comes after so many generations, within these times. */
static const double LOOK_GENERATIONS = 10, SHORTEST_LOOK = 0.1, LONGEST_LOOK = 1;

typedef struct evolve_job {
    cli_call *call;
    size_t size, islands;
    int method; /* an evolve_method less one */
    bool maximize, mpi, watching;
    evolve_goal goal;
    bool generations_given;
    const char *best, *plot, *checkpoint, *resume;

    evolution run;
    double seconds;
    const char *ending;
} evolve_job;

static bool parse(evolve_job *job)
{
    const cli_flag flags[] = {
        FLAG("--size", "N", "members of each island; the default suits the problem",
             .count = &job->size, .minimum = EVOLVE_LEAST_SIZE, .maximum = EVOLVE_MOST_SIZE),
        FLAG("--islands", "N",
             "populations that evolve apart, spread over the devices, and exchange their best",
             .count = &job->islands, .minimum = 1, .maximum = EVOLVE_MOST_ISLANDS),
        FLAG("--mpi", NULL, "under mpirun: spread the islands over the ranks; rank 0 prints",
             .on = &job->mpi),
        FLAG("--method", "ga|de",
             "genetic algorithm, or differential evolution, the default for numeric genes",
             .choice = &job->method),
        FLAG("--maximize", NULL, "seek the highest score of a --fitness file",
             .on = &job->maximize),
        FLAG("--generations", "N",
             "stop after generation N; default 1000, with --target 20000, with --time-limit none",
             .word = &job->goal.generations, .given = &job->generations_given),
        FLAG("--target", "VALUE", "stop at a feasible score that is as good",
             .real = &job->goal.target),
        FLAG("--time-limit", "SECONDS", "stop after that long, not counting the start-up",
             .real = &job->goal.seconds, .positive = true),
        FLAG("--best", "FILE", "write the best genome, as a row of text or as .npy",
             .text = &job->best, .output = true),
        FLAG("--plot", "FILE.svg", "draw the convergence, and the best tour or grid",
             .text = &job->plot, .output = true),
        FLAG("--checkpoint", "FILE", "save the run every second or so, and at its end",
             .text = &job->checkpoint, .output = true, .may_replace = "--resume"),
        FLAG("--resume", "FILE", "go on from a checkpoint, with its seed and settings",
             .text = &job->resume, .input = true),
        FLAGS_END,
    };
    return cli_parse(job->call, flags);
}

static bool refuse(cli_call *call, const char *message)
{
    call->status = cli_usage(call, "%s", message);
    return false;
}

static bool open_problem(const evolve_job *job)
{
    cli_call *call = job->call;
    if (job->checkpoint && strcmp(job->checkpoint, "-") == 0)
        return refuse(call, "--checkpoint needs a file, as it is written again and again");
    if (job->maximize && !call->request.fitness)
        return refuse(call, "--maximize is only for --fitness");
    if (!cli_open_problem(call))
        return false;
    if (job->maximize)
        problem_maximize(&call->problem);
    genome_kind genome = call->problem.genome;
    if (call->bounds_given && genome != GENOME_REALS)
        return refuse(call, "--bounds is only for numeric genes");
    return true;
}

static bool plan_run(const evolve_job *job, evolve_state *state, evolve_settings settings)
{
    cli_call *call = job->call;
    if (job->size)
        settings.size = job->size;
    if (job->islands)
        settings.islands = job->islands;
    if (job->method >= 0)
        settings.method = (evolve_method)(job->method + 1);
    if (call->seed_given)
        settings.seed = call->seed;
    if (call->bounds_given || !job->resume) {
        settings.low = call->problem.low;
        settings.high = call->problem.high;
    }
    fitcl_error error;
    return cli_accept(call, evolve_state_plan(state, &call->problem, settings, &error), &error);
}

/* A setting may be given again, but one that differs would make it another run. */
static bool check_settings_repeat(const evolve_job *job)
{
    const evolve_settings *saved = &job->run.state.settings;
    evolve_state asked;
    if (!plan_run(job, &asked, *saved))
        return false;
    char held[96] = "";
    if (asked.settings.size != saved->size)
        snprintf(held, sizeof held, "--size %zu", saved->size);
    else if (asked.settings.islands != saved->islands)
        snprintf(held, sizeof held, "--islands %zu", saved->islands);
    else if (asked.settings.seed != saved->seed)
        snprintf(held, sizeof held, "--seed %llu", (unsigned long long)saved->seed);
    else if (asked.settings.method != saved->method)
        snprintf(held, sizeof held, "--method %s", saved->method == EVOLVE_GENETIC ? "ga" : "de");
    else if (asked.settings.low != saved->low || asked.settings.high != saved->high)
        snprintf(held, sizeof held, "--bounds %g,%g", saved->low, saved->high);
    if (held[0])
        job->call->status = cli_usage(
            job->call, "checkpoint %s was made with %s, which cannot change", job->resume, held);
    return !held[0];
}

static bool resume_run(evolve_job *job)
{
    cli_call *call = job->call;
    evolve_state *state = &job->run.state;
    fitcl_error error;
    fitcl_status status = checkpoint_read(state, job->resume, &error);
    if (!status)
        status = checkpoint_check_problem(state, &call->problem, job->resume, &error);
    if (!cli_accept(call, status, &error))
        return false;
    if (!call->genes && !call->problem.genes)
        call->genes = state->genes;
    bool real = state->gene_type == FITCL_F32 || state->gene_type == FITCL_F64;
    if (!call->precision && real)
        call->precision = state->gene_type;
    return cli_shape_problem(call) &&
           cli_accept(call, checkpoint_check_content(state, &call->problem, job->resume, &error),
                      &error) &&
           check_settings_repeat(job);
}

/* Without a goal of its own, a resumed run keeps that of its checkpoint. */
static void set_goal(evolve_job *job)
{
    evolve_goal goal = job->goal;
    const problem *subject = &job->call->problem;
    if (job->resume && !job->generations_given && isnan(goal.target) && isinf(goal.seconds))
        return;
    if (!job->generations_given) {
        if (isinf(goal.seconds))
            goal.generations =
                isnan(goal.target) ? DEFAULT_GENERATIONS : DEFAULT_TARGET_GENERATIONS;
        if (isnan(goal.target) && subject->has_perfect_score && subject->genome == GENOME_BITS)
            goal.target = 0;
    }
    job->run.state.goal = goal;
}

/* Why the run ends here, or NULL. */
static const char *ending_of(const evolve_job *job)
{
    const evolve_state *state = &job->run.state;
    const char *limit = state->generation >= state->goal.generations ? "done"
                        : job->seconds >= state->goal.seconds        ? "time is up"
                        : interrupt_requested()                      ? "interrupted"
                                                                     : NULL;
    bool reached = limit ? ranking_reaches(&job->run.order, state->best, state->goal.target)
                         : evolution_is_at_target(&job->run);
    return reached ? "target reached" : limit;
}

static fitcl_status save(evolve_job *job, fitcl_error *error)
{
    fitcl_status status = evolution_fetch(&job->run, job->checkpoint != NULL, error);
    return status || !job->checkpoint ? status
                                      : checkpoint_write(&job->run.state, job->checkpoint, error);
}

/* Sets job->ending unless the run itself breaks: then there is nothing left to report. */
static fitcl_status search(evolve_job *job, fitcl_error *error)
{
    evolution *run = &job->run;
    fitcl_status status = run->scored ? FITCL_OK : evolution_advance(run, 0, error);
    if (!status)
        status = save(job, error);
    if (status)
        return status;

    progress_line line = progress_start(run->state.generation);
    double start = fitcl_now(), next_save = CHECKPOINT_SECONDS;
    while (!status && !(job->ending = ending_of(job))) {
        progress_update(&line, &run->state, job->seconds);
        if (job->checkpoint && job->seconds >= next_save) {
            if ((status = save(job, error))) {
                job->ending = "stopped";
                break;
            }
            double spent = fitcl_now() - start - job->seconds;
            next_save = job->seconds + fmax(CHECKPOINT_SECONDS, spent / CHECKPOINT_SHARE);
        }
        double look = fmin(fmax(LOOK_GENERATIONS * run->pace, SHORTEST_LOOK), LONGEST_LOOK);
        status = evolution_advance(run, fmin(look, run->state.goal.seconds - job->seconds), error);
        job->seconds = fitcl_now() - start;
    }
    progress_finish(&line, &run->state, job->seconds, job->ending ? job->ending : "failed");
    return status ? status : save(job, error);
}

static fitcl_status print_best(FILE *stream, const evolve_job *job, fitcl_error *error)
{
    return best_print_genome(stream, job->run.subject, &job->run.state, npy_is_name(job->best),
                             error);
}

static fitcl_status print_plot(FILE *stream, const evolve_job *job, fitcl_error *error)
{
    return plot_run(stream, job->run.subject, &job->run.state, &job->run.order, error);
}

/* Returns the exit status. Does nothing without a path. */
static int write_file(const evolve_job *job, const char *path,
                      fitcl_status (*print)(FILE *, const evolve_job *, fitcl_error *))
{
    fitcl_error error;
    output_file file = {0};
    bool failed = path && (output_open(&file, path, &error) || print(file.stream, job, &error) ||
                           output_commit(&file, &error));
    output_discard(&file);
    return failed ? cli_fail(&error) : CLI_SUCCESS;
}

/* The evaluator counts a whole stretch, and sees neither the scores nor the other ranks. */
static void add_last_generation(cJSON *stats, const evolution *run)
{
    const evolve_state *state = &run->state;
    fitcl_statistics last = *fitcl_evaluator_statistics(run->evaluator);
    size_t generations = fitcl_max(last.individuals / (run->settled * state->settings.size), 1);
    last.individuals = last.evaluated = run->stride ? evolve_members(state) : 0;
    last.ranks = run->ranks;
    last.non_finite = 0;
    for (size_t number = 0; number < state->settings.islands; number++)
        last.non_finite += state->islands[number].non_finite;
    stats_add_counts(stats, &last, run->evaluator, generations);
    json_add_real(stats, "seconds_median", last.seconds / (double)generations);
}

static int write_stats(const evolve_job *job)
{
    const evolve_state *state = &job->run.state;
    cJSON *stats = cJSON_CreateObject();
    json_add_number(stats, "best", state->score_type, state->best_score, 0);
    cJSON_AddBoolToObject(stats, "feasible", !state->best.violation);
    json_add_count(stats, "best_generation", state->best.born);
    json_add_count(stats, "generations", state->generation);
    json_add_real(stats, "seconds", job->seconds);
    json_add_text(stats, "ending", job->ending);
    json_add_text(stats, "method", state->settings.method == EVOLVE_GENETIC ? "ga" : "de");
    json_add_count(stats, "size", state->settings.size);
    json_add_count(stats, "islands", state->settings.islands);
    json_add_count(stats, "seed", state->settings.seed);
    add_last_generation(stats, &job->run);
    return stats_write(job->call, stats);
}

/* One file that cannot be written does not cost the others. */
static int report(evolve_job *job)
{
    const evolve_state *state = &job->run.state;
    fitcl_error error;
    fitcl_status status = evolution_fetch(&job->run, false, &error);
    if (!status && state->best.violation == STANDING_NON_FINITE)
        status = fitcl_fail(&error, FITCL_ERROR_NON_FINITE,
                            "no individual had a finite score: check the fitness and its bounds");
    if (status)
        return cli_fail(&error);
    if (state->best.violation)
        cli_note("no individual was feasible; this one came closest", NULL);
    if (state->genome == GENOME_PROGRAM && isatty(STDERR_FILENO))
        symbolic_write_formula(stderr, evolve_program(state, state->best_genome),
                               symbolic_variables_of(job->run.subject));
    int failed = write_file(job, job->best, print_best);
    failed |= write_file(job, job->plot, print_plot);
    failed |= write_stats(job);
    best_print_score(stdout, state);
    return failed;
}

static int evolve(evolve_job *job)
{
    cli_call *call = job->call;
    fitcl_options options;
    fitcl_error error;
    if (!cli_options(call, &options))
        return call->status;
    if (ranks_evolution(call, &job->run, options, &error))
        return cli_fail(&error);
    int failed = search(job, &error) ? cli_fail(&error) : CLI_SUCCESS;
    return job->ending ? report(job) | failed : failed;
}

static bool watch_interrupts(evolve_job *job)
{
    fitcl_error error;
    job->watching = job->watching || cli_accept(job->call, interrupt_watch(&error), &error);
    return job->watching;
}

static bool prepare(evolve_job *job)
{
    cli_call *call = job->call;
    /* MPI's threads must not get the signals either, and only rank 0 acts on them. */
    if (!parse(job) || (job->mpi && !(watch_interrupts(job) && ranks_begin(call))) ||
        !open_problem(job))
        return false;
    if (call->problem.genome == GENOME_PROGRAM && job->best && npy_is_name(job->best))
        return refuse(call, "a program is written as text: give --best another name than .npy");
    bool ready = job->resume ? resume_run(job)
                             : cli_shape_problem(call) &&
                                   plan_run(job, &job->run.state, (evolve_settings){0});
    if (ready)
        set_goal(job);
    return ready;
}

static int run(cli_call *call)
{
    evolve_job job = {.call = call, .method = -1, .goal = {UINT64_MAX, INFINITY, NAN}};
    if (prepare(&job) && watch_interrupts(&job))
        call->status = evolve(&job);
    if (job.watching)
        interrupt_unwatch();
    evolution_free(&job.run);
    return ranks_end(call->status);
}

const cli_command command_evolve = {
    .name = "evolve",
    .summary = "search for the best genome of a problem",
    .usage = "fitcl evolve PROBLEM [FLAG]...\n",
    .details = "Prints the columns of the best score. Scores are minimised, except for knapsack,\n"
               "and a feasible individual beats any other. Ctrl-C ends the run like a limit does:\n"
               "the best genome, the plot and the checkpoint are written.\n",
    .examples = "fitcl evolve --problem rastrigin --genes 30 --target 1e-3\n"
                "fitcl evolve --problem tsp --instance ch150.tsp --time-limit 5 --plot tour.svg\n"
                "fitcl evolve --fitness model.c --genes 4 --bounds -2,2 --best best.csv\n"
                "fitcl evolve --problem ackley --genes 100 --size 65536 --islands 8\n"
                "fitcl evolve --problem qap --instance tai100b.dat --checkpoint run\n"
                "fitcl evolve --problem qap --instance tai100b.dat --resume run --time-limit 60\n",
    .takes_problem = true,
    .run = run,
};
