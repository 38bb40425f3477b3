#include "evolve/kernels.h"

#include "base/checked.h"
#include "evolve/guides.h"
#include "problems/instances.h"

#include "breed_bits.cl.h"
#include "breed_permutations.cl.h"
#include "breed_reals.cl.h"
#include "breed_tours.cl.h"
#include "breeding.cl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CPU_GROUP = 8, GPU_GROUP = 64, LARGEST_TEAM = 32, GPU_LANES = 4, MOST_DEFINES = 8 };

enum { SHARED_PARAMETERS = 5 }; /* BREED_PARAMETERS, with which every kernel starts */

typedef struct kernel_argument {
    const void *value;
    size_t bytes;
} kernel_argument;
#define VALUE(variable) ((kernel_argument){&(variable), sizeof(variable)})

static fitcl_status bind_arguments(cl_kernel kernel, size_t first, const kernel_argument *arguments,
                                   size_t count, fitcl_error *error)
{
    for (size_t i = 0; i < count; i++) {
        cl_int code =
            clSetKernelArg(kernel, (cl_uint)(first + i), arguments[i].bytes, arguments[i].value);
        if (code)
            return fitcl_fail_opencl(error, code, "clSetKernelArg");
    }
    return FITCL_OK;
}

/* `values` may be NULL. */
static fitcl_status add_buffer(breeding_kernels *self, const void *values, size_t bytes,
                               cl_mem *buffer, fitcl_error *error)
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

/* Also lowers the group size to what this kernel allows. */
static fitcl_status add_kernel(breeding_kernels *self, const char *name, cl_kernel *kernel,
                               fitcl_error *error)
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
    if (largest < self->team)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "kernel %s needs groups of %zu, but %s allows %zu", name, self->team,
                          self->info->name, largest);
    while (self->group_size > largest)
        self->group_size /= 2;
    return FITCL_OK;
}

/* The work-items that share a child, when each takes `step` elements at a time. */
static size_t team_for(const breeding_kernels *self, size_t step)
{
    size_t team = 1, most = fitcl_min(LARGEST_TEAM, self->info->max_group_size);
    while (self->info->gpu_variant && 2 * team <= most && team * step < self->elements)
        team *= 2;
    return team;
}

static fitcl_status build_program(breeding_kernels *self, const evolve_state *state,
                                  const char *operators, fitcl_defines own, fitcl_error *error)
{
    fitcl_define defines[MOST_DEFINES] = {
        {"GENE", .text = fitcl_type_kernel_name(state->gene_type)},
        {"TEAM", .value = (int64_t)self->team},
    };
    size_t count = 2;
    for (size_t i = 0; i < own.count; i++)
        defines[count++] = own.items[i];
    char *source;
    if (asprintf(&source, "%s%s", breeding_cl, operators) < 0)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the breeding kernels");
    fitcl_stage stage = {
        .source = source, .path = "breeding", .defines = FITCL_LIST(defines, count)};
    self->program = fitcl_evaluator_build(self->evaluator, self->device, &stage, error);
    free(source);
    if (!self->program)
        return error->status;
    fitcl_status status = add_kernel(self, "breed", &self->breed, error);
    return status ? status : add_kernel(self, "settle", &self->settle, error);
}

static fitcl_status build_reals(breeding_kernels *self, const evolve_state *state,
                                fitcl_error *error)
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
                  : bind_arguments(self->breed, SHARED_PARAMETERS, own, FITCL_COUNT_OF(own), error);
}

static fitcl_status add_repair(breeding_kernels *self, const knapsack_instance *instance,
                               fitcl_error *error)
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
        status = add_kernel(self, "repair", &self->repair, error);
    if (!status)
        status = bind_arguments(self->repair, SHARED_PARAMETERS, own, FITCL_COUNT_OF(own), error);
    knapsack_guide_free(&guide);
    return status;
}

static fitcl_status build_bits(breeding_kernels *self, const evolve_state *state,
                               const knapsack_instance *knapsack, fitcl_error *error)
{
    cl_uint bits = (cl_uint)state->genes;
    self->team = team_for(self, 1);
    fitcl_status status = build_program(self, state, breed_bits_cl, (fitcl_defines){0}, error);
    if (!status)
        status = bind_arguments(self->breed, SHARED_PARAMETERS, &VALUE(bits), 1, error);
    return status || !knapsack ? status : add_repair(self, knapsack, error);
}

static fitcl_status build_permutations(breeding_kernels *self, const evolve_state *state,
                                       fitcl_error *error)
{
    cl_mem inverses = NULL;
    self->team = team_for(self, 1);
    fitcl_status status =
        add_buffer(self, NULL, state->settings.size * evolve_genome_bytes(state), &inverses, error);
    if (!status)
        status = build_program(self, state, breed_permutations_cl, (fitcl_defines){0}, error);
    return status ? status
                  : bind_arguments(self->breed, SHARED_PARAMETERS, &VALUE(inverses), 1, error);
}

static fitcl_status build_tours(breeding_kernels *self, const evolve_state *state,
                                const tsp_instance *instance, fitcl_error *error)
{
    enum { SCRATCH_ARRAYS = 4 };
    tour_guide guide;
    cl_mem scratch = NULL, distances = NULL, neighbours = NULL;
    const kernel_argument own[] = {VALUE(scratch), VALUE(distances), VALUE(neighbours)};
    size_t bytes = state->settings.size * evolve_genome_bytes(state);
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
        status = bind_arguments(self->breed, SHARED_PARAMETERS, own, FITCL_COUNT_OF(own), error);
    tour_guide_free(&guide);
    return status;
}

fitcl_status breeding_kernels_build(breeding_kernels *self, const problem *subject,
                                    const evolve_state *state, fitcl_error *error)
{
    size_t size = state->settings.size, bytes = size * evolve_genome_bytes(state);
    self->group_size = self->info->gpu_variant ? GPU_GROUP : CPU_GROUP;
    self->size = (cl_uint)size;
    self->elements = (cl_uint)fitcl_divide_up(state->genes, state->genome == GENOME_BITS ? 32 : 1);
    fitcl_status status = add_buffer(self, state->genomes, bytes, &self->members, error);
    if (!status)
        status = add_buffer(self, state->genomes, bytes, &self->newcomers, error);
    if (!status)
        status = add_buffer(self, NULL, bytes, &self->children, error);
    if (!status)
        status =
            add_buffer(self, state->standings, size * sizeof(standing), &self->standings, error);
    if (status)
        return status;
    if (state->genome == GENOME_REALS)
        return build_reals(self, state, error);
    if (state->genome == GENOME_BITS)
        return build_bits(self, state, problem_knapsack(subject), error);
    const tsp_instance *tsp = problem_tsp(subject);
    return tsp ? build_tours(self, state, tsp, error) : build_permutations(self, state, error);
}

fitcl_status breeding_kernels_launch(const breeding_kernels *self, cl_kernel kernel,
                                     brood_plan brood, fitcl_error *error)
{
    brood.size = self->size;
    brood.elements = self->elements;
    const kernel_argument shared[SHARED_PARAMETERS] = {VALUE(self->members), VALUE(self->newcomers),
                                                       VALUE(self->children),
                                                       VALUE(self->standings), VALUE(brood)};
    fitcl_status status = bind_arguments(kernel, 0, shared, SHARED_PARAMETERS, error);
    if (status)
        return status;
    size_t team = kernel == self->repair ? 1 : self->team;
    size_t global = fitcl_round_up(self->size * team, self->group_size);
    cl_int code = clEnqueueNDRangeKernel(self->queue, kernel, 1, NULL, &global, &self->group_size,
                                         0, NULL, NULL);
    return code ? fitcl_fail_opencl(error, code, "clEnqueueNDRangeKernel") : FITCL_OK;
}

void breeding_kernels_release(breeding_kernels *self)
{
    cl_kernel kernels[] = {self->breed, self->settle, self->repair};
    for (size_t i = 0; i < FITCL_COUNT_OF(kernels); i++)
        if (kernels[i])
            clReleaseKernel(kernels[i]);
    if (self->program)
        clReleaseProgram(self->program);
    for (size_t i = 0; i < self->buffer_count; i++)
        clReleaseMemObject(self->buffers[i]);
    *self = (breeding_kernels){0};
}
