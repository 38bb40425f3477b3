/**
 * @file
 * Random numbers from Philox4x32-10, which are the same on the host and in kernels.
 *
 * Kernels get the same names from `<fitcl/random.cl>`. Bits, uniform draws and bounded draws are
 * identical there, and normal draws agree to rounding. In a kernel, `fitcl_random_bits` returns its
 * words as a `uint4`.
 */
#ifndef FITCL_RANDOM_H
#define FITCL_RANDOM_H

#include <fitcl/base.h>

FITCL_BEGIN_DECLARATIONS

/** A fitness function's `fit_uniform` draws from this stream. */
#define FITCL_STREAM_FITNESS 0xffffffffU
/** Its `fit_shared_uniform` draws from this stream, as individual 0. */
#define FITCL_STREAM_SHARED 0xfffffffeU

/** A position among all draws. It holds no other state, and each draw advances `draw` by one. */
typedef struct fitcl_random {
    uint64_t seed;       /**< This is the generator's key. */
    uint32_t draw;       /**< This counts the draws of the stream. */
    uint32_t stream;     /**< This keeps the uses of one individual apart. */
    uint32_t individual; /**< This is its index in the population. */
    uint32_t generation; /**< This is the last of the four words of the counter. */
} fitcl_random;

/** Returns the position of draw 0 of a stream. Only the low 32 bits of `generation` count. */
FITCL_API fitcl_random fitcl_random_start(uint64_t seed, uint64_t generation, uint32_t individual,
                                          uint32_t stream);

/** Draws 128 bits. */
FITCL_API void fitcl_random_bits(fitcl_random *random, uint32_t words[4]);
/** Draws a multiple of 2^-24 in [0, 1). */
FITCL_API float fitcl_random_uniform(fitcl_random *random);
/** Draws a normal number with mean 0 and variance 1. */
FITCL_API float fitcl_random_normal(fitcl_random *random);
/** Draws a number from 0 to `bound` - 1. A bound of 0 gives 0. */
FITCL_API uint32_t fitcl_random_below(fitcl_random *random, uint32_t bound);

FITCL_END_DECLARATIONS
#endif
