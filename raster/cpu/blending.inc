// GL's blending, onto a row of bytes or of halves.

INLINE shorts scale_shorts(shorts x, shorts by)
{
    return (shorts)NATIVE(mulhi_epu16)((native)(x * by + 128), NATIVE(set1_epi16)(257));
}

// Times `by`, over 255.
INLINE ints scale_bytes(ints texel, ints by)
{
    struct opened parts = open_bytes(texel);
    shorts both = (shorts)in_both_halves(by);
    return close_bytes((struct opened){ scale_shorts(parts.even, both), scale_shorts(parts.odd, both) });
}

INLINE ints combine_bytes(ints from, ints to, enum wer_blend blend)
{
    ints alpha = (ints)((bits)from >> 24);
    if (blend == WER_BLEND_REPLACE)
        return from;
    return (ints)NATIVE(adds_epu8)(
        (native)(blend == WER_BLEND_PREMULTIPLIED ? from : scale_bytes(from, alpha)),
        (native)(blend == WER_BLEND_ADDITIVE ? to : scale_bytes(to, 255 - alpha)));
}

KERNEL void blend_bytes(const struct wer_stroke *stroke, enum wer_blend blend, enum wer_alpha_rule rule)
{
    const struct wer_stroke s = *stroke;
    const ints alpha_bits = each(~0xffffff);
    bool overwrites = blend == WER_BLEND_REPLACE && rule == WER_ALPHA_BLEND && !s.kept;
    for (int x = 0; x < s.count; x += LANES) {
        int count = WER_MIN(s.count - x, LANES);
        __builtin_prefetch(s.to[0] + x + 2 * WER_RUN, 1);
        ints from = load_ints(s.from[0] + x), result = from;
        if (blend != WER_BLEND_REPLACE &&
            !lanes_set(blend == WER_BLEND_PREMULTIPLIED ? from : from & alpha_bits))
            continue;
        if (!overwrites) {
            ints to = load_first(s.to[0] + x, count);
            result = combine_bytes(from, to, blend);
            if (rule == WER_ALPHA_KEEP)
                result = choose(alpha_bits, to, result);
            else if (rule == WER_ALPHA_MAX)
                result = choose(alpha_bits, (ints)NATIVE(max_epu8)((native)from, (native)to), result);
            else if (rule == WER_ALPHA_OVER && blend != WER_BLEND_REPLACE)
                result = choose(alpha_bits, combine_bytes(from, to, WER_BLEND_PREMULTIPLIED), result);
            if (s.kept)
                result = choose(load(s.kept + x) != 0, result, to);
        }
        store_first(s.to[0] + x, result, count);
    }
}

INLINE floats combine_floats(floats from, floats to, floats alpha, enum wer_blend blend)
{
    return blend == WER_BLEND_TRANSLUCENT     ? fused(from, alpha, to * (1 - alpha))
           : blend == WER_BLEND_ADDITIVE      ? fused(from, alpha, to)
           : blend == WER_BLEND_PREMULTIPLIED ? fused(to, 1 - alpha, from)
                                              : from;
}

INLINE floats combine_alpha(floats from, floats to, enum wer_blend blend, enum wer_alpha_rule rule)
{
    bool over = rule == WER_ALPHA_OVER && blend != WER_BLEND_REPLACE;
    return rule == WER_ALPHA_KEEP  ? to
           : rule == WER_ALPHA_MAX ? (floats)NATIVE(max_ps)(from, to)
                                   : combine_floats(from, to, from, over ? WER_BLEND_PREMULTIPLIED : blend);
}

KERNEL void blend_halves(const struct wer_stroke *stroke, enum wer_blend blend, enum wer_alpha_rule rule)
{
    const struct wer_stroke s = *stroke;
    bool overwrites = blend == WER_BLEND_REPLACE && rule == WER_ALPHA_BLEND && !s.kept;
    for (int x = 0; x < s.count; x += LANES) {
        int count = WER_MIN(s.count - x, LANES);
        floats alpha = half_of(load_ints(s.from[1] + x), 1);
        for (int pair = 0; pair < 2; pair++) {
            ints from = load_ints(s.from[pair] + x), result = from;
            if (!overwrites) {
                ints to = load_first(s.to[pair] + x, count);
                result = pack_halves(combine_floats(half_of(from, 0), half_of(to, 0), alpha, blend),
                                     pair ? combine_alpha(alpha, half_of(to, 1), blend, rule)
                                          : combine_floats(half_of(from, 1), half_of(to, 1), alpha, blend),
                                     false);
                result = s.kept ? choose(load(s.kept + x) != 0, result, to) : result;
            }
            store_first(s.to[pair] + x, result, count);
        }
    }
}
