/* Builds a colony: its buffers, and the kernels that suit the problem. */
#include "evolve/colony.h"

#include "base/checked.h"
#include "evolve/guides.h"
#include "evolve/selection.h"
#include "problems/instances.h"

#include "breed_bits.cl.h"
#include "breed_permutations.cl.h"
#include "breed_reals.cl.h"
#include "breed_tours.cl.h"
#include "breeding.cl.h"
#include "selection.cl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CPU_GROUP = 8, GPU_GROUP = 64, LARGEST_TEAM = 32, GPU_LANES = 4, MOST_DEFINES = 12 };
/* One group selects among so many members in about the time that a further launch would take. */
enum { CPU_PART = 2048, GPU_PART = 256, GPU_JUDGES = 64, MOST_PARTS = 1024 };

/* These two are in cl/evolve/selection.cl. */
enum { TALLY_BYTES = 32 };
typedef struct contest_rules {
    cl_ulong cost_mask, overload;
    cl_uint bytes, real, has_sign, columns, constrained, parts;
} contest_rules;

/* `values` may be NULL. */
static fitcl_status add_buffer(colony *self, const void *values, size_t bytes, cl_mem *buffer,
                               fitcl_error *error)
{
    uint64_t largest = self->info->max_allocation_bytes;
    uint64_t room = self->bytes_left < largest ? self->bytes_left : largest;
    if (bytes > room)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "breeding needs a buffer of %zu bytes on %s, where the memory limit "
                          "leaves %llu: choose a smaller population",
                          bytes, self->info->name, (unsigned long long)room);
    self->bytes_left -= bytes;
    cl_context context;
    cl_int code =
        clGetCommandQueueInfo(self->queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    if (code)
        return fitcl_fail_opencl(error, code, "clGetCommandQueueInfo");
    *buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | (values ? CL_MEM_COPY_HOST_PTR : 0),
                             bytes, (void *)values, &code);
    if (code)
        return fitcl_fail_opencl(error, code, "clCreateBuffer");
    self->buffers[self->buffer_count++] = *buffer;
    return FITCL_OK;
}

/* Also lowers `group_size` to what this kernel allows, which must not be below `least`. */
static fitcl_status add_kernel(colony *self, const char *name, size_t least, size_t *group_size,
                               cl_kernel *kernel, fitcl_error *error)
{
    cl_int code;
    *kernel = clCreateKernel(self->program, name, &code);
    if (code)
        return fitcl_fail_opencl(error, code, "clCreateKernel");
    cl_device_id device;
    size_t largest = 0;
    code = clGetCommandQueueInfo(self->queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    if (!code)
        code = clGetKernelWorkGroupInfo(*kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof largest,
                                        &largest, NULL);
    if (code)
        return fitcl_fail_opencl(error, code, "clGetKernelWorkGroupInfo");
    if (largest < least)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "kernel %s needs groups of %zu, but %s allows %zu", name, least,
                          self->info->name, largest);
    while (*group_size > largest)
        *group_size /= 2;
    return FITCL_OK;
}

static fitcl_status add_operator(colony *self, const char *name, cl_kernel *kernel,
                                 fitcl_error *error)
{
    return add_kernel(self, name, self->team, &self->group_size, kernel, error);
}

/* The work-items that share a child, when each takes `step` elements at a time. */
static size_t team_for(const colony *self, size_t step)
{
    size_t team = 1, most = fitcl_min(LARGEST_TEAM, self->info->max_group_size);
    while (self->info->gpu_variant && 2 * team <= most && team * step < self->elements)
        team *= 2;
    return team;
}

static fitcl_status build_program(colony *self, const evolve_state *state, const char *operators,
                                  fitcl_defines own, fitcl_error *error)
{
    fitcl_define defines[MOST_DEFINES] = {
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
    if (asprintf(&source, "%s%s%s", breeding_cl, selection_cl, operators) < 0)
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

static fitcl_status build_reals(colony *self, const evolve_state *state, fitcl_error *error)
{
    bool wide = state->gene_type == FITCL_F64, integer = !wide && state->gene_type != FITCL_F32;
    size_t lanes = self->info->gpu_variant ? GPU_LANES : self->info->float_lanes >= 16 ? 16 : 8;
    self->team = team_for(self, lanes);
    fitcl_defines defines = FITCL_DEFINES({"LANES", .value = (int64_t)lanes},
                                          {"REAL", .text = wide ? "double" : "float"},
                                          {"INTEGER_GENES", .value = integer});
    const evolve_settings *settings = &state->settings;
    float low = (float)settings->low, high = (float)settings->high;
    cl_uint differential = settings->method == EVOLVE_DIFFERENTIAL;
    const kernel_argument own[] = {wide ? VALUE(settings->low) : VALUE(low),
                                   wide ? VALUE(settings->high) : VALUE(high), VALUE(differential)};
    fitcl_status status = build_program(self, state, breed_reals_cl, defines, error);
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
        status = add_buffer(self, guide.items, count * sizeof *guide.items, &items, error);
    if (!status)
        status = add_buffer(self, guide.weights, count * sizeof *guide.weights, &weights, error);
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
    cl_mem inverses = NULL;
    self->team = team_for(self, 1);
    fitcl_status status =
        add_buffer(self, NULL, self->members * evolve_genome_bytes(state), &inverses, error);
    if (!status)
        status = build_program(self, state, breed_permutations_cl, (fitcl_defines){0}, error);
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
        status = add_buffer(self, NULL, SCRATCH_ARRAYS * bytes, &scratch, error);
    if (!status)
        status = add_buffer(self, guide.distances, guide.distance_bytes, &distances, error);
    if (!status)
        status = add_buffer(self, guide.neighbours,
                            instance->cities * TOUR_NEIGHBOURS * sizeof *guide.neighbours,
                            &neighbours, error);
    if (!status)
        status = build_program(self, state, breed_tours_cl, defines, error);
    if (!status)
        status = colony_bind(self->breed, SHARED_PARAMETERS, own, FITCL_COUNT_OF(own), error);
    tour_guide_free(&guide);
    return status;
}

static fitcl_status build_operators(colony *self, const evolve_state *state, fitcl_error *error)
{
    const problem *subject = self->plan->subject;
    if (state->genome == GENOME_REALS)
        return build_reals(self, state, error);
    if (state->genome == GENOME_BITS)
        return build_bits(self, state, problem_knapsack(subject), error);
    const tsp_instance *tsp = problem_tsp(subject);
    return tsp ? build_tours(self, state, tsp, error) : build_permutations(self, state, error);
}

static fitcl_status add_selection(colony *self, fitcl_error *error)
{
    const ranking *order = &self->plan->order;
    fitcl_type type = order->type;
    contest_rules rules = {
        .cost_mask = order->maximize ? UINT64_MAX : 0,
        .overload = ranking_least_overload(order),
        .bytes = (cl_uint)fitcl_type_bytes(type, 1),
        .real = type == FITCL_F32 || type == FITCL_F64,
        .has_sign = type == FITCL_I8 || type == FITCL_I16 || type == FITCL_I32 || type == FITCL_I64,
        .columns = (cl_uint)order->columns,
        .constrained = order->constrained,
        .parts = (cl_uint)self->parts,
    };
    const kernel_argument own[] = {VALUE(self->scores),      VALUE(self->tallies),
                                   VALUE(self->best_scores), VALUE(self->best_genomes),
                                   VALUE(self->migrants),    VALUE(rules)};
    static const char *const NAMES[] = {"compete", "conclude", "immigrate"};
    cl_kernel *kernels[] = {&self->compete, &self->conclude, &self->immigrate};
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; !status && i < FITCL_COUNT_OF(NAMES); i++) {
        size_t group_size = self->judges;
        status = add_kernel(self, NAMES[i], self->judges, &group_size, kernels[i], error);
        if (!status)
            status = colony_bind(*kernels[i], SHARED_PARAMETERS, own, FITCL_COUNT_OF(own), error);
    }
    return status;
}

static fitcl_status add_population(colony *self, const evolve_state *state, fitcl_error *error)
{
    size_t first = self->first * state->settings.size, bytes = evolve_genome_bytes(state);
    bool resumed = self->plan->resumed;
    const void *genomes = resumed ? evolve_genome_in(state, state->genomes, first) : NULL;
    const struct {
        cl_mem *buffer;
        const void *values;
        size_t count, bytes;
    } wanted[] = {
        {&self->genomes, genomes, self->members, bytes},
        {&self->broods[state->generation % 2], genomes, self->members, bytes},
        {&self->broods[(state->generation + 1) % 2], NULL, self->members, bytes},
        {&self->standings, resumed ? state->standings + first : NULL, self->members,
         sizeof(standing)},
        {&self->scores, NULL, self->members, evolve_score_bytes(state)},
        {&self->tallies, NULL, self->count * self->parts, TALLY_BYTES},
        {&self->islands, state->islands + self->first, self->count, sizeof(island)},
        {&self->best_scores, evolve_island_score(state, self->first), self->count,
         evolve_score_bytes(state)},
        {&self->best_genomes, evolve_genome_in(state, state->island_genomes, self->first),
         self->count, bytes},
        {&self->migrants, NULL, self->count, bytes},
    };
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; !status && i < FITCL_COUNT_OF(wanted); i++)
        status = add_buffer(self, wanted[i].values, wanted[i].count * wanted[i].bytes,
                            wanted[i].buffer, error);
    return status;
}

fitcl_status colony_build(colony *self, fitcl_error *error)
{
    const evolve_state *state = self->plan->state;
    uint64_t limit = self->plan->memory_limit;
    self->info = fitcl_evaluator_device_statistics(self->plan->evaluator, self->device)->device;
    self->queue = fitcl_evaluator_queue(self->plan->evaluator, self->device);
    self->bytes_left = limit && limit < self->info->global_bytes ? limit : self->info->global_bytes;
    self->members = self->piece = self->count * state->settings.size;
    self->elements = fitcl_divide_up(state->genes, state->genome == GENOME_BITS ? 32 : 1);

    bool gpu = self->info->gpu_variant;
    self->group_size = gpu ? GPU_GROUP : CPU_GROUP;
    self->judges = gpu ? GPU_JUDGES : 1;
    while (self->judges > self->info->max_group_size)
        self->judges /= 2;
    size_t part = gpu ? GPU_PART : CPU_PART;
    self->parts = fitcl_min(fitcl_divide_up(state->settings.size, part), MOST_PARTS);

    fitcl_status status = add_population(self, state, error);
    if (!status)
        status = build_operators(self, state, error);
    return status ? status : add_selection(self, error);
}

void colony_release(colony *self)
{
    if (self->queue)
        clFinish(self->queue); /* copies may still be using the state */
    cl_kernel kernels[] = {self->breed,   self->settle,   self->repair,
                           self->compete, self->conclude, self->immigrate};
    for (size_t i = 0; i < FITCL_COUNT_OF(kernels); i++)
        if (kernels[i])
            clReleaseKernel(kernels[i]);
    if (self->program)
        clReleaseProgram(self->program);
    for (size_t i = 0; i < self->buffer_count; i++)
        clReleaseMemObject(self->buffers[i]);
    *self = (colony){0};
}
