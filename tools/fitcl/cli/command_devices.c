/* fitcl devices */
#include "cli/cli.h"

#include "cli/stats.h"

#include <stdio.h>

static const char *type_name(fitcl_device_type type)
{
    return type == FITCL_DEVICE_CPU ? "cpu" : type == FITCL_DEVICE_GPU ? "gpu" : "accelerator";
}

/* `chosen` may be NULL. */
static bool is_chosen(const fitcl_devices *chosen, const fitcl_device_info *device)
{
    for (size_t index = 0; chosen && index < fitcl_devices_count(chosen); index++)
        if (fitcl_devices_info(chosen, index)->index == device->index)
            return true;
    return false;
}

static void print_device(const fitcl_device_info *device, bool by_default)
{
    printf("%u: %s (%s%s)\n", device->index, device->name, type_name(device->type),
           by_default ? ", used by default" : "");
    printf("    platform  %s, driver %s\n", device->platform, device->driver);
    printf("    vendor    %s\n", device->vendor);
    printf("    version   %s\n", device->version);
    printf("    compute   %u units at %u MHz, %u float lanes, groups up to %zu\n",
           device->compute_units, device->clock_mhz, device->float_lanes, device->max_group_size);
    printf("    memory    %.0f MiB%s, at most %.0f MiB in one piece\n",
           (double)device->global_bytes / 0x1p20,
           device->shares_host_memory ? " shared with the host" : "",
           (double)device->max_allocation_bytes / 0x1p20);
    printf("              %.0f KiB local, %.0f KiB constant\n",
           (double)device->local_bytes / 0x1p10, (double)device->constant_bytes / 0x1p10);
    printf("    features  fp64 %s, images %s\n", device->fp64 ? "yes" : "no",
           device->images ? "yes" : "no");
}

static void add_device(cJSON *object, const fitcl_device_info *device, bool by_default)
{
    json_add_count(object, "index", device->index);
    json_add_text(object, "name", device->name);
    json_add_text(object, "type", type_name(device->type));
    cJSON_AddBoolToObject(object, "default", by_default);
    json_add_text(object, "vendor", device->vendor);
    json_add_text(object, "platform", device->platform);
    json_add_text(object, "version", device->version);
    json_add_text(object, "driver", device->driver);
    json_add_count(object, "compute_units", device->compute_units);
    json_add_count(object, "clock_mhz", device->clock_mhz);
    json_add_count(object, "float_lanes", device->float_lanes);
    json_add_count(object, "capability", device->capability);
    json_add_count(object, "max_group_size", device->max_group_size);
    json_add_count(object, "global_bytes", device->global_bytes);
    json_add_count(object, "max_allocation_bytes", device->max_allocation_bytes);
    json_add_count(object, "local_bytes", device->local_bytes);
    json_add_count(object, "constant_bytes", device->constant_bytes);
    json_add_count(object, "cache_bytes", device->cache_bytes);
    cJSON_AddBoolToObject(object, "shares_host_memory", device->shares_host_memory);
    cJSON_AddBoolToObject(object, "fp64", device->fp64);
    cJSON_AddBoolToObject(object, "fma", device->fma);
    cJSON_AddBoolToObject(object, "images", device->images);
    json_add_text(object, "extensions", device->extensions);
}

static int run(cli_call *call)
{
    bool json = false;
    const cli_flag flags[] = {
        FLAG("--json", NULL, "print an array with an object for each device", .on = &json),
        FLAGS_END,
    };
    if (!cli_parse(call, flags))
        return call->status;
    fitcl_error error;
    const char *selection = call->selection ? call->selection : "all";
    call->devices = fitcl_devices_find(
        FITCL_DEVICE_FILTER(.selection = selection, .keep_duplicates = true), &error);
    if (!call->devices && !cli_accept(call, error.status, &error))
        return call->status;

    fitcl_devices *defaults = fitcl_devices_find(NULL, &error);
    if (!defaults)
        cli_note(error.message, NULL);
    cJSON *list = json ? cJSON_CreateArray() : NULL;
    const fitcl_device_info *device;
    for (size_t index = 0; (device = fitcl_devices_info(call->devices, index)); index++) {
        if (json)
            add_device(json_append_object(list), device, is_chosen(defaults, device));
        else
            print_device(device, is_chosen(defaults, device));
    }
    fitcl_devices_destroy(defaults);
    return json && json_write("-", list, &error) ? cli_fail(&error) : CLI_SUCCESS;
}

const cli_command command_devices = {
    .name = "devices",
    .summary = "list the OpenCL devices and their limits",
    .usage = "fitcl devices [--json]\n",
    .details = "The number before each device is its INDEX for --devices and FITCL_DEVICES.\n",
    .examples = "fitcl devices\nfitcl devices --devices gpu --json\n",
    .run = run,
};
