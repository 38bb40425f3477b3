#include "base/checked.h"
#include "plan/grid.h"

fitcl_grid fitcl_tile_padded(fitcl_tile tile)
{
    if (fitcl_grid_check(tile.interior, NULL))
        return tile.interior;
    fitcl_grid padded = fitcl_grid_widen(tile.interior, 1);
    size_t both_sides = fitcl_saturating_multiply(tile.halo, 2);
    for (unsigned dimension = 0; dimension < padded.rank; dimension++)
        padded.size[dimension] = fitcl_saturating_add(padded.size[dimension], both_sides);
    return padded;
}

size_t fitcl_tile_cells(fitcl_tile tile)
{
    return fitcl_grid_total(fitcl_tile_padded(tile));
}

size_t fitcl_tile_bytes(fitcl_tile tile, fitcl_type type)
{
    return fitcl_type_bytes(type, fitcl_tile_cells(tile));
}
