#include "plan/occupancy.h"

#include "base/versioned.h"

#include <stdio.h>

/* The resources of one compute unit, and how they are handed out. */
typedef struct compute_unit {
    size_t threads, groups;
    size_t local_bytes;
    size_t reserved_bytes; /* of local memory, that the driver takes for each group */
    size_t local_unit;     /* a group's local memory is rounded up to this */
    size_t warp;
    size_t max_group_size, max_group_bytes;
    bool exact; /* also: NVIDIA's register file applies */
} compute_unit;

enum {
    KIB = 1024,
    NVIDIA_WARP = 32,
    NVIDIA_MAX_GROUP_SIZE = 1024,
    NVIDIA_MAX_GROUP_BYTES = 48 * KIB,
    NVIDIA_MAX_REGISTERS = 256, /* per work-item */
    REGISTER_PARTITIONS = 4,
    PARTITION_REGISTERS = 65536 / REGISTER_PARTITIONS,
    REGISTER_UNIT = 256, /* per warp */
    /* The low end of today's GPUs, so that a plan made with them fills larger units too. */
    GENERIC_THREADS = 1024,
    GENERIC_GROUPS = 16,
};

static const struct nvidia_chip {
    unsigned capability;
    size_t threads, groups, local_kib, reserved_bytes, local_unit;
} nvidia_chips[] = {
    {75, 1024, 16, 64, 0, 256},      {80, 2048, 32, 164, 1024, 128},
    {86, 1536, 16, 100, 1024, 128},  {89, 1536, 24, 100, 1024, 128},
    {90, 2048, 32, 228, 1024, 128},  {100, 2048, 32, 228, 1024, 128},
    {120, 1536, 24, 100, 1024, 128},
};

static compute_unit nvidia_unit(const struct nvidia_chip *chip)
{
    return (compute_unit){.threads = chip->threads,
                          .groups = chip->groups,
                          .local_bytes = chip->local_kib * KIB,
                          .reserved_bytes = chip->reserved_bytes,
                          .local_unit = chip->local_unit,
                          .warp = NVIDIA_WARP,
                          .max_group_size = NVIDIA_MAX_GROUP_SIZE,
                          .max_group_bytes = NVIDIA_MAX_GROUP_BYTES,
                          .exact = true};
}

/* OpenCL promises only that a unit has the local memory and the threads of one largest group. */
static compute_unit generic_unit(const fitcl_subject *subject, size_t group_size)
{
    compute_unit unit = {.threads = fitcl_max(GENERIC_THREADS, subject->device.max_group_size),
                         .groups = GENERIC_GROUPS,
                         .local_bytes = (size_t)subject->device.local_bytes,
                         .local_unit = 1,
                         .warp = subject->kernel.group_multiple,
                         .max_group_size = subject->device.max_group_size,
                         .max_group_bytes = (size_t)subject->device.local_bytes};
    if (fitcl_subject_on_cpu(subject)) {
        /* A core runs one group at a time, and any group keeps it busy. */
        unit.threads = unit.warp = group_size;
        unit.groups = 1;
    }
    return unit;
}

static compute_unit unit_of(const fitcl_subject *subject, size_t group_size)
{
    for (size_t chip = 0; chip < FITCL_COUNT_OF(nvidia_chips); chip++)
        if (nvidia_chips[chip].capability == subject->device.capability)
            return nvidia_unit(&nvidia_chips[chip]);
    return generic_unit(subject, group_size);
}

static size_t groups_by_registers(const compute_unit *unit, size_t registers, size_t warps)
{
    if (!unit->exact || !registers)
        return SIZE_MAX;
    if (registers > NVIDIA_MAX_REGISTERS)
        return 0;
    size_t per_warp = fitcl_round_up(registers * NVIDIA_WARP, REGISTER_UNIT);
    return PARTITION_REGISTERS / per_warp * REGISTER_PARTITIONS / warps;
}

static size_t groups_by_local_memory(const compute_unit *unit, size_t bytes)
{
    if (bytes > unit->max_group_bytes)
        return 0;
    size_t taken = fitcl_round_up(bytes + unit->reserved_bytes, unit->local_unit);
    return taken ? unit->local_bytes / taken : SIZE_MAX;
}

fitcl_occupancy fitcl_subject_occupancy(const fitcl_subject *subject, size_t group_size)
{
    compute_unit unit = unit_of(subject, group_size);
    size_t warps = fitcl_divide_up(group_size, unit.warp);
    fitcl_occupancy occupancy = {.struct_size = sizeof occupancy,
                                 .active_groups = SIZE_MAX,
                                 .max_warps = fitcl_divide_up(unit.threads, unit.warp),
                                 .exact = unit.exact};
    const struct {
        fitcl_limiter limiter;
        const char *name;
        size_t groups;
    } limits[] = {
        {FITCL_LIMITER_WARPS, "warps",
         group_size > unit.max_group_size ? 0 : occupancy.max_warps / warps},
        {FITCL_LIMITER_REGISTERS, "registers",
         groups_by_registers(&unit, subject->kernel.registers, warps)},
        {FITCL_LIMITER_LOCAL_MEMORY, "shared",
         groups_by_local_memory(&unit, fitcl_subject_local_bytes(subject, group_size))},
        {FITCL_LIMITER_GROUPS, "blocks", unit.groups},
    };
    for (size_t at = 0; at < FITCL_COUNT_OF(limits); at++)
        occupancy.active_groups = fitcl_min(occupancy.active_groups, limits[at].groups);
    size_t length = 0;
    for (size_t at = 0; at < FITCL_COUNT_OF(limits); at++) {
        if (limits[at].groups != occupancy.active_groups)
            continue;
        occupancy.limiters |= limits[at].limiter;
        length += (size_t)snprintf(occupancy.limiter_text + length,
                                   sizeof occupancy.limiter_text - length, "%s%s",
                                   length ? "+" : "", limits[at].name);
    }
    occupancy.active_warps = occupancy.active_groups * warps;
    occupancy.fraction = (double)occupancy.active_warps / (double)occupancy.max_warps;
    return occupancy;
}

size_t fitcl_subject_spare_local_bytes(const fitcl_subject *subject, size_t group_size)
{
    size_t groups = fitcl_subject_occupancy(subject, group_size).active_groups;
    if (!groups)
        return 0;
    compute_unit unit = unit_of(subject, group_size);
    size_t share = unit.local_bytes / groups / unit.local_unit * unit.local_unit;
    size_t limit = fitcl_min(unit.max_group_bytes, (size_t)subject->device.local_bytes);
    size_t allowed = fitcl_min(share - unit.reserved_bytes, limit);
    return allowed - fitcl_min(allowed, fitcl_subject_local_bytes(subject, group_size));
}

fitcl_status fitcl_occupancy_compute(const fitcl_device_info *device,
                                     const fitcl_kernel_info *kernel, size_t group_size,
                                     fitcl_occupancy *occupancy, fitcl_error *error)
{
    if (!group_size)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "a group needs at least one work-item");
    fitcl_subject subject;
    fitcl_status status = fitcl_subject_read(&subject, device, kernel, NULL, error);
    if (status)
        return status;
    fitcl_occupancy full = fitcl_subject_occupancy(&subject, group_size);
    return fitcl_struct_write(occupancy, &full, sizeof full, "fitcl_occupancy", error);
}
