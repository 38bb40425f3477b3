/* The commands that a colony puts into its queue. */
#include "evolve/colony.h"

#include "base/checked.h"
#include "base/clock.h"

#include <math.h>

fitcl_status colony_bind(cl_kernel kernel, size_t first, const kernel_argument *arguments,
                         size_t count, fitcl_error *error)
{
    cl_int code = CL_SUCCESS;
    for (size_t i = 0; !code && i < count; i++)
        code = clSetKernelArg(kernel, (cl_uint)(first + i), arguments[i].bytes, arguments[i].value);
    return opencl_status(code, "clSetKernelArg", error);
}

fitcl_status colony_launch(const colony *self, cl_kernel kernel, brood_plan brood, size_t groups,
                           size_t group_size, fitcl_error *error)
{
    size_t size = self->plan->state->settings.size, global = groups * group_size;
    brood.size = (cl_uint)size;
    brood.elements = (cl_uint)self->elements;
    brood.members = (cl_uint)self->members;
    brood.origin = (cl_uint)(self->first * size);
    const kernel_argument shared[SHARED_PARAMETERS] = {
        VALUE(self->genomes),
        VALUE(self->broods[colony_side(self, brood.last)]),
        VALUE(self->broods[!colony_side(self, brood.last)]),
        VALUE(self->standings),
        VALUE(self->islands),
        VALUE(brood)};
    fitcl_status status = colony_bind(kernel, 0, shared, SHARED_PARAMETERS, error);
    return status ? status
                  : opencl_status(clEnqueueNDRangeKernel(self->queue, kernel, 1, NULL, &global,
                                                         &group_size, 0, NULL, NULL),
                                  "clEnqueueNDRangeKernel", error);
}

static fitcl_status flush(const colony *self, fitcl_error *error)
{
    return opencl_status(clFlush(self->queue), "clFlush", error);
}

/* For the children from brood.first to before brood.end. */
static fitcl_status launch_teams(const colony *self, cl_kernel kernel, brood_plan brood,
                                 size_t team, fitcl_error *error)
{
    size_t groups = fitcl_divide_up((brood.end - brood.first) * team, self->group_size);
    return colony_launch(self, kernel, brood, fitcl_max(groups, 1), self->group_size, error);
}

static fitcl_status breed_piece(const colony *self, brood_plan brood, size_t first, size_t count,
                                fitcl_error *error)
{
    brood.first = (cl_uint)first;
    brood.end = (cl_uint)fitcl_min(first + count, self->members);
    fitcl_status status = launch_teams(self, self->breed, brood, self->team, error);
    return status || !self->repair ? status : launch_teams(self, self->repair, brood, 1, error);
}

/* They take the places of each island's first random children. */
static fitcl_status plant_starters(const colony *self, brood_plan brood, fitcl_error *error)
{
    const evolve_state *state = self->plan->state;
    size_t bytes = evolve_genome_bytes(state);
    cl_int code = CL_SUCCESS;
    for (size_t number = 0; !code && number < self->count; number++) {
        size_t first = evolve_first_starter(state, self->first + number);
        size_t count = evolve_first_starter(state, self->first + number + 1) - first;
        if (count > 0)
            code = clEnqueueWriteBuffer(
                self->queue, self->broods[!colony_side(self, brood.last)], CL_FALSE,
                number * state->settings.size * bytes, count * bytes,
                evolve_genome_in(state, state->starters, first), 0, NULL, NULL);
    }
    return opencl_status(code, "clEnqueueWriteBuffer", error);
}

fitcl_status colony_breed(const colony *self, brood_plan brood, fitcl_error *error)
{
    fitcl_status status = FITCL_OK;
    for (size_t first = 0; !status && first < self->members; first += self->piece) {
        status = breed_piece(self, brood, first, self->piece, error);
        /* A watchdog times whatever the driver sends to the device in one go. */
        if (!status && self->piece < self->members)
            status = flush(self, error);
    }
    return status || !brood.fresh ? status : plant_starters(self, brood, error);
}

/* Random children, which for tours cost the most, go where the next generation's will. */
static fitcl_status time_piece(const colony *self, size_t count, double *seconds,
                               fitcl_error *error)
{
    double start = fitcl_now();
    brood_plan brood = {.last = self->plan->state->generation, .fresh = true};
    fitcl_status status = breed_piece(self, brood, 0, count, error);
    if (!status)
        status = opencl_status(clFinish(self->queue), "clFinish", error);
    *seconds = fitcl_now() - start;
    return status;
}

fitcl_status colony_pace(colony *self, fitcl_error *error)
{
    /* Other children may cost MARGIN times as much as random ones, as they read their parents. */
    enum { GROWTH = 8, MARGIN = 4 };
    double aim = self->plan->launch_seconds / MARGIN, seconds;
    /* With fewer children than give each compute unit a group, a launch would be no shorter. */
    size_t least = fitcl_max(self->info->compute_units, 1) * self->group_size / self->team;
    if (!self->info->gpu_variant || self->members <= least)
        return FITCL_OK;
    fitcl_status status = time_piece(self, 0, &seconds, error); /* a first launch may compile */
    size_t count = least;
    while (!status && !(status = time_piece(self, count, &seconds, error)) &&
           seconds * GROWTH < aim && count * GROWTH < self->members)
        count *= GROWTH;
    self->piece =
        (size_t)fmin(fmax((double)count * aim / seconds, (double)least), (double)self->members);
    return status;
}

fitcl_resident colony_children(const colony *self, brood_plan brood)
{
    return (fitcl_resident){.device = self->device,
                            .genomes = self->broods[!colony_side(self, brood.last)],
                            .fitness = self->scores,
                            .count = self->members,
                            .first = self->first * self->plan->state->settings.size};
}

/* A buffer, and the state's array with `bytes` for each of the run's islands. */
typedef struct mirror {
    cl_mem buffer;
    void *rows;
    size_t bytes;
} mirror;

static fitcl_status download(const colony *self, const mirror *mirrors, size_t count,
                             fitcl_error *error)
{
    cl_int code = CL_SUCCESS;
    for (const mirror *each = mirrors; !code && each < mirrors + count; each++)
        code =
            clEnqueueReadBuffer(self->queue, each->buffer, CL_FALSE, 0, self->count * each->bytes,
                                (char *)each->rows + self->first * each->bytes, 0, NULL, NULL);
    return code ? fitcl_fail_opencl(error, code, "clEnqueueReadBuffer") : flush(self, error);
}

static fitcl_status upload(const colony *self, mirror sent, fitcl_error *error)
{
    cl_int code =
        clEnqueueWriteBuffer(self->queue, sent.buffer, CL_FALSE, 0, self->count * sent.bytes,
                             (char *)sent.rows + self->first * sent.bytes, 0, NULL, NULL);
    return opencl_status(code, "clEnqueueWriteBuffer", error);
}

static mirror islands_of(const colony *self)
{
    return (mirror){self->islands, self->plan->state->islands, sizeof(island)};
}

static mirror migrants_of(const colony *self)
{
    const evolve_state *state = self->plan->state;
    return (mirror){self->migrants, state->migrants, evolve_migrant_bytes(state)};
}

static mirror best_scores_of(const colony *self)
{
    const evolve_state *state = self->plan->state;
    return (mirror){self->best_scores, state->island_scores, evolve_score_bytes(state)};
}

fitcl_status colony_report(const colony *self, bool migrants, fitcl_error *error)
{
    const mirror wanted[] = {islands_of(self), best_scores_of(self), migrants_of(self)};
    return download(self, wanted, migrants ? 3 : 2, error);
}

static brood_plan after_last_generation(const colony *self)
{
    return (brood_plan){.last = self->plan->state->islands[self->first].generation,
                        .end = (cl_uint)self->members};
}

fitcl_status colony_immigrate(const colony *self, fitcl_error *error)
{
    fitcl_status status = upload(self, islands_of(self), error);
    if (!status)
        status = upload(self, migrants_of(self), error);
    if (!status)
        status = colony_launch(self, self->immigrate, after_last_generation(self), self->count,
                               self->judges, error);
    return status ? status : flush(self, error);
}

/* What a run needs to go on, besides a report's: first the records, and then the members. */
enum { RECORD_MIRRORS = 2, MOST_MIRRORS = 5 };

static size_t list_mirrors(const colony *self, mirror list[MOST_MIRRORS])
{
    const evolve_state *state = self->plan->state;
    size_t size = state->settings.size, bytes = evolve_genome_bytes(state);
    list[0] = (mirror){self->best_genomes, state->island_genomes, bytes};
    list[1] = (mirror){self->lost_genomes, state->lost_genomes, bytes};
    list[2] = (mirror){self->standings, state->standings, size * sizeof(standing)};
    list[3] = (mirror){self->genomes, state->genomes, size * bytes};
    list[4] = (mirror){self->member_scores, state->scores, size * evolve_score_bytes(state)};
    return MOST_MIRRORS - !evolve_has_front(state);
}

fitcl_status colony_fetch(const colony *self, bool population, fitcl_error *error)
{
    mirror wanted[MOST_MIRRORS];
    size_t count = list_mirrors(self, wanted);
    fitcl_status status = population ? launch_teams(self, self->settle, after_last_generation(self),
                                                    self->team, error)
                                     : FITCL_OK;
    return status ? status : download(self, wanted, population ? count : RECORD_MIRRORS, error);
}

fitcl_status colony_reload(const colony *self, fitcl_error *error)
{
    const evolve_state *state = self->plan->state;
    mirror sent[3 + MOST_MIRRORS] = {
        islands_of(self),
        best_scores_of(self),
        {self->broods[colony_side(self, after_last_generation(self).last)], state->genomes,
         state->settings.size * evolve_genome_bytes(state)}};
    size_t count = 3 + list_mirrors(self, sent + 3);
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; !status && i < count; i++)
        status = upload(self, sent[i], error);
    return status ? status : flush(self, error);
}

fitcl_status colony_fetch_failed(const colony *self, uint64_t generation, size_t child,
                                 fitcl_error *error)
{
    const evolve_state *state = self->plan->state;
    fitcl_resident children = colony_children(self, (brood_plan){.last = generation - 1});
    size_t bytes = evolve_genome_bytes(state);
    if (child < children.first || child - children.first >= children.count)
        return FITCL_OK;
    return opencl_status(clEnqueueReadBuffer(self->queue, children.genomes, CL_TRUE,
                                             (child - children.first) * bytes, bytes,
                                             state->failed_genome, 0, NULL, NULL),
                         "clEnqueueReadBuffer", error);
}
