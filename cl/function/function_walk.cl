/*
 * A walk is a loop that reads only the genes next to its counter. Under FIT_LOAD_WALK it transposes
 * FIT_STRIDE genes every FIT_STRIDE passes, straight into registers, so that loads, shuffles and
 * the function's own arithmetic overlap. Under other loads it is an ordinary loop.
 *
 * `newest` is the last gene that a pass may read, and `span` the number of those before it. A
 * position outside the genome gives some other gene: the source does not read it.
 */
#define FIT_STRIDE 4
#define FIT_WIDEST_SPAN 4

/* A shift register, which costs nothing once the loop is unrolled. */
typedef struct fit_walk {
    fit_column genes[FIT_WIDEST_SPAN + FIT_STRIDE];
    uint passes;
} fit_walk;

#if FIT_LOADS == FIT_LOAD_WALK

/* PoCL loses the pragma of a loop whose step does nothing. */
#define FIT_WALK(walk) _Pragma("unroll 4") for (;; (walk)->passes++)

FIT_INLINE void fit_load_stride(fit_genome g, int position, fit_column *genes)
{
    int inside = position < 0                        ? 0
                 : position > FIT_GENES - FIT_STRIDE ? FIT_GENES - FIT_STRIDE
                                                     : position;
#pragma unroll
    for (uint part = 0; part < FIT_PARTS; part++) {
        global const uchar *rows[FIT_PART_LANES];
#pragma unroll
        for (uint row = 0; row < FIT_PART_LANES; row++)
            rows[row] = (global const uchar *)fit_lane_genome(g, part * FIT_PART_LANES + row);
#pragma unroll
        for (uint word = 0; word < FIT_STRIDE; word += FIT_QUAD_WORDS)
            fit_transpose_quads(rows, ((ulong)inside + word) * FIT_WORD_BYTES, genes + word, part);
    }
    if (FITCL_RARELY(inside != position)) {
        fit_words loaded[FIT_STRIDE];
#pragma unroll
        for (uint i = 0; i < FIT_STRIDE; i++)
            loaded[i] = genes[i].whole;
#pragma unroll
        for (uint i = 0; i < FIT_STRIDE; i++)
            genes[i].whole = loaded[(i + position - inside) % FIT_STRIDE];
    }
}

FIT_INLINE void fit_start_walk(fit_genome g, fit_walk *walk, uint newest, uint span)
{
    *walk = (fit_walk){0};
    if (span)
        fit_load_stride(g, newest - span, walk->genes + 1);
}

FIT_INLINE void fit_walk_on(fit_genome g, fit_walk *walk, uint newest, uint span)
{
    /* Intel's compiler would make a loop into a call of memmove. */
#define FIT_SHIFT(i) walk->genes[i].whole = walk->genes[i + 1].whole
    FIT_SHIFT(0), FIT_SHIFT(1), FIT_SHIFT(2), FIT_SHIFT(3), FIT_SHIFT(4), FIT_SHIFT(5),
        FIT_SHIFT(6);
    if (walk->passes % FIT_STRIDE == 0)
        fit_load_stride(g, newest, walk->genes + span);
}

/* The position is evaluated for its prefetch. */
#define fit_stored_near(walk, place, g, j)                                                         \
    ((void)(g), (void)(j), __builtin_astype((walk)->genes[place].whole, fit_stored_genes))

#else

/* Unrolled, the shifts that take narrow genes out of their words are constants. */
#if FIT_LIGHT && FIT_LOADS == FIT_LOAD_WHOLE && (FIT_GENE_BITS == 8 || FIT_GENE_BITS == 16)
#define FIT_WALK(walk) _Pragma("unroll 4") for (;; ({ FITCL_SIDE_EFFECT; }))
#else
#define FIT_WALK(walk) for (;;)
#endif
#define fit_start_walk(g, walk, newest, span)
#define fit_walk_on(g, walk, newest, span)
#define fit_stored_near(walk, place, g, j) fit_stored_gene(g, j)

#endif
