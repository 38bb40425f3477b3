/*
 * Islands that stay on their devices. A whole stretch of generations is put into the queues, and
 * the host waits once, at its end.
 */
#include "evolve/breeder.h"

#include "base/checked.h"
#include "base/clock.h"
#include "evolve/colony.h"
#include "evolve/homes.h"

#include <stdlib.h>

/*
 * A lone island lets the other devices help to score it, through the host, if the copies cost
 * little beside that: when no try in TRIAL_SECONDS scores it in SLOW_SECONDS, and a second more for
 * each SLOW_BYTES of the population.
 */
static const double TRIAL_SECONDS = 0.25, SLOW_SECONDS = 0.02, SLOW_BYTES = 5e8;

typedef struct device_breeder {
    breeder interface;
    breeder_plan plan;
    colony *colonies;
    fitcl_resident *parts; /* one for each colony */
    size_t count;

    bool may_share, has_children;
    void *shared_children, *shared_scores; /* NULL while the colonies score their own */
} device_breeder;

static brood_plan plan_brood(const evolve_state *state, const stretch *ahead, uint64_t generation)
{
    bool last = generation + 1 == ahead->first + ahead->count;
    brood_plan brood = {.last = generation - 1,
                        .target = ahead->target,
                        .fresh = generation == 0,
                        .sampled = last || generation % ahead->spacing == 0,
                        .emigrate = last && ahead->emigrate};
    fitcl_random random = fitcl_random_start(state->settings.seed, generation, 0, BREEDING_STREAM);
    fitcl_random_bits(&random, brood.keys);
    uint32_t others = (uint32_t)state->settings.size - 1;
    for (size_t i = 0; i < FITCL_COUNT_OF(brood.entrants); i++)
        brood.entrants[i] = 1 + fitcl_random_below(&random, others);
    brood.plus = 1 + fitcl_random_below(&random, others);
    brood.minus = (brood.plus + 1 + fitcl_random_below(&random, others)) % (others + 1);
    return brood;
}

static fitcl_status score_on_all_devices(const device_breeder *self, fitcl_error *error)
{
    const evolve_state *state = self->plan.state;
    const fitcl_resident *part = self->parts;
    cl_command_queue queue = self->colonies->queue;
    cl_int code = clEnqueueReadBuffer(queue, part->genomes, CL_TRUE, 0,
                                      part->count * evolve_genome_bytes(state),
                                      self->shared_children, 0, NULL, NULL);
    if (code)
        return fitcl_fail_opencl(error, code, "clEnqueueReadBuffer");
    fitcl_status status =
        fitcl_evaluate(self->plan.evaluator,
                       FITCL_BATCH(.genomes = self->shared_children, .count = part->count,
                                   .fitness = self->shared_scores),
                       error);
    if (status)
        return status;
    self->plan.state->faults += fitcl_evaluator_statistics(self->plan.evaluator)->faults;
    code = clEnqueueWriteBuffer(queue, part->fitness, CL_FALSE, 0,
                                part->count * evolve_score_bytes(state), self->shared_scores, 0,
                                NULL, NULL);
    return opencl_status(code, "clEnqueueWriteBuffer", error);
}

static fitcl_status enqueue_scoring(const device_breeder *self, fitcl_error *error)
{
    return fitcl_enqueue(self->plan.evaluator,
                         (fitcl_residents)FITCL_LIST(self->parts, self->count), error);
}

/* Scores the last generation's children again, which changes nothing. */
static fitcl_status consider_sharing(device_breeder *self, fitcl_error *error)
{
    const evolve_state *state = self->plan.state;
    size_t size = state->settings.size;
    double slow = SLOW_SECONDS + (double)(size * evolve_genome_bytes(state)) / SLOW_BYTES;
    self->may_share = false;
    for (double first = fitcl_now(), start; (start = fitcl_now()) - first < TRIAL_SECONDS;) {
        fitcl_evaluator_set_generation(self->plan.evaluator, state->generation);
        fitcl_status status = enqueue_scoring(self, error);
        if (!status)
            status = fitcl_wait(self->plan.evaluator, error);
        if (status || fitcl_now() - start < slow)
            return status;
    }
    self->shared_children = calloc(size, evolve_genome_bytes(state));
    self->shared_scores = calloc(size, evolve_score_bytes(state));
    return self->shared_children && self->shared_scores
               ? FITCL_OK
               : fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the children");
}

static fitcl_status enqueue_generation(device_breeder *self, brood_plan brood, fitcl_error *error)
{
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; !status && i < self->count; i++) {
        status = colony_breed(&self->colonies[i], brood, error);
        self->parts[i] = colony_children(&self->colonies[i], brood);
    }
    if (status)
        return status;
    self->has_children = true;
    fitcl_evaluator_set_generation(self->plan.evaluator, brood.last + 1);
    status =
        self->shared_children ? score_on_all_devices(self, error) : enqueue_scoring(self, error);
    for (size_t i = 0; !status && i < self->count; i++)
        status = colony_select(&self->colonies[i], brood, error);
    return status;
}

static fitcl_status finish(const device_breeder *self, fitcl_error *error)
{
    cl_int code = CL_SUCCESS;
    for (size_t i = 0; !code && i < self->count; i++)
        code = clFinish(self->colonies[i].queue);
    return opencl_status(code, "clFinish", error);
}

static fitcl_status run_stretch(device_breeder *self, const stretch *ahead, fitcl_error *error)
{
    fitcl_status status =
        self->may_share && self->has_children ? consider_sharing(self, error) : FITCL_OK;
    for (uint64_t done = 0; !status && done < ahead->count; done++)
        status = enqueue_generation(self, plan_brood(self->plan.state, ahead, ahead->first + done),
                                    error);
    for (size_t i = 0; !status && i < self->count; i++)
        status = colony_report(&self->colonies[i], ahead->emigrate, error);
    if (status)
        return status;
    if (self->shared_children)
        return finish(self, error);
    status = fitcl_wait(self->plan.evaluator, error);
    self->plan.state->faults += fitcl_evaluator_statistics(self->plan.evaluator)->faults;
    return status;
}

static fitcl_status advance(breeder *interface, const stretch *ahead, fitcl_error *error)
{
    device_breeder *self = (device_breeder *)interface;
    fitcl_status status = run_stretch(self, ahead, error), fetched = FITCL_OK;
    if (!status)
        return FITCL_OK;
    for (size_t i = 0; i < self->count; i++) {
        clFinish(self->colonies[i].queue); /* a report may still be on its way into the state */
        if (!fetched && ahead->count == 1 && error->individual >= 0)
            fetched = colony_fetch_failed(&self->colonies[i], ahead->first,
                                          (size_t)error->individual, error);
    }
    return error->status;
}

static fitcl_status reload(breeder *interface, fitcl_error *error)
{
    device_breeder *self = (device_breeder *)interface;
    fitcl_status status = FITCL_OK;
    self->has_children = false;
    for (size_t i = 0; !status && i < self->count; i++)
        status = colony_reload(&self->colonies[i], error);
    return status ? status : finish(self, error);
}

static fitcl_status immigrate(breeder *interface, fitcl_error *error)
{
    const device_breeder *self = (device_breeder *)interface;
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; !status && i < self->count; i++)
        status = colony_immigrate(&self->colonies[i], error);
    return status;
}

static fitcl_status fetch(breeder *interface, bool population, fitcl_error *error)
{
    const device_breeder *self = (device_breeder *)interface;
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; !status && i < self->count; i++)
        status = colony_fetch(&self->colonies[i], population, error);
    return status ? status : finish(self, error);
}

static void destroy(breeder *interface)
{
    device_breeder *self = (device_breeder *)interface;
    for (size_t i = 0; self->colonies && i < self->count; i++)
        colony_release(&self->colonies[i]);
    free(self->colonies);
    free(self->parts);
    free(self->shared_children);
    free(self->shared_scores);
    free(self);
}

static fitcl_status found_colonies(device_breeder *self, const size_t *homes, fitcl_error *error)
{
    const breeder_plan *plan = &self->plan;
    self->colonies = calloc(self->count, sizeof *self->colonies);
    self->parts = calloc(self->count, sizeof *self->parts);
    if (!self->colonies || !self->parts)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the breeder");
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; !status && i < self->count; i++) {
        size_t first = homes_first_island(i, self->count, plan->count);
        size_t end = homes_first_island(i + 1, self->count, plan->count);
        self->colonies[i] = (colony){
            .plan = plan, .device = homes[i], .first = plan->first + first, .count = end - first};
        status = colony_build(&self->colonies[i], error);
        if (!status)
            status = colony_pace(&self->colonies[i], error);
    }
    return status;
}

static size_t devices_in_use(const fitcl_evaluator *evaluator)
{
    size_t count = 0;
    for (size_t i = 0; i < fitcl_evaluator_statistics(evaluator)->devices; i++)
        count += fitcl_evaluator_queue(evaluator, i) != NULL;
    return count;
}

breeder *device_breeder_create(const breeder_plan *plan, fitcl_error *error)
{
    device_breeder *self = malloc(sizeof *self);
    if (!self) {
        (void)fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the breeder");
        return NULL;
    }
    *self = (device_breeder){
        .interface = {advance, immigrate, fetch, reload, destroy},
        .plan = *plan,
        .may_share = plan->state->settings.islands == 1 && devices_in_use(plan->evaluator) > 1,
    };
    size_t *homes = homes_find(plan->evaluator, &self->count, error);
    self->count = fitcl_min(self->count, plan->count);
    fitcl_status status = homes ? found_colonies(self, homes, error) : FITCL_ERROR_MEMORY;
    free(homes);
    if (!status)
        return &self->interface;
    destroy(&self->interface);
    return NULL;
}
