/* Choosing a step's group size together with its local memory. */
#include "pipeline/target.h"

#include "base/checked.h"
#include "pipeline/measure.h"
#include "plan/groups.h"

#include <fitcl/plan.h>
#include <stdio.h>

static size_t individuals_per_unit(const fitcl_work *work)
{
    return fitcl_max(work->individuals_per_unit, 1);
}

/* In local memory "per individual" counts those of the group: a fixed or a per-item number. */
static fitcl_status fold_local_size(const fitcl_pipeline *pipeline, fitcl_binding *binding,
                                    fitcl_error *error)
{
    const fitcl_work *work = binding->step->work;
    fitcl_size *size = &binding->argument.size;
    if ((size->per_gene && pipeline->descriptor->ragged) ||
        ((size->per_gene || size->per_individual) && work->kind == FITCL_WORK_FIXED))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "local memory per individual or gene needs genomes of one length and "
                          "work that follows the population");
    size_t each = fitcl_saturating_add(
        size->per_individual,
        fitcl_saturating_multiply(size->per_gene, pipeline->descriptor->genes));
    size_t *term = work->kind == FITCL_WORK_POPULATION ? &size->per_item : &size->fixed;
    *term =
        fitcl_saturating_add(*term, fitcl_saturating_multiply(each, individuals_per_unit(work)));
    size->fixed = fitcl_saturating_add(size->fixed, size->per_group);
    size->per_individual = size->per_gene = size->per_group = 0;
    return FITCL_OK;
}

static void add_bytes(size_t *sum, fitcl_type type, size_t elements)
{
    *sum =
        fitcl_saturating_add(*sum, fitcl_saturating_multiply(elements, fitcl_type_bytes(type, 1)));
}

static fitcl_status describe_memory(const fitcl_pipeline *pipeline, fitcl_step *step,
                                    fitcl_error *error)
{
    fitcl_kernel_info *info = &step->kernel.info;
    step->static_local_bytes = info->local_bytes;
    for (size_t i = 0; i < step->binding_count; i++) {
        fitcl_binding *binding = &step->bindings[i];
        const fitcl_binding *owner =
            binding->argument.kind == FITCL_INPUT ? binding->source : binding;
        const fitcl_argument *argument = &owner->argument;
        if (argument->kind == FITCL_LOCAL) {
            if (fitcl_blame_binding(binding, fold_local_size(pipeline, binding, error), error))
                return FITCL_ERROR_INVALID;
            size_t cells = argument->size.per_tile_cell ? fitcl_tile_cells(step->work->tile) : 0;
            add_bytes(&info->local_bytes, argument->type, argument->size.fixed);
            add_bytes(&info->local_bytes, argument->type,
                      fitcl_saturating_multiply(cells, argument->size.per_tile_cell));
            add_bytes(&info->local_bytes_per_item, argument->type, argument->size.per_item);
        } else if (argument->kind == FITCL_DATA) {
            info->data_bytes += fitcl_static_bytes(owner);
        } else if (argument->kind == FITCL_GENOMES) {
            info->individual_bytes += fitcl_type_bytes(argument->type, pipeline->descriptor->genes);
        } else if (fitcl_binding_is_sliced(owner)) {
            add_bytes(&info->individual_bytes, argument->type, argument->size.per_individual);
        }
    }
    return FITCL_OK;
}

/* Local memory that a callback sizes is known only for a given group: halve it until that fits. */
static fitcl_status advise(const fitcl_pipeline *pipeline, fitcl_step *step, fitcl_advice *advice,
                           fitcl_error *error)
{
    fitcl_slice slice = fitcl_sample_slice(pipeline, step);
    fitcl_kernel_info *info = &step->kernel.info;
    bool pinned =
        step->work->group.rank || step->work->tile.interior.rank || info->required_group.rank;
    for (;;) {
        fitcl_status status = fitcl_advise(slice.device, info, step->work, 0, advice, error);
        if (status)
            return status;
        slice.launch = advice->launch;
        size_t items = fitcl_grid_total(advice->launch.group);
        bool last_try = pinned || items <= 1;
        status = fitcl_step_size_locals(step, &slice, NULL, last_try ? error : NULL);
        if (!status || last_try)
            return status;
        info->max_group_size = items / 2;
    }
}

static size_t width_of(fitcl_grid group)
{
    return group.size[0];
}

/* Offers those of `groups` whose local memory fits as "SETTING.N", each known by its `value_of`. */
static void offer_shapes(fitcl_target *target, fitcl_step *step, const char *setting,
                         size_t (*value_of)(fitcl_grid), fitcl_grid *groups, size_t offered)
{
    fitcl_slice slice = fitcl_sample_slice(target->pipeline, step);
    int64_t values[FITCL_MAX_CANDIDATES];
    size_t count = 0;
    for (size_t i = 0; i < offered; i++) {
        slice.launch = (fitcl_launch){groups[i], groups[i]};
        if (fitcl_step_size_locals(step, &slice, NULL, NULL))
            continue;
        groups[count] = groups[i];
        values[count++] = (int64_t)value_of(groups[i]);
    }
    if (count < 2)
        return;
    char name[32];
    snprintf(name, sizeof name, "%s.%zu", setting, step->number);
    int64_t advised = (int64_t)value_of(step->group);
    int64_t chosen = fitcl_target_choose(target, name, advised, values, count);
    for (size_t i = 0; i < count && chosen != advised; i++) {
        if (values[i] == chosen) {
            step->group = groups[i];
            step->reason = "The tuner measured this group as the fastest.";
        }
    }
}

static void offer_group(fitcl_target *target, fitcl_step *step)
{
    const fitcl_device_info *device = fitcl_pipeline_device(target->pipeline);
    const fitcl_kernel_info *kernel = &step->kernel.info;
    fitcl_grid groups[FITCL_MAX_CANDIDATES];
    size_t count = fitcl_group_candidates(device, kernel, step->work, groups, FITCL_MAX_CANDIDATES);
    offer_shapes(target, step, "group", fitcl_grid_total, groups, count);
    count =
        fitcl_group_reshapes(device, kernel, step->work, step->group, groups, FITCL_MAX_CANDIDATES);
    offer_shapes(target, step, "width", width_of, groups, count);
}

/* Records how many individuals make a group, and how many give every compute unit one. */
static void note_waves(fitcl_pipeline *pipeline, const fitcl_step *step)
{
    const fitcl_work *work = step->work;
    if (work->kind == FITCL_WORK_FIXED)
        return;
    size_t along = work->axis < work->extent.rank ? work->extent.size[work->axis] : 1;
    size_t packs = work->kind == FITCL_WORK_POPULATION && work->axis < step->group.rank
                       ? step->group.size[work->axis] / fitcl_max(along, 1)
                       : 1;
    size_t granule = fitcl_saturating_multiply(fitcl_max(packs, 1), individuals_per_unit(work));
    fitcl_launch launch;
    size_t groups = 1;
    if (!fitcl_work_launch(work, step->group, granule, &launch, NULL))
        groups = fitcl_max(
            fitcl_grid_total(launch.global) / fitcl_max(fitcl_grid_total(launch.group), 1), 1);
    size_t units = fitcl_max(fitcl_pipeline_device(pipeline)->compute_units, 1);
    size_t wave = fitcl_saturating_multiply(granule, fitcl_divide_up(units, groups));
    pipeline->granule = pipeline->granule ? pipeline->granule : granule;
    pipeline->least_wave = pipeline->least_wave ? fitcl_min(pipeline->least_wave, wave) : wave;
    pipeline->widest_wave = fitcl_max(pipeline->widest_wave, wave);
}

/* The runtime's own count includes its padding. PoCL aborts the process at a launch beyond it. */
static fitcl_status confirm_local_memory(fitcl_target *target, fitcl_step *step, fitcl_error *error)
{
    fitcl_slice slice = fitcl_sample_slice(target->pipeline, step);
    slice.launch = (fitcl_launch){step->group, step->group};
    size_t *elements =
        fitcl_arena_allocate(&target->pipeline->arena, step->binding_count, sizeof *elements);
    fitcl_status status =
        elements ? fitcl_step_size_locals(step, &slice, elements, error) : fitcl_fail_memory(error);
    for (size_t i = 0; i < step->binding_count && !status; i++)
        if (step->bindings[i].argument.kind == FITCL_LOCAL)
            status =
                fitcl_kernel_set(&step->kernel, (unsigned)i,
                                 fitcl_binding_bytes(&step->bindings[i], elements[i]), NULL, error);
    size_t used = 0;
    if (!status)
        status =
            fitcl_kernel_local_bytes(&step->kernel, target->pipeline->port->queues, &used, error);
    if (!status && used > slice.device->local_bytes)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "with the runtime's padding a group needs %zu bytes of local memory, and "
                          "the device has %llu",
                          used, (unsigned long long)slice.device->local_bytes);
    return status;
}

fitcl_status fitcl_step_plan(fitcl_target *target, fitcl_step *step, fitcl_error *error)
{
    fitcl_pipeline *pipeline = target->pipeline;
    fitcl_advice advice = FITCL_INIT(advice);
    fitcl_status status = describe_memory(pipeline, step, error);
    if (status || (status = advise(pipeline, step, &advice, error)))
        return status;
    step->group = advice.launch.group;
    if (!(step->reason = fitcl_arena_string(&pipeline->arena, advice.reason)))
        return fitcl_fail_memory(error);
    offer_group(target, step);
    note_waves(pipeline, step);
    return confirm_local_memory(target, step, error);
}
