#include "plan/subject.h"

#include "base/versioned.h"

enum { USUAL_WARP = 32 };

/* Rank 0 means "not given", unless the extents show that only the rank was forgotten. */
static fitcl_status check_optional(fitcl_grid grid, const char *what, fitcl_error *error)
{
    bool given = grid.rank || grid.size[0] > 1 || grid.size[1] > 1 || grid.size[2] > 1;
    return given ? fitcl_grid_check_named(grid, what, error) : FITCL_OK;
}

static fitcl_status check_work(const fitcl_work *work, fitcl_error *error)
{
    if ((unsigned)work->kind > FITCL_WORK_FIXED)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "work.kind is %u, which is no FITCL_WORK_ kind", (unsigned)work->kind);
    if ((unsigned)work->workload > FITCL_WORKLOAD_LOCAL_MEMORY)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "work.workload is %u, which is no FITCL_WORKLOAD_ hint",
                          (unsigned)work->workload);
    if (work->axis >= FITCL_MAX_RANK)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "work.axis is %u; it must be 0, 1 or 2",
                          work->axis);
    fitcl_status status = check_optional(work->extent, "work.extent", error);
    if (!status)
        status = check_optional(work->group, "work.group", error);
    if (!status)
        status = check_optional(work->tile.interior, "work.tile.interior", error);
    if (!status && work->tile.halo && !work->tile.interior.rank)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "work.tile has a halo but no interior");
    if (!status && work->tile.interior.rank)
        status = fitcl_grid_check_named(fitcl_tile_padded(work->tile), "work.tile", error);
    return status;
}

static fitcl_status read_work(fitcl_work *work, const fitcl_work *given, fitcl_error *error)
{
    fitcl_status status = FITCL_STRUCT_READ(work, given, "fitcl_work", error);
    if (!status)
        status = check_work(work, error);
    if (status)
        return status;
    work->individuals_per_unit = fitcl_max(work->individuals_per_unit, 1);
    work->extent = fitcl_grid_widen(work->extent, work->axis + 1);
    return FITCL_OK;
}

static fitcl_status read_device(fitcl_device_info *device, const fitcl_device_info *given,
                                fitcl_error *error)
{
    if (!given)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "there is no device to plan for");
    fitcl_status status = FITCL_STRUCT_READ(device, given, "fitcl_device_info", error);
    if (status)
        return status;
    if (!device->max_group_size)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the device's max_group_size is 0; a plan needs that limit");
    for (unsigned dimension = 0; dimension < FITCL_MAX_RANK; dimension++)
        if (!device->max_group_extent[dimension])
            device->max_group_extent[dimension] = device->max_group_size;
    if (!device->compute_units)
        device->compute_units = 1;
    return FITCL_OK;
}

fitcl_status fitcl_subject_read(fitcl_subject *subject, const fitcl_device_info *device,
                                const fitcl_kernel_info *kernel, const fitcl_work *work,
                                fitcl_error *error)
{
    fitcl_status status = read_device(&subject->device, device, error);
    if (!status)
        status = FITCL_STRUCT_READ(&subject->kernel, kernel, "fitcl_kernel_info", error);
    if (!status)
        status = check_optional(subject->kernel.required_group, "the required group", error);
    if (!status)
        status = read_work(&subject->work, work, error);
    if (status)
        return status;
    if (!subject->kernel.max_group_size)
        subject->kernel.max_group_size = subject->device.max_group_size;
    if (!subject->kernel.group_multiple)
        subject->kernel.group_multiple = fitcl_subject_has_warps(subject) ? USUAL_WARP : 1;
    return FITCL_OK;
}

fitcl_grid fitcl_work_demand(const fitcl_work *work, size_t count)
{
    fitcl_grid demand = work->extent;
    size_t packs = fitcl_divide_up(count, work->individuals_per_unit);
    if (work->kind != FITCL_WORK_FIXED)
        demand.size[work->axis] = fitcl_saturating_multiply(demand.size[work->axis], packs);
    return demand;
}

fitcl_status fitcl_work_launch(const fitcl_work *work, fitcl_grid group, size_t count,
                               fitcl_launch *launch, fitcl_error *error)
{
    if (!launch)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "there is no launch to receive the result");
    if (!count)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "a launch needs at least one individual");
    fitcl_work full;
    fitcl_status status = read_work(&full, work, error);
    if (status)
        return status;
    fitcl_grid groups = fitcl_work_demand(&full, count);
    status = fitcl_grid_check_named(groups, "the work of this many individuals", error);
    if (!status && full.kind != FITCL_WORK_GROUP_PER_INDIVIDUAL)
        status = fitcl_grid_groups(groups, group, &groups, error);
    if (!status)
        status = fitcl_grid_items(groups, group, &launch->global, error);
    if (!status)
        launch->group = fitcl_grid_widen(group, launch->global.rank);
    return status;
}
