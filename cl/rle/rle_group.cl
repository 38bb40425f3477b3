/*
 * What the run-length kernels share: keys, summaries, and a work-group that may be one work-item.
 * RLE_KEY_BITS is the width of a key. RLE_LANES is the size of a group.
 */
#include <fitcl/rle_call.cl>

#define LANES ((uint)RLE_LANES)
#define RLE_ALONE (RLE_LANES == 1)
#define INLINE static inline __attribute__((always_inline))

#if RLE_KEY_BITS <= 8
#define KEY uchar
#elif RLE_KEY_BITS == 16
#define KEY ushort
#elif RLE_KEY_BITS == 32
#define KEY uint
#elif RLE_KEY_BITS == 64
#define KEY ulong
#else
#define KEY ulong2
#endif
typedef KEY key;

/* Of a CPU's cache. */
enum { LINE_BYTES = 64, LINE_WORDS = LINE_BYTES / 4, LINE_KEYS = LINE_BYTES / sizeof(key) };

#if RLE_KEY_BITS == 1
typedef uint stored_keys;
#else
typedef key stored_keys;
#endif

/*
 * A stretch of keys: how many runs end in it, and the length of its open last run. The length is
 * kept as the position where that run starts, or 0 if it starts earlier. That turns
 * `c2 > 0 ? o2 : o1 + o2` into a maximum, so summaries can be combined in any order.
 * It is no struct because Oclgrind cannot run inlined functions that return one.
 */
typedef uint2 summary;

INLINE uint runs_of(summary value)
{
    return value.x;
}

INLINE uint open_from_of(summary value)
{
    return value.y;
}

INLINE summary make_summary(uint runs, uint open_from)
{
    return (summary)(runs, open_from);
}

/* Decoding sums lengths that come from outside, so the sum must not wrap. */
INLINE summary combine(summary a, summary b)
{
    return make_summary(runs_of(a) + min(runs_of(b), ~runs_of(a)),
                        max(open_from_of(a), open_from_of(b)));
}

INLINE global uint *tile_words(global uint *scratch, uint tile)
{
    return scratch + RLE_HEADER_WORDS + 2 * (size_t)tile;
}

INLINE summary load_summary(global uint *scratch, uint tile)
{
    return *(global summary *)tile_words(scratch, tile);
}

INLINE void store_summary(global uint *scratch, uint tile, summary value)
{
    *(global summary *)tile_words(scratch, tile) = value;
}

/* The lowest `count` bits, for a count of 0 to 32. */
INLINE uint low_bits(uint count)
{
    return count < 32 ? (1u << count) - 1 : ~0u;
}

INLINE uint lowest_bit(uint mask)
{
    return popcount(~mask & (mask - 1));
}

#if RLE_ALONE

#define LANE 0u
#define group_barrier()

INLINE summary scan_group(summary own, local uint *memory, summary *total)
{
    *total = own;
    return make_summary(0, 0);
}

#else

#define LANE ((uint)get_local_id(0))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE)

/*
 * Combines the summaries of the lanes before this one. A few lanes each rake through RLE_RAKE
 * entries; the entry after those holds their total, and also keeps the lanes on different banks.
 */
INLINE summary scan_group(summary own, local uint *memory, summary *total)
{
    local summary *entries = (local summary *)memory;
    const uint rakes = (LANES + RLE_RAKE - 1) / RLE_RAKE, own_rake = LANE / RLE_RAKE;
    entries[LANE + own_rake] = own;
    group_barrier();
    if (LANE < rakes) {
        local summary *rake = entries + LANE * (RLE_RAKE + 1);
        summary sum = make_summary(0, 0);
        for (uint i = 0; i < min((uint)RLE_RAKE, LANES - LANE * RLE_RAKE); i++) {
            const summary entry = rake[i];
            rake[i] = sum;
            sum = combine(sum, entry);
        }
        rake[RLE_RAKE] = sum;
    }
    group_barrier();
    summary before = entries[LANE + own_rake], sum = make_summary(0, 0);
    for (uint rake = 0; rake < rakes; rake++) {
        if (rake == own_rake)
            before = combine(before, sum);
        sum = combine(sum, entries[rake * (RLE_RAKE + 1) + RLE_RAKE]);
    }
    group_barrier();
    *total = sum;
    return before;
}

#endif
