/* The shape of a kernel's work. plan.h turns it into a launch. */
#ifndef FITCL_WORK_H
#define FITCL_WORK_H

#include <fitcl/device.h>

FITCL_BEGIN_DECLARATIONS

/* An extent in 1, 2 or 3 dimensions; those beyond the rank are 1. Rank 0 means "not given". */
typedef struct fitcl_grid {
    unsigned rank;
    size_t size[3];
} fitcl_grid;

/* A group's share of an execution space, with a halo on both sides of each used dimension. */
typedef struct fitcl_tile {
    fitcl_grid interior;
    size_t halo;
} fitcl_tile;

typedef struct fitcl_launch {
    fitcl_grid global; /* work-items: a multiple of `group` in each dimension */
    fitcl_grid group;
} fitcl_launch;

/* What a compiled kernel needs and allows on one device. */
typedef struct fitcl_kernel_info {
    size_t struct_size;
    size_t max_group_size;
    size_t group_multiple;       /* the warp or wavefront */
    fitcl_grid required_group;   /* from reqd_work_group_size */
    size_t local_bytes;          /* per group, whatever its size */
    size_t local_bytes_per_item; /* per work-item of the group, on top of that */
    unsigned registers;          /* per work-item; 0 when unknown */
    size_t data_bytes;           /* of global memory that all individuals share; 0 when unknown */
    size_t individual_bytes;     /* of global memory that each reads or writes alone */
} fitcl_kernel_info;
#define FITCL_KERNEL_INFO(...) FITCL_STRUCT(fitcl_kernel_info, __VA_ARGS__)

/*
 * What a descriptor's callbacks see, for the length of the call: the part of a batch that one
 * launch scores. They run on the device's thread, which is the library's or the one that called
 * it, and so for several devices at once.
 */
typedef struct fitcl_slice {
    size_t struct_size;
    const fitcl_device_info *device;
    const fitcl_kernel_info *kernel;
    uint64_t generation;
    size_t count; /* individuals; 1 for the calls made at creation */
    size_t genes; /* of all of them together */
    /* Individual i of the slice is indices[i] of the population, or first + i without indices. */
    size_t first;
    const uint32_t *indices;
    fitcl_launch launch; /* all zero in the callback that computes it */
} fitcl_slice;

/* Below, packs = ceil(individuals / individuals_per_unit). The global size is padded up. */
typedef enum fitcl_work_kind {
    FITCL_WORK_POPULATION = 0,       /* `extent` work-items for each pack, side by side on `axis` */
    FITCL_WORK_GROUP_PER_INDIVIDUAL, /* `extent` groups for each pack, side by side on `axis` */
    FITCL_WORK_FIXED,                /* `extent` work-items, whatever the population */
} fitcl_work_kind;

typedef enum fitcl_workload {
    FITCL_WORKLOAD_MIXED = 0,
    FITCL_WORKLOAD_COMPUTE,
    FITCL_WORKLOAD_MEMORY,
    FITCL_WORKLOAD_LOCAL_MEMORY,
} fitcl_workload;

/* The default is one work-item per individual, in groups that the planner sizes. */
typedef struct fitcl_work {
    size_t struct_size;
    fitcl_work_kind kind;
    size_t individuals_per_unit; /* default 1 */
    fitcl_grid extent;           /* default 1 */
    unsigned axis;               /* 0, 1 or 2 */
    fitcl_grid group;            /* pins the group size: neither planner nor tuner changes it */
    fitcl_tile tile;             /* gives FIT_TILE_X... and, without `group`, pins it to the tile */
    fitcl_workload workload;
    size_t private_bytes; /* of a work-item's arrays: CPUs keep a whole group's on one stack */
    /*
     * Adjusts or replaces the planned `launch` of a slice, also of one that the engine only
     * considers.
     */
    fitcl_status (*compute)(const fitcl_slice *slice, fitcl_launch *launch, void *user,
                            fitcl_error *error);
    void *user;
} fitcl_work;
#define FITCL_WORK(...) FITCL_STRUCT(fitcl_work, __VA_ARGS__)

FITCL_END_DECLARATIONS
#endif
