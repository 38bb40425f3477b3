/**
 * @file
 * Finding OpenCL devices, and their limits.
 */
#ifndef FITCL_DEVICE_H
#define FITCL_DEVICE_H

#include <fitcl/base.h>

FITCL_BEGIN_DECLARATIONS

/** The kind of a device. The values are bits, so that a filter can combine them. */
typedef enum fitcl_device_type {
    FITCL_DEVICE_CPU = 1,         /**< The device is a CPU. */
    FITCL_DEVICE_GPU = 2,         /**< The device is a GPU. */
    FITCL_DEVICE_ACCELERATOR = 4, /**< The device is neither. */
} fitcl_device_type;

/**
 * What a device is and allows.
 * This is plain data, so you can fill one to plan for a device that is not there. In a copy of one
 * of the library's, set `struct_size` anew, because the library's struct may be longer.
 */
typedef struct fitcl_device_info {
    size_t struct_size;         /**< FITCL_DEVICE_INFO() sets this. */
    const char *name;           /**< This names the device. */
    const char *vendor;         /**< This names its maker. */
    const char *platform;       /**< This names its OpenCL platform. */
    const char *version;        /**< This gives the version of OpenCL that it supports. */
    const char *driver;         /**< This gives the version of its driver. */
    const char *extensions;     /**< This lists its extensions, with blanks between them. */
    unsigned index;             /**< This is its number in the list that `fitcl devices` prints. */
    fitcl_device_type type;     /**< This is its kind. */
    bool gpu_variant;           /**< Kernels run in their GPU form: off the CPU, or when forced. */
    bool fp64;                  /**< The device computes with doubles. */
    bool fma;                   /**< It does a single-precision `fma` in hardware. */
    bool images;                /**< Its kernels can take images. */
    bool shares_host_memory;    /**< It reads the host's memory without a copy. */
    unsigned compute_units;     /**< It has this many cores or multiprocessors. */
    unsigned clock_mhz;         /**< This is its highest clock frequency. */
    unsigned float_lanes;       /**< A native vector holds this many floats. */
    unsigned capability;        /**< This is NVIDIA's compute capability, 89 for 8.9, or else 0. */
    size_t max_group_size;      /**< A group has at most this many work-items. */
    size_t max_group_extent[3]; /**< It has at most this many in each dimension. */
    size_t max_image_width;     /**< An image is at most this many pixels wide. */
    size_t max_image_height;    /**< It is at most this many pixels high. */
    unsigned max_constant_arguments; /**< A kernel takes at most this many `constant` pointers. */
    uint64_t global_bytes;           /**< The device has this much global memory. */
    uint64_t max_allocation_bytes;   /**< One buffer takes at most this much of it. */
    uint64_t local_bytes;            /**< A group may use this much local memory. */
    uint64_t constant_bytes;         /**< A constant buffer holds at most this much. */
    uint64_t cache_bytes;            /**< The cache of global memory holds this much. */
} fitcl_device_info;
/** Makes a fitcl_device_info from the fields that are named. */
#define FITCL_DEVICE_INFO(...) FITCL_STRUCT(fitcl_device_info, __VA_ARGS__)

/** Which devices to find. A device must pass every field that is set. */
typedef struct fitcl_device_filter {
    size_t struct_size; /**< FITCL_DEVICE_FILTER() sets this. */
    /**
     * This is "all", "gpu", "cpu" or indices such as "0,2". The default is `$FITCL_DEVICES`, and
     * without that every GPU and accelerator that passes the filter, or else the CPUs. Unless the
     * filter asks for more than `fp64`, the CPU may then take the batches that it scores faster.
     */
    const char *selection;
    unsigned types;        /**< The device has one of these #fitcl_device_type bits. */
    const char *vendor;    /**< This is part of the vendor's name, in any case. */
    const char *name;      /**< This is part of the device's name, in any case. */
    const char *extension; /**< This is the whole name of one of its extensions. */
    bool fp64;             /**< The device computes with doubles. */
    bool keep_duplicates;  /**< A physical device is listed once for each platform that shows it. */
    /** Returns whether to take the device. It runs on the calling thread. */
    bool (*accept)(const fitcl_device_info *device, void *user);
    void *user; /**< This is passed to `accept`. */
} fitcl_device_filter;
/** Makes a fitcl_device_filter from the fields that are named. */
#define FITCL_DEVICE_FILTER(...) FITCL_STRUCT(fitcl_device_filter, __VA_ARGS__)

/**
 * Lets small batches on a CPU run in the caller's thread, which saves tens of microseconds a call.
 * It also gives PoCL a temporary cache folder if the usual one cannot be written.
 *
 * Call it at the start of a program, before that has other threads or uses OpenCL, because it sets
 * `POCL_DEVICES` and `POCL_CACHE_DIR` unless they are set. Child processes inherit them. A second
 * call does no harm. Nothing else in the library changes the environment.
 */
FITCL_API void fitcl_prepare_process(void);

/** A list of at least one device. It never changes, so threads may share it. */
typedef struct fitcl_devices fitcl_devices;

/** Lists the devices that pass `filter`, which may be NULL. Finding none is a failure. */
FITCL_API fitcl_devices *fitcl_devices_find(const fitcl_device_filter *filter, fitcl_error *error);
/** Returns the length of the list. */
FITCL_API size_t fitcl_devices_count(const fitcl_devices *devices);
/** Describes one device of the list, or returns NULL past its end. */
FITCL_API const fitcl_device_info *fitcl_devices_info(const fitcl_devices *devices, size_t index);
/** Frees the list. Whatever was created from it keeps its devices alive. */
FITCL_API void fitcl_devices_destroy(fitcl_devices *devices);

FITCL_END_DECLARATIONS
#endif
