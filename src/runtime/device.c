/* One device: its description and its lifetime. */
#include "runtime/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Vendor queries, which not every version of the headers names. */
enum {
    NVIDIA_CAPABILITY_MAJOR = 0x4000,
    NVIDIA_CAPABILITY_MINOR = 0x4001,
    NVIDIA_PCI_BUS = 0x4008,
    NVIDIA_PCI_DOMAIN = 0x400a,
    AMD_TOPOLOGY = 0x4037,
    KHRONOS_PCI_BUS = 0x410f,
    SVM_CAPABILITIES = 0x1053, /* OpenCL 2.0 */
    SVM_WHOLE_SYSTEM = 1 << 2,
};

/* Collects the first failure of a series of queries. */
typedef struct inquiry {
    fitcl_device *device;
    cl_int code;
} inquiry;

static void ask(inquiry *asking, cl_device_info what, size_t size, void *value)
{
    if (asking->code == CL_SUCCESS)
        asking->code = clGetDeviceInfo(asking->device->id, what, size, value, NULL);
}

#define DEFINE_ASK(name, type)                                                                     \
    static type name(inquiry *asking, cl_device_info what)                                         \
    {                                                                                              \
        type value = 0;                                                                            \
        ask(asking, what, sizeof value, &value);                                                   \
        return value;                                                                              \
    }
DEFINE_ASK(ask_uint, cl_uint)
DEFINE_ASK(ask_ulong, cl_ulong)
DEFINE_ASK(ask_size, size_t)

static cl_int query_text(const fitcl_device *device, cl_uint what, size_t size, char *text,
                         size_t *needed)
{
    return what == CL_PLATFORM_NAME || what == CL_PLATFORM_VERSION
               ? clGetPlatformInfo(device->platform, what, size, text, needed)
               : clGetDeviceInfo(device->id, what, size, text, needed);
}

static const char *ask_text(inquiry *asking, cl_uint what)
{
    size_t size = 0;
    if (asking->code == CL_SUCCESS)
        asking->code = query_text(asking->device, what, 0, NULL, &size);
    char *text = fitcl_arena_allocate(&asking->device->strings, size + 1, 1);
    if (!text)
        return "";
    if (asking->code == CL_SUCCESS)
        asking->code = query_text(asking->device, what, size, text, NULL);
    for (size_t end = strlen(text); end && text[end - 1] == ' '; end--)
        text[end - 1] = '\0';
    return text + strspn(text, " ");
}

/* Old drivers lack some of these queries, so a failure only leaves the address unknown. */
static uint64_t find_bus_address(fitcl_device *device)
{
    inquiry asking = {device, CL_SUCCESS};
    cl_uint location[4] = {0}; /* domain, bus, device, function */
    if (fitcl_device_has_extension(&device->info, "cl_khr_pci_bus_info")) {
        ask(&asking, KHRONOS_PCI_BUS, sizeof location, location);
    } else if (fitcl_device_has_extension(&device->info, "cl_nv_device_attribute_query")) {
        location[0] = ask_uint(&asking, NVIDIA_PCI_DOMAIN);
        location[1] = ask_uint(&asking, NVIDIA_PCI_BUS);
    } else if (fitcl_device_has_extension(&device->info, "cl_amd_device_attribute_query")) {
        unsigned char topology[24] = {0}; /* ends with bus, device, function */
        ask(&asking, AMD_TOPOLOGY, sizeof topology, topology);
        location[1] = topology[21];
        location[2] = topology[22];
    } else {
        return 0;
    }
    uint64_t address = (uint64_t)location[0] << 32 | location[1] << 16 | location[2] << 8;
    return asking.code == CL_SUCCESS ? address | 1 : 0;
}

static void ask_limits(inquiry *asking, fitcl_device_info *info)
{
    info->compute_units = ask_uint(asking, CL_DEVICE_MAX_COMPUTE_UNITS);
    info->clock_mhz = ask_uint(asking, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    info->float_lanes = ask_uint(asking, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    info->max_group_size = ask_size(asking, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    size_t extents[16] = {0};
    ask(asking, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof extents, extents);
    memcpy(info->max_group_extent, extents, sizeof info->max_group_extent);
    info->max_image_width = ask_size(asking, CL_DEVICE_IMAGE2D_MAX_WIDTH);
    info->max_image_height = ask_size(asking, CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    info->max_constant_arguments = ask_uint(asking, CL_DEVICE_MAX_CONSTANT_ARGS);
    info->global_bytes = ask_ulong(asking, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->max_allocation_bytes = ask_ulong(asking, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    info->local_bytes = ask_ulong(asking, CL_DEVICE_LOCAL_MEM_SIZE);
    info->constant_bytes = ask_ulong(asking, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    info->cache_bytes = ask_ulong(asking, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
}

static void ask_features(inquiry *asking, fitcl_device_info *info)
{
    cl_device_type type = ask_ulong(asking, CL_DEVICE_TYPE);
    info->type = type & CL_DEVICE_TYPE_GPU   ? FITCL_DEVICE_GPU
                 : type & CL_DEVICE_TYPE_CPU ? FITCL_DEVICE_CPU
                                             : FITCL_DEVICE_ACCELERATOR;
    const char *variant = getenv("FITCL_VARIANT");
    info->gpu_variant = info->type != FITCL_DEVICE_CPU;
    if (variant && (strcmp(variant, "gpu") == 0 || strcmp(variant, "cpu") == 0))
        info->gpu_variant = variant[0] == 'g';
    info->fp64 = fitcl_device_has_extension(info, "cl_khr_fp64");
    info->fma = ask_ulong(asking, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_FMA;
    info->images = ask_uint(asking, CL_DEVICE_IMAGE_SUPPORT);
    info->shares_host_memory = ask_uint(asking, CL_DEVICE_HOST_UNIFIED_MEMORY);
    if (fitcl_device_has_extension(info, "cl_nv_device_attribute_query"))
        info->capability = 10 * ask_uint(asking, NVIDIA_CAPABILITY_MAJOR) +
                           ask_uint(asking, NVIDIA_CAPABILITY_MINOR);
}

static bool sees_all_memory(fitcl_device *device)
{
    inquiry asking = {device, CL_SUCCESS};
    return clSetKernelArgSVMPointer && strncmp(device->info.version, "OpenCL 1", 8) != 0 &&
           ask_ulong(&asking, SVM_CAPABILITIES) & SVM_WHOLE_SYSTEM;
}

static fitcl_status describe(fitcl_device *device, fitcl_error *error)
{
    inquiry asking = {device, CL_SUCCESS};
    fitcl_device_info *info = &device->info;
    ask(&asking, CL_DEVICE_PLATFORM, sizeof device->platform, &device->platform);
    info->name = ask_text(&asking, CL_DEVICE_NAME);
    info->vendor = ask_text(&asking, CL_DEVICE_VENDOR);
    info->platform = ask_text(&asking, CL_PLATFORM_NAME);
    info->version = ask_text(&asking, CL_DEVICE_VERSION);
    info->driver = ask_text(&asking, CL_DRIVER_VERSION);
    info->extensions = ask_text(&asking, CL_DEVICE_EXTENSIONS);
    ask_features(&asking, info);
    ask_limits(&asking, info);

    bool too_old = strncmp(info->version, "OpenCL 1.0", 10) == 0 ||
                   strncmp(info->version, "OpenCL 1.1", 10) == 0;
    device->usable = !too_old && ask_uint(&asking, CL_DEVICE_AVAILABLE) &&
                     ask_uint(&asking, CL_DEVICE_COMPILER_AVAILABLE);
    device->bus_address = find_bus_address(device);
    device->quirks = fitcl_quirks_of(info, sees_all_memory(device));
    const cl_device_fp_config floats = ask_ulong(&asking, CL_DEVICE_SINGLE_FP_CONFIG);
    device->quirks.divides_roughly = !(floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    device->quirks.rounds_differently |= !(floats & CL_FP_DENORM);
    if (device->strings.failed)
        return fitcl_fail_memory(error);
    return fitcl_check_call(asking.code, "clGetDeviceInfo", error);
}

fitcl_status fitcl_device_create(cl_device_id id, unsigned index, fitcl_device **device,
                                 fitcl_error *error)
{
    fitcl_device *created = calloc(1, sizeof *created);
    if (!created)
        return fitcl_fail_memory(error);
    atomic_init(&created->references, 1);
    pthread_mutex_init(&created->lock, NULL);
    created->id = id;
    created->info = (fitcl_device_info){.struct_size = sizeof created->info, .index = index};
    fitcl_status status = describe(created, error);
    if (status)
        fitcl_device_release(created);
    else
        *device = created;
    if (!status && !created->quirks.runs_in_callers_thread)
        fitcl_process_note_threads();
    return status;
}

fitcl_device *fitcl_device_companion(const fitcl_device *device)
{
    return device->companion;
}

fitcl_device *fitcl_device_retain(fitcl_device *device)
{
    atomic_fetch_add(&device->references, 1);
    return device;
}

void fitcl_device_release(fitcl_device *device)
{
    if (!device || fitcl_require_unforked(NULL) || atomic_fetch_sub(&device->references, 1) != 1)
        return;
    fitcl_device_release(device->companion);
    if (device->callers_queue)
        clReleaseCommandQueue(device->callers_queue);
    if (device->context)
        clReleaseContext(device->context);
    pthread_mutex_destroy(&device->lock);
    fitcl_arena_free(&device->strings);
    free(device);
}
