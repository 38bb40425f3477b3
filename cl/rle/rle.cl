/*
 * Run-length encoding, a tile per group. A tile is marked and reduced to a summary. With the
 * combined summaries of the tiles before it, it knows where its runs go and where the first one
 * starts. Those come from looking back (one pass), or from rle_scan between two passes.
 */
#include <fitcl/rle_group.cl>

#include <fitcl/rle_tile.cl>

#include <fitcl/rle_segments.cl>

#if RLE_ALONE
#include <fitcl/rle_alone.cl>
#else
#include <fitcl/rle_together.cl>
#endif

#include <fitcl/rle_look_back.cl>

/* A tile whose masks and ranks are in local memory from word `marks_at`. */
INLINE void place_tile(const encoding *job, tile_marks *tile, uint index, uint marks_at)
{
    tile->begin = min(index * job->tile_keys, job->count);
    tile->end = min(tile->begin + job->tile_keys, job->count);
    tile->masks = job->memory + marks_at + 1;
    tile->ranks = tile->masks + job->tile_keys / word_keys(job);
    tile->open_froms = tile->ranks + LANES;
}

INLINE summary summarize(const encoding *job, const tile_marks *tile)
{
    if (LANE == 0) {
        const bool continues = job->call.non_trivial && tile->begin && tile->begin < tile->end &&
                               !differ(key_at(job, tile->begin - 1), key_at(job, tile->begin));
        tile->masks[-1] = (uint)!continues << (word_keys(job) - 1);
    }
    mark_heads(job, tile);
    group_barrier();
    mark_boundaries(job, tile);
    group_barrier();
    return rank_heads(job, tile);
}

/*
 * Summarizes tile `index`, and in the single pass finds what lies before it. Nothing promises that
 * another group goes on while this one spins, so a tile that stays missing is summarized here too,
 * and published for others.
 *
 * No barrier is under a condition: PoCL copies all that follows one, and takes long to compile it.
 */
INLINE summary summarize_and_look_back(const encoding *job, uint index, summary *before)
{
    const bool single = job->call.pass == RLE_ONLY_PASS;
    summary own = make_summary(0, 0);
    uint window = 0, unknown = index + 1;
    do {
        const uint next = unknown - 1;
        tile_marks tile;
        place_tile(job, &tile, next, next == index ? job->call.marks_at : job->call.spare_marks_at);
        const summary found = summarize(job, &tile);
        if (single)
            publish(job, next, found, 1);
        if (next == index) {
            own = found;
            /* Dense tiles take long to write, so few are ever between their two publications. */
            const bool dense = reaches(&tile, runs_of(own), job->call.dense_threshold);
            window = dense ? job->call.dense_window : job->call.window;
        } else {
            *before = combine(*before, found);
            count_for_tests(job, RLE_RECOMPUTED_TILES, 1);
        }
        unknown = look_back(job, single ? next : 0, window, before);
    } while (unknown);
    return own;
}

INLINE void encode_tile(const encoding *job)
{
    const uint index = take_ticket(job), pass = job->call.pass;
    summary before = make_summary(0, 0);
    const summary own = summarize_and_look_back(job, index, &before);
    if (pass == RLE_EMIT_PASS)
        before = load_summary(job->scratch, index);
    if (LANE == 0 && pass == RLE_SUMMARIZE_PASS)
        store_summary(job->scratch, index, own);
    if (pass == RLE_ONLY_PASS) {
        publish(job, index, combine(before, own), INCLUSIVE);
        if (LANE == 0 && index == get_num_groups(0) - 1)
            job->scratch[RLE_TOTAL] = runs_of(before) + runs_of(own);
    }

    tile_marks tile;
    place_tile(job, &tile, index, job->call.marks_at);
    const bool emits = pass != RLE_SUMMARIZE_PASS;
    /* Where only the device knows the count, there can be tiles beyond the keys. */
    if (emits && (tile.begin < tile.end || index == 0))
        write_offsets(job, &tile, runs_of(before));
    if (emits)
        check_boundaries(job);
    write_runs(job, &tile, emits ? runs_of(own) : 0, before);
}

/* One kernel for all passes, because each kernel costs a CPU runtime a compilation. */
kernel void rle_encode(rle_call call, global uint *scratch, global const stored_keys *keys,
                       global const uint *boundaries, global key *values, global uint *lengths,
                       global uint *starts, global uint *offsets, global uint *genome_offsets,
                       local uint4 *memory)
{
    encoding job;
    job.call = call;
    job.boundaries = boundaries ? boundaries + call.first_boundary : 0;
    job.first_position = boundaries && !call.check_boundaries ? job.boundaries[0] : 0;
    job.count = boundaries ? min(call.count, boundary_position(&job, call.segments)) : call.count;
    job.tile_keys = call.items * LANES;
    job.origin = (ulong)call.first_key + job.first_position;
    job.keys = keys;
    job.values = values ? values + call.first_value : 0;
    job.lengths = lengths ? lengths + call.first_length : 0;
    job.starts = starts ? starts + call.first_start : 0;
    job.offsets = offsets ? offsets + call.first_offset : 0;
    job.genome_offsets = genome_offsets;
    job.scratch = scratch;
    job.memory = (local uint *)memory;
    encode_tile(&job);
}

/* Before the single pass. */
kernel void rle_clear(uint words, global uint *scratch)
{
    const uint first = get_group_id(0) * RLE_CLEARED_WORDS;
    for (uint word = first + LANE; word < min(words, first + RLE_CLEARED_WORDS); word += LANES)
        scratch[word] = 0;
}

/* One group replaces each tile's summary by that of all tiles before it, and fills the header. */
kernel void rle_scan(uint tiles, global uint *scratch, local uint4 *memory)
{
    summary sum = make_summary(0, 0);
    uint first = 0;
    do {
        const uint tile = first + LANE;
        summary total, own = make_summary(0, 0);
        if (tile < tiles)
            own = load_summary(scratch, tile);
        const summary before = scan_group(own, (local uint *)memory, &total);
        if (tile < tiles)
            store_summary(scratch, tile, combine(sum, before));
        sum = combine(sum, total);
    } while ((first += LANES) < tiles);
    for (uint word = LANE; word < RLE_HEADER_WORDS; word += LANES)
        scratch[word] = word == RLE_TOTAL ? runs_of(sum) : 0;
}

#include <fitcl/rle_decode.cl>
