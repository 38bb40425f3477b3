/*
 * Scores a rule for a Life-like automaton: the cells in which one step from `before` differs from
 * `after`. Bit n of a rule gives birth to a cell with n live neighbours; bit 9 + n keeps it alive.
 *
 * One group scores one rule. It walks over the world tile by tile, and reads each cell's
 * neighbours from local memory.
 */
#include <fitcl/tile.cl>

static inline uint next_state(uint rule, local const uchar *tile, int cell)
{
    uint alive = tile[fit_tile_index(cell, 0, 0, 0)];
    uint around = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            around += tile[fit_tile_index(cell, dx, dy, 0)];
    return rule >> (9 * alive + around - alive) & 1;
}

kernel void count_wrong_cells(global const uint *rules, global const uchar *before,
                              global const uchar *after, local uchar *tile, global uint *scores)
{
    local uint group_wrong;
    if (fit_tile_item() == 0)
        group_wrong = 0;

    const int3 size = (int3)(before_cols, before_rows, 1);
    uint rule = rules[get_group_id(0)];
    uint wrong = 0;
    for (int number = 0; number < fit_tile_count(size); number++) {
        int3 origin = fit_tile_origin(number, size);
        FIT_TILE_LOAD(tile, before, origin, size, FIT_EDGE_WRAP, 0);
        FIT_TILE_FOR_EACH (cell) {
            long at = fit_tile_space_index(cell, origin, size);
            if (at >= 0)
                wrong += next_state(rule, tile, cell) != after[at];
        }
    }

    atomic_add(&group_wrong, wrong);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (fit_tile_item() == 0)
        scores[get_group_id(0)] = group_wrong;
}
