/*
 * Elements at another index in each lane. Every index is inside its array.
 *
 *     FIT_LOOK_UP      reads an array of numbers that all lanes share
 *     FIT_LOOK_UP_OWN  reads an array of vectors, given as one of numbers, each lane from its own
 *     FIT_SCATTER      writes one likewise
 *
 * Unrolled, the lanes of many lookups take the compiler minutes. With FIT_MANY_LOOKUPS they are
 * calls.
 */
typedef union {
    fit_ints whole;
    int lanes[FIT_LANES];
    uint places[FIT_LANES];
#if FIT_LANES >= 16
    int16 sixteens[FIT_LANES / 16];
#endif
#if FIT_LANES >= 8
    int8 eights[FIT_LANES / 8];
#endif
} fit_int_lanes;

#define FIT_LANES_OF(type)                                                                         \
    union {                                                                                        \
        fit_##type##s whole;                                                                       \
        type lanes[FIT_LANES];                                                                     \
    }

#if FIT_MANY_LOOKUPS && (defined(__x86_64__) || defined(__aarch64__))

#define FIT_MOVERS(type)                                                                           \
    FITCL_OUT_OF_LINE void fit_read_lanes(ulong table, const uint *places, type *values)           \
    {                                                                                              \
        _Pragma("unroll") for (int lane = 0; lane < FIT_LANES; lane++) values[lane] =              \
            ((const type *)table)[places[lane]];                                                   \
    }                                                                                              \
    FITCL_OUT_OF_LINE void fit_write_lanes(ulong table, const uint *places, type *values)          \
    {                                                                                              \
        _Pragma("unroll") for (int lane = 0; lane < FIT_LANES;                                     \
                               lane++)((type *)table)[places[lane]] = values[lane];                \
    }
/* clang-format off */
FIT_MOVERS(char) FIT_MOVERS(uchar) FIT_MOVERS(short) FIT_MOVERS(ushort) FIT_MOVERS(int)
FIT_MOVERS(uint) FIT_MOVERS(long) FIT_MOVERS(ulong) FIT_MOVERS(float) FIT_MOVERS(double)
/* clang-format on */
#define FIT_READ_LANES(table, places, values) fit_read_lanes((ulong)(table), places, values)
#define FIT_WRITE_LANES(table, places, values) fit_write_lanes((ulong)(table), places, values)

#else

#if FIT_MANY_LOOKUPS
#define FIT_FOR_LANES _Pragma("nounroll") for (int lane = 0; lane < FIT_LANES; lane++)
#else
#define FIT_FOR_LANES _Pragma("unroll") for (int lane = 0; lane < FIT_LANES; lane++)
#endif
#define FIT_READ_LANES(table, places, values) FIT_FOR_LANES values[lane] = (table)[places[lane]]
#define FIT_WRITE_LANES(table, places, values) FIT_FOR_LANES(table)[places[lane]] = values[lane]

#endif

#define FIT_LOOK_UP_BY_LANE(type, table, indices)                                                  \
    ({                                                                                             \
        fit_int_lanes fit_at = {indices};                                                          \
        FIT_LANES_OF(type) fit_found = {0};                                                        \
        FIT_READ_LANES(table, fit_at.places, fit_found.lanes);                                     \
        fit_found.whole;                                                                           \
    })
#define FIT_SCATTER_BY_LANE(type, table, indices, values)                                          \
    ({                                                                                             \
        fit_int_lanes fit_at = {indices};                                                          \
        FIT_LANES_OF(type) fit_given = {values};                                                   \
        FIT_WRITE_LANES(table, fit_at.places, fit_given.lanes);                                    \
    })

    /* Where each lane's element lies, in an array of vectors that is taken as one of numbers. */
    FIT_INLINE fit_ints fit_own(fit_ints indices)
{
    return indices * FIT_LANES + FIT_EACH_LANE(fit_ints, fit_lane);
}

#define FIT_LOOK_UP_OWN(type, numbers, indices)                                                    \
    FIT_LOOK_UP(type, numbers, INT_MAX, fit_own(indices))

#if defined(__AVX512F__) && FIT_LANES >= 8

typedef int fit_builtin_ints __attribute__((vector_size(64)));
typedef int fit_builtin_halves __attribute__((vector_size(32)));
typedef long fit_builtin_longs __attribute__((vector_size(64)));
#define FIT_AS __builtin_astype
/* Up to this many bytes, a table is read from registers. */
#define FIT_LONGEST_PERMUTED 640

/* The 64 bytes at `offset`, as far as they are in the table. */
FIT_INLINE int16 fit_table_part(ulong table, ulong offset, ulong bytes)
{
    uint words = offset >= bytes ? 0 : (bytes - offset) / 4;
    return FIT_AS(__builtin_ia32_loaddqusi512_mask((const int *)(table + offset),
                                                   FIT_AS((int16)0, fit_builtin_ints),
                                                   words >= 16 ? 0xffff : (1 << words) - 1),
                  int16);
}

/* Each pair of registers answers for 32 words, and the higher bits of the index choose among them.
 */
FIT_INLINE int16 fit_permute(ulong table, ulong bytes, int16 words)
{
    int16 found = 0;
#pragma unroll
    for (int first = 0; first < FIT_LONGEST_PERMUTED / 4; first += 32) {
        int16 here =
            FIT_AS(__builtin_ia32_vpermi2vard512(
                       FIT_AS(fit_table_part(table, 4 * first, bytes), fit_builtin_ints),
                       FIT_AS(words, fit_builtin_ints),
                       FIT_AS(fit_table_part(table, 4 * first + 64, bytes), fit_builtin_ints)),
                   int16);
        found = 4 * first >= bytes ? found : !first ? here : words >= first ? here : found;
    }
    return found;
}

FIT_INLINE int16 fit_gather_sixteen(ulong table, ulong length, int16 indices)
{
    if (4 * length <= FIT_LONGEST_PERMUTED)
        return fit_permute(table, 4 * length, indices);
    return FIT_AS(__builtin_ia32_gathersiv16si(FIT_AS((int16)0, fit_builtin_ints),
                                               (const void *)table,
                                               FIT_AS(indices, fit_builtin_ints), 0xffff, 4),
                  int16);
}

FIT_INLINE fit_ints fit_gather_narrow(ulong table, ulong length, fit_ints indices)
{
#if FIT_LANES == 8
    if (4 * length <= FIT_LONGEST_PERMUTED)
        return fit_permute(table, 4 * length, (int16)(indices, indices)).lo;
    return FIT_AS(__builtin_ia32_gather3siv8si(FIT_AS((int8)0, fit_builtin_halves),
                                               (const void *)table,
                                               FIT_AS(indices, fit_builtin_halves), 0xff, 4),
                  int8);
#else
    fit_int_lanes at = {indices};
#pragma unroll
    for (int part = 0; part < FIT_LANES / 16; part++)
        at.sixteens[part] = fit_gather_sixteen(table, length, at.sixteens[part]);
    return at.whole;
#endif
}

typedef union {
    fit_longs whole;
    long8 eights[FIT_LANES / 8];
} fit_long_lanes;

FIT_INLINE fit_longs fit_gather_wide(ulong table, ulong length, fit_ints indices)
{
    fit_int_lanes at = {indices};
    fit_long_lanes found;
#pragma unroll
    for (int part = 0; part < FIT_LANES / 8; part++) {
        long8 wide = __builtin_convertvector(at.eights[part], long8);
        if (8 * length <= FIT_LONGEST_PERMUTED / 2)
            found.eights[part] = FIT_AS(
                fit_permute(table, 8 * length, FIT_AS(wide << 1 | (wide << 1 | 1) << 32, int16)),
                long8);
        else
            found.eights[part] =
                FIT_AS(__builtin_ia32_gathersiv8di(
                           FIT_AS((long8)0, fit_builtin_longs), (const void *)table,
                           FIT_AS(at.eights[part], fit_builtin_halves), 0xff, 8),
                       long8);
    }
    return found.whole;
}

FIT_INLINE void fit_scatter_narrow(ulong table, fit_ints indices, fit_ints values)
{
#if FIT_LANES == 8
    __builtin_ia32_scattersiv8si((void *)table, 0xff, FIT_AS(indices, fit_builtin_halves),
                                 FIT_AS(values, fit_builtin_halves), 4);
#else
    fit_int_lanes at = {indices}, given = {values};
#pragma unroll
    for (int part = 0; part < FIT_LANES / 16; part++)
        __builtin_ia32_scattersiv16si((void *)table, 0xffff,
                                      FIT_AS(at.sixteens[part], fit_builtin_ints),
                                      FIT_AS(given.sixteens[part], fit_builtin_ints), 4);
#endif
}

FIT_INLINE void fit_scatter_wide(ulong table, fit_ints indices, fit_longs values)
{
    fit_int_lanes at = {indices};
    fit_long_lanes given = {values};
#pragma unroll
    for (int part = 0; part < FIT_LANES / 8; part++)
        __builtin_ia32_scattersiv8di((void *)table, 0xff,
                                     FIT_AS(at.eights[part], fit_builtin_halves),
                                     FIT_AS(given.eights[part], fit_builtin_longs), 8);
}

#define FIT_LOOK_UP_32(type, table, length, indices)                                               \
    FIT_AS(fit_gather_narrow((ulong)(table), length, indices), fit_##type##s)
#define FIT_LOOK_UP_64(type, table, length, indices)                                               \
    FIT_AS(fit_gather_wide((ulong)(table), length, indices), fit_##type##s)
#define FIT_SCATTER_32(type, table, indices, values)                                               \
    fit_scatter_narrow((ulong)(table), indices, FIT_AS(values, fit_ints))
#define FIT_SCATTER_64(type, table, indices, values)                                               \
    fit_scatter_wide((ulong)(table), indices, FIT_AS(values, fit_longs))

#else

#define FIT_LOOK_UP_32 FIT_LOOK_UP_SMALL
#define FIT_LOOK_UP_64 FIT_LOOK_UP_SMALL
#define FIT_SCATTER_32 FIT_SCATTER_BY_LANE
#define FIT_SCATTER_64 FIT_SCATTER_BY_LANE

#endif

#define FIT_LOOK_UP_SMALL(type, table, length, indices) FIT_LOOK_UP_BY_LANE(type, table, indices)
#define FIT_SCATTER_SMALL FIT_SCATTER_BY_LANE
#define FIT_SIZE_char SMALL
#define FIT_SIZE_uchar SMALL
#define FIT_SIZE_short SMALL
#define FIT_SIZE_ushort SMALL
#define FIT_SIZE_int 32
#define FIT_SIZE_uint 32
#define FIT_SIZE_float 32
#define FIT_SIZE_long 64
#define FIT_SIZE_ulong 64
#define FIT_SIZE_double 64
#define FIT_LOOK_UP(type, table, length, indices)                                                  \
    FITCL_JOIN(FIT_LOOK_UP_, FIT_SIZE_##type)(type, table, length, indices)
#define FIT_SCATTER(type, numbers, indices, values)                                                \
    FITCL_JOIN(FIT_SCATTER_, FIT_SIZE_##type)(type, numbers, fit_own(indices), values)
