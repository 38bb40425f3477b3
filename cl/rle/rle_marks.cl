/* A tile whose head mask lies in local memory, as in the single pass and on a CPU. */
#if RLE_ALONE
#include <fitcl/rle_alone.cl>
#else
#include <fitcl/rle_together.cl>
#endif

/* The masks and ranks start at word `marks_at`. */
INLINE void place_tile(const encoding *job, tile_marks *tile, uint index, uint marks_at)
{
    tile->begin = min(index * job->tile_keys, job->count);
    tile->end = min(tile->begin + job->tile_keys, job->count);
    tile->masks = job->memory + marks_at + 1;
    tile->ranks = tile->masks + job->tile_keys / word_keys(job);
    tile->open_froms = tile->ranks + LANES;
}

INLINE void mark_boundaries(const encoding *job, const tile_marks *tile)
{
    if (!job->call.segments)
        return;
    for (uint boundary = first_boundary_from(job, tile->begin) + LANE;; boundary += LANES) {
        const uint keys = keys_before(job, tile->begin, boundary);
        if (keys > tile->end - tile->begin)
            break;
        const uint bit = keys + word_keys(job) - 1;
        local uint *word = tile->masks - 1 + bit / word_keys(job);
#if RLE_ALONE
        *word |= 1u << bit % word_keys(job);
#else
        atomic_or(word, 1u << bit % word_keys(job));
#endif
    }
}

INLINE summary summarize(const encoding *job, const tile_marks *tile)
{
    if (LANE == 0) {
        const bool continues =
            job->call.non_trivial && tile->begin < tile->end && equals_last_key(job, tile->begin);
        tile->masks[-1] = (uint)!continues << (word_keys(job) - 1);
    }
    mark_heads(job, tile);
    group_barrier();
    mark_boundaries(job, tile);
    group_barrier();
    return rank_heads(job, tile);
}

INLINE void write_offsets(const encoding *job, const tile_marks *tile, uint runs_before)
{
    if (!job->offsets)
        return;
    for (uint boundary = first_boundary_of(job, tile->begin) + LANE;; boundary += LANES) {
        const uint keys = keys_before(job, tile->begin, boundary);
        if (keys > tile->end - tile->begin)
            break;
        uint runs = runs_before;
        if (keys) {
            const uint word = (keys - 1) / word_keys(job);
            const uint earlier = low_bits(keys - word * word_keys(job));
            runs += tile->ranks[word] + popcount(kept_mask(job, tile, word) & earlier);
        }
        write_offset(job, boundary, runs);
    }
}
