/* fitcl evolve */
#include "cli/evolve_job.h"

#include "base/clock.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/ranks.h"
#include "evolve/checkpoint.h"
#include "evolve/placement.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* Checkpoints come this often, or so seldom that writing them takes only that share of the time. */
static const double CHECKPOINT_SECONDS = 1, CHECKPOINT_SHARE = 0.02;
/* Each look lets the devices run dry, so it comes after so many generations, within these times. */
static const double LOOK_GENERATIONS = 10, SHORTEST_LOOK = 0.1, LONGEST_LOOK = 1;

static bool parse(evolve_job *job)
{
    const cli_flag flags[] = {
        FLAG("--variables", "FILE",
             "take the genes from a table name,low,high,kind, where kind is real, log or integer",
             .text = &job->variables_path, .input = true),
        FLAG("--permutation", NULL,
             "make each genome of --fitness a permutation of the numbers below --genes",
             .on = &job->permutation),
        FLAG("--constraints", "K",
             "take the last K columns of --fitness as constraints, which are met at 0 or below",
             .count = &job->constraints, .maximum = EVOLVE_MOST_COLUMNS,
             .given = &job->constraints_given),
        FLAG("--start", "FILE", "put these genomes into the first population", .text = &job->start,
             .input = true, .table = true),
        FLAG("--size", "N", "give each island N members; the default suits the problem",
             .count = &job->size, .minimum = EVOLVE_LEAST_SIZE, .maximum = EVOLVE_MOST_SIZE),
        FLAG(
            "--islands", "N",
            "evolve N populations apart, spread over the devices, and let them exchange their best",
            .count = &job->islands, .minimum = 1, .maximum = EVOLVE_MOST_ISLANDS),
        FLAG("--mpi", NULL, "under mpirun: spread the islands over the ranks; rank 0 prints",
             .on = &job->mpi),
        FLAG("--method", "ga|de",
             "use a genetic algorithm, or differential evolution, the default for numeric genes",
             .choice = &job->method),
        FLAG("--maximize", NULL, "seek the highest objectives of a --fitness file",
             .on = &job->maximize),
        FLAG("--generations", "N",
             "stop after generation N; default 1000, with --target or --stall 20000, with "
             "--time-limit none",
             .word = &job->goal.generations, .given = &job->generations_given),
        FLAG("--target", "VALUE", "stop at a feasible score that is as good",
             .real = &job->goal.target),
        FLAG("--stall", "N", "stop after N generations without a better best or front",
             .count = &job->stall, .minimum = 1),
        FLAG("--time-limit", "SECONDS", "stop after that long, not counting the start-up",
             .real = &job->goal.seconds, .positive = true),
        FLAG("--best", "FILE", "write the best genome, as a row of text or as .npy",
             .text = &job->best, .output = true),
        FLAG("--front", "FILE", "write the feasible genomes that no other dominates, a row each",
             .text = &job->front_path, .output = true),
        FLAG("--plot", "FILE.svg", "draw the front, or the convergence and the best tour or grid",
             .text = &job->plot, .output = true),
        FLAG("--checkpoint", "FILE", "save the run every second or so, and at its end",
             .text = &job->checkpoint, .output = true, .may_replace = "--resume"),
        FLAG("--resume", "FILE", "go on from a checkpoint, with its seed and settings",
             .text = &job->resume, .input = true),
        FLAGS_END,
    };
    return cli_parse(job->call, flags);
}

/* Why the run ends here, or NULL. */
static const char *ending_of(const evolve_job *job)
{
    const evolve_state *state = &job->run.state;
    const char *limit = state->generation >= state->goal.generations ? "done"
                        : evolution_has_stalled(&job->run)           ? "stalled"
                        : job->seconds >= state->goal.seconds        ? "time is up"
                        : interrupt_requested()                      ? "interrupted"
                                                                     : NULL;
    bool reached = limit ? ranking_reaches(&job->run.order, state->best, state->goal.target)
                         : evolution_is_at_target(&job->run);
    return reached ? "target reached" : limit;
}

static fitcl_status save(evolve_job *job, bool members, fitcl_error *error)
{
    fitcl_status status = evolution_fetch(&job->run, members || job->checkpoint, error);
    return status || !job->checkpoint ? status
                                      : checkpoint_write(&job->run.state, job->checkpoint, error);
}

/* Sets job->ending, unless it fails before the second generation. */
static fitcl_status search(evolve_job *job, fitcl_error *error)
{
    evolution *run = &job->run;
    fitcl_status status = run->scored ? FITCL_OK : evolution_advance(run, 0, error);
    if (!status)
        status = save(job, false, error);
    if (status)
        return status;

    progress_line line = progress_start(run->state.generation);
    double start = fitcl_now(), next_save = CHECKPOINT_SECONDS;
    while (!status && !(job->ending = ending_of(job))) {
        progress_update(&line, &run->state, job->seconds);
        /* Even without a checkpoint: a fault costs the time since the last waypoint again. */
        if ((job->checkpoint || run->waypoint) && job->seconds >= next_save) {
            if ((status = save(job, true, error)))
                break;
            double spent = fitcl_now() - start - job->seconds;
            next_save = job->seconds + fmax(CHECKPOINT_SECONDS, spent / CHECKPOINT_SHARE);
        }
        double look = fmin(fmax(LOOK_GENERATIONS * run->pace, SHORTEST_LOOK), LONGEST_LOOK);
        status = evolution_advance(run, fmin(look, run->state.goal.seconds - job->seconds), error);
        job->seconds = fitcl_now() - start;
    }
    if (status)
        job->ending = run->failed ? "failed" : "stopped";
    progress_finish(&line, &run->state, job->seconds, job->ending);
    return status;
}

static int evolve(evolve_job *job)
{
    cli_call *call = job->call;
    fitcl_options options;
    fitcl_error error;
    if (placement_prefers_cpu(&call->problem, evolve_members(&job->run.state)) &&
        cli_prefer_cpu(call) && isatty(STDERR_FILENO))
        cli_note("so few members would leave a GPU idle, so this search runs on the CPU; "
                 "--devices gpu overrides that",
                 NULL);
    if (!cli_options(call, &options))
        return call->status;
    if (ranks_evolution(call, &job->run, options, &error))
        return cli_fail(&error);
    evolve_job_note_columns(job);
    int failed = search(job, &error) ? cli_fail(&error) : CLI_SUCCESS;
    evolve_job_note_failure(job);
    if (!job->ending || !job->run.scored)
        return failed;
    /* Any other failure was that of writing the checkpoint. */
    if ((!failed || job->run.failed) && save(job, false, &error))
        failed = cli_fail(&error);
    return job->run.scored ? evolve_job_report(job) | failed : failed;
}

static bool watch_interrupts(evolve_job *job)
{
    fitcl_error error;
    job->watching = job->watching || cli_accept(job->call, interrupt_watch(&error), &error);
    return job->watching;
}

static bool prepare(evolve_job *job)
{
    /* MPI's threads must not get the signals either, and only rank 0 acts on them. */
    return parse(job) && (!job->mpi || (watch_interrupts(job) && ranks_begin(job->call))) &&
           evolve_job_plan(job);
}

static int run(cli_call *call)
{
    evolve_job job = {.call = call, .method = -1, .goal = {UINT64_MAX, INFINITY, NAN, 0}};
    if (prepare(&job) && watch_interrupts(&job))
        call->status = evolve(&job);
    if (job.watching)
        interrupt_unwatch();
    evolution_free(&job.run);
    free(job.variables.items);
    return ranks_end(call->status);
}

const cli_command command_evolve = {
    .name = "evolve",
    .summary = "search for the best genome of a problem",
    .usage = "fitcl evolve PROBLEM [FLAG]...\n",
    .details = "Prints the columns of the best score, or with several objectives those of each\n"
               "genome of the front. Scores are minimised, except for knapsack, and a feasible\n"
               "individual beats any other. Ctrl-C ends the run like a limit does: the best\n"
               "genome, the front, the plot and the checkpoint are written. So they are when\n"
               "the function fails a guard; the failing genome is shown, and the status is 1.\n"
               "\n"
               "Islands exchange members after every 32nd generation, and check --target then.\n"
               "Small populations of tours, knapsacks and --fitness files run on the CPU, unless\n"
               "--devices or $FITCL_DEVICES says otherwise.\n",
    .examples = "fitcl evolve --problem rastrigin --genes 30 --target 1e-3\n"
                "fitcl evolve --problem tsp --instance ch150.tsp --time-limit 5 --plot tour.svg\n"
                "fitcl evolve --fitness model.c --genes 4 --bounds -2,2 --best best.csv\n"
                "fitcl evolve --fitness beam.c --variables beam.csv --constraints 4 --stall 200\n"
                "fitcl evolve --fitness shop.c --permutation --genes 150 --time-limit 10\n"
                "fitcl evolve --problem zdt1 --genes 30 --front front.csv --plot front.svg\n"
                "fitcl evolve --problem ackley --genes 100 --size 65536 --islands 8\n"
                "fitcl evolve --problem qap --instance tai100b.dat --checkpoint run\n"
                "fitcl evolve --problem qap --instance tai100b.dat --resume run --time-limit 60\n",
    .takes_problem = true,
    .run = run,
};
