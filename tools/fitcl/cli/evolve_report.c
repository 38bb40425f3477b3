/* What fitcl evolve says and writes at its end. */
#include "cli/evolve_job.h"

#include "base/checked.h"
#include "cli/stats.h"
#include "evolve/best.h"
#include "evolve/plot.h"
#include "formats/npy.h"
#include "formats/number.h"
#include "formats/output.h"

#include <math.h>
#include <unistd.h>

/* A warning shows so many genes. */
enum { SHOWN_GENES = 24 };
/* A gene lies on a bound when it is within this share of its range. */
static const double BOUND_SHARE = 1e-6;

static fitcl_status print_best(FILE *stream, const evolve_job *job, fitcl_error *error)
{
    const evolve_state *state = &job->run.state;
    return best_print_genomes(stream, job->run.subject, state, state->best_genome, 1,
                              npy_is_name(job->best) ? BEST_VECTOR : BEST_TEXT, error);
}

static fitcl_status print_front(FILE *stream, const evolve_job *job, fitcl_error *error)
{
    return best_print_genomes(stream, job->run.subject, &job->run.state, job->found.genomes,
                              job->found.count,
                              npy_is_name(job->front_path) ? BEST_MATRIX : BEST_TEXT, error);
}

static fitcl_status print_plot(FILE *stream, const evolve_job *job, fitcl_error *error)
{
    return plot_run(stream, job->run.subject, &job->run.state, &job->run.order, &job->found, error);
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

static uint64_t evaluations_of(const evolve_state *state)
{
    return (state->generation + 1) * evolve_members(state);
}

/* The evaluator counts a whole stretch, and sees neither the scores nor the other ranks. */
static void add_last_generation(cJSON *stats, const evolution *run)
{
    const evolve_state *state = &run->state;
    fitcl_statistics last = *fitcl_evaluator_statistics(run->evaluator);
    size_t generations = fitcl_max(last.individuals / (run->settled * state->settings.size), 1);
    last.individuals = last.evaluated = run->stride ? evolve_members(state) : 0;
    last.ranks = run->ranks;
    last.faults = state->faults;
    last.non_finite = 0;
    for (size_t number = 0; number < state->settings.islands; number++)
        last.non_finite += state->islands[number].non_finite;
    stats_add_counts(stats, &last, run->evaluator, generations);
    json_add_real(stats, "seconds_median", last.seconds / (double)generations);
}

static void add_variables(cJSON *stats, const evolve_state *state)
{
    const variable *variables = state->settings.variables;
    if (!variables || !variables->name[0])
        return;
    cJSON *named = cJSON_AddObjectToObject(stats, "variables");
    for (size_t j = 0; j < state->genes; j++) {
        char name[VARIABLE_NAME_BYTES];
        json_mend_text(memcpy(name, variables[j].name, sizeof name));
        json_add_number(named, name, state->gene_type, state->best_genome, j);
    }
}

static int write_stats(const evolve_job *job)
{
    const evolve_state *state = &job->run.state;
    cJSON *stats = cJSON_CreateObject();
    json_add_number(stats, "best", state->score_type, state->best_score, 0);
    cJSON_AddBoolToObject(stats, "feasible", !state->best.violation);
    add_variables(stats, state);
    if (evolve_has_front(state))
        json_add_count(stats, "front", job->found.count);
    json_add_count(stats, "best_generation", evolve_state_improved(state));
    json_add_count(stats, "generations", state->generation);
    json_add_count(stats, "evaluations", evaluations_of(state));
    json_add_real(stats, "seconds", job->seconds);
    json_add_text(stats, "ending", job->ending);
    json_add_text(stats, "method", state->settings.method == EVOLVE_GENETIC ? "ga" : "de");
    json_add_count(stats, "size", state->settings.size);
    json_add_count(stats, "islands", state->settings.islands);
    json_add_count(stats, "seed", state->settings.seed);
    add_last_generation(stats, &job->run);
    return stats_write(job->call, stats);
}

void evolve_job_note_columns(const evolve_job *job)
{
    const evolve_state *state = &job->run.state;
    size_t first = state->settings.objectives + 1;
    size_t last = state->columns - state->settings.constraints;
    if (!job->call->request.fitness || first > last)
        return;
    char columns[64];
    if (first == last)
        snprintf(columns, sizeof columns, "column %zu of the score is", first);
    else
        snprintf(columns, sizeof columns, "columns %zu to %zu of the score are", first, last);
    problem_note(job->run.subject,
                 "%s ignored: --objectives M takes the first M columns as objectives, and "
                 "--constraints K the last K as constraints",
                 columns);
}

static void show_genome(const evolve_state *state, const void *genome, size_t most)
{
    for (size_t j = 0; j < fitcl_min(state->genes, most); j++)
        fprintf(stderr, "%s%s", j ? "," : "", number_format(state->gene_type, genome, j).text);
    fputs(state->genes > most ? ",...\n" : "\n", stderr);
}

void evolve_job_note_failure(const evolve_job *job)
{
    const evolution *run = &job->run;
    unsigned long long generation = run->state.generation;
    if (run->has_failed_genome) {
        fprintf(stderr, "fitcl: the genome that failed, in generation %llu: ",
                run->scored ? generation + 1 : 0);
        show_genome(&run->state, run->state.failed_genome, SIZE_MAX);
    }
    if (run->failed && run->scored)
        problem_note(run->subject, "the results are those after generation %llu", generation);
}

/* The built-in problems know where their scores are not finite. */
static void warn_of_lost_scores(const evolve_job *job)
{
    const evolve_state *state = &job->run.state;
    unsigned long long lost = 0, too_good = 0, all = evaluations_of(state);
    size_t shown = 0;
    for (size_t number = 0; number < state->settings.islands; number++) {
        const island *each = &state->islands[number];
        if ((each->lost && !lost) || (each->too_good && !too_good))
            shown = number;
        lost += each->lost;
        too_good += each->too_good;
    }
    if (!lost || !job->call->request.fitness)
        return;
    if (too_good)
        fprintf(stderr,
                "fitcl: warning: %llu of %llu scores were %s and were ranked last, like all that "
                "are not finite; if they are the best, return a finite number. One such genome: ",
                too_good, all, job->run.order.maximize ? "inf" : "-inf");
    else
        fprintf(stderr,
                "fitcl: note: %llu of %llu scores were nan or infinite, and were ranked last. One "
                "such genome: ",
                lost, all);
    show_genome(state, evolve_genome_in(state, state->lost_genomes, shown), SHOWN_GENES);
}

/* A resumed run has the user's bounds wherever they are not the problem's. */
static bool has_own_bounds(const evolve_job *job)
{
    const problem *subject = job->run.subject;
    const evolve_settings *settings = &job->run.state.settings;
    if (settings->variables)
        return settings->variables->name[0];
    double slack = BOUND_SHARE * (subject->high - subject->low);
    return job->call->bounds_given || fabs(settings->low - subject->low) > slack ||
           fabs(settings->high - subject->high) > slack;
}

static void warn_of_bounds(const evolve_job *job)
{
    const evolve_state *state = &job->run.state;
    if (state->genome != GENOME_REALS || job->run.subject->bounds_are_sure || has_own_bounds(job))
        return;
    for (size_t j = 0; j < state->genes; j++) {
        variable range = evolve_variable(state, j);
        double value = fitcl_element_value(state->gene_type, state->best_genome, j);
        if (fmin(value - range.low, range.high - value) > BOUND_SHARE * (range.high - range.low))
            continue;
        fprintf(stderr,
                "fitcl: warning: gene %zu of the best genome lies on a bound that fitcl chose, "
                "%g to %g; a better one may lie beyond, so give wider --bounds or --variables\n",
                j + 1, range.low, range.high);
        return;
    }
}

static void comment(const evolve_job *job)
{
    const evolve_state *state = &job->run.state;
    warn_of_lost_scores(job);
    warn_of_bounds(job);
    if (state->best.violation)
        cli_note(job->lists_front ? "no individual was feasible, so the front is empty; --best "
                                    "has the one that came closest"
                                  : "no individual was feasible; this one came closest",
                 NULL);
    if (state->genome == GENOME_PROGRAM && isatty(STDERR_FILENO))
        symbolic_write_formula(stderr, evolve_program(state, state->best_genome),
                               symbolic_variables_of(job->run.subject));
}

/* Of several objectives, the first decides what counts as the best. */
static fitcl_status find_result(evolve_job *job, fitcl_error *error)
{
    evolve_state *state = &job->run.state;
    job->lists_front = evolve_has_front(state) || job->front_path;
    fitcl_status status = evolution_fetch(&job->run, evolve_has_front(state), error);
    if (!status && state->best.violation == STANDING_NON_FINITE) {
        warn_of_lost_scores(job);
        return fitcl_fail(error, FITCL_ERROR_NON_FINITE,
                          "no individual had a finite score: check the fitness and its bounds");
    }
    if (status || (status = front_find(&job->found, state, &job->run.order, error)))
        return status;
    if (job->found.count) {
        memcpy(state->best_genome, job->found.genomes, evolve_genome_bytes(state));
        memcpy(state->best_score, job->found.scores, evolve_score_bytes(state));
    }
    return FITCL_OK;
}

/* One file that cannot be written does not cost the others. */
int evolve_job_report(evolve_job *job)
{
    const evolve_state *state = &job->run.state;
    fitcl_error error;
    int failed = find_result(job, &error) ? cli_fail(&error) : CLI_SUCCESS;
    if (!failed) {
        comment(job);
        failed |= write_file(job, job->best, print_best);
        failed |= write_file(job, job->front_path, print_front);
        failed |= write_file(job, job->plot, print_plot);
        failed |= write_stats(job);
        number_print_rows(stdout, state->score_type,
                          job->lists_front ? job->found.scores : state->best_score,
                          job->lists_front ? job->found.count : 1, state->columns, '\t');
    }
    front_free(&job->found);
    return failed;
}
