/* Grids, beyond what the public header says of them. */
#ifndef FITCL_PLAN_GRID_H
#define FITCL_PLAN_GRID_H

#include <fitcl/plan.h>

enum { FITCL_MAX_RANK = 3 };

/* 1 beyond the rank, also where an initialiser such as {1, {64}} left a zero. */
static inline size_t fitcl_grid_extent(fitcl_grid grid, unsigned dimension)
{
    return dimension < grid.rank ? grid.size[dimension] : 1;
}

/* The same extents in at least `rank` dimensions. */
fitcl_grid fitcl_grid_widen(fitcl_grid grid, unsigned rank);
/* Equality whatever the ranks. */
bool fitcl_grid_same_extents(fitcl_grid a, fitcl_grid b);
/* fitcl_grid_check with a name for the message, such as "work.extent". */
fitcl_status fitcl_grid_check_named(fitcl_grid grid, const char *what, fitcl_error *error);

#endif
