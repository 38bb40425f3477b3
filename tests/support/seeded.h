/* Seeded random input for tests and benchmarks: SplitMix64, independent of the library's own. */
#ifndef TESTS_SUPPORT_SEEDED_H
#define TESTS_SUPPORT_SEEDED_H

#include <stdint.h>

static inline uint64_t seeded_bits(uint64_t *state)
{
    uint64_t mixed = *state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 31;
}

static inline uint64_t seeded_below(uint64_t *state, uint64_t bound)
{
    return seeded_bits(state) % bound;
}

static inline double seeded_uniform(uint64_t *state, double low, double high)
{
    return low + (high - low) * (double)(seeded_bits(state) >> 11) / 9007199254740992.0;
}

#endif
