// What SSE2, AVX2 and AVX-512 spell alike, but for the prefix that NATIVE adds.

INLINE floats smaller(floats a, floats b)
{
    return NATIVE(min_ps)(a, b);
}

INLINE floats larger(floats a, floats b)
{
    return NATIVE(max_ps)(a, b);
}

INLINE floats square_root(floats x)
{
    return NATIVE(sqrt_ps)(x);
}

INLINE ints nearest_ints(floats x)
{
    return (ints)NATIVE(cvtps_epi32)(x);
}

INLINE ints truncated_ints(floats x)
{
    return (ints)NATIVE(cvttps_epi32)(x);
}

INLINE shorts divide_by_255(shorts x)
{
    return (shorts)NATIVE(mulhi_epu16)((native)(x + 128), NATIVE(set1_epi16)(257));
}

INLINE ints add_bytes(ints a, ints b)
{
    return (ints)NATIVE(adds_epu8)((native)a, (native)b);
}

INLINE ints larger_bytes(ints a, ints b)
{
    return (ints)NATIVE(max_epu8)((native)a, (native)b);
}

INLINE ints weigh_shorts(shorts a, shorts b)
{
    return (ints)NATIVE(madd_epi16)((native)a, (native)b);
}

// Eight bytes from each of two offsets.
INLINE __m128i load_two_pairs(const uint8_t *base, const uint32_t *offsets)
{
    __m128 first = (__m128)_mm_loadl_epi64((const void *)(base + offsets[0]));
    return (__m128i)_mm_loadh_pi(first, (const void *)(base + offsets[1]));
}

// The pairs of the first two lanes in every four.
INLINE floats load_alternate_pairs(const uint8_t *base, const uint32_t *offsets);

INLINE struct pair load_pairs(const uint8_t *base, const uint32_t *offsets)
{
    floats first = load_alternate_pairs(base, offsets);
    floats second = load_alternate_pairs(base, offsets + 2);
    return (struct pair){
        .left = (ints)NATIVE(shuffle_ps)(first, second, _MM_SHUFFLE(2, 0, 2, 0)),
        .right = (ints)NATIVE(shuffle_ps)(first, second, _MM_SHUFFLE(3, 1, 3, 1)),
    };
}

// SSE2 lacks these.
#if LANES > 4
INLINE ints larger_ints(ints a, ints b)
{
    return (ints)NATIVE(max_epi32)((native)a, (native)b);
}

INLINE floats fused(floats a, floats b, floats c)
{
    return NATIVE(fmadd_ps)(a, b, c);
}

INLINE shorts mix_shorts(shorts a, shorts b, shorts weight)
{
    return a + (shorts)NATIVE(mulhrs_epi16)((native)(b - a), (native)weight);
}

// The same four picks, of a byte each, in every 16 bytes. A pick of 0x80 gives zero.
INLINE ints shuffle_bytes(ints x, uint32_t picks, uint32_t step)
{
    return (ints)NATIVE(shuffle_epi8)((native)x, (native)((bits)(lane_numbers() & 3) * step + picks));
}

INLINE ints low_byte_twice(ints x)
{
    return shuffle_bytes(x, 0x80008000, 0x00040004);
}

INLINE ints pack_bytes(ints red, ints green, ints blue, ints alpha)
{
    native planes = NATIVE(packus_epi16)(NATIVE(packs_epi32)((native)red, (native)green),
                                         NATIVE(packs_epi32)((native)blue, (native)alpha));
    return shuffle_bytes((ints)planes, 0x0c080400, 0x01010101);
}

INLINE shorts weigh_bytes(ints bytes, ints weights)
{
    return (shorts)NATIVE(maddubs_epi16)((native)bytes, (native)weights);
}

INLINE shorts multiply_shorts(shorts a, shorts b)
{
    return (shorts)NATIVE(mulhrs_epi16)((native)a, (native)b);
}

// The processor's own gather is slower.
INLINE __m128i load_four_words(const uint8_t *base, const uint32_t *offsets)
{
    int32_t words[4];
    for (int i = 0; i < 4; i++)
        memcpy(&words[i], base + offsets[i], sizeof(*words));
    return _mm_setr_epi32(words[0], words[1], words[2], words[3]);
}

INLINE ints to_nearest_half(floats x)
{
    return (ints)NATIVE(cvtepu16_epi32)(NATIVE(cvtps_ph)(x, _MM_FROUND_TO_NEAREST_INT));
}

INLINE ints to_half_towards_zero(floats x)
{
    return (ints)NATIVE(cvtepu16_epi32)(NATIVE(cvtps_ph)(x, _MM_FROUND_TO_ZERO));
}
#endif
