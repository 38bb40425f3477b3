/*
 * Copies between the caller's loose matrices and the dense, padded block that CLBlast works on.
 *
 * The block has `lines` lines of `width` elements. Each of its two axes is a series of periods,
 * one per individual, and a position within a period is either an index of the loose matrix or
 * padding. `pack` writes zeros for padding; `unpack` skips it.
 *
 * CPU: a work-item moves PATCH_LINES x PATCH_WIDTH elements, as vectors where they are adjacent.
 * GPU: a group moves PATCH_WIDTH x PATCH_WIDTH through local memory, so both sides coalesce.
 *
 * The host defines REAL, REAL8, PATCH_LINES and PATCH_WIDTH.
 */
#define PADDING (-1L)

/* The fields of an axis, as in passes.c. */
#define FIRST s0
#define PERIOD s1
#define PERIODS s2
#define SIZE s3
#define STEP s4
#define JUMP s5
#define BASE s6

static long locate(ulong8 axis, uint position)
{
    uint shifted = position + (uint)axis.FIRST;
    uint period = shifted / (uint)axis.PERIOD, index = shifted % (uint)axis.PERIOD;
    if (period >= axis.PERIODS || index >= axis.SIZE)
        return PADDING;
    return (long)(axis.BASE + period * axis.JUMP + index * axis.STEP);
}

#if FIT_GPU

static ulong neighbour_distance(ulong8 axis)
{
    return axis.SIZE > 1 ? axis.STEP : axis.JUMP;
}

/* Where cell (x, y) of this group's patch lies in the loose matrices. */
static long locate_cell(ulong8 across, ulong8 down, uint width, uint lines, uint x, uint y)
{
    uint position = get_group_id(0) * PATCH_WIDTH + x, line = get_group_id(1) * PATCH_WIDTH + y;
    long column_start = locate(across, position), line_start = locate(down, line);
    if (position >= width || line >= lines || column_start == PADDING || line_start == PADDING)
        return PADDING;
    return column_start + line_start;
}

kernel void pack(global const REAL *loose, global REAL *block, ulong8 across, ulong8 down,
                 uint width, uint lines)
{
    local REAL patch[PATCH_WIDTH][PATCH_WIDTH + 1];
    bool turned = neighbour_distance(down) < neighbour_distance(across);
    uint lane = get_local_id(0);
    for (uint other = get_local_id(1); other < PATCH_WIDTH; other += get_local_size(1)) {
        uint x = turned ? other : lane, y = turned ? lane : other;
        long from = locate_cell(across, down, width, lines, x, y);
        patch[y][x] = from == PADDING ? 0 : loose[from];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint y = get_local_id(1); y < PATCH_WIDTH; y += get_local_size(1)) {
        uint line = get_group_id(1) * PATCH_WIDTH + y;
        if (get_global_id(0) < width && line < lines)
            block[line * width + get_global_id(0)] = patch[y][lane];
    }
}

/* A product is row-major on both sides, so it needs no turn in local memory. */
kernel void unpack(global REAL *loose, global const REAL *block, ulong8 across, ulong8 down,
                   uint width, uint lines)
{
    for (uint y = get_local_id(1); y < PATCH_WIDTH; y += get_local_size(1)) {
        long to = locate_cell(across, down, width, lines, get_local_id(0), y);
        if (to != PADDING)
            loose[to] = block[(get_group_id(1) * PATCH_WIDTH + y) * width + get_global_id(0)];
    }
}

#else

/* Widths are multiples of this. */
#define RUN 8

static bool is_adjacent_run(ulong8 across, uint position, long start)
{
    return across.STEP == 1 && start != PADDING &&
           locate(across, position + RUN - 1) == start + RUN - 1;
}

#define INLINE static inline __attribute__((always_inline))

/* Each moves between `cell` of the block and `loose + at`. */
INLINE void move_run(global REAL *loose, long at, bool padding, global REAL *cell, bool packing)
{
    if (packing)
        vstore8(padding ? (REAL8)0 : vload8(0, loose + at), 0, cell);
    else if (!padding)
        vstore8(vload8(0, cell), 0, loose + at);
}

INLINE void move_element(global REAL *loose, long at, bool padding, global REAL *cell, bool packing)
{
    if (packing)
        *cell = padding ? 0 : loose[at];
    else if (!padding)
        loose[at] = *cell;
}

INLINE void move_patch(global REAL *loose, global REAL *block, ulong8 across, ulong8 down,
                       uint width, uint lines, bool packing)
{
    uint left = get_global_id(0) * PATCH_WIDTH, top = get_global_id(1) * PATCH_LINES;
    uint height = min(lines - top, (uint)PATCH_LINES);
    long starts[PATCH_LINES];
    for (uint y = 0; y < PATCH_LINES; y++)
        starts[y] = locate(down, top + y);
    block += top * width;
    for (uint x = left; x < min(left + PATCH_WIDTH, width); x += RUN) {
        long start = locate(across, x);
        if (is_adjacent_run(across, x, start)) {
            for (uint y = 0; y < height; y++)
                move_run(loose, starts[y] + start, starts[y] == PADDING, block + y * width + x,
                         packing);
            continue;
        }
        for (uint position = x; position < x + RUN; position++) {
            start = locate(across, position);
            for (uint y = 0; y < height; y++)
                move_element(loose, starts[y] + start, start == PADDING || starts[y] == PADDING,
                             block + y * width + position, packing);
        }
    }
}

kernel void pack(global const REAL *loose, global REAL *block, ulong8 across, ulong8 down,
                 uint width, uint lines)
{
    move_patch((global REAL *)loose, block, across, down, width, lines, true);
}

kernel void unpack(global REAL *loose, global const REAL *block, ulong8 across, ulong8 down,
                   uint width, uint lines)
{
    move_patch(loose, (global REAL *)block, across, down, width, lines, false);
}

#endif
