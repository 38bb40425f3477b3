/*
 * Run-length encoding in two launches, in which no group waits for another. A group has a few
 * tiles in a row, and usually one.
 *
 * rle_mark reads each key once, and leaves the head mask and a summary for each group in the
 * scratch buffer. rle_emit combines the summaries before its own, and reads only those keys that
 * close a run.
 */
#include <fitcl/rle_group.cl>

#include <fitcl/rle_tile.cl>

#include <fitcl/rle_segments.cl>

/* All tiles' words of the head mask follow the summaries. */
INLINE global uint *stored_masks(const encoding *job)
{
    return tile_words(job->scratch, get_num_groups(0));
}

/* The word before the one at `position`, of which only the last bit counts. */
INLINE uint stored_mask_before(const encoding *job, uint position)
{
    return position ? stored_masks(job)[position / RLE_WORD_KEYS - 1] : ~0u;
}

#if RLE_ALONE

#include <fitcl/rle_marks.cl>

INLINE summary mark_tile(const encoding *job, uint index)
{
    tile_marks tile;
    place_tile(job, &tile, index, job->call.marks_at);
    const summary found = summarize(job, &tile);
    global uint *stored = stored_masks(job) + tile.begin / RLE_WORD_KEYS;
    for (size_t word = 0; word < words_of(&tile); word++)
        stored[word] = tile.masks[word];
    return found;
}

INLINE summary emit_tile(const encoding *job, uint index, summary before)
{
    tile_marks tile;
    place_tile(job, &tile, index, job->call.marks_at);
    global const uint *stored = stored_masks(job) + tile.begin / RLE_WORD_KEYS;
    tile.masks[-1] = stored_mask_before(job, tile.begin);
    for (size_t word = 0; word < words_of(&tile); word++)
        tile.masks[word] = stored[word];
    const summary own = rank_heads(job, &tile);
    write_offsets(job, &tile, runs_of(before));
    write_runs(job, &tile, runs_of(own), before);
    return combine(before, own);
}

#else

#include <fitcl/rle_mark.cl>

#include <fitcl/rle_emit.cl>

#endif

enum { SUM_RUNS, SUM_OPEN_FROM };

INLINE void start_sum(const encoding *job)
{
    if (LANE == 0)
        job->memory[SUM_RUNS] = job->memory[SUM_OPEN_FROM] = 0;
    group_barrier();
}

/* Combines the summaries of all work-items. */
INLINE summary finish_sum(const encoding *job, summary own)
{
    if (runs_of(own) | open_from_of(own)) {
        atomic_add(job->memory + SUM_RUNS, runs_of(own));
        atomic_max(job->memory + SUM_OPEN_FROM, open_from_of(own));
    }
    group_barrier();
    return make_summary(job->memory[SUM_RUNS], job->memory[SUM_OPEN_FROM]);
}

/* Where only the device knows the count, there can be tiles beyond the keys. */
INLINE bool has_tile(const encoding *job, uint group, uint index)
{
    return index < (group + 1) * job->call.group_tiles &&
           index * job->tile_keys < max(job->count, 1u);
}

#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(RLE_LANES, 1, 1))) void

GROUP_KERNEL rle_mark(ENCODING_PARAMETERS)
{
    OPEN_ENCODING(job);
    const uint group = get_group_id(0);
    start_sum(&job);
    summary own = make_summary(0, 0);
    for (uint index = group * call.group_tiles; has_tile(&job, group, index); index++)
        own = combine(own, mark_tile(&job, index));
    own = finish_sum(&job, own);
    if (LANE == 0)
        store_summary(scratch, group, own);
    for (uint word = LANE; group == 0 && word < RLE_HEADER_WORDS; word += LANES)
        scratch[word] = 0;
}

GROUP_KERNEL rle_emit(ENCODING_PARAMETERS)
{
    OPEN_ENCODING(job);
    /* The last keys that rle_mark read are still in the cache. */
    const uint group = get_num_groups(0) - 1 - get_group_id(0);
    check_boundaries(&job);
    start_sum(&job);
    summary before = make_summary(0, 0);
    for (uint other = LANE; other < group; other += LANES)
        before = combine(before, load_summary(scratch, other));
    before = finish_sum(&job, before);
    if (LANE == 0 && get_group_id(0) == 0)
        scratch[RLE_TOTAL] = runs_of(before) + runs_of(load_summary(scratch, group));
    for (uint index = group * call.group_tiles; has_tile(&job, group, index); index++)
        before = emit_tile(&job, index, before);
}
