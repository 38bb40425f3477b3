/* From the flags of fitcl evolve, or its checkpoint, to the state that a run begins with. */
#include "cli/evolve_job.h"

#include "base/checked.h"
#include "base/type.h"
#include "evolve/checkpoint.h"
#include "formats/npy.h"
#include "problems/fitness_file.h"
#include "problems/samples.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { DEFAULT_GENERATIONS = 1000, DEFAULT_TARGET_GENERATIONS = 20000 };

static bool refuse(cli_call *call, const char *message)
{
    call->status = cli_usage(call, "%s", message);
    return false;
}

static bool check_flags(const evolve_job *job)
{
    cli_call *call = job->call;
    const char *own = job->maximize            ? "--maximize"
                      : job->permutation       ? "--permutation"
                      : job->constraints_given ? "--constraints"
                                               : NULL;
    if (own && !call->request.fitness)
        call->status = cli_usage(call, "%s is only for --fitness", own);
    else if (job->checkpoint && strcmp(job->checkpoint, "-") == 0)
        refuse(call, "--checkpoint needs a file, as it is written again and again");
    else if (job->variables_path && call->bounds_given)
        refuse(call, "--variables has the bounds of each gene: leave out --bounds");
    else if (job->permutation && (job->variables_path || call->bounds_given))
        refuse(call, "a --permutation has neither --bounds nor --variables");
    else
        return true;
    return false;
}

static fitcl_status read_variables(evolve_job *job, fitcl_error *error)
{
    cli_call *call = job->call;
    table_request request = problem_table_request(&call->problem, job->variables_path);
    input_file file;
    fitcl_status status = input_read(&file, job->variables_path, error);
    if (!status)
        status = variables_parse(&job->variables, &file, &request, error);
    input_free(&file);
    size_t count = job->variables.count, genes = call->genes ? call->genes : call->problem.genes;
    if (!status && genes && genes != count)
        return input_fail(error, "%s has %zu variables, but a genome has %zu genes",
                          job->variables.file, count, genes);
    call->genes = count;
    return status;
}

static bool is_npy(const char *path)
{
    return path && npy_is_name(path);
}

static bool open_problem(evolve_job *job)
{
    cli_call *call = job->call;
    /* Only for dtlz2 does the number of objectives change the problem itself. */
    const char *name = call->request.name;
    job->objectives = call->request.objectives;
    if (name && job->objectives && strcmp(name, "dtlz2") != 0 &&
        (strcmp(name, "zdt1") != 0 || job->objectives != 2))
        return refuse(call, "--objectives is only for --problem dtlz2 and for --fitness");
    if (!name || strcmp(name, "dtlz2") != 0)
        call->request.objectives = 0;
    if (!check_flags(job) || !cli_open_problem(call))
        return false;
    if (job->maximize)
        problem_maximize(&call->problem);
    genome_kind genome = call->problem.genome;
    if (genome != GENOME_REALS && (call->bounds_given || job->variables_path))
        return refuse(call, call->bounds_given ? "--bounds is only for numeric genes"
                                               : "--variables is only for numeric genes");
    if (genome == GENOME_PROGRAM && (is_npy(job->best) || is_npy(job->front_path)))
        return refuse(call, "a program is written as text: give its file another name than .npy");
    fitcl_error error;
    return !job->variables_path || cli_accept(call, read_variables(job, &error), &error);
}

static bool permute(cli_call *call)
{
    fitcl_error error;
    return cli_accept(call, fitness_file_permute(&call->problem, call->genes, &error), &error);
}

/* Once the genes' type is known. */
static bool fit_variables(evolve_job *job)
{
    fitcl_error error;
    return !job->variables_path ||
           cli_accept(job->call,
                      evolve_fit_variables(&job->variables, job->call->problem.gene_type, &error),
                      &error);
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
    if (job->objectives)
        settings.objectives = job->objectives;
    if (job->constraints_given)
        settings.constraints = job->constraints;
    if (call->bounds_given || !job->resume) {
        settings.low = call->bounds_given ? call->bounds[0] : call->problem.low;
        settings.high = call->bounds_given ? call->bounds[1] : call->problem.high;
        settings.variables = call->bounds_given ? NULL : call->problem.variables;
    }
    if (job->variables_path)
        settings.variables = job->variables.items;
    fitcl_error error;
    return cli_accept(call, evolve_state_plan(state, &call->problem, settings, &error), &error);
}

static bool begin_run(evolve_job *job)
{
    cli_call *call = job->call;
    evolve_state *state = &job->run.state;
    population_file start = {0};
    fitcl_error error;
    if (job->permutation && !permute(call))
        return false;
    bool ready = job->start
                     ? cli_accept(call,
                                  population_read(&start, job->start, &call->problem, call->genes,
                                                  call->precision, job->variables.items, &error),
                                  &error)
                     : cli_shape_problem(call);
    ready = ready && fit_variables(job) && cli_run_setup(call) &&
            plan_run(job, state, (evolve_settings){0});
    size_t needed = ready ? fitcl_divide_up(start.count, state->settings.islands) : 0;
    if (!job->size && needed > state->settings.size)
        ready = plan_run(job, state, (evolve_settings){.size = needed});
    ready = ready &&
            (!job->start || cli_accept(call, evolve_job_take_start(job, &start, &error), &error));
    population_free(&start);
    return ready;
}

static bool have_same_variables(const evolve_state *a, const evolve_state *b)
{
    const variable *first = a->settings.variables, *second = b->settings.variables;
    for (size_t j = 0; first && second && j < a->genes; j++)
        if (strcmp(first[j].name, second[j].name) != 0 || first[j].low != second[j].low ||
            first[j].high != second[j].high || first[j].kind != second[j].kind)
            return false;
    return !first == !second;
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
    else if (asked.settings.objectives != saved->objectives)
        snprintf(held, sizeof held, "--objectives %zu", saved->objectives);
    else if (asked.settings.constraints != saved->constraints)
        snprintf(held, sizeof held, "--constraints %zu", saved->constraints);
    else if (saved->variables && !have_same_variables(&asked, &job->run.state))
        snprintf(held, sizeof held, "other --variables");
    else if (asked.settings.low != saved->low || asked.settings.high != saved->high)
        snprintf(held, sizeof held, "--bounds %g,%g", saved->low, saved->high);
    if (held[0])
        job->call->status = cli_usage(
            job->call, "checkpoint %s was made with %s, which cannot change", job->resume, held);
    return !held[0];
}

static bool check_same_problem(evolve_job *job)
{
    fitcl_error error;
    return cli_accept(
        job->call,
        checkpoint_check_problem(&job->run.state, &job->call->problem, job->resume, &error),
        &error);
}

static bool resume_run(evolve_job *job)
{
    cli_call *call = job->call;
    evolve_state *state = &job->run.state;
    fitcl_error error;
    /* A setup's state belongs to the problem, but needs the checkpoint's shape first. */
    const bool has_setup = call->request.setup != NULL;
    if (!cli_accept(call, checkpoint_read(state, job->resume, &error), &error) ||
        (!has_setup && !check_same_problem(job)))
        return false;
    if (job->start)
        problem_note(&call->problem, "--start is ignored, as the population comes from %s",
                     job->resume);
    if (!call->genes && !call->problem.genes)
        call->genes = state->genes;
    bool real = fitcl_type_is_real(state->gene_type);
    if (!call->precision && real)
        call->precision = state->gene_type;
    bool permutes =
        job->permutation || (call->request.fitness && state->genome == GENOME_PERMUTATION);
    return (!permutes || permute(call)) && cli_shape_problem(call) &&
           (!has_setup || (cli_run_setup(call) && check_same_problem(job))) && fit_variables(job) &&
           cli_accept(call, checkpoint_check_content(state, &call->problem, job->resume, &error),
                      &error) &&
           check_settings_repeat(job);
}

/* Without a goal of its own, a resumed run keeps that of its checkpoint. */
static void set_goal(evolve_job *job)
{
    evolve_goal goal = job->goal;
    const problem *subject = &job->call->problem;
    goal.stall = job->stall;
    bool open_ended = !isnan(goal.target) || goal.stall;
    if (job->resume && !job->generations_given && !open_ended && isinf(goal.seconds))
        return;
    if (!job->generations_given) {
        if (isinf(goal.seconds))
            goal.generations = open_ended
                                   ? fitcl_saturating_add(DEFAULT_TARGET_GENERATIONS, goal.stall)
                                   : DEFAULT_GENERATIONS;
        if (isnan(goal.target) && subject->has_perfect_score && subject->genome == GENOME_BITS)
            goal.target = 0;
    }
    job->run.state.goal = goal;
}

bool evolve_job_plan(evolve_job *job)
{
    if (!open_problem(job) || !(job->resume ? resume_run(job) : begin_run(job)))
        return false;
    if (evolve_has_front(&job->run.state) && !isnan(job->goal.target))
        return refuse(job->call, "--target needs a single objective: stop a front by --stall, "
                                 "--generations or --time-limit");
    set_goal(job);
    return true;
}
