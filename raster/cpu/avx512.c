// The kernels in AVX-512, sixteen lanes wide.
#include "raster/cpu/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#define SET_NAME "avx512"
#define LANES 16
#define TARGET __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,fma,bmi2")))
#define CAN_PICK 1
#define NATIVE(name) _mm512_##name
typedef __m512i native;

#include "raster/cpu/vectors.inc"
#include "raster/cpu/x86.inc"

INLINE floats floored(floats x)
{
    return _mm512_roundscale_ps(x, _MM_FROUND_TO_NEG_INF);
}

INLINE floats rounded(floats x)
{
    return _mm512_roundscale_ps(x, _MM_FROUND_TO_NEAREST_INT);
}

INLINE floats from_half(ints half)
{
    return _mm512_cvtph_ps(_mm512_cvtepi32_epi16((native)half));
}

INLINE unsigned lanes_set(ints x)
{
    return _mm512_test_epi32_mask((native)x, (native)x);
}

INLINE ints load_first(const uint32_t *at, int count)
{
    return (ints)_mm512_maskz_loadu_epi32(_bzhi_u32(0xffff, count), at);
}

INLINE void store_first(uint32_t *at, ints x, int count)
{
    _mm512_mask_storeu_epi32(at, _bzhi_u32(0xffff, count), (native)x);
}

INLINE ints load_widened(const uint8_t *at, int bytes)
{
    if (bytes == 1)
        return (ints)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)at));
    return (ints)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)at));
}

INLINE floats load_alternate_pairs(const uint8_t *base, const uint32_t *offsets)
{
    __m256i low = _mm256_set_m128i(load_two_pairs(base, offsets + 4), load_two_pairs(base, offsets));
    __m256i high = _mm256_set_m128i(load_two_pairs(base, offsets + 12), load_two_pairs(base, offsets + 8));
    return (floats)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

INLINE ints load_words(const uint8_t *base, const uint32_t *offsets)
{
    __m256i low = _mm256_set_m128i(load_four_words(base, offsets + 4), load_four_words(base, offsets));
    __m256i high = _mm256_set_m128i(load_four_words(base, offsets + 12), load_four_words(base, offsets + 8));
    return (ints)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

INLINE ints permute(ints x, ints index)
{
    return (ints)_mm512_permutexvar_epi32((native)index, (native)x);
}

INLINE ints pick(ints low, ints high, ints index)
{
    return (ints)_mm512_permutex2var_epi32((native)low, (native)index, (native)high);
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
