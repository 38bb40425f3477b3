/*
 * From one genome per row to one individual per lane. A genome is moved as 32-bit words (64-bit
 * ones for such genes), 16 bytes of each row at a time: the loads put the rows side by side, and
 * shuffles that stay within 16 bytes do the rest.
 *
 * FIT_LOAD_WHOLE transposes the genomes before the function runs. FIT_LOAD_WINDOW keeps a few
 * blocks and fetches others on demand, which bounds the memory for long genomes. FIT_LOAD_WALK
 * keeps nothing here: see function_walk.cl.
 *
 * The hardware cannot foresee these reads, and a burst of prefetches would stall. So a whole pack
 * prefetches FIT_EARLY_HALVES halves of the next while it transposes, and the rest while the
 * function loops over the genes.
 */
#if FIT_GENE_BITS == 64
typedef ulong fit_one_word;
#define FIT_QUAD_WORDS 2
#else
typedef uint fit_one_word;
#define FIT_QUAD_WORDS 4
#endif
#define FIT_WORD_BYTES (16 / FIT_QUAD_WORDS)
#define FIT_GENES_PER_WORD (8 * FIT_WORD_BYTES / FIT_GENE_BITS)
#define FIT_GENOME_BYTES (FIT_ELEMENTS * (ulong)sizeof(FIT_STORED))
#define FIT_WORDS ((uint)((FIT_GENOME_BYTES + FIT_WORD_BYTES - 1) / FIT_WORD_BYTES))
#define FIT_LINE_BYTES 64

#if FIT_LANES * FIT_WORD_BYTES * 8 < FITCL_VECTOR_BITS
#define FIT_PART_LANES FIT_LANES
#else
#define FIT_PART_LANES (FITCL_VECTOR_BITS / 8 / FIT_WORD_BYTES)
#endif
#define FIT_PARTS (FIT_LANES / FIT_PART_LANES)
#define FIT_PART_QUADS (FIT_PART_LANES / FIT_QUAD_WORDS)

#define FIT_BLOCK_WORDS (FIT_BLOCK_BYTES / FIT_WORD_BYTES)
#define FIT_BLOCK_BYTES 128
#define FIT_WINDOW_BLOCKS 4
#define FIT_WINDOW_HINTS 16
/* A walk prefetches a small pack as a whole, and a large one a little ahead in each row. */
#define FIT_PACK_IS_SMALL (FIT_GENES <= 65536 * 8 / FIT_GENE_BITS / FIT_LANES)
#if FIT_LOADS == FIT_LOAD_WHOLE
#define FIT_KEPT_WORDS FIT_WORDS
#elif FIT_LOADS == FIT_LOAD_WALK
#define FIT_KEPT_WORDS 1
#else
#define FIT_KEPT_WORDS (FIT_WINDOW_BLOCKS * FIT_BLOCK_WORDS)
#endif

#if defined(__x86_64__) || defined(__aarch64__) || defined(FITCL_INTEL_CPU_LANES)
/* Old versions of Clang take only a pointer without an address space, which has no spelling. */
#define FIT_PREFETCH(address, cache)                                                               \
    __builtin_prefetch((__typeof__(__builtin_frame_address(0)))(address), 0, cache)
#else
#define FIT_PREFETCH(address, cache)
#endif
#define FIT_FIRST_CACHE 3
#define FIT_SECOND_CACHE 2
/* The bytes by which the second cache is filled ahead of the first. */
#define FIT_FAR_IN_PACKS 16384
#define FIT_FAR_IN_ROW 512

typedef fit_one_word fit_words __attribute__((ext_vector_type(FIT_LANES)));
typedef fit_one_word fit_part __attribute__((ext_vector_type(FIT_PART_LANES)));
typedef uint4 fit_quad __attribute__((aligned(1)));
typedef uint fit_quads __attribute__((ext_vector_type(4 * FIT_PART_QUADS)));
typedef union {
    fit_words whole;
    fit_part parts[FIT_PARTS];
    uchar bytes[FIT_LANES][FIT_WORD_BYTES];
} fit_column;

/* Any block can lie in any slot. `hints`, by the low bits of a block's number, saves the search. */
typedef struct fit_window {
    uint blocks[FIT_WINDOW_BLOCKS], oldest;
    struct {
        uint block, first_column;
    } hints[FIT_WINDOW_HINTS];
} fit_window;

typedef struct fit_pack {
    fit_slice slice;
    global const FIT_STORED *first; /* the genome of lane 0 */
    uint individual;                /* its place in the slice */
    uint last_lane;                 /* the lanes behind it repeat its individual */
    fit_uints indices;              /* in the population */
    fit_column *columns;
    fit_window *window;
} * fit_genome;

FIT_INLINE global const FIT_STORED *fit_lane_genome(fit_genome g, uint lane)
{
    return g->first + min(lane, g->last_lane) * g->slice.stride;
}

/* The same shuffle in each 16 bytes of two parts. */
#define FIT_PICK(i, quad)                                                                          \
    ((i) % FIT_QUAD_WORDS + (quad)*FIT_QUAD_WORDS + (i) / FIT_QUAD_WORDS * FIT_PART_LANES)
#if FIT_QUAD_WORDS == 4
#define FIT_PICKS(quad, a, b, c, d)                                                                \
    FIT_PICK(a, quad), FIT_PICK(b, quad), FIT_PICK(c, quad), FIT_PICK(d, quad)
#else
#define FIT_PICKS(quad, a, b, c, d) FIT_PICK(a, quad), FIT_PICK(b, quad)
#endif
#define FIT_QUAD(quad) (*(global const fit_quad *)(rows[(quad)*FIT_QUAD_WORDS + row] + offset))
#if FIT_PART_QUADS == 1
#define FIT_SHUFFLE(x, y, a, b, c, d) __builtin_shufflevector(x, y, FIT_PICKS(0, a, b, c, d))
#define FIT_SIDE_BY_SIDE FIT_QUAD(0)
#elif FIT_PART_QUADS == 2
#define FIT_SHUFFLE(x, y, a, b, c, d)                                                              \
    __builtin_shufflevector(x, y, FIT_PICKS(0, a, b, c, d), FIT_PICKS(1, a, b, c, d))
#define FIT_SIDE_BY_SIDE (fit_quads)(FIT_QUAD(0), FIT_QUAD(1))
#else
#define FIT_SHUFFLE(x, y, a, b, c, d)                                                              \
    __builtin_shufflevector(x, y, FIT_PICKS(0, a, b, c, d), FIT_PICKS(1, a, b, c, d),              \
                            FIT_PICKS(2, a, b, c, d), FIT_PICKS(3, a, b, c, d))
#define FIT_SIDE_BY_SIDE (fit_quads)(FIT_QUAD(0), FIT_QUAD(1), FIT_QUAD(2), FIT_QUAD(3))
#endif

/* Transposes the 16 bytes at `offset` in each row. */
FIT_INLINE void fit_transpose_quads(global const uchar **rows, ulong offset, fit_column *columns,
                                    uint part)
{
    fit_part in[FIT_QUAD_WORDS];
#pragma unroll
    for (int row = 0; row < FIT_QUAD_WORDS; row++)
        in[row] = __builtin_astype(FIT_SIDE_BY_SIDE, fit_part);
#if FIT_QUAD_WORDS == 4
    fit_part low = FIT_SHUFFLE(in[0], in[1], 0, 4, 1, 5),
             high = FIT_SHUFFLE(in[0], in[1], 2, 6, 3, 7);
    fit_part next_low = FIT_SHUFFLE(in[2], in[3], 0, 4, 1, 5),
             next_high = FIT_SHUFFLE(in[2], in[3], 2, 6, 3, 7);
    columns[0].parts[part] = FIT_SHUFFLE(low, next_low, 0, 1, 4, 5);
    columns[1].parts[part] = FIT_SHUFFLE(low, next_low, 2, 3, 6, 7);
    columns[2].parts[part] = FIT_SHUFFLE(high, next_high, 0, 1, 4, 5);
    columns[3].parts[part] = FIT_SHUFFLE(high, next_high, 2, 3, 6, 7);
#else
    columns[0].parts[part] = FIT_SHUFFLE(in[0], in[1], 0, 2, 0, 0);
    columns[1].parts[part] = FIT_SHUFFLE(in[0], in[1], 1, 3, 0, 0);
#endif
}

FIT_INLINE void fit_prefetch(ulong address, uint bytes)
{
#pragma unroll
    for (uint line = 0; line < bytes; line += FIT_LINE_BYTES) {
        FIT_PREFETCH(address + line, FIT_FIRST_CACHE);
        /* The first cache awaits too few lines at a time to keep up with a light function. */
        if (FIT_LIGHT)
            FIT_PREFETCH(address + line + FIT_FAR_IN_PACKS, FIT_SECOND_CACHE);
    }
}

FIT_INLINE ulong fit_next_pack(fit_genome g)
{
    return (ulong)g->first + FIT_LANES * g->slice.stride * sizeof(FIT_STORED);
}

FIT_INLINE void fit_prefetch_early(fit_genome g, uint transposed_bytes)
{
    if (FIT_LOADS == FIT_LOAD_WHOLE)
        fit_prefetch(fit_next_pack(g) + transposed_bytes / 2 * FIT_EARLY_HALVES,
                     FIT_PART_LANES * 16 / 2 * FIT_EARLY_HALVES);
}

/* Transposes `bytes` of each genome from `start` on, and reads nothing behind them. */
FIT_INLINE void fit_transpose(fit_genome g, ulong start, uint bytes, fit_column *columns)
{
    uint words = bytes / FIT_WORD_BYTES, done = words < FIT_QUAD_WORDS ? 0 : words;
#pragma nounroll
    for (uint part = 0; part < FIT_PARTS; part++) {
        global const uchar *rows[FIT_PART_LANES];
#pragma unroll
        for (uint row = 0; row < FIT_PART_LANES; row++)
            rows[row] =
                (global const uchar *)fit_lane_genome(g, part * FIT_PART_LANES + row) + start;
        for (uint word = 0; word + FIT_QUAD_WORDS <= done; word += FIT_QUAD_WORDS) {
            fit_transpose_quads(rows, word * FIT_WORD_BYTES, columns + word, part);
            fit_prefetch_early(g, (part * FIT_WORDS + word) * FIT_PART_LANES * FIT_WORD_BYTES);
        }
        if (done % FIT_QUAD_WORDS)
            fit_transpose_quads(rows, (done - FIT_QUAD_WORDS) * FIT_WORD_BYTES,
                                columns + done - FIT_QUAD_WORDS, part);
    }
    for (uint word = done; word * FIT_WORD_BYTES < bytes; word++) {
        uint elements =
            min(bytes - word * FIT_WORD_BYTES, (uint)FIT_WORD_BYTES) / sizeof(FIT_STORED);
        ulong first = (start + word * FIT_WORD_BYTES) / sizeof(FIT_STORED);
        columns[word].whole = 0;
        for (uint lane = 0; lane < FIT_LANES; lane++)
            for (uint i = 0; i < elements; i++)
                ((FIT_STORED *)columns[word].bytes[lane])[i] = fit_lane_genome(g, lane)[first + i];
    }
}

FIT_INLINE void fit_open_pack(fit_genome g, fit_slice slice, uint first, fit_column *columns,
                              fit_window *window)
{
    g->slice = slice;
    g->first = slice.genomes + first * slice.stride;
    g->individual = first;
    g->last_lane = min(slice.count - first, (uint)FIT_LANES) - 1;
    g->columns = columns;
    g->window = window;
#if FIT_DRAWS == FIT_OWN_DRAWS
    if (slice.indices)
        g->indices =
            FIT_EACH_LANE(fit_uints, slice.indices[first + min((uint)fit_lane, g->last_lane)]);
    else
        g->indices =
            FIT_EACH_LANE(fit_uints, slice.first + first + min((uint)fit_lane, g->last_lane));
#endif
#if FIT_LOADS == FIT_LOAD_WHOLE
    fit_transpose(g, 0, FIT_GENOME_BYTES, columns);
#elif FIT_LOADS == FIT_LOAD_WINDOW
    window->oldest = 0;
    for (int slot = 0; slot < FIT_WINDOW_BLOCKS; slot++)
        window->blocks[slot] = UINT_MAX;
    for (int hint = 0; hint < FIT_WINDOW_HINTS; hint++)
        window->hints[hint].block = UINT_MAX;
#endif
}

#if FIT_LOADS == FIT_LOAD_WHOLE
FIT_INLINE fit_words fit_word(fit_genome g, uint word)
{
    return g->columns[word].whole;
}
#elif FIT_LOADS == FIT_LOAD_WALK
FIT_INLINE fit_words fit_word(fit_genome g, uint word)
{
    return FIT_EACH_LANE(fit_words,
                         ((global const fit_one_word *)fit_lane_genome(g, fit_lane))[word]);
}
#else
/* Takes no pack, whose fields can thus stay in the caller's registers. */
static __attribute__((noinline)) void fit_find_block(global const FIT_STORED *first, ulong stride,
                                                     uint last_lane, fit_column *columns,
                                                     fit_window *window, uint block)
{
    struct fit_pack pack = {.slice.stride = stride, .first = first, .last_lane = last_lane};
    uint slot = 0;
    while (slot < FIT_WINDOW_BLOCKS && window->blocks[slot] != block)
        slot++;
    if (slot == FIT_WINDOW_BLOCKS) {
        slot = window->oldest++ % FIT_WINDOW_BLOCKS;
        window->hints[window->blocks[slot] % FIT_WINDOW_HINTS].block = UINT_MAX;
        window->blocks[slot] = block;
        ulong start = (ulong)block * FIT_BLOCK_BYTES;
        if (start + FIT_BLOCK_BYTES <= FIT_GENOME_BYTES)
            fit_transpose(&pack, start, FIT_BLOCK_BYTES, columns + slot * FIT_BLOCK_WORDS);
        else if (start < FIT_GENOME_BYTES)
            fit_transpose(&pack, start, FIT_GENOME_BYTES % FIT_BLOCK_BYTES,
                          columns + slot * FIT_BLOCK_WORDS);
    }
    window->hints[block % FIT_WINDOW_HINTS].block = block;
    window->hints[block % FIT_WINDOW_HINTS].first_column = slot * FIT_BLOCK_WORDS;
}

FIT_INLINE fit_words fit_word(fit_genome g, uint word)
{
    uint block = word / FIT_BLOCK_WORDS, hint = block % FIT_WINDOW_HINTS;
    if (FITCL_RARELY(g->window->hints[hint].block != block))
        fit_find_block(g->first, g->slice.stride, g->last_lane, g->columns, g->window, block);
    return g->columns[g->window->hints[hint].first_column + word % FIT_BLOCK_WORDS].whole;
}
#endif

/* While gene j is in use, asks for a matching share of the memory that will be transposed next. */
FIT_INLINE int fit_look_ahead(fit_genome g, int j)
{
    const uint share = FIT_LANES * FIT_GENE_BITS / 8;
    if (FIT_ROWS > 0 || share < FIT_LINE_BYTES / 2)
        return j;
#if FIT_LOADS == FIT_LOAD_WHOLE || (FIT_LOADS == FIT_LOAD_WALK && FIT_PACK_IS_SMALL)
    const uint early = FIT_LOADS == FIT_LOAD_WHOLE ? share / 2 * FIT_EARLY_HALVES : 0;
    fit_prefetch(fit_next_pack(g) + (ulong)early * FIT_GENES + (ulong)(uint)j * (share - early),
                 share - early);
#else
#pragma unroll
    for (uint line = 0; line < share; line += FIT_LINE_BYTES) {
        ulong place = (ulong)(uint)j * share + line, run = place / FIT_BLOCK_BYTES;
        ulong row = (ulong)g->first + run % FIT_LANES * g->slice.stride * sizeof(FIT_STORED);
        ulong address = row + (run / FIT_LANES + 1) * FIT_BLOCK_BYTES + place % FIT_BLOCK_BYTES;
        /* The first cache has room for only one more block of each row. */
        FIT_PREFETCH(address, FIT_FIRST_CACHE);
        FIT_PREFETCH(address + FIT_FAR_IN_ROW, FIT_SECOND_CACHE);
    }
#endif
    return j;
}
