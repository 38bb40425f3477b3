/* The host's twin of cl/random.cl. */
#include <fitcl/random.h>
#include <math.h>
#include <string.h>

enum { ROUNDS = 10 };

fitcl_random fitcl_random_start(uint64_t seed, uint64_t generation, uint32_t individual,
                                uint32_t stream)
{
    return (fitcl_random){seed, 0, stream, individual, (uint32_t)generation};
}

void fitcl_random_bits(fitcl_random *random, uint32_t words[4])
{
    uint32_t state[4] = {random->draw++, random->stream, random->individual, random->generation};
    uint32_t key_low = (uint32_t)random->seed, key_high = (uint32_t)(random->seed >> 32);
    for (int pass = 0; pass < ROUNDS; pass++) {
        uint64_t first = UINT64_C(0xd2511f53) * state[0], second = UINT64_C(0xcd9e8d57) * state[2];
        state[0] = (uint32_t)(second >> 32) ^ state[1] ^ key_low;
        state[1] = (uint32_t)second;
        state[2] = (uint32_t)(first >> 32) ^ state[3] ^ key_high;
        state[3] = (uint32_t)first;
        key_low += 0x9e3779b9U;
        key_high += 0xbb67ae85U;
    }
    memcpy(words, state, sizeof state);
}

static float uniform_from(uint32_t word)
{
    return (float)(word >> 8) * 0x1p-24F;
}

float fitcl_random_uniform(fitcl_random *random)
{
    uint32_t words[4];
    fitcl_random_bits(random, words);
    return uniform_from(words[0]);
}

float fitcl_random_normal(fitcl_random *random)
{
    uint32_t words[4];
    fitcl_random_bits(random, words);
    float radius = sqrtf(-2 * logf(1 - uniform_from(words[0])));
    return radius * cosf(6.2831853F * uniform_from(words[1]));
}

uint32_t fitcl_random_below(fitcl_random *random, uint32_t bound)
{
    uint32_t words[4];
    fitcl_random_bits(random, words);
    uint64_t carry = (uint64_t)words[1] * bound >> 32;
    return (uint32_t)(((uint64_t)words[0] * bound + carry) >> 32);
}
