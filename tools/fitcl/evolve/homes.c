#include "evolve/homes.h"

#include "base/checked.h"

#include <stdlib.h>

static int kind_of(const fitcl_device_info *device)
{
    return !device ? 0 : device->type == FITCL_DEVICE_CPU ? 1 : device->shares_host_memory ? 2 : 3;
}

static uint64_t power_of(const fitcl_device_info *device)
{
    return (uint64_t)device->compute_units * device->clock_mhz;
}

size_t homes_choose(const fitcl_device_info *const *devices, size_t count, size_t *homes)
{
    int best = 1;
    for (size_t i = 0; i < count; i++)
        best = kind_of(devices[i]) > best ? kind_of(devices[i]) : best;
    size_t chosen = 0;
    for (size_t i = 0; i < count; i++) {
        if (kind_of(devices[i]) < best)
            continue;
        size_t place = chosen++;
        for (; place > 0 && power_of(devices[homes[place - 1]]) < power_of(devices[i]); place--)
            homes[place] = homes[place - 1];
        homes[place] = i;
    }
    return chosen;
}

size_t *homes_find(const fitcl_evaluator *evaluator, size_t *count, fitcl_error *error)
{
    size_t listed = fitcl_evaluator_statistics(evaluator)->devices;
    const fitcl_device_info **devices = calloc(listed, sizeof *devices);
    size_t *homes = devices ? calloc(listed, sizeof *homes) : NULL;
    for (size_t i = 0; homes && i < listed; i++) {
        const fitcl_device_statistics *each = fitcl_evaluator_device_statistics(evaluator, i);
        devices[i] = each->left_out ? NULL : each->device;
    }
    if (homes)
        *count = homes_choose(devices, listed, homes);
    else
        (void)fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the list of devices");
    free(devices);
    return homes;
}

size_t homes_first_island(size_t home, size_t homes, size_t islands)
{
    return fitcl_divide_up(home * islands, homes);
}
