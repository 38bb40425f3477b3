/* How the stand-in describes PoCL's devices, and their contexts. */
#include "layer.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { COMPUTE_UNITS = 20, MOST_DEATHS = 256 };

stand_in_state stand_in;
static _Atomic(cl_device_id) ids[STAND_IN_MOST_GPUS];
static _Atomic(cl_context) dead[MOST_DEATHS];
static atomic_size_t death_count;
static pid_t owner;

const gpu_model *layer_model(void)
{
    static const gpu_model models[] = {
        {"nvidia", "Simulated NVIDIA GPU", "NVIDIA Corporation", 1024, 32, 48 << 10, false, true,
         false, false},
        {"amd", "Simulated AMD GPU", "Advanced Micro Devices, Inc.", 256, 64, 64 << 10, false,
         false, false, false},
        {"intel", "Simulated Intel GPU", "Intel(R) Corporation", 256, 32, 64 << 10, true, false,
         true, true},
    };
    const char *key = getenv("STAND_IN_VENDOR");
    for (size_t i = 0; i < sizeof models / sizeof *models; i++)
        if (!key || strcmp(key, models[i].key) == 0)
            return &models[i];
    fprintf(stderr, "STAND_IN_VENDOR is \"%s\": give nvidia, amd or intel\n", key);
    abort();
}

size_t layer_setting(const char *name, size_t otherwise)
{
    const char *value = getenv(name);
    return value ? (size_t)strtod(value, NULL) : otherwise;
}

size_t layer_memory_bytes(void)
{
    return layer_setting("STAND_IN_MEMORY", (size_t)4 << 30);
}

static void write_report(void)
{
    const char *path = getenv("STAND_IN_REPORT");
    FILE *file = path ? fopen(path, "w") : NULL;
    for (size_t i = 0; file && i < STAND_IN_MOST_GPUS && ids[i]; i++)
        fprintf(file, "%zu %zu %zu\n", (size_t)stand_in.gpus[i].bytes,
                (size_t)stand_in.gpus[i].waits, (size_t)stand_in.gpus[i].launches);
    if (file)
        fclose(file);
}

static void start(void)
{
    char devices[(STAND_IN_MOST_GPUS + 2) * sizeof "pthread"] = "pthread",
                                                   *end = strchr(devices, '\0');
    for (size_t i = 1; i < layer_setting("STAND_IN_GPUS", 1) && i < STAND_IN_MOST_GPUS; i++)
        end = stpcpy(end, " pthread");
    if (layer_setting("STAND_IN_CPU", 0))
        stpcpy(end, " pthread basic");
    setenv("POCL_DEVICES", devices, 1);
    owner = getpid();
    atexit(write_report);
}

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return REAL(clGetPlatformIDs)(capacity, platforms, count);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                      cl_device_id *devices, cl_uint *count)
{
    cl_device_id all[STAND_IN_MOST_GPUS] = {0};
    REAL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, STAND_IN_MOST_GPUS, all, NULL);
    /* PoCL has read its setting, and lists the device for the caller's thread first. */
    const bool has_cpu = layer_setting("STAND_IN_CPU", 0);
    if (has_cpu)
        setenv("POCL_DEVICES", "pthread basic fitcl", 1);
    for (size_t i = 0; i < STAND_IN_MOST_GPUS; i++)
        ids[i] = all[(i + has_cpu) % STAND_IN_MOST_GPUS];
    return type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)
               ? REAL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, capacity, devices, count)
               : CL_DEVICE_NOT_FOUND;
}

static cl_int answer(const void *given, size_t bytes, size_t size, void *value, size_t *needed)
{
    if (needed)
        *needed = bytes;
    if (value && size < bytes)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, given, bytes);
    return CL_SUCCESS;
}
#define ANSWER(type, ...)                                                                          \
    answer((type[]){__VA_ARGS__}, sizeof(type[]){__VA_ARGS__}, size, value, needed)

static bool is_cpu(cl_device_id device)
{
    return layer_setting("STAND_IN_CPU", 0) && (device == ids[layer_setting("STAND_IN_GPUS", 1)] ||
                                                device == ids[STAND_IN_MOST_GPUS - 1]);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void *value,
                       size_t *needed)
{
    const gpu_model *model = layer_model();
    switch (is_cpu(device) ? 0 : what) {
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_NAME:
        return answer(model->name, strlen(model->name) + 1, size, value, needed);
    case CL_DEVICE_VENDOR:
        return answer(model->vendor, strlen(model->vendor) + 1, size, value, needed);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return ANSWER(cl_bool, model->shares_memory);
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return ANSWER(cl_device_fp_config,
                      CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA |
                          (model->divides_roughly ? 0 : CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT));
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(cl_uint, COMPUTE_UNITS);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
        return ANSWER(cl_uint, 1);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(size_t, model->group);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return ANSWER(size_t, model->group, model->group, 64);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return ANSWER(cl_ulong, model->local_bytes);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
        return ANSWER(cl_ulong, 64 << 10);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return ANSWER(cl_ulong, layer_memory_bytes());
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(cl_ulong, layer_memory_bytes() / 4);
    default:
        return REAL(clGetDeviceInfo)(device, what, size, value, needed);
    }
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info what, size_t size, void *value,
                                size_t *needed)
{
    if (what == CL_KERNEL_WORK_GROUP_SIZE && !is_cpu(device))
        return ANSWER(size_t, layer_model()->group);
    if (what == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE && !is_cpu(device))
        return ANSWER(size_t, layer_model()->warp);
    return REAL(clGetKernelWorkGroupInfo)(kernel, device, what, size, value, needed);
}

stand_in_gpu *layer_gpu(cl_context context)
{
    cl_device_id devices[STAND_IN_MOST_GPUS] = {0};
    clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL);
    size_t index = STAND_IN_MOST_GPUS - 1;
    while (index && ids[index] != devices[0])
        index--;
    return &stand_in.gpus[index];
}

bool layer_is_cpu(const stand_in_gpu *gpu)
{
    return is_cpu(ids[gpu - stand_in.gpus]);
}

bool layer_is_dead(cl_context context)
{
    for (size_t i = 0; i < death_count && i < MOST_DEATHS; i++)
        if (dead[i] == context)
            return true;
    return getpid() != owner;
}

void layer_kill(cl_context context)
{
    clRetainContext(context); /* so that no later one gets its address */
    dead[death_count++ % MOST_DEATHS] = context;
    layer_gpu(context)->deaths++;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *user,
                           cl_int *code)
{
    cl_context context = REAL(clCreateContext)(properties, count, devices, notify, user, code);
    if (context)
        layer_gpu(context)->contexts++;
    return context;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *user)
{
    if (options && strstr(options, "-cl-fp32-correctly-rounded-divide-sqrt")) {
        if (layer_model()->divides_roughly)
            return CL_INVALID_BUILD_OPTIONS;
        stand_in.rounding_builds++;
    }
    int builds = ++stand_in.builds;
    if (builds > stand_in.most_builds)
        stand_in.most_builds = builds;
    cl_int code = REAL(clBuildProgram)(program, count, devices, options, notify, user);
    stand_in.builds--;
    return code;
}
