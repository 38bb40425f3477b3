#include "runtime/quirks.h"

#include <stdlib.h>
#include <string.h>

bool fitcl_device_has_extension(const fitcl_device_info *device, const char *extension)
{
    size_t length = strlen(extension);
    for (const char *at = device->extensions; *at; at += strspn(at, " ")) {
        size_t word = strcspn(at, " ");
        if (word == length && strncmp(at, extension, length) == 0)
            return true;
        at += word;
    }
    return false;
}

fitcl_quirks fitcl_quirks_of(const fitcl_device_info *device, bool sees_all_memory)
{
    const bool is_cpu = device->type == FITCL_DEVICE_CPU;
    const bool is_pocl = strcmp(device->platform, "Portable Computing Language") == 0;
    const bool is_pocl3 = is_pocl && strtol(device->driver, NULL, 10) <= 3;
    const bool is_intel_cpu = is_cpu && strstr(device->platform, "Intel");
    return (fitcl_quirks){
        .works_in_wraps = is_pocl && is_cpu,
        .takes_host_pointers = is_intel_cpu && sees_all_memory,
        .wrap_multiple = !is_cpu && strstr(device->vendor, "Intel") ? 64 : 1,
        .misreports_image_formats = is_pocl,
        .counts_warnings_aloud = is_pocl,
        /* PoCL's CUDA devices have a compute capability, but refuse NVIDIA's options. */
        .reports_registers = fitcl_device_has_extension(device, "cl_nv_compiler_options"),
        .invents_required_group = strcmp(device->platform, "Oclgrind") == 0,
        .aborts_on_shared_programs = is_pocl3,
        .has_fragile_cache = is_pocl,
        /* The standard lets clFinish succeed then. NVIDIA's driver is known not to. */
        .may_fail_quietly = !is_cpu && !strstr(device->vendor, "NVIDIA"),
        .runs_in_callers_thread = is_pocl && (strstr(device->name, "basic-") == device->name ||
                                              strstr(device->name, "cpu-minimal-") == device->name),
        .crowds_its_threads = is_pocl && is_cpu,
        .has_wide_vectors = is_pocl || is_intel_cpu,
        .hides_its_processor = is_intel_cpu,
        .keeps_loops_rolled = is_intel_cpu,
        .vectorises_across_items = is_intel_cpu,
        .rounds_differently =
            is_intel_cpu ? device->float_lanes < 8 : !device->fma || (is_cpu && !is_pocl),
        .interleaves_items = is_pocl && !is_pocl3,
    };
}
