/* The kernels that select: cl/evolve/selection.cl, or front.cl with several objectives. */
#include "evolve/colony.h"

#include "base/checked.h"
#include "base/type.h"

/* These are explained with the kernels. */
enum { TALLY_BYTES = 48, RANGE_BYTES = 32, FAN = 8 };
typedef struct contest_rules {
    cl_ulong cost_mask, overload;
    cl_uint bytes, real, has_sign, columns, constrained, parts;
} contest_rules;

static contest_rules rules_of(const colony *self)
{
    const ranking *order = &self->plan->order;
    fitcl_type type = order->type;
    return (contest_rules){
        .cost_mask = order->maximize ? UINT64_MAX : 0,
        .overload = ranking_least_overload(order),
        .bytes = (cl_uint)fitcl_type_bytes(type, 1),
        .real = fitcl_type_is_real(type),
        .has_sign = type == FITCL_I8 || type == FITCL_I16 || type == FITCL_I32 || type == FITCL_I64,
        .columns = (cl_uint)order->columns,
        .constrained = order->constrained,
        .parts = (cl_uint)self->parts,
    };
}

typedef struct front_buffers {
    cl_mem pool, violations, ranges, keys, points, boxes;
} front_buffers;

static fitcl_status add_front_buffers(colony *self, front_buffers *made, fitcl_error *error)
{
    const evolve_state *state = self->plan->state;
    size_t size = state->settings.size, objectives = state->settings.objectives;
    size_t score = evolve_score_bytes(state), leaves = fitcl_divide_up(2 * size, FAN);
    size_t number = colony_has_wide_numbers(self) ? sizeof(cl_double) : sizeof(cl_float);
    const struct {
        cl_mem *buffer;
        const void *values;
        size_t bytes; /* for each island */
    } wanted[] = {
        {&self->member_scores, (char *)state->scores + self->first * size * score, size * score},
        {&made->pool, NULL, 2 * size * score},
        {&made->violations, NULL, 2 * size * sizeof(cl_ulong)},
        {&made->ranges, NULL, objectives * RANGE_BYTES},
        {&made->keys, NULL, 2 * (2 * size) * sizeof(cl_ulong)},
        {&made->points, NULL,
         leaves * FAN * ((objectives + 2) * sizeof(cl_float) + objectives * number)},
        {&made->boxes, NULL, 2 * leaves * (2 * objectives + 1) * sizeof(cl_float)},
    };
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; !status && i < FITCL_COUNT_OF(wanted); i++)
        status = colony_add_buffer(self, wanted[i].values, self->count * wanted[i].bytes,
                                   wanted[i].buffer, error);
    return status;
}

fitcl_status colony_add_judges(colony *self, fitcl_error *error)
{
    enum { SELECTION_ARGUMENTS = 7 };
    bool front = evolve_has_front(self->plan->state);
    front_buffers work = {0};
    contest_rules rules = rules_of(self);
    const kernel_argument own[] = {VALUE(self->scores),
                                   VALUE(self->tallies),
                                   VALUE(self->best_scores),
                                   VALUE(self->best_genomes),
                                   VALUE(self->lost_genomes),
                                   VALUE(self->migrants),
                                   VALUE(rules),
                                   VALUE(self->member_scores),
                                   VALUE(work.pool),
                                   VALUE(work.violations),
                                   VALUE(work.ranges),
                                   VALUE(work.keys),
                                   VALUE(work.points),
                                   VALUE(work.boxes)};
    const struct {
        const char *name;
        cl_kernel *kernel;
        bool wanted, in_groups;
    } kernels[] = {
        {"compete", &self->compete, !front && self->parts > 1, true},
        {"conclude", &self->conclude, true, true},
        {"immigrate", &self->immigrate, self->plan->state->settings.islands > 1, true},
        {"enlist", &self->front[FRONT_ENLIST], front, false},
        {"survey", &self->front[FRONT_SURVEY], front, true},
        {"locate", &self->front[FRONT_LOCATE], front, false},
        {"sort_runs", &self->front[FRONT_SORT_RUNS], front, false},
        {"merge_runs", &self->front[FRONT_MERGE_RUNS], front, false},
        {"enclose", &self->front[FRONT_ENCLOSE], front, false},
        {"count_dominators", &self->front[FRONT_COUNT_DOMINATORS], front, false},
        {"weigh", &self->front[FRONT_WEIGH], front, false},
        {"admit", &self->front[FRONT_ADMIT], front, false},
    };
    fitcl_status status = colony_add_buffer(self, NULL, self->count * self->parts * TALLY_BYTES,
                                            &self->tallies, error);
    if (!status && front)
        status = add_front_buffers(self, &work, error);
    for (size_t i = 0; !status && i < FITCL_COUNT_OF(kernels); i++) {
        if (!kernels[i].wanted)
            continue;
        size_t judges = self->judges;
        bool in_groups = kernels[i].in_groups;
        status =
            colony_add_kernel(self, kernels[i].name, in_groups ? judges : self->team,
                              in_groups ? &judges : &self->group_size, kernels[i].kernel, error);
        if (!status)
            status = colony_bind(*kernels[i].kernel, SHARED_PARAMETERS, own,
                                 front ? FITCL_COUNT_OF(own) : SELECTION_ARGUMENTS, error);
    }
    return status;
}

/* The launches of one generation's front. After a failure the rest do nothing. */
typedef struct front_pass {
    const colony *colony;
    brood_plan brood;
    size_t candidates; /* of an island */
    fitcl_status status;
    fitcl_error *error;
} front_pass;

/* With `items` work-items for each island. */
static void launch_items(front_pass *pass, front_kernel kernel, size_t items)
{
    const colony *self = pass->colony;
    size_t group_size = kernel == FRONT_SURVEY ? self->judges : self->group_size;
    if (!pass->status)
        pass->status = colony_launch(self, self->front[kernel], pass->brood,
                                     fitcl_divide_up(self->count * items, group_size), group_size,
                                     pass->error);
}

/* The keys start on brood.side, which then tells where they have ended. */
static void sort_keys(front_pass *pass)
{
    size_t run = pass->colony->run, runs = fitcl_divide_up(pass->candidates, run);
    launch_items(pass, FRONT_SORT_RUNS, runs);
    for (size_t width = run; width < pass->candidates; width *= 2) {
        pass->brood.step = (cl_uint)width;
        launch_items(pass, FRONT_MERGE_RUNS, runs);
        pass->brood.side ^= 1;
    }
}

static fitcl_status select_front(const colony *self, brood_plan *brood, fitcl_error *error)
{
    const evolve_settings *settings = &self->plan->state->settings;
    front_pass pass = {self, *brood, 2 * settings->size, FITCL_OK, error};
    launch_items(&pass, FRONT_ENLIST, pass.candidates);
    launch_items(&pass, FRONT_SURVEY, settings->objectives * self->judges);
    launch_items(&pass, FRONT_LOCATE, pass.candidates);
    sort_keys(&pass);
    size_t leaves = fitcl_divide_up(pass.candidates, FAN), boxes = pass.candidates;
    for (pass.brood.step = 0; pass.brood.step == 0 || boxes > FAN; pass.brood.step++)
        launch_items(&pass, FRONT_ENCLOSE, boxes = fitcl_divide_up(boxes, FAN));
    launch_items(&pass, FRONT_COUNT_DOMINATORS, leaves);
    launch_items(&pass, FRONT_WEIGH, leaves);
    pass.brood.side ^= 1;
    sort_keys(&pass);
    launch_items(&pass, FRONT_ADMIT, settings->size * self->team);
    *brood = pass.brood;
    return pass.status;
}

fitcl_status colony_select(const colony *self, brood_plan brood, fitcl_error *error)
{
    fitcl_status status = FITCL_OK;
    if (evolve_has_front(self->plan->state))
        status = select_front(self, &brood, error);
    else if (self->parts > 1)
        status = colony_launch(self, self->compete, brood, self->count * self->parts, self->judges,
                               error);
    return status ? status
                  : colony_launch(self, self->conclude, brood, self->count, self->judges, error);
}
