/* Builds a colony: its buffers, and the sizes of its launches. */
#include "evolve/colony.h"

#include "base/checked.h"

enum { CPU_GROUP = 8, GPU_GROUP = 64 };
/* Each is an even power of two. A GPU needs more work-items, and so shorter runs. */
enum { CPU_RUN = 256, GPU_RUN = 16 };
/* One group selects among so many members in about the time that a further launch would take. */
enum { CPU_PART = 2048, GPU_PART = 256, GPU_JUDGES = 64, MOST_PARTS = 1024 };

fitcl_status colony_add_buffer(colony *self, const void *values, size_t bytes, cl_mem *buffer,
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

fitcl_status colony_add_kernel(colony *self, const char *name, size_t least, size_t *group_size,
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

static fitcl_status add_population(colony *self, const evolve_state *state, fitcl_error *error)
{
    size_t first = self->first * state->settings.size, bytes = evolve_genome_bytes(state);
    size_t side = colony_side(self, state->generation);
    bool resumed = self->plan->resumed;
    const void *genomes = resumed ? evolve_genome_in(state, state->genomes, first) : NULL;
    const struct {
        cl_mem *buffer;
        const void *values;
        size_t count, bytes;
    } wanted[] = {
        {&self->genomes, genomes, self->members, bytes},
        {&self->broods[side], genomes, self->members, bytes},
        {&self->broods[!side], NULL, self->members, bytes},
        {&self->standings, resumed ? state->standings + first : NULL, self->members,
         sizeof(standing)},
        {&self->scores, NULL, self->members, evolve_score_bytes(state)},
        {&self->islands, state->islands + self->first, self->count, sizeof(island)},
        {&self->best_scores, evolve_island_score(state, self->first), self->count,
         evolve_score_bytes(state)},
        {&self->best_genomes, evolve_genome_in(state, state->island_genomes, self->first),
         self->count, bytes},
        {&self->lost_genomes, evolve_genome_in(state, state->lost_genomes, self->first),
         self->count, bytes},
        {&self->migrants, NULL, self->count, evolve_migrant_bytes(state)},
    };
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; !status && i < FITCL_COUNT_OF(wanted); i++)
        status = colony_add_buffer(self, wanted[i].values, wanted[i].count * wanted[i].bytes,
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
    self->run = gpu ? GPU_RUN : CPU_RUN;
    size_t part = gpu ? GPU_PART : CPU_PART;
    self->parts = fitcl_min(fitcl_divide_up(state->settings.size, part), MOST_PARTS);

    fitcl_status status = add_population(self, state, error);
    if (!status)
        status = colony_add_operators(self, error);
    return status ? status : colony_add_judges(self, error);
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
    for (size_t i = 0; i < FRONT_KERNELS; i++)
        if (self->front[i])
            clReleaseKernel(self->front[i]);
    if (self->program)
        clReleaseProgram(self->program);
    for (size_t i = 0; i < self->buffer_count; i++)
        clReleaseMemObject(self->buffers[i]);
    *self = (colony){0};
}
