#include "plan/validate.h"

#include "base/versioned.h"
#include "plan/occupancy.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* With fewer warps than this share a GPU cannot hide the latency of its memory. */
static const double LOW_OCCUPANCY = 0.25;

/* Callers list all errors before any warning. */
__attribute__((format(printf, 3, 4))) static void note(fitcl_findings *findings, fitcl_rule rule,
                                                       const char *format, ...)
{
    size_t count = findings->errors + findings->warnings;
    if (count == FITCL_COUNT_OF(findings->items))
        return;
    fitcl_finding *finding = &findings->items[count];
    finding->rule = rule;
    va_list values;
    va_start(values, format);
    vsnprintf(finding->message, sizeof finding->message, format, values);
    va_end(values);
    if (rule < FITCL_RULE_LOW_OCCUPANCY)
        findings->errors++;
    else
        findings->warnings++;
}

static bool accept_grid(fitcl_grid grid, fitcl_rule rule, const char *what,
                        fitcl_findings *findings)
{
    fitcl_error error;
    if (!fitcl_grid_check_named(grid, what, &error))
        return true;
    note(findings, rule, "%s", error.message);
    return false;
}

static void list_shape_errors(const fitcl_launch *launch, fitcl_findings *findings)
{
    if (launch->global.rank != launch->group.rank) {
        note(findings, FITCL_RULE_RANK, "the global size has rank %u but the group has rank %u",
             launch->global.rank, launch->group.rank);
        return;
    }
    for (unsigned dimension = 0; dimension < launch->group.rank; dimension++)
        if (launch->global.size[dimension] % launch->group.size[dimension])
            note(findings, FITCL_RULE_DIVISIBLE,
                 "in dimension %u the global size %zu is no multiple of the group's %zu; pad it",
                 dimension, launch->global.size[dimension], launch->group.size[dimension]);
}

static void list_group_errors(const fitcl_subject *subject, fitcl_grid group,
                              fitcl_findings *findings)
{
    const fitcl_device_info *device = &subject->device;
    const fitcl_kernel_info *kernel = &subject->kernel;
    size_t size = fitcl_grid_total(group);
    for (unsigned dimension = 0; dimension < group.rank; dimension++)
        if (group.size[dimension] > device->max_group_extent[dimension])
            note(findings, FITCL_RULE_GROUP_EXTENT,
                 "in dimension %u the group has %zu work-items, but the device allows %zu",
                 dimension, group.size[dimension], device->max_group_extent[dimension]);
    if (size > device->max_group_size)
        note(findings, FITCL_RULE_DEVICE_GROUP_SIZE,
             "the group has %zu work-items, but the device allows %zu", size,
             device->max_group_size);
    else if (size > kernel->max_group_size)
        note(findings, FITCL_RULE_KERNEL_GROUP_SIZE,
             "the group has %zu work-items, but on this device the kernel allows %zu", size,
             kernel->max_group_size);
    if (kernel->required_group.rank && !fitcl_grid_same_extents(group, kernel->required_group))
        note(findings, FITCL_RULE_REQUIRED_GROUP,
             "the group is %s, but the kernel's reqd_work_group_size is %s",
             fitcl_grid_format(group).text, fitcl_grid_format(kernel->required_group).text);
    size_t bytes = fitcl_subject_local_bytes(subject, size);
    if (bytes > device->local_bytes)
        note(findings, FITCL_RULE_LOCAL_MEMORY,
             "a group of %zu needs %zu bytes of local memory, but the device has %" PRIu64, size,
             bytes, device->local_bytes);
}

/* Returns whether both grids are sound enough to judge their speed. */
static bool list_errors(const fitcl_subject *subject, const fitcl_launch *launch,
                        fitcl_findings *findings)
{
    bool global = accept_grid(launch->global, FITCL_RULE_GLOBAL_GRID, "the global size", findings);
    bool group = accept_grid(launch->group, FITCL_RULE_GROUP_GRID, "the group", findings);
    if (global && group)
        list_shape_errors(launch, findings);
    if (group)
        list_group_errors(subject, launch->group, findings);
    return global && group;
}

static void list_warnings(const fitcl_subject *subject, const fitcl_launch *launch,
                          fitcl_findings *findings)
{
    size_t size = fitcl_grid_total(launch->group);
    fitcl_occupancy occupancy = fitcl_subject_occupancy(subject, size);
    if (occupancy.fraction < LOW_OCCUPANCY && !findings->errors)
        note(findings, FITCL_RULE_LOW_OCCUPANCY, "the occupancy is only %.0f%%, limited by %s",
             100 * occupancy.fraction, occupancy.limiter_text);
    if (fitcl_subject_has_warps(subject) && size % subject->kernel.group_multiple)
        note(findings, FITCL_RULE_PARTIAL_WARP,
             "a group of %zu is no multiple of the warp of %zu, so some lanes stay idle", size,
             subject->kernel.group_multiple);
    size_t groups = fitcl_divide_up(fitcl_grid_total(launch->global), size);
    if (groups < subject->device.compute_units)
        note(findings, FITCL_RULE_FEW_GROUPS,
             "the launch has groups for only %zu of %u compute units", groups,
             subject->device.compute_units);
}

static fitcl_status first_error(const fitcl_findings *findings, fitcl_error *error)
{
    if (!findings->errors)
        return FITCL_OK;
    fitcl_rule rule = findings->items[0].rule;
    bool limit = rule >= FITCL_RULE_GROUP_EXTENT && rule != FITCL_RULE_REQUIRED_GROUP;
    return fitcl_fail(error, limit ? FITCL_ERROR_LIMIT : FITCL_ERROR_INVALID, "%s",
                      findings->items[0].message);
}

static fitcl_status read_launch_subject(fitcl_subject *subject, const fitcl_device_info *device,
                                        const fitcl_kernel_info *kernel, const fitcl_launch *launch,
                                        fitcl_error *error)
{
    if (!launch)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "there is no launch to validate");
    return fitcl_subject_read(subject, device, kernel, NULL, error);
}

fitcl_status fitcl_subject_check_group(const fitcl_subject *subject, fitcl_grid group,
                                       fitcl_error *error)
{
    fitcl_findings findings = {0};
    list_group_errors(subject, group, &findings);
    return first_error(&findings, error);
}

fitcl_status fitcl_launch_check(const fitcl_device_info *device, const fitcl_kernel_info *kernel,
                                const fitcl_launch *launch, fitcl_error *error)
{
    fitcl_subject subject = {0};
    fitcl_status status = read_launch_subject(&subject, device, kernel, launch, error);
    if (status)
        return status;
    fitcl_findings findings = {0};
    list_errors(&subject, launch, &findings);
    return first_error(&findings, error);
}

fitcl_status fitcl_launch_validate(const fitcl_device_info *device, const fitcl_kernel_info *kernel,
                                   const fitcl_launch *launch, fitcl_findings *findings,
                                   fitcl_error *error)
{
    fitcl_subject subject = {0};
    fitcl_status status = read_launch_subject(&subject, device, kernel, launch, error);
    if (status)
        return status;
    fitcl_findings full = {0};
    if (list_errors(&subject, launch, &full))
        list_warnings(&subject, launch, &full);
    return fitcl_struct_write(findings, &full, sizeof full, "fitcl_findings", error);
}
