/*
 * The keys of an encoding, and the head mask of a tile.
 *
 * A position counts keys in the order of encoding, whatever their place in memory. A bit of the
 * head mask is set when the key after that position is the head of a run, or when its segment
 * ends there. So each bit closes one run, whose value and length the same work-item can write.
 */

typedef struct {
    rle_call call;
    uint count;
    uint tile_keys;
    ulong origin; /* the place of position 0 in `keys` */
    uint first_position;
    global const stored_keys *keys;
    global const uint *boundaries; /* of ragged segments, from `first_position`; else null */
    global key *values;
    global uint *lengths, *starts, *offsets, *genome_offsets;
    global uint *scratch;
    local uint *memory;
} encoding;

#define ENCODING_PARAMETERS                                                                        \
    rle_call call, global uint *restrict scratch, global const stored_keys *restrict keys,         \
        global const uint *restrict boundaries, global key *restrict values,                       \
        global uint *restrict lengths, global uint *restrict starts,                               \
        global uint *restrict offsets, global uint *restrict genome_offsets, local uint4 *memory

/* Declares the encoding that those parameters describe. */
#define OPEN_ENCODING(job)                                                                         \
    encoding job;                                                                                  \
    job.call = call;                                                                               \
    job.boundaries = boundaries ? boundaries + call.first_boundary : 0;                            \
    job.first_position = boundaries && !call.check_boundaries ? job.boundaries[0] : 0;             \
    job.count = boundaries ? min(call.count, boundary_position(&job, call.segments)) : call.count; \
    job.tile_keys = call.items * LANES;                                                            \
    job.origin = (ulong)call.first_key + job.first_position;                                       \
    job.keys = keys;                                                                               \
    job.values = values ? values + call.first_value : 0;                                           \
    job.lengths = lengths ? lengths + call.first_length : 0;                                       \
    job.starts = starts ? starts + call.first_start : 0;                                           \
    job.offsets = offsets ? offsets + call.first_offset : 0;                                       \
    job.genome_offsets = genome_offsets;                                                           \
    job.scratch = scratch;                                                                         \
    job.memory = (local uint *)memory

typedef struct {
    uint begin, end;
    local uint *masks; /* a word per word_keys(); the word before them is that of the last tile */
    local uint *ranks; /* the tile's runs before each word */
    local uint *open_froms; /* in groups: where the run starts that is open at each word */
} tile_marks;

INLINE uint word_keys(const encoding *job)
{
    return RLE_ALONE ? RLE_WORD_KEYS : job->call.items;
}

INLINE void count_for_tests(const encoding *job, uint counter, uint amount)
{
    if (LANE == 0 && job->call.counting)
        atomic_add(job->scratch + counter, amount);
}

INLINE bool differ(key a, key b)
{
#if RLE_KEY_BITS == 128
    return ((a.x ^ b.x) | (a.y ^ b.y)) != 0;
#else
    return a != b;
#endif
}

INLINE ulong place_of(const encoding *job, uint position)
{
    if (!job->call.genes)
        return job->origin + position;
    const uint genome = position / job->call.genes, rows = job->call.segment_keys;
    uint gene = position - genome * job->call.genes;
    if (job->call.columns) {
        const uint column = gene / rows;
        gene = (gene - column * rows) * job->call.columns + column;
    }
    return job->origin + (ulong)genome * job->call.stride + gene;
}

INLINE key load_key(const encoding *job, ulong place)
{
#if RLE_KEY_BITS == 1
    return job->keys[place / 32] >> place % 32 & 1;
#else
    return job->keys[place];
#endif
}

INLINE key key_at(const encoding *job, uint position)
{
    return load_key(job, place_of(job, position));
}

INLINE bool equals_last_key(const encoding *job, uint position)
{
    return position && !differ(key_at(job, position - 1), key_at(job, position));
}

#if RLE_KEY_BITS == 1
/* Compares up to 32 bits with their successors, and reads no word beyond the last of those. */
INLINE uint compare_bits(const encoding *job, ulong place, uint pairs)
{
    const ulong low = job->keys[place / 32], high = job->keys[(place + pairs) / 32];
    const ulong bits = (high << 32 | low) >> place % 32;
    return (uint)(bits ^ bits >> 1) & low_bits(pairs);
}
#endif

/* The bits of a word that close a run which the caller wants. */
INLINE uint kept_mask(const encoding *job, const tile_marks *tile, uint word)
{
    const uint mask = tile->masks[word];
    if (!job->call.non_trivial)
        return mask;
    return mask & ~(mask << 1 | (tile->masks - 1)[word] >> (word_keys(job) - 1));
}

/* Where the run starts that `bit` of `mask` closes. Bit 0 is at `position`. */
INLINE uint run_start(uint mask, uint bit, uint position, uint open_from)
{
    const uint earlier = mask & low_bits(bit);
    return earlier ? position + 32 - clz(earlier) : open_from;
}

INLINE void write_run(const encoding *job, uint run, uint start, uint end)
{
    if (run >= job->call.capacity)
        return;
    if (job->values)
        job->values[run] = key_at(job, end - 1);
    if (job->lengths)
        job->lengths[run] = end - start;
    if (job->starts)
        job->starts[run] = start;
}

/* The path for few runs: those of one word go straight to the output. */
INLINE void write_from_mask(const encoding *job, const tile_marks *tile, uint word, summary before)
{
    const uint mask = tile->masks[word], position = tile->begin + word * word_keys(job);
    uint run = runs_of(before) + tile->ranks[word];
    for (uint kept = kept_mask(job, tile, word); kept; kept &= kept - 1) {
        const uint bit = lowest_bit(kept);
        write_run(job, run++, run_start(mask, bit, position, open_from_of(before)),
                  position + bit + 1);
    }
}

INLINE bool reaches(const tile_marks *tile, uint runs, uint threshold)
{
    return runs * RLE_THRESHOLD_KEYS >= threshold * (tile->end - tile->begin);
}
