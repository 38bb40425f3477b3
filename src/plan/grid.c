#include "plan/grid.h"

#include "base/checked.h"

#include <stdio.h>

fitcl_grid fitcl_grid_1d(size_t x)
{
    return (fitcl_grid){1, {x, 1, 1}};
}

fitcl_grid fitcl_grid_2d(size_t x, size_t y)
{
    return (fitcl_grid){2, {x, y, 1}};
}

fitcl_grid fitcl_grid_3d(size_t x, size_t y, size_t z)
{
    return (fitcl_grid){3, {x, y, z}};
}

fitcl_grid fitcl_grid_widen(fitcl_grid grid, unsigned rank)
{
    fitcl_grid wide = {.rank = grid.rank > rank ? grid.rank : rank};
    for (unsigned dimension = 0; dimension < FITCL_MAX_RANK; dimension++)
        wide.size[dimension] = fitcl_grid_extent(grid, dimension);
    return wide;
}

fitcl_status fitcl_grid_check_named(fitcl_grid grid, const char *what, fitcl_error *error)
{
    if (grid.rank < 1 || grid.rank > FITCL_MAX_RANK)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "%s has rank %u; it must be 1, 2 or 3", what,
                          grid.rank);
    size_t total = 1;
    for (unsigned dimension = 0; dimension < FITCL_MAX_RANK; dimension++) {
        size_t extent = fitcl_grid_extent(grid, dimension);
        if (extent == 0)
            return fitcl_fail(error, FITCL_ERROR_INVALID, "%s is %s; no extent may be zero", what,
                              fitcl_grid_format(grid).text);
        if (grid.size[dimension] > extent)
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "%s has rank %u but an extent of %zu in dimension %u; raise the rank",
                              what, grid.rank, grid.size[dimension], dimension);
        total = fitcl_saturating_multiply(total, extent);
    }
    if (total == SIZE_MAX)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "%s is too large: its total overflows size_t",
                          what);
    return FITCL_OK;
}

fitcl_status fitcl_grid_check(fitcl_grid grid, fitcl_error *error)
{
    return fitcl_grid_check_named(grid, "the grid", error);
}

size_t fitcl_grid_total(fitcl_grid grid)
{
    if (fitcl_grid_check(grid, NULL))
        return 0;
    return fitcl_grid_extent(grid, 0) * fitcl_grid_extent(grid, 1) * fitcl_grid_extent(grid, 2);
}

bool fitcl_grid_same_extents(fitcl_grid a, fitcl_grid b)
{
    for (unsigned dimension = 0; dimension < FITCL_MAX_RANK; dimension++)
        if (fitcl_grid_extent(a, dimension) != fitcl_grid_extent(b, dimension))
            return false;
    return true;
}

bool fitcl_grid_equal(fitcl_grid a, fitcl_grid b)
{
    return a.rank == b.rank && fitcl_grid_same_extents(a, b);
}

uint64_t fitcl_grid_hash(fitcl_grid grid)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    uint64_t hash = grid.rank * golden_ratio;
    for (unsigned dimension = 0; dimension < FITCL_MAX_RANK; dimension++) {
        hash = (hash ^ fitcl_grid_extent(grid, dimension)) * golden_ratio;
        hash ^= hash >> 32;
    }
    return hash;
}

fitcl_grid_text fitcl_grid_format(fitcl_grid grid)
{
    fitcl_grid_text form = {"none"};
    size_t length = 0;
    for (unsigned dimension = 0; dimension < grid.rank && dimension < FITCL_MAX_RANK; dimension++)
        length += (size_t)snprintf(form.text + length, sizeof form.text - length, "%s%zu",
                                   dimension ? " x " : "", grid.size[dimension]);
    return form;
}

static fitcl_status convert(fitcl_grid from, fitcl_grid group, size_t (*scale)(size_t, size_t),
                            fitcl_grid *to, fitcl_error *error)
{
    if (!to)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "there is no grid to receive the result");
    fitcl_status status = fitcl_grid_check(from, error);
    if (!status)
        status = fitcl_grid_check_named(group, "the group", error);
    if (status)
        return status;
    fitcl_grid scaled = fitcl_grid_widen(from, group.rank);
    for (unsigned dimension = 0; dimension < group.rank; dimension++)
        scaled.size[dimension] = scale(scaled.size[dimension], group.size[dimension]);
    status = fitcl_grid_check_named(scaled, "the number of work-items", error);
    if (!status)
        *to = scaled;
    return status;
}

fitcl_status fitcl_grid_groups(fitcl_grid items, fitcl_grid group, fitcl_grid *groups,
                               fitcl_error *error)
{
    return convert(items, group, fitcl_divide_up, groups, error);
}

fitcl_status fitcl_grid_items(fitcl_grid groups, fitcl_grid group, fitcl_grid *items,
                              fitcl_error *error)
{
    return convert(groups, group, fitcl_saturating_multiply, items, error);
}
