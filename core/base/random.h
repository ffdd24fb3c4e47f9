// Repeatable random numbers (SplitMix64). Any value is a good seed.
#pragma once

#include <stdint.h>

static inline uint64_t wer_random_next(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

// Uniform in [0, 1).
static inline float wer_random_unit(uint64_t *state)
{
    return (float)(wer_random_next(state) >> 40) * 0x1p-24f;
}
