/*
 * The first of two passes on a GPU. A tile is PARTS parts, and each work-item has a stretch in
 * each: 32 bytes, or 8 keys if that is more. So neighbours read neighbouring memory, straight into
 * registers, and each stores whole bytes of the head mask.
 */

#if RLE_KEY_BITS <= 8
typedef uint stretch_mask;
#elif RLE_KEY_BITS == 16
typedef ushort stretch_mask;
#else
typedef uchar stretch_mask;
#endif
enum { STRETCH_KEYS = 8 * sizeof(stretch_mask), PARTS = RLE_WORD_KEYS / STRETCH_KEYS };

INLINE bool suits_vectors(const encoding *job, ulong place)
{
    return RLE_KEY_BITS == 1 || (uintptr_t)(job->keys + place) % sizeof(uint4) == 0;
}

INLINE uint compare_stretch(const encoding *job, ulong place)
{
#if RLE_KEY_BITS == 1
    return compare_bits(job, place, STRETCH_KEYS);
#else
    enum { VECTORS = STRETCH_KEYS * sizeof(key) / sizeof(uint4) };
    union {
        uint4 vectors[VECTORS];
        key keys[STRETCH_KEYS];
    } own;
#pragma unroll
    for (uint i = 0; i < VECTORS; i++)
        own.vectors[i] = ((global const uint4 *)(job->keys + place))[i];
    uint mask = differ(own.keys[STRETCH_KEYS - 1], job->keys[place + STRETCH_KEYS]);
#pragma unroll
    for (uint i = STRETCH_KEYS - 1; i > 0; i--)
        mask = mask << 1 | differ(own.keys[i - 1], own.keys[i]);
    return mask;
#endif
}

#include <fitcl/rle_lines.cl>

/* Bit i tells whether a segment starts at `position` + i, up to the position after the stretch. */
INLINE ulong find_boundaries(const encoding *job, uint position)
{
    ulong found = 0;
    uint boundary = first_boundary_from(job, position), keys;
    while ((keys = keys_before(job, position, boundary++)) <= STRETCH_KEYS) {
        /* There can be millions of empty segments in one place. */
        if (found >> keys & 1)
            boundary = max(boundary, first_boundary_from(job, position + keys + 1));
        found |= 1ul << keys;
    }
    return found;
}

INLINE uint stretch_position(uint begin, uint part)
{
    return begin + (part * LANES + LANE) * STRETCH_KEYS;
}

/* The masks of this work-item's stretches, side by side. */
INLINE uint compare_parts(const encoding *job, uint begin)
{
    uint masks = 0;
    if (!job->call.genes && begin + job->tile_keys < job->count &&
        suits_vectors(job, job->origin)) {
        /* With no branch between them, all loads are under way at once. */
#pragma unroll
        for (uint part = 0; part < PARTS; part++)
            masks |= compare_stretch(job, job->origin + stretch_position(begin, part))
                     << part * STRETCH_KEYS;
        return masks;
    }
#pragma unroll 1
    for (uint part = 0; part < PARTS; part++)
        masks |= mark_stretch(job, stretch_position(begin, part)) << part * STRETCH_KEYS;
    return masks;
}

/* Adds the segments' ends to `masks`. Returns how many of their runs the caller leaves out. */
INLINE uint refine(const encoding *job, uint begin, uint *masks)
{
    uint left_out = 0;
#pragma unroll 1
    for (uint part = 0; part < PARTS; part++) {
        const uint position = stretch_position(begin, part), shift = part * STRETCH_KEYS;
        if (position >= job->count)
            break;
        const ulong boundaries = job->call.segments ? find_boundaries(job, position) : 0;
        const uint keys = min((uint)STRETCH_KEYS, job->count - position);
        const uint mask = (*masks >> shift | (uint)(boundaries >> 1)) & low_bits(keys);
        *masks |= mask << shift;
        if (job->call.non_trivial) {
            const uint starts_run = (uint)boundaries & 1 || !equals_last_key(job, position);
            left_out += popcount(mask & (mask << 1 | starts_run));
        }
    }
    return left_out;
}

/* Returns the summary of this work-item's keys. */
INLINE summary mark_tile(const encoding *job, uint index)
{
    const uint begin = index * job->tile_keys;
    uint masks = compare_parts(job, begin), open_from = 0;
    const uint left_out =
        job->call.segments | job->call.non_trivial ? refine(job, begin, &masks) : 0;
#pragma unroll
    for (uint part = 0; part < PARTS; part++) {
        const uint position = stretch_position(begin, part);
        const uint mask = (stretch_mask)(masks >> part * STRETCH_KEYS);
        ((global stretch_mask *)stored_masks(job))[position / STRETCH_KEYS] = mask;
        open_from = run_start(mask, 32, position, open_from);
    }
    return make_summary(popcount(masks) - left_out, open_from);
}
