/*
 * What the kernels that sum a squared error over a table's rows share. It goes in front of them.
 *
 * A block is LANES rows of one column, as a vector. A group of GROUP work-items takes a segment of
 * blocks for one individual: group (individual, segment). On a CPU GROUP is 1 and the blocks are
 * wide. Each lane adds up its own rows, then come the lanes, the work-items and the segments, so
 * the order of the sum depends on nothing but the number of rows.
 *
 * The host defines REAL, BITS, LANES, GROUP and COLUMN_MAJOR.
 */
#if FIT_GPU
#define MATH(name) name
#else
#define MATH(name) fitcl_##name
#define FITCL_MATH_LANES LANES
#define FITCL_MATH_BITS BITS
#include <fitcl/math.cl>
#endif

/* A GPU's blocks have a width of the standard. math.cl names the wider types like its functions. */
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define NAMED(name) MATH(name)
#define BLOCK NAMED(JOIN(REAL, LANES))

#define INLINE static inline __attribute__((always_inline))
#define SEGMENT_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))

INLINE uint block_count(uint rows)
{
    return (rows + LANES - 1) / LANES;
}

/* The block of the first column. Those of the others, and last the target's, follow at a pitch. */
INLINE global const BLOCK *blocks_at(global const REAL *table, uint features, size_t block)
{
    return (global const BLOCK *)table + (COLUMN_MAJOR ? block : block * (features + 1));
}

INLINE size_t column_pitch(uint rows)
{
    return COLUMN_MAJOR ? block_count(rows) : 1;
}

/*
 * A group goes over its segment in rounds of GROUP blocks. All work-items make every round, since
 * PoCL 3.1 miscompiles a uniform loop within one that some of them leave early.
 */
INLINE uint first_block(uint segment_blocks)
{
    return get_group_id(1) * segment_blocks;
}

/* A work-item beyond the table repeats the last block, and squared_error drops its values. */
INLINE uint own_block(uint start, uint rows)
{
    return min(start + (uint)get_local_id(0), block_count(rows) - 1);
}

INLINE uint end_block(uint rows, uint segment_blocks)
{
    return min((uint)(get_group_id(1) + 1) * segment_blocks, block_count(rows));
}

typedef union lane_values {
    BLOCK all;
    REAL lane[LANES];
} lane_values;

/* Leaves out the lanes beyond the last row, whatever they hold. */
INLINE BLOCK squared_error(BLOCK predicted, BLOCK target, uint rows, uint start)
{
    BLOCK squares = (predicted - target) * (predicted - target);
    if ((start + GROUP) * LANES <= rows)
        return squares;
    lane_values last = {squares};
    uint first_row = (start + (uint)get_local_id(0)) * LANES;
    for (uint lane = 0; lane < LANES; lane++)
        last.lane[lane] = first_row + lane < rows ? last.lane[lane] : 0;
    return last.all;
}

/* Every work-item of the group calls this. `item_sums` has GROUP elements. */
INLINE void store_segment_sum(BLOCK sums, local REAL *item_sums, global REAL *segment_sums)
{
    lane_values values = {sums};
    for (uint half_width = LANES / 2; half_width > 0; half_width /= 2)
        for (uint lane = 0; lane < half_width; lane++)
            values.lane[lane] += values.lane[lane + half_width];
    REAL sum = values.lane[0];
#if GROUP > 1
    uint item = get_local_id(0);
    item_sums[item] = sum;
    for (uint half_width = GROUP / 2; half_width > 0; half_width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < half_width)
            item_sums[item] = sum += item_sums[item + half_width];
    }
#endif
    if (get_local_id(0) == 0)
        segment_sums[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = sum;
}

/* In two levels, so that rounding stays small over millions of rows. */
kernel void sum_segments(global const REAL *segment_sums, uint segments, uint count,
                         global REAL *errors)
{
    enum { SEGMENTS_PER_RUN = 64 };
    size_t individual = get_global_id(0);
    if (individual >= count)
        return;
    REAL total = 0;
    for (uint first = 0; first < segments; first += SEGMENTS_PER_RUN) {
        REAL run = 0;
        for (size_t segment = first; segment < min(first + SEGMENTS_PER_RUN, segments); segment++)
            run += segment_sums[segment * count + individual];
        total += run;
    }
    errors[individual] = total;
}
