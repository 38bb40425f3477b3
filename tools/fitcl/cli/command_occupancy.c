/* fitcl occupancy */
#include "cli/cli.h"

#include "cli/stats.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { NVIDIA_MAX_GROUP_SIZE = 1024, NVIDIA_LOCAL_BYTES = 49152, CAPABILITY_END = 1000 };

static fitcl_device_info nvidia_chip(unsigned capability)
{
    return *FITCL_DEVICE_INFO(.type = FITCL_DEVICE_GPU, .capability = capability,
                              .max_group_size = NVIDIA_MAX_GROUP_SIZE,
                              .local_bytes = NVIDIA_LOCAL_BYTES);
}

static bool has_exact_rules(unsigned capability)
{
    const fitcl_device_info device = nvidia_chip(capability);
    fitcl_occupancy occupancy = FITCL_INIT(occupancy);
    return !fitcl_occupancy_compute(&device, NULL, 1, &occupancy, NULL) && occupancy.exact;
}

/* Takes "8.9" and NVIDIA's "sm_89". Returns 0 for anything else, with the choices in `known`. */
static unsigned parse_capability(const char *text, char *known, size_t capacity)
{
    size_t length = 0;
    for (unsigned capability = 1; capability < CAPABILITY_END; capability++) {
        if (!has_exact_rules(capability))
            continue;
        char dotted[16], target[16];
        snprintf(dotted, sizeof dotted, "%u.%u", capability / 10, capability % 10);
        snprintf(target, sizeof target, "sm_%u", capability);
        if (strcmp(text, dotted) == 0 || strcmp(text, target) == 0)
            return capability;
        if (length < capacity)
            length += (size_t)snprintf(known + length, capacity - length, "%s%s",
                                       length ? ", " : "", dotted);
    }
    return 0;
}

static int print_json(const fitcl_occupancy *occupancy)
{
    cJSON *object = cJSON_CreateObject();
    json_add_count(object, "active_blocks", occupancy->active_groups);
    json_add_count(object, "active_warps", occupancy->active_warps);
    json_add_count(object, "max_warps", occupancy->max_warps);
    json_add_real(object, "occupancy", occupancy->fraction);
    json_add_text(object, "limiter", occupancy->limiter_text);
    fitcl_error error;
    return json_write("-", object, &error) ? cli_fail(&error) : CLI_SUCCESS;
}

static int print_text(const fitcl_occupancy *occupancy)
{
    printf("active blocks  %zu per multiprocessor%s\n", occupancy->active_groups,
           occupancy->active_groups ? "" : ": such a block cannot be launched");
    printf("active warps   %zu of %zu\n", occupancy->active_warps, occupancy->max_warps);
    printf("occupancy      %.1f%%\n", 100 * occupancy->fraction);
    printf("limited by     %s\n", occupancy->limiter_text);
    return CLI_SUCCESS;
}

static int run(cli_call *call)
{
    const char *architecture = "";
    size_t block = 0, registers = 0;
    uint64_t local_bytes = 0;
    bool json = false;
    const cli_flag flags[] = {
        FLAG("--arch", "X.Y", "take a GPU of this compute capability, such as 8.9",
             .text = &architecture, .required = true),
        FLAG("--block", "N", "give the block N threads", .count = &block, .minimum = 1,
             .required = true),
        FLAG("--registers", "N", "give each thread N registers; by default they set no limit",
             .count = &registers, .maximum = UINT_MAX),
        FLAG("--local-bytes", "N", "give the block N bytes of shared memory; the default is 0",
             .word = &local_bytes),
        FLAG("--json", NULL, "print a JSON object", .on = &json),
        FLAGS_END,
    };
    if (!cli_parse(call, flags))
        return call->status;
    char known[128] = "";
    unsigned capability = parse_capability(architecture, known, sizeof known);
    if (!capability)
        return cli_usage(call, "--arch \"%s\" is not one of %s", architecture, known);

    const fitcl_device_info device = nvidia_chip(capability);
    const fitcl_kernel_info *kernel =
        FITCL_KERNEL_INFO(.local_bytes = (size_t)local_bytes, .registers = (unsigned)registers);
    fitcl_occupancy occupancy = FITCL_INIT(occupancy);
    fitcl_error error;
    if (fitcl_occupancy_compute(&device, kernel, block, &occupancy, &error))
        return cli_fail(&error);
    return json ? print_json(&occupancy) : print_text(&occupancy);
}

const cli_command command_occupancy = {
    .name = "occupancy",
    .summary = "compute the occupancy of a block on an NVIDIA GPU",
    .usage = "fitcl occupancy --arch X.Y --block N [FLAG]...\n",
    .details =
        "It needs no GPU. The limit is one or more of warps, registers, shared and blocks.\n",
    .examples = "fitcl occupancy --arch 8.9 --block 256 --registers 48\n",
    .run = run,
};
