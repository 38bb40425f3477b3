/* Finding OpenCL devices, and their limits. */
#ifndef FITCL_DEVICE_H
#define FITCL_DEVICE_H

#include <fitcl/base.h>

FITCL_BEGIN_DECLARATIONS

typedef enum fitcl_device_type {
    FITCL_DEVICE_CPU = 1,
    FITCL_DEVICE_GPU = 2,
    FITCL_DEVICE_ACCELERATOR = 4,
} fitcl_device_type;

/*
 * Plain data: fill one with FITCL_DEVICE_INFO() to plan for a device that is not there. In a copy
 * of one of the library's, set `struct_size` anew: the library's struct may be longer.
 */
typedef struct fitcl_device_info {
    size_t struct_size;
    const char *name, *vendor, *platform, *version, *driver, *extensions;
    unsigned index; /* among all devices of the machine, as `fitcl devices` lists them */
    fitcl_device_type type;
    bool gpu_variant; /* run kernels in their GPU form: true off the CPU, or when forced */
    bool fp64;
    bool fma; /* single-precision fma() is done in hardware */
    bool images;
    bool shares_host_memory;
    unsigned compute_units;
    unsigned clock_mhz;
    unsigned float_lanes; /* floats in a native vector */
    unsigned capability;  /* NVIDIA's compute capability, 89 for 8.9; otherwise 0 */
    size_t max_group_size;
    size_t max_group_extent[3];
    size_t max_image_width, max_image_height;
    unsigned max_constant_arguments;
    uint64_t global_bytes, max_allocation_bytes, local_bytes, constant_bytes, cache_bytes;
} fitcl_device_info;
#define FITCL_DEVICE_INFO(...) FITCL_STRUCT(fitcl_device_info, __VA_ARGS__)

/* A device must pass every field that is set. */
typedef struct fitcl_device_filter {
    size_t struct_size;
    /*
     * "all", "gpu", "cpu" or indices such as "0,2". The default is $FITCL_DEVICES, and without
     * that every GPU and accelerator that passes the filter, or the CPUs when there is none.
     */
    const char *selection;
    unsigned types;        /* fitcl_device_type bits */
    const char *vendor;    /* part of the vendor's name, in any case */
    const char *name;      /* part of the device's name, in any case */
    const char *extension; /* one whole extension name */
    bool fp64;
    bool keep_duplicates; /* list a physical device once per platform that shows it */
    bool (*accept)(const fitcl_device_info *device, void *user); /* on the calling thread */
    void *user;
} fitcl_device_filter;
#define FITCL_DEVICE_FILTER(...) FITCL_STRUCT(fitcl_device_filter, __VA_ARGS__)

/*
 * Call this at the start of a program, before it has other threads or uses OpenCL. It lets small
 * batches on a CPU run in the caller's thread, which saves tens of microseconds a call, and gives
 * PoCL a temporary cache folder if the usual one cannot be written. For that it sets POCL_DEVICES
 * and POCL_CACHE_DIR, unless they are set. Nothing else in the library changes the environment.
 */
FITCL_API void fitcl_prepare_process(void);

/* A list of at least one device. It never changes, so threads may share it. */
typedef struct fitcl_devices fitcl_devices;

/* `filter` may be NULL. Finding nothing is a failure. */
FITCL_API fitcl_devices *fitcl_devices_find(const fitcl_device_filter *filter, fitcl_error *error);
FITCL_API size_t fitcl_devices_count(const fitcl_devices *devices);
/* NULL past the end. */
FITCL_API const fitcl_device_info *fitcl_devices_info(const fitcl_devices *devices, size_t index);
/* Whatever was created from the list keeps its devices alive. */
FITCL_API void fitcl_devices_destroy(fitcl_devices *devices);

FITCL_END_DECLARATIONS
#endif
