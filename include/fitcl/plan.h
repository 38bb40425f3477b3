/*
 * Launch planning: grids, tiles, occupancy, advice and validation. These functions are pure: they
 * need no OpenCL, work on made-up devices, and may be called from any thread.
 */
#ifndef FITCL_PLAN_H
#define FITCL_PLAN_H

#include <fitcl/work.h>

FITCL_BEGIN_DECLARATIONS

/* A grid with an extent of zero is refused by every function that takes an error record. */
FITCL_API fitcl_grid fitcl_grid_1d(size_t x);
FITCL_API fitcl_grid fitcl_grid_2d(size_t x, size_t y);
FITCL_API fitcl_grid fitcl_grid_3d(size_t x, size_t y, size_t z);
/* Refuses a rank outside 1 to 3, an extent of zero and a total that overflows. */
FITCL_API fitcl_status fitcl_grid_check(fitcl_grid grid, fitcl_error *error);
/* The product of the extents; 0 for a grid that fitcl_grid_check refuses. */
FITCL_API size_t fitcl_grid_total(fitcl_grid grid);
/* The rank counts: 8 and 8 x 1 differ. Equal grids have equal hashes. */
FITCL_API bool fitcl_grid_equal(fitcl_grid a, fitcl_grid b);
FITCL_API uint64_t fitcl_grid_hash(fitcl_grid grid);

typedef struct fitcl_grid_text {
    char text[72];
} fitcl_grid_text;

/* "640 x 480", for use as in printf("%s", fitcl_grid_format(grid).text). */
FITCL_API fitcl_grid_text fitcl_grid_format(fitcl_grid grid);

/* The groups that cover `items`, and the work-items of `groups`. The higher rank is kept. */
FITCL_API fitcl_status fitcl_grid_groups(fitcl_grid items, fitcl_grid group, fitcl_grid *groups,
                                         fitcl_error *error);
FITCL_API fitcl_status fitcl_grid_items(fitcl_grid groups, fitcl_grid group, fitcl_grid *items,
                                        fitcl_error *error);

/* The tile with its halo. A bad interior or an overflow gives a grid whose total is 0. */
FITCL_API fitcl_grid fitcl_tile_padded(fitcl_tile tile);
/* Both include the halo, and are 0 for such a tile. */
FITCL_API size_t fitcl_tile_cells(fitcl_tile tile);
FITCL_API size_t fitcl_tile_bytes(fitcl_tile tile, fitcl_type type);

typedef enum fitcl_limiter {
    FITCL_LIMITER_WARPS = 1,
    FITCL_LIMITER_REGISTERS = 2,
    FITCL_LIMITER_LOCAL_MEMORY = 4,
    FITCL_LIMITER_GROUPS = 8,
} fitcl_limiter;

/* What one compute unit holds at a time. Start it with FITCL_INIT. */
typedef struct fitcl_occupancy {
    size_t struct_size;
    size_t active_groups; /* NVIDIA's "active blocks"; 0 when the group cannot run */
    size_t active_warps, max_warps;
    unsigned limiters;     /* the fitcl_limiter bits of the resources that allow no more */
    char limiter_text[32]; /* in NVIDIA's words: "warps+registers+shared+blocks" */
    bool exact;            /* by the rules of a known chip, not by the generic estimate */
    double fraction;       /* active_warps / max_warps */
} fitcl_occupancy;

/* Reads the kernel's registers, local memory and group multiple. `kernel` may be NULL. */
FITCL_API fitcl_status fitcl_occupancy_compute(const fitcl_device_info *device,
                                               const fitcl_kernel_info *kernel, size_t group_size,
                                               fitcl_occupancy *occupancy, fitcl_error *error);

typedef enum fitcl_access {
    FITCL_ACCESS_STREAMED = 1,
    FITCL_ACCESS_CACHE_RESIDENT,
    FITCL_ACCESS_TILED, /* in local memory */
} fitcl_access;

/* Start it with FITCL_INIT. */
typedef struct fitcl_advice {
    size_t struct_size;
    fitcl_launch launch;      /* for one individual when the count is unknown */
    size_t local_bytes;       /* that a group takes */
    size_t spare_local_bytes; /* that it could take on top without lowering the occupancy */
    fitcl_access access;
    double occupancy;
    char reason[512]; /* for people */
} fitcl_advice;

/*
 * Chooses the group size and local memory together, and a launch that covers `count` individuals.
 * With `count` 0 the group suits any population. `kernel` and `work` may be NULL.
 */
FITCL_API fitcl_status fitcl_advise(const fitcl_device_info *device,
                                    const fitcl_kernel_info *kernel, const fitcl_work *work,
                                    size_t count, fitcl_advice *advice, fitcl_error *error);

/* The padded launch for `count` individuals in groups of `group`. Ignores `work->compute`. */
FITCL_API fitcl_status fitcl_work_launch(const fitcl_work *work, fitcl_grid group, size_t count,
                                         fitcl_launch *launch, fitcl_error *error);

typedef enum fitcl_rule {
    /* Errors, all below 64: the launch cannot run. */
    FITCL_RULE_GLOBAL_GRID = 1,
    FITCL_RULE_GROUP_GRID,
    FITCL_RULE_RANK,
    FITCL_RULE_DIVISIBLE,
    FITCL_RULE_GROUP_EXTENT,
    FITCL_RULE_DEVICE_GROUP_SIZE,
    FITCL_RULE_KERNEL_GROUP_SIZE,
    FITCL_RULE_REQUIRED_GROUP,
    FITCL_RULE_LOCAL_MEMORY,
    /* Warnings: it may be slow. */
    FITCL_RULE_LOW_OCCUPANCY = 64,
    FITCL_RULE_PARTIAL_WARP,
    FITCL_RULE_FEW_GROUPS,
} fitcl_rule;

typedef struct fitcl_finding {
    fitcl_rule rule;
    char message[252];
} fitcl_finding;

/* Start it with FITCL_INIT. */
typedef struct fitcl_findings {
    size_t struct_size;
    size_t errors, warnings; /* `items` holds the errors, then the warnings */
    fitcl_finding items[15];
} fitcl_findings;

/* Lists what is wrong with a launch. A launch with errors is no failure of this call. */
FITCL_API fitcl_status fitcl_launch_validate(const fitcl_device_info *device,
                                             const fitcl_kernel_info *kernel,
                                             const fitcl_launch *launch, fitcl_findings *findings,
                                             fitcl_error *error);

FITCL_END_DECLARATIONS
#endif
