#include "base/versioned.h"
#include "plan/groups.h"
#include "plan/occupancy.h"

#include <stdio.h>

/* What decides is the memory that is read again: the shared data, or else the whole batch. */
static fitcl_access access_pattern(const fitcl_subject *subject, size_t count, size_t local_bytes)
{
    const fitcl_work *work = &subject->work;
    const fitcl_kernel_info *kernel = &subject->kernel;
    if (work->tile.interior.rank || (work->workload == FITCL_WORKLOAD_LOCAL_MEMORY && local_bytes))
        return FITCL_ACCESS_TILED;
    size_t bytes = kernel->data_bytes;
    if (bytes < kernel->individual_bytes)
        bytes = fitcl_saturating_add(
            bytes, fitcl_saturating_multiply(kernel->individual_bytes, count ? count : SIZE_MAX));
    bool resident =
        bytes ? bytes <= subject->device.cache_bytes : work->workload == FITCL_WORKLOAD_COMPUTE;
    return resident ? FITCL_ACCESS_CACHE_RESIDENT : FITCL_ACCESS_STREAMED;
}

static void explain(const fitcl_subject *subject, const char *why, const fitcl_occupancy *occupancy,
                    fitcl_advice *advice)
{
    static const char *const patterns[] = {
        [FITCL_ACCESS_STREAMED] = "streamed",
        [FITCL_ACCESS_CACHE_RESIDENT] = "cache-resident",
        [FITCL_ACCESS_TILED] = "tiled in local memory",
    };
    char residency[128] = "A core runs one group at a time";
    if (!fitcl_subject_on_cpu(subject))
        snprintf(residency, sizeof residency, "%s %.0f%%, limited by %s",
                 occupancy->exact ? "Occupancy" : "Estimated occupancy", 100 * occupancy->fraction,
                 occupancy->limiter_text);
    snprintf(advice->reason, sizeof advice->reason, "Groups of %s, %s. %s. Access is %s.",
             fitcl_grid_format(advice->launch.group).text, why, residency,
             patterns[advice->access]);
}

fitcl_status fitcl_advise(const fitcl_device_info *device, const fitcl_kernel_info *kernel,
                          const fitcl_work *work, size_t count, fitcl_advice *advice,
                          fitcl_error *error)
{
    fitcl_subject subject;
    fitcl_group_choice choice;
    fitcl_advice full = {0};
    fitcl_status status = fitcl_subject_read(&subject, device, kernel, work, error);
    if (!status)
        status = fitcl_group_choose(&subject, count, &choice, error);
    if (!status)
        status = fitcl_work_launch(work, choice.group, fitcl_max(count, 1), &full.launch, error);
    if (status)
        return status;
    size_t size = fitcl_grid_total(choice.group);
    fitcl_occupancy occupancy = fitcl_subject_occupancy(&subject, size);
    full.local_bytes = fitcl_subject_local_bytes(&subject, size);
    full.spare_local_bytes = fitcl_subject_spare_local_bytes(&subject, size);
    full.occupancy = occupancy.fraction;
    full.access = access_pattern(&subject, count, full.local_bytes);
    explain(&subject, choice.why, &occupancy, &full);
    return fitcl_struct_write(advice, &full, sizeof full, "fitcl_advice", error);
}
