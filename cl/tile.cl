/*
 * Tiles with halos in local memory, for a stage whose work has a `tile`. The engine defines
 * FIT_TILE_RANK, the interior FIT_TILE_X, FIT_TILE_Y and FIT_TILE_Z, and FIT_HALO.
 *
 * Positions and sizes are int3 in every rank: unused dimensions have position 0 and size 1. In
 * spaces and in tiles x is contiguous. The work-items of a group share a tile's cells in turn, so
 * the group may have any shape, and neighbouring work-items load neighbouring addresses.
 *
 * Names that start with fit_inner_ are no part of the API.
 */
#ifndef FITCL_TILE_CL
#define FITCL_TILE_CL

#ifndef FIT_TILE_RANK
#error "fitcl/tile.cl needs a tile: set .tile in the stage's FITCL_WORK"
#endif

#define FIT_HALO_X FIT_HALO
#define FIT_HALO_Y (FIT_TILE_RANK >= 2 ? FIT_HALO : 0)
#define FIT_HALO_Z (FIT_TILE_RANK >= 3 ? FIT_HALO : 0)
#define FIT_TILE_PADDED_X (FIT_TILE_X + 2 * FIT_HALO_X)
#define FIT_TILE_PADDED_Y (FIT_TILE_Y + 2 * FIT_HALO_Y)
#define FIT_TILE_PADDED_Z (FIT_TILE_Z + 2 * FIT_HALO_Z)
#define FIT_TILE_INTERIOR_CELLS (FIT_TILE_X * FIT_TILE_Y * FIT_TILE_Z)
#define FIT_TILE_CELLS (FIT_TILE_PADDED_X * FIT_TILE_PADDED_Y * FIT_TILE_PADDED_Z)

/* What a cell beyond the space holds. */
#define FIT_EDGE_CLAMP 0    /* the nearest cell of the space */
#define FIT_EDGE_WRAP 1     /* the space repeats */
#define FIT_EDGE_CONSTANT 2 /* a given value */

/* This work-item's number in its group, and how many there are. */
static inline int fit_tile_item(void)
{
    return (int)(get_local_id(0) +
                 get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)));
}

static inline int fit_tile_items(void)
{
    return (int)(get_local_size(0) * get_local_size(1) * get_local_size(2));
}

static inline int3 fit_inner_tile_unravel(int number, int width, int height)
{
    return (int3)(number % width, number / width % height, number / width / height);
}

/* Where the tile's interior starts, in a launch that has a group for each tile. */
static inline int3 fit_tile_group_origin(void)
{
    return (int3)((int)get_group_id(0) * FIT_TILE_X,
                  FIT_TILE_RANK >= 2 ? (int)get_group_id(1) * FIT_TILE_Y : 0,
                  FIT_TILE_RANK >= 3 ? (int)get_group_id(2) * FIT_TILE_Z : 0);
}

static inline int fit_inner_tiles_along(int extent, int interior)
{
    return (extent - 1) / interior + 1;
}

/* For a group that walks over a whole space: the tiles that cover it, and where each starts. */
static inline int fit_tile_count(int3 size)
{
    return fit_inner_tiles_along(size.x, FIT_TILE_X) * fit_inner_tiles_along(size.y, FIT_TILE_Y) *
           fit_inner_tiles_along(size.z, FIT_TILE_Z);
}

static inline int3 fit_tile_origin(int number, int3 size)
{
    int3 tile = fit_inner_tile_unravel(number, fit_inner_tiles_along(size.x, FIT_TILE_X),
                                       fit_inner_tiles_along(size.y, FIT_TILE_Y));
    return (int3)(tile.x * FIT_TILE_X, tile.y * FIT_TILE_Y, tile.z * FIT_TILE_Z);
}

/* Runs the statement that follows for this work-item's share of the interior's cells. */
#define FIT_TILE_FOR_EACH(cell)                                                                    \
    for (int cell = fit_tile_item(); cell < FIT_TILE_INTERIOR_CELLS; cell += fit_tile_items())

/* The index in the tile of the neighbour of an interior cell; each step is at most FIT_HALO. */
static inline int fit_tile_index(int cell, int dx, int dy, int dz)
{
    int3 at = fit_inner_tile_unravel(cell, FIT_TILE_X, FIT_TILE_Y);
    int row = (at.z + FIT_HALO_Z + dz) * FIT_TILE_PADDED_Y + at.y + FIT_HALO_Y + dy;
    return row * FIT_TILE_PADDED_X + at.x + FIT_HALO_X + dx;
}

/* -1 for a position that has no cell of the space. */
static inline int fit_inner_edge_position(int position, int extent, int edge)
{
    if (position >= 0 && position < extent)
        return position;
    if (edge == FIT_EDGE_CLAMP)
        return position < 0 ? 0 : extent - 1;
    if (edge == FIT_EDGE_CONSTANT)
        return -1;
    int rest = position % extent;
    return rest < 0 ? rest + extent : rest;
}

static inline long fit_inner_space_index(int x, int y, int z, int3 size, int edge)
{
    x = fit_inner_edge_position(x, size.x, edge);
    y = fit_inner_edge_position(y, size.y, edge);
    z = fit_inner_edge_position(z, size.z, edge);
    return (x | y | z) < 0 ? -1 : ((long)z * size.y + y) * size.x + x;
}

/* The index in the space of an interior cell; -1 where the tile hangs over the space's end. */
static inline long fit_tile_space_index(int cell, int3 origin, int3 size)
{
    int3 at = fit_inner_tile_unravel(cell, FIT_TILE_X, FIT_TILE_Y);
    return fit_inner_space_index(origin.x + at.x, origin.y + at.y, origin.z + at.z, size,
                                 FIT_EDGE_CONSTANT);
}

/* The index in the space that tile[index] is loaded from; -1 for the constant. */
static inline long fit_inner_tile_source(int index, int3 origin, int3 size, int edge)
{
    int3 at = fit_inner_tile_unravel(index, FIT_TILE_PADDED_X, FIT_TILE_PADDED_Y);
    return fit_inner_space_index(origin.x + at.x - FIT_HALO_X, origin.y + at.y - FIT_HALO_Y,
                                 origin.z + at.z - FIT_HALO_Z, size, edge);
}

/*
 * Fills the FIT_TILE_CELLS elements of `tile`, of any type, from `space`. Every work-item of the
 * group must get here. The first barrier lets a loop load over a tile that others still read.
 */
#define FIT_TILE_LOAD(tile, space, origin, size, edge, outside)                                    \
    do {                                                                                           \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        for (int fit_to = fit_tile_item(); fit_to < FIT_TILE_CELLS; fit_to += fit_tile_items()) {  \
            long fit_from = fit_inner_tile_source(fit_to, origin, size, edge);                     \
            if (fit_from < 0)                                                                      \
                (tile)[fit_to] = (outside);                                                        \
            else                                                                                   \
                (tile)[fit_to] = (space)[fit_from];                                                \
        }                                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
    } while (0)

#endif
