/*
 * Decoding. rle_sum_lengths and rle_scan find where each block of runs starts. rle_expand gives
 * each group an equal tile of the output, so that one long run is shared like many short ones.
 */
#include <fitcl/rle_group.cl>

kernel void rle_sum_lengths(rle_decoding call, global uint *scratch, global const uint *lengths,
                            local uint4 *memory)
{
    const uint block = get_group_id(0), first = block * RLE_BLOCK_RUNS;
    const uint runs = min((uint)RLE_BLOCK_RUNS, call.runs - first);
    lengths += (ulong)call.first_length + first;
    ulong sum = 0;
    for (size_t run = LANE; run < runs; run += LANES)
        sum += lengths[run];
    summary total;
    scan_group(make_summary(min(sum, (ulong)UINT_MAX), 0), (local uint *)memory, &total);
    if (LANE == 0)
        store_summary(scratch, block, total);
}

/* One group replaces each block's sum by that of all blocks before it, and notes the total. */
kernel void rle_scan(rle_decoding call, global uint *scratch, local uint4 *memory)
{
    const uint blocks = (call.runs + RLE_BLOCK_RUNS - 1) / RLE_BLOCK_RUNS;
    summary sum = make_summary(0, 0);
    uint first = 0;
    do {
        const uint block = first + LANE;
        summary total, own = make_summary(0, 0);
        if (block < blocks)
            own = load_summary(scratch, block);
        const summary before = scan_group(own, (local uint *)memory, &total);
        if (block < blocks)
            store_summary(scratch, block, combine(sum, before));
        sum = combine(sum, total);
    } while ((first += LANES) < blocks);
    for (uint word = LANE; word < RLE_HEADER_WORDS; word += LANES)
        scratch[word] = word == RLE_TOTAL ? runs_of(sum) : 0;
}

/* The last block that starts at or before `position`. */
INLINE uint block_at(global uint *scratch, uint runs, uint position)
{
    uint low = 0, high = (runs - 1) / RLE_BLOCK_RUNS;
    while (low < high) {
        const uint middle = high - (high - low) / 2;
        if (tile_words(scratch, middle)[0] <= position)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

typedef struct {
    global const key *values;
    global const uint *lengths;
    global stored_keys *keys;
    uint runs;
    uint begin, end; /* of the tile */
    local uint *memory;
} expansion;

#if RLE_ALONE

/* The keys after `to`, up to the end of the tile, may be spoilt: later runs overwrite them. */
INLINE void fill(const expansion *tile, uint from, uint to, key value)
{
#if RLE_KEY_BITS == 1
    const uint bits = value ? ~0u : 0, earlier = low_bits(from % 32);
    global uint *word = tile->keys + from / 32;
    *word = (earlier ? *word & earlier : 0) | (bits & ~earlier);
    while (++word <= tile->keys + (to - 1) / 32)
        *word = bits;
    if (to == tile->end && to % 32)
        word[-1] &= low_bits(to % 32);
#else
    for (; from < to && from + LINE_KEYS <= tile->end; from += LINE_KEYS) {
#pragma unroll
        for (size_t i = 0; i < LINE_KEYS; i++)
            tile->keys[from + i] = value;
    }
#pragma nounroll
    for (; from < to; from++)
        tile->keys[from] = value;
#endif
}

INLINE void expand(const expansion *tile, uint run, uint position)
{
    for (; position < tile->end; run++) {
        const uint from = max(position, tile->begin);
        position += tile->lengths[run];
        if (from < position)
            fill(tile, from, min(position, tile->end), tile->values[run]);
    }
}

#else

/* The first of the group's runs that ends after `position`. */
INLINE uint run_at(local const uint *ends, uint position)
{
    uint low = 0, high = LANES - 1;
    while (low < high) {
        const uint middle = (low + high) / 2;
        if (ends[middle] > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Writes the keys from `from` to `to`, which the runs from `values` on cover. */
INLINE void fill(const expansion *tile, global const key *values, uint from, uint to)
{
    local const uint *ends = tile->memory;
#if RLE_KEY_BITS == 1
    /* A word always goes to the same work-item, which so sees what it wrote there before. */
    const uint first_word = from / 32 + (LANE + LANES - from / 32 % LANES) % LANES;
    for (uint word = first_word; from < to && word * 32 < to; word += LANES) {
        uint position = max(from, word * 32), bits = position % 32 ? tile->keys[word] : 0;
        for (uint run = run_at(ends, position); position < min(to, word * 32 + 32); run++) {
            const uint end = min(ends[run], word * 32 + 32);
            /* With a branch here, PoCL 6 aborts under LLVM 18. */
            bits |= -(uint)(values[run] != 0) & low_bits(end - word * 32) &
                    ~low_bits(position - word * 32);
            position = end;
        }
        tile->keys[word] = bits;
    }
#else
    for (uint position = from + LANE; position < to; position += LANES)
        tile->keys[position] = values[run_at(ends, position)];
#endif
}

/* Takes a run per work-item at a time; neighbouring work-items write neighbouring keys. */
INLINE void expand(const expansion *tile, uint run, uint position)
{
    for (; position < tile->end; run += LANES) {
        const uint length = run + LANE < tile->runs ? tile->lengths[run + LANE] : 0;
        summary total;
        const summary before = scan_group(make_summary(length, 0), tile->memory + LANES, &total);
        tile->memory[LANE] = position + runs_of(before) + length;
        group_barrier();
        const uint from = max(position, tile->begin);
        position += runs_of(total);
        fill(tile, tile->values + run, from, min(position, tile->end));
        group_barrier();
    }
}

#endif

kernel void rle_expand(rle_decoding call, global uint *scratch, global const uint *lengths,
                       global const key *values, global stored_keys *keys, local uint4 *memory)
{
    expansion tile;
    tile.values = values + call.first_value;
    tile.lengths = lengths + call.first_length;
    tile.keys = keys + call.first_key / (RLE_KEY_BITS == 1 ? 32 : 1);
    tile.runs = call.runs;
    tile.begin = get_group_id(0) * call.tile_keys;
    tile.end = min(tile.begin + call.tile_keys, scratch[RLE_TOTAL]);
    tile.memory = (local uint *)memory;
    const uint block = block_at(scratch, call.runs, tile.begin);
    expand(&tile, block * RLE_BLOCK_RUNS, tile_words(scratch, block)[0]);
}
