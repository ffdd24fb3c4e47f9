// The kernels, sixteen lanes wide.
#include "raster/cpu/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#define LANES 16
#define TARGET "avx512f,avx512bw,avx512dq,avx512vl,fma,bmi2"
#define NATIVE(name) _mm512_##name
typedef __m512i native;

#include "raster/cpu/vectors.inc"

INLINE floats rounded(floats x, bool down)
{
    return down ? _mm512_roundscale_ps(x, _MM_FROUND_TO_NEG_INF)
                : _mm512_roundscale_ps(x, _MM_FROUND_TO_NEAREST_INT);
}

INLINE unsigned lanes_set(ints x)
{
    return _mm512_test_epi32_mask((native)x, (native)x);
}

INLINE ints pick(ints low, ints high, ints index)
{
    return (ints)_mm512_permutex2var_epi32((native)low, (native)index, (native)high);
}

INLINE ints load_widened(const uint8_t *at, int bytes)
{
    return bytes == 1 ? (ints)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)at))
                      : (ints)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)at));
}

INLINE floats from_half(ints low_bits)
{
    return _mm512_cvtph_ps(_mm512_cvtepi32_epi16((native)low_bits));
}

INLINE ints to_half(floats x, bool nearest)
{
    return (ints)_mm512_cvtepu16_epi32(nearest ? _mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT)
                                               : _mm512_cvtps_ph(x, _MM_FROUND_TO_ZERO));
}

INLINE ints load_first(const uint32_t *at, int count)
{
    return (ints)_mm512_maskz_loadu_epi32(_bzhi_u32(0xffff, count), at);
}

INLINE void store_first(uint32_t *at, ints x, int count)
{
    _mm512_mask_storeu_epi32(at, _bzhi_u32(0xffff, count), (native)x);
}

INLINE ints load_pairs(const uint8_t *base, const uint32_t *offsets)
{
    __m256i low = _mm256_set_m128i(two_pairs(base, offsets + 4), two_pairs(base, offsets)),
            high = _mm256_set_m128i(two_pairs(base, offsets + 12), two_pairs(base, offsets + 8));
    return (ints)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

#include "raster/cpu/kernels.inc"
#endif

const struct wer_kernels *wer_avx512_kernels(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return &kernels;
#endif
    return NULL;
}
