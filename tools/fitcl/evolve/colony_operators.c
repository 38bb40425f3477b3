/* Builds a colony's program, with the way of breeding that suits the problem. */
#include "evolve/colony.h"

#include "base/checked.h"
#include "base/element.h"
#include "evolve/evolve.h"
#include "evolve/guides.h"
#include "evolve/selection.h"
#include "problems/instances.h"

#include "breed_bits.cl.h"
#include "breed_orders.cl.h"
#include "breed_permutations.cl.h"
#include "breed_reals.cl.h"
#include "breed_tours.cl.h"
#include "breeding.cl.h"
#include "front.cl.h"
#include "front_admit.cl.h"
#include "front_sort.cl.h"
#include "front_survey.cl.h"
#include "front_tree.cl.h"
#include "ranking.cl.h"
#include "selection.cl.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_TEAM = 32, GPU_LANES = 4, MOST_DEFINES = 22 };

static fitcl_status add_operator(colony *self, const char *name, cl_kernel *kernel,
                                 fitcl_error *error)
{
    return colony_add_kernel(self, name, self->team, &self->group_size, kernel, error);
}

/* The work-items that share a child, when each takes `step` elements at a time. */
static size_t team_for(const colony *self, size_t step)
{
    size_t team = 1, most = fitcl_min(LARGEST_TEAM, self->info->max_group_size);
    while (self->info->gpu_variant && 2 * team <= most && team * step < self->elements)
        team *= 2;
    return team;
}

/* As selection.cl explains it. Whole numbers alone cannot follow a curve. */
static bool is_tolerant(const evolve_state *state)
{
    if (state->genome != GENOME_REALS || !state->settings.constraints || evolve_has_front(state))
        return false;
    for (size_t j = 0; j < (state->settings.variables ? state->genes : 1); j++) {
        variable each = evolve_variable(state, j);
        if (each.kind != VARIABLE_INTEGER && each.low < each.high)
            return true;
    }
    return false;
}

static fitcl_status build_program(colony *self, const evolve_state *state, const char *operators,
                                  fitcl_defines own, fitcl_error *error)
{
    /* Other problems share one program, whatever their scores are. */
    bool reckons = evolve_has_front(state) || state->settings.constraints;
    bool wide = reckons && colony_has_wide_numbers(self);
    fitcl_define defines[MOST_DEFINES] = {
        {"OBJECTIVES", .value = (int64_t)state->settings.objectives},
        {"CONSTRAINTS", .value = (int64_t)state->settings.constraints},
        {"TOLERANT", .value = is_tolerant(state)},
        {"IN_PARTS", .value = self->parts > 1},
        {"MIGRATES", .value = state->settings.islands > 1},
        {"SCORE", .text = fitcl_type_kernel_name(reckons ? state->score_type : FITCL_F32)},
        {"NUMBER", .text = wide ? "double" : "float"},
        {"WIDE_NUMBERS", .value = wide},
        {"RUN", .value = (int64_t)self->run},
        {"GENE", .text = fitcl_type_kernel_name(state->gene_type)},
        {"TEAM", .value = (int64_t)self->team},
        {"JUDGES", .value = (int64_t)self->judges},
        {"EXCHANGE_PERIOD", .value = EVOLVE_EXCHANGE_PERIOD},
        {"MEDIAN_MEMBERS", .value = EVOLVE_MEDIAN_MEMBERS},
        {"BUSY_SHARE", .value = SELECTION_BUSY_SHARE},
        {"LEAST_PATIENCE", .value = SELECTION_LEAST_PATIENCE},
    };
    size_t count = 0;
    while (defines[count].name)
        count++;
    for (size_t i = 0; i < own.count; i++)
        defines[count++] = own.items[i];
    char *source;
    int length =
        evolve_has_front(state)
            ? asprintf(&source, "%s%s%s%s%s%s%s%s", breeding_cl, ranking_cl, front_cl,
                       front_survey_cl, front_sort_cl, front_tree_cl, front_admit_cl, operators)
            : asprintf(&source, "%s%s%s%s", breeding_cl, ranking_cl, selection_cl, operators);
    if (length < 0)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the breeding kernels");
    fitcl_stage stage = {
        .source = source, .path = "breeding", .defines = FITCL_LIST(defines, count)};
    self->program = fitcl_evaluator_build(self->plan->evaluator, self->device, &stage, error);
    free(source);
    if (!self->program)
        return error->status;
    fitcl_status status = add_operator(self, "breed", &self->breed, error);
    return status ? status : add_operator(self, "settle", &self->settle, error);
}

/* As cl/evolve/breed_reals.cl explains it. */
typedef struct variable_table {
    cl_mem buffer;
    cl_uint free_genes;
    bool has[VARIABLE_UNSTATED]; /* a gene of each kind */
} variable_table;

static fitcl_status add_variables(colony *self, fitcl_type real, size_t lanes,
                                  variable_table *table, fitcl_error *error)
{
    enum { LOWS, HIGHS, KINDS, FREE_GENES, ROWS };
    const evolve_state *state = self->plan->state;
    size_t count = state->settings.variables ? state->genes : 1, pitch = count + lanes;
    void *rows = calloc(ROWS, fitcl_type_bytes(real, pitch));
    if (!rows)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the variables");
    for (size_t j = 0; j < count; j++) {
        variable each = evolve_variable(state, j);
        table->has[each.kind] = true;
        fitcl_element_store(real, rows, LOWS * pitch + j, each.low);
        fitcl_element_store(real, rows, HIGHS * pitch + j, each.high);
        fitcl_element_store(real, rows, KINDS * pitch + j, each.kind);
        if (each.low < each.high)
            fitcl_element_store(real, rows, FREE_GENES * pitch + table->free_genes++, (double)j);
    }
    table->free_genes =
        (cl_uint)(state->settings.variables ? fitcl_max(table->free_genes, 1) : state->genes);
    fitcl_status status =
        colony_add_buffer(self, rows, ROWS * fitcl_type_bytes(real, pitch), &table->buffer, error);
    free(rows);
    return status;
}

static fitcl_status build_reals(colony *self, const evolve_state *state, fitcl_error *error)
{
    bool wide = state->gene_type == FITCL_F64;
    size_t lanes = self->info->gpu_variant ? GPU_LANES : self->info->float_lanes >= 16 ? 16 : 8;
    self->team = team_for(self, lanes);
    variable_table table = {0};
    fitcl_status status = add_variables(self, wide ? FITCL_F64 : FITCL_F32, lanes, &table, error);
    fitcl_defines defines = FITCL_DEFINES({"LANES", .value = (int64_t)lanes},
                                          {"REAL", .text = wide ? "double" : "float"},
                                          {"VARIABLES", .value = state->settings.variables != NULL},
                                          {"LOG_GENES", .value = table.has[VARIABLE_LOG]},
                                          {"INTEGER_GENES", .value = table.has[VARIABLE_INTEGER]});
    const evolve_settings *settings = &state->settings;
    float low = (float)settings->low, high = (float)settings->high;
    cl_uint differential = settings->method == EVOLVE_DIFFERENTIAL;
    const kernel_argument own[] = {wide ? VALUE(settings->low) : VALUE(low),
                                   wide ? VALUE(settings->high) : VALUE(high), VALUE(differential),
                                   VALUE(table.buffer), VALUE(table.free_genes)};
    if (!status)
        status = build_program(self, state, breed_reals_cl, defines, error);
    return status ? status
                  : colony_bind(self->breed, SHARED_PARAMETERS, own, FITCL_COUNT_OF(own), error);
}

static fitcl_status add_repair(colony *self, const knapsack_instance *instance, fitcl_error *error)
{
    knapsack_guide guide;
    cl_mem items = NULL, weights = NULL;
    cl_uint count = (cl_uint)instance->items;
    const kernel_argument own[] = {VALUE(items), VALUE(weights), VALUE(count),
                                   VALUE(guide.capacity)};
    fitcl_status status = knapsack_guide_make(&guide, instance, error);
    if (!status)
        status = colony_add_buffer(self, guide.items, count * sizeof *guide.items, &items, error);
    if (!status)
        status =
            colony_add_buffer(self, guide.weights, count * sizeof *guide.weights, &weights, error);
    if (!status)
        status = add_operator(self, "repair", &self->repair, error);
    if (!status)
        status = colony_bind(self->repair, SHARED_PARAMETERS, own, FITCL_COUNT_OF(own), error);
    knapsack_guide_free(&guide);
    return status;
}

static fitcl_status build_bits(colony *self, const evolve_state *state,
                               const knapsack_instance *knapsack, fitcl_error *error)
{
    cl_uint bits = (cl_uint)state->genes;
    self->team = team_for(self, 1);
    fitcl_status status = build_program(self, state, breed_bits_cl, (fitcl_defines){0}, error);
    if (!status)
        status = colony_bind(self->breed, SHARED_PARAMETERS, &VALUE(bits), 1, error);
    return status || !knapsack ? status : add_repair(self, knapsack, error);
}

static fitcl_status build_permutations(colony *self, const evolve_state *state, fitcl_error *error)
{
    bool assignment = problem_qap(self->plan->subject);
    const char *operators = assignment ? breed_permutations_cl : breed_orders_cl;
    cl_mem inverses = NULL;
    self->team = assignment ? team_for(self, 1) : 1;
    fitcl_status status =
        colony_add_buffer(self, NULL, self->members * evolve_genome_bytes(state), &inverses, error);
    if (!status)
        status = build_program(self, state, operators, (fitcl_defines){0}, error);
    return status ? status
                  : colony_bind(self->breed, SHARED_PARAMETERS, &VALUE(inverses), 1, error);
}

static fitcl_status build_tours(colony *self, const evolve_state *state,
                                const tsp_instance *instance, fitcl_error *error)
{
    enum { SCRATCH_ARRAYS = 4 };
    tour_guide guide;
    cl_mem scratch = NULL, distances = NULL, neighbours = NULL;
    const kernel_argument own[] = {VALUE(scratch), VALUE(distances), VALUE(neighbours)};
    size_t bytes = self->members * evolve_genome_bytes(state);
    self->team = 1;
    fitcl_status status = tour_guide_make(&guide, instance, error);
    fitcl_defines defines = FITCL_DEFINES(
        {"NEIGHBOURS", .value = TOUR_NEIGHBOURS}, {"SYMMETRIC", .value = instance->symmetric},
        {"COORDINATES", .value = guide.coordinates},
        {"DISTANCES", .text = guide.coordinates ? "float4" : "int"});
    if (!status)
        status = colony_add_buffer(self, NULL, SCRATCH_ARRAYS * bytes, &scratch, error);
    if (!status)
        status = colony_add_buffer(self, guide.distances, guide.distance_bytes, &distances, error);
    if (!status)
        status = colony_add_buffer(self, guide.neighbours,
                                   instance->cities * TOUR_NEIGHBOURS * sizeof *guide.neighbours,
                                   &neighbours, error);
    if (!status)
        status = build_program(self, state, breed_tours_cl, defines, error);
    if (!status)
        status = colony_bind(self->breed, SHARED_PARAMETERS, own, FITCL_COUNT_OF(own), error);
    tour_guide_free(&guide);
    return status;
}

fitcl_status colony_add_operators(colony *self, fitcl_error *error)
{
    const evolve_state *state = self->plan->state;
    const problem *subject = self->plan->subject;
    if (state->genome == GENOME_REALS)
        return build_reals(self, state, error);
    if (state->genome == GENOME_BITS)
        return build_bits(self, state, problem_knapsack(subject), error);
    const tsp_instance *tsp = problem_tsp(subject);
    return tsp ? build_tours(self, state, tsp, error) : build_permutations(self, state, error);
}
