// The kernels in NEON, which every 64-bit ARM processor has, four lanes wide.
#include "raster/cpu/kernels.h"

#ifdef __aarch64__
#include <arm_neon.h>

#define SET_NAME "neon"
#define LANES 4
#define TARGET
#define CAN_PICK 1

#include "raster/cpu/vectors.inc"

#include "raster/cpu/generic.inc"
#include "raster/cpu/narrow.inc"

// NEON's own minimum and maximum treat NaNs and zeros otherwise.
INLINE floats smaller(floats a, floats b)
{
    return choose_floats(a < b, a, b);
}

INLINE floats larger(floats a, floats b)
{
    return choose_floats(a > b, a, b);
}

INLINE ints larger_ints(ints a, ints b)
{
    return vmaxq_s32(a, b);
}

INLINE floats square_root(floats x)
{
    return vsqrtq_f32(x);
}

INLINE floats floored(floats x)
{
    return vrndmq_f32(x);
}

INLINE floats rounded(floats x)
{
    return vrndnq_f32(x);
}

INLINE floats fused(floats a, floats b, floats c)
{
    return vfmaq_f32(c, a, b);
}

// NEON's conversions give 0 for a NaN, and INT32_MAX for what is too large.
INLINE ints nearest_ints(floats x)
{
    return choose(x < 0x1p31f, vcvtnq_s32_f32(x), each(INT32_MIN));
}

INLINE ints truncated_ints(floats x)
{
    return choose(x < 0x1p31f, vcvtq_s32_f32(x), each(INT32_MIN));
}

INLINE floats from_half(ints half)
{
    return vcvt_f32_f16(vreinterpret_f16_s16(vmovn_s32(half)));
}

INLINE ints to_nearest_half(floats x)
{
    return (ints)vmovl_u16(vreinterpret_u16_f16(vcvt_f16_f32(x)));
}

// The nearest, or the one before it if that is further from zero than `x`.
INLINE ints to_half_towards_zero(floats x)
{
    ints nearest = to_nearest_half(x);
    return nearest + (ints)vcagtq_f32(from_half(nearest), x);
}

INLINE shorts mix_shorts(shorts a, shorts b, shorts weight)
{
    return a + (shorts)vqrdmulhq_s16((int16x8_t)(b - a), (int16x8_t)weight);
}

INLINE shorts divide_by_255(shorts x)
{
    return vrshrq_n_u16(vrsraq_n_u16(x, x, 8), 8);
}

INLINE ints add_bytes(ints a, ints b)
{
    return (ints)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b);
}

INLINE ints larger_bytes(ints a, ints b)
{
    return (ints)vmaxq_u8((uint8x16_t)a, (uint8x16_t)b);
}

INLINE unsigned lanes_set(ints x)
{
    return vaddvq_s32((x != 0) & (ints){ 1, 2, 4, 8 });
}

INLINE ints load_widened(const uint8_t *at, int bytes)
{
    uint8x8_t x = vld1_u8(at);
    return (ints)vmovl_u16(bytes == 1 ? vget_low_u16(vmovl_u8(x)) : vreinterpret_u16_u8(x));
}

INLINE struct pair load_pairs(const uint8_t *base, const uint32_t *offsets)
{
    ints first = (ints)vcombine_u8(vld1_u8(base + offsets[0]), vld1_u8(base + offsets[1]));
    ints second = (ints)vcombine_u8(vld1_u8(base + offsets[2]), vld1_u8(base + offsets[3]));
    return (struct pair){ .left = vuzp1q_s32(first, second), .right = vuzp2q_s32(first, second) };
}

INLINE uint8x16_t bytes_of_lanes(ints index)
{
    return (uint8x16_t)((bits)index * 0x04040404 + 0x03020100);
}

INLINE ints permute(ints x, ints index)
{
    return (ints)vqtbl1q_u8((uint8x16_t)x, bytes_of_lanes(index));
}

INLINE ints pick(ints low, ints high, ints index)
{
    uint8x16x2_t table = { { (uint8x16_t)low, (uint8x16_t)high } };
    return (ints)vqtbl2q_u8(table, bytes_of_lanes(index));
}

#include "raster/cpu/kernels.inc"
#endif

const struct wer_kernels *wer_neon_kernels(void)
{
#ifdef __aarch64__
    return &kernels;
#else
    return NULL;
#endif
}
