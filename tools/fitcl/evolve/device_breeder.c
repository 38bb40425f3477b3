/*
 * The population stays on one device, and only standings and scores cross to it and back. Its queue
 * is the evaluator's and runs in order, so nothing here waits: the evaluation does.
 */
#include "evolve/breeder.h"

#include "base/checked.h"
#include "evolve/kernels.h"

#include <stdlib.h>

typedef struct device_breeder {
    breeder interface;
    evolve_state *state;
    breeding_kernels kernels;
    void *host_children; /* with several devices: what the evaluator shares out among them */
} device_breeder;

static fitcl_status checked(cl_int code, const char *call, fitcl_error *error)
{
    return code ? fitcl_fail_opencl(error, code, call) : FITCL_OK;
}

static fitcl_status read_genomes(const device_breeder *self, cl_mem buffer, size_t first,
                                 size_t count, cl_bool wait, void *genomes, fitcl_error *error)
{
    size_t bytes = evolve_genome_bytes(self->state);
    return checked(clEnqueueReadBuffer(self->kernels.queue, buffer, wait, first * bytes,
                                       count * bytes, genomes, 0, NULL, NULL),
                   "clEnqueueReadBuffer", error);
}

static brood_plan plan_brood(const evolve_state *state)
{
    brood_plan brood = {.last = state->generation - 1,
                        .fresh = state->generation == state->started};
    fitcl_random random =
        fitcl_random_start(state->settings.seed, state->generation, 0, BREEDING_STREAM);
    fitcl_random_bits(&random, brood.keys);
    uint32_t others = (uint32_t)state->settings.size - 1;
    for (size_t i = 0; i < FITCL_COUNT_OF(brood.entrants); i++)
        brood.entrants[i] = 1 + fitcl_random_below(&random, others);
    brood.plus = 1 + fitcl_random_below(&random, others);
    brood.minus = (brood.plus + 1 + fitcl_random_below(&random, others)) % (others + 1);
    return brood;
}

static fitcl_status breed(breeder *interface, fitcl_batch *batch, fitcl_error *error)
{
    device_breeder *self = (device_breeder *)interface;
    const breeding_kernels *kernels = &self->kernels;
    brood_plan brood = plan_brood(self->state);
    fitcl_status status = breeding_kernels_launch(kernels, kernels->breed, brood, error);
    if (!status && kernels->repair)
        status = breeding_kernels_launch(kernels, kernels->repair, brood, error);
    if (status)
        return status;
    if (!self->host_children) {
        batch->genome_buffer = fitcl_buffer_of(kernels->children);
        return FITCL_OK;
    }
    batch->genomes = self->host_children;
    return read_genomes(self, kernels->children, 0, batch->count, CL_TRUE, self->host_children,
                        error);
}

static fitcl_status admit(breeder *interface, size_t record, fitcl_error *error)
{
    device_breeder *self = (device_breeder *)interface;
    breeding_kernels *kernels = &self->kernels;
    const evolve_state *state = self->state;
    cl_mem spare = kernels->newcomers;
    kernels->newcomers = kernels->children;
    kernels->children = spare;
    size_t bytes = state->settings.size * sizeof *state->standings;
    cl_int code = clEnqueueWriteBuffer(kernels->queue, kernels->standings, CL_FALSE, 0, bytes,
                                       state->standings, 0, NULL, NULL);
    if (code || record == BREEDER_NO_RECORD)
        return checked(code, "clEnqueueWriteBuffer", error);
    return read_genomes(self, kernels->newcomers, record, 1, CL_FALSE, state->best_genome, error);
}

static fitcl_status fetch(breeder *interface, bool population, fitcl_error *error)
{
    device_breeder *self = (device_breeder *)interface;
    const breeding_kernels *kernels = &self->kernels;
    const evolve_state *state = self->state;
    if (!population)
        return checked(clFinish(kernels->queue), "clFinish", error);
    fitcl_status status = breeding_kernels_launch(kernels, kernels->settle,
                                                  (brood_plan){.last = state->generation}, error);
    return status ? status
                  : read_genomes(self, kernels->members, 0, state->settings.size, CL_TRUE,
                                 state->genomes, error);
}

static void destroy(breeder *interface)
{
    device_breeder *self = (device_breeder *)interface;
    if (self->kernels.queue)
        clFinish(self->kernels.queue); /* copies may still be using the state */
    breeding_kernels_release(&self->kernels);
    free(self->host_children);
    free(self);
}

/* Takes the first device that is in use, and returns how many are. */
static size_t choose_device(breeding_kernels *kernels, fitcl_evaluator *evaluator,
                            uint64_t memory_limit)
{
    size_t in_use = 0;
    for (size_t i = fitcl_evaluator_statistics(evaluator)->devices; i-- > 0;) {
        cl_command_queue queue = fitcl_evaluator_queue(evaluator, i);
        if (!queue)
            continue;
        const fitcl_device_info *info = fitcl_evaluator_device_statistics(evaluator, i)->device;
        bool limited = memory_limit && memory_limit < info->global_bytes;
        *kernels = (breeding_kernels){.evaluator = evaluator,
                                      .device = i,
                                      .info = info,
                                      .queue = queue,
                                      .bytes_left = limited ? memory_limit : info->global_bytes};
        in_use++;
    }
    return in_use;
}

breeder *device_breeder_create(const problem *subject, fitcl_evaluator *evaluator,
                               evolve_state *state, uint64_t memory_limit, fitcl_error *error)
{
    device_breeder *self = calloc(1, sizeof *self);
    if (!self) {
        (void)fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the breeder");
        return NULL;
    }
    self->interface = (breeder){breed, admit, fetch, destroy};
    self->state = state;
    size_t devices = choose_device(&self->kernels, evaluator, memory_limit);
    fitcl_status status =
        devices > 0 ? breeding_kernels_build(&self->kernels, subject, state, error)
                    : fitcl_fail(error, FITCL_ERROR_NO_DEVICE, "no device is left to breed on");
    if (!status && devices > 1) {
        self->host_children = calloc(state->settings.size, evolve_genome_bytes(state));
        if (!self->host_children)
            status = fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the children");
    }
    if (!status)
        return &self->interface;
    destroy(&self->interface);
    return NULL;
}
