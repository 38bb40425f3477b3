/*
 * Philox4x32-10 random numbers. Kernels get the same names from <fitcl/random.cl>: bits, uniform
 * and bounded draws are identical there, and normal draws agree to rounding. There
 * fitcl_random_bits returns its words, as a uint4.
 */
#ifndef FITCL_RANDOM_H
#define FITCL_RANDOM_H

#include <fitcl/base.h>

FITCL_BEGIN_DECLARATIONS

/* The streams behind a fitness function's fit_uniform and fit_shared_uniform (individual 0). */
#define FITCL_STREAM_FITNESS 0xffffffffU
#define FITCL_STREAM_SHARED 0xfffffffeU

/* A position among all draws: the key, then the counter. It holds no other state. */
typedef struct fitcl_random {
    uint64_t seed;
    uint32_t draw, stream, individual, generation;
} fitcl_random;

/* Draw 0 of a stream. Only the low 32 bits of `generation` count. */
FITCL_API fitcl_random fitcl_random_start(uint64_t seed, uint64_t generation, uint32_t individual,
                                          uint32_t stream);

/* Each of these takes one draw, and advances `draw` by one. */
FITCL_API void fitcl_random_bits(fitcl_random *random, uint32_t words[4]);
/* A multiple of 2^-24 in [0, 1). */
FITCL_API float fitcl_random_uniform(fitcl_random *random);
/* Mean 0, variance 1. */
FITCL_API float fitcl_random_normal(fitcl_random *random);
/* From 0 to bound - 1; 0 for a bound of 0. */
FITCL_API uint32_t fitcl_random_below(fitcl_random *random, uint32_t bound);

FITCL_END_DECLARATIONS
#endif
