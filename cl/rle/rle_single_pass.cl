/*
 * Run-length encoding in one pass, a tile per group. A tile is marked and reduced to a summary. It
 * then looks back at the summaries of the tiles before it, which tell where its runs go and where
 * the first one starts.
 */
#include <fitcl/rle_group.cl>

#include <fitcl/rle_tile.cl>

#include <fitcl/rle_segments.cl>

#include <fitcl/rle_marks.cl>

#include <fitcl/rle_look_back.cl>

/*
 * Summarizes tile `index`, and finds what lies before it. Nothing promises that
 * another group goes on while this one spins, so a tile that stays missing is summarized here too,
 * and published for others.
 *
 * No barrier is under a condition: PoCL copies all that follows one, and takes long to compile it.
 */
INLINE summary summarize_and_look_back(const encoding *job, uint index, summary *before)
{
    summary own = make_summary(0, 0);
    uint window = 0, unknown = index + 1;
    do {
        const uint next = unknown - 1;
        tile_marks tile;
        place_tile(job, &tile, next, next == index ? job->call.marks_at : job->call.spare_marks_at);
        const summary found = summarize(job, &tile);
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
        unknown = look_back(job, next, window, before);
    } while (unknown);
    return own;
}

kernel void rle_encode(ENCODING_PARAMETERS)
{
    OPEN_ENCODING(job);
    const uint index = take_ticket(&job);
    summary before = make_summary(0, 0);
    const summary own = summarize_and_look_back(&job, index, &before);
    publish(&job, index, combine(before, own), INCLUSIVE);
    if (LANE == 0 && index == get_num_groups(0) - 1)
        scratch[RLE_TOTAL] = runs_of(before) + runs_of(own);

    tile_marks tile;
    place_tile(&job, &tile, index, call.marks_at);
    /* Where only the device knows the count, there can be tiles beyond the keys. */
    if (tile.begin < tile.end || index == 0)
        write_offsets(&job, &tile, runs_of(before));
    check_boundaries(&job);
    write_runs(&job, &tile, runs_of(own), before);
}

/* Comes first. */
kernel void rle_clear(uint words, global uint *scratch)
{
    const uint first = get_group_id(0) * RLE_CLEARED_WORDS;
    for (uint word = first + LANE; word < min(words, first + RLE_CLEARED_WORDS); word += LANES)
        scratch[word] = 0;
}
