// The kernels in AVX2, eight lanes wide.
#include "raster/cpu/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#define SET_NAME "avx2"
#define LANES 8
#define TARGET __attribute__((target("avx2,fma,f16c")))
#define CAN_PICK 1
#define NATIVE(name) _mm256_##name
typedef __m256i native;

#include "raster/cpu/vectors.inc"
#include "raster/cpu/x86.inc"

INLINE floats floored(floats x)
{
    return _mm256_floor_ps(x);
}

INLINE floats rounded(floats x)
{
    return _mm256_round_ps(x, _MM_FROUND_TO_NEAREST_INT);
}

INLINE floats from_half(ints half)
{
    native x = (native)(half & 0xffff);
    return _mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1)));
}

INLINE unsigned lanes_set(ints x)
{
    return _mm256_movemask_ps((floats)(x == 0)) ^ 0xff;
}

INLINE ints load_first(const uint32_t *at, int count)
{
    if (count == LANES)
        return load_ints(at);
    return (ints)_mm256_maskload_epi32((const int *)at, (native)(lane_numbers() < count));
}

INLINE void store_first(uint32_t *at, ints x, int count)
{
    if (count == LANES)
        store_ints(at, x);
    else
        _mm256_maskstore_epi32((int *)at, (native)(lane_numbers() < count), (native)x);
}

INLINE ints load_widened(const uint8_t *at, int bytes)
{
    __m128i narrow = _mm_loadu_si128((const void *)at);
    return (ints)(bytes == 1 ? _mm256_cvtepu8_epi32(narrow) : _mm256_cvtepu16_epi32(narrow));
}

INLINE floats load_alternate_pairs(const uint8_t *base, const uint32_t *offsets)
{
    return (floats)_mm256_set_m128i(load_two_pairs(base, offsets + 4), load_two_pairs(base, offsets));
}

INLINE ints load_words(const uint8_t *base, const uint32_t *offsets)
{
    return (ints)_mm256_set_m128i(load_four_words(base, offsets + 4), load_four_words(base, offsets));
}

INLINE ints permute(ints x, ints index)
{
    return (ints)_mm256_permutevar8x32_epi32((native)x, (native)index);
}

INLINE ints pick(ints low, ints high, ints index)
{
    floats from_low = _mm256_permutevar8x32_ps((floats)low, (native)index);
    floats from_high = _mm256_permutevar8x32_ps((floats)high, (native)index);
    return (ints)_mm256_blendv_ps(from_low, from_high, (floats)((bits)index << 28));
}

#include "raster/cpu/kernels.inc"
#endif

const struct wer_kernels *wer_avx2_kernels(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &kernels;
#endif
    return NULL;
}
