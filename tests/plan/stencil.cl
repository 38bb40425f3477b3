/* Each genome is a space. Its result is a weighted sum around each cell, for every kind of edge. */
#include <fitcl/tile.cl>

#define CELLS (WIDTH * HEIGHT * DEPTH)

static void filter_tile(global const int *space, local int *tile, int3 origin, global int *sums)
{
    const int3 size = (int3)(WIDTH, HEIGHT, DEPTH);
    for (int edge = FIT_EDGE_CLAMP; edge <= FIT_EDGE_CONSTANT; edge++) {
        FIT_TILE_LOAD(tile, space, origin, size, edge, -7);
        FIT_TILE_FOR_EACH (cell) {
            int sum = 0, weight = 1;
            for (int dz = -FIT_HALO_Z; dz <= FIT_HALO_Z; dz++)
                for (int dy = -FIT_HALO_Y; dy <= FIT_HALO_Y; dy++)
                    for (int dx = -FIT_HALO_X; dx <= FIT_HALO_X; dx++)
                        sum += weight++ * tile[fit_tile_index(cell, dx, dy, dz)];
            long at = fit_tile_space_index(cell, origin, size);
            if (at >= 0)
                sums[edge * CELLS + at] = sum;
        }
    }
}

kernel void filter(global const int *spaces, local int *tile, global int *sums)
{
#if WALK
    const int3 size = (int3)(WIDTH, HEIGHT, DEPTH);
    size_t individual = get_group_id(0);
    for (int number = 0; number < fit_tile_count(size); number++)
        filter_tile(spaces + individual * CELLS, tile, fit_tile_origin(number, size),
                    sums + individual * 3 * CELLS);
#else
    size_t individual = get_group_id(FIT_TILE_RANK);
    filter_tile(spaces + individual * CELLS, tile, fit_tile_group_origin(),
                sums + individual * 3 * CELLS);
#endif
}
