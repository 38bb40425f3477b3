/**
 * @file
 * The shape of a kernel's work, which plan.h turns into a launch.
 */
#ifndef FITCL_WORK_H
#define FITCL_WORK_H

#include <fitcl/device.h>

FITCL_BEGIN_DECLARATIONS

/** An extent in 1, 2 or 3 dimensions. */
typedef struct fitcl_grid {
    unsigned rank;  /**< This is the number of dimensions. Rank 0 means that no grid is given. */
    size_t size[3]; /**< The extents beyond the rank are 1. */
} fitcl_grid;

/** A group's share of an execution space. */
typedef struct fitcl_tile {
    fitcl_grid interior; /**< These cells are the group's own. */
    size_t halo;         /**< This many more lie on both sides of each used dimension. */
} fitcl_tile;

/** The sizes with which a kernel is launched. */
typedef struct fitcl_launch {
    fitcl_grid global; /**< These are all work-items, a multiple of `group` in each dimension. */
    fitcl_grid group;  /**< These are the work-items of one group. */
} fitcl_launch;

/** What a compiled kernel needs and allows on one device. */
typedef struct fitcl_kernel_info {
    size_t struct_size;          /**< FITCL_KERNEL_INFO() sets this. */
    size_t max_group_size;       /**< A group has at most this many work-items. */
    size_t group_multiple;       /**< This is the size of the warp or wavefront. */
    fitcl_grid required_group;   /**< This comes from `reqd_work_group_size`. */
    size_t local_bytes;          /**< A group of any size takes this much local memory. */
    size_t local_bytes_per_item; /**< Each of its work-items takes this much more. */
    unsigned registers;          /**< A work-item takes this many. This is 0 when unknown. */
    size_t data_bytes;       /**< All individuals share this much global memory, or 0 if unknown. */
    size_t individual_bytes; /**< Each reads or writes this much global memory alone. */
} fitcl_kernel_info;
/** Makes a fitcl_kernel_info from the fields that are named. */
#define FITCL_KERNEL_INFO(...) FITCL_STRUCT(fitcl_kernel_info, __VA_ARGS__)

/**
 * The part of a batch that one launch scores.
 * A descriptor's callbacks see it for the length of their call. They run on the device's thread,
 * which is the library's or the one that called it, and so for several devices at once.
 */
typedef struct fitcl_slice {
    size_t struct_size;              /**< This tells which fields the library has. */
    const fitcl_device_info *device; /**< The slice runs on this device. */
    const fitcl_kernel_info *kernel; /**< This describes the stage's kernel there. */
    uint64_t generation;             /**< The batch counts as this generation. */
    size_t count; /**< The slice has this many individuals, or 1 in the calls made at creation. */
    size_t genes; /**< All of them together have this many genes. */
    size_t first; /**< Without `indices`, individual i is `first + i` of the population. */
    const uint32_t *indices; /**< If this is set, individual i is `indices[i]` of the population. */
    fitcl_launch launch;     /**< This is all zero in the callback that computes it. */
} fitcl_slice;

/**
 * What the work-items stand for.
 * A pack is `individuals_per_unit` individuals, and the last pack of a slice may be short. The
 * global size is padded up.
 */
typedef enum fitcl_work_kind {
    FITCL_WORK_POPULATION = 0,       /**< Packs have `extent` work-items, in a row along `axis`. */
    FITCL_WORK_GROUP_PER_INDIVIDUAL, /**< Packs have `extent` groups, in a row along `axis`. */
    FITCL_WORK_FIXED,                /**< Any population gets `extent` work-items in all. */
} fitcl_work_kind;

/** What a kernel mostly does, as a hint for the size of its groups. */
typedef enum fitcl_workload {
    FITCL_WORKLOAD_MIXED = 0,    /**< It mixes arithmetic and loads. */
    FITCL_WORKLOAD_COMPUTE,      /**< It mostly computes. */
    FITCL_WORKLOAD_MEMORY,       /**< It mostly waits for global memory. */
    FITCL_WORKLOAD_LOCAL_MEMORY, /**< Its work-items share what is in local memory. */
} fitcl_workload;

/** The shape of a stage's work. The default is a work-item per individual, in planned groups. */
typedef struct fitcl_work {
    size_t struct_size;          /**< FITCL_WORK() sets this. */
    fitcl_work_kind kind;        /**< This says what `extent` counts. */
    size_t individuals_per_unit; /**< A pack has this many individuals. The default is 1. */
    fitcl_grid extent;           /**< These are work-items or groups. The default is 1. */
    unsigned axis;               /**< The packs lie side by side in this dimension: 0, 1 or 2. */
    fitcl_grid group; /**< This pins the group size, so that neither planner nor tuner sets it. */
    /** This gives the kernel `FIT_TILE_X` and its kin. Without `group`, it also pins the group. */
    fitcl_tile tile;
    fitcl_workload workload; /**< This guides the planner. */
    /** A work-item's arrays take this many bytes. CPUs keep a whole group's on one stack. */
    size_t private_bytes;
    /**
     * Adjusts or replaces the planned `launch` of a slice. It is also called for slices that the
     * evaluator only considers.
     */
    fitcl_status (*compute)(const fitcl_slice *slice, fitcl_launch *launch, void *user,
                            fitcl_error *error);
    void *user; /**< This is passed to `compute`. */
} fitcl_work;
/** Makes a fitcl_work from the fields that are named. */
#define FITCL_WORK(...) FITCL_STRUCT(fitcl_work, __VA_ARGS__)

FITCL_END_DECLARATIONS
#endif
