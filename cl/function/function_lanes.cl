/* What generated code calls for FIT_LANES individuals per work-item, one in each vector lane. */
#include <fitcl/function_common.cl>

#define FITCL_MATH_LANES FIT_LANES
#define FITCL_MATH_BITS 32
#include <fitcl/math.cl>
#if FIT_DOUBLE_MATH
#define FITCL_MATH_LANES FIT_LANES
#define FITCL_MATH_BITS 64
#include <fitcl/math.cl>
#endif

#define FIT_VECTOR(type) typedef type fit_##type##s __attribute__((ext_vector_type(FIT_LANES)))
FIT_VECTOR(char);
FIT_VECTOR(uchar);
FIT_VECTOR(short);
FIT_VECTOR(ushort);
FIT_VECTOR(int);
FIT_VECTOR(uint);
FIT_VECTOR(long);
FIT_VECTOR(ulong);
FIT_VECTOR(float);
FIT_VECTOR(double);
typedef fit_total fit_totals __attribute__((ext_vector_type(FIT_LANES)));
typedef FIT_STORED fit_stored_genes __attribute__((ext_vector_type(FIT_LANES)));

#define FIT_CONVERT(vector, type) __builtin_convertvector(vector, type)
#define FIT_EACH_LANE(type, value)                                                                 \
    ({                                                                                             \
        type fit_each = 0;                                                                         \
        _Pragma("unroll") for (int fit_lane = 0; fit_lane < FIT_LANES; fit_lane++)                 \
            fit_each[fit_lane] = value;                                                            \
        fit_each;                                                                                  \
    })

#include <fitcl/function_masks.cl>

/*
 * Processors divide no vectors of integers, but a quotient of doubles is exact for 32 bits. It fits
 * an int, which is cheaper to convert to than a uint, unless the divisor is 1.
 */
#define FIT_DIVISIONS(type)                                                                        \
    FITCL_INLINE type fit_quotient(type x, type y)                                                 \
    {                                                                                              \
        fit_ints quotient =                                                                        \
            FIT_CONVERT(FIT_CONVERT(x, fit_doubles) / FIT_CONVERT(y, fit_doubles), fit_ints);      \
        return y == 1 ? x : __builtin_astype(quotient, type);                                      \
    }                                                                                              \
    FITCL_INLINE type fit_remainder(type x, type y)                                                \
    {                                                                                              \
        return x - fit_quotient(x, y) * y;                                                         \
    }

/* The test of a steady limit leaves the loop, if it stays a branch. */
#define FIT_STEADY_LIMIT(name, type, beats)                                                        \
    FITCL_INLINE type fit_steady_##name(type x, type limit)                                        \
    {                                                                                              \
        if (FITCL_RARELY(fit_any(FIT_TRUTH(limit != limit)))) {                                    \
            FITCL_SIDE_EFFECT;                                                                     \
            limit = limit != limit ? x : limit;                                                    \
        }                                                                                          \
        return x beats limit ? x : limit;                                                          \
    }
/*
 * Where the divider is slow, as for 512 bits, x / y is a product and two corrections. With the
 * correctly rounded reciprocal that gives the correctly rounded quotient
 * if nothing is near the ends of the range. The reciprocal leaves the loop.
 */
#if defined(__AVX512F__) && FITCL_MATH_INLINE && __has_builtin(__builtin_elementwise_abs)
#define FIT_STEADY_DIVIDE(type, limit)                                                             \
    FITCL_INLINE type fit_steady_divide(type x, type y)                                            \
    {                                                                                              \
        type reciprocal = y >= 1 / limit && y <= limit ? 1 / y : (type)NAN,                        \
             rough = x * reciprocal;                                                               \
        type size = __builtin_elementwise_abs(rough);                                              \
        if (FITCL_RARELY(fit_any(FIT_TRUTH(!(size <= limit) || (size < 1 / limit && x != 0))))) {  \
            FITCL_SIDE_EFFECT;                                                                     \
            return x / y;                                                                          \
        }                                                                                          \
        type excess = rough * y - x;                                                               \
        return -excess * reciprocal + rough;                                                       \
    }
/* clang-format off */
FIT_STEADY_DIVIDE(fit_floats, 0x1p36f) FIT_STEADY_DIVIDE(fit_doubles, 0x1p300)
/* clang-format on */
#else
#define fit_steady_divide(x, y) ((x) / (y))
#endif

#define FIT_REAL_FUNCTIONS(type)                                                                   \
    FIT_STEADY_LIMIT(fmin, type, <)                                                                \
    FIT_STEADY_LIMIT(fmax, type, >) FITCL_INLINE fit_truths fitcl_isnan(type x)                    \
    {                                                                                              \
        return FIT_TRUTH(x != x);                                                                  \
    }                                                                                              \
    FITCL_INLINE fit_truths fitcl_isinf(type x)                                                    \
    {                                                                                              \
        return FIT_TRUTH(fitcl_fabs(x) == INFINITY);                                               \
    }                                                                                              \
    FITCL_INLINE fit_truths fitcl_isfinite(type x)                                                 \
    {                                                                                              \
        return FIT_TRUTH(fitcl_fabs(x) < INFINITY);                                                \
    }

    /* clang-format off */
FIT_DIVISIONS(fit_ints) FIT_DIVISIONS(fit_uints)
FIT_REAL_FUNCTIONS(fit_floats)
#if FIT_DOUBLE_MATH
FIT_REAL_FUNCTIONS(fit_doubles)
#endif
/* clang-format on */

#include <fitcl/function_lookup.cl>
#include <fitcl/function_transpose.cl>

/* The genes at j, given the words that hold them. */
#if FIT_GENE_BITS >= 32
#define FIT_UNPACK(words, j) __builtin_astype(words, fit_stored_genes)
#else
#define FIT_UNPACK(words, j)                                                                       \
    FIT_CONVERT(words >> j % FIT_GENES_PER_WORD * FIT_GENE_BITS & (1U << FIT_GENE_BITS) - 1,       \
                fit_stored_genes)
#endif

            FITCL_INLINE fit_stored_genes fit_stored_gene(fit_genome g, int j)
{
    return FIT_UNPACK(fit_word(g, (uint)j / FIT_GENES_PER_WORD), (uint)j);
}

FITCL_INLINE fit_stored_genes fit_stored_gene(fit_genome g, fit_ints j)
{
#if FIT_LOADS == FIT_LOAD_WHOLE && FIT_GENE_BITS == 64
    return __builtin_astype(FIT_LOOK_UP_OWN(ulong, (const ulong *)g->columns, j), fit_stored_genes);
#elif FIT_LOADS == FIT_LOAD_WHOLE
    fit_uints place = __builtin_astype(j, fit_uints);
    fit_words words = FIT_LOOK_UP_OWN(uint, (const uint *)g->columns,
                                      __builtin_astype(place / FIT_GENES_PER_WORD, fit_ints));
    return FIT_UNPACK(words, place);
#else
    return FIT_EACH_LANE(
        fit_stored_genes,
        FIT_GENE_IN(fit_lane_genome(g, fit_lane)[FIT_ELEMENT_OF(j[fit_lane])], j[fit_lane]));
#endif
}

#include <fitcl/function_walk.cl>

/* fit_draw for every lane. */
FIT_INLINE fit_floats fit_draws(const fit_slice *slice, fit_uints individuals, uint stream,
                                fit_uints draws, bool normal)
{
    fit_uints x = draws, y = stream, z = individuals, w = slice->generation;
    uint2 key = (uint2)((uint)slice->seed, (uint)(slice->seed >> 32));
#pragma unroll
    for (int pass = 0; pass < FITCL_PHILOX_ROUNDS; pass++, key += FITCL_PHILOX_KEY_STEP) {
        fit_uints high =
            FIT_CONVERT(FIT_CONVERT(x, fit_ulongs) * FITCL_PHILOX_FIRST_FACTOR >> 32, fit_uints);
        fit_uints low = x * (uint)FITCL_PHILOX_FIRST_FACTOR;
        x = FIT_CONVERT(FIT_CONVERT(z, fit_ulongs) * FITCL_PHILOX_SECOND_FACTOR >> 32, fit_uints) ^
            y ^ key.x;
        y = z * (uint)FITCL_PHILOX_SECOND_FACTOR;
        z = high ^ w ^ key.y;
        w = low;
    }
    fit_floats value = FIT_CONVERT(x >> 8, fit_floats) * 0x1p-24f;
    if (normal)
        value = fitcl_sqrt(-2 * fitcl_log(1 - value)) *
                fitcl_cos(FITCL_TURN * (FIT_CONVERT(y >> 8, fit_floats) * 0x1p-24f));
    return value;
}

#define fit_own_draws(g, draws, normal)                                                            \
    fit_draws(&g->slice, g->indices, FITCL_STREAM_FITNESS, draws, normal)
#define fit_shared_draws(g, draws, normal)                                                         \
    fit_draws(&g->slice, 0, FITCL_STREAM_SHARED, draws, normal)
#define fit_shared_draw(g, draw, normal) fit_draw(&g->slice, 0, FITCL_STREAM_SHARED, draw, normal)

/* For output. Lanes behind the last individual have none. */
#define FIT_THIS_LANE(type, values) ((FIT_LANES_OF(type)){values}).lanes[fit_lane]
#define FIT_IN_EACH_LANE(g, truths)                                                                \
    if (FIT_RARELY(fit_any(truths)))                                                               \
    _Pragma("nounroll") for (uint fit_lane = 0; fit_lane <= g->last_lane;                          \
                             fit_lane++) if (FIT_THIS_LANE(int, FIT_CONVERT(truths, fit_ints)))

FIT_INLINE void fit_fail(fit_genome g, global uint *faults, uint site, fit_truths failing,
                         fit_ints indices)
{
    fit_int_lanes fails = {FIT_CONVERT(failing, fit_ints)}, index = {indices};
    uint lane = 0;
#pragma nounroll
    while (lane < g->last_lane && !fails.lanes[lane])
        lane++;
    fit_record_fault(faults, &g->slice, g->individual + lane, site, index.lanes[lane]);
}
