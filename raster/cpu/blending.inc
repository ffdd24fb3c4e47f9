// GL's blending, onto a row of bytes or of halves.

// Times `by`, over 255.
INLINE struct opened scale_bytes(ints texel, shorts by)
{
    const struct opened parts = open_bytes(texel);
    return (struct opened){ .even = divide_by_255(parts.even * by), .odd = divide_by_255(parts.odd * by) };
}

INLINE ints combine_bytes(ints from, ints to, enum wer_blend blend)
{
    if (blend == WER_BLEND_REPLACE)
        return from;
    const shorts alpha = (shorts)low_byte_twice((ints)((bits)from >> 24));
    const struct opened added = scale_bytes(from, alpha), left = scale_bytes(to, alpha ^ 255);
    if (blend == WER_BLEND_PREMULTIPLIED)
        return add_bytes(from, close_bytes(left));
    if (blend == WER_BLEND_ADDITIVE)
        return add_bytes(close_bytes(added), to);
    // These cannot add up to more than 255.
    return close_bytes((struct opened){ .even = added.even + left.even, .odd = added.odd + left.odd });
}

// Field by field. A wide load of what the caller has just stored would wait for every store before it.
INLINE struct wer_stroke copy_of(const volatile struct wer_stroke *s)
{
    return (struct wer_stroke){ .to = { s->to[0], s->to[1] },
                                .from = { s->from[0], s->from[1] },
                                .kept = s->kept,
                                .count = s->count,
                                .more_rows = s->more_rows,
                                .to_stride = s->to_stride,
                                .from_stride = s->from_stride,
                                .kept_stride = s->kept_stride };
}

INLINE void next_row(struct wer_stroke *s, int pairs)
{
    for (int pair = 0; pair < pairs; pair++) {
        s->to[pair] += s->to_stride;
        s->from[pair] += s->from_stride;
    }
    if (s->kept)
        s->kept += s->kept_stride;
}

// What the target comes to hold.
INLINE ints blend_texels(ints from, ints to, enum wer_blend blend, enum wer_alpha_rule rule)
{
    const ints alpha_bits = each(~0xffffff);
    const ints result = combine_bytes(from, to, blend);
    if (rule == WER_ALPHA_KEEP)
        return choose(alpha_bits, to, result);
    if (rule == WER_ALPHA_MAX)
        return choose(alpha_bits, larger_bytes(from, to), result);
    if (rule == WER_ALPHA_OVER && blend != WER_BLEND_REPLACE)
        return choose(alpha_bits, combine_bytes(from, to, WER_BLEND_PREMULTIPLIED), result);
    return result;
}

INLINE void blend_byte_vector(const struct wer_stroke *s, bool discards, int x, int count,
                              enum wer_blend blend, enum wer_alpha_rule rule)
{
    __builtin_prefetch(s->to[0] + x + 2 * WER_RUN, 1);
    ints result = load_ints(s->from[0] + x);
    const ints showing = blend == WER_BLEND_PREMULTIPLIED ? result : result & ~0xffffff;
    if (blend != WER_BLEND_REPLACE && !lanes_set(showing))
        return;
    if (discards || blend != WER_BLEND_REPLACE || rule != WER_ALPHA_BLEND) {
        const ints to = count == LANES ? load_ints(s->to[0] + x) : load_first(s->to[0] + x, count);
        result = blend_texels(result, to, blend, rule);
        if (discards)
            result = choose(load_ints(s->kept + x) != 0, result, to);
    }
    if (count == LANES)
        store_ints(s->to[0] + x, result);
    else
        store_first(s->to[0] + x, result, count);
}

INLINE void blend_byte_row(const struct wer_stroke *s, bool discards, enum wer_blend blend,
                           enum wer_alpha_rule rule)
{
    int x = 0;
    for (; x + LANES <= s->count; x += LANES)
        blend_byte_vector(s, discards, x, LANES, blend, rule);
    if (x < s->count)
        blend_byte_vector(s, discards, x, (s->count - x) % LANES, blend, rule);
}

INLINE void blend_byte_rows(enum wer_blend blend, enum wer_alpha_rule rule, bool discards,
                            struct wer_stroke s)
{
    blend_byte_row(&s, discards, blend, rule);
    for (int row = 0; row < s.more_rows; row++) {
        next_row(&s, 1);
        blend_byte_row(&s, discards, blend, rule);
    }
}

// Calls an inline function with the common ways of blending as constants, so that each has its own code.
#define FOR_BLEND(blend, rule, function, ...)                                    \
    do {                                                                         \
        if ((blend) == WER_BLEND_REPLACE && (rule) == WER_ALPHA_BLEND)           \
            function(WER_BLEND_REPLACE, WER_ALPHA_BLEND, __VA_ARGS__);           \
        else if ((blend) == WER_BLEND_REPLACE && (rule) == WER_ALPHA_KEEP)       \
            function(WER_BLEND_REPLACE, WER_ALPHA_KEEP, __VA_ARGS__);            \
        else if ((blend) == WER_BLEND_TRANSLUCENT && (rule) == WER_ALPHA_KEEP)   \
            function(WER_BLEND_TRANSLUCENT, WER_ALPHA_KEEP, __VA_ARGS__);        \
        else if ((blend) == WER_BLEND_ADDITIVE && (rule) == WER_ALPHA_KEEP)      \
            function(WER_BLEND_ADDITIVE, WER_ALPHA_KEEP, __VA_ARGS__);           \
        else if ((blend) == WER_BLEND_PREMULTIPLIED && (rule) == WER_ALPHA_KEEP) \
            function(WER_BLEND_PREMULTIPLIED, WER_ALPHA_KEEP, __VA_ARGS__);      \
        else                                                                     \
            function(blend, rule, __VA_ARGS__);                                  \
    } while (0)

KERNEL void blend_bytes(const struct wer_stroke *stroke, enum wer_blend blend, enum wer_alpha_rule rule)
{
    if (stroke->kept)
        FOR_BLEND(blend, rule, blend_byte_rows, true, copy_of(stroke));
    else
        FOR_BLEND(blend, rule, blend_byte_rows, false, copy_of(stroke));
}

INLINE floats combine_floats(floats from, floats to, floats alpha, enum wer_blend blend)
{
    if (blend == WER_BLEND_PREMULTIPLIED)
        return multiply_add(to, 1 - alpha, from);
    return multiply_add(from, alpha, blend == WER_BLEND_ADDITIVE ? to : to * (1 - alpha));
}

// What passes through unchanged stays a half, for the baseline is slow to convert them.
INLINE ints combine_half(ints from, ints to, int which, floats alpha, enum wer_blend blend)
{
    if (blend == WER_BLEND_REPLACE)
        return which ? (ints)((bits)from >> 16) : from & 0xffff;
    return to_half_towards_zero(combine_floats(half_of(from, which), half_of(to, which), alpha, blend));
}

INLINE ints combine_alpha(ints from, ints to, floats alpha, enum wer_blend blend, enum wer_alpha_rule rule)
{
    if (rule == WER_ALPHA_KEEP)
        return (ints)((bits)to >> 16);
    if (rule == WER_ALPHA_MAX)
        return (ints)((bits)choose(alpha > half_of(to, 1), from, to) >> 16);
    if (rule == WER_ALPHA_OVER && blend != WER_BLEND_REPLACE)
        blend = WER_BLEND_PREMULTIPLIED;
    return combine_half(from, to, 1, alpha, blend);
}

// Whether what the target holds has no say.
INLINE bool overwrites(const struct wer_stroke *stroke, enum wer_blend blend, enum wer_alpha_rule rule)
{
    return blend == WER_BLEND_REPLACE && rule == WER_ALPHA_BLEND && !stroke->kept;
}

INLINE void blend_halves_by(enum wer_blend blend, const struct wer_stroke s, enum wer_alpha_rule rule)
{
    enum { RED_GREEN, BLUE_ALPHA, PAIRS };
    for (int x = 0; x < s.count; x += LANES) {
        int count = WER_MIN(s.count - x, LANES);
        if (overwrites(&s, blend, rule)) {
            for (int pair = 0; pair < PAIRS; pair++)
                store_first(s.to[pair] + x, load_ints(s.from[pair] + x), count);
            continue;
        }
        ints kept = s.kept ? load_ints(s.kept + x) != 0 : each(-1);
        if (s.kept && !lanes_set(kept))
            continue;
        floats alpha = half_of(load_ints(s.from[BLUE_ALPHA] + x), 1);
        for (int pair = 0; pair < PAIRS; pair++) {
            ints from = load_ints(s.from[pair] + x);
            ints to = load_first(s.to[pair] + x, count);
            ints first = combine_half(from, to, 0, alpha, blend);
            ints second = pair == BLUE_ALPHA ? combine_alpha(from, to, alpha, blend, rule)
                                             : combine_half(from, to, 1, alpha, blend);
            store_first(s.to[pair] + x, choose(kept, first | (ints)((bits)second << 16), to), count);
        }
    }
}

KERNEL void blend_halves(const struct wer_stroke *stroke, enum wer_blend blend, enum wer_alpha_rule rule)
{
    struct wer_stroke s = copy_of(stroke);
    for (int row = 0; row <= s.more_rows; row++) {
        if (row > 0)
            next_row(&s, 2);
        if (blend == WER_BLEND_REPLACE)
            blend_halves_by(WER_BLEND_REPLACE, s, rule);
        else if (blend == WER_BLEND_TRANSLUCENT && rule == WER_ALPHA_KEEP)
            blend_halves_by(WER_BLEND_TRANSLUCENT, s, WER_ALPHA_KEEP);
        else if (blend == WER_BLEND_ADDITIVE && rule == WER_ALPHA_KEEP)
            blend_halves_by(WER_BLEND_ADDITIVE, s, WER_ALPHA_KEEP);
        else
            blend_halves_by(blend, s, rule);
    }
}
