/*
 * Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), draw for draw as in <fitcl/random.h>.
 *
 *     fitcl_random random = fitcl_random_start(seed, generation, indices[i], stream);
 *     float noise = fitcl_random_normal(&random);
 *
 * A draw is four words. To use them all, call fitcl_random_bits and the *_from functions.
 */
#ifndef FITCL_RANDOM_CL
#define FITCL_RANDOM_CL

#define FITCL_STREAM_FITNESS 0xffffffffU
#define FITCL_STREAM_SHARED 0xfffffffeU

/* Internal: no part of the API. */
#define FITCL_PHILOX_ROUNDS 10
#define FITCL_PHILOX_FIRST_FACTOR 0xd2511f53UL
#define FITCL_PHILOX_SECOND_FACTOR 0xcd9e8d57UL
#define FITCL_PHILOX_KEY_STEP ((uint2)(0x9e3779b9U, 0xbb67ae85U))
#define FITCL_TURN 6.2831853f

typedef struct fitcl_random {
    ulong seed;
    uint draw, stream, individual, generation;
} fitcl_random;

static inline fitcl_random fitcl_random_start(ulong seed, ulong generation, uint individual,
                                              uint stream)
{
    fitcl_random random = {seed, 0, stream, individual, (uint)generation};
    return random;
}

static inline uint4 fitcl_random_bits(fitcl_random *random)
{
    uint x = random->draw++, y = random->stream, z = random->individual, w = random->generation;
    uint2 key = (uint2)((uint)random->seed, (uint)(random->seed >> 32));
#pragma unroll
    for (int pass = 0; pass < FITCL_PHILOX_ROUNDS; pass++) {
        ulong first = FITCL_PHILOX_FIRST_FACTOR * x, second = FITCL_PHILOX_SECOND_FACTOR * z;
        x = (uint)(second >> 32) ^ y ^ key.x;
        y = (uint)second;
        z = (uint)(first >> 32) ^ w ^ key.y;
        w = (uint)first;
        key += FITCL_PHILOX_KEY_STEP;
    }
    return (uint4)(x, y, z, w);
}

/* A multiple of 2^-24 in [0, 1). */
static inline float fitcl_uniform_from(uint word)
{
    return (float)(word >> 8) * 0x1p-24f;
}

/* Box and Muller's transform. */
static inline float fitcl_normal_from(uint first, uint second)
{
    float radius = sqrt(-2 * log(1 - fitcl_uniform_from(first)));
    return radius * cos(FITCL_TURN * fitcl_uniform_from(second));
}

/* Scales 64 bits to [0, bound), which leaves a bias below 2^-32. */
static inline uint fitcl_below_from(uint first, uint second, uint bound)
{
    return (uint)(((ulong)first * bound + ((ulong)second * bound >> 32)) >> 32);
}

static inline float fitcl_random_uniform(fitcl_random *random)
{
    return fitcl_uniform_from(fitcl_random_bits(random).x);
}

static inline float fitcl_random_normal(fitcl_random *random)
{
    uint4 words = fitcl_random_bits(random);
    return fitcl_normal_from(words.x, words.y);
}

static inline uint fitcl_random_below(fitcl_random *random, uint bound)
{
    uint4 words = fitcl_random_bits(random);
    return fitcl_below_from(words.x, words.y, bound);
}

#endif
