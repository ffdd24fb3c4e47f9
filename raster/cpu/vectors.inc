// Vectors of LANES numbers, and what every instruction set spells alike.
#include <string.h>

#define KERNEL static __attribute__((target(TARGET)))
#define INLINE static inline __attribute__((target(TARGET), always_inline))

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t bits __attribute__((vector_size(4 * LANES)));
typedef uint16_t shorts __attribute__((vector_size(4 * LANES)));

INLINE ints load_ints(const void *at)
{
    ints x;
    memcpy(&x, at, sizeof(x));
    return x;
}

INLINE floats load(const float *at)
{
    return (floats)load_ints(at);
}

INLINE void store_ints(void *at, ints x)
{
    memcpy(at, &x, sizeof(x));
}

INLINE floats all(float x)
{
    return NATIVE(set1_ps)(x);
}

INLINE ints each(int32_t x)
{
    return (ints)NATIVE(set1_epi32)(x);
}

INLINE ints lane_numbers(void)
{
    static const int32_t numbers[WER_WIDEST] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
    return load_ints(numbers);
}

INLINE floats to_floats(ints x)
{
    return __builtin_convertvector(x, floats);
}

INLINE ints nearest_ints(floats x)
{
    return (ints)NATIVE(cvtps_epi32)(x);
}

INLINE floats fused(floats a, floats b, floats c)
{
    return NATIVE(fmadd_ps)(a, b, c);
}

// A NaN gives `low`.
INLINE floats clamped(floats x, floats low, floats high)
{
    return NATIVE(min_ps)(NATIVE(max_ps)(x, low), high);
}

INLINE ints choose(ints mask, ints yes, ints no)
{
    return (mask & yes) | (~mask & no);
}

INLINE floats choose_floats(ints mask, floats yes, floats no)
{
    return (floats)choose(mask, (ints)yes, (ints)no);
}

// Eight bytes from each of two offsets.
INLINE __m128i two_pairs(const uint8_t *base, const uint32_t *offsets)
{
    __m128 first = (__m128)_mm_loadl_epi64((const void *)(base + offsets[0]));
    return (__m128i)_mm_loadh_pi(first, (const void *)(base + offsets[1]));
}

// A texel's bytes, with room for arithmetic: red and blue, and green and alpha.
struct opened {
    shorts even, odd;
};

INLINE struct opened open_bytes(ints texel)
{
    return (struct opened){ (shorts)texel & 255, (shorts)texel >> 8 };
}

INLINE ints close_bytes(struct opened texel)
{
    return (ints)(texel.even | texel.odd << 8);
}

// `weight` is in 32,768ths, in both halves of each lane.
INLINE struct opened mix_bytes(struct opened a, struct opened b, ints weight)
{
    return (struct opened){ a.even + (shorts)NATIVE(mulhrs_epi16)((native)(b.even - a.even), (native)weight),
                            a.odd + (shorts)NATIVE(mulhrs_epi16)((native)(b.odd - a.odd), (native)weight) };
}

INLINE ints in_both_halves(ints x)
{
    return x | x << 16;
}
