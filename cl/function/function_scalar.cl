/* What generated code calls where a work-item has one individual, or a few that are interleaved. */
#include <fitcl/function_common.cl>

#if FIT_LANES == 1
typedef fit_total fit_totals;
#else
typedef fit_total fit_totals __attribute__((ext_vector_type(FIT_LANES)));
#endif

typedef struct fit_genome {
#if FIT_LOADS == FIT_LOAD_TILE
    local const FIT_STORED *elements;
#else
    global const FIT_STORED *elements;
#endif
    fit_slice slice;
    uint individual; /* of the slice */
} fit_genome;

FIT_INLINE FIT_STORED fit_stored_gene(fit_genome g, int j)
{
    return FIT_GENE_IN(g.elements[FIT_ELEMENT_OF(j)], j);
}

#if FIT_GPU
#include <fitcl/function_group.cl>
#endif

#if !FIT_GPU
/*
 * For x86, LLVM turns choices between integers into branches, which genes make unpredictable. It
 * does so only in innermost loops, so a loop with such a choice gets an inner one that never runs.
 */
#ifdef __x86_64__
constant volatile int fit_never = 0;
#define FIT_LOOP_OF_CHOICES                                                                        \
    for (;; ({                                                                                     \
             while (FIT_RARELY(fit_never)) {                                                       \
             }                                                                                     \
         }))
#else
#define FIT_LOOP_OF_CHOICES for (;;)
#endif

FIT_INLINE int fit_index_remainder(int dividend, int divisor)
{
    if (__builtin_expect(dividend >= 0, 1))
        return (uint)dividend % (uint)divisor;
    FITCL_SIDE_EFFECT; /* keeps this a branch */
    return dividend % divisor;
}
#endif

/* Behind the end of the slice, its last individual is repeated. */
FIT_INLINE void fit_move_on(fit_genome *g, uint distance)
{
    distance = min(distance, g->slice.count - 1 - g->individual);
    g->elements += distance * g->slice.stride;
    g->individual += distance;
}

FIT_INLINE float fit_shared_draw(fit_genome g, uint draw, bool normal)
{
    return fit_draw(&g.slice, 0, FITCL_STREAM_SHARED, draw, normal);
}

FIT_INLINE float fit_own_draw(fit_genome g, uint draw, bool normal)
{
    uint index = g.slice.indices ? g.slice.indices[g.individual] : g.slice.first + g.individual;
    return fit_draw(&g.slice, index, FITCL_STREAM_FITNESS, draw, normal);
}

FIT_INLINE void fit_fail(fit_genome g, global uint *faults, uint site, int distance, int index)
{
    fit_move_on(&g, distance);
    fit_record_fault(faults, &g.slice, g.individual, site, index);
}
