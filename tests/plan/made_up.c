#include "made_up.h"

#define DEVICE(kind, units, group, local, ...)                                                     \
    {                                                                                              \
        .struct_size = sizeof(fitcl_device_info), .type = (kind),                                  \
        .gpu_variant = (kind) != FITCL_DEVICE_CPU, .compute_units = (units),                       \
        .max_group_size = (group), .local_bytes = (local), __VA_ARGS__                             \
    }

const fitcl_device_info nvidia_gpu =
    DEVICE(FITCL_DEVICE_GPU, 128, 1024, 49152, .name = "NVIDIA Ada", .fp64 = true, .capability = 89,
           .max_group_extent = {1024, 1024, 64}, .cache_bytes = 4 << 20);
const fitcl_device_info amd_gpu =
    DEVICE(FITCL_DEVICE_GPU, 60, 256, 65536, .name = "AMD", .fp64 = true,
           .max_group_extent = {1024, 1024, 1024}, .cache_bytes = 16 << 10);
const fitcl_device_info intel_gpu =
    DEVICE(FITCL_DEVICE_GPU, 96, 512, 65536, .name = "Intel without fp64",
           .max_group_extent = {512, 512, 512}, .cache_bytes = 1 << 20);
const fitcl_device_info many_core_cpu =
    DEVICE(FITCL_DEVICE_CPU, 16, 4096, 524288, .name = "CPU", .fp64 = true, .float_lanes = 8,
           .max_group_extent = {4096, 4096, 4096}, .cache_bytes = 32 << 20);
const fitcl_device_info tiny_accelerator =
    DEVICE(FITCL_DEVICE_ACCELERATOR, 1, 24, 1024, .name = "Tiny", .max_group_extent = {12, 3, 1});

void assert_grid(fitcl_grid grid, const char *expected)
{
    fitcl_grid_text form = fitcl_grid_format(grid);
    ck_assert_str_eq(form.text, expected);
}
