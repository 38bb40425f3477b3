/*
 * Marking and writing a tile in the single pass on a GPU. Neighbouring work-items read neighbouring
 * keys into local memory; each then builds one word of the head mask from a stretch of its own.
 */

/* A gap after every 32 keys keeps the work-items' stretches on different banks. */
INLINE uint padded(uint index)
{
    return index + index / 32;
}

INLINE void mark_heads(const encoding *job, const tile_marks *tile)
{
    const uint items = job->call.items, first = LANE * items, position = tile->begin + first;
    const uint keys = min(items, sub_sat(tile->end, position));
    const uint ends_all = keys && position + keys == job->count, pairs = keys - ends_all;
    /* Bits that lie one after the other are compared a word at a time where they are. */
    const bool in_place = RLE_KEY_BITS == 1 && !job->call.genes;

    local key *staged = (local key *)(job->memory + job->call.staging_at);
    const uint wanted = in_place ? 0 : min(tile->end + 1, job->count) - tile->begin;
    /* One loop is empty. With each in an arm of an `if`, PoCL 5 crashes. */
    const uint gathered = job->call.genes ? wanted : 0;
    for (uint index = LANE; index < gathered; index += LANES)
        staged[padded(index)] = key_at(job, tile->begin + index);
#pragma unroll 4
    for (uint index = LANE; index < wanted - gathered; index += LANES)
        staged[padded(index)] = load_key(job, job->origin + tile->begin + index);
    group_barrier();

    uint mask = ends_all << pairs % 32;
    if (!in_place && pairs) {
        key last = staged[padded(first)];
        for (uint pair = 0; pair < pairs; pair++) {
            const key next = staged[padded(first + pair + 1)];
            mask |= (uint)differ(last, next) << pair;
            last = next;
        }
    }
#if RLE_KEY_BITS == 1
    if (pairs && in_place)
        mask |= compare_bits(job, job->origin + position, pairs);
#endif
    tile->masks[LANE] = mask;
}

INLINE summary rank_heads(const encoding *job, const tile_marks *tile)
{
    const uint mask = tile->masks[LANE], position = tile->begin + LANE * job->call.items;
    const summary own =
        make_summary(popcount(kept_mask(job, tile, LANE)), run_start(mask, 32, position, 0));
    summary total;
    const summary before = scan_group(own, job->memory + job->call.scan_at, &total);
    tile->ranks[LANE] = runs_of(before);
    tile->open_froms[LANE] = open_from_of(before);
    return total;
}

/* A staged run has its start and its end within the tile in the halves of a word. */
INLINE uint pack_run(const tile_marks *tile, uint start, uint end)
{
    return sub_sat(start, tile->begin) << 16 | (end - tile->begin);
}

/*
 * The path for many runs stages them in order, so that neighbouring work-items write neighbouring
 * elements. With few, that is not worth the detour.
 */
INLINE void write_runs(const encoding *job, const tile_marks *tile, uint runs, summary before)
{
    if (runs && !reaches(tile, runs, job->call.head_mask_threshold)) {
        write_from_mask(job, tile, LANE, combine(before, make_summary(0, tile->open_froms[LANE])));
        runs = 0;
    }

    local uint *staged = job->memory + job->call.staging_at;
    const uint room = job->call.staging_depth * LANES;
    const uint mask = tile->masks[LANE], position = tile->begin + LANE * job->call.items;
    uint kept = runs ? kept_mask(job, tile, LANE) : 0, rank = tile->ranks[LANE], done = 0;
    do {
        for (; kept && rank < done + room; kept &= kept - 1, rank++) {
            const uint bit = lowest_bit(kept);
            const uint start = run_start(mask, bit, position, tile->open_froms[LANE]);
            staged[padded(rank - done)] = pack_run(tile, start, position + bit + 1);
        }
        group_barrier();
        for (uint index = LANE; index < min(room, runs - done); index += LANES) {
            const uint start = staged[padded(index)] >> 16, end = staged[padded(index)] & 0xffff;
            write_run(job, runs_of(before) + done + index,
                      start ? tile->begin + start : open_from_of(before), tile->begin + end);
        }
        count_for_tests(job, RLE_STAGING_ROUNDS, runs > 0);
        group_barrier();
    } while ((done += room) < runs);
}
