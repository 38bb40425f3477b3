/*
 * The kernel around a fitness function. It comes before the user's source, out of reach of its
 * macros; the host appends fit_call, which calls fitness() or term().
 *
 * fitness(): a work-item scores FIT_LANES individuals, or under FIT_TEAM a group scores one.
 * term(), where FIT_ROWS is not 0: the rows are cut into blocks of FIT_BLOCK_ROWS. On a CPU a
 * work-item reduces one block for its individuals. On a GPU a group of FIT_GROUP does so for one
 * individual, with neighbouring work-items on neighbouring rows. function_finish.cl does the rest.
 */
#include <fitcl/function_total.cl>

/* Few enough that adding them up plainly loses little. */
#define FIT_RUN_ROWS 32
/* FIT_LOCALS lists the function's arrays in local memory, which only a kernel can declare. */
#ifndef FIT_LOCALS
#define FIT_LOCALS(each)
#endif
#define FIT_AS_DECLARATION(type, name, length) local type name[length] __attribute__((aligned(16)));
#define FIT_AS_PARAMETER(type, name, length) , local type *name
#define FIT_AS_ARGUMENT(type, name, length) , name
/* Oclgrind cannot run what `restrict` on an inlined function leaves behind. */
#define FIT_DATA_PARAMETERS FIT_DATA() FIT_LOCALS(FIT_AS_PARAMETER)
#define FIT_DATA_ARGUMENTS FIT_DATA_NAMES FIT_LOCALS(FIT_AS_ARGUMENT)
#define FIT_GROUP_SHARES (FIT_TEAM || (FIT_GPU && FIT_ROWS))
#define FIT_ROW_STEP (FIT_GPU ? FIT_GROUP : 1)
#define FIT_EACH_COLUMN _Pragma("unroll 8") for (int column = 0; column < FIT_TOTALS; column++)
/* The column of faults goes on to function_finish.cl, or else has been dealt with here. */
#define FIT_OUTPUTS (FIT_ROWS ? FIT_TOTALS : FIT_SCORES)

FIT_INLINE void fit_call(fit_genome fit_g, int fit_row, fit_totals *fit_scores FIT_DATA_PARAMETERS);

FIT_INLINE void fit_score_row(fit_genome g, int row, fit_totals *scores FIT_DATA_PARAMETERS)
{
    /* A row can see whether the one before it has failed. */
    FIT_EACH_COLUMN if (!FIT_ROWS || column < FIT_SCORES) scores[column] = 0;
    fit_call(g, row, scores FIT_DATA_ARGUMENTS);
}

FIT_INLINE void fit_reduce_rows(fit_genome g, uint row, uint end,
                                fit_totals *totals FIT_DATA_PARAMETERS)
{
    fit_totals lost[FIT_TOTALS], run[FIT_TOTALS], shares[FIT_TOTALS];
    FIT_EACH_COLUMN
    {
        totals[column] = fit_neutral(column);
        lost[column] = shares[column] = 0;
    }
    while (row < end) {
        FIT_EACH_COLUMN run[column] = fit_neutral(column);
        for (uint stop = min(end, row + FIT_RUN_ROWS * FIT_ROW_STEP); row < stop;
             row += FIT_ROW_STEP) {
            fit_score_row(g, row, shares FIT_DATA_ARGUMENTS);
            FIT_EACH_COLUMN run[column] = fit_combine(column, run[column], shares[column]);
        }
        FIT_EACH_COLUMN fit_accumulate(column, &totals[column], &lost[column], run[column]);
    }
    FIT_EACH_COLUMN totals[column] = fit_settled(totals[column], lost[column]);
}

FIT_INLINE void fit_store(const fit_totals *scores, uint remaining, global fit_total *results)
{
#if FIT_LANES > 1
    typedef fit_totals unaligned __attribute__((aligned(sizeof(fit_total))));
    if (FIT_OUTPUTS == 1 && remaining >= FIT_LANES) {
        *(global unaligned *)results = scores[0];
        return;
    }
#endif
    for (int column = 0; column < FIT_OUTPUTS; column++) {
        union {
            fit_totals whole;
            fit_total lanes[FIT_LANES];
        } score = {scores[column]};
        for (uint lane = 0; lane < min(remaining, (uint)FIT_LANES); lane++)
            results[lane * FIT_OUTPUTS + column] = score.lanes[lane];
    }
}

#if FIT_REJECTS && !FIT_ROWS
FIT_INLINE void fit_reject(fit_totals *scores, uint remaining, global uchar *faulted)
{
    union {
        fit_totals whole;
        fit_total lanes[FIT_LANES];
    } failed = {scores[FIT_SCORES]};
    FIT_EACH_COLUMN scores[column] =
        failed.whole != (fit_totals)((fit_total)0) ? (fit_totals)(FIT_FAULT_SCORE) : scores[column];
    for (uint lane = 0; lane < FIT_LANES && remaining >= FIT_LANES; lane++)
        faulted[lane] = failed.lanes[lane] != 0;
    for (uint lane = 0; lane < remaining && remaining < FIT_LANES; lane++)
        faulted[lane] = failed.lanes[lane] != 0;
}
#endif

#if FIT_GPU && FIT_ROWS
/* Leaves the group's totals with its first work-item. */
FIT_INLINE void fit_reduce_group(fit_total *totals, local fit_total *shared)
{
    uint item = get_local_id(0);
    for (int column = 0; column < FIT_TOTALS; column++) {
        shared[item] = totals[column];
        for (uint reach = FIT_GROUP / 2; reach; reach /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (item < reach)
                shared[item] = fit_combine(column, shared[item], shared[item + reach]);
        }
        totals[column] = shared[item];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
#endif

/* The types are macros, because the engine checks parameters by the names of their types. */
#if FIT_GPU && FIT_GROUP
__attribute__((reqd_work_group_size(FIT_GROUP, 1, 1)))
#endif
kernel void
fit_score(global const FIT_STORED *restrict fit_genomes, ulong fit_stride, uint fit_count,
          uint fit_first,
#if FIT_HAS_GENERATION
          ulong fit_generation,
#endif
#if FIT_DRAWS
          ulong fit_seed,
#endif
#if FIT_DRAWS == FIT_OWN_DRAWS
          global const uint *fit_indices,
#endif
#if FIT_REJECTS && !FIT_ROWS
          global uchar *restrict fit_faulted,
#endif
          global FIT_RESULT *restrict fit_results FIT_DATA(restrict))
{
    fit_slice slice = {fit_genomes, fit_stride, fit_count, fit_first};
#if FIT_HAS_GENERATION
    slice.generation = fit_generation;
#endif
#if FIT_DRAWS
    slice.seed = fit_seed;
#endif
#if FIT_DRAWS == FIT_OWN_DRAWS
    slice.indices = fit_indices;
#endif
    FIT_LOCALS(FIT_AS_DECLARATION)
#if FIT_LOADS == FIT_LOAD_TILE
    local FIT_STORED tile[FIT_TILE_ROWS * FIT_PITCH];
    fit_load_tile(slice, tile);
#elif FIT_GPU && FIT_ROWS
    local fit_total shared[FIT_GROUP];
#endif

    ulong unit = FIT_GROUP_SHARES ? get_group_id(0) : get_global_id(0);
#if FIT_HAS_SCRATCH && !FIT_GPU
    /* There is one work-item for each core, whose scratch memory so stays in the cache. */
    for (;; unit += get_global_size(0))
#endif
    {
        /* Neighbouring units share a block of rows, and so the cache that holds it. */
        ulong packs = ((ulong)fit_count + FIT_LANES - 1) / FIT_LANES,
              block = FIT_ROWS ? unit / packs : 0;
        ulong first = (unit - block * packs) * FIT_LANES, row = block * FIT_BLOCK_ROWS;
#if FIT_KEEPS_TOGETHER
        /* Threads beyond the last individual run it too, since the group has to meet. */
        first = min(first, (ulong)fit_count - 1);
#elif !FIT_TEAM
        if (FIT_ROWS ? row >= FIT_ROWS : first >= fit_count)
            return;
#endif

#if FIT_IN_LANES
        fit_column columns[FIT_KEPT_WORDS];
        struct fit_pack pack;
        fit_genome g = &pack;
        fit_window window;
        fit_open_pack(g, slice, first, columns, &window);
#elif FIT_LOADS == FIT_LOAD_TILE
        fit_genome g = {tile + (uint)first % FIT_TILE_ROWS * FIT_PITCH, slice, first};
#else
        fit_genome g = {fit_genomes + first * fit_stride, slice, first};
#endif

        fit_totals scores[FIT_TOTALS];
#if FIT_ROWS
        uint end = min(row + FIT_BLOCK_ROWS, (ulong)FIT_ROWS);
        fit_reduce_rows(g, row + (FIT_GPU ? get_local_id(0) : 0), end, scores FIT_DATA_ARGUMENTS);
#else
        fit_score_row(g, 0, scores FIT_DATA_ARGUMENTS);
#endif
#if FIT_GPU && FIT_ROWS
        fit_reduce_group(scores, shared);
#endif
#if FIT_GROUP_SHARES
        if (get_local_id(0) == 0)
#elif FIT_KEEPS_TOGETHER
        if (unit < fit_count)
#endif
        {
#if FIT_REJECTS && !FIT_ROWS
            fit_reject(scores, fit_count - first, fit_faulted + first);
#endif
            fit_store(scores, fit_count - first,
                      fit_results + (block * fit_count + first) * FIT_OUTPUTS);
        }
    }
}
