/*
 * Marking and writing a tile on a CPU: a lone work-item compares 32 keys at a time with vectors.
 * The tile stays in the core's cache between the two, so memory is read once.
 */

enum { STRETCH_KEYS = RLE_WORD_KEYS };

/* A core reads memory faster from several places at once, as it prefetches for each of them. */
enum { STREAMS = 4 };

#if defined(__clang__) && defined(__SSE2__)
#define X86_BUILTINS 1
typedef char x86_bytes __attribute__((vector_size(16)));
#else
#define X86_BUILTINS 0
#endif

/* PoCL's vload16 becomes a row of small loads; clang can say "unaligned" in the type. */
#if X86_BUILTINS
#define UNALIGNED(space, type, address)                                                            \
    (((space struct __attribute__((packed, may_alias)) { type vector; } *)(address))->vector)
#define LOAD_16(space, type, address) UNALIGNED(space, VECTOR_16(type), address)
#define STORE_8(value, address) (UNALIGNED(local, uint8, address) = (value))
#else
#define LOAD_16(space, type, address) vload16(0, (space const type *)(address))
#define STORE_8(value, address) vstore8(value, 0, address)
#endif
#define VECTOR_16(type) type##16

/* One bit for each lane of a comparison's result. */
INLINE uint lane_bits(char16 flags)
{
#if X86_BUILTINS
    return __builtin_ia32_pmovmskb128((x86_bytes)flags);
#else
    const uchar16 weights = (uchar16)(1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128);
    const ulong2 sums = as_ulong2(as_uchar16(flags) & weights) * 0x0101010101010101ul >> 56;
    return (uint)(sums.x | sums.y << 8);
#endif
}

#if RLE_KEY_BITS > 1
INLINE uint equal_16(global const key *keys)
{
#if RLE_KEY_BITS == 128
    /* Each key is a vector by itself. */
    uint equal = 0;
    for (uint i = 0; i < 16; i++)
        equal |= (uint)!differ(keys[i], keys[i + 1]) << i;
    return equal;
#else
    return lane_bits(convert_char16(LOAD_16(global, KEY, keys) == LOAD_16(global, KEY, keys + 1)));
#endif
}
#endif

INLINE bool suits_vectors(const encoding *job, ulong place)
{
    return true;
}

INLINE uint compare_stretch(const encoding *job, ulong place)
{
#if RLE_KEY_BITS == 1
    return compare_bits(job, place, RLE_WORD_KEYS);
#else
    return ~(equal_16(job->keys + place) | equal_16(job->keys + place + 16) << 16);
#endif
}

#include <fitcl/rle_lines.cl>

INLINE uint words_of(const tile_marks *tile)
{
    return (tile->end - tile->begin + RLE_WORD_KEYS - 1) / RLE_WORD_KEYS;
}

INLINE void mark_heads(const encoding *job, const tile_marks *tile)
{
    uint words = 0;
    if (!job->call.genes && tile->begin < tile->end) {
        const size_t keys = min(tile->end, job->count - 1) - tile->begin;
        const size_t stream_words = keys / RLE_WORD_KEYS / STREAMS;
        const ulong place = job->origin + tile->begin;
        for (size_t step = 0; step < stream_words; step++) {
#pragma unroll
            for (size_t stream = 0; stream < STREAMS; stream++) {
                const size_t word = stream * stream_words + step;
                tile->masks[word] = compare_stretch(job, place + word * RLE_WORD_KEYS);
            }
        }
        words = STREAMS * stream_words;
    }
    for (; words < words_of(tile); words++)
        tile->masks[words] = mark_stretch(job, tile->begin + words * RLE_WORD_KEYS);
}

INLINE summary rank_heads(const encoding *job, const tile_marks *tile)
{
    uint runs = 0, words = words_of(tile);
    if (job->call.non_trivial) {
        for (size_t word = 0; word < words; runs += popcount(kept_mask(job, tile, word++)))
            tile->ranks[word] = runs;
    } else {
        for (size_t word = 0; word < words; runs += popcount(tile->masks[word++]))
            tile->ranks[word] = runs;
    }
    while (words && !tile->masks[words - 1])
        words--;
    const uint open_from =
        words ? tile->begin + words * RLE_WORD_KEYS - clz(tile->masks[words - 1]) : 0;
    return make_summary(runs, open_from);
}

/* For each byte of a mask, the numbers of its set bits, one per byte. */
#define BITS_1(higher) (higher), (higher) << 8
#define BITS_2(higher) BITS_1(higher), BITS_1((higher) << 8 | 1)
#define BITS_3(higher) BITS_2(higher), BITS_2((higher) << 8 | 2)
#define BITS_4(higher) BITS_3(higher), BITS_3((higher) << 8 | 3)
#define BITS_5(higher) BITS_4(higher), BITS_4((higher) << 8 | 4)
#define BITS_6(higher) BITS_5(higher), BITS_5((higher) << 8 | 5)
#define BITS_7(higher) BITS_6(higher), BITS_6((higher) << 8 | 6)
constant ulong set_bits[256] = {BITS_7(0ul), BITS_7(7ul)};

/* Appends the ends of a word's runs, without a branch; up to 8 entries after them are spoilt. */
INLINE void stage_word(local uint *ends, uint mask, uint position)
{
    uint8 first = position + 1;
#pragma unroll
    for (uint shift = 0; shift < RLE_WORD_KEYS; shift += 8) {
        const uint byte = mask >> shift & 0xff;
        STORE_8(convert_uint8(as_uchar8(set_bits[byte])) + first, ends);
        first += 8;
        ends += popcount(byte);
    }
}

/* A streaming store spares the read that a cache makes of each line before it is written. */
INLINE void store_line(const encoding *job, global void *line, uint16 words)
{
#if X86_BUILTINS
    if (job->call.streaming) {
        /* The fences keep the compiler from merging the two stores into an ordinary one. */
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        __builtin_nontemporal_store(words, (global uint16 *)line);
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        return;
    }
#endif
    *(global uint16 *)line = words;
}

INLINE uint elements_before_line(global const void *array, uint element_bytes, uint count)
{
    return min(count, (uint)(-(uintptr_t)array % LINE_BYTES / element_bytes));
}

/* Run i of the staged ones goes from edges[i] to edges[i + 1]. */
INLINE void write_lengths(const encoding *job, global uint *lengths, local uint *edges, uint runs)
{
    size_t run = 0;
#pragma nounroll
    for (; run < elements_before_line(lengths, sizeof(uint), runs); run++)
        lengths[run] = edges[run + 1] - edges[run];
    for (; run + LINE_WORDS <= runs; run += LINE_WORDS)
        store_line(job, lengths + run,
                   LOAD_16(local, uint, edges + run + 1) - LOAD_16(local, uint, edges + run));
#pragma nounroll
    for (; run < runs; run++)
        lengths[run] = edges[run + 1] - edges[run];
}

typedef union {
    key keys[LINE_KEYS];
    uint16 words;
} key_line;

/* `keys` need only be aligned as a key is. */
INLINE uint16 load_line(global const key *keys)
{
#if X86_BUILTINS
    return UNALIGNED(global, uint16, keys);
#else
    key_line line;
#pragma unroll
    for (uint i = 0; i < LINE_KEYS; i++)
        line.keys[i] = keys[i];
    return line.words;
#endif
}

INLINE uint16 gather_line(const encoding *job, local const uint *ends)
{
    const ulong before = job->origin - 1;
#if RLE_KEY_BITS > 1
    if (ends[LINE_KEYS - 1] - ends[0] == LINE_KEYS - 1)
        return load_line(job->keys + (before + ends[0]));
#endif
    key_line line;
#pragma unroll
    for (uint i = 0; i < LINE_KEYS; i++)
        line.keys[i] = load_key(job, before + ends[i]);
    return line.words;
}

INLINE void write_values(const encoding *job, global key *values, local uint *ends, uint runs)
{
    size_t run = 0;
    const uint singly = job->call.genes ? runs : elements_before_line(values, sizeof(key), runs);
#pragma nounroll
    for (; run < singly; run++)
        values[run] = key_at(job, ends[run] - 1);
    for (; run + LINE_KEYS <= runs; run += LINE_KEYS)
        store_line(job, values + run, gather_line(job, ends + run));
#pragma nounroll
    for (; run < runs; run++)
        values[run] = key_at(job, ends[run] - 1);
}

INLINE void write_staged(const encoding *job, local uint *edges, uint first_run, uint runs)
{
    if (first_run >= job->call.capacity)
        return;
    runs = min(runs, job->call.capacity - first_run);
    if (job->values)
        write_values(job, job->values + first_run, edges + 1, runs);
    if (job->lengths)
        write_lengths(job, job->lengths + first_run, edges, runs);
    if (job->starts)
        for (size_t run = 0; run < runs; run++)
            job->starts[first_run + run] = edges[run];
}

/* The path for many runs: their ends are staged, and the outputs written a cache line at a time. */
INLINE void write_by_staging(const encoding *job, const tile_marks *tile, summary before)
{
    local uint *edges = job->memory + job->call.staging_at;
    const uint words = words_of(tile);
    edges[0] = open_from_of(before);
    for (size_t word = 0; word < words;) {
        const uint first_run = runs_of(before) + tile->ranks[word];
        uint staged = 0;
        for (; word < words && staged < job->call.staging_depth; word++) {
            const uint mask = tile->masks[word];
            stage_word(edges + 1 + staged, mask, tile->begin + word * RLE_WORD_KEYS);
            staged += popcount(mask);
        }
        write_staged(job, edges, first_run, staged);
        edges[0] = edges[staged];
        count_for_tests(job, RLE_STAGING_ROUNDS, 1);
    }
}

/* Where each key closes a run, as in data without order, there are no positions to stage. */
INLINE void write_distinct(const encoding *job, const tile_marks *tile, summary before)
{
    const uint runs = tile->end - tile->begin;
    global const key *keys = (global const key *)job->keys + (job->origin + tile->begin);
    global key *values = job->values + runs_of(before);
    size_t run = 0;
#pragma nounroll
    for (; run < elements_before_line(values, sizeof(key), runs); run++)
        values[run] = keys[run];
    for (; run + LINE_KEYS <= runs; run += LINE_KEYS)
        store_line(job, values + run, load_line(keys + run));
#pragma nounroll
    for (; run < runs; run++)
        values[run] = keys[run];

    global uint *lengths = job->lengths + runs_of(before);
    lengths[0] = tile->begin + 1 - open_from_of(before);
#pragma nounroll
    for (run = 1; run <= elements_before_line(lengths + 1, sizeof(uint), runs - 1); run++)
        lengths[run] = 1;
    for (; run + LINE_WORDS <= runs; run += LINE_WORDS)
        store_line(job, lengths + run, 1);
#pragma nounroll
    for (; run < runs; run++)
        lengths[run] = 1;
}

INLINE bool is_plain_copy(const encoding *job, const tile_marks *tile, uint runs, summary before)
{
    return RLE_KEY_BITS > 1 && runs == tile->end - tile->begin && !job->call.genes && job->values &&
           job->lengths && !job->starts && runs_of(before) + runs <= job->call.capacity;
}

INLINE void write_runs(const encoding *job, const tile_marks *tile, uint runs, summary before)
{
    if (!runs)
        return;
    /* Staging takes each run's start from the end of the last, which needs all runs. */
    if (!job->call.non_trivial && reaches(tile, runs, job->call.head_mask_threshold)) {
        if (is_plain_copy(job, tile, runs, before))
            write_distinct(job, tile, before);
        else
            write_by_staging(job, tile, before);
#if X86_BUILTINS
        /* Nothing else orders streaming stores before the end of the kernel. */
        __builtin_ia32_sfence();
#endif
        return;
    }
    for (uint word = 0; word < words_of(tile); word++) {
        if (!tile->masks[word])
            continue;
        write_from_mask(job, tile, word, before);
        before = make_summary(runs_of(before),
                              tile->begin + (word + 1) * RLE_WORD_KEYS - clz(tile->masks[word]));
    }
}
