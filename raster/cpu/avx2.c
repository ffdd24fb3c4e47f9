// The kernels, eight lanes wide.
#include "raster/cpu/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#define LANES 8
#define TARGET "avx2,fma,f16c"
#define NATIVE(name) _mm256_##name
typedef __m256i native;

#include "raster/cpu/vectors.inc"

INLINE floats rounded(floats x, bool down)
{
    return down ? _mm256_floor_ps(x) : _mm256_round_ps(x, _MM_FROUND_TO_NEAREST_INT);
}

INLINE unsigned lanes_set(ints x)
{
    return _mm256_movemask_ps((floats)(x == 0)) ^ 0xff;
}

INLINE ints pick(ints low, ints high, ints index)
{
    return (ints)_mm256_blendv_ps(_mm256_permutevar8x32_ps((floats)low, (native)index),
                                  _mm256_permutevar8x32_ps((floats)high, (native)index),
                                  (floats)((bits)index << 28));
}

INLINE ints load_widened(const uint8_t *at, int bytes)
{
    __m128i narrow = _mm_loadu_si128((const void *)at);
    return (ints)(bytes == 1 ? _mm256_cvtepu8_epi32(narrow) : _mm256_cvtepu16_epi32(narrow));
}

INLINE floats from_half(ints low_bits)
{
    native x = (native)(low_bits & 0xffff);
    return _mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1)));
}

INLINE ints to_half(floats x, bool nearest)
{
    return (ints)_mm256_cvtepu16_epi32(nearest ? _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT)
                                               : _mm256_cvtps_ph(x, _MM_FROUND_TO_ZERO));
}

INLINE ints load_first(const uint32_t *at, int count)
{
    return count == LANES ? load_ints(at)
                          : (ints)_mm256_maskload_epi32((const int *)at, (native)(lane_numbers() < count));
}

INLINE void store_first(uint32_t *at, ints x, int count)
{
    if (count == LANES)
        store_ints(at, x);
    else
        _mm256_maskstore_epi32((int *)at, (native)(lane_numbers() < count), (native)x);
}

INLINE ints load_pairs(const uint8_t *base, const uint32_t *offsets)
{
    return (ints)_mm256_set_m128i(two_pairs(base, offsets + 4), two_pairs(base, offsets));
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
