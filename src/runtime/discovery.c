/* Enumerating the machine's devices and choosing among them. */
#include "base/versioned.h"
#include "runtime/cache/pocl.h"
#include "runtime/device.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 32, MOST_DEVICES = 256 };

/* On PoCL 3.1, of two simultaneous first calls of clGetDeviceIDs one finds no device. */
static pthread_mutex_t enumeration_lock = PTHREAD_MUTEX_INITIALIZER;

/* The device that fitcl_prepare_process has added is the same CPU again, and passes for it. */
static void adopt_companion(fitcl_devices *all, size_t first)
{
    fitcl_device **items = all->items + first, **end = all->items + all->count, *companion = NULL;
    for (fitcl_device **at = items; at < end && fitcl_process_is_prepared(); at++) {
        if (!companion && (*at)->quirks.runs_in_callers_thread && end - items > 1) {
            companion = *at;
            all->count--;
        } else if (companion) {
            at[-1] = *at;
            at[-1]->info.index--;
        }
    }
    if (!companion)
        return;
    fitcl_device *device = all->items[all->count - 1];
    device->companion = companion;
    companion->info = device->info;
    companion->is_companion = true;
}

static bool have_same_name(cl_platform_id first, cl_platform_id second)
{
    char names[2][FITCL_NAME_BYTES] = {"", ""};
    clGetPlatformInfo(first, CL_PLATFORM_NAME, sizeof *names, names[0], NULL);
    clGetPlatformInfo(second, CL_PLATFORM_NAME, sizeof *names, names[1], NULL);
    return strcmp(names[0], names[1]) == 0;
}

/* The loader's, and behind them NVIDIA's if the loader lacks it, so that no index changes. */
static cl_uint list_platforms(cl_platform_id platforms[MOST_PLATFORMS], fitcl_error *trouble)
{
    cl_uint count = 0;
    cl_int code = clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR || fitcl_check_call(code, "clGetPlatformIDs", trouble))
        count = 0;
    if (count >= MOST_PLATFORMS)
        return MOST_PLATFORMS;
    platforms[count] = fitcl_nvidia_platform();
    bool is_new = platforms[count] != NULL;
    for (cl_uint i = 0; i < count && is_new; i++)
        is_new = !have_same_name(platforms[i], platforms[count]);
    return count + is_new;
}

static void *ask_for_devices(void *unused)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_device_id ids[MOST_DEVICES];
    for (cl_uint i = 0, count = list_platforms(platforms, NULL), found; i < count; i++)
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &found);
    return unused;
}

/* A broken platform or device must not hide the others, so its failure is only remembered. */
static void add_platform(fitcl_devices *all, cl_platform_id platform, fitcl_error *trouble)
{
    cl_device_id ids[MOST_DEVICES];
    const size_t first = all->count;
    cl_uint count = 0;
    cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count);
    if (code == CL_DEVICE_NOT_FOUND || fitcl_check_call(code, "clGetDeviceIDs", trouble))
        return;
    for (cl_uint i = 0; i < count && i < MOST_DEVICES && all->count < MOST_DEVICES; i++) {
        fitcl_device *device = NULL;
        if (fitcl_device_create(ids[i], (unsigned)all->count, &device, trouble))
            continue;
        if (device->usable)
            all->items[all->count++] = device;
        else
            fitcl_device_release(device);
    }
    adopt_companion(all, first);
}

static fitcl_status enumerate(fitcl_devices *all, fitcl_error *error)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    fitcl_error trouble = {0};
    if (fitcl_require_unforked(error))
        return FITCL_ERROR_UNSUPPORTED;
    pthread_mutex_lock(&enumeration_lock);
    const cl_uint count =
        fitcl_runtime_start(ask_for_devices, &trouble) ? 0 : list_platforms(platforms, &trouble);
    for (cl_uint i = 0; i < count; i++)
        add_platform(all, platforms[i], &trouble);
    pthread_mutex_unlock(&enumeration_lock);

    if (all->count)
        return FITCL_OK;
    fitcl_error cache;
    if (count && fitcl_pocl_cache_check(&cache))
        return fitcl_fail(error, FITCL_ERROR_NO_DEVICE, "no OpenCL device is available. %s",
                          cache.message);
    if (trouble.status)
        return fitcl_error_pass(error, &trouble);
    return fitcl_fail(error, FITCL_ERROR_NO_DEVICE,
                      "no OpenCL 1.2 device found. Install the OpenCL driver of your GPU, or PoCL "
                      "to run on the CPU (Debian and Ubuntu: apt install pocl-opencl-icd)");
}

static bool passes(const fitcl_device_info *device, const fitcl_device_filter *filter)
{
    return (!filter->types || (filter->types & device->type)) &&
           (!filter->vendor || strcasestr(device->vendor, filter->vendor)) &&
           (!filter->name || strcasestr(device->name, filter->name)) &&
           (!filter->extension || fitcl_device_has_extension(device, filter->extension)) &&
           (!filter->fp64 || device->fp64) &&
           (!filter->accept || filter->accept(device, filter->user));
}

static bool has_twin(const fitcl_devices *chosen, const fitcl_device *device)
{
    for (size_t i = 0; i < chosen->count; i++) {
        const fitcl_device *other = chosen->items[i];
        bool both_cpus =
            other->info.type == FITCL_DEVICE_CPU && device->info.type == FITCL_DEVICE_CPU;
        bool same_card = device->bus_address && device->bus_address == other->bus_address;
        if (other->platform != device->platform && (both_cpus || same_card))
            return true;
    }
    return false;
}

static void choose_types(const fitcl_devices *all, const fitcl_device_filter *filter,
                         unsigned types, fitcl_devices *chosen)
{
    for (size_t i = 0; i < all->count; i++) {
        fitcl_device *device = all->items[i];
        if ((types & device->info.type) && passes(&device->info, filter) &&
            (filter->keep_duplicates || !has_twin(chosen, device)))
            chosen->items[chosen->count++] = fitcl_device_retain(device);
    }
}

static fitcl_status choose_indices(const fitcl_devices *all, const fitcl_device_filter *filter,
                                   fitcl_devices *chosen, fitcl_error *error)
{
    bool taken[MOST_DEVICES] = {false};
    for (const char *at = filter->selection;; at++) {
        at += strspn(at, " ");
        size_t digits = strspn(at, "0123456789");
        unsigned long index = strtoul(at, NULL, 10);
        at += digits + strspn(at + digits, " ");
        if (!digits || (*at && *at != ','))
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "expected all, gpu, cpu or device indices such as 0,2");
        if (index >= all->count)
            return fitcl_fail(error, FITCL_ERROR_NO_DEVICE,
                              "there is no device %lu; the last is %zu (see `fitcl devices`)",
                              index, all->count - 1);
        if (taken[index])
            return fitcl_fail(error, FITCL_ERROR_INVALID, "device %lu is named twice", index);
        taken[index] = true;
        if (passes(&all->items[index]->info, filter))
            chosen->items[chosen->count++] = fitcl_device_retain(all->items[index]);
        if (!*at)
            return FITCL_OK;
    }
}

static void keep_reserve(const fitcl_devices *all, const fitcl_device_filter *filter,
                         fitcl_devices *chosen)
{
    if (filter->types || filter->vendor || filter->name || filter->extension || filter->accept)
        return;
    for (size_t i = 0; i < all->count && !chosen->reserve; i++)
        if (all->items[i]->info.type == FITCL_DEVICE_CPU && passes(&all->items[i]->info, filter))
            chosen->reserve = fitcl_device_retain(all->items[i]);
}

static fitcl_status choose(const fitcl_devices *all, const fitcl_device_filter *filter,
                           fitcl_devices *chosen, fitcl_error *error)
{
    const unsigned off_cpu = FITCL_DEVICE_GPU | FITCL_DEVICE_ACCELERATOR;
    const char *selection = filter->selection;
    if (!selection) {
        choose_types(all, filter, off_cpu, chosen);
        if (!chosen->count || filter->types)
            choose_types(all, filter, FITCL_DEVICE_CPU, chosen);
        else
            keep_reserve(all, filter, chosen);
    } else if (strcasecmp(selection, "all") == 0) {
        choose_types(all, filter, off_cpu | FITCL_DEVICE_CPU, chosen);
    } else if (strcasecmp(selection, "gpu") == 0) {
        choose_types(all, filter, FITCL_DEVICE_GPU, chosen);
    } else if (strcasecmp(selection, "cpu") == 0) {
        choose_types(all, filter, FITCL_DEVICE_CPU, chosen);
    } else {
        fitcl_status status = choose_indices(all, filter, chosen, error);
        if (status)
            return status;
    }
    if (!chosen->count)
        return fitcl_fail(error, FITCL_ERROR_NO_DEVICE,
                          "no device matches among the %zu of this machine (see `fitcl devices`)",
                          all->count);
    return FITCL_OK;
}

fitcl_devices *fitcl_devices_find(const fitcl_device_filter *filter, fitcl_error *error)
{
    fitcl_device_filter wanted;
    if (FITCL_STRUCT_READ(&wanted, filter, "device filter", error))
        return NULL;
    const char *variable = getenv("FITCL_DEVICES");
    bool from_variable = !wanted.selection && variable && *variable;
    if (from_variable)
        wanted.selection = variable;

    fitcl_devices *all = fitcl_devices_allocate(MOST_DEVICES, error);
    fitcl_devices *chosen = NULL;
    if (all && !enumerate(all, error))
        chosen = fitcl_devices_allocate(all->count, error);
    if (chosen && choose(all, &wanted, chosen, error)) {
        if (wanted.selection)
            fitcl_error_prefix(error, "%s \"%s\": ", from_variable ? "FITCL_DEVICES" : "devices",
                               wanted.selection);
        fitcl_devices_destroy(chosen);
        chosen = NULL;
    }
    fitcl_devices_destroy(all);
    return chosen;
}
