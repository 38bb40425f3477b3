/*
 * gcc's built-in functions and its other spellings of keywords, for plain C. These macros are
 * hidden from #ifdef. Those that are functions of C's library, such as __builtin_sqrt, need no
 * line.
 */
#define __alignof __alignof__
#define __complex__ _Complex
#define __const const
#define __const__ const
#define __inline inline
#define __inline__ inline
#define __int128_t __int128
#define __restrict restrict
#define __restrict__ restrict
#define __signed signed
#define __signed__ signed
#define __typeof __typeof__
#define __uint128_t unsigned __int128
#define __volatile volatile
#define __volatile__ volatile

#define __builtin_expect(value, likely) ((void)(likely), (long)(value))
#define __builtin_expect_with_probability(value, likely, chance) __builtin_expect(value, likely)
#define __builtin_assume_aligned(pointer, ...) ((void)(__VA_ARGS__), (void *)(pointer))
#define __builtin_prefetch(...) ((void)(__VA_ARGS__))
#define __builtin_unreachable __builtin_abort
#define __builtin_trap __builtin_abort

#define __builtin_inff() (1.0f / 0.0f)
#define __builtin_inf() (1.0 / 0.0)
#define __builtin_huge_valf __builtin_inff
#define __builtin_huge_val __builtin_inf
#define __builtin_nanf(tag) __builtin_fabsf(0.0f / 0.0f)
#define __builtin_nan(tag) __builtin_fabs(0.0 / 0.0)
#define __builtin_isinf(x) (__builtin_isinf(x) != 0)
#define __builtin_isinf_sign(x) isinf(x)

#define __builtin_popcount(x) fit_count_ones((unsigned)(x))
#define __builtin_popcountl(x) fit_count_ones(x)
#define __builtin_popcountll(x) fit_count_ones(x)
#define __builtin_parity(x) (fit_count_ones((unsigned)(x)) & 1)
#define __builtin_parityl(x) (fit_count_ones(x) & 1)
#define __builtin_parityll(x) (fit_count_ones(x) & 1)
#define __builtin_ctz(x) fit_trailing_zeros((unsigned)(x))
#define __builtin_ctzl(x) fit_trailing_zeros(x)
#define __builtin_ctzll(x) fit_trailing_zeros(x)
#define __builtin_clz(x) (32 - fit_bit_length((unsigned)(x)))
#define __builtin_clzl(x) (64 - fit_bit_length(x))
#define __builtin_clzll(x) (64 - fit_bit_length(x))
#define __builtin_ffs(x) fit_first_one((int)(x))
#define __builtin_ffsl(x) fit_first_one(x)
#define __builtin_ffsll(x) fit_first_one(x)
#define __builtin_clrsb(x) (fit_spare_sign_bits((int)(x)) - 32)
#define __builtin_clrsbl(x) fit_spare_sign_bits(x)
#define __builtin_clrsbll(x) fit_spare_sign_bits(x)
#define __builtin_bswap16(x) ((unsigned short)(fit_swap_four((unsigned short)(x)) >> 16))
#define __builtin_bswap32(x) fit_swap_four(x)
#define __builtin_bswap64(x) fit_swap_eight(x)
#define __builtin_add_overflow(a, b, result) fit_sum_overflows(a, b, 0, result)
#define __builtin_sub_overflow(a, b, result) fit_sum_overflows(a, b, 1, result)
#define __builtin_mul_overflow(a, b, result) fit_product_overflows(a, b, result)

/* Macros of the headers that also work without them, since no program has functions so named. */
#define alignas(...) _Alignas(__VA_ARGS__)
#define alignof(...) _Alignof(__VA_ARGS__)
#define static_assert(...) _Static_assert(__VA_ARGS__)
#define offsetof(...) __builtin_offsetof(__VA_ARGS__)
#define INT8_C(value) value
#define INT16_C(value) value
#define INT32_C(value) value
#define INT64_C(value) value##L
#define UINT8_C(value) value
#define UINT16_C(value) value
#define UINT32_C(value) value##U
#define UINT64_C(value) value##UL

int fit_count_ones(unsigned long x)
{
    x -= x >> 1 & 0x5555555555555555;
    x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
    return ((x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}

int fit_trailing_zeros(unsigned long x)
{
    return fit_count_ones((x & -x) - 1);
}

int fit_bit_length(unsigned long x)
{
    for (int reach = 1; reach < 64; reach *= 2)
        x |= x >> reach;
    return fit_count_ones(x);
}

int fit_first_one(long x)
{
    return x ? fit_trailing_zeros(x) + 1 : 0;
}

int fit_spare_sign_bits(long x)
{
    return 63 - fit_bit_length(x < 0 ? ~x : x);
}

unsigned fit_swap_four(unsigned x)
{
    return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}

unsigned long fit_swap_eight(unsigned long x)
{
    return (unsigned long)fit_swap_four(x) << 32 | fit_swap_four(x >> 32);
}

/* The exact result is `low` + `high` * 2^64. */
_Bool fit_store_overflows(unsigned long low, int high, __auto_type result)
{
    *result = low;
    return *result != low || high != -(*result < 0);
}

_Bool fit_sum_overflows(__auto_type a, __auto_type b, int subtracts, __auto_type result)
{
    unsigned long left = a, right = b, low = subtracts ? left - right : left + right;
    return fit_store_overflows(
        low, subtracts ? (b < 0) - (a < 0) - (left < right) : (low < left) - (a < 0) - (b < 0),
        result);
}

_Bool fit_product_overflows(__auto_type a, __auto_type b, __auto_type result)
{
    unsigned long left = a < 0 ? -(unsigned long)a : a, right = b < 0 ? -(unsigned long)b : b;
    unsigned long size = left * right;
    _Bool is_huge = sizeof a + sizeof b > 8 && left && size / left != right;
    _Bool is_negative = (a < 0) != (b < 0) && size;
    return fit_store_overflows(is_negative ? -size : size, is_huge ? 1 : -is_negative, result);
}
