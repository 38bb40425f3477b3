/**
 * @file
 * Launch planning: grids, tiles, occupancy, advice and validation.
 *
 * These functions are pure. They need no OpenCL, work on made-up devices, and may be called from
 * any thread. Each that takes an error refuses a grid with an extent of zero.
 */
#ifndef FITCL_PLAN_H
#define FITCL_PLAN_H

#include <fitcl/work.h>

FITCL_BEGIN_DECLARATIONS

/** Makes a grid of rank 1. */
FITCL_API fitcl_grid fitcl_grid_1d(size_t x);
/** Makes a grid of rank 2. */
FITCL_API fitcl_grid fitcl_grid_2d(size_t x, size_t y);
/** Makes a grid of rank 3. */
FITCL_API fitcl_grid fitcl_grid_3d(size_t x, size_t y, size_t z);
/** Refuses a rank outside 1 to 3, an extent of zero and a total that overflows. */
FITCL_API fitcl_status fitcl_grid_check(fitcl_grid grid, fitcl_error *error);
/** Returns the product of the extents, or 0 for a grid that fitcl_grid_check() refuses. */
FITCL_API size_t fitcl_grid_total(fitcl_grid grid);
/** Compares two grids. The rank counts, so 8 and 8 x 1 differ. */
FITCL_API bool fitcl_grid_equal(fitcl_grid a, fitcl_grid b);
/** Returns a hash that is the same for equal grids. */
FITCL_API uint64_t fitcl_grid_hash(fitcl_grid grid);

/** A grid as text, which a function can return by value. */
typedef struct fitcl_grid_text {
    char text[72]; /**< It reads like "640 x 480". */
} fitcl_grid_text;

/** Writes a grid as text, for use as in `puts(fitcl_grid_format(grid).text)`. */
FITCL_API fitcl_grid_text fitcl_grid_format(fitcl_grid grid);

/** Finds the groups that cover `items`. The higher rank is kept. */
FITCL_API fitcl_status fitcl_grid_groups(fitcl_grid items, fitcl_grid group, fitcl_grid *groups,
                                         fitcl_error *error);
/** Finds the work-items of `groups`. The higher rank is kept. */
FITCL_API fitcl_status fitcl_grid_items(fitcl_grid groups, fitcl_grid group, fitcl_grid *items,
                                        fitcl_error *error);

/** Returns the tile with its halo. A bad interior or an overflow gives a grid whose total is 0. */
FITCL_API fitcl_grid fitcl_tile_padded(fitcl_tile tile);
/** Returns the cells of the tile with its halo, or 0 for a bad tile. */
FITCL_API size_t fitcl_tile_cells(fitcl_tile tile);
/** Returns the bytes of the tile with its halo, or 0 for a bad tile. */
FITCL_API size_t fitcl_tile_bytes(fitcl_tile tile, fitcl_type type);

/** A resource of a compute unit that can limit its occupancy. The values are bits. */
typedef enum fitcl_limiter {
    FITCL_LIMITER_WARPS = 1,        /**< The unit holds no more warps. */
    FITCL_LIMITER_REGISTERS = 2,    /**< It has no registers for another group. */
    FITCL_LIMITER_LOCAL_MEMORY = 4, /**< It has no local memory for another group. */
    FITCL_LIMITER_GROUPS = 8,       /**< It holds no more groups. */
} fitcl_limiter;

/** What one compute unit holds at a time. */
typedef struct fitcl_occupancy {
    size_t struct_size;    /**< Set this with FITCL_INIT(). */
    size_t active_groups;  /**< These are NVIDIA's "active blocks", or 0 if the group cannot run. */
    size_t active_warps;   /**< Those groups have this many warps. */
    size_t max_warps;      /**< The unit could hold this many. */
    unsigned limiters;     /**< These #fitcl_limiter bits tell which resources allow no more. */
    char limiter_text[32]; /**< This says it in NVIDIA's words: "warps+registers+shared+blocks". */
    bool exact;            /**< The rules of a known chip were used, not the generic estimate. */
    double fraction;       /**< This is `active_warps / max_warps`. */
} fitcl_occupancy;

/**
 * Computes the occupancy of groups of that size.
 * It reads the registers, the local memory and the group multiple of `kernel`, which may be NULL.
 */
FITCL_API fitcl_status fitcl_occupancy_compute(const fitcl_device_info *device,
                                               const fitcl_kernel_info *kernel, size_t group_size,
                                               fitcl_occupancy *occupancy, fitcl_error *error);

/** How a launch is expected to reach its data. */
typedef enum fitcl_access {
    FITCL_ACCESS_STREAMED = 1,   /**< The data streams from global memory. */
    FITCL_ACCESS_CACHE_RESIDENT, /**< What is read again fits the device's cache. */
    FITCL_ACCESS_TILED,          /**< The data is staged in local memory. */
} fitcl_access;

/** The launch that the planner recommends. */
typedef struct fitcl_advice {
    size_t struct_size;       /**< Set this with FITCL_INIT(). */
    fitcl_launch launch;      /**< It is for one individual if the count is unknown. */
    size_t local_bytes;       /**< A group takes this much local memory. */
    size_t spare_local_bytes; /**< It could take this much more without lowering the occupancy. */
    fitcl_access access;      /**< The planner expects this pattern. */
    double occupancy;         /**< This share of a compute unit's warps is in use. */
    char reason[512];         /**< This explains the choice to people. */
} fitcl_advice;

/**
 * Chooses the group size and local memory together, and a launch that covers `count` individuals.
 * With `count` 0 the group suits any population. `kernel` and `work` may be NULL.
 */
FITCL_API fitcl_status fitcl_advise(const fitcl_device_info *device,
                                    const fitcl_kernel_info *kernel, const fitcl_work *work,
                                    size_t count, fitcl_advice *advice, fitcl_error *error);

/** Finds the padded launch for `count` individuals in that group. It ignores `work->compute`. */
FITCL_API fitcl_status fitcl_work_launch(const fitcl_work *work, fitcl_grid group, size_t count,
                                         fitcl_launch *launch, fitcl_error *error);

/**
 * A rule that a launch can break.
 * Those below 64 are errors: the launch cannot run. The others are warnings: it may be slow.
 */
typedef enum fitcl_rule {
    FITCL_RULE_GLOBAL_GRID = 1,    /**< fitcl_grid_check() refuses the global size. */
    FITCL_RULE_GROUP_GRID,         /**< It refuses the group. */
    FITCL_RULE_RANK,               /**< The two differ in rank. */
    FITCL_RULE_DIVISIBLE,          /**< The group does not divide the global size. */
    FITCL_RULE_GROUP_EXTENT,       /**< A dimension of the group is above the device's limit. */
    FITCL_RULE_DEVICE_GROUP_SIZE,  /**< The group's total is above the device's limit. */
    FITCL_RULE_KERNEL_GROUP_SIZE,  /**< The group's total is above the kernel's limit. */
    FITCL_RULE_REQUIRED_GROUP,     /**< The group is not the kernel's `reqd_work_group_size`. */
    FITCL_RULE_LOCAL_MEMORY,       /**< The group needs more local memory than the device has. */
    FITCL_RULE_LOW_OCCUPANCY = 64, /**< The occupancy is below a quarter. */
    FITCL_RULE_PARTIAL_WARP,       /**< The group is no multiple of the warp. */
    FITCL_RULE_FEW_GROUPS,         /**< There are fewer groups than compute units. */
} fitcl_rule;

/** One thing that is wrong with a launch. */
typedef struct fitcl_finding {
    fitcl_rule rule;   /**< This rule is broken. */
    char message[252]; /**< This says how. */
} fitcl_finding;

/** All that is wrong with a launch. */
typedef struct fitcl_findings {
    size_t struct_size;      /**< Set this with FITCL_INIT(). */
    size_t errors;           /**< This many findings are errors. */
    size_t warnings;         /**< This many are warnings. */
    fitcl_finding items[15]; /**< The errors come first, and then the warnings. */
} fitcl_findings;

/** Lists what is wrong with a launch. A launch with errors is no failure of this call. */
FITCL_API fitcl_status fitcl_launch_validate(const fitcl_device_info *device,
                                             const fitcl_kernel_info *kernel,
                                             const fitcl_launch *launch, fitcl_findings *findings,
                                             fitcl_error *error);

FITCL_END_DECLARATIONS
#endif
